//! Answers `resource.Get` and `resource.List` from the state. What the state cannot tell is not guessed.

use std::{
    cell::{Cell, RefCell},
    ptr,
};

use foldhash::HashMap;

use super::calls::PolicyCall;
use crate::{
    admission::{
        AdmissionRequest,
        policy::{
            input::{SET_BY_THE_SERVER, STORED_METADATA},
            parameters::Parameter,
        },
    },
    cel::{Entries, Failure, Key, Lookup, LookupCall, Map, Meter, Outcome, Shape, Value},
    cluster::{ClusterState, ObjectKey, Resource, StoredObject},
    manifest::{Node, sorted},
};

const NOT_IN_THE_STATE: Failure = Failure::Unsupported("it looks up objects that the state does not hold in full");
const UNKNOWN_KIND: Failure = Failure::Unsupported("it looks up a kind that is not known");
/// Of finding one object, or of looking at its labels.
const STEPS_PER_OBJECT: usize = 16;

pub struct Lookups<'r> {
    pub request: AdmissionRequest<'r>,
    call: PolicyCall<'r>,
    /// A snapshot keeps what a policy looks up, but not what its exceptions do.
    is_for_exceptions: bool,
    /// By their addresses, the parts of objects that may have more members in the cluster.
    partial: RefCell<HashMap<usize, PartialPart>>,
    pub has_read_secret: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum PartialPart {
    Metadata,
    /// Without the owners too.
    TrimmedMetadata,
    StatusOfInput,
}

impl<'r> Lookups<'r> {
    pub fn new(request: AdmissionRequest<'r>, call: PolicyCall<'r>, is_for_exceptions: bool) -> Self {
        Self { request, call, is_for_exceptions, partial: RefCell::default(), has_read_secret: Cell::new(false) }
    }

    pub fn answer<'a>(&'a self, call: LookupCall<'_, 'a>, meter: &mut Meter) -> Outcome<Value<'a>> {
        meter.work(STEPS_PER_OBJECT)?;
        let (cluster, mut arguments) = (self.cluster(), call.arguments.iter());
        if call.lookup == Lookup::Resource {
            let resource =
                cluster.kinds.version(text(arguments.next())?, text(arguments.next())?).ok_or(UNKNOWN_KIND)?;
            let parts = [("Group", resource.group), ("Version", resource.version), ("Resource", resource.plural)];
            return Ok(map_of(parts.map(|(key, part)| (key, part.into()))));
        }
        let resource = match arguments.next() {
            Some(Value::Map(parts)) => {
                let [group, version, plural] =
                    ["Group", "Version", "Resource"].map(|key| parts.value_of(&key.into(), meter).ok());
                let api_version = format!("{}/{}", text(group.as_ref())?, text(version.as_ref())?);
                cluster.kinds.resource(api_version.trim_start_matches('/'), text(plural.as_ref())?)
            }
            api_version => cluster.kinds.resource(text(api_version)?, text(arguments.next())?),
        };
        let resource = resource.ok_or(UNKNOWN_KIND)?;
        let namespace = if self.call.namespace.is_empty() { text(arguments.next())? } else { self.call.namespace };
        if !resource.namespaced && !namespace.is_empty() {
            return Err(Failure::error("it looks in a namespace for a kind that has none"));
        }
        let is_secret = (resource.group, resource.kind) == ("", "Secret");
        if is_secret && self.call.policy.is_mutating {
            return Err(Failure::Unsupported("it reads a Secret, which its mutations could give away"));
        }
        self.has_read_secret.set(self.has_read_secret.get() || is_secret);
        // A snapshot has looked ahead only for the policies in it, and only where their text names the kind.
        let is_foreseen = cluster.snapshot().is_none()
            || (call.is_of_literal_kind
                && !is_secret
                && !self.is_for_exceptions
                && self.call.held(cluster).is_some_and(|held| held.is_trimmed));
        match (call.lookup, arguments.next()) {
            (Lookup::Get, name) => self.get((resource, namespace, text(name)?), is_foreseen, meter),
            _ if !is_foreseen || !cluster.is_complete_for(resource.group, resource.kind) => Err(NOT_IN_THE_STATE),
            (_, Some(Value::Map(labels))) => self.list((resource, namespace), Some(labels), meter),
            (_, Some(_)) => Err(Failure::MISMATCH),
            (_, None) => self.list((resource, namespace), None, meter),
        }
    }

    pub fn check_absence(&self, holder: &Node, name: &str) -> Outcome<()> {
        let is_unknown = self.partial.borrow().get(&ptr::from_ref(holder).addr()).is_some_and(|part| match part {
            PartialPart::StatusOfInput => true,
            PartialPart::TrimmedMetadata
                if matches!(name, "ownerReferences" | "deletionTimestamp" | "generateName") =>
            {
                true
            }
            _ => STORED_METADATA.contains(&name) || matches!(name, "generation" | "managedFields"),
        });
        if is_unknown { Err(SET_BY_THE_SERVER) } else { Ok(()) }
    }

    fn cluster(&self) -> ClusterState<'r> {
        self.request.cluster.of_policies()
    }

    fn get<'a>(
        &'a self,
        (resource, namespace, name): (Resource, &str, &str),
        is_foreseen: bool,
        meter: &mut Meter,
    ) -> Outcome<Value<'a>> {
        let key = ObjectKey { group: resource.group, kind: resource.kind, namespace, name };
        if name.is_empty() || (resource.namespaced && namespace.is_empty()) {
            return Err(Failure::error("it looks up an object without its name or its namespace"));
        }
        match self.cluster().get(key) {
            Some(stored) if is_foreseen || !stored.is_trimmed => self.value_of(resource, stored, meter),
            None if is_foreseen && self.cluster().is_sure_to_lack_key(key) => Ok(Value::Null),
            _ => Err(NOT_IN_THE_STATE),
        }
    }

    fn list<'a>(
        &'a self,
        (resource, namespace): (Resource, &str),
        labels: Option<&Map<'a>>,
        meter: &mut Meter,
    ) -> Outcome<Value<'a>> {
        let (cluster, Resource { group, kind, .. }) = (self.cluster(), resource);
        let mut wanted = Vec::new();
        if let Some(labels) = labels {
            for key in labels.keys(meter)? {
                wanted.push((labels.value_of(&key, meter)?, key));
            }
        }
        let wanted: Vec<_> =
            wanted.iter().map(|(value, key)| Ok((text(Some(key))?, text(Some(value))?))).collect::<Outcome<_>>()?;
        let is_everywhere = resource.namespaced && namespace.is_empty();
        let mut items = Vec::new();
        for namespace in if is_everywhere { cluster.namespaces_with(group, kind) } else { vec![namespace] } {
            let objects = cluster.objects(group, kind, namespace);
            meter.work((1 + objects.len()).saturating_mul(STEPS_PER_OBJECT * (1 + wanted.len())))?;
            for stored in objects {
                let label = |key| stored.tree().get("metadata")?.get("labels")?.get(key)?.as_str();
                if stored.is_name_only() || wanted.iter().all(|(key, value)| label(key) == Some(value)) {
                    items.push(self.value_of(resource, stored, meter)?);
                }
            }
        }
        let (api_version, kind) = (meter.text(resource.api_version)?, meter.text(format!("{kind}List"))?);
        Ok(map_of([("apiVersion", api_version), ("kind", kind), ("items", items.into())]))
    }

    fn value_of<'a>(&'a self, resource: Resource, stored: &'r StoredObject, meter: &mut Meter) -> Outcome<Value<'a>> {
        if stored.is_name_only() {
            return Err(NOT_IN_THE_STATE);
        }
        if stored.tree().text_of("apiVersion") != resource.api_version {
            return Err(Failure::Unsupported("it looks up an object in another version than the state has"));
        }
        meter.allocate_values(2)?;
        let tree = Parameter::new(&self.request, stored).tree;
        let metadata = if stored.is_trimmed { PartialPart::TrimmedMetadata } else { PartialPart::Metadata };
        let parts = [("metadata", metadata)]
            .into_iter()
            .chain(stored.is_input().then_some(("status", PartialPart::StatusOfInput)));
        let parts = parts.filter_map(|(key, part)| Some((ptr::from_ref(sorted::member(tree, key)?).addr(), part)));
        self.partial.borrow_mut().extend(parts);
        Value::read(tree, Shape::UNTYPED, meter)
    }
}

fn text<'v>(value: Option<&'v Value>) -> Outcome<&'v str> {
    if let Some(Value::String(text)) = value { Ok(text) } else { Err(Failure::MISMATCH) }
}

fn map_of<'a>(members: [(&'static str, Value<'a>); 3]) -> Value<'a> {
    Entries::from(members.map(|(key, value)| (Key(key.into()), value))).into()
}
