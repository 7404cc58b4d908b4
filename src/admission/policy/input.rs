//! What expressions see of a request. Each tree is built when it is first read, and then serves all policies.

use std::{cell::OnceCell, ptr};

use serde_json::json;

use super::{
    matching::{namespace_of, operation},
    secrets, versions,
};
use crate::{
    admission::{AdmissionRequest, Subject, User},
    cel::{Failure, Outcome, Trail, Value},
    cluster::Resource,
    manifest::{self, Node, sorted},
    model::{
        Json,
        core_v1::{Namespace, Service},
    },
    rules::Kind,
};

pub const SET_BY_THE_SERVER: Failure = Failure::Unsupported("it reads a field that only the API server fills in");
const UNKNOWN_USER: Failure = Failure::Unsupported("it asks about the user what the option `user` does not say");
const UNKNOWN_NAMESPACE: Failure = Failure::Unsupported("it reads the Namespace, which the state lacks");
const UNKNOWN_OPTION: Failure = Failure::Unsupported("it reads an option that the client chooses");

/// What the server adds to the metadata of all that it stores.
pub const STORED_METADATA: [&str; 3] = ["uid", "creationTimestamp", "resourceVersion"];

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Mutating,
    /// By now the server has named the object, and given a Service its addresses.
    Validating,
}

pub struct PolicyInput<'s> {
    pub request: &'s AdmissionRequest<'s>,
    subject: &'s dyn Subject,
    /// The version that the objects are shown in.
    pub resource: Resource<'s>,
    stage: Stage,
    hides_secrets: bool,
    object: OnceCell<Outcome<Node<'s>>>,
    old: OnceCell<Option<Outcome<Node<'s>>>>,
    attributes: OnceCell<Node<'static>>,
    namespace: OnceCell<Node<'static>>,
    trail: OnceCell<Trail>,
}

impl<'s> PolicyInput<'s> {
    pub fn new(
        request: &'s AdmissionRequest<'s>,
        subject: &'s dyn Subject,
        resource: Resource<'s>,
        stage: Stage,
    ) -> Self {
        let (object, old, attributes, namespace, trail) = Default::default();
        Self { request, subject, resource, stage, hides_secrets: false, object, old, attributes, namespace, trail }
    }

    /// The same, with other values in a Secret.
    pub fn without_secrets(&self) -> Self {
        Self { hides_secrets: true, ..Self::new(self.request, self.subject, self.resource, self.stage) }
    }

    pub fn object(&self) -> Outcome<&Node<'s>> {
        self.object.get_or_init(|| self.shown(self.subject.tree())).as_ref().map_err(Failure::clone)
    }

    pub fn old(&self) -> Outcome<Option<&Node<'s>>> {
        let old = self.old.get_or_init(|| self.subject.old_tree().map(|tree| self.shown(tree)));
        old.as_ref().map(|old| old.as_ref().map_err(Failure::clone)).transpose()
    }

    fn shown(&self, tree: Node<'s>) -> Outcome<Node<'s>> {
        let tree = versions::convert(self.request, self.subject, tree, self.resource)?;
        Ok(if self.hides_secrets { secrets::hidden(tree) } else { tree })
    }

    pub fn is_built_in(&self) -> bool {
        self.subject.structs().is_some()
    }

    /// Of the objects that have been built so far.
    pub fn weight(&self) -> usize {
        self.built().into_iter().flatten().map(Node::weight).sum()
    }

    fn built(&self) -> [Option<&Node<'s>>; 2] {
        [self.object.get(), self.old.get().and_then(Option::as_ref)].map(|tree| tree?.as_ref().ok())
    }

    pub fn trail(&self) -> Option<&Trail> {
        self.object().ok().map(|object| self.trail.get_or_init(|| Trail::within(object)))
    }

    /// `request`. Like the server's, it lacks the members that would be empty.
    pub fn attributes(&self) -> &Node<'static> {
        self.attributes.get_or_init(|| {
            let AdmissionRequest { resource: sent, subresource, user, .. } = *self.request;
            let kind = |resource| {
                let Resource { group, version, kind, .. } = versions::type_of(self.request, resource);
                json!({"group": group, "version": version, "kind": kind})
            };
            let resource = |it: Resource| json!({"group": it.group, "version": it.version, "resource": it.plural});
            let options = match operation(self.request) {
                "CREATE" => "CreateOptions",
                "DELETE" => "DeleteOptions",
                _ => "UpdateOptions",
            };
            let mut attributes = json!({
                "kind": kind(self.resource), "resource": resource(self.resource),
                "requestKind": kind(sent), "requestResource": resource(sent),
                "operation": operation(self.request), "userInfo": user_info(user), "dryRun": false,
                "options": {"apiVersion": "meta.k8s.io/v1", "kind": options},
            });
            let texts = [
                ("name", self.subject.metadata().map_or("", |metadata| &metadata.name)),
                ("namespace", namespace_of(self.request)),
                ("subResource", subresource.name()),
                ("requestSubResource", subresource.name()),
            ];
            for (key, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
                attributes[key] = text.into();
            }
            sorted::sort(&attributes).into_owned()
        })
    }

    /// `namespaceObject`. Of one that the state lacks, only the name is known.
    pub fn namespace(&self) -> Option<&Node<'static>> {
        let AdmissionRequest { resource, namespace: name, cluster, context, .. } = *self.request;
        let build = || {
            let Some(mut namespace) = cluster.find::<Namespace>("", name).cloned() else {
                return Node::from(&json!({"metadata": {"name": name}})).into_owned();
            };
            if namespace.status.phase.is_empty() {
                namespace.prepare_create(context);
            }
            manifest::server_tree(&namespace, cluster.target).into_owned()
        };
        resource.namespaced.then(|| self.namespace.get_or_init(build))
    }

    /// Fails for a member that is absent here, but that the server may have.
    pub fn check_absence(&self, holder: &Node, name: &str) -> Outcome<()> {
        let is = |tree: Option<&Node>, key: &str| is_member(tree, key, holder);
        let ([object, old], attributes, namespace) = (self.built(), self.attributes.get(), self.namespace.get());
        let is_create = self.request.is_create();
        let is_set_by_the_server = match name {
            "managedFields" => is(object, "metadata") || is(old, "metadata"),
            _ if STORED_METADATA.contains(&name) => {
                let has_it = !is_create || (self.stage == Stage::Validating && name != "resourceVersion");
                (has_it && is(object, "metadata")) || is(old, "metadata") || is(namespace, "metadata")
            }
            _ => self.is_allocated(name),
        };
        let is_in_namespace = namespace.is_some_and(|it| ptr::addr_eq(it, holder)) || is(namespace, "metadata");
        if is_set_by_the_server {
            Err(SET_BY_THE_SERVER)
        } else if is_in_namespace && namespace.is_some_and(|it| it.get("status").is_none()) {
            Err(UNKNOWN_NAMESPACE)
        } else if is(attributes, "userInfo") {
            Err(UNKNOWN_USER)
        } else if is(attributes, "options") && name != "dryRun" {
            Err(UNKNOWN_OPTION)
        } else {
            Ok(())
        }
    }

    /// An address in place of the one that the server picks for a Service. Most policies only ask if it is `None`.
    pub fn stand_in(&self, name: &str) -> Option<Value<'static>> {
        (name == "clusterIP" && self.is_allocated(name)).then(|| "0.0.0.0".into())
    }

    fn is_allocated(&self, name: &str) -> bool {
        if !["clusterIP", "clusterIPs", "ipFamilies", "nodePort", "healthCheckNodePort"].contains(&name) {
            return false;
        }
        let service = self.subject.typed::<Service>().filter(|_| self.stage == Stage::Validating);
        service.is_some_and(|(Service { spec, .. }, _)| match (name, spec.r#type.as_str()) {
            (_, "ExternalName") => false,
            ("clusterIP" | "clusterIPs" | "ipFamilies", _) | ("nodePort", "NodePort") => true,
            ("nodePort", "LoadBalancer") => spec.allocate_load_balancer_node_ports != Some(false),
            ("healthCheckNodePort", "LoadBalancer") => spec.external_traffic_policy == "Local",
            _ => false,
        })
    }
}

/// The inputs of one request, one for each version that is asked for.
pub struct PolicyInputs<'s>(Vec<PolicyInput<'s>>);

impl<'s> PolicyInputs<'s> {
    pub fn new(request: &'s AdmissionRequest<'s>, subject: &'s dyn Subject, stage: Stage) -> Self {
        Self(vec![PolicyInput::new(request, subject, request.resource, stage)])
    }

    pub fn of(&mut self, resource: Resource<'s>) -> &PolicyInput<'s> {
        let place =
            self.0.iter().position(|input| input.resource.api_version == resource.api_version).unwrap_or_else(|| {
                let PolicyInput { request, subject, stage, .. } = self.0[0];
                self.0.push(PolicyInput::new(request, subject, resource, stage));
                self.0.len() - 1
            });
        &self.0[place]
    }
}

/// Whether `node` is that very member of the tree.
pub fn is_member(tree: Option<&Node>, key: &str, node: &Node) -> bool {
    tree.and_then(|tree| sorted::member(tree, key)).is_some_and(|member| ptr::addr_eq(member, node))
}

fn user_info(user: &User) -> Json {
    match user.name.as_str() {
        "" if user.groups.is_empty() => json!({}),
        "" => json!({"groups": user.all_groups()}),
        name => json!({"username": name, "groups": user.all_groups()}),
    }
}
