//! Where in a tree a run last looked. For a condition that is false, that is most often the field to mend.

use std::{cell::RefCell, ptr};

use foldhash::HashSet;

use super::{Map, Value};
use crate::{
    field::{FieldPath, Path},
    manifest::{Node, sorted},
};

/// Values are read in place, so the address of a node or of a string tells which part of the tree it is.
pub struct Trail {
    parts: HashSet<usize>,
    last: RefCell<Option<Spot>>,
}

/// A part of the tree, and perhaps a member that it lacks.
#[derive(Clone)]
pub struct Spot(usize, Option<String>);

impl Trail {
    pub fn within(tree: &Node) -> Self {
        let mut parts = HashSet::default();
        find(Path::Root(""), "", tree, &mut |_, address| {
            parts.insert(address);
            None::<()>
        });
        Self { parts, last: RefCell::default() }
    }

    /// Runs a part of an expression, and tells where it last looked, if it looked into the tree at all.
    pub fn follow<T>(trail: Option<&Self>, run: impl FnOnce() -> T) -> (T, Option<Spot>) {
        let before = trail.and_then(|trail| trail.last.take());
        let outcome = run();
        let spot = trail.and_then(Self::spot);
        if let Some(trail) = trail.filter(|_| spot.is_none()) {
            trail.last.replace(before);
        }
        (outcome, spot)
    }

    pub(super) fn spot(&self) -> Option<Spot> {
        self.last.borrow().clone()
    }

    pub fn return_to(&self, spot: Spot) {
        self.last.replace(Some(spot));
    }

    /// The path of the last spot, or an empty one. The trail then starts anew.
    pub fn take_path(&self, tree: &Node) -> FieldPath {
        let Some(Spot(wanted, lacking)) = self.last.take() else { return FieldPath::default() };
        let path = |at: Path| FieldPath::from(lacking.as_deref().map_or(at, |key| at.entry(key)));
        find(Path::Root(""), "", tree, &mut |at, address| (address == wanted).then(|| path(at))).unwrap_or_default()
    }

    /// About how many steps a path takes to find.
    pub fn size(&self) -> usize {
        self.parts.len()
    }

    pub(super) fn passes(&self, value: &Value) {
        match value {
            Value::Map(Map::Data(node, _)) => self.stop_at(address_of(node), None),
            Value::String(text) => self.stop_at(text.as_ptr().addr(), None),
            Value::Optional(Some(value)) => self.passes(value),
            _ => {}
        }
    }

    pub(super) fn selects(&self, holder: &Node, name: &str) {
        match sorted::member(holder, name) {
            Some(member) => self.stop_at(address_of(member), None),
            None => self.stop_at(address_of(holder), Some(name)),
        }
    }

    fn stop_at(&self, address: usize, lacking: Option<&str>) {
        if self.parts.contains(&address) {
            self.return_to(Spot(address, lacking.map(str::to_owned)));
        }
    }
}

fn address_of(node: &Node) -> usize {
    ptr::from_ref(node).addr()
}

/// Offers each address that stands for a node or one below it: its own, its key's and its text's.
fn find<T>(at: Path, key: &str, node: &Node, offer: &mut dyn FnMut(Path, usize) -> Option<T>) -> Option<T> {
    // Empty strings share one address.
    let texts = [key, node.as_str().unwrap_or("")].into_iter().filter(|text| !text.is_empty());
    let mut addresses = texts.map(|text| text.as_ptr().addr()).chain([address_of(node)]);
    addresses
        .find_map(|address| offer(at, address))
        .or_else(|| node.entries().iter().find_map(|it| find(at.entry(&it.key), &it.key, &it.node, offer)))
        .or_else(|| at.each(node.items()).find_map(|(at, item)| find(at, "", item, offer)))
}
