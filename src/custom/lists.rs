//! The lists whose items must differ: `x-kubernetes-list-type` set and map.

use super::{ListType, Schema, sorted::ItemIdentity};
use crate::{
    field::{Errors, Path, Seen},
    manifest::{Node, Value},
    model::{View, Viewed},
};

impl Schema {
    pub fn check_unique_lists(&self, e: &mut Errors, object: &Node) {
        let is_wanted = |schema: &Self| schema.holds.unique_lists;
        self.visit_below(Path::Root(""), object, is_wanted, &mut |at, schema, list| match &schema.list_type {
            ListType::Atomic => {}
            ListType::Set => unique(e, at, list.items(), &[]),
            ListType::Map(keys) => {
                match at.each(list.items()).find(|(_, item)| !matches!(item.value, Value::Map(_) | Value::Null)) {
                    Some((at, item)) => e.invalid(at, item, "the items of this list are maps"),
                    None => unique(e, at, list.items(), keys),
                }
            }
        });
    }
}

/// The server reports only the first repeat of each item.
fn unique(e: &mut Errors, at: Path, items: &[Node], keys: &[String]) {
    let (mut seen, mut repeated) = (Seen::default(), Seen::default());
    for (at, item) in at.each(items) {
        let identity = ItemIdentity { item, keys };
        if !seen.insert(identity) && repeated.insert(identity) {
            e.duplicate(at, identity);
        }
    }
}

impl Viewed for ItemIdentity<'_> {
    fn view(&self) -> View<'_> {
        if self.keys.is_empty() {
            return self.item.view();
        }
        View::Record(self.members().map(|entry| (&*entry.key, entry.node.view())).collect())
    }
}
