//! A ValidatingPolicy or a MutatingPolicy, read from its object.

use std::sync::OnceLock;

use super::{autogen, programs::KyvernoPrograms};
use crate::{
    admission::policy::{mutating, validating::ValidationAction},
    cel::Dialect,
    cluster::{ClusterState, StoredObject},
    field::Path::Root,
    manifest::{
        Decode, Decoder, FieldValidation, Node,
        dotted::{at, flag_at},
    },
    model::admissionregistration_v1::{
        AuditAnnotation, MatchCondition, MatchResources, Mutation, Validation, Variable,
    },
    release::{Release, Target},
};

pub const GROUP: &str = "policies.kyverno.io";
/// Kyverno brings its own CEL, which is that of this release whatever the cluster runs.
const CEL_RELEASE: Release = Release::called("1.37");

#[derive(Clone, Copy, PartialEq)]
pub enum PolicyFamily {
    Validating,
    Mutating,
    ImageValidating,
}

pub struct KyvernoPolicy {
    pub kind: String,
    pub name: String,
    pub is_mutating: bool,
    pub dialect: Dialect,
    /// `None` for a validating policy that only audits.
    pub action: Option<ValidationAction>,
    pub fails_closed: bool,
    /// Requests reach it, and it acts on their own object.
    pub is_for_admission: bool,
    /// It asks Kyverno to make an admission policy of it, which the API server then runs in its place.
    pub asks_for_generation: bool,
    /// Its apply configurations may set what can only be replaced whole.
    pub may_replace_whole: bool,
    pub as_written: PolicyVariant,
    pub for_workloads: Vec<PolicyVariant>,
}

pub struct PolicyVariant {
    pub spec: PolicySpec,
    pub programs: OnceLock<KyvernoPrograms>,
}

/// What autogen rewrites.
#[derive(Clone)]
pub struct PolicySpec {
    pub constraints: MatchResources,
    pub conditions: Vec<MatchCondition>,
    pub variables: Vec<Variable>,
    pub validations: Vec<Validation>,
    pub mutations: Vec<Mutation>,
    pub annotations: Vec<AuditAnnotation>,
}

impl PolicyFamily {
    /// The cluster-scoped kind, and the namespaced one.
    pub fn kinds(self) -> [&'static str; 2] {
        match self {
            Self::Validating => ["ValidatingPolicy", "NamespacedValidatingPolicy"],
            Self::Mutating => ["MutatingPolicy", "NamespacedMutatingPolicy"],
            Self::ImageValidating => ["ImageValidatingPolicy", "NamespacedImageValidatingPolicy"],
        }
    }

    /// The family of a kind whose expressions are compiled here.
    pub fn compiled(kind: &str) -> Option<Self> {
        [Self::Validating, Self::Mutating].into_iter().find(|family| family.kinds().contains(&kind))
    }
}

impl KyvernoPolicy {
    pub fn of<'r>(cluster: ClusterState, stored: &'r StoredObject) -> &'r Self {
        stored.once(cluster.target.release(), || Self::read(stored.tree()))
    }

    pub fn read(object: &Node) -> Self {
        let (kind, none) = (object.text_of("kind"), Node::default());
        let spec = object.get("spec").unwrap_or(&none);
        let is_mutating = PolicyFamily::compiled(kind) == Some(PolicyFamily::Mutating);
        let written = PolicySpec {
            constraints: decoded(spec, "matchConstraints"),
            conditions: decoded(spec, "matchConditions"),
            variables: decoded(spec, "variables"),
            validations: if is_mutating { Vec::new() } else { decoded(spec, "validations") },
            mutations: if is_mutating { decoded(spec, "mutations") } else { Vec::new() },
            annotations: decoded(spec, "auditAnnotations"),
        };
        let actions: Vec<String> = decoded(spec, "validationActions");
        let has = |action: &str| actions.iter().any(|listed| listed == action);
        let has_targets = at(spec, "targetMatchConstraints").is_some_and(|it| {
            !it.text_of("expression").is_empty() || at(it, "resourceRules").is_some_and(|it| !it.items().is_empty())
        });
        let generated = if is_mutating {
            "autogen.mutatingAdmissionPolicy.enabled"
        } else {
            "autogen.validatingAdmissionPolicy.enabled"
        };
        let controllers: Option<Vec<String>> = decoded(spec, "autogen.podControllers.controllers");
        Self {
            kind: kind.to_owned(),
            name: object.name().to_owned(),
            is_mutating,
            dialect: if kind.starts_with("Namespaced") { Dialect::NamespacedKyverno } else { Dialect::Kyverno },
            action: match actions.is_empty() || has("Deny") {
                true => Some(ValidationAction::Deny),
                false => has("Warn").then_some(ValidationAction::Warn),
            },
            fails_closed: spec.text_of("failurePolicy") != "Ignore",
            is_for_admission: flag_at(spec, "evaluation.admission.enabled") != Some(false)
                && at(spec, "evaluation.mode")
                    .and_then(Node::as_str)
                    .is_none_or(|mode| matches!(mode, "" | "Kubernetes"))
                && !has_targets
                && !written.constraints.resource_rules.is_empty(),
            asks_for_generation: flag_at(spec, generated) == Some(true),
            may_replace_whole: flag_at(spec, "evaluation.useServerSideApply") == Some(true),
            for_workloads: autogen::specs(&written, controllers.as_deref(), is_mutating)
                .map(PolicyVariant::from)
                .collect(),
            as_written: written.into(),
        }
    }

    pub fn variants(&self) -> impl Iterator<Item = &PolicyVariant> {
        std::iter::once(&self.as_written).chain(&self.for_workloads)
    }
}

impl From<PolicySpec> for PolicyVariant {
    fn from(spec: PolicySpec) -> Self {
        Self { spec, programs: OnceLock::new() }
    }
}

impl PolicySpec {
    pub fn expressions(&self) -> impl Iterator<Item = &str> {
        (self.conditions.iter().map(|it| &*it.expression))
            .chain(self.variables.iter().map(|it| &*it.expression))
            .chain(self.validations.iter().flat_map(|it| [&*it.expression, &*it.message_expression]))
            .chain(self.mutations.iter().map(mutating::expression))
            .chain(self.annotations.iter().map(|it| &*it.value_expression))
    }
}

pub fn cel_target() -> Target {
    CEL_RELEASE.into()
}

/// What does not fit is for the definition's schema to refuse.
pub fn decoded<T: Decode + Default>(node: &Node, path: &str) -> T {
    at(node, path)
        .map(|node| Decoder::new(FieldValidation::Ignore, cel_target()).read(node, Root("")))
        .unwrap_or_default()
}
