//! Seeded changes to objects, one field at a time, guided by the protos and by the values that the cases hold.

use std::{collections::BTreeMap, hash::Hash, sync::LazyLock};

use fastrand::Rng;
use kubeverdict::{Engine, KindInfo, Release};
use prost_reflect::{FieldDescriptor, Kind, MessageDescriptor};
use serde_json::{Map, Value, json};

use super::{PROTOS, cases::Case, draw, kind_of};

const WORDS: &[&str] = &[
    "",
    " ",
    "x",
    "blue",
    "node-7",
    "Mixed",
    "snake_case",
    "-lead",
    "trail-",
    "dotted.name",
    "one/two",
    "one/two/three",
    "/root",
    "../up",
    "in/../out",
    ".",
    "..",
    "*",
    "7",
    "7up",
    "naïve",
    "with space",
    "50%",
    "key=value",
    "host:80",
    "example.org/thing",
    "k8s.io/thing",
    "192.0.2.1",
    "2001:db8::7",
    "198.51.100.0/24",
];
const LENGTHS: &[usize] = &[15, 16, 63, 64, 128, 129, 253, 254, 256, 257];
const NUMBERS: &[i32] = &[-1, 0, 1, 2, 5, 99, 100, 101, 443, 511, 512, 600, 3601, 65535, 65536, 86401, i32::MAX];
const AMOUNTS: &[&str] = &["0", "-2", "3", "250m", "1500m", "64Mi", "1.25Gi", "5G", "2e3", "10%", "110%", "metrics"];

/// Identity and bookkeeping: changing these tests the transport, not a rule.
const LEFT_ALONE: &[&str] = &[
    "uid",
    "resourceVersion",
    "selfLink",
    "managedFields",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
];

pub struct Mutator {
    pub rng: Rng,
    seed: u64,
    /// The release whose fields it sets.
    pub release: Release,
    /// What each field, by its full name, holds somewhere in the cases. The values are keyed by their hashes.
    known: BTreeMap<String, BTreeMap<u64, Value>>,
}

/// The message of a built-in kind.
pub fn message_of(resource_field: &str) -> Option<MessageDescriptor> {
    let member = PROTOS.get_message_by_name("kubeverdict.v1.Resource")?.get_field_by_json_name(resource_field)?;
    member.kind().as_message().cloned()
}

/// The message of a built-in object.
pub fn message_for(object: &Value) -> Option<MessageDescriptor> {
    static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::new);
    let is_its_kind = |kind: &&KindInfo| object["apiVersion"] == kind.api_version && object["kind"] == kind.kind;
    message_of(ENGINE.kinds().find(is_its_kind)?.resource_field)
}

/// The cases of built-in kinds, each with its message.
pub fn examples(engine: &Engine, cases: impl Iterator<Item = Case>) -> Vec<(Case, MessageDescriptor)> {
    cases.filter_map(|case| message_of(kind_of(engine, &case)?.resource_field).map(|message| (case, message))).collect()
}

impl Mutator {
    pub fn new(seed: u64, examples: &[(Case, MessageDescriptor)]) -> Self {
        let mut known = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (case, root) in examples {
            for (pointer, message) in structs(&case.object, root, "") {
                for field in fields(&message) {
                    let value = &case.object.pointer(&pointer).unwrap()[field.json_name()];
                    let values = known.entry(field.full_name().to_owned()).or_default();
                    if !value.is_null() && value.to_string().len() < 600 {
                        values.entry(draw::seed_of(value)).or_insert_with(|| value.clone());
                    }
                }
            }
        }
        Self { rng: Rng::with_seed(seed), seed, release: Release::default(), known }
    }

    /// Makes the next changes depend on this identity, and not on the changes before them.
    pub fn reseed(&mut self, identity: impl Hash) {
        self.rng.seed(draw::seed_of((self.seed, identity)));
    }

    /// A copy of the object with one field set, changed, grown or removed.
    pub fn mutate(&mut self, object: &Value, root: &MessageDescriptor) -> Value {
        let sites =
            |(pointer, message): (String, _)| fields(&message).into_iter().map(move |field| (pointer.clone(), field));
        let sites: Vec<_> = structs(object, root, "")
            .into_iter()
            .flat_map(sites)
            .filter(|(_, field)| is_in(self.release, field))
            .collect();
        let mut changed = object.clone();
        let Some((pointer, field)) = self.rng.choice(sites) else { return changed };
        let members = changed.pointer_mut(&pointer).unwrap().as_object_mut().unwrap();
        let fresh = self.value(&field, 0);
        let value = match (members.remove(field.json_name()), fresh, self.rng.u8(..10)) {
            (Some(_), _, 0 | 1) => return changed,
            (Some(Value::Array(items)), _, 2) => items.iter().chain(items.first()).cloned().collect(),
            (Some(Value::Array(items)), Value::Array(more), 3..6) => [items, more].concat().into(),
            (Some(Value::Object(entries)), Value::Object(more), 3..6) => entries.into_iter().chain(more).collect(),
            (_, fresh, _) => fresh,
        };
        members.insert(field.json_name().to_owned(), value);
        changed
    }

    fn value(&mut self, field: &FieldDescriptor, depth: usize) -> Value {
        let (draw, values) = (self.rng.u64(..), self.known.get(field.full_name()).into_iter().flatten());
        let known = values.min_by_key(|(hash, _)| draw::rank(draw, hash)).map(|(_, value)| value.clone());
        // Inside a made-up struct known values are likelier, so that the struct gets past its first rules.
        if let Some(known) = known.filter(|_| self.rng.f32() < if depth == 0 { 0.5 } else { 0.85 }) {
            return known;
        }
        let count = self.rng.usize(1..3);
        if field.is_map() {
            (0..count).map(|_| (self.text(), self.item(field, depth))).collect()
        } else if field.is_list() {
            (0..count).map(|_| self.item(field, depth)).collect()
        } else {
            self.item(field, depth)
        }
    }

    fn item(&mut self, field: &FieldDescriptor, depth: usize) -> Value {
        match item_kind(field) {
            Kind::Bool => self.rng.bool().into(),
            Kind::String => self.text().into(),
            Kind::Bytes => json!(self.rng.choice(["", "e30=", "Ynl0ZXM="])),
            Kind::Message(message) => match message.full_name() {
                "google.protobuf.Timestamp" => json!(format!("2030-0{}-01T00:00:00.000000Z", self.rng.u8(1..4))),
                "google.protobuf.ListValue" => json!([self.text()]),
                "google.protobuf.Value" if self.rng.bool() => json!(self.rng.choice(AMOUNTS)),
                "google.protobuf.Value" => json!(self.rng.choice(NUMBERS)),
                _ => {
                    let (mut members, fields) = (Map::new(), fields(&message));
                    for field in &fields {
                        if depth < 3 && is_in(self.release, field) && self.rng.usize(..fields.len() + 1) < 3 {
                            members.insert(field.json_name().to_owned(), self.value(field, depth + 1));
                        }
                    }
                    members.into()
                }
            },
            _ => json!(self.rng.choice(NUMBERS)),
        }
    }

    fn text(&mut self) -> String {
        match self.rng.u8(..5) {
            0 => "z".repeat(*self.rng.choice(LENGTHS).unwrap()),
            _ => (*self.rng.choice(WORDS).unwrap()).to_owned(),
        }
    }
}

/// Whether a release has the field, going by its options.
pub fn is_in(release: Release, field: &FieldDescriptor) -> bool {
    let option = |name: &str| {
        let extension = PROTOS.get_extension_by_name(&format!("kubeverdict.options.v1.{name}")).unwrap();
        field
            .options()
            .get_extension(&extension)
            .as_str()
            .filter(|name| !name.is_empty())
            .map(|name| name.parse::<Release>().unwrap())
    };
    option("since").is_none_or(|first| first <= release) && option("until").is_none_or(|last| release <= last)
}

/// The type of a field, or of its items.
pub fn item_kind(field: &FieldDescriptor) -> Kind {
    match field.kind() {
        Kind::Message(entry) if field.is_map() => entry.map_entry_value_field().kind(),
        kind => kind,
    }
}

fn fields(message: &MessageDescriptor) -> Vec<FieldDescriptor> {
    let left_alone = match message.name() {
        "ObjectMeta" => LEFT_ALONE,
        _ if message.get_field_by_name("metadata").is_some() => &["apiVersion", "kind", "status"],
        _ => &[],
    };
    message.fields().filter(|field| !left_alone.contains(&field.json_name())).collect()
}

/// Each struct that a mutation may change, as its JSON pointer and its type.
fn structs(value: &Value, message: &MessageDescriptor, pointer: &str) -> Vec<(String, MessageDescriptor)> {
    structs_below(value, message, pointer, fields)
}

/// Each field that a built-in object has a value for.
pub fn written_fields(object: &Value) -> Vec<FieldDescriptor> {
    let all = |message: &MessageDescriptor| message.fields().collect();
    let structs = message_for(object).map_or_else(Vec::new, |root| structs_below(object, &root, "", all));
    let written = |(pointer, message): (String, MessageDescriptor)| {
        let keys = object.pointer(&pointer).unwrap().as_object().unwrap().keys();
        keys.filter_map(move |key| message.get_field_by_json_name(key))
    };
    structs.into_iter().flat_map(written).collect()
}

fn structs_below(
    value: &Value,
    message: &MessageDescriptor,
    pointer: &str,
    fields: fn(&MessageDescriptor) -> Vec<FieldDescriptor>,
) -> Vec<(String, MessageDescriptor)> {
    if !value.is_object() || message.package_name() == "google.protobuf" {
        return Vec::new();
    }
    let mut found = vec![(pointer.to_owned(), message.clone())];
    for field in fields(message) {
        let Kind::Message(inner) = item_kind(&field) else { continue };
        let mut visit = |value, below: &str| {
            found.extend(structs_below(value, &inner, &format!("{pointer}/{}{below}", field.json_name()), fields))
        };
        match &value[field.json_name()] {
            Value::Array(items) => items.iter().enumerate().for_each(|(index, item)| visit(item, &format!("/{index}"))),
            Value::Object(entries) if field.is_map() => {
                entries
                    .iter()
                    .for_each(|(key, item)| visit(item, &format!("/{}", key.replace('~', "~0").replace('/', "~1"))));
            }
            member => visit(member, ""),
        }
    }
    found
}
