//! The objects that a binding hands to its policy as `params`. The policy runs once for each.

use super::{
    matching::{GROUP, namespace_of},
    terms::{BoundPolicy, Policy},
};
use crate::{
    admission::AdmissionRequest,
    cel::{Failure, Meter, Outcome},
    cluster::{ObjectKey, Stored, StoredObject},
    manifest::{Node, sorted},
    model::admissionregistration_v1::{ParamKind, ParamRef},
    rules::meta::split_api_version,
};

const NOT_IN_THE_STATE: Failure = Failure::Unsupported("the state lacks its parameters");
/// Of looking at one object's labels.
const STEPS_PER_CANDIDATE: usize = 16;
const MAX_REMEMBERED: usize = 8;

#[derive(Clone, Copy)]
pub struct Parameter<'r> {
    pub name: &'r str,
    pub tree: &'r Node<'r>,
}

/// An object of the state with its defaults.
struct AsStored(Node<'static>);

/// The first few parameters that one request has found by name. Policies tend to have the same ones.
#[derive(Default)]
pub struct NamedParameters<'r>(Vec<(&'r ParamKind, &'r ParamRef, Parameter<'r>)>);

impl<'r> NamedParameters<'r> {
    /// A policy without parameters runs once, with none.
    pub fn of<P: Policy>(
        &mut self,
        request: &AdmissionRequest<'r>,
        bound: &BoundPolicy<'r, P>,
        meter: &mut Meter,
    ) -> Outcome<impl Iterator<Item = Option<Parameter<'r>>> + use<'r, P>> {
        let runs = |first: Option<Option<Parameter<'r>>>, others: Vec<_>| {
            first.into_iter().chain(others.into_iter().map(Some))
        };
        let (kind, binding) = (bound.policy.terms().param_kind, P::terms_of(bound.binding));
        let wanted = kind.zip(binding.param_ref);
        if let Some((.., known)) =
            wanted.and_then(|(kind, reference)| self.0.iter().find(|it| it.1 == reference && it.0 == kind))
        {
            return Ok(runs(Some(Some(*known)), Vec::new()));
        }
        if let Some(ParamKind { api_version, kind }) = kind.filter(|kind| is_missing_kind(request, kind)) {
            return Err(Failure::Error(
                format!("the cluster serves no {kind} of {api_version} for its parameters").into(),
            ));
        }
        let Some((kind, reference)) = wanted else { return Ok(runs(Some(None), Vec::new())) };
        let key = ObjectKey { group: GROUP, kind: P::Binding::KIND, namespace: "", name: binding.name };
        let is_new = || bound.is_input || request.cluster.get(key).is_some_and(StoredObject::is_input);
        let found = find(request, kind, reference, is_new, meter)?;
        if reference.selector.is_none() && self.0.len() < MAX_REMEMBERED {
            self.0.extend(found.first().map(|parameter| (kind, reference, *parameter)));
        }
        Ok(runs(None, found))
    }
}

/// Whether the cluster is known not to serve the kind.
pub fn is_missing_kind(request: &AdmissionRequest, kind: &ParamKind) -> bool {
    request.cluster.is_complete_for("apiextensions.k8s.io", "CustomResourceDefinition")
        && is_namespaced(request, kind).is_none()
}

/// `None` for a kind of which there is neither a definition nor an object.
fn is_namespaced(request: &AdmissionRequest, ParamKind { api_version, kind }: &ParamKind) -> Option<bool> {
    let cluster = request.cluster.of_policies();
    if let Some(served) = cluster.kinds.version(api_version, kind) {
        return Some(served.namespaced);
    }
    let (group, _) =
        split_api_version(api_version).filter(|(group, _)| cluster.kinds.versions(group, kind).is_empty())?;
    cluster.namespaces_with(group, kind).first().map(|namespace| !namespace.is_empty())
}

/// `is_new` says that the policy or its binding is an input, so that no snapshot has kept parameters for it.
fn find<'r>(
    request: &AdmissionRequest<'r>,
    param_kind: &ParamKind,
    reference: &ParamRef,
    is_new: impl Fn() -> bool,
    meter: &mut Meter,
) -> Outcome<Vec<Parameter<'r>>> {
    let (cluster, kind) = (request.cluster.of_policies(), param_kind.kind.as_str());
    let (group, _) = split_api_version(&param_kind.api_version).unwrap_or_default();
    let namespace = match (is_namespaced(request, param_kind).ok_or(NOT_IN_THE_STATE)?, reference.namespace.as_str()) {
        (false, "") => "",
        (false, _) => return Err(Failure::error("its binding names a namespace for parameters that have none")),
        (true, "") if namespace_of(request).is_empty() => {
            return Err(Failure::error("its binding names no namespace for the parameters, and this object has none"));
        }
        (true, "") => namespace_of(request),
        (true, named) => named,
    };
    let found = match &reference.selector {
        None => Vec::from_iter(cluster.get(ObjectKey { group, kind, namespace, name: &reference.name })),
        Some(selector) => {
            let mut all = cluster.objects(group, kind, namespace);
            if all.iter().any(|stored| stored.is_name_only()) && is_new() {
                return Err(NOT_IN_THE_STATE);
            }
            let requirements = 1 + selector.match_labels.len() + selector.match_expressions.len();
            meter.work(all.len().saturating_mul(STEPS_PER_CANDIDATE * requirements))?;
            all.retain(|stored| {
                let labels = stored.tree().get("metadata").and_then(|metadata| metadata.get("labels"));
                selector.selects_by(|key| labels?.get(key)?.as_str())
            });
            all
        }
    };
    match found.is_empty() {
        true if !cluster.is_sure_to_lack_key(ObjectKey { group, kind, namespace, name: &reference.name }) => {
            Err(NOT_IN_THE_STATE)
        }
        true if reference.parameter_not_found_action.as_deref() == Some("Deny") => {
            Err(Failure::Error(format!("the cluster has no {kind} that its binding asks for as parameters").into()))
        }
        false if found.iter().any(|stored| stored.is_name_only()) => Err(NOT_IN_THE_STATE),
        _ => Ok(found.into_iter().map(|stored| Parameter::new(request, stored)).collect()),
    }
}

impl<'r> Parameter<'r> {
    pub fn new(request: &AdmissionRequest, stored: &'r StoredObject) -> Self {
        let AsStored(tree) = stored.once(request.target().release(), || {
            let as_written = || sorted::sort(stored.tree().clone().into_owned());
            AsStored(request.cluster.kinds.with_defaults(stored.tree()).unwrap_or_else(as_written))
        });
        Self { name: tree.name(), tree }
    }
}
