//! The objects that every contestant judges.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use serde_json::Value;

pub struct Objects {
    pub all: Vec<Object>,
}

pub struct Object {
    pub value: Value,
    /// As the comment on it says. Every answer is checked against this.
    pub is_valid: bool,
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
        };
        Self { all: fs::read_to_string(path(name)).unwrap().split("\n---\n").map(object).collect() }
    }

    pub fn invalid(&self) -> usize {
        self.all.iter().filter(|object| !object.is_valid).count()
    }

    pub fn mean_bytes(&self) -> usize {
        self.all.iter().map(|object| object.value.to_string().len()).sum::<usize>() / self.all.len()
    }
}
