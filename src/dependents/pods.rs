//! The Pods of each workload, and the claims that come with them.

use super::{Dependent, HASH, NAME, NAMESPACE, Owner};
use crate::model::{
    apps_v1::{DaemonSet, ReplicaSet, StatefulSet},
    batch_v1::Job,
    core_v1::{
        EnvVar, EnvVarSource, NodeSelectorRequirement, NodeSelectorTerm, ObjectFieldSelector, PersistentVolumeClaim,
        PersistentVolumeClaimSpec, PersistentVolumeClaimVolumeSource, Pod, PodTemplateSpec, ReplicationController,
        Toleration, Volume,
    },
    meta_v1::ObjectMeta,
};
use crate::{
    budget::WorkBudget,
    field::{FieldPath, Path::Root},
};

const REVISION_LABEL: &str = "controller-revision-hash";
/// What a label takes beside its text, as a struct and as a tree.
const BYTES_PER_LABEL: usize = 128;
const INDEX_KEY: &str = "batch.kubernetes.io/job-completion-index";

pub fn of_replica_set(ReplicaSet { metadata, spec, .. }: &ReplicaSet) -> Dependent {
    let pod = Owner { api_version: "apps/v1", kind: "ReplicaSet", metadata }.pod(&spec.template);
    pods(pod, spec.replicas, "replicaset")
}

pub fn of_replication_controller(
    ReplicationController { metadata, spec, .. }: &ReplicationController,
) -> Option<Dependent> {
    let pod = Owner { api_version: "v1", kind: "ReplicationController", metadata }.pod(spec.template.as_ref()?);
    Some(pods(pod, spec.replicas, "replication"))
}

/// The number of nodes is not known, so it is taken to be one.
pub fn of_daemon_set(DaemonSet { metadata, spec, .. }: &DaemonSet) -> Dependent {
    let mut pod = Owner { api_version: "apps/v1", kind: "DaemonSet", metadata }.pod(&spec.template);
    label(&mut pod, [(REVISION_LABEL, HASH), ("pod-template-generation", "1")]);

    let spec = &mut pod.spec;
    let evicting = ["not-ready", "unreachable"].map(|taint| (taint, "NoExecute"));
    let repelling = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"].into_iter();
    let repelling =
        repelling.chain(spec.host_network.then_some("network-unavailable")).map(|taint| (taint, "NoSchedule"));
    spec.tolerations.extend(evicting.into_iter().chain(repelling).map(|(taint, effect)| Toleration {
        key: format!("node.kubernetes.io/{taint}"),
        operator: "Exists".into(),
        effect: effect.into(),
        ..Toleration::default()
    }));
    let node = NodeSelectorRequirement { key: NAME.into(), operator: "In".into(), values: vec!["node".into()] };
    let affinity = spec.affinity.get_or_insert_default().node_affinity.get_or_insert_default();
    affinity.required_during_scheduling_ignored_during_execution.get_or_insert_default().node_selector_terms =
        vec![NodeSelectorTerm { match_fields: vec![node], ..NodeSelectorTerm::default() }];
    pods(pod, None, "daemon-set")
}

/// The Pod with the highest ordinal has the longest names, so it stands for all.
pub fn of_stateful_set(StatefulSet { metadata, spec, .. }: &StatefulSet, budget: &WorkBudget) -> Vec<Dependent> {
    // Each claim gets the set's name and all labels of its selector.
    let labels = spec.selector.iter().flat_map(|selector| &selector.match_labels);
    let label_bytes: usize = labels.map(|(key, value)| key.len() + value.len() + BYTES_PER_LABEL).sum();
    if !budget.spend(spec.volume_claim_templates.len(), label_bytes + metadata.name.len()) {
        return Vec::new();
    }
    let count = i64::from(spec.replicas.unwrap_or(1));
    let ordinal = (i64::from(spec.ordinals.as_ref().map_or(0, |it| it.start)) + count.max(1) - 1).to_string();
    let (name, revision) = (format!("{}-{ordinal}", metadata.name), format!("{:.223}-{HASH}", metadata.name));

    let mut pod = Owner { api_version: "apps/v1", kind: "StatefulSet", metadata }.pod(&spec.template);
    label(&mut pod, [(REVISION_LABEL, &revision), ("statefulset.kubernetes.io/pod-name", &name)]);
    label(&mut pod, [("apps.kubernetes.io/pod-index", &ordinal)]);
    pod.metadata.name.clone_from(&name);
    pod.spec.hostname.clone_from(&name);
    pod.spec.subdomain.clone_from(&spec.service_name);

    let mut dependents = Vec::new();
    let mut places: foldhash::HashMap<_, _> = spec.template.spec.volumes.iter().map(|it| &it.name).zip(0..).collect();
    for (index, template) in spec.volume_claim_templates.iter().enumerate() {
        let mut made = ObjectMeta { namespace: metadata.namespace.clone(), ..template.metadata.clone() };
        made.name = format!("{}-{name}", template.metadata.name);
        made.labels.extend(spec.selector.iter().flat_map(|selector| selector.match_labels.clone()));

        // A claim takes the place of a volume of its name, so the other volumes keep their indexes.
        let source = PersistentVolumeClaimVolumeSource { claim_name: made.name.clone(), read_only: false };
        let name = template.metadata.name.clone();
        let volume = Volume { name, persistent_volume_claim: Some(source.into()), ..Volume::default() };
        let volumes = &mut pod.spec.volumes;
        let place = *places.entry(&template.metadata.name).or_insert(volumes.len());
        match volumes.get_mut(place) {
            Some(replaced) => *replaced = volume,
            None => volumes.push(volume),
        }

        let at = Root("spec.volumeClaimTemplates").index(index).into();
        dependents.push(Dependent { count, ..claim(made, &template.spec, at, "statefulset") });
    }
    let moved = &[("spec.hostname", NAME), ("spec.subdomain", "spec.serviceName"), (NAMESPACE, "spec.replicas")];
    dependents.push(Dependent { moved, ..pods(pod, spec.replicas, "statefulset") });
    dependents
}

/// None for a Job that another controller manages.
pub fn of_job(Job { metadata, spec, .. }: &Job) -> Option<Dependent> {
    if spec.managed_by.as_ref().is_some_and(|manager| manager != "kubernetes.io/job-controller") {
        return None;
    }
    let mut pod = Owner { api_version: "batch/v1", kind: "Job", metadata }.pod(&spec.template);
    pod.metadata.finalizers.push("batch.kubernetes.io/job-tracking".into());
    if spec.completion_mode.as_deref() == Some("Indexed") {
        give_index(&mut pod, &metadata.name, &spec.completions.unwrap_or(1).max(1).saturating_sub(1).to_string());
    }
    let at_once = spec.parallelism.unwrap_or(1).min(spec.completions.unwrap_or(i32::MAX));
    let count = if spec.suspend == Some(true) { 0 } else { at_once };
    Some(Dependent { is_passing: true, moved: &[(NAMESPACE, "spec.parallelism")], ..pods(pod, Some(count), "job") })
}

fn give_index(pod: &mut Pod, job: &str, index: &str) {
    const VARIABLE: &str = "JOB_COMPLETION_INDEX";
    label(pod, [(INDEX_KEY, index)]);
    pod.metadata.annotations.insert(INDEX_KEY.into(), index.into());
    pod.metadata.generate_name = format!("{job}-{index}-");
    pod.spec.hostname = format!("{job}-{index}");

    let field = ObjectFieldSelector { field_path: format!("metadata.labels['{INDEX_KEY}']"), ..Default::default() };
    let source = EnvVarSource { field_ref: Some(field.into()), ..EnvVarSource::default() };
    let variable = EnvVar { name: VARIABLE.into(), value_from: Some(source.into()), ..EnvVar::default() };
    for container in pod.spec.init_containers.iter_mut().chain(&mut pod.spec.containers) {
        if container.env.iter().all(|variable| variable.name != VARIABLE) {
            container.env.push(variable.clone());
        }
    }
}

/// One for each ephemeral volume.
pub fn claims_of_pod(Pod { metadata, spec, .. }: &Pod) -> Vec<Dependent> {
    let of_volume = |(index, volume): (usize, &Volume)| {
        let template = volume.ephemeral.as_ref()?.volume_claim_template.as_ref()?;
        let mut made = Owner { api_version: "v1", kind: "Pod", metadata }.adopt(&template.metadata);
        made.name = format!("{}-{}", metadata.name, volume.name);
        let at = Root("spec.volumes").index(index).field("ephemeral.volumeClaimTemplate").into();
        Some(claim(made, &template.spec, at, "ephemeral-volume"))
    };
    spec.volumes.iter().enumerate().filter_map(of_volume).collect()
}

impl Owner<'_> {
    fn pod(self, template: &PodTemplateSpec) -> Pod {
        let mut metadata = self.adopt(&template.metadata);
        metadata.finalizers.clone_from(&template.metadata.finalizers);
        // The dash is left out where it would make the prefix too long.
        metadata.generate_name = format!("{:.253}", format!("{}-", self.metadata.name));
        Pod { metadata, spec: template.spec.clone(), ..Pod::default() }
    }
}

fn label<const N: usize>(pod: &mut Pod, labels: [(&str, &str); N]) {
    pod.metadata.labels.extend(labels.map(|(key, value)| (key.to_owned(), value.to_owned())));
}

fn pods(pod: Pod, replicas: Option<i32>, controller: &'static str) -> Dependent {
    Dependent {
        api_version: "v1",
        kind: "Pod",
        object: Box::new(pod),
        count: replicas.unwrap_or(1).into(),
        is_passing: false,
        controller,
        template: Root("spec.template").into(),
        moved: if replicas.is_some() { &[(NAMESPACE, "spec.replicas")] } else { &[] },
    }
}

fn claim(
    metadata: ObjectMeta,
    spec: &PersistentVolumeClaimSpec,
    template: FieldPath,
    controller: &'static str,
) -> Dependent {
    Dependent {
        api_version: "v1",
        kind: "PersistentVolumeClaim",
        object: Box::new(PersistentVolumeClaim { metadata, spec: spec.clone(), ..PersistentVolumeClaim::default() }),
        count: 1,
        is_passing: false,
        controller,
        template,
        moved: &[],
    }
}
