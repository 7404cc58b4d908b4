//! `kubectl apply` without `--server-side`: a three-way merge of the last manifest, this one and the live object.

use super::{
    Layout,
    nodes::{Members, canonical, drop_nulls, is_map, map_of, set_member},
    strategic::{strategic_patch, three_way_patch},
};
use crate::{
    field::Errors,
    manifest::{Entry, Limits, Node, Value},
};

/// The annotation in which kubectl keeps the manifest.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The manifest as kubectl records it: with its namespace, and with annotations but for the record itself.
pub fn as_recorded<'a>(manifest: &Node<'a>, namespace: &'a str) -> Node<'a> {
    let mut recorded = manifest.clone();
    if let Some(metadata) = recorded.get_mut("metadata") {
        if metadata.text_of("namespace").is_empty() || namespace.is_empty() {
            set_member(metadata, "namespace", (!namespace.is_empty()).then(|| Value::String(namespace.into()).into()));
        }
        let mut annotations = metadata.get("annotations").cloned().unwrap_or_default();
        set_member(&mut annotations, LAST_APPLIED, None);
        if let Value::Map(entries) = &mut annotations.value {
            let unset = entries.iter_mut().filter(|entry| entry.node.is_null());
            unset.for_each(|entry| entry.node.value = Value::String("".into()));
        }
        set_member(metadata, "annotations", Some(annotations));
    }
    recorded
}

/// The manifest as kubectl sends it, with a copy of itself among its annotations.
pub fn with_record(mut recorded: Node<'_>) -> Node<'_> {
    let mut record = String::new();
    for character in canonical(&recorded).chars().chain(['\n']) {
        match character {
            // Go escapes these, and each then counts six bytes towards the limit on annotations.
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => record += &format!("\\u{:04x}", u32::from(character)),
            _ => record.push(character),
        }
    }
    if let Some(annotations) = recorded.get_mut("metadata").and_then(|it| it.get_mut("annotations")) {
        set_member(annotations, LAST_APPLIED, Some(Value::String(record.into()).into()));
    }
    recorded
}

/// What kubectl creates from a manifest: a null only ever asks for a removal.
pub fn as_created(mut manifest: Node<'_>) -> Node<'_> {
    drop_nulls(&mut manifest);
    manifest
}

/// The live object after the apply, or `None` after an error.
pub fn three_way<'a>(
    e: &mut Errors,
    layout: Layout,
    [last, manifest, live]: [&Node<'a>; 3],
    limits: Limits,
) -> Option<Node<'a>> {
    if matches!(layout, Layout::Custom(_)) {
        return Some(without_strategies(Some(last), manifest, Some(live)));
    }
    let patch = three_way_patch(e, layout, [last, manifest, live])?;
    strategic_patch(e, layout, live.clone(), &patch, limits)
}

/// A custom object gets a merge patch, in which every list is replaced.
pub fn without_strategies<'a>(last: Option<&Node<'a>>, manifest: &Node<'a>, live: Option<&Node<'a>>) -> Node<'a> {
    if !is_map(manifest) {
        return as_created(manifest.clone());
    }
    let (last_members, members, live_members) = (Members::of(last), Members::of(manifest), Members::of(live));
    // A null removes a member once: what others have set since the same null was last applied stays.
    let stays = |entry: &&Entry| match (last_members.get(&entry.key), members.get(&entry.key)) {
        (Some(last), Some(now)) => last.is_null() && now.is_null(),
        (last, now) => last.is_none() && now.is_none(),
    };
    let written = manifest.entries().iter().filter(|entry| !entry.node.is_null()).map(|Entry { key, node, .. }| {
        Entry::new(key.clone(), without_strategies(last_members.get(key), node, live_members.get(key)))
    });
    map_of(written.chain(live.iter().flat_map(|live| live.entries()).filter(stays).cloned()))
}
