//! Follows a finding's path into a tree.

use super::tree::{Node, Place, Value};
use crate::field::{FieldPath, PathStep};

/// How far a path leads into a tree.
pub struct Located<'n> {
    /// The nearest node that exists.
    pub node: &'n Node<'n>,
    /// The steps to that node.
    pub reached: FieldPath,
    /// The place of the nearest node that has one.
    pub place: Place,
    /// The steps after it, which name nothing. Empty when the node is the one named.
    pub missing: FieldPath,
}

impl<'n> Located<'n> {
    /// The server reports some faults of an entry or an item at its map or list. `bad_value`, as JSON, picks it there.
    pub fn narrowed_to(mut self, bad_value: &str) -> Self {
        let (node, text) = (self.node, serde_json::from_str::<String>(bad_value).ok());
        let Some(text) = text.filter(|_| self.missing.is_empty()) else { return self };
        let by_key = node.children().find(|(step, _)| *step == PathStep::Key(&text));
        if let Some((step, child)) = by_key.or_else(|| node.children().find(|(_, it)| it.as_str() == Some(&text))) {
            self.enter(step, child);
        }
        self
    }

    /// The whole path, as the tree spells it.
    pub fn path(self) -> FieldPath {
        self.reached.join(&self.missing)
    }

    fn enter(&mut self, step: PathStep, child: &'n Node<'n>) {
        self.reached.push(step);
        self.node = child;
        if !matches!(child.place, Place::Unknown) {
            self.place = child.place;
        }
    }
}

impl Node<'_> {
    pub fn locate(&self, path: &FieldPath) -> Located<'_> {
        let (reached, missing) = Default::default();
        let mut found = Located { node: self, reached, place: self.place, missing };
        for (count, step) in path.steps().enumerate() {
            // The server leaves `metadata` out of the path of any template's labels.
            if let PathStep::Key(key @ ("labels" | "annotations")) = step
                && let Some(metadata) = found.node.get("metadata").filter(|_| found.node.get(key).is_none())
            {
                found.enter(PathStep::Key("metadata"), metadata);
            }
            // It spells some indexes as keys.
            let step = match step {
                PathStep::Key(key) if !found.node.items().is_empty() => key.parse().map_or(step, PathStep::Index),
                _ => step,
            };
            let Some(child) = found.node.child(step) else { return Located { missing: path.after(count), ..found } };
            found.enter(step, child);
        }
        found
    }

    pub fn child(&self, step: PathStep) -> Option<&Self> {
        match step {
            PathStep::Key(key) => self.get(key),
            PathStep::Index(index) => self.items().get(index),
        }
    }

    pub fn descend_mut<'p>(&mut self, mut steps: impl Iterator<Item = PathStep<'p>>) -> Option<&mut Self> {
        steps.try_fold(self, |node, step| match (step, node) {
            (PathStep::Key(key), node) => node.get_mut(key),
            (PathStep::Index(index), Node { value: Value::List(items), .. }) => items.get_mut(index),
            _ => None,
        })
    }

    pub fn children(&self) -> impl Iterator<Item = (PathStep<'_>, &Self)> {
        let entries = self.entries().iter().map(|entry| (PathStep::Key(&entry.key), &entry.node));
        entries.chain(self.items().iter().enumerate().map(|(index, item)| (PathStep::Index(index), item)))
    }

    /// The steps to the innermost node that starts at a place.
    pub fn path_to(&self, place: Place) -> Option<FieldPath> {
        fn search<'n>(node: &'n Node, place: Place, way: &mut Vec<PathStep<'n>>) -> bool {
            for (step, child) in node.children() {
                way.push(step);
                if search(child, place, way) {
                    return true;
                }
                way.pop();
            }
            node.place == place
        }
        let (mut way, mut path) = (Vec::new(), FieldPath::default());
        (place != Place::Unknown && search(self, place, &mut way)).then(|| {
            way.into_iter().for_each(|step| path.push(step));
            path
        })
    }
}
