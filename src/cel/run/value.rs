//! The values of a run. Those of the object are read in place.

use std::{cmp::Ordering, net::IpAddr, ops::Deref, sync::Arc};

use base64::{
    Engine,
    alphabet::URL_SAFE,
    engine::{GeneralPurpose, general_purpose::PAD},
};
use ipnet::IpNet;

use super::{Failure, List, Map, Meter, Outcome};
use crate::{
    cel::{
        Form, ListType, Shape,
        library::{Amount, FORMAT_NAME, IMAGE_NAME, NamedFormat, URL_NAME, time},
        types::Type,
    },
    manifest::{Node, Value as Json},
    model::Moment,
    pattern::Pattern,
};

const BYTES: GeneralPurpose = GeneralPurpose::new(&URL_SAFE, PAD.with_decode_allow_trailing_bits(true));

#[derive(Clone)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Text<'a>),
    Bytes(Arc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Moment),
    Type(&'static str),
    Optional(Option<Arc<Self>>),
    List(List<'a>),
    Map(Map<'a>),
    /// A constant string that is used as a regular expression, and its size.
    Pattern(&'a Pattern, usize),
    /// Text that is known to be a URL.
    Url(Text<'a>),
    /// Text that is known to be an image reference.
    Image(Text<'a>),
    Ip(IpAddr),
    Cidr(IpNet),
    Quantity(Arc<Amount>),
    Semver(Arc<semver::Version>),
    Format(&'static NamedFormat),
}

#[derive(Clone)]
pub enum Text<'a> {
    Borrowed(&'a str),
    Shared(Arc<str>),
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Shared(text) => text,
        }
    }
}

impl<'a> Value<'a> {
    /// A node of a [sorted](crate::manifest::sorted) tree, as its shape types it.
    #[inline]
    pub fn read(node: &'a Node<'a>, shape: &'a Shape, meter: &mut Meter) -> Outcome<Self> {
        meter.work(1)?;
        let value = match (&node.value, &shape.form) {
            (Json::Map(_) | Json::List(_) | Json::Bool(_), Form::IntOrString) => None,
            (Json::Map(_), _) => return Ok(Self::Map(Map::Data(node, shape))),
            (Json::List(items), _) => return Ok(Self::List(List::Data(items, shape))),
            (Json::Bool(value), _) => return Ok(Self::Bool(*value)),
            (Json::String(text), form @ (Form::Bytes | Form::Duration | Form::Date | Form::Timestamp)) => {
                Self::parse(text, form, meter)?
            }
            (Json::String(text), _) => return Ok(Self::from(&**text)),
            (Json::Null, _) => shape.nullable.then_some(Self::Null),
            (Json::Int(number), Form::Double) => Some(Self::Double(*number as f64)),
            (Json::Int(number), _) => Some(Self::Int(*number)),
            (Json::Float(number), form) => {
                matches!(form, Form::Double | Form::Untyped).then_some(Self::Double(*number))
            }
        };
        value.ok_or_else(|| Failure::error("it reads a value that does not fit its schema"))
    }

    /// A string whose format makes another type of it.
    #[cold]
    fn parse(text: &str, form: &Form, meter: &mut Meter) -> Outcome<Option<Self>> {
        if let Form::Bytes = form {
            meter.allocate(text.len())?;
            // The server checks such a value in one alphabet, and decodes it in the other.
            return Ok(BYTES.decode(text).ok().map(|bytes| Self::Bytes(bytes.into())));
        }
        meter.work(text.len())?;
        Ok(match form {
            Form::Duration => time::parse_duration(text).map(Self::Duration),
            Form::Date => Moment::parse_date(text).map(Self::Timestamp),
            _ => Moment::parse(text).map(Self::Timestamp),
        })
    }

    pub fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Arc::new))
    }

    /// A copy that spares the threads which share a program from counting references to its strings and lists.
    #[inline]
    pub fn borrowed(&'a self) -> Self {
        match self {
            Self::String(text) => Self::String(Text::Borrowed(text)),
            Self::List(List::Built(items, ListType::Atomic)) => Self::List(List::Constant(items)),
            other => other.clone(),
        }
    }

    /// What `size()` and the cost of a call count.
    pub fn size(&self) -> usize {
        match self {
            Self::String(text) => text.chars().count(),
            Self::Pattern(_, size) => *size,
            Self::Bytes(bytes) => bytes.len(),
            Self::List(list) => list.len(),
            Self::Map(map) => map.len(),
            Self::Optional(Some(value)) => value.size(),
            _ => 1,
        }
    }

    /// The bytes that a function may have to read.
    #[inline]
    pub fn text_len(&self) -> usize {
        match self {
            Self::String(text) | Self::Url(text) | Self::Image(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::Pattern(_, size) => *size,
            Self::Semver(version) => version.pre.len(),
            Self::Optional(Some(value)) => value.text_len(),
            _ => 0,
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::String(_) | Self::Pattern(..) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            Self::Type(_) => "type",
            Self::Optional(_) => "optional_type",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Url(_) => URL_NAME,
            Self::Image(_) => IMAGE_NAME,
            Self::Ip(_) => "net.IP",
            Self::Cidr(_) => "net.CIDR",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Semver(_) => "kubernetes.Semver",
            Self::Format(_) => FORMAT_NAME,
        }
    }

    /// Whether an overload with such a parameter is for this value. Items are left to the function.
    pub fn fits(&self, parameter: &Type) -> bool {
        match (self, parameter) {
            (_, Type::Opaque(name)) => self.type_name() == *name,
            (Self::Optional(Some(value)), Type::Optional(parameter)) => value.fits(parameter),
            (_, Type::Dyn | Type::Parameter(_))
            | (Self::Null, Type::Null)
            | (Self::Bool(_), Type::Bool)
            | (Self::Int(_), Type::Int)
            | (Self::Uint(_), Type::Uint)
            | (Self::Double(_), Type::Double)
            | (Self::String(_) | Self::Pattern(..), Type::String)
            | (Self::Bytes(_), Type::Bytes)
            | (Self::Duration(_), Type::Duration)
            | (Self::Timestamp(_), Type::Timestamp)
            | (Self::Optional(None), Type::Optional(_))
            | (Self::List(_), Type::List(_))
            | (Self::Map(_), Type::Map(_)) => true,
            _ => false,
        }
    }

    /// The order of two scalars, if they have one. Numbers of any type compare by value.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::String(one), Self::String(other)) => Some(str::cmp(one, other)),
            (Self::Int(one), Self::Int(other)) | (Self::Duration(one), Self::Duration(other)) => Some(one.cmp(other)),
            (Self::Bool(one), Self::Bool(other)) => Some(one.cmp(other)),
            (Self::Bytes(one), Self::Bytes(other)) => Some(one.cmp(other)),
            (Self::Timestamp(one), Self::Timestamp(other)) => Some(one.unix().cmp(&other.unix())),
            (Self::Double(_), _) | (_, Self::Double(_)) => self.as_double()?.partial_cmp(&other.as_double()?),
            _ => Some(self.as_whole()?.cmp(&other.as_whole()?)),
        }
    }

    pub fn as_double(&self) -> Option<f64> {
        match self {
            Self::Double(number) => Some(*number),
            _ => self.as_whole().map(|number| number as f64),
        }
    }

    /// A number of any type that has no fraction.
    pub fn as_whole(&self) -> Option<i128> {
        match self {
            Self::Int(number) => Some((*number).into()),
            Self::Uint(number) => Some((*number).into()),
            Self::Double(number) if number.fract() == 0.0 => Some(*number as i128),
            _ => None,
        }
    }
}

impl From<bool> for Value<'_> {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<usize> for Value<'_> {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::String(Text::Borrowed(text))
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::String(Text::Shared(text.into()))
    }
}
