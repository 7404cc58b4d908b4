//! What every cluster holds, even one whose state is declared complete.

use std::{borrow::Cow, sync::LazyLock};

use serde_json::json;

use super::{
    object::{Presence, StoredObject},
    store::{ObjectKey, Store},
};
use crate::{manifest::Node, model::group_of, rules::scheduling::SYSTEM_CLASSES};

/// The namespace of an object that each namespace has.
pub(super) const EVERY_NAMESPACE: &str = "*";

pub(super) static BUILT_IN_OBJECTS: LazyLock<Store<'static>> = LazyLock::new(|| {
    let mut store = Store::default();
    let mut add = |api_version: &str, kind, namespace, name, mut object: serde_json::Value| {
        object["apiVersion"] = api_version.into();
        object["kind"] = json!(kind);
        object["metadata"] = json!({"name": name});
        let group = group_of(api_version);
        let object = StoredObject::new(Cow::Owned(Node::from(&object).into_owned()), Presence::Held);
        store.insert(ObjectKey { group, kind, namespace, name }, object);
    };
    for name in ["default", "kube-node-lease", "kube-public", "kube-system"] {
        add("v1", "Namespace", "", name, json!({}));
    }
    for (name, value) in SYSTEM_CLASSES {
        add("scheduling.k8s.io/v1", "PriorityClass", "", name, json!({"value": value}));
    }
    add("v1", "ServiceAccount", EVERY_NAMESPACE, "default", json!({}));
    add("v1", "ConfigMap", EVERY_NAMESPACE, "kube-root-ca.crt", json!({"data": {"ca.crt": ""}}));
    store
});
