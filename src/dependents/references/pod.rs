//! The ConfigMaps, Secrets and claims without which a Pod does not start. A missing pull secret does not stop it.

use std::collections::HashSet;

use super::{lookup::ReferenceLookup, operators, secrets};
use crate::{
    cluster::ObjectKey,
    field::Path,
    interrupt,
    model::core_v1::{Container, KeyToPath, PersistentVolumeClaim, PodSpec, Volume},
};

const CONFIG_MAP: &str = "ConfigMap";
const SECRET: &str = "Secret";

/// `claims` are those of a StatefulSet, which take the place of the volumes of their names.
pub fn check(l: &mut ReferenceLookup, at: Path, spec: &PodSpec, claims: &[PersistentVolumeClaim]) {
    let mut used = HashSet::new();
    for (field, containers) in spec.lasting_containers() {
        for (at, container) in at.field(field).each(containers) {
            environment(l, at, container);
            used.extend(container.volume_mounts.iter().map(|mount| &mount.name));
            used.extend(container.volume_devices.iter().map(|device| &device.name));
        }
    }
    for claim in claims {
        used.remove(&claim.metadata.name);
    }
    for (at, volume) in at.field("volumes").each(&spec.volumes) {
        // The kubelet leaves out a volume that nothing mounts.
        if used.contains(&volume.name) {
            sources(l, at, volume);
        }
    }
}

fn environment(l: &mut ReferenceLookup, at: Path, container: &Container) {
    for (at, from) in at.field("envFrom").each(&container.env_from) {
        if let Some(source) = &from.config_map_ref {
            l.source(at.field("configMapRef.name"), CONFIG_MAP, &source.name, source.optional);
        }
        if let Some(source) = &from.secret_ref {
            l.source(at.field("secretRef.name"), SECRET, &source.name, source.optional);
        }
    }
    for (at, variable) in at.field("env").each(&container.env) {
        let Some(from) = &variable.value_from else { continue };
        let of_map =
            from.config_map_key_ref.iter().map(|it| ("configMapKeyRef", CONFIG_MAP, &it.name, &it.key, it.optional));
        let of_secret = from.secret_key_ref.iter().map(|it| ("secretKeyRef", SECRET, &it.name, &it.key, it.optional));
        for (field, kind, name, key, optional) in of_map.chain(of_secret) {
            let at = at.field("valueFrom");
            let at = at.field(field);
            if let Some(source) = l.source(at.field("name"), kind, name, optional) {
                l.key(at.field("key"), source, key);
            }
        }
    }
}

fn sources(l: &mut ReferenceLookup, at: Path, volume: &Volume) {
    let mut files = |at: Path, name_field, kind: &str, name: &str, items: &[KeyToPath], optional| {
        if let Some(source) = l.source(at.field(name_field), kind, name, optional) {
            at.field("items").each(items).for_each(|(at, item)| l.key(at.field("key"), source, &item.key));
        }
    };
    if let Some(it) = &volume.config_map {
        files(at.field("configMap"), "name", CONFIG_MAP, &it.name, &it.items, it.optional);
    }
    if let Some(it) = &volume.secret {
        files(at.field("secret"), "secretName", SECRET, &it.secret_name, &it.items, it.optional);
    }
    for (at, source) in at.field("projected.sources").each(volume.projected.as_ref().map_or(&[], |it| &it.sources)) {
        if let Some(it) = &source.config_map {
            files(at.field("configMap"), "name", CONFIG_MAP, &it.name, &it.items, it.optional);
        }
        if let Some(it) = &source.secret {
            files(at.field("secret"), "name", SECRET, &it.name, &it.items, it.optional);
        }
    }
    if let Some(template) = volume.ephemeral.as_ref().and_then(|it| it.volume_claim_template.as_ref()) {
        l.claim(at.field("ephemeral.volumeClaimTemplate.spec"), &template.spec);
    }
    if let Some(name) = volume.persistent_volume_claim.as_ref().map(|it| &*it.claim_name) {
        let claim = ObjectKey { group: "", kind: "PersistentVolumeClaim", namespace: l.namespace, name };
        let is_of_a_set = || {
            let sets = l.cluster.objects("apps", "StatefulSet", l.namespace);
            sets.iter().any(|set| name.contains(&format!("-{}-", set.tree().name())))
        };
        if l.cluster.is_sure_to_lack_key(claim) && !l.cluster.is_defined(claim) && !is_of_a_set() {
            l.expect(at.field("persistentVolumeClaim.claimName"), claim);
        }
    }
}

impl<'a> ReferenceLookup<'a> {
    /// Looks for a ConfigMap or a Secret, and gives it unless it is optional.
    fn source<'k>(&mut self, at: Path, kind: &'k str, name: &'k str, optional: Option<bool>) -> Option<ObjectKey<'k>>
    where
        'a: 'k,
    {
        let key = (optional != Some(true)).then_some(ObjectKey { group: "", kind, namespace: self.namespace, name })?;
        self.expect(at, key);
        Some(key)
    }

    fn key(&mut self, at: Path, source: ObjectKey, key: &str) {
        let (cluster, ObjectKey { kind, name, .. }) = (self.cluster, source);
        let object = cluster.get(source).map(|held| held.tree());
        let maps = || ["data", "stringData", "binaryData"].into_iter().filter_map(|field| object?.get(field));
        if maps().any(|map| map.get(key).is_some()) || interrupt::is_due() {
            return;
        }
        let mend = "add it, or make the reference optional";
        if let Some(maker) = secrets::maker_without(cluster, source, key) {
            return self
                .warn(at, format_args!("the {maker} that makes the {kind} {name:?} has no key {key:?}; {mend}"));
        }
        // An object without any key is there for a controller to fill, or is all that a snapshot kept of it.
        if let Some(object) = object.filter(|_| maps().any(|map| !map.entries().is_empty()))
            && object.text_of("type") != "kubernetes.io/service-account-token"
            && !secrets::is_filled(cluster, source, object)
            && !operators::is_granted(cluster, source, &["update", "patch"])
        {
            self.warn(at, format_args!("the {kind} {name:?} has no key {key:?}; {mend}"));
        }
    }
}
