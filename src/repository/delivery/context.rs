//! What the renderer of a deployer is given.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, atomic::AtomicUsize},
};

use serde_json::Value;

use super::{
    inventory::{Inventory, Lookup},
    record::{Delivery, deployer_key},
    repository::Repository,
    stand_ins::StandIns,
    tool::Tool,
};
use crate::{
    cluster::ObjectKey,
    engine::Discovery,
    repository::{
        render::{Capabilities, Manifest, Renderer},
        yaml::json_of,
    },
};

/// What is the same for all clusters of one side of a change.
pub struct Surroundings<'a> {
    pub renderer: &'a Renderer,
    pub stand_ins: &'a StandIns,
    /// The user's values for variables that are not known otherwise.
    pub variables: &'a HashMap<String, String>,
    /// How many bytes variables may still add, beyond each object's own share.
    pub room_for_variables: AtomicUsize,
    pub registered_clusters: &'a [RegisteredCluster],
}

/// A cluster that Argo CD deploys to, with the labels and annotations of its Secret.
#[derive(Clone, Default)]
pub struct RegisteredCluster {
    pub name: String,
    pub server: String,
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<String, String>,
}

pub struct Context<'a> {
    pub surroundings: &'a Surroundings<'a>,
    pub repository: &'a Repository,
    pub capabilities: &'a Capabilities,
    pub inventory: &'a Inventory<'a>,
}

/// An object that deploys others.
pub struct Deployer<'a> {
    pub manifest: Manifest,
    pub object: Value,
    /// The delivery that holds it.
    pub parent: &'a Delivery,
    /// What it delivered before the change.
    pub before: Option<&'a Delivery>,
}

impl Context<'_> {
    /// An object that a deployer refers to. Its file becomes an input of the delivery.
    pub fn find(&self, deployer: &Deployer, key: ObjectKey, delivery: &mut Delivery) -> Lookup {
        let found = self.inventory.find(key, deployer.manifest.path().unwrap_or_default());
        if let Lookup::Found(manifest) = &found {
            delivery.trace.consulted.extend(manifest.origin.file().and_then(|file| file.path.clone()));
        }
        found
    }
}

/// Puts the objects that name no namespace into that of their delivery.
pub fn fill_namespaces(discovery: &Discovery, delivery: &mut Delivery) {
    let lacks_one =
        |it: &&mut Manifest| it.namespace().is_empty() && discovery.is_namespaced(it.group(), it.kind()) != Some(false);
    let manifests = delivery.objects.iter_mut().flatten().filter(|_| !delivery.namespace.is_empty());
    manifests.filter(lacks_one).for_each(|manifest| manifest.set_metadata(&["namespace"], &delivery.namespace));
}

impl<'a> Deployer<'a> {
    pub fn new(manifest: Manifest, parent: &'a Delivery, before: Option<&'a Delivery>) -> Self {
        Self { object: json_of(manifest.object()), manifest, parent, before }
    }

    pub fn spec(&self) -> &Value {
        &self.object["spec"]
    }

    pub fn name(&self) -> &str {
        self.manifest.name()
    }

    pub fn namespace(&self) -> &str {
        self.manifest.namespace()
    }

    /// Its delivery, as yet without objects.
    pub fn delivery(&self, tool: Arc<dyn Tool>) -> Delivery {
        Delivery {
            deployer: Some(self.manifest.clone()),
            destination: self.parent.destination.clone(),
            own_source: self.parent.own_source.clone(),
            is_suspended: self.parent.is_suspended,
            ..Delivery::new(deployer_key(self.manifest.kind(), self.namespace(), self.name()), tool)
        }
    }
}
