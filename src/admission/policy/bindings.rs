//! The policies that apply to a request, each with one of its bindings.

use super::{
    matching::{GROUP, Matcher},
    parameters,
    terms::{BindingTerms, BoundPolicy, Policy, Terms},
};
use crate::{
    admission::{AdmissionRequest, Subject},
    cluster::{ClusterState, ObjectKey},
    interrupt,
    model::{admissionregistration_v1::ParamKind, group_of},
};

/// By the names of policies, and then of bindings. The server's order is random.
pub fn matching<'r, P: Policy>(request: &AdmissionRequest<'r>, subject: &dyn Subject) -> Vec<BoundPolicy<'r, P>> {
    let (cluster, resource) = (request.cluster.of_policies(), request.resource);
    let mut bindings = cluster.list::<P::Binding>("");
    // So that a faulty policy can always be mended.
    let is_exempt = resource.group == GROUP && resource.kind.contains("AdmissionPolicy");
    if bindings.is_empty() || is_exempt {
        return Vec::new();
    }
    let matcher = Matcher::new(request, subject);
    bindings.sort_by_key(|binding| P::terms_of(binding).policy_name);
    let mut policies = cluster.named_objects(GROUP, P::KIND, "").into_iter().peekable();
    let call = |binding| {
        let BindingTerms { policy_name: name, resources, .. } = P::terms_of(binding);
        while policies.next_if(|(other, _)| *other < name).is_some() {}
        let (_, stored) = *policies.peek().filter(|(other, _)| *other == name)?;
        let policy: &P = cluster.typed(stored);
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
        Some(BoundPolicy { stored, policy, binding, matched })
    };
    let mut calls = Vec::with_capacity(bindings.len());
    calls.extend(bindings.into_iter().take_while(|_| !interrupt::is_due()).filter_map(call));
    calls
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
