//! A `List` counts as its items, as it does for kubectl.

use memchr::memmem;

use super::{
    documents::Piece,
    limits::{Limits, TreeBudget},
    tree::{Entry, Node, Parsed, Unreadable, Value},
};
use crate::field::ErrorType;

/// Real text has more bytes than this for each value.
const BYTES_PER_VALUE: usize = 12;

impl<'a> Piece<'a> {
    /// The objects of the piece: its documents, with each list replaced by its items. The limits hold for each.
    pub fn objects(self, limits: Limits) -> impl Iterator<Item = Result<Node<'a>, Unreadable>> {
        self.parsed(limits, |_, _| true).map(|parsed| parsed.tree)
    }

    /// The same where no verdict could carry a warning, so that text which kubectl would drop is an error.
    pub fn all_objects(self, limits: Limits) -> impl Iterator<Item = Result<Node<'a>, Unreadable>> {
        let refuse = |place| Err(Unreadable::syntax(super::DROPPED, place));
        self.parsed(limits, |_, _| true).map(move |Parsed { tree, dropped }| dropped.map_or(tree, refuse))
    }

    /// The objects, each with what is dropped after it. `is_served` is asked about the apiVersion of a list and the kind
    /// of its items, which is empty for a `List`. Without its consent the list stays one object.
    pub fn parsed(self, limits: Limits, is_served: impl Fn(&str, &str) -> bool) -> impl Iterator<Item = Parsed<'a>> {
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
        let within_limits = move |node: Node<'a>| match TreeBudget::new(limits).tree(&node, 0) {
            Ok(()) => Ok(node),
            Err(refusal) => Err(Unreadable { place: node.place, ..refusal }),
        };
        let (mut items, mut dropped) = (Vec::new().into_iter(), None);
        std::iter::from_fn(move || {
            while items.len() == 0 {
                let parsed = documents.next()?;
                if !may_hold_list {
                    return Some(parsed);
                }
                dropped = parsed.dropped;
                let tree = match parsed.tree {
                    Ok(list) if item_kind(&list).is_some_and(|kind| is_served(list.text_of("apiVersion"), kind)) => {
                        match into_items(list) {
                            Ok(inner)
                                if inner.is_empty()
                                    && let Some(place) = dropped =>
                            {
                                Err(Unreadable::syntax(super::DROPPED, place))
                            }
                            Ok(inner) => {
                                items = inner.into_iter();
                                continue;
                            }
                            Err(refusal) => Err(refusal),
                        }
                    }
                    Ok(node) => within_limits(node),
                    Err(refusal) => Err(limits.restate(refusal)),
                };
                return Some(Parsed { dropped: dropped.filter(|_| tree.is_ok()), tree });
            }
            let item = items.next()?;
            let tree = match item_kind(&item) {
                Some(_) => Err(misshapen(&item, "kubectl refuses a list inside a list; move its items up")),
                None => within_limits(item),
            };
            Some(Parsed { tree, dropped: dropped.filter(|_| items.len() == 0) })
        })
    }
}

/// `None` unless the node is a list. A custom kind may end in `List` too, but has no `items`.
fn item_kind<'n>(list: &'n Node) -> Option<&'n str> {
    list.text_of("kind").strip_suffix("List").filter(|_| list.get("items").is_some())
}

fn misshapen(node: &Node, why: &str) -> Unreadable {
    Unreadable { error_type: ErrorType::TypeInvalid, detail: why.to_owned(), place: node.place }
}

/// The items of a `PodList` and the like may leave their type to it.
fn into_items(mut list: Node<'_>) -> Result<Vec<Node<'_>>, Unreadable> {
    let (item_kind, api_version) = (item_kind(&list).unwrap_or("").to_owned(), list.text_of("apiVersion").to_owned());
    let Some(Node { value: Value::List(items), .. }) = list.get_mut("items") else {
        let why = "kubectl refuses a list whose items are no list; write `items: []` for none";
        return Err(misshapen(list.get("items").unwrap_or(&list), why));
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
    Ok(std::mem::take(items))
}
