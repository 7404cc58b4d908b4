//! The policies that apply to a request, each with one of its bindings.

use std::{collections::BTreeSet, sync::Arc};

use foldhash::HashMap;

use super::{
    matching::{GROUP, Matcher},
    parameters,
    terms::{BindingTerms, BoundPolicy, Policy, PreparedPolicy, Terms},
};
use crate::{
    admission::{AdmissionRequest, Subject},
    cluster::{ClusterState, ObjectKey, Stored},
    interrupt,
    model::{admissionregistration_v1::ParamKind, group_of},
};

/// A policy, one of its bindings, and whether the policy is an input.
type Pair<'r, P> = (&'r Arc<PreparedPolicy<P>>, &'r <P as Policy>::Binding, bool);

/// The operator's policies and bindings, by the resources that their rules name.
struct PolicyIndex<P: Policy> {
    pairs: Vec<(Arc<PreparedPolicy<P>>, P::Binding)>,
    /// Places in `pairs`, ascending.
    by_resource: HashMap<String, Vec<usize>>,
    of_any_resource: Vec<usize>,
}

/// By the names of policies, and then of bindings. The server's order is random.
pub fn matching<'r, P: Policy>(request: &AdmissionRequest<'r>, subject: &dyn Subject) -> Vec<BoundPolicy<'r, P>> {
    let (cluster, resource) = (request.cluster.of_policies(), request.resource);
    // So that a faulty policy can always be mended.
    if resource.group == GROUP && resource.kind.contains("AdmissionPolicy") {
        return Vec::new();
    }
    let candidates = match cluster.once_for_operators_policies([P::KIND, P::Binding::KIND], PolicyIndex::<P>::new) {
        Some(index) => index.candidates(resource.plural),
        None => all_pairs(cluster),
    };
    if candidates.is_empty() {
        return Vec::new();
    }
    let matcher = Matcher::new(request, subject);
    let call = |(prepared, binding, is_input): Pair<'r, P>| {
        let BindingTerms { policy_name: name, resources, .. } = P::terms_of(binding);
        let PreparedPolicy { policy, programs } = &**prepared;
        let Terms { constraints, param_kind, .. } = policy.terms();
        if param_kind.is_some_and(|kind| is_made_from_a_template(cluster, name, kind)) {
            return None;
        }
        let mut matched = matcher.matches(constraints?)?;
        match resources.map_or(Some(matched), |resources| matcher.matches(resources)) {
            Some(bound) => matched.doubt = matched.doubt.or(bound.doubt),
            // The server finds this fault before it looks at the bindings.
            None if param_kind.is_some_and(|kind| parameters::is_missing_kind(request, kind)) => {}
            None => return None,
        }
        Some(BoundPolicy { policy, programs, is_input, binding, matched })
    };
    let mut calls = Vec::with_capacity(candidates.len());
    calls.extend(candidates.into_iter().take_while(|_| !interrupt::is_due()).filter_map(call));
    calls
}

fn all_pairs<P: Policy>(cluster: ClusterState<'_>) -> Vec<Pair<'_, P>> {
    let mut bindings = cluster.list::<P::Binding>("");
    if bindings.is_empty() {
        return Vec::new();
    }
    bindings.sort_by_key(|binding| P::terms_of(binding).policy_name);
    let mut policies = cluster.named_objects(GROUP, P::KIND, "").into_iter().peekable();
    let pair = |binding| {
        let name = P::terms_of(binding).policy_name;
        while policies.next_if(|(other, _)| *other < name).is_some() {}
        let (_, stored) = *policies.peek().filter(|(other, _)| *other == name)?;
        let prepare = || Arc::new(PreparedPolicy { policy: cluster.decode::<P>(stored), programs: Default::default() });
        Some((stored.once(cluster.target.release(), prepare), binding, stored.is_input()))
    };
    bindings.into_iter().filter_map(pair).collect()
}

impl<P: Policy> PolicyIndex<P> {
    fn new(cluster: ClusterState) -> Self {
        let mut index = Self { pairs: Vec::new(), by_resource: HashMap::default(), of_any_resource: Vec::new() };
        for (place, (prepared, binding, _)) in all_pairs::<P>(cluster).into_iter().enumerate() {
            let rules = prepared.policy.terms().constraints.map_or(&[][..], |it| &it.resource_rules);
            let entries = rules.iter().flat_map(|rule| &rule.resources);
            let plurals: BTreeSet<_> = entries.filter_map(|entry| entry.split('/').next()).collect();
            if rules.is_empty() || plurals.contains("*") {
                index.of_any_resource.push(place);
            } else {
                plurals.into_iter().for_each(|plural| index.by_resource.entry(plural.into()).or_default().push(place));
            }
            index.pairs.push((prepared.clone(), binding.clone()));
        }
        index
    }

    /// All versions of a resource have one plural, so this holds the equivalent matches too.
    fn candidates(&self, plural: &str) -> Vec<Pair<'_, P>> {
        let mut places = [self.by_resource.get(plural).map_or(&[][..], Vec::as_slice), &self.of_any_resource].concat();
        places.sort();
        places.into_iter().map(|place| (&self.pairs[place].0, &self.pairs[place].1, false)).collect()
    }
}

/// Gatekeeper makes a policy of each template in CEL. The template is run in its place, as that is what a change edits.
fn is_made_from_a_template(cluster: ClusterState, policy: &str, parameters: &ParamKind) -> bool {
    let Some(name) = policy.strip_prefix("gatekeeper-") else { return false };
    group_of(&parameters.api_version) == "constraints.gatekeeper.sh"
        && cluster.is_defined(ObjectKey {
            group: "templates.gatekeeper.sh",
            kind: "ConstraintTemplate",
            namespace: "",
            name,
        })
}
