//! What is asked of the API server, and the object as admission sees it.

use std::any::Any;

use crate::{
    cluster::{ClusterState, Resource, is_live},
    field::{Errors, Findings},
    manifest::{FieldValidation, Node},
    merge::Layout,
    model::meta_v1::ObjectMeta,
    release::{Feature, Target},
    rules::{Context, Subresource},
};

/// One create, update or delete. Every front builds this, and every step of the pipeline reads it.
#[derive(Clone, Copy)]
pub struct AdmissionRequest<'a> {
    pub resource: Resource<'a>,
    /// Empty when the server is to generate it.
    pub name: &'a str,
    /// Empty for a cluster-scoped kind.
    pub namespace: &'a str,
    /// The object as it was sent.
    pub object: &'a Node<'a>,
    /// The object that it replaces, as it was given.
    pub old: Option<&'a Node<'a>>,
    pub subresource: Subresource,
    /// The object comes of a merge with the old one, so it has all that the cluster has filled in.
    pub is_merged: bool,
    /// The object is removed. It is then the old object too.
    pub is_delete: bool,
    pub user: &'a User,
    /// What the user must be allowed to do with the object. Empty where permissions are not checked.
    pub verbs: &'static [&'static str],
    pub context: &'a Context,
    pub cluster: ClusterState<'a>,
}

impl AdmissionRequest<'_> {
    pub fn is_create(&self) -> bool {
        self.old.is_none()
    }

    /// Whether the old object was read from a cluster, as opposed to written by someone.
    pub fn old_is_live(&self) -> bool {
        self.old.is_some_and(is_live)
    }

    pub fn target(&self) -> Target {
        self.context.target
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.target().has(feature)
    }
}

/// Who sends a request, as RBAC and policies see it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct User {
    /// Such as `system:serviceaccount:flux-system:kustomize-controller`. Empty when it is not known.
    pub name: String,
    /// The groups that the user is in.
    pub groups: Vec<String>,
}

impl User {
    /// The namespace and the name of a service account.
    pub(crate) fn account(&self) -> Option<(&str, &str)> {
        self.name.strip_prefix("system:serviceaccount:")?.split_once(':')
    }

    /// Its groups, with those that the server adds for `kubectl --as`.
    pub(crate) fn all_groups(&self) -> Vec<String> {
        let mut groups = self.groups.clone();
        if let Some((namespace, _)) = self.account().filter(|_| groups.is_empty()) {
            groups = vec!["system:serviceaccounts".into(), format!("system:serviceaccounts:{namespace}")];
        }
        let [known, anonymous] = ["system:authenticated", "system:unauthenticated"];
        if !groups.iter().any(|group| group == known || group == anonymous) {
            groups.push(if self.name == "system:anonymous" { anonymous } else { known }.into());
        }
        groups
    }
}

/// The object of a request and its old self, decoded and defaulted, whether its kind is built in or custom.
pub trait Subject {
    /// `None` for the few retired kinds that have no metadata.
    fn metadata(&self) -> Option<&ObjectMeta>;

    fn metadata_mut(&mut self) -> Option<&mut ObjectMeta>;

    fn old_metadata(&self) -> Option<&ObjectMeta>;

    /// The structs of a built-in kind: the object, and the old one.
    fn structs(&self) -> Option<(&dyn Any, Option<&dyn Any>)> {
        None
    }

    fn structs_mut(&mut self) -> Option<(&mut dyn Any, Option<&mut dyn Any>)> {
        None
    }

    /// The object as the server would hand it to CEL, with its maps sorted. Each call builds it anew.
    fn tree(&self) -> Node<'_>;

    fn old_tree(&self) -> Option<Node<'_>>;

    /// Whether only a webhook can turn the object into another version of its kind.
    fn is_converted_by_webhook(&self) -> bool {
        false
    }

    /// How a patch is merged into it.
    fn layout(&self) -> Layout<'_>;

    /// Takes a mutation's result, which is decoded and defaulted again. If it cannot be, nothing changes.
    fn replace(&mut self, tree: &Node, unknown_fields: FieldValidation, e: &mut Errors);
}

impl dyn Subject + '_ {
    /// The object and its old self, if they are a `T`.
    pub fn typed<T: Any>(&self) -> Option<(&T, Option<&T>)> {
        let (new, old) = self.structs()?;
        Some((new.downcast_ref()?, old.and_then(|old| old.downcast_ref())))
    }

    pub fn typed_mut<T: Any>(&mut self) -> Option<(&mut T, Option<&mut T>)> {
        let (new, old) = self.structs_mut()?;
        Some((new.downcast_mut()?, old.and_then(|old| old.downcast_mut())))
    }
}

/// A step of a plugin that may change the object. It runs before validation.
pub type Mutate = fn(&AdmissionRequest, &mut dyn Subject, &mut Findings);
/// A step of a plugin that may only refuse or warn. It runs on a valid object.
pub type Admit = fn(&AdmissionRequest, &dyn Subject, &mut Findings);
