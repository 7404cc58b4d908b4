//! Pods, and the kinds that make them.

use super::{Entry, namespaced};
use crate::model::{apps_v1, batch_v1, core_v1};

pub fn kinds() -> Vec<Entry> {
    vec![
        namespaced::<core_v1::Pod>("v1", "Pod"),
        namespaced::<core_v1::PodTemplate>("v1", "PodTemplate"),
        namespaced::<core_v1::ReplicationController>("v1", "ReplicationController"),
        namespaced::<apps_v1::Deployment>("apps/v1", "Deployment"),
        namespaced::<apps_v1::ReplicaSet>("apps/v1", "ReplicaSet"),
        namespaced::<apps_v1::StatefulSet>("apps/v1", "StatefulSet"),
        namespaced::<apps_v1::DaemonSet>("apps/v1", "DaemonSet"),
        namespaced::<apps_v1::ControllerRevision>("apps/v1", "ControllerRevision"),
        namespaced::<batch_v1::Job>("batch/v1", "Job"),
        namespaced::<batch_v1::CronJob>("batch/v1", "CronJob"),
    ]
}
