//! `missing-reference`: an object names another, or a key or port of it, that is known not to exist.
//!
//! Accounts, priority classes and runtime classes are not here, as admission refuses a Pod that lacks them.

mod lookup;
mod operators;
mod pod;
mod secrets;

use std::any::Any;

use lookup::ReferenceLookup;

use crate::{
    admission::{AdmissionRequest, is_built_in_role},
    cluster::{ObjectKey, RBAC},
    field::{Path, Path::Root, Warnings},
    model::group_of,
    model::{
        admissionregistration_v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration, WebhookClientConfig},
        apiregistration_v1::APIService,
        apps_v1::{DaemonSet, Deployment, ReplicaSet, StatefulSet},
        autoscaling_v1, autoscaling_v2,
        batch_v1::{CronJob, Job},
        core_v1::{PersistentVolumeClaim, Pod, ReplicationController, Service},
        networking_v1::{Ingress, IngressBackend},
        rbac_v1::{ClusterRoleBinding, RoleBinding, RoleRef},
    },
    rules::template_of,
};

const SPEC: Path = Root("spec");

pub fn check(request: &AdmissionRequest, object: &dyn Any, w: &mut Warnings) {
    w.stopping_pod(runs_pods(object), |w| look_up(&mut ReferenceLookup::new(request, w), object));
}

/// A workload that is scaled to zero or suspended has no Pod that could be kept from starting.
fn runs_pods(object: &dyn Any) -> bool {
    let replicas = (object.downcast_ref().map(|it: &Deployment| it.spec.replicas))
        .or_else(|| object.downcast_ref().map(|it: &StatefulSet| it.spec.replicas))
        .or_else(|| object.downcast_ref().map(|it: &ReplicaSet| it.spec.replicas))
        .or_else(|| object.downcast_ref().map(|it: &ReplicationController| it.spec.replicas));
    let suspend = (object.downcast_ref().map(|it: &Job| it.spec.suspend))
        .or_else(|| object.downcast_ref().map(|it: &CronJob| it.spec.suspend));
    let has_ended = |pod: &Pod| matches!(pod.status.phase.as_str(), "Failed" | "Succeeded");
    replicas.is_some_and(|count| count != Some(0))
        || suspend.is_some_and(|suspend| suspend != Some(true))
        || object.is::<DaemonSet>()
        || object.downcast_ref().is_some_and(|pod| !has_ended(pod))
}

fn look_up(l: &mut ReferenceLookup, object: &dyn Any) {
    if let Some(set) = object.downcast_ref::<StatefulSet>() {
        let claims = &set.spec.volume_claim_templates;
        pod::check(l, Root("spec.template.spec"), &set.spec.template.spec, claims);
        SPEC.field("volumeClaimTemplates").each(claims).for_each(|(at, claim)| l.claim(at.field("spec"), &claim.spec));
    } else if let Some((at, template)) = template_of(object) {
        pod::check(l, Root(at).field("spec"), &template.spec, &[]);
    } else if let Some(pod) = object.downcast_ref::<Pod>() {
        pod::check(l, SPEC, &pod.spec, &[]);
    } else if let Some(claim) = object.downcast_ref::<PersistentVolumeClaim>() {
        l.claim(SPEC, &claim.spec);
    } else if let Some(ingress) = object.downcast_ref::<Ingress>() {
        l.ingress(ingress);
    } else if let Some(binding) = object.downcast_ref::<RoleBinding>() {
        l.role(&binding.role_ref);
    } else if let Some(binding) = object.downcast_ref::<ClusterRoleBinding>() {
        l.role(&binding.role_ref);
    } else if let Some(autoscaler) = object.downcast_ref::<autoscaling_v1::HorizontalPodAutoscaler>() {
        let target = &autoscaler.spec.scale_target_ref;
        l.scale_target(&target.api_version, &target.kind, &target.name);
    } else if let Some(autoscaler) = object.downcast_ref::<autoscaling_v2::HorizontalPodAutoscaler>() {
        let target = &autoscaler.spec.scale_target_ref;
        l.scale_target(&target.api_version, &target.kind, &target.name);
    } else if let Some(MutatingWebhookConfiguration { webhooks, .. }) = object.downcast_ref() {
        Root("webhooks").each(webhooks).for_each(|(at, webhook)| l.webhook(at, &webhook.client_config));
    } else if let Some(ValidatingWebhookConfiguration { webhooks, .. }) = object.downcast_ref() {
        Root("webhooks").each(webhooks).for_each(|(at, webhook)| l.webhook(at, &webhook.client_config));
    } else if let Some(service) = object.downcast_ref::<APIService>().and_then(|it| it.spec.service.as_ref()) {
        l.service(SPEC.field("service"), &service.namespace, &service.name, service.port.unwrap_or(443), "");
    }
}

impl ReferenceLookup<'_> {
    /// A missing TLS Secret is left alone: the controller serves its own certificate until an issuer makes one.
    fn ingress(&mut self, Ingress { spec, .. }: &Ingress) {
        if let Some(name) = &spec.ingress_class_name {
            let class = ObjectKey { group: "networking.k8s.io", kind: "IngressClass", namespace: "", name };
            self.expect(SPEC.field("ingressClassName"), class);
        }
        if let Some(backend) = &spec.default_backend {
            self.backend(SPEC.field("defaultBackend"), backend);
        }
        for (at, rule) in SPEC.field("rules").each(&spec.rules) {
            for (at, path) in at.field("http.paths").each(rule.http.as_ref().map_or(&[], |http| &http.paths)) {
                self.backend(at.field("backend"), &path.backend);
            }
        }
    }

    fn backend(&mut self, at: Path, backend: &IngressBackend) {
        // With this port, the name is that of an action in the annotations of AWS's controller.
        if let Some(service) = backend.service.as_ref().filter(|service| service.port.name != "use-annotation") {
            self.service(at.field("service"), self.namespace, &service.name, service.port.number, &service.port.name);
        }
    }

    fn webhook(&mut self, at: Path, config: &WebhookClientConfig) {
        if let Some(service) = &config.service {
            self.service(
                at.field("clientConfig.service"),
                &service.namespace,
                &service.name,
                service.port.unwrap_or(443),
                "",
            );
        }
    }

    /// The port is given by its `number`, unless it has a `port_name`.
    fn service(&mut self, at: Path, namespace: &str, name: &str, number: i32, port_name: &str) {
        let Some(Service { spec, .. }) = self.cluster.find(namespace, name) else {
            if (namespace, name) != ("default", "kubernetes") {
                self.expect(at.field("name"), ObjectKey { group: "", kind: "Service", namespace, name });
            }
            return;
        };
        let mut ports = spec.ports.iter();
        let is_there =
            ports.any(|port| if port_name.is_empty() { port.port == number } else { port.name == port_name });
        // An alias, or a Service without ports, passes on any.
        if !is_there && !spec.ports.is_empty() && spec.r#type != "ExternalName" {
            self.warn(at.field("port"), format_args!("the Service {name:?} has no such port; use one of its ports"));
        }
    }

    fn role(&mut self, RoleRef { kind, name, .. }: &RoleRef) {
        if !is_built_in_role(name) {
            let namespace = if kind == "Role" { self.namespace } else { "" };
            self.expect(Root("roleRef.name"), ObjectKey { group: RBAC, kind, namespace, name });
        }
    }

    fn scale_target(&mut self, api_version: &str, kind: &str, name: &str) {
        let group = group_of(api_version);
        if self.cluster.kinds.versions(group, kind).iter().any(|resource| resource.namespaced) {
            self.expect(Root("spec.scaleTargetRef.name"), ObjectKey { group, kind, namespace: self.namespace, name });
        }
    }
}
