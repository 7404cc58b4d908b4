use std::fmt::{self, Display};

/// The way to a field. It lives on the stack, and becomes text only for an error.
#[derive(Clone, Copy)]
pub enum Path<'a> {
    /// The start of a path, such as `spec` or `spec.template`. `Root("")` is the object itself.
    Root(&'a str),
    Field(&'a Self, &'a str),
    Index(&'a Self, usize),
    Key(&'a Self, &'a str),
}

impl<'a> Path<'a> {
    pub fn field(&'a self, name: &'a str) -> Self {
        Self::Field(self, name)
    }

    pub fn index(&'a self, index: usize) -> Self {
        Self::Index(self, index)
    }

    pub fn key(&'a self, key: &'a str) -> Self {
        Self::Key(self, key)
    }

    /// The items of the list at this path, each with its own path.
    pub fn each<'list, T>(&'a self, list: &'list [T]) -> impl Iterator<Item = (Self, &'list T)> {
        list.iter().enumerate().map(|(index, item)| (self.index(index), item))
    }
}

impl Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Root(name) | Self::Field(Self::Root(""), name) => f.write_str(name),
            Self::Field(up, name) => write!(f, "{up}.{name}"),
            Self::Index(up, index) => write!(f, "{up}[{index}]"),
            Self::Key(up, key) => write!(f, "{up}[{key}]"),
        }
    }
}
