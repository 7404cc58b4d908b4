//! The admission plugins, in the order in which the server runs them.

use super::{
    certificate_subject, claim_resize, default_class, default_tolerations, gatekeeper, kyverno, limit_ranger,
    namespace_lifecycle, node_fit, pod_security,
    policy::{self, mutating::Invocations},
    policy_engine::{EngineCalls, PolicyEngine, Round},
    priority,
    quota::{self, Charges},
    rbac,
    request::{AdmissionRequest, Admit, Mutate, Subject},
    runtime_class, service_account, storage_protection, taint_nodes, topology_labels,
};
use crate::{
    field::{Findings, Path::Root, Refusal},
    rules::Subresource,
};

/// The plugins that run before validation, in the server's order. Each may run twice, and then changes no more.
const MUTATING: &[(&str, Mutate)] = &[
    ("NamespaceLifecycle", namespace_lifecycle::check),
    ("LimitRanger", limit_ranger::fill_in),
    ("ServiceAccount", service_account::fill_in),
    ("TaintNodesByCondition", taint_nodes::fill_in),
    ("Priority", priority::fill_in),
    ("DefaultTolerationSeconds", default_tolerations::fill_in),
    ("DefaultStorageClass", default_class::of_claim),
    ("StorageObjectInUseProtection", storage_protection::fill_in),
    ("RuntimeClass", runtime_class::fill_in),
    ("DefaultIngressClass", default_class::of_ingress),
    ("PodTopologyLabels", topology_labels::fill_in),
];

/// The plugins that run after it.
const VALIDATING: &[(&str, Admit)] = &[
    ("LimitRanger", limit_ranger::check),
    ("ServiceAccount", service_account::check),
    ("PodSecurity", pod_security::check),
    ("Priority", priority::check),
    ("PersistentVolumeClaimResize", claim_resize::check),
    ("RuntimeClass", runtime_class::check),
    ("CertificateSubjectRestriction", certificate_subject::check),
    ("NodeDeclaredFeatureValidator", node_fit::has_features),
    ("PodResizeValidator", node_fit::has_room),
];

/// The webhooks that are stood in for. The server calls them in the order of their configurations' names.
const ENGINES: &[PolicyEngine] = &[gatekeeper::ENGINE, kyverno::ENGINE];

/// The server stops at the first refusal. Here all plugins run, so that one verdict names all there is to mend.
pub fn mutate(request: &AdmissionRequest, subject: &mut dyn Subject, findings: &mut Findings) {
    authorize(request, subject, findings);
    let with_calls = |request| (request, Invocations::default(), EngineCalls::default());
    let mut authors: Vec<_> = for_each_author(request).map(with_calls).collect();
    let mut run = |round| {
        for (plugin, step) in for_request(request, MUTATING) {
            findings.by_plugin(plugin, Refusal::Forbidden, |findings| step(request, subject, findings));
        }
        for (request, policies, engines) in &mut authors {
            findings.by_plugin("MutatingAdmissionPolicy", Refusal::Forbidden, |findings| {
                policies.run(request, subject, findings)
            });
            ENGINES.iter().for_each(|engine| engines.mutate((engine, round), request, subject, findings));
        }
        authors.iter().any(|(_, policies, engines)| policies.has_changed || engines.has_changed)
    };
    // What a policy has added may need a plugin's work, or another policy's.
    if run(Round::First) {
        run(Round::Second);
    }
    for_each_author(request).for_each(|request| policy::webhooks::name_mutating(&request, subject, ENGINES, findings));
}

/// Gives what the object asks of quotas, for its cluster's [`Ledger`].
pub fn admit(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) -> Charges {
    for (plugin, step) in for_request(request, VALIDATING) {
        findings.by_plugin(plugin, Refusal::Forbidden, |findings| step(request, subject, findings));
    }
    validating_policies(request, subject, findings);
    let mut charges = Charges::default();
    findings.by_plugin("ResourceQuota", Refusal::Forbidden, |findings| {
        charges = quota::charges(request, subject, &mut findings.errors);
    });
    charges
}

/// The plugins that have a say in a delete.
pub fn admit_delete(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    authorize(request, subject, findings);
    findings.by_plugin("NamespaceLifecycle", Refusal::Forbidden, |findings| {
        namespace_lifecycle::check_delete(request, findings);
    });
    validating_policies(request, subject, findings);
}

/// No plugin on the server, but its refusal comes first and is reported like one.
fn authorize(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    findings.by_plugin("RBAC", Refusal::Forbidden, |findings| rbac::check(request, subject, &mut findings.errors));
}

fn validating_policies(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    for request in for_each_author(request) {
        findings.by_plugin("ValidatingAdmissionPolicy", Refusal::Invalid, |findings| {
            policy::validating::check(&request, subject, findings);
        });
        for engine in ENGINES {
            findings
                .by_plugin(engine.plugin, engine.refusal, |findings| (engine.validate)(&request, subject, findings));
        }
        policy::webhooks::name_validating(&request, subject, ENGINES, findings);
    }
    let unread = request.cluster.snapshot().map_or_else(Vec::new, |snapshot| snapshot.unread_policies().collect());
    if !unread.is_empty() {
        let mend = "take it again with a role that may list them";
        let why =
            format_args!("the snapshot was not allowed to read {}, so none was evaluated; {mend}", unread.join(", "));
        findings.warnings.add(Root(""), "unevaluated-rule", why);
    }
}

fn for_each_author<'a>(request: &AdmissionRequest<'a>) -> impl Iterator<Item = AdmissionRequest<'a>> + use<'a> {
    let request = *request;
    request.cluster.for_each_author().map(move |cluster| AdmissionRequest { cluster, ..request })
}

/// None of these plugins has a say in an update of the status or the scale.
fn for_request<'t, Step>(request: &AdmissionRequest, table: &'t [Step]) -> &'t [Step] {
    if matches!(request.subresource, Subresource::Status | Subresource::Scale) { &[] } else { table }
}
