//! The tree that every input form is read into. It borrows its strings from the input where it can.

use std::{borrow::Cow, collections::HashMap};

use crate::{
    field::ErrorType,
    model::{Json, View, Viewed},
};

/// In a map of up to so many, a scan is quicker than a search or a hash, as most keys differ in length.
pub const FEW_ENTRIES: usize = 24;

#[derive(Clone, Default)]
pub struct Node<'a> {
    pub value: Value<'a>,
    /// Where the node starts; for the value of a map's entry, where its key does.
    pub place: Place,
}

#[derive(Clone, Default)]
pub enum Value<'a> {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    /// Never a whole number that `Int` could hold.
    Float(f64),
    String(Cow<'a, str>),
    List(Vec<Node<'a>>),
    /// In the order written, each key once. Only a typed map may repeat one, and then the last counts.
    Map(Vec<Entry<'a>>),
}

#[derive(Clone)]
pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub node: Node<'a>,
    pub origin: Origin,
}

/// How an entry came into its map.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Written,
    /// Written more than once; this is the last.
    Repeated,
    /// Through YAML's `<<`.
    Merged,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Place {
    #[default]
    Unknown,
    /// Bytes from the start of the text. Lines are counted only if an error needs them.
    Offset(usize),
}

/// What a text holds in one place.
pub struct Parsed<'a> {
    pub tree: Result<Node<'a>, Unreadable>,
    /// Where text starts that follows the document, and that kubectl would drop without a word.
    pub dropped: Option<Place>,
}

impl<'a> From<Result<Node<'a>, Unreadable>> for Parsed<'a> {
    fn from(tree: Result<Node<'a>, Unreadable>) -> Self {
        Self { tree, dropped: None }
    }
}

/// Why a document gave no tree.
#[derive(Clone)]
pub struct Unreadable {
    pub error_type: ErrorType,
    pub detail: String,
    pub place: Place,
}

impl Unreadable {
    pub(super) fn syntax(detail: impl ToString, place: Place) -> Self {
        Self { error_type: ErrorType::Syntax, detail: detail.to_string(), place }
    }
}

impl<'a> From<Value<'a>> for Node<'a> {
    fn from(value: Value<'a>) -> Self {
        Self { value, place: Place::Unknown }
    }
}

impl<'a> Node<'a> {
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Value::Map(entries) = &mut self.value else { return None };
        entries.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.node)
    }

    /// The string under `key`, or `""`.
    pub fn text_of(&self, key: &str) -> &str {
        self.get(key).and_then(Self::as_str).unwrap_or("")
    }

    /// Of an object: `metadata.name`, or `""`.
    pub fn name(&self) -> &str {
        self.get("metadata").map_or("", |metadata| metadata.text_of("name"))
    }

    /// Of an object: the string under `key` in its `labels` or its `annotations`, or `""`.
    pub fn metadata_entry(&self, map: &str, key: &str) -> &str {
        self.get("metadata").and_then(|metadata| metadata.get(map)).map_or("", |map| map.text_of(key))
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn entries(&self) -> &[Entry<'a>] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// About how many bytes of memory the tree holds.
    pub fn weight(&self) -> usize {
        match &self.value {
            Value::String(text) => text.len(),
            Value::List(items) => items.capacity() * size_of::<Self>() + items.iter().map(Self::weight).sum::<usize>(),
            Value::Map(entries) => {
                let inside = entries.iter().map(|entry| entry.key.len() + entry.node.weight());
                entries.capacity() * size_of::<Entry>() + inside.sum::<usize>()
            }
            _ => 0,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// The same tree, with strings of its own.
    pub fn into_owned(self) -> Node<'static> {
        let owned = |text: Cow<str>| Cow::Owned(text.into_owned());
        let entry = |Entry { key, node, origin }| Entry { key: owned(key), node: node.into_owned(), origin };
        let value = match self.value {
            Value::Null => Value::Null,
            Value::Bool(value) => Value::Bool(value),
            Value::Int(number) => Value::Int(number),
            Value::Float(number) => Value::Float(number),
            Value::String(text) => Value::String(owned(text)),
            Value::List(items) => Value::List(items.into_iter().map(Self::into_owned).collect()),
            Value::Map(entries) => Value::Map(entries.into_iter().map(entry).collect()),
        };
        Node { value, place: self.place }
    }
}

impl<'a> Value<'a> {
    /// kubectl sends `3.0` as `3`.
    pub fn number(number: f64) -> Self {
        const LIMIT: f64 = i64::MAX as f64;
        if number.fract() == 0.0 && number.abs() < LIMIT { Self::Int(number as i64) } else { Self::Float(number) }
    }

    /// A map in which, as for kubectl, the last entry of each key wins.
    pub(super) fn map(mut entries: Vec<Entry<'a>>) -> Self {
        let is_repeat = |(index, entry): (usize, &Entry)| entries[..index].iter().any(|other| other.key == entry.key);
        if entries.len() <= FEW_ENTRIES && !entries.iter().enumerate().any(is_repeat) {
            return Self::Map(entries);
        }
        let mut places: HashMap<Cow<str>, usize> = HashMap::with_capacity(entries.len());
        let mut kept: Vec<Entry> = Vec::with_capacity(entries.len());
        for mut entry in entries.drain(..) {
            let place = *places.entry(entry.key.clone()).or_insert(kept.len());
            let Some(earlier) = kept.get_mut(place) else {
                kept.push(entry);
                continue;
            };
            if earlier.origin != Origin::Merged && entry.origin != Origin::Merged {
                entry.origin = Origin::Repeated;
            }
            *earlier = entry;
        }
        Self::Map(kept)
    }

    /// For messages: "a list", "a number".
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Int(_) | Self::Float(_) => "a number",
            Self::String(_) => "a string",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
        }
    }
}

impl<'a> Entry<'a> {
    pub fn new(key: impl Into<Cow<'a, str>>, node: Node<'a>) -> Self {
        Self { key: key.into(), node, origin: Origin::Written }
    }
}

/// So that a member typed as JSON can be decoded further.
impl<'a> From<&'a Json> for Node<'a> {
    fn from(json: &'a Json) -> Self {
        Self::from(match json {
            Json::Null => Value::Null,
            Json::Bool(value) => Value::Bool(*value),
            Json::Number(number) => number.as_i64().map_or(Value::number(number.as_f64().unwrap_or(0.0)), Value::Int),
            Json::String(text) => Value::String(text.into()),
            Json::Array(items) => Value::List(items.iter().map(Self::from).collect()),
            Json::Object(map) => Value::Map(map.iter().map(|(key, value)| Entry::new(key, value.into())).collect()),
        })
    }
}

/// So that a struct of the model can take its place in a tree.
impl<'a> From<View<'a>> for Node<'a> {
    fn from(view: View<'a>) -> Self {
        Self::from(match view {
            View::Null => Value::Null,
            View::Bool(value) => Value::Bool(value),
            View::Int(number) => Value::Int(number),
            View::Float(number) => Value::number(number),
            View::Text(text) => Value::String(text),
            View::Quantity(quantity) => Value::String(quantity.to_string().into()),
            View::List(items) => Value::List(items.into_iter().map(Self::from).collect()),
            View::Map(entries) | View::Record(entries) => {
                Value::Map(entries.into_iter().map(|(key, view)| Entry::new(key, view.into())).collect())
            }
        })
    }
}

impl Viewed for Node<'_> {
    fn view(&self) -> View<'_> {
        match &self.value {
            Value::Null => View::Null,
            Value::Bool(value) => View::Bool(*value),
            Value::Int(value) => View::Int(*value),
            Value::Float(value) => View::Float(*value),
            Value::String(text) => text.view(),
            Value::List(items) => items.view(),
            Value::Map(entries) => View::Record(entries.iter().map(|entry| (&*entry.key, entry.node.view())).collect()),
        }
    }
}
