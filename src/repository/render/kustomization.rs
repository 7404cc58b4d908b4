//! What a kustomization says about the files around it.

use serde_json::{Value, json};

use super::output::{Built, Unbuilt};
use crate::repository::{
    files::{File, FileTree, path},
    yaml::{self, items, text, text_or},
};

pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

#[derive(Clone, Copy, PartialEq)]
pub enum Reference {
    /// A file of objects, or the folder of another kustomization.
    Resource,
    /// The same, with the settings of generators or transformers.
    Plugin,
    Patch,
    /// It may be written `key=path`.
    Data,
    SecretData,
    Settings,
    /// For a chart that is inflated.
    Values,
}

/// The fields that name files. A dot leads into a map, or into each item of a list.
const REFERENCES: [(Reference, &str); 7] = [
    (Reference::Resource, "resources bases components"),
    (Reference::Plugin, "generators transformers validators"),
    (Reference::Patch, "patches patches.path patchesStrategicMerge patchesJson6902.path replacements.path"),
    (Reference::Data, "configMapGenerator.files configMapGenerator.envs configMapGenerator.env"),
    (Reference::SecretData, "secretGenerator.files secretGenerator.envs secretGenerator.env"),
    (Reference::Settings, "configurations crds openapi.path"),
    (Reference::Values, "helmCharts.valuesFile helmCharts.additionalValuesFiles"),
];

#[derive(Clone)]
pub struct Kustomization {
    /// Always a map.
    pub fields: Value,
    /// One that a tool makes up has none.
    pub file: Option<File>,
}

impl Kustomization {
    pub fn of_resources(resources: Vec<String>) -> Self {
        Self { fields: json!({"resources": resources}), file: None }
    }

    pub fn is_file_name(path: &str) -> bool {
        FILE_NAMES.contains(&path::file_name(path))
    }

    /// That of a real folder, if it has one.
    pub fn read(tree: &FileTree, folder: &str) -> Option<Built<Self>> {
        let mut files = FILE_NAMES.iter().filter_map(|name| tree.find(folder, name));
        let file = files.next()?;
        let fault = |why: &str| Unbuilt::fails(format!("{} {why}", file.name)).at_words(&file, "");
        // A file system may ignore the case of names, but no two of these differ only in that.
        Some(match yaml::to_json(file.blob.text()) {
            _ if files.next().is_some() => Err(fault("is one of several kustomizations in its folder; keep one")),
            Ok(Value::Object(fields)) if fields.keys().all(|key| key.is_ascii()) => {
                Ok(Self { fields: fields.into(), file: Some(file) })
            }
            Ok(Value::Null) => Err(fault("is empty; list its resources")),
            Ok(_) => Err(fault("is no map of a kustomization's fields")),
            Err(why) => Err(fault(&format!("cannot be read: {why}"))),
        })
    }

    pub fn is_component(&self) -> bool {
        self.fields["kind"] == "Component"
    }

    /// Lets `visit` read or rewrite each path. What is written out in place of a path is passed over.
    pub fn each_reference(&mut self, mut visit: impl FnMut(Reference, &mut String)) {
        for (reference, fields) in REFERENCES {
            for field in fields.split(' ') {
                each_string(&mut self.fields, field, &mut |text| {
                    if !text.is_empty() && !text.contains('\n') && !text.starts_with('{') {
                        visit(reference, text);
                    }
                });
            }
        }
    }

    /// The paths of the charts that it inflates, which are there unless they are to be fetched.
    pub fn chart_paths(&self) -> impl Iterator<Item = String> {
        items(&self.fields["helmCharts"]).iter().map(|chart| self.chart_path(chart))
    }

    pub fn chart_path(&self, chart: &Value) -> String {
        format!("{}/{}", text_or(&self.fields["helmGlobals"]["chartHome"], "charts"), text(&chart["name"]))
    }

    pub fn append(&mut self, field: &str, more: impl IntoIterator<Item = Value>) {
        let all: Vec<_> = items(&self.fields[field]).iter().cloned().chain(more).collect();
        if !all.is_empty() {
            self.fields[field] = all.into();
        }
    }

    /// Unless the text is empty.
    pub fn set(&mut self, field: &str, text: &str) {
        if !text.is_empty() {
            self.fields[field] = text.into();
        }
    }

    /// Merges an entry into the one of its name in a list such as `images`, or else adds it.
    pub fn merge_named(&mut self, field: &str, entry: Value) {
        let list = self.fields.get_mut(field).and_then(Value::as_array_mut);
        match list.into_iter().flatten().find(|own| own["name"] == entry["name"]) {
            Some(own) => yaml::merge(own, entry),
            None => self.append(field, [entry]),
        }
    }

    /// Adds a tool's `components`, but for missing ones if it is told to pass over those.
    pub fn add_components(&mut self, options: &Value, tree: &FileTree, folder: &str) {
        let is_kept = |component: &&Value| {
            options["ignoreMissingComponents"] != true || tree.folder(folder, text(component)).is_some()
        };
        self.append("components", items(&options["components"]).iter().filter(is_kept).cloned());
    }
}

/// The path in a generator's `key=path`.
pub fn split_key(reference: Reference, written: &str) -> (Option<&str>, &str) {
    match written.split_once('=').filter(|_| matches!(reference, Reference::Data | Reference::SecretData)) {
        Some((key, path)) => (Some(key), path),
        None => (None, written),
    }
}

/// kustomize takes a field's name in any case.
pub fn each_string(value: &mut Value, field: &str, visit: &mut dyn FnMut(&mut String)) {
    let (key, rest) = field.split_once('.').unwrap_or((field, ""));
    match value {
        Value::String(text) if field.is_empty() => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_string(item, field, visit)),
        Value::Object(map) if !field.is_empty() => {
            let members = map.iter_mut().filter(|(own, _)| own.eq_ignore_ascii_case(key));
            members.for_each(|(_, member)| each_string(member, rest, visit));
        }
        _ => {}
    }
}
