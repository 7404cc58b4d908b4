//! The workloads that stand between a Deployment or a CronJob and its Pods.

use super::{Dependent, HASH, Owner};
use crate::{
    field::{FieldPath, Path::Root},
    merge::client_side::LAST_APPLIED,
    model::{
        apps_v1::{Deployment, ReplicaSet, ReplicaSetSpec},
        batch_v1::{CronJob, Job},
    },
    release::{Feature, Target},
};

const HASH_LABEL: &str = "pod-template-hash";
const LONGEST_NAME: usize = 253;
/// A Job is named for the minute of its run, counted from 1970.
const SOME_MINUTE: &str = "30000000";

pub fn replica_set_of(Deployment { metadata, spec, .. }: &Deployment, target: Target) -> Dependent {
    let (mut template, mut selector) = (spec.template.clone(), spec.selector.clone());
    template.metadata.labels.insert(HASH_LABEL.into(), HASH.into());
    if let Some(selector) = &mut selector {
        selector.match_labels.insert(HASH_LABEL.into(), HASH.into());
    }
    let mut made = Owner { api_version: "apps/v1", kind: "Deployment", metadata }.adopt(&template.metadata);
    made.annotations.clone_from(&metadata.annotations);
    made.annotations.remove(LAST_APPLIED);
    made.annotations.insert("deployment.kubernetes.io/revision".into(), "1".into());
    let room = if target.has(Feature::ReplicaSetNamesAreCut) { LONGEST_NAME - 1 - HASH.len() } else { LONGEST_NAME };
    made.name = format!("{:.room$}-{HASH}", metadata.name);

    let spec =
        ReplicaSetSpec { replicas: spec.replicas, min_ready_seconds: spec.min_ready_seconds, selector, template };
    Dependent {
        api_version: "apps/v1",
        kind: "ReplicaSet",
        object: Box::new(ReplicaSet { metadata: made, spec, ..ReplicaSet::default() }),
        count: 1,
        is_passing: false,
        controller: "deployment",
        template: FieldPath::default(),
        moved: &[("metadata.labels", "spec.template.metadata.labels")],
    }
}

pub fn job_of(CronJob { metadata, spec, .. }: &CronJob) -> Dependent {
    let mut made = Owner { api_version: "batch/v1", kind: "CronJob", metadata }.adopt(&spec.job_template.metadata);
    made.name = format!("{}-{SOME_MINUTE}", metadata.name);
    made.annotations.insert("batch.kubernetes.io/cronjob-scheduled-timestamp".into(), "2027-01-15T08:00:00Z".into());
    Dependent {
        api_version: "batch/v1",
        kind: "Job",
        object: Box::new(Job { metadata: made, spec: spec.job_template.spec.clone(), ..Job::default() }),
        count: (spec.suspend != Some(true)).into(),
        is_passing: true,
        controller: "cronjob",
        template: Root("spec.jobTemplate").into(),
        moved: &[],
    }
}
