//! `missing-reference`: an object names another, or a key or port of it, that is known not to exist.
//!
//! Accounts, priority classes and runtime classes are not here, as admission refuses a Pod that lacks them.

mod lookup;
mod pod;

use std::any::Any;

use lookup::Lookup;

use crate::{
    admission::AdmissionRequest,
    cluster::ObjectKey,
    field::{Path, Path::Root, Warnings},
    model::group_of,
    model::{
        admissionregistration_v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration, WebhookClientConfig},
        apiregistration_v1::APIService,
        apps_v1::StatefulSet,
        autoscaling_v1, autoscaling_v2,
        core_v1::{PersistentVolumeClaim, PersistentVolumeClaimSpec, Pod, Service},
        networking_v1::{Ingress, IngressBackend},
        rbac_v1::{ClusterRoleBinding, RoleBinding, RoleRef},
    },
    rules::template_of,
};

const SPEC: Path = Root("spec");

pub fn check(request: &AdmissionRequest, object: &dyn Any, w: &mut Warnings) {
    let l = &mut Lookup::new(request, w);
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

impl Lookup<'_> {
    /// Volumes that are made by hand may share a class that is only a name.
    fn claim(&mut self, at: Path, spec: &PersistentVolumeClaimSpec) {
        let Some(name) = spec.storage_class_name.as_deref().filter(|_| spec.volume_name.is_empty()) else { return };
        let volumes = self.cluster.objects("", "PersistentVolume", "");
        let mut classes =
            volumes.iter().filter_map(|volume| volume.tree().get("spec")?.get("storageClassName")?.as_str());
        if self.cluster.is_complete_for("", "PersistentVolume") && !classes.any(|class| class == name) {
            self.expect(
                at.field("storageClassName"),
                ObjectKey { group: "storage.k8s.io", kind: "StorageClass", namespace: "", name },
            );
        }
    }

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
        const BUILT_IN_ROLES: [&str; 5] =
            ["admin", "cluster-admin", "edit", "view", "extension-apiserver-authentication-reader"];
        if !name.starts_with("system:") && !BUILT_IN_ROLES.contains(&&**name) {
            let namespace = if kind == "Role" { self.namespace } else { "" };
            self.expect(Root("roleRef.name"), ObjectKey { group: "rbac.authorization.k8s.io", kind, namespace, name });
        }
    }

    fn scale_target(&mut self, api_version: &str, kind: &str, name: &str) {
        let group = group_of(api_version);
        if self.cluster.kinds.versions(group, kind).iter().any(|resource| resource.namespaced) {
            self.expect(Root("spec.scaleTargetRef.name"), ObjectKey { group, kind, namespace: self.namespace, name });
        }
    }
}
