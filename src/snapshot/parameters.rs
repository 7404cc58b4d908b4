//! Which objects the cluster's bindings hand to their policies.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{
    api::Query,
    trim::{items, text},
};

/// The queries that find them, by apiVersion and kind.
pub type Queries = BTreeMap<(String, String), BTreeSet<Query>>;

pub fn add_queries<'a>(
    queries: &mut Queries,
    policies: impl Iterator<Item = &'a Value>,
    bindings: impl Iterator<Item = &'a Value>,
) {
    let kinds: BTreeMap<_, _> = policies.map(|it| (text(&it["metadata"]["name"]), &it["spec"]["paramKind"])).collect();
    for binding in bindings {
        let (spec, reference) = (&binding["spec"], &binding["spec"]["paramRef"]);
        if let Some(kind) =
            kinds.get(text(&spec["policyName"])).filter(|kind| kind.is_object() && reference.is_object())
        {
            let selector = match reference["name"].as_str().filter(|name| !name.is_empty()) {
                Some(name) => ("fieldSelector", format!("metadata.name={}", escaped(name))),
                None => ("labelSelector", label_selector(&reference["selector"])),
            };
            let namespace = text(&reference["namespace"]).to_owned();
            let kind = (text(&kind["apiVersion"]).to_owned(), text(&kind["kind"]).to_owned());
            queries.entry(kind).or_default().insert(Query { namespace, selector: Some(selector), ..Query::default() });
        }
    }
}

fn escaped(name: &str) -> String {
    name.replace('\\', "\\\\").replace(',', "\\,").replace('=', "\\=")
}

fn label_selector(selector: &Value) -> String {
    let labels = selector["matchLabels"].as_object().into_iter().flatten();
    let expressions = items(&selector["matchExpressions"]).iter().map(|expression| {
        let (key, values) = (text(&expression["key"]), items(&expression["values"]));
        match text(&expression["operator"]) {
            "Exists" => key.to_owned(),
            "DoesNotExist" => format!("!{key}"),
            operator => {
                let values: Vec<_> = values.iter().map(text).collect();
                format!("{key} {} ({})", operator.to_lowercase(), values.join(","))
            }
        }
    });
    labels.map(|(key, value)| format!("{key}={}", text(value))).chain(expressions).collect::<Vec<_>>().join(",")
}
