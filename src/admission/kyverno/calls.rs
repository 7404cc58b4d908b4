//! The policies that a request is sent to.

use super::{
    installation::Installation,
    policy::{GROUP, KyvernoPolicy, PolicyFamily, PolicyVariant},
};
use crate::{
    admission::{
        AdmissionRequest, Subject,
        policy::matching::{self, Match, Matcher},
    },
    cluster::{ClusterState, ObjectKey, StoredObject},
    interrupt,
};

pub struct PolicyCalls<'r> {
    pub calls: Vec<PolicyCall<'r>>,
    pub installation: Installation<'r>,
    /// Kyverno runs none of them. The API server still runs their match conditions before it calls Kyverno.
    pub is_passed_over: bool,
}

#[derive(Clone, Copy)]
pub struct PolicyCall<'r> {
    pub stored: &'r StoredObject<'r>,
    pub policy: &'r KyvernoPolicy,
    /// Empty for a cluster-scoped policy.
    pub namespace: &'r str,
    pub variant: &'r PolicyVariant,
    pub matched: Match<'r>,
}

impl<'r> PolicyCalls<'r> {
    /// `None` if there are none.
    pub fn of(request: &AdmissionRequest<'r>, subject: &dyn Subject, family: PolicyFamily) -> Option<Self> {
        let (cluster, [of_cluster, of_namespace]) = (request.cluster.of_policies(), family.kinds());
        let in_namespace =
            |kind, namespace| cluster.objects(GROUP, kind, namespace).into_iter().map(move |it| (namespace, it));
        let policies: Vec<_> =
            in_namespace(of_cluster, "").chain(in_namespace(of_namespace, request.namespace)).collect();
        // No webhook sees the objects that configure admission.
        if policies.is_empty() || request.resource.group == matching::GROUP {
            return None;
        }
        let matcher = Matcher::new(request, subject);
        let call = |(namespace, stored)| {
            let policy = Some(KyvernoPolicy::of(cluster, stored)).filter(|policy| policy.is_for_admission)?;
            let (variant, matched) =
                policy.variants().find_map(|it| Some((it, matcher.matches(&it.spec.constraints)?)))?;
            Some(PolicyCall { stored, policy, namespace, variant, matched })
                .filter(|call| !call.is_run_by_server(cluster))
        };
        let mut calls: Vec<_> = policies.into_iter().take_while(|_| !interrupt::is_due()).filter_map(call).collect();
        calls.first()?;
        let installation = Installation::of(cluster);
        let config = installation.config;
        let selected = matcher.by_selectors(
            request.resource,
            config.namespace_selector.as_ref(),
            config.object_selector.as_ref(),
        )?;
        calls.iter_mut().for_each(|call| call.matched.doubt = call.matched.doubt.or(selected.doubt));
        Some(Self { calls, installation, is_passed_over: config.passes_over(request) })
    }
}

impl<'r> PolicyCall<'r> {
    /// The policy as the cluster was said to hold it, unless the inputs change its expressions.
    pub fn held(&self, cluster: ClusterState<'r>) -> Option<&'r StoredObject<'r>> {
        let KyvernoPolicy { kind, name, as_written, .. } = self.policy;
        let held = cluster.as_given().get(ObjectKey { group: GROUP, kind, namespace: self.namespace, name })?;
        let expressions = KyvernoPolicy::of(cluster, held).as_written.spec.expressions();
        expressions.eq(as_written.spec.expressions()).then_some(held)
    }

    fn is_run_by_server(&self, cluster: ClusterState<'r>) -> bool {
        let (kind, prefix) = match self.policy.is_mutating {
            true => ("MutatingAdmissionPolicy", "mpol"),
            false => ("ValidatingAdmissionPolicy", "vpol"),
        };
        let is_generated =
            |name: &str| cluster.get(ObjectKey { group: matching::GROUP, kind, namespace: "", name }).is_some();
        self.policy.asks_for_generation
            && self.namespace.is_empty()
            && is_generated(&format!("{prefix}-{}", self.policy.name))
            && self.held(cluster).is_some()
    }
}
