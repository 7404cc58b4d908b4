//! The sources of a cluster's objects, and whose word counts.

use super::{snapshot_header::SnapshotHeader, store::Store};

/// Of two objects with one name, that of the later layer holds.
#[derive(Clone, Copy)]
pub struct Layers<'a> {
    /// What whoever runs the engine says that the cluster holds, as with `--state`.
    pub operator: &'a Store<'a>,
    /// What a call says that it holds.
    pub stated: &'a Store<'a>,
    /// The objects before the change.
    pub base: &'a Store<'a>,
    /// What the plan applies and deletes.
    pub planned: &'a Store<'a>,
    /// The other layers are a stranger's. The operator's objects then hold over them, and their policies cannot read
    /// the operator's.
    pub protects_operator: bool,
}

impl<'a> Layers<'a> {
    pub fn of_operator(operator: &'a Store<'a>) -> Self {
        let empty = Store::empty();
        Self { operator, stated: empty, base: empty, planned: empty, protects_operator: false }
    }

    /// What the strongest snapshot says of the cluster.
    pub fn snapshot(self) -> Option<&'a SnapshotHeader> {
        self.rising().into_iter().rev().find_map(|store| store.snapshot.as_ref())
    }

    /// The weakest first.
    pub(super) fn rising(self) -> [&'a Store<'a>; 4] {
        let Self { operator, stated, base, planned, protects_operator } = self;
        if protects_operator { [stated, base, planned, operator] } else { [operator, stated, base, planned] }
    }
}
