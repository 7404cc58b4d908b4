//! Which objects Gatekeeper syncs, and what a program can read of them.

use std::collections::BTreeSet;

use crate::manifest::{Node, dotted::items_at};

/// Longer than any key that a server takes.
const MAX_KEY_BYTES: usize = 320;

#[derive(Default)]
pub struct InventoryReads {
    kinds: BTreeSet<String>,
    /// It goes through kinds that it does not name.
    has_any_kind: bool,
    /// Each field that it names, and each text that could be a key.
    pub keys: BTreeSet<String>,
}

impl InventoryReads {
    /// `steps` follow `data.inventory`, with `None` for one that is worked out.
    pub fn add(&mut self, steps: &[Option<&str>]) {
        match steps {
            [Some("cluster"), _, Some(kind), ..] | [Some("namespace"), _, _, Some(kind), ..] => {
                self.kinds.insert((*kind).to_owned());
            }
            _ => self.has_any_kind = true,
        }
    }

    pub fn add_key(&mut self, text: &str) {
        let is_key = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
        if is_key && (1..MAX_KEY_BYTES).contains(&text.len()) {
            self.keys.insert(text.to_owned());
        }
    }

    pub fn has_kind(&self, kind: &str) -> bool {
        self.has_any_kind || self.kinds.contains(kind)
    }
}

/// Each apiVersion and kind that a Config or a SyncSet names.
pub fn synced_kinds<'n>(configuration: impl Iterator<Item = &'n Node<'n>>) -> BTreeSet<(String, &'n str)> {
    let entries =
        configuration.flat_map(|it| [items_at(it, "spec.sync.syncOnly"), items_at(it, "spec.gvks")]).flatten();
    let named = |entry: &'n Node<'n>| match (entry.text_of("group"), entry.text_of("version")) {
        ("", version) => (version.to_owned(), entry.text_of("kind")),
        (group, version) => (format!("{group}/{version}"), entry.text_of("kind")),
    };
    entries.map(named).collect()
}
