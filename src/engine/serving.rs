//! What only the service asks of an engine, as it holds many and holds them for long.

use std::sync::Arc;

use serde::Serialize;

use super::{document::Source, error::StateError, interner::Interner, setup::Engine, snapshot};
use crate::{
    cluster::{ObjectKey, StoredObject, configures_admission},
    field::FieldError,
    model::{Viewed, group_of},
};

const ADMISSION: &str = "admissionregistration.k8s.io";

/// The groups whose objects are compiled.
const GROUPS_OF_POLICIES: [&str; 4] = [ADMISSION, "kyverno.io", "policies.kyverno.io", "templates.gatekeeper.sh"];

static POLICIES: Interner<String, StoredObject<'static>> = Interner::new();

/// Why an object is refused, without any of its values.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Objection<'a> {
    /// Empty for validation.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub plugin: &'static str,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub rule: &'a str,
    /// The reason that Kubernetes gives an error's type, or a warning's code.
    pub code: &'static str,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub field: &'a str,
}

impl<'a> From<&'a FieldError> for Objection<'a> {
    fn from(FieldError { plugin, rule, error_type, field, .. }: &'a FieldError) -> Self {
        Self { plugin, rule, code: error_type.reason(), field }
    }
}

impl Engine {
    /// This engine with nothing that was read from a cluster, and so may have changed since. `None` if it has none.
    pub(super) fn without_snapshot(&self) -> Option<Self> {
        let Self { registry, state, .. } = Self::clone(self.as_written.as_ref()?);
        let mut engine = Self { registry, state, as_written: None, ..self.clone() };
        engine.defaults.state_is_complete = false;
        Some(engine)
    }

    pub(super) fn without_snapshot_among(
        &self,
        sources: &[Source],
        namespace: &str,
    ) -> Result<Option<Arc<Self>>, StateError> {
        let mut written = sources.to_vec();
        written.retain(|source| !matches!(snapshot::header(source), Ok(Some(_))));
        (written.len() < sources.len()).then(|| self.clone().with_state(&written, namespace).map(Arc::new)).transpose()
    }

    /// The kinds that could not be read from its cluster.
    pub(crate) fn unreadable_kinds(&self) -> impl Iterator<Item = &String> {
        self.state.snapshot.iter().flat_map(|snapshot| &snapshot.forbidden)
    }

    /// Whether its cluster may hold something unread that would mend an object, and so lift a refusal.
    pub(crate) fn may_lack_mutations(&self) -> bool {
        self.unreadable_kinds()
            .any(|kind| kind == "LimitRange" || kind.contains("Mutating") || kind.ends_with(".mutations.gatekeeper.sh"))
    }

    /// The release and the gates that its snapshot tells, in place of those that it was given.
    pub(crate) fn with_release_of_snapshot(mut self) -> Self {
        if let Some(snapshot) = &self.state.snapshot {
            self.default_release = snapshot.nearest_release();
            if !snapshot.feature_gates.is_empty() {
                self.defaults.feature_gates = snapshot.switched_gates();
            }
        }
        self
    }

    /// A policy that another engine has too is then compiled once for both.
    pub(crate) fn sharing_policies(mut self) -> Self {
        Arc::make_mut(&mut self.state).objects_mut().for_each(share_if_policy);
        self
    }

    /// The part of a finding's `rule` that is the name of a policy, quota or the like in the engine's own state.
    pub(crate) fn rule_in_state<'r>(&self, rule: &'r str, namespace: &str) -> Option<&'r str> {
        rule.split('/').find(|&name| {
            let keys = self
                .state
                .kinds()
                .flat_map(|(group, kind)| ["", namespace].map(|namespace| ObjectKey { group, kind, namespace, name }));
            keys.filter_map(|key| Some((key, self.state.get(key)?)))
                .any(|(key, object)| configures_admission(key.group, key.kind, object.tree()))
        })
    }
}

/// Two policies are the same if they differ only in their labels, their status and the server's bookkeeping.
pub(super) fn share_if_policy(object: &mut Arc<StoredObject<'static>>) {
    let tree = object.tree();
    let group = group_of(tree.text_of("apiVersion"));
    if !GROUPS_OF_POLICIES.contains(&group) || object.is_name_only() {
        return;
    }
    // The policy engines take settings from annotations.
    let read =
        ["name", "namespace", "annotations"].into_iter().filter(|key| *key != "annotations" || group != ADMISSION);
    let metadata = read.filter_map(|key| Some((key, tree.get("metadata")?.get(key)?)));
    let members = tree.entries().iter().map(|entry| (&*entry.key, &entry.node));
    let members = members.filter(|(key, _)| !matches!(*key, "metadata" | "status")).chain(metadata);
    let text = members.map(|(key, member)| format!("{key:?}:{},", member.view().to_json())).collect();
    POLICIES.share(text, object);
}

#[test]
fn engines_share_a_policy_and_a_schema_whoever_owns_them() {
    let engine = |owner: &str, limit: u8| {
        let text = format!(
            "apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{name: few, labels: {{owner: {owner}}}}}
spec: {{validations: [{{expression: object.size < {limit}}}]}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: jugs.example.com, labels: {{owner: {owner}}}}}
spec:
  group: example.com
  names: {{kind: Jug, plural: jugs}}
  versions: [{{name: v1, served: true, schema: {{openAPIV3Schema: {{type: object, maxProperties: {limit}}}}}}}]"
        );
        Engine::new().with_state(&[Source { name: "", text: &text }], "").unwrap().sharing_policies()
    };
    let addresses = |engine: &Engine| {
        let policy = engine.state.objects(ADMISSION, "ValidatingAdmissionPolicy").next().unwrap();
        let schema = &engine.registry.named("example.com", "Jug").next().unwrap().validator;
        [std::ptr::from_ref(policy).addr(), Arc::as_ptr(schema).addr()]
    };
    let engines = [engine("a", 5), engine("b", 5), engine("a", 6)];
    let [first, alike, other] = engines.each_ref().map(addresses);
    assert!(first == alike && first[0] != other[0] && first[1] != other[1]);
}
