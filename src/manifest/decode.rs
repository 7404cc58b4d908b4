//! A tree to the model. Every unknown, repeated and mistyped field is reported, each with its path.

use std::fmt::{self, Display};

use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, GeneralPurposeConfig},
};

use super::tree::{Entry, Node, Origin, Value};
use crate::{
    field::{ErrorType, Errors, Path, Warnings, nearest},
    model::{
        Base64, Given, IntOrString, Json, Map, MicroTime, Quantity, SchemaOrBool, SchemaOrList, Time, shape::Member,
    },
    release::Target,
};

/// What unknown and repeated keys lead to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldValidation {
    /// Errors, as with kubectl.
    #[default]
    Strict,
    /// Warnings.
    Warn,
    /// Nothing.
    Ignore,
}

/// A value that can be filled from a node. It starts as its default, which is also what `null` leaves.
pub trait Decode {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder);
}

/// A struct, whose members are found by their keys.
pub trait Record {
    fn member(&mut self, key: &str, target: &Target) -> Option<&mut dyn Decode>;
}

#[allow(clippy::all, unused_variables, reason = "generated")]
mod generated {
    use super::{Decode, Decoder, Node, Path, Record};
    use crate::{
        model::shape::Shaped,
        release::{Release, Releases, Target},
    };
    include!(concat!(env!("OUT_DIR"), "/records.rs"));
}

pub struct Decoder {
    field_validation: FieldValidation,
    target: Target,
    ignores_case: bool,
    pub errors: Errors,
    pub warnings: Warnings,
    /// Some value could not be read, so rules would judge an object that nobody wrote.
    pub lost_values: bool,
    /// The memory that the structs in lists, maps and boxes take.
    struct_bytes: usize,
}

/// Two bytes of text can become a struct of a thousand, which an update holds several times over. A definition with
/// 3 MiB of schemas takes about half of this.
const MAX_STRUCT_BYTES: usize = 96 << 20;

impl Decoder {
    pub fn new(field_validation: FieldValidation, target: Target) -> Self {
        let (errors, warnings) = (Errors::new(target), Warnings::new(target));
        Self { field_validation, target, ignores_case: false, errors, warnings, lost_values: false, struct_bytes: 0 }
    }

    /// For the JSON in annotations, which no release has changed.
    pub(super) fn ignoring_case() -> Self {
        Self { ignores_case: true, ..Self::new(FieldValidation::Ignore, Target::default()) }
    }

    pub fn read<T: Decode + Default>(&mut self, node: &Node, at: Path) -> T {
        let mut value = T::default();
        value.decode(node, at, self);
        value
    }

    pub fn is_out_of_room(&self) -> bool {
        self.struct_bytes > MAX_STRUCT_BYTES
    }

    /// Whether `count` more of a struct may be made. The first refusal is reported.
    fn has_room_for<T>(&mut self, count: usize, at: Path) -> bool {
        let had_room = !self.is_out_of_room();
        self.struct_bytes = self.struct_bytes.saturating_add(count.saturating_mul(size_of::<T>()));
        if had_room && self.is_out_of_room() {
            self.lost_values = true;
            let why =
                format_args!("with this the object unfolds past the limit of {} MiB; split it", MAX_STRUCT_BYTES >> 20);
            self.errors.add(at, ErrorType::TooMany, None, &why);
        }
        !self.is_out_of_room()
    }

    /// Reports a key that is none of `known`.
    #[cold]
    pub fn unknown_field<'k>(&mut self, at: Path, key: &str, known: impl Iterator<Item = &'k str> + Clone) {
        let why = fmt::from_fn(|f| match nearest(key, known.clone()) {
            Some(meant) => write!(f, "there is no such field here; did you mean {meant:?}?"),
            None => f.write_str("there is no such field here; check its spelling and indentation, or remove it"),
        });
        self.stray_key(at, ErrorType::UnknownField, "unknown-field", &why);
    }

    /// The same for a struct, which may have the key in other releases.
    #[cold]
    fn unknown_member(&mut self, at: Path, key: &str, members: &[Member]) {
        let (target, release) = (self.target, self.target.release());
        let Some(releases) = members.iter().find(|member| member.key == key).map(|member| member.releases) else {
            let known = members.iter().filter(|member| target.is_among(member.releases));
            return self.unknown_field(at, key, known.map(|member| member.key));
        };
        let why = fmt::from_fn(|f| match (releases.iter().find(|it| *it > release), releases.iter().next_back()) {
            (Some(first), _) => write!(f, "Kubernetes {first} has this field, and {release} does not; remove it"),
            (None, last) => write!(f, "Kubernetes had this field until {}; remove it", last.unwrap_or(release)),
        });
        self.stray_key(at, ErrorType::UnknownField, "unknown-field", &why);
    }

    /// Reports a key that its map holds more than once.
    pub fn check_repeat(&mut self, at: Path, entry: &Entry) {
        if entry.origin == Origin::Repeated {
            let why = "this key is written more than once, and only the last counts; keep one";
            self.stray_key(at, ErrorType::Duplicate, "duplicate-field", &why);
        }
    }

    fn stray_key(&mut self, at: Path, error_type: ErrorType, code: &'static str, why: &dyn Display) {
        match self.field_validation {
            FieldValidation::Strict => self.errors.add(at, error_type, None, why),
            FieldValidation::Warn => self.warnings.add(at, code, why),
            FieldValidation::Ignore => {}
        }
    }

    /// Reports a node that is not `wanted`, unless it is null.
    #[cold]
    pub fn mistyped(&mut self, node: &Node, at: Path, wanted: &str) {
        if !node.is_null() {
            self.lost_values = true;
            self.errors.type_invalid(at, node, node.type_mismatch(wanted));
        }
    }

    #[cold]
    fn malformed(&mut self, node: &Node, at: Path, why: impl Display) {
        self.lost_values = true;
        self.errors.of_value(|e| e.invalid(at, node, why));
    }

    pub fn record(&mut self, record: &mut dyn Record, members: &[Member], node: &Node, at: Path) {
        let Value::Map(entries) = &node.value else { return self.mistyped(node, at, MAP) };
        for entry in entries {
            let at = at.member(&entry.key);
            self.check_repeat(at, entry);
            let is_meant = |member: &&Member| member.key.eq_ignore_ascii_case(&entry.key);
            let respelled = self.ignores_case.then(|| members.iter().find(is_meant));
            match record.member(respelled.flatten().map_or(&entry.key, |member| member.key), &self.target) {
                Some(member) => member.decode(&entry.node, at, self),
                None => self.unknown_member(at, &entry.key, members),
            }
        }
    }

    /// Reads a value in which the server does not look for unknown or repeated keys.
    pub fn read_leniently<T: Decode + Default>(&mut self, node: &Node, at: Path) -> T {
        let field_validation = std::mem::replace(&mut self.field_validation, FieldValidation::Ignore);
        let value = self.read(node, at);
        self.field_validation = field_validation;
        value
    }

    fn whole_number<T: TryFrom<i64> + Default + Display>(&mut self, node: &Node, at: Path, range: [T; 2]) -> T {
        match node.value {
            Value::Int(number) if let Ok(number) = number.try_into() => return number,
            Value::Int(_) | Value::Float(_) => {
                self.lost_values = true;
                self.errors.type_invalid(
                    at,
                    node,
                    format_args!("use a whole number from {} to {}", range[0], range[1]),
                );
            }
            _ => self.mistyped(node, at, WHOLE_NUMBER),
        }
        T::default()
    }

    /// Reads a value that is written as a string of some syntax.
    fn parsed<T: Default>(&mut self, node: &Node, at: Path, parse: fn(&str) -> Option<T>, hint: &str) -> T {
        match node.as_str().map(parse) {
            Some(Some(value)) => return value,
            Some(None) => self.malformed(node, at, hint),
            None => self.mistyped(node, at, STRING),
        }
        T::default()
    }
}

impl Node<'_> {
    /// Says that this is not `wanted`, which is worded as the constants below are, and how to mend the usual slips.
    pub fn type_mismatch(&self, wanted: &str) -> impl Display {
        let mend = match (wanted, &self.value) {
            (STRING, Value::Bool(_)) => "; put it in quotes (YAML reads yes, no, on, off, y and n as booleans too)",
            (STRING, Value::Int(_) | Value::Float(_)) => "; put it in quotes",
            (BOOLEAN, Value::String(text)) if text.parse::<bool>().is_ok() => "; remove the quotes",
            (WHOLE_NUMBER | NUMBER, Value::String(text)) if text.parse::<f64>().is_ok() => "; remove the quotes",
            (_, Value::Null) => "",
            (LIST, _) => "; start each item with '- '",
            (MAP, Value::List(_)) => "; write its keys without '- '",
            _ => "",
        };
        fmt::from_fn(move |f| write!(f, "must be {wanted}, not {}{mend}", self.value.describe()))
    }
}

const STRING: &str = "a string";
const BOOLEAN: &str = "true or false";
const WHOLE_NUMBER: &str = "a whole number";
const NUMBER: &str = "a number";
const LIST: &str = "a list";
const MAP: &str = "a map";

impl Decode for String {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        match node.as_str() {
            Some(text) => *self = text.to_owned(),
            None => decoder.mistyped(node, at, STRING),
        }
    }
}

impl Decode for bool {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        match node.value {
            Value::Bool(value) => *self = value,
            _ => decoder.mistyped(node, at, BOOLEAN),
        }
    }
}

impl Decode for i32 {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        *self = decoder.whole_number(node, at, [Self::MIN, Self::MAX]);
    }
}

impl Decode for i64 {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        *self = decoder.whole_number(node, at, [Self::MIN, Self::MAX]);
    }
}

impl Decode for f64 {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        match node.value {
            Value::Int(number) => *self = number as Self,
            Value::Float(number) => *self = number,
            _ => decoder.mistyped(node, at, NUMBER),
        }
    }
}

impl Decode for IntOrString {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        match &node.value {
            Value::String(text) => *self = Self::from(&**text),
            Value::Int(_) | Value::Float(_) => *self = Self::Int(decoder.read(node, at)),
            _ => decoder.mistyped(node, at, "a whole number or a string"),
        }
    }
}

impl Decode for Quantity {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        let quantity = match &node.value {
            Value::String(text) => Self::parse(text.trim_matches(' ')),
            Value::Int(number) => Some(Self::from_units(*number)),
            Value::Float(number) => Self::parse(&number.to_string()),
            _ => return decoder.mistyped(node, at, "a quantity such as 2, \"100m\" or \"1Gi\""),
        };
        match quantity {
            Some(quantity) => *self = quantity,
            None => decoder.malformed(
                node,
                at,
                "use a number, alone or with m, k, M, G, T, Ki, Mi, Gi or Ti right after it",
            ),
        }
    }
}

impl Decode for Time {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        *self = decoder.parsed(node, at, Self::parse, "write a time like \"2025-01-31T08:00:00Z\"");
    }
}

impl Decode for MicroTime {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        let hint = "write a time with six decimals, like \"2025-01-31T08:00:00.000000Z\"";
        *self = decoder.parsed(node, at, Self::parse, hint);
    }
}

impl Base64 {
    /// As the server reads it: padding is needed, and line breaks and stray final bits are not minded.
    pub fn parse(text: &str) -> Option<Self> {
        const BASE64: GeneralPurpose =
            GeneralPurpose::new(&alphabet::STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));
        BASE64.decode(text.replace(['\r', '\n'], "")).ok().map(Self)
    }
}

impl Decode for Base64 {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        // The server also takes bytes as a list of numbers.
        if let Value::List(items) = &node.value {
            self.0 = at.each(items).map(|(at, item)| decoder.whole_number(item, at, [u8::MIN, u8::MAX])).collect();
        } else {
            *self = decoder.parsed(node, at, Self::parse, "is not base64; encode it, with its '=' padding");
        }
    }
}

impl Decode for Json {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        *self = match &node.value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Int(number) => (*number).into(),
            Value::Float(number) => (*number).into(),
            Value::String(text) => (**text).into(),
            Value::List(_) => Self::Array(decoder.read(node, at)),
            Value::Map(entries) => {
                let member = |entry: &Entry| {
                    let at = at.member(&entry.key);
                    decoder.check_repeat(at, entry);
                    (entry.key.to_string(), decoder.read(&entry.node, at))
                };
                Self::Object(entries.iter().map(member).collect())
            }
        };
    }
}

impl Decode for SchemaOrList {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        // The server takes any scalar for an empty list.
        match node.value {
            Value::Map(_) => *self = Self::Schema(decoder.read_leniently(node, at)),
            Value::List(_) => *self = Self::List(decoder.read_leniently(node, at)),
            _ => {}
        }
    }
}

impl Decode for SchemaOrBool {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        match node.value {
            Value::Map(_) => *self = Self::Schema(decoder.read_leniently(node, at)),
            Value::Bool(value) => *self = Self::Bool(value),
            _ => decoder.mistyped(node, at, "a schema, true or false"),
        }
    }
}

impl<T: Decode + Default> Decode for Option<T> {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        if !node.is_null() {
            self.insert(T::default()).decode(node, at, decoder);
        }
    }
}

impl<T: Decode> Decode for Box<T> {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        if decoder.has_room_for::<T>(1, at) {
            (**self).decode(node, at, decoder);
        }
    }
}

impl<T: Decode + Default> Decode for Vec<T> {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        let Value::List(items) = &node.value else { return decoder.mistyped(node, at, LIST) };
        if !decoder.has_room_for::<T>(items.len(), at) {
            return;
        }
        self.reserve_exact(items.len());
        for (at, item) in at.each(items) {
            if !decoder.is_out_of_room() {
                self.push_mut(T::default()).decode(item, at, decoder);
            }
        }
    }
}

impl<T: Decode + Default> Decode for Map<T> {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        let Value::Map(entries) = &node.value else { return decoder.mistyped(node, at, MAP) };
        // The nodes of a B-tree have room for 11, and may be half empty.
        if !decoder.has_room_for::<T>((entries.len() * 2).max(11), at) {
            return;
        }
        for entry in entries {
            if decoder.is_out_of_room() {
                return;
            }
            let at = at.key(&entry.key);
            decoder.check_repeat(at, entry);
            self.insert(String::from(&*entry.key), decoder.read(&entry.node, at));
        }
    }
}

impl<C: Decode> Decode for Given<C> {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        self.given = !node.is_null();
        self.items.decode(node, at, decoder);
    }
}
