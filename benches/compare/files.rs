//! `check` and kubeconform on one folder of small files.

use std::{fs, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{apiserver::ApiServer, objects::Objects, usage::Usage};

const FILES: usize = 25_000;

pub struct Folder {
    root: TempDir,
    invalid: usize,
}

impl Folder {
    /// Writes the objects over and over as block YAML, and strict schemas for them from the server's OpenAPI.
    pub fn write(objects: &Objects, server: &ApiServer) -> Self {
        let root = TempDir::new().unwrap();
        for (index, object) in objects.all.iter().cycle().take(FILES).enumerate() {
            let folder = root.path().join(format!("manifests/{}", index / 100));
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join(format!("{index}.yaml")), serde_yaml_ng::to_string(&object.value).unwrap()).unwrap();
        }
        let definitions = server.get("/openapi/v2").body["definitions"].take();
        for object in objects.all.iter().map(|object| &object.value) {
            let version = object["apiVersion"].as_str().unwrap().rsplit('/').next().unwrap();
            let kind = object["kind"].as_str().unwrap();
            let mut named = definitions.as_object().unwrap().iter();
            let (_, schema) = named.find(|(name, _)| name.ends_with(&format!(".{version}.{kind}"))).unwrap();
            fs::write(root.path().join(kind.to_lowercase() + ".json"), strict(schema, &definitions).to_string())
                .unwrap();
        }
        Self { root, invalid: objects.invalid() * FILES / objects.all.len() }
    }

    pub fn check(&self) -> Usage {
        let summary = format!("{} valid, {} invalid", FILES - self.invalid, self.invalid);
        self.run(env!("CARGO_BIN_EXE_kubeverdict"), "check manifests", &summary)
    }

    /// It finds none of the faults, which are beyond a schema.
    pub fn kubeconform(&self) -> Usage {
        let arguments = "-strict -summary -schema-location ./{{.ResourceKind}}.json manifests";
        self.run("kubeconform", arguments, &format!("Valid: {FILES},"))
    }

    fn run(&self, program: &str, arguments: &str, summary: &str) -> Usage {
        Usage::of_children(|| {
            let output = Command::new(program).args(arguments.split(' ')).current_dir(self.root.path()).output();
            let report = String::from_utf8(output.unwrap_or_else(|error| panic!("{program}: {error}")).stdout).unwrap();
            assert!(report.lines().last().is_some_and(|line| line.contains(summary)), "{report:.2000}");
            FILES
        })
    }
}

/// A JSON schema that stands alone and refuses unknown fields.
fn strict(schema: &Value, definitions: &Value) -> Value {
    if let Some(name) = schema["$ref"].as_str().and_then(|reference| reference.rsplit('/').next()) {
        let takes_numbers_too = name.ends_with(".IntOrString") || name.ends_with(".Quantity");
        return if takes_numbers_too {
            json!({"type": ["string", "number"]})
        } else {
            strict(&definitions[name], definitions)
        };
    }
    let mut result = json!({"type": [schema["type"], "null"]});
    if let Some(required) = schema.get("required") {
        result["required"] = required.clone();
    }
    if let Some(properties) = schema["properties"].as_object() {
        result["properties"] = properties.iter().map(|(name, member)| (name, strict(member, definitions))).collect();
        result["additionalProperties"] = false.into();
    }
    for key in ["items", "additionalProperties"].into_iter().filter(|key| schema[key].is_object()) {
        result[key] = strict(&schema[key], definitions);
    }
    result
}
