//! The API server that a request is judged by, and a request once its kind is known.

use std::{borrow::Cow, cell::RefCell};

use super::submission::{Old, Submission};
use crate::{
    admission::{AdmissionRequest, User},
    budget::WorkBudget,
    cluster::{ClusterState, Layers, ObjectKey, Resource},
    engine::{
        discovery::Discovery,
        document::{name_and_namespace, or},
        error::RequestError,
        network::network,
        options::Options,
        registry::Entry,
        setup::Engine,
        validator::{Reading, Validator},
    },
    manifest::{Limits, Node},
    rules::{
        Context, Subresource,
        allocation::{Network, ServiceAllocations},
    },
};

/// One release of one cluster, with one call's options.
pub struct Pipeline<'a> {
    pub discovery: Discovery<'a>,
    pub limits: Limits,
    pub context: Context,
    pub layers: Layers<'a>,
    pub is_state_complete: bool,
    pub budget: WorkBudget,
    pub(super) network: Cow<'static, Network>,
    pub(super) returns_normalized: bool,
    pub(super) skips_unknown_kinds: bool,
}

/// A request for a kind that the cluster serves.
#[derive(Clone, Copy)]
pub(super) struct ResourceRequest<'a> {
    pub pipeline: &'a Pipeline<'a>,
    pub kind: &'a dyn Validator,
    pub request: AdmissionRequest<'a>,
    pub reading: Reading<'a>,
    pub admits: bool,
    pub pool: Option<&'a RefCell<ServiceAllocations>>,
}

impl<'a> Pipeline<'a> {
    /// For a cluster that holds the engine's state alone.
    pub fn new(engine: &'a Engine, options: &'a Options) -> Result<Self, RequestError> {
        Self::with_layers(engine, options, Layers::of_operator(&engine.state))
    }

    pub fn with_layers(engine: &'a Engine, options: &'a Options, layers: Layers<'a>) -> Result<Self, RequestError> {
        let discovery = engine.discovery(options)?;
        Ok(Self {
            discovery,
            limits: engine.limits,
            context: Context { deny_privileged: options.cluster.deny_privileged, ..Context::new(discovery.target) },
            layers,
            is_state_complete: options.state_is_complete || engine.defaults.state_is_complete,
            budget: WorkBudget::default(),
            network: network(&options.cluster, layers.snapshot())?,
            returns_normalized: options.return_normalized,
            skips_unknown_kinds: options.skip_unknown_kinds,
        })
    }

    /// For objects to which a server has already given their addresses. In a dry run those are stand-ins, which no
    /// range gives out.
    #[cfg(feature = "server")]
    pub fn forget_service_ranges(&mut self, options: &Options) -> Result<(), RequestError> {
        self.network = network(&options.cluster, None)?;
        Ok(())
    }

    /// The cluster as no object in particular sees it.
    pub fn cluster(&self) -> ClusterState<'_> {
        ClusterState {
            kinds: &self.discovery,
            layers: self.layers,
            is_declared_complete: self.is_state_complete,
            target: self.context.target,
            budget: &self.budget,
            source: "",
            judged: ObjectKey::default(),
            not_yet: &[],
        }
    }

    /// How to decode an object of this kind, if the old one fits it.
    pub(super) fn reading<'r>(
        &'r self,
        entry: &Entry,
        submission: &Submission<'r>,
    ) -> Result<Reading<'r>, RequestError> {
        let info = &entry.info;
        if let Some(Old { node, form, subresource, .. }) = submission.old {
            if subresource != Subresource::None && !info.subresources.contains(&subresource.name()) {
                let why = format_args!("subresource: {} has no rules for {}", info.kind, subresource.name());
                return Err(RequestError::invalid(why));
            }
            if self.discovery.type_of(node, form) != (&info.api_version, &info.kind) {
                let why =
                    format_args!("old_resource must be a {} {}, as the new object is", info.api_version, info.kind);
                return Err(RequestError::invalid(why));
            }
        }
        let old_namespace = submission.old.map_or("", |old| name_and_namespace(old.node).1);
        let namespace = if info.namespaced { or(self.discovery.namespace, or(old_namespace, "default")) } else { "" };
        Ok(Reading::new(submission.sender.field_validation, namespace))
    }

    /// The request to create an object, by a user whose permissions are not checked.
    pub(super) fn create<'r>(
        &'r self,
        resource: Resource<'r>,
        (object, namespace): (&'r Node, &'r str),
        user: &'r User,
    ) -> AdmissionRequest<'r> {
        AdmissionRequest {
            resource,
            name: name_and_namespace(object).0,
            namespace,
            object,
            old: None,
            subresource: Subresource::None,
            is_merged: false,
            is_delete: false,
            user,
            verbs: &[],
            context: &self.context,
            cluster: self.cluster(),
        }
    }

    /// The request that a submission makes.
    pub(super) fn request<'r>(
        &'r self,
        resource: Resource<'r>,
        (object, namespace): (&'r Node, &'r str),
        submission: &Submission<'r>,
    ) -> AdmissionRequest<'r> {
        let create = self.create(resource, (object, namespace), submission.sender.user);
        let judged = ObjectKey { group: resource.group, kind: resource.kind, namespace, name: create.name };
        AdmissionRequest {
            old: submission.old.map(|old| old.node),
            subresource: submission.old.map_or(Subresource::None, |old| old.subresource),
            is_delete: submission.is_delete,
            verbs: submission.verbs(),
            cluster: ClusterState { source: submission.source, judged, not_yet: submission.not_yet, ..create.cluster },
            ..create
        }
    }
}

impl<'a> ResourceRequest<'a> {
    pub fn with_object(self, object: &'a Node<'a>) -> Self {
        Self { request: AdmissionRequest { object, ..self.request }, ..self }
    }
}
