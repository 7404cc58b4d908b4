//! What controllers make of an object that was accepted, and what it needs of other objects.

pub mod node;
mod pods;
pub mod references;
mod surge;
mod workloads;

use std::any::Any;

pub use surge::Surge;

use crate::{
    admission::User,
    budget::WorkBudget,
    field::{FieldError, FieldPath, Path::Root},
    model::{
        Viewed,
        apps_v1::{DaemonSet, Deployment, ReplicaSet, StatefulSet},
        batch_v1::{CronJob, Job},
        core_v1::{Pod, ReplicationController},
        meta_v1::{ObjectMeta, OwnerReference},
    },
    release::Target,
};

/// An object that a controller creates for its owner.
pub struct Dependent {
    pub api_version: &'static str,
    pub kind: &'static str,
    /// Without its apiVersion and kind.
    pub object: Box<dyn Viewed>,
    /// How many of it exist at once. With none it is still judged, as the owner is there to be scaled or resumed.
    pub count: i64,
    /// It ends by itself, so it must fit a quota, but leaves that to the objects after it.
    pub is_passing: bool,
    controller: &'static str,
    /// The field of the owner that it is a copy of.
    template: FieldPath,
    /// Its fields that come from other fields of the owner.
    moved: &'static [(&'static str, &'static str)],
}

/// The dependents of a built-in object. Those of a dependent are found in turn.
pub fn of(object: &dyn Any, target: Target, budget: &WorkBudget) -> Vec<Dependent> {
    fn of_kind<T: Any, I: IntoIterator<Item = Dependent>>(
        object: &dyn Any,
        make: impl Fn(&T) -> I,
    ) -> Option<Vec<Dependent>> {
        object.downcast_ref().map(|object| make(object).into_iter().collect())
    }
    of_kind::<Pod, _>(object, pods::claims_of_pod)
        .or_else(|| of_kind(object, |it: &Deployment| [workloads::replica_set_of(it, target)]))
        .or_else(|| of_kind(object, |it: &ReplicaSet| [pods::of_replica_set(it)]))
        .or_else(|| of_kind(object, |it: &StatefulSet| pods::of_stateful_set(it, budget)))
        .or_else(|| of_kind(object, |it: &DaemonSet| [pods::of_daemon_set(it)]))
        .or_else(|| of_kind::<Job, _>(object, pods::of_job))
        .or_else(|| of_kind(object, |it: &CronJob| [workloads::job_of(it)]))
        .or_else(|| of_kind::<ReplicationController, _>(object, pods::of_replication_controller))
        .unwrap_or_default()
}

/// In a dump of a cluster, the owner of such an object already stands for its dependents.
pub fn is_made_by_a_workload(kind: &str, metadata: &ObjectMeta) -> bool {
    let mut controllers = metadata.owner_references.iter().filter(|owner| owner.controller == Some(true));
    controllers.any(|owner| matches!((kind, &*owner.kind), ("ReplicaSet", "Deployment") | ("Job", "CronJob")))
}

/// The code of the warning on a workload whose dependent would be refused.
pub const REFUSED: &str = "dependent-refused";

impl Dependent {
    /// Who sends it, as policies see it.
    pub fn user(&self) -> User {
        let groups = ["system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"];
        let name = format!("system:serviceaccount:kube-system:{}-controller", self.controller);
        User { name, groups: groups.map(String::from).into() }
    }

    /// The field of the owner at which to mend one of this object.
    pub fn origin_of(&self, path: &FieldPath) -> FieldPath {
        let mut moved =
            self.moved.iter().chain(&[(NAME, NAME), ("metadata.generateName", NAME), (NAMESPACE, NAMESPACE)]);
        let origin =
            moved.find_map(|(here, there)| path.below(here).map(|rest| FieldPath::from(Root(there)).join(&rest)));
        origin.unwrap_or_else(|| self.template.clone().join(path))
    }

    /// The template's own labels have been validated, so a malformed one holds the owner's name.
    pub fn is_caused_by_name(&self, error: &FieldError) -> bool {
        self.kind == "Pod" && error.plugin.is_empty() && error.field == "metadata.labels"
    }
}

pub const NAME: &str = "metadata.name";
/// Where a quota on the number of objects refuses.
const NAMESPACE: &str = "metadata.namespace";
/// Stands for the hash of a template, which has ten characters more often than not.
const HASH: &str = "xxxxxxxxxx";

/// The object that a controller works for.
#[derive(Clone, Copy)]
struct Owner<'a> {
    api_version: &'static str,
    kind: &'static str,
    metadata: &'a ObjectMeta,
}

impl Owner<'_> {
    /// The metadata of a dependent, as yet without a name.
    fn adopt(self, template: &ObjectMeta) -> ObjectMeta {
        let owner = OwnerReference {
            api_version: self.api_version.into(),
            kind: self.kind.into(),
            name: self.metadata.name.clone(),
            uid: self.metadata.uid.clone(),
            controller: Some(true),
            block_owner_deletion: Some(true),
        };
        ObjectMeta {
            namespace: self.metadata.namespace.clone(),
            labels: template.labels.clone(),
            annotations: template.annotations.clone(),
            owner_references: vec![owner].into(),
            ..ObjectMeta::default()
        }
    }
}
