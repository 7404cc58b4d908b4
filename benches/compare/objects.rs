//! The objects that every contestant judges.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde::Deserialize;
use serde_json::Value;

pub struct Objects {
    pub all: Vec<Object>,
}

#[derive(Clone)]
pub struct Object {
    pub value: Value,
    /// As the comment on it says. Every answer is checked against this.
    pub is_valid: bool,
    /// The admission plugin that the comment names as refusing it.
    pub refuser: Option<String>,
}

impl Object {
    pub fn is_refused_by_policy(&self) -> bool {
        self.refuser.as_deref() == Some("ValidatingAdmissionPolicy")
    }

    /// What an API server answers to its create.
    pub fn code(&self) -> u16 {
        match self.refuser {
            _ if self.is_valid => 201,
            Some(_) if !self.is_refused_by_policy() => 403,
            _ => 422,
        }
    }
}

pub fn name(value: &Value) -> &str {
    value["metadata"]["name"].as_str().unwrap()
}

/// A copy under a name of its own.
pub fn numbered(value: &Value, number: usize) -> Value {
    let mut copy = value.clone();
    copy["metadata"]["name"] = format!("{}-{number}", name(value)).into();
    copy
}

/// Documents of block YAML.
pub fn yaml<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    values.into_iter().map(|value| serde_yaml_ng::to_string(value).unwrap()).collect::<Vec<_>>().join("---\n")
}

/// Writes a file for each object, a hundred to a folder.
pub fn write_files(root: &Path, values: impl Iterator<Item = Value>) {
    for (index, value) in values.enumerate() {
        let folder = root.join((index / 100).to_string());
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("{index}.yaml")), yaml([&value])).unwrap();
    }
}

/// An empty folder in `target/tmp/compare`. It outlives the run, so that its files can be profiled.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compare").join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    // `check` reads the whole repository around its files, which would otherwise be this project's.
    assert!(Command::new("git").args(["init", "--quiet"]).arg(&folder).output().unwrap().status.success());
    folder
}

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/data").join(name)
}

pub fn read(name: &str) -> Vec<Value> {
    Objects::read(name).all.into_iter().map(|object| object.value).collect()
}

impl Objects {
    pub fn read(name: &str) -> Self {
        let object = |text: &str| Object {
            value: Value::deserialize(serde_yaml_ng::Deserializer::from_str(text)).unwrap(),
            is_valid: !text.starts_with("# Invalid"),
            refuser: text.strip_prefix("# Invalid by ").and_then(|rest| Some(rest.split_once(':')?.0.into())),
        };
        Self { all: fs::read_to_string(path(name)).unwrap().split("\n---\n").map(object).collect() }
    }
}
