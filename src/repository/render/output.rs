//! What a build gives: objects that know where they came from, or the reason that there are none.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::Value as Json;

use crate::{
    engine::{Definition, Document, Form},
    field::{FieldPath, Path, Position},
    manifest::{Entry, Node, Value},
    model::group_of,
    repository::files::File,
};

pub type Built<T = Vec<Manifest>> = Result<T, Unbuilt>;

/// One object as its tool would send it.
#[derive(Clone)]
pub struct Manifest {
    pub document: Arc<Document<'static>>,
    pub origin: Origin,
    pub role: Role,
    /// Some of its values stand in for ciphertexts.
    pub is_encrypted: bool,
}

#[derive(Clone)]
pub enum Origin {
    /// The document's positions are those of this file.
    Written(File),
    /// kustomize made it of an object in this file.
    Resource(File),
    Template(File),
    /// Nothing in the repository holds it, so what deploys it stands in.
    Elsewhere,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Ordinary,
    /// From a chart's `crds/`, which Helm treats apart.
    ChartDefinition,
    /// The namespace that a tool makes if it is missing.
    CreatedNamespace,
}

#[derive(Clone)]
pub struct Unbuilt {
    /// The tool would fail too. Otherwise it only cannot be built here.
    pub is_failure: bool,
    /// The cause and the mend.
    pub detail: String,
    /// The field of what deploys it that is at fault.
    pub field: FieldPath,
    /// For a cause that many builds share, its name.
    pub rule: &'static str,
    /// The chart itself refuses its values.
    pub wants_values: bool,
    pub place: Option<Box<(File, Position)>>,
}

/// What a build has looked at. It is filled in as far as the build gets.
#[derive(Clone, Default)]
pub struct Trace {
    /// Real paths in the user's repository.
    pub inputs: BTreeSet<Arc<str>>,
    /// The files of objects that it refers to, and does not deploy.
    pub consulted: BTreeSet<Arc<str>>,
    /// The files that the tool is told to leave out.
    pub left_out: BTreeSet<String>,
    /// The folders that the tool was pointed at.
    pub folders: Vec<String>,
    /// The files that may set a value in an object, such as patches and values. The strongest comes last.
    pub influences: Vec<File>,
    /// Values that must not be shown.
    pub secrets: Vec<String>,
}

impl Manifest {
    pub fn new(document: Arc<Document<'static>>, origin: Origin) -> Self {
        Self { document, origin, role: Role::Ordinary, is_encrypted: false }
    }

    /// An object that a tool makes up.
    pub fn made_of(object: &Json) -> Self {
        let document = Document::new(Ok(Node::from(object).into_owned()), Form::of_text(""));
        Self::new(Arc::new(document), Origin::Elsewhere)
    }

    /// A document that cannot be read is an empty one.
    pub fn object(&self) -> &Node<'static> {
        static NOTHING: Node = Node { value: Value::Null, place: crate::manifest::Place::Unknown };
        self.document.object().unwrap_or(&NOTHING)
    }

    pub fn group(&self) -> &str {
        group_of(self.object().text_of("apiVersion"))
    }

    pub fn kind(&self) -> &str {
        self.object().text_of("kind")
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind() == kind && self.group() == group
    }

    pub fn is_definition(&self) -> bool {
        self.is("apiextensions.k8s.io", "CustomResourceDefinition")
    }

    /// The group and the kind that a definition, or a template of Gatekeeper, defines.
    pub fn defined_kind(&self) -> Option<(&str, &str)> {
        let spec = self.object().get("spec").filter(|_| Definition::is_given_by(self.object()))?;
        let (group, spec) = match spec.get("crd").filter(|_| !self.is_definition()) {
            Some(of_constraints) => ("constraints.gatekeeper.sh", of_constraints.get("spec")?),
            None => (spec.text_of("group"), spec),
        };
        Some((group, spec.get("names")?.text_of("kind")))
    }

    pub fn name(&self) -> &str {
        self.object().name()
    }

    pub fn namespace(&self) -> &str {
        self.object().get("metadata").map_or("", |metadata| metadata.text_of("namespace"))
    }

    /// The real path of the file that it came from.
    pub fn path(&self) -> Option<&str> {
        self.origin.file()?.path.as_deref()
    }

    pub fn object_mut(&mut self) -> Option<&mut Node<'static>> {
        Arc::make_mut(&mut self.document).tree.as_mut().ok()
    }

    /// Sets a string below `metadata`, unless something other than a map is in the way.
    pub fn set_metadata(&mut self, keys: &[&str], text: &str) {
        let mut node = self.object_mut().and_then(|object| object.get_mut("metadata"));
        for key in keys {
            node = node.and_then(|map| member_or_null(map, key));
        }
        node.into_iter().for_each(|node| node.value = Value::String(text.to_owned().into()));
    }
}

fn member_or_null<'n>(map: &'n mut Node<'static>, key: &str) -> Option<&'n mut Node<'static>> {
    if map.is_null() {
        map.value = Value::Map(Vec::new());
    }
    if map.get(key).is_none()
        && let Value::Map(entries) = &mut map.value
    {
        entries.push(Entry::new(key.to_owned(), Node::default()));
    }
    map.get_mut(key)
}

impl Origin {
    /// `make` is one of the variants, which holds only for the user's own files.
    pub fn of(make: fn(File) -> Self, file: &File) -> Self {
        if file.path.is_some() { make(file.clone()) } else { Self::Elsewhere }
    }

    pub fn file(&self) -> Option<&File> {
        match self {
            Self::Written(file) | Self::Resource(file) | Self::Template(file) => Some(file),
            Self::Elsewhere => None,
        }
    }
}

impl Unbuilt {
    pub fn fails(detail: impl Into<String>) -> Self {
        Self {
            is_failure: true,
            detail: detail.into(),
            field: FieldPath::default(),
            rule: "",
            wants_values: false,
            place: None,
        }
    }

    pub fn not_rendered(detail: impl Into<String>) -> Self {
        Self { is_failure: false, ..Self::fails(detail) }
    }

    /// Names the field at fault, unless one is named already.
    pub fn at(self, field: Path) -> Self {
        if self.field.is_empty() { Self { field: field.into(), ..self } } else { self }
    }

    pub fn in_file(self, file: &File, position: Position) -> Self {
        Self { place: file.path.is_some().then(|| Box::new((file.clone(), position))), ..self }
    }

    /// Points to the first place where a file has some words.
    pub fn at_words(self, file: &File, words: &str) -> Self {
        let mut lines = (1..).zip(file.blob.text().lines());
        let found = lines.find_map(|(line, text)| Some((line, text[..text.find(words)?].chars().count() as u32 + 1)));
        let (line, column) = found.unwrap_or((1, 1));
        self.in_file(file, Position { line, column })
    }
}

impl Trace {
    pub fn read(&mut self, file: &File) {
        self.inputs.extend(file.path.clone());
    }

    pub fn influenced_by(&mut self, file: &File) {
        self.read(file);
        self.influences.extend(file.path.is_some().then(|| file.clone()));
    }

    /// Takes the strings in some values for secret: all of them, or those under a key that sounds so.
    pub fn keep_secret(&mut self, values: &Json, is_secret: bool) {
        const WORDS: [&str; 7] = ["pass", "token", "secretkey", "apikey", "accesskey", "privatekey", "credential"];
        let sounds_secret = |key: &str| {
            let key = key.to_lowercase().replace(['_', '-'], "");
            WORDS.iter().any(|word| key.contains(word)) || (key.ends_with("secret") && !key.contains("existing"))
        };
        match values {
            Json::Object(map) => {
                map.iter().for_each(|(key, value)| self.keep_secret(value, is_secret || sounds_secret(key)));
            }
            Json::Array(items) => items.iter().for_each(|item| self.keep_secret(item, is_secret)),
            Json::String(text) if is_secret => self.secrets.extend(text.lines().map(|line| line.trim().to_owned())),
            Json::Number(number) if is_secret => self.secrets.push(number.to_string()),
            _ => {}
        }
    }
}
