//! A `List` counts as its items, as it does for kubectl.

use memchr::memmem;

use super::{
    documents::Piece,
    limits::{Budget, Limits},
    tree::{Entry, Node, Unreadable, Value},
};

/// Real text has more bytes than this for each value.
const BYTES_PER_VALUE: usize = 12;

impl<'a> Piece<'a> {
    /// The objects of the piece: its documents, with each list replaced by its items. The limits hold for each.
    pub fn objects(self, limits: Limits) -> impl Iterator<Item = Result<Node<'a>, Unreadable>> {
        let text = self.as_str();
        let may_hold_list =
            ["List", "items"].iter().all(|word| memmem::find(text.as_bytes(), word.as_bytes()).is_some());
        // A list may be far larger than one object, so it is read with room for all that is spelled out.
        let room = if may_hold_list { text.len() } else { 0 };
        let mut documents = self.documents(Limits {
            object_bytes: limits.object_bytes.saturating_add(room * 2),
            values: limits.values.saturating_add(room / BYTES_PER_VALUE),
            ..limits
        });
        let mut items = Vec::new();
        std::iter::from_fn(move || {
            loop {
                let mut node = match items.pop().map(Ok).or_else(|| documents.next())? {
                    Ok(node) if may_hold_list => node,
                    Err(refusal) if may_hold_list => return Some(Err(limits.restate(refusal))),
                    other => return Some(other),
                };
                let Some(inner) = take_items(&mut node) else {
                    let place = node.place;
                    let within_limits = Budget::new(limits).tree(&node, 0);
                    return Some(within_limits.map(|()| node).map_err(|refusal| Unreadable { place, ..refusal }));
                };
                items.extend(inner.into_iter().rev());
            }
        })
    }
}

/// `None` unless the node is a list. The items of a `PodList` and the like may leave their type to it.
fn take_items<'a>(list: &mut Node<'a>) -> Option<Vec<Node<'a>>> {
    let item_kind = list.text_of("kind").strip_suffix("List")?.to_owned();
    let api_version = list.text_of("apiVersion").to_owned();
    let Value::Map(entries) = &mut list.value else { return None };
    let mut items = match &mut entries.iter_mut().find(|entry| entry.key == "items")?.node.value {
        Value::List(items) => std::mem::take(items),
        Value::Null => Vec::new(),
        _ => return None,
    };
    // The bound keeps one long name from being copied into every item.
    if !item_kind.is_empty() && item_kind.len() + api_version.len() < 512 {
        for item in items.iter_mut().filter(|item| item.get("kind").is_none() && item.get("apiVersion").is_none()) {
            if let Value::Map(entries) = &mut item.value {
                let member = |(key, text): (_, &String)| Entry::new(key, Value::String(text.clone().into()).into());
                entries.extend([("apiVersion", &api_version), ("kind", &item_kind)].map(member));
            }
        }
    }
    Some(items)
}
