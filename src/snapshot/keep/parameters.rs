//! Which objects the cluster's policies can get, as parameters or by a lookup, and what they can read of them.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::core::{Selector, SelectorExt};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{fields::overlay, kyverno, sift::is_helm_record};
use crate::{
    admission::KYVERNO_CONFIG_KEYS,
    cel::{LookupReads, Reads},
    model::group_of,
    snapshot::{
        json::{items, members, name_of, namespace_of, text},
        served::{Query, ServedKind},
    },
};

pub const POLICIES: [&str; 2] = ["ValidatingAdmissionPolicy", "MutatingAdmissionPolicy"];
/// The rest is set by the server, and changes while the object does not.
const STABLE_METADATA: [&str; 3] = ["labels", "annotations", "finalizers"];

pub struct ParameterChoices(Vec<ParameterChoice>);

/// What one binding or one lookup chooses.
struct ParameterChoice {
    api_version: String,
    /// A lookup gives the plural instead.
    kind: String,
    /// Empty for any, as when it is that of the object that is admitted.
    namespace: String,
    /// Where the policy or the binding matches nothing.
    unmatched_namespaces: BTreeSet<String>,
    /// Empty where the selector chooses.
    name: String,
    selector: Selector,
    reads: Reads,
}

impl ParameterChoices {
    pub fn of<'a>(listed: &impl Fn(&str) -> &'a [Value], has_kyverno: bool) -> Self {
        let mut choices = Vec::new();
        for kind in POLICIES {
            let policies: BTreeMap<_, _> = listed(kind).iter().map(|it| (name_of(it), &it["spec"])).collect();
            for binding in listed(&format!("{kind}Binding")).iter().map(|it| &it["spec"]) {
                let policy = policies.get(text(&binding["policyName"]));
                choices.extend(policy.and_then(|policy| ParameterChoice::new(policy, binding, listed("Namespace"))));
            }
        }
        for policy in kyverno::POLICIES.into_iter().flat_map(listed) {
            let (variables, expressions) = expressions_of(&policy["spec"]);
            let lookups = LookupReads::of(variables, expressions).into_iter();
            choices.extend(lookups.filter_map(|lookup| ParameterChoice::of_lookup(lookup, namespace_of(policy))));
        }
        choices.extend(has_kyverno.then(ParameterChoice::of_kyverno_config).into_iter().flatten());
        Self(choices)
    }

    pub fn is_taken_from(&self, kind: &ServedKind) -> bool {
        self.0.iter().any(|choice| kind.group() == group_of(&choice.api_version) && choice.names(kind))
    }

    #[cfg(feature = "server")]
    pub fn hash_choices(&self, kind: &ServedKind, hasher: &mut impl std::hash::Hasher) {
        use std::hash::Hash;

        self.is_taken_from(kind).hash(hasher);
        for ParameterChoice { namespace, unmatched_namespaces, name, selector, reads, .. } in self.in_version(kind) {
            (namespace, unmatched_namespaces, name, selector.to_string(), reads).hash(hasher);
        }
    }

    pub fn queries(&self, kind: &ServedKind) -> BTreeSet<Query> {
        self.in_version(kind).map(ParameterChoice::query).collect()
    }

    /// What the policies that get this object can read of it. `None` if none gets it.
    pub fn part_of(&self, kind: &ServedKind, listed: &Value) -> Option<Value> {
        let is_config_map = kind.is("", "ConfigMap");
        let mut choices = self.in_version(kind).filter(|choice| choice.chooses(listed)).peekable();
        choices.peek().filter(|_| !(is_config_map && is_helm_record(listed)))?;
        let mut part = Value::Object(Map::new());
        // Workloads refer to a ConfigMap's keys, so all of them stay.
        for map in ["data", "binaryData"].into_iter().filter(|map| is_config_map && listed[map].is_object()) {
            part[map] = keys_of(&listed[map]);
        }
        choices.for_each(|choice| overlay(&mut part, readable(listed, &choice.reads)));
        let is_built_in = !kind.group().contains('.') || kind.group().ends_with(".k8s.io");
        for (key, member) in part.as_object_mut().into_iter().flatten() {
            match member {
                Value::Object(metadata) if key == "metadata" => {
                    metadata.retain(|key, _| STABLE_METADATA.contains(&key.as_str()));
                    // An empty map would read as a missing one.
                    if let Some(annotations) = metadata.get_mut("annotations").filter(|it| members(it).count() == 0) {
                        *annotations = keys_of(&listed["metadata"]["annotations"]);
                    }
                }
                _ if is_built_in => refill(member, &listed[key]),
                _ => {}
            }
        }
        Some(part)
    }

    /// A Secret is known by name alone, whoever asks for it.
    fn in_version<'a>(&'a self, kind: &'a ServedKind) -> impl Iterator<Item = &'a ParameterChoice> {
        let choices = self.0.iter().filter(|it| it.api_version == kind.api_version && it.names(kind));
        choices.filter(|_| !kind.is("", "Secret"))
    }
}

impl ParameterChoice {
    fn new(policy: &Value, binding: &Value, namespaces: &[Value]) -> Option<Self> {
        let (kind, reference) = (&policy["paramKind"], binding.get("paramRef").filter(|it| it.is_object())?);
        let matches = [&policy["matchConstraints"], &binding["matchResources"]];
        let selectors = matches.map(|it| selector_of(&it["namespaceSelector"]));
        let unmatched = namespaces.iter().filter(|it| !selectors.iter().all(|selector| selects(selector, it)));
        Some(Self {
            api_version: kind["apiVersion"].as_str()?.to_owned(),
            kind: kind["kind"].as_str()?.to_owned(),
            namespace: text(&reference["namespace"]).to_owned(),
            unmatched_namespaces: unmatched.map(|namespace| name_of(namespace).to_owned()).collect(),
            name: text(&reference["name"]).to_owned(),
            selector: selector_of(&reference["selector"]),
            reads: reads_of(policy),
        })
    }

    /// `own_namespace` is that of a namespaced policy, whose lookups name none. What is computed may be anything.
    fn of_lookup(LookupReads { is_list, arguments, reads }: LookupReads, own_namespace: &str) -> Option<Self> {
        let mut arguments = arguments.into_iter();
        let (api_version, kind) = (arguments.next()??, arguments.next()??);
        let namespace =
            if own_namespace.is_empty() { arguments.next()?.unwrap_or_default() } else { own_namespace.to_owned() };
        let name = arguments.next().flatten().filter(|_| !is_list).unwrap_or_default();
        let (unmatched_namespaces, selector) = Default::default();
        Some(Self { api_version, kind, namespace, unmatched_namespaces, name, selector, reads })
    }

    /// Its ConfigMap has the usual name, or else the label that its chart gives it.
    fn of_kyverno_config() -> [Self; 2] {
        let labelled = Selector::from_iter([("app.kubernetes.io/component", "config")]);
        [("kyverno", Selector::default()), ("", labelled)].map(|(name, selector)| {
            let data = Reads::Members(KYVERNO_CONFIG_KEYS.map(|key| (key.to_owned(), Reads::Whole)).into());
            let (api_version, kind, reads) =
                ("v1".into(), "ConfigMap".into(), Reads::Members([("data".into(), data)].into()));
            let (namespace, unmatched_namespaces) = Default::default();
            Self { api_version, kind, namespace, unmatched_namespaces, name: name.into(), selector, reads }
        })
    }

    fn names(&self, kind: &ServedKind) -> bool {
        self.kind == kind.kind || self.kind == kind.plural
    }

    fn chooses(&self, object: &Value) -> bool {
        let is_in_reach = match self.namespace.as_str() {
            "" => !self.unmatched_namespaces.contains(namespace_of(object)),
            named => named == namespace_of(object),
        };
        is_in_reach && if self.name.is_empty() { selects(&self.selector, object) } else { self.name == name_of(object) }
    }

    fn query(&self) -> Query {
        let selector = match self.name.replace('\\', "\\\\").replace(',', "\\,").replace('=', "\\=") {
            name if name.is_empty() => ("labelSelector", self.selector.to_string()),
            name => ("fieldSelector", format!("metadata.name={name}")),
        };
        Query { namespace: self.namespace.clone(), selector: Some(selector), is_metadata_only: false }
    }
}

/// A missing one selects everything.
fn selector_of(selector: &Value) -> Selector {
    LabelSelector::deserialize(selector).ok().and_then(|it| it.try_into().ok()).unwrap_or_default()
}

fn selects(selector: &Selector, object: &Value) -> bool {
    selector.matches(&BTreeMap::deserialize(&object["metadata"]["labels"]).unwrap_or_default())
}

fn reads_of(policy: &Value) -> Reads {
    let (variables, expressions) = expressions_of(policy);
    Reads::of("params", variables, expressions)
}

/// The names and expressions of its variables, and its other expressions.
fn expressions_of(policy: &Value) -> (impl Iterator<Item = (&str, &str)>, Vec<&str>) {
    let variables = items(&policy["variables"]).iter().map(|it| (text(&it["name"]), text(&it["expression"])));
    let mut expressions = Vec::new();
    members(policy).filter(|(key, _)| *key != "variables").for_each(|(_, it)| add_expressions(it, &mut expressions));
    (variables, expressions)
}

fn add_expressions<'a>(part: &'a Value, expressions: &mut Vec<&'a str>) {
    items(part).iter().for_each(|item| add_expressions(item, expressions));
    for (key, member) in members(part) {
        match member.as_str() {
            Some(expression) if key == "expression" || key.ends_with("Expression") => expressions.push(expression),
            _ => add_expressions(member, expressions),
        }
    }
}

/// The members that are read. A list is kept whole, and so is any other value that is only tested for presence.
fn readable(value: &Value, reads: &Reads) -> Value {
    match (value, reads) {
        (Value::Object(all), Reads::Members(_)) => {
            all.iter().filter_map(|(key, member)| Some((key.clone(), readable(member, reads.member(key)?)))).collect()
        }
        _ => value.clone(),
    }
}

/// Kubernetes' own structs take an empty map for a missing one, so a map that lost all its members gets them back.
fn refill(part: &mut Value, listed: &Value) {
    match part {
        Value::Object(members) if members.is_empty() => *part = listed.clone(),
        Value::Object(members) => members.iter_mut().for_each(|(key, member)| refill(member, &listed[key])),
        _ => {}
    }
}

/// The keys of a map of texts, with `null` for the values that are withheld.
pub fn keys_of(map: &Value) -> Value {
    members(map).map(|(key, _)| (key.clone(), Value::Null)).collect()
}
