//! What the expressions of webhooks and policies may refer to.

use std::sync::{Arc, LazyLock};

use crate::cel::{
    AUTHORIZER, Dialect, Environment, RESOURCE_CHECK,
    types::{
        Type::{self, Bool, Dyn, Int, String, Timestamp},
        list, map, record,
    },
};

static REQUEST: LazyLock<Type> = LazyLock::new(|| {
    let kind = record("GroupVersionKind", &["group", "version", "kind"], []);
    let resource = record("GroupVersionResource", &["group", "version", "resource"], []);
    let user = [("groups", list(String)), ("extra", map(String, list(String)))];
    let fields = [
        ("kind", kind.clone()),
        ("requestKind", kind),
        ("resource", resource.clone()),
        ("requestResource", resource),
        ("userInfo", record("UserInfo", &["username", "uid"], user)),
        ("dryRun", Bool),
        ("options", Dyn),
    ];
    record("AdmissionRequest", &["name", "namespace", "operation", "subResource", "requestSubResource"], fields)
});

static NAMESPACE: LazyLock<Type> = LazyLock::new(|| {
    let metadata = [
        ("labels", map(String, String)),
        ("annotations", map(String, String)),
        ("finalizers", list(String)),
        ("generation", Int),
        ("creationTimestamp", Timestamp),
        ("deletionTimestamp", Timestamp),
        ("deletionGracePeriodSeconds", Int),
    ];
    let metadata = record("ObjectMeta", &["name", "generateName", "namespace", "UID", "resourceVersion"], metadata);
    let condition = record("Condition", &["type", "status", "reason", "message"], [("lastTransitionTime", Timestamp)]);
    let spec = record("NamespaceSpec", &[], [("finalizers", list(String))]);
    let status = record("NamespaceStatus", &["phase"], [("conditions", list(condition))]);
    record("Namespace", &[], [("metadata", metadata), ("spec", spec), ("status", status)])
});

impl Environment<'static> {
    /// For a webhook's match conditions, and the start of a policy's expressions.
    pub fn admission() -> Self {
        Self::default()
            .with("object", Dyn)
            .with("oldObject", Dyn)
            .with("request", REQUEST.clone())
            .with("namespaceObject", NAMESPACE.clone())
            .with("authorizer", AUTHORIZER)
            .with("authorizer.requestResource", RESOURCE_CHECK)
    }

    /// For Kyverno's policies. Their `request` has the objects too.
    pub fn kyverno(dialect: Dialect) -> Self {
        let mut request = REQUEST.clone();
        if let Type::Record(request) = &mut request {
            Arc::make_mut(request).fields.extend(["object", "oldObject"].map(|name| (name.to_owned(), Dyn)));
        }
        let exceptions = record("Exceptions", &[], [("allowedImages", list(String)), ("allowedValues", list(String))]);
        let plain = Self::admission().without_authorizer().without("request");
        plain.with("request", request).with("exceptions", exceptions).with_bind().in_dialect(dialect)
    }

    pub fn with_params(self) -> Self {
        self.with("params", Dyn)
    }

    pub fn without_authorizer(self) -> Self {
        self.without("authorizer").without("authorizer.requestResource")
    }
}
