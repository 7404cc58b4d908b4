//! The way to a field: on the stack while rules run, and as steps once a finding keeps it.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

/// Longer than any key that a server takes.
const MAX_KEY_BYTES: usize = 1024;

/// The way to a field. It lives on the stack, and is copied only for a finding.
#[derive(Clone, Copy)]
pub enum Path<'a> {
    /// The start of a path, such as `spec` or `spec.template`. `Root("")` is the object itself.
    Root(&'a str),
    /// One or more fields of the API, such as `securityContext.sysctls`.
    Field(&'a Self, &'a str),
    /// A key from a document that the server spells like a field, though it may hold dots.
    Member(&'a Self, &'a str),
    Index(&'a Self, usize),
    Key(&'a Self, &'a str),
    /// Steps that were kept earlier.
    Steps(&'a Self, &'a FieldPath),
}

impl<'a> Path<'a> {
    pub fn field(&'a self, name: &'a str) -> Self {
        Self::Field(self, name)
    }

    pub fn member(&'a self, key: &'a str) -> Self {
        Self::Member(self, key)
    }

    pub fn index(&'a self, index: usize) -> Self {
        Self::Index(self, index)
    }

    pub fn key(&'a self, key: &'a str) -> Self {
        Self::Key(self, key)
    }

    /// A word is spelled as a field, and any other key in brackets.
    pub fn entry(&'a self, key: &'a str) -> Self {
        if key.bytes().all(|byte| byte.is_ascii_alphanumeric()) { self.member(key) } else { self.key(key) }
    }

    /// The items of the list at this path, each with its own path.
    pub fn each<'list, T>(&'a self, list: &'list [T]) -> impl Iterator<Item = (Self, &'list T)> {
        list.iter().enumerate().map(|(index, item)| (self.index(index), item))
    }

    fn append_to(self, segments: &mut Vec<Segment>) {
        if let Self::Field(up, _) | Self::Member(up, _) | Self::Index(up, _) | Self::Key(up, _) | Self::Steps(up, _) =
            self
        {
            up.append_to(segments);
        }
        let short = |key: &str| key[..key.floor_char_boundary(MAX_KEY_BYTES)].to_owned();
        match self {
            Self::Root(names) | Self::Field(_, names) => {
                segments.extend(field_names(names).map(|name| Segment::Field(short(name))));
            }
            Self::Member(_, key) => segments.push(Segment::Field(short(key))),
            Self::Key(_, key) => segments.push(Segment::Key(short(key))),
            Self::Index(_, index) => segments.push(Segment::Index(index)),
            Self::Steps(_, path) => segments.extend_from_slice(&path.0),
        }
    }
}

/// The fields in a literal of our own. The server spells the object itself as `<nil>` or `[]` at times.
fn field_names(literal: &str) -> impl Iterator<Item = &str> {
    literal.split(['.', '[', ']']).filter(|name| !matches!(*name, "" | "<nil>"))
}

impl Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Root(name) | Self::Field(Self::Root(""), name) | Self::Member(Self::Root(""), name) => {
                f.write_str(name)
            }
            Self::Field(up, name) | Self::Member(up, name) => write!(f, "{up}.{name}"),
            Self::Index(up, index) => write!(f, "{up}[{index}]"),
            Self::Key(up, key) => write!(f, "{up}[{key}]"),
            Self::Steps(Self::Root(""), path) => path.fmt(f),
            Self::Steps(up, path) => write!(f, "{up}.{path}"),
        }
    }
}

/// The steps from an object to one of its values.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldPath(Vec<Segment>);

/// One step of a [`FieldPath`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum PathStep<'a> {
    /// Into the value of this key of a map.
    Key(&'a str),
    /// Into this item of a list, counted from 0.
    Index(usize),
}

/// A step that remembers how the server spells it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Segment {
    Field(String),
    Key(String),
    Index(usize),
}

impl FieldPath {
    /// Its steps, from the object down.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = PathStep<'_>> + ExactSizeIterator + Clone {
        self.0.iter().map(|segment| match segment {
            Segment::Field(key) | Segment::Key(key) => PathStep::Key(key),
            Segment::Index(index) => PathStep::Index(*index),
        })
    }

    /// Whether it stands for the whole object.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// To report another finding there.
    pub(crate) fn at(&self) -> Path<'_> {
        Path::Steps(&Path::Root(""), self)
    }

    pub(crate) fn push(&mut self, step: PathStep) {
        match step {
            PathStep::Key(key) => Path::Root("").entry(key).append_to(&mut self.0),
            PathStep::Index(index) => self.0.push(Segment::Index(index)),
        }
    }

    /// The steps after the first `count`.
    pub(crate) fn after(&self, count: usize) -> Self {
        Self(self.0.iter().skip(count).cloned().collect())
    }

    pub(crate) fn join(mut self, rest: &Self) -> Self {
        self.0.extend_from_slice(&rest.0);
        self
    }

    /// How many first steps the two have in common.
    pub(crate) fn shared_with(&self, other: &Self) -> usize {
        self.steps().zip(other.steps()).take_while(|(ours, theirs)| ours == theirs).count()
    }

    /// Whether it leads to these fields, such as `spec.ports`, or to something in them.
    pub(crate) fn is_within(&self, fields: &str) -> bool {
        let mut steps = self.steps();
        field_names(fields).all(|name| steps.next() == Some(PathStep::Key(name)))
    }

    /// The steps that follow these fields, if it starts with them.
    pub(crate) fn below(&self, fields: &str) -> Option<Self> {
        self.is_within(fields).then(|| self.after(field_names(fields).count()))
    }

    pub(crate) fn keys_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.0.iter_mut().filter_map(|segment| match segment {
            Segment::Field(key) | Segment::Key(key) => Some(key),
            Segment::Index(_) => None,
        })
    }
}

impl From<Path<'_>> for FieldPath {
    fn from(path: Path) -> Self {
        let mut segments = Vec::new();
        path.append_to(&mut segments);
        Self(segments)
    }
}

impl Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(place, segment)| match segment {
            Segment::Field(name) if place == 0 => f.write_str(name),
            Segment::Field(name) => write!(f, ".{name}"),
            Segment::Key(key) => write!(f, "[{key}]"),
            Segment::Index(index) => write!(f, "[{index}]"),
        })
    }
}

impl Serialize for FieldPath {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.steps())
    }
}
