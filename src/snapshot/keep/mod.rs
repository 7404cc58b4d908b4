//! From an object as the server lists it to what is kept of it. There is no I/O here.

mod annotations;
#[cfg(feature = "server")]
mod bearing;
mod definition;
mod fields;
mod inventory;
mod kinds;
mod kyverno;
mod owner;
mod parameters;
mod sift;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{
    json::{items, members, name_of, namespace_of, text},
    served::{Query, ServedKind},
};
use crate::admission::gatekeeper::{CONFIG, CONSTRAINTS, SYNC_SET, TEMPLATE};
use annotations::NamedAnnotations;
use inventory::InventoryKeys;
use kinds::{ADMISSION, KeptKind, KeptPart, RBAC};
pub use kinds::{DEFINITIONS, KEPT_KINDS};
use parameters::{POLICIES, ParameterChoices};

const WEBHOOKS: [&str; 2] = ["ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"];

const DECIDING_KINDS: &[(&str, &str)] = &[
    (ADMISSION, "ValidatingAdmissionPolicy"),
    (ADMISSION, "ValidatingAdmissionPolicyBinding"),
    (ADMISSION, "MutatingAdmissionPolicy"),
    (ADMISSION, "MutatingAdmissionPolicyBinding"),
    (ADMISSION, WEBHOOKS[0]),
    (ADMISSION, WEBHOOKS[1]),
    (kyverno::GROUP, kyverno::POLICIES[0]),
    (kyverno::GROUP, kyverno::POLICIES[1]),
    (kyverno::GROUP, kyverno::POLICIES[2]),
    (kyverno::GROUP, kyverno::POLICIES[3]),
    (kyverno::GROUP, "PolicyException"),
    ("", "Namespace"),
    ("", "ResourceQuota"),
    (RBAC, "ClusterRole"),
    TEMPLATE,
    CONFIG,
    SYNC_SET,
];

/// Whether the [`Needs`] follow from the objects of a group and kind.
pub fn is_deciding(name: (&str, &str)) -> bool {
    name.0 == CONSTRAINTS || DECIDING_KINDS.contains(&name)
}

/// A quota that is said to be here counts as one in each namespace.
pub const ANY_NAMESPACE: &str = "*";

pub enum Kept {
    /// Without its apiVersion and kind.
    Object(Value),
    /// The owner is `helm:NAMESPACE/RELEASE`, `flux:NAMESPACE/NAME` or `argocd:APPLICATION`.
    Name { owner: Option<String> },
}

/// What verdicts on one cluster need of its objects, beyond what they need on any.
pub struct Needs {
    annotations: NamedAnnotations,
    parameters: ParameterChoices,
    inventory: InventoryKeys,
    namespaces_with_quota: BTreeSet<String>,
    /// What a quota counts, as `PLURAL.GROUP`, and in which namespace.
    counted: BTreeSet<(String, String)>,
    /// The labels by which ClusterRoles are aggregated.
    aggregation_labels: BTreeSet<String>,
    has_policy_on_deleting_claims: bool,
    has_kyverno: bool,
}

impl Needs {
    /// Takes the objects of each kind that [`is_deciding`], as the server lists them, and all kinds that it serves.
    pub fn of<'k>(deciding: &[(&ServedKind, Vec<Value>)], served: impl IntoIterator<Item = &'k ServedKind>) -> Self {
        // A constraint's kind may have any name.
        let among = |are_constraints: bool| {
            move |name: &str| {
                let is_it = |kind: &ServedKind| kind.kind == name && (kind.group() == CONSTRAINTS) == are_constraints;
                deciding.iter().find(|(kind, _)| is_it(kind)).map_or(&[][..], |(_, objects)| objects)
            }
        };
        let listed = among(false);
        let policies = || POLICIES.into_iter().chain(kyverno::POLICIES).chain(["PolicyException"]).flat_map(&listed);
        let has_kyverno =
            served.into_iter().any(|kind| [kyverno::GROUP, kyverno::LEGACY_GROUP].contains(&kind.group()));
        let quotas = listed("ResourceQuota");
        let counted = quotas.iter().flat_map(|quota| {
            let resources = members(&quota["spec"]["hard"]).filter_map(|(name, _)| name.strip_prefix("count/"));
            resources.map(|resource| (resource.to_owned(), namespace_of(quota).to_owned()))
        });
        let selectors =
            listed("ClusterRole").iter().flat_map(|it| items(&it["aggregationRule"]["clusterRoleSelectors"]));
        let aggregation_labels = selectors.flat_map(|selector| {
            let keys = items(&selector["matchExpressions"]).iter().map(|it| text(&it["key"]).to_owned());
            members(&selector["matchLabels"]).map(|(key, _)| key.clone()).chain(keys)
        });
        let webhooks = WEBHOOKS.into_iter().flat_map(&listed).flat_map(|it| items(&it["webhooks"]));
        let with_expressions = policies().map(|it| &it["spec"]).chain(webhooks.map(|it| &it["matchConditions"]));
        Self {
            annotations: NamedAnnotations::by(with_expressions.chain(listed(TEMPLATE.1).iter().map(|it| &it["spec"]))),
            parameters: ParameterChoices::of(&listed, has_kyverno),
            inventory: InventoryKeys::of(&listed, among(true)),
            has_kyverno,
            namespaces_with_quota: quotas.iter().map(|quota| namespace_of(quota).to_owned()).collect(),
            counted: counted.collect(),
            aggregation_labels: aggregation_labels.collect(),
            has_policy_on_deleting_claims: policies().any(matches_deleting_claims),
        }
    }

    /// For the header.
    pub fn inventory(&self) -> &BTreeMap<String, BTreeSet<String>> {
        &self.inventory.0
    }

    /// Whether any object of the kind may be kept, if only by name.
    pub fn wants_names(&self, kind: &ServedKind) -> bool {
        self.wants_all(kind) || (kind.namespaced && self.counted.iter().any(|it| it.0 == counted_name(kind)))
    }

    /// Whether an object of the kind that is not kept can be taken not to exist.
    pub fn wants_all(&self, kind: &ServedKind) -> bool {
        KeptKind::of(kind).is_some() || self.parameters.is_taken_from(kind) || self.inventory.of_kind(kind).is_some()
    }

    /// Whether the kind must be listed with more than its metadata, apart from what `parameter_queries` finds.
    pub fn wants_fields(&self, kind: &ServedKind) -> bool {
        self.inventory.of_kind(kind).is_some()
            || KeptKind::of(kind).is_some_and(|kept| match kept.part {
                KeptPart::Name => false,
                KeptPart::Fields(_) => true,
                KeptPart::Workload { .. } => !self.namespaces_with_quota.is_empty(),
            })
    }

    /// The lists that hold all objects of the kind that a policy can read, or that say how it is run.
    pub fn parameter_queries(&self, kind: &ServedKind) -> BTreeSet<Query> {
        let mut queries = self.parameters.queries(kind);
        queries.extend(kyverno::controller_query(kind).filter(|_| self.has_kyverno));
        queries
    }

    /// What is kept of an object that was listed whole.
    pub fn keep(&self, kind: &ServedKind, mut listed: Value) -> Option<Kept> {
        let read = [self.parameters.part_of(kind, &listed), self.inventory.part_of(kind, &listed)];
        let is_kept = self.sift(kind, &mut listed);
        if kyverno::is_controller(kind, &listed) {
            kyverno::drop_other_flags(&mut listed);
        }
        let paths = self.paths(kind, &listed).filter(|_| is_kept);
        if paths.is_none() && read.iter().all(Option::is_none) {
            return is_kept.then(|| Kept::Name { owner: owner::of(&listed) });
        }
        let mut object = fields::pick(&listed, &paths.unwrap_or_default());
        self.annotations.drop_others(&mut object);
        fields::overlay(&mut object, owner::identity(&listed));
        fields::overlay(&mut object, self.labels(kind, &listed));
        read.into_iter().flatten().for_each(|part| fields::overlay(&mut object, part));
        annotations::empty_copies(&mut object);
        Some(Kept::Object(object))
    }

    /// What is kept of an object of which only the metadata was listed.
    pub fn keep_name(&self, kind: &ServedKind, mut listed: Value) -> Option<Kept> {
        self.sift(kind, &mut listed).then(|| Kept::Name { owner: owner::of(&listed) })
    }

    /// Takes out of an object what must not be kept, and tells whether the rest is.
    fn sift(&self, kind: &ServedKind, listed: &mut Value) -> bool {
        // What a quota counts is named so that applying it again is not charged.
        let is_counted = |it: &Value| {
            [namespace_of(it), ANY_NAMESPACE]
                .iter()
                .any(|&at| self.counted.contains(&(counted_name(kind), at.to_owned())))
        };
        !name_of(listed).is_empty()
            && match KeptKind::of(kind) {
                Some(kept) => (kept.sift)(listed),
                None => self.parameters.is_taken_from(kind) || (is_counted(listed) && sift::has_no_owner(listed)),
            }
    }

    /// `None` where the name is enough.
    fn paths(&self, kind: &ServedKind, listed: &Value) -> Option<Vec<String>> {
        match KeptKind::of(kind)?.part {
            KeptPart::Name => None,
            KeptPart::Fields(rows) => Some(fields::paths("", rows).collect()),
            KeptPart::Workload { own, template } => {
                let flags = kyverno::is_controller(kind, listed).then(|| format!("{template}.spec.containers.args"));
                let has_quota = |namespace| self.namespaces_with_quota.contains(namespace);
                (flags.is_some() || has_quota(namespace_of(listed)) || has_quota(ANY_NAMESPACE)).then(|| {
                    fields::paths("", own).chain(fields::paths(template, kinds::POD_TEMPLATE)).chain(flags).collect()
                })
            }
        }
    }

    /// The labels that a selector or a policy may look at, in the shape of the object.
    fn labels(&self, kind: &ServedKind, listed: &Value) -> Value {
        let wants_all = self.parameters.is_taken_from(kind)
            || (kind.is("", "PersistentVolumeClaim") && self.has_policy_on_deleting_claims);
        let is_role = kind.is(RBAC, "ClusterRole");
        fields::metadata_entries(listed, "labels", |key| {
            wants_all || (is_role && self.aggregation_labels.contains(key))
        })
    }
}

fn counted_name(kind: &ServedKind) -> String {
    if kind.group().is_empty() { kind.plural.clone() } else { format!("{}.{}", kind.plural, kind.group()) }
}

fn matches_deleting_claims(policy: &Value) -> bool {
    items(&policy["spec"]["matchConstraints"]["resourceRules"]).iter().any(|rule| {
        let lists = |key: &str, wanted: &str| {
            let mut entries = items(&rule[key]).iter().map(|entry| text(entry).trim_end_matches("/*"));
            entries.any(|entry| entry == wanted || entry == "*")
        };
        lists("operations", "DELETE") && lists("apiGroups", "") && lists("resources", "persistentvolumeclaims")
    })
}
