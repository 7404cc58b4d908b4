//! The fields that an Application ignores when it compares. Under `RespectIgnoreDifferences` they keep their live values.

use serde_json::{Value as Json, json};

use super::source::matches;
use crate::{
    manifest::{Entry, Node, Value},
    repository::{
        render::Manifest,
        yaml::{self, text, text_or, texts},
    },
};

const OWN_RULE: &str = "argocd.argoproj.io/ignore-differences";

/// The manifest with the old object's values, if any rule is for it.
pub fn with_old_values<'a>(rules: &[Json], manifest: &Manifest, old: &Node<'a>) -> Option<Node<'a>> {
    let is_for_it = |rule: &&Json| {
        matches(text(&rule["group"]), manifest.group())
            && matches(text(&rule["kind"]), manifest.kind())
            && text_or(&rule["name"], manifest.name()) == manifest.name()
            && text_or(&rule["namespace"], manifest.namespace()) == manifest.namespace()
    };
    let own = Some(manifest.object().metadata_entry("annotations", OWN_RULE)).filter(|text| !text.is_empty());
    let own = own.and_then(|text| Some(json!({"jsonPointers": yaml::to_json(text).ok()?["jsonPointers"]})));
    let mut object = None;
    for rule in rules.iter().filter(is_for_it).chain(&own) {
        let pointers = texts(&rule["jsonPointers"]).map(|pointer| {
            pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect::<Vec<_>>()
        });
        for steps in pointers.chain(texts(&rule["jqPathExpressions"]).filter_map(steps_of_jq)) {
            copy(object.get_or_insert_with(|| manifest.object().clone()), old, &steps);
        }
    }
    object
}

/// Only plain paths, such as `.spec.items[]?.name`. An empty step stands for each item.
fn steps_of_jq(expression: &str) -> Option<Vec<String>> {
    let is_plain = expression.chars().all(|letter| letter.is_alphanumeric() || ".[]?_".contains(letter));
    let dotted = expression.replace('?', "").replace(".[", "[").replace('[', ".").replace(']', "");
    is_plain.then(|| dotted.split('.').skip(1).map(str::to_owned).collect())
}

fn copy<'a>(new: &mut Node<'a>, old: &Node<'a>, steps: &[String]) {
    let Some((step, rest)) = steps.split_first() else { return new.value.clone_from(&old.value) };
    match &mut new.value {
        Value::List(items) => {
            let pairs = items.iter_mut().zip(old.items()).enumerate();
            pairs
                .filter(|(index, _)| step.is_empty() || *step == index.to_string())
                .for_each(|(_, (new, old))| copy(new, old, rest));
        }
        Value::Map(entries) => match (entries.iter_mut().find(|entry| entry.key == *step), old.get(step)) {
            (Some(entry), Some(old)) => copy(&mut entry.node, old, rest),
            (None, Some(old)) if rest.is_empty() => entries.push(Entry::new(step.clone(), old.value.clone().into())),
            (Some(_), None) if rest.is_empty() => entries.retain(|entry| entry.key != *step),
            _ => {}
        },
        _ => {}
    }
}
