//! Tells from a policy's message which field it is about, where the policy's run cannot.

use foldhash::HashSet;

use crate::{
    field::{FieldPath, Path},
    manifest::Node,
};

/// Most messages use these as plain words.
const PLAIN_WORDS: [&str; 8] = ["kind", "metadata", "name", "namespace", "spec", "template", "type", "value"];
/// A value, or the name of an item, says more than a key.
const POINTS_FOR_A_VALUE: usize = 2;

/// The part of the object on whose path the message names the most keys, items and values. Empty if it names none.
pub fn mentioned_field(message: &str, object: &Node) -> FieldPath {
    let words = message.split(|it: char| !it.is_alphanumeric() && !"-_./:@".contains(it));
    let words: HashSet<_> = words.map(|word| word.trim_end_matches(['.', ':'])).filter(|it| it.len() > 1).collect();
    let keys = words.iter().flat_map(|word| word.split(['.', '/']).chain([*word]));
    let keys = keys.filter(|key| !PLAIN_WORDS.contains(key)).collect();
    let mut search = Search { words, keys, object_name: object.name(), best: Default::default() };
    for entry in object.entries().iter().filter(|it| !matches!(&*it.key, "apiVersion" | "kind" | "status")) {
        search.visit(Path::Root("").entry(&entry.key), &entry.key, &entry.node, 0);
    }
    search.best.1
}

struct Search<'a> {
    words: HashSet<&'a str>,
    keys: HashSet<&'a str>,
    /// Messages name the object to say where they are, and its labels often repeat that name.
    object_name: &'a str,
    best: (usize, FieldPath),
}

impl Search<'_> {
    fn visit(&mut self, at: Path, key: &str, node: &Node, above: usize) {
        let is_named = match node.as_str() {
            Some(text) => !matches!(key, "name" | "namespace") && text != self.object_name && self.words.contains(text),
            None => key.is_empty() && self.words.contains(node.text_of("name")),
        };
        let points = above + usize::from(self.keys.contains(key)) + POINTS_FOR_A_VALUE * usize::from(is_named);
        if points > self.best.0 {
            self.best = (points, at.into());
        }
        node.entries().iter().for_each(|entry| self.visit(at.entry(&entry.key), &entry.key, &entry.node, points));
        at.each(node.items()).for_each(|(at, item)| self.visit(at, "", item, points));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_leads_to_the_field_that_it_names() {
        let pod = serde_json::json!({
            "kind": "Pod",
            "metadata": {"name": "shop", "labels": {"app": "shop", "example.com/team": "x"}},
            "spec": {"hostPID": true, "containers": [
                {"name": "web", "image": "web:1", "securityContext": {"privileged": true}},
                {"name": "log", "image": "example.com/log:latest", "securityContext": {"privileged": true}},
            ]},
        });
        for (message, field) in [
            ("the Pod shop may not set spec.hostPID.", "spec.hostPID"),
            ("container <log> has no limits", "spec.containers[1]"),
            ("container log is privileged", "spec.containers[1].securityContext.privileged"),
            ("pin \"example.com/log:latest\"", "spec.containers[1].image"),
            ("example.com/team is no team", "metadata.labels[example.com/team]"),
            ("shop needs a better name", ""),
        ] {
            assert_eq!(mentioned_field(message, &Node::from(&pod)).to_string(), field, "{message}");
        }
    }
}
