//! One object of the state, and what has been made of it.

use std::{any::Any, borrow::Cow, sync::OnceLock};

use crate::{manifest::Node, release::Release};

/// What a lookup of an object costs, beside a share of its size.
const LOOKUP_BYTES: usize = 16;
const BYTES_PER_CHARGED_BYTE: usize = 64;

pub struct StoredObject<'a> {
    tree: Tree<'a>,
    pub presence: Presence,
    /// The source of an input. What the cluster already holds has none.
    pub(super) source: &'a str,
    /// What each lookup is charged. The operator's objects are free, as a request cannot multiply them.
    pub(super) cost: usize,
    /// It deploys other objects, and the plan has all of those.
    pub is_rendered: bool,
    /// It comes from a snapshot, which keeps only the fields that are needed.
    pub is_trimmed: bool,
    made: Made,
}

/// What a layer says of an object.
#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    /// The cluster holds it.
    Held,
    /// A snapshot tells that it exists, and no more.
    NameOnly,
    /// The plan applies it.
    Applied,
    /// The plan applies it, and the server refuses it.
    Invalid,
    Deleted,
}

/// Unlike a `Cow`, this lets a store of longer-lived objects stand among others.
enum Tree<'a> {
    Owned(Node<'a>),
    Borrowed(&'a Node<'a>),
}

/// Whether an object was read from a cluster, as opposed to written by someone.
pub fn is_live(object: &Node) -> bool {
    object.get("metadata").is_some_and(|it| !it.text_of("uid").is_empty() || !it.text_of("resourceVersion").is_empty())
}

/// A list that only grows, so that what it holds can be lent out without a lock.
#[derive(Default)]
pub(super) struct Made(OnceLock<Box<Link>>);

struct Link {
    release: Release,
    cell: Box<dyn Any + Send + Sync>,
    next: Made,
}

impl<'a> StoredObject<'a> {
    pub fn new(tree: Cow<'a, Node<'a>>, presence: Presence) -> Self {
        let tree = match tree {
            Cow::Owned(tree) => Tree::Owned(tree),
            Cow::Borrowed(tree) => Tree::Borrowed(tree),
        };
        Self { tree, presence, source: "", cost: 0, is_rendered: false, is_trimmed: false, made: Made::default() }
    }

    /// The same, as one of a request's own objects.
    pub fn brought_by_request(self, source: &'a str) -> Self {
        Self { cost: LOOKUP_BYTES + self.tree().weight() / BYTES_PER_CHARGED_BYTE, source, ..self }
    }

    pub fn is_input(&self) -> bool {
        matches!(self.presence, Presence::Applied | Presence::Invalid)
    }

    /// Whether what is made of it lives no longer than one request.
    #[cfg(feature = "rego")]
    pub fn is_of_request(&self) -> bool {
        self.cost > 0
    }

    pub fn is_name_only(&self) -> bool {
        self.presence == Presence::NameOnly
    }

    /// As it was written, without defaults.
    pub fn tree(&self) -> &Node<'a> {
        match &self.tree {
            Tree::Owned(tree) => tree,
            Tree::Borrowed(tree) => tree,
        }
    }

    /// Makes a `T` of this object once for each release. `make` must not depend on the request, nor ask for a `T`.
    /// What an interrupt could cut short belongs in a cell inside the `T`.
    pub fn once<T: Any + Send + Sync>(&self, release: Release, make: impl Fn() -> T) -> &T {
        self.made.once(release, make)
    }
}

impl Made {
    pub fn once<T: Any + Send + Sync>(&self, release: Release, make: impl Fn() -> T) -> &T {
        let mut link = self;
        loop {
            // An empty cell takes the link, and is filled outside it, so that `make` may ask for other types.
            let empty = || Box::new(Link { release, cell: Box::new(OnceLock::<T>::new()), next: Made::default() });
            let Link { release: made_for, cell, next } = &**link.0.get_or_init(empty);
            match cell.downcast_ref::<OnceLock<T>>() {
                Some(cell) if *made_for == release => return cell.get_or_init(make),
                _ => link = next,
            }
        }
    }
}
