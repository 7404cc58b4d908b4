//! A PolicyException spares some objects from a policy, or hands the policy images and values to allow.

use std::sync::OnceLock;

use serde_json::json;

use super::{
    globals::KyvernoGlobals,
    installation::ControllerFlags,
    policy::{GROUP, KyvernoPolicy, decoded},
    programs,
};
use crate::{
    admission::policy::{
        activation::{Activation, NO_VARIABLES},
        input::PolicyInput,
        programs::Programs,
    },
    cel::{Dialect, Failure, Meter, Outcome},
    cluster::{ClusterState, SnapshotHeader},
    manifest::{Node, dotted::at},
    model::{Map, admissionregistration_v1::MatchCondition},
};

const KIND: &str = "PolicyException";

/// The exceptions that Kyverno heeds.
pub struct Exceptions<'r> {
    all: Vec<&'r PolicyException>,
    are_unknown: bool,
}

struct PolicyException {
    /// The kind and name of each.
    policies: Vec<(String, String)>,
    conditions: Vec<MatchCondition>,
    images: Vec<String>,
    values: Vec<String>,
    expires: bool,
    /// For cluster-scoped policies, and for namespaced ones.
    programs: [OnceLock<Programs<()>>; 2],
}

/// What the exceptions leave of a policy for one request.
pub struct Remainder {
    /// `exceptions`, as its expressions read it. `None` while nothing is allowed.
    pub allowed: Option<Node<'static>>,
    /// Why an exception may hold after all.
    pub doubt: Option<&'static str>,
}

impl<'r> Exceptions<'r> {
    pub fn of(cluster: ClusterState<'r>, flags: &ControllerFlags) -> Self {
        let is_heeded =
            |namespace: &&str| flags.heeds_exceptions && ["", *namespace].contains(&&*flags.exception_namespace);
        let namespaces = cluster.namespaces_with(GROUP, KIND).into_iter().filter(is_heeded);
        let stored = namespaces.flat_map(|namespace| cluster.objects(GROUP, KIND, namespace));
        let is_forbidden =
            |snapshot: &SnapshotHeader| snapshot.forbidden.contains(&SnapshotHeader::name_of(GROUP, KIND));
        Self {
            all: stored.map(|it| it.once(cluster.target.release(), || PolicyException::read(it.tree()))).collect(),
            are_unknown: flags.heeds_exceptions && cluster.snapshot().is_some_and(is_forbidden),
        }
    }

    /// `None` if an exception spares the object altogether.
    pub fn apply(
        &self,
        (policy, fails_closed): (&KyvernoPolicy, bool),
        input: &PolicyInput,
        globals: &KyvernoGlobals,
        meter: &mut Meter,
    ) -> Outcome<Option<Remainder>> {
        meter.work(self.all.iter().map(|exception| exception.policies.len()).sum())?;
        let mut doubt = self.are_unknown.then_some("the snapshot was not allowed to read its exceptions");
        let (mut images, mut values, mut error) = (Vec::new(), Vec::new(), None);
        let is_for_it = |(kind, name): &(String, String)| *name == policy.name && *kind == policy.kind;
        for exception in self.all.iter().filter(|exception| exception.policies.iter().any(is_for_it)) {
            match exception.matches(policy.dialect, input, globals, meter) {
                Ok(false) => {}
                Ok(true) if exception.expires => {
                    doubt = Some("an exception holds only until a time, and the clock is not read")
                }
                Ok(true) if exception.images.is_empty() && exception.values.is_empty() => return Ok(None),
                Ok(true) => {
                    meter.allocate(
                        exception.images.iter().chain(&exception.values).map(|it| size_of::<Node>() + it.len()).sum(),
                    )?;
                    images.extend(&exception.images);
                    values.extend(&exception.values);
                }
                Err(Failure::Error(_)) if !fails_closed && !policy.is_mutating => {}
                Err(Failure::Error(why)) => error = Some(Failure::Error(format!("in an exception, {why}").into())),
                Err(Failure::Unsupported(why)) => doubt = Some(why),
                Err(failure) => return Err(failure),
            }
        }
        let allows = !images.is_empty() || !values.is_empty();
        let allowed =
            allows.then(|| Node::from(&json!({"allowedImages": images, "allowedValues": values})).into_owned());
        match (error, doubt) {
            (Some(error), None) => Err(error),
            _ => Ok(Some(Remainder { allowed, doubt })),
        }
    }
}

impl PolicyException {
    fn read(object: &Node) -> Self {
        let references = at(object, "spec.policyRefs").map_or(&[][..], Node::items);
        Self {
            policies: references
                .iter()
                .map(|it| (it.text_of("kind").to_owned(), it.text_of("name").to_owned()))
                .collect(),
            conditions: decoded(object, "spec.matchConditions"),
            images: decoded(object, "spec.images"),
            values: decoded(object, "spec.allowedValues"),
            expires: at(object, "spec.expiresAt").is_some(),
            programs: Default::default(),
        }
    }

    /// Autogen does not rewrite its conditions, so they meet a workload as it is.
    fn matches(
        &self,
        dialect: Dialect,
        input: &PolicyInput,
        globals: &KyvernoGlobals,
        meter: &mut Meter,
    ) -> Outcome<bool> {
        let (cell, mut spare) = (&self.programs[usize::from(dialect == Dialect::NamespacedKyverno)], None);
        let programs = Programs::kept_in(cell, &mut spare, || {
            let mut compiler = programs::compiler(dialect);
            let conditions = compiler.conditions(&self.conditions);
            compiler.finish(conditions, Map::new(), ())
        });
        meter.work(programs.steps)?;
        if programs.conditions.iter().any(|program| matches!(program, Err(Failure::Error(_)))) {
            return Err(Failure::Unsupported("one of its exceptions does not compile"));
        }
        let activation = Activation::of_engine(input, globals, &NO_VARIABLES);
        activation.all_hold(self.conditions.iter().zip(&programs.conditions), meter)
    }
}
