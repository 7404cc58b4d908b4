//! A checked expression: names are resolved, macros recognized, and constants built once.

use super::{
    library::{Lookup, Overload},
    properties::Property,
    run::Value,
};
use crate::pattern::Pattern;

pub struct Expr {
    pub op: Op,
    pub sort: Sort,
}

/// As much of an expression's type as its estimated cost depends on.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    /// Of a fixed size.
    Scalar,
    OptionalScalar,
    /// A type of a library, by its name.
    Opaque(&'static str),
    List {
        of_text: bool,
    },
    /// A map or an object.
    Keyed,
    Other,
}

pub enum Op {
    Literal(Value<'static>),
    /// An expression of constants, and its value.
    Folded(Value<'static>, Box<Expr>),
    /// A constant that is used as a regular expression.
    Pattern(Box<Pattern>, Box<Expr>),
    /// A declared variable, by name.
    Global(&'static str),
    /// A macro's variable, counted from the innermost.
    Local(usize),
    Select(Box<Expr>, Property, Access),
    /// The overloads that the types allow, and the arguments. A receiver is the first.
    Call(Vec<&'static Overload>, Vec<Expr>),
    /// A question about other objects, and its arguments.
    Lookup(Lookup, Vec<Expr>),
    /// `&&`, for which `false` is decisive, or `||`.
    Logic {
        decisive: bool,
        terms: Vec<Expr>,
    },
    Conditional(Box<[Expr; 3]>),
    /// `orValue`, which unwraps, or `or`.
    Fallback {
        unwraps: bool,
        options: Box<[Expr; 2]>,
    },
    List(Vec<Item>),
    Map(Vec<(Expr, Item)>),
    /// Its name and its fields.
    Struct(String, Vec<(String, Item)>),
    Loop(Box<Loop>),
    /// A value, and an expression that has it as a variable.
    Bind(Binding, Box<[Expr; 2]>),
    /// Only in a program that is compiled to be run beside others.
    Shared(Box<SharedPart>),
}

/// A part whose value is worked out once for all the expressions that have it.
pub struct SharedPart {
    pub fingerprint: Fingerprint,
    /// The one field of `variables` that it names.
    pub variable: Option<String>,
    pub expr: Expr,
}

/// What an expression is, wherever it stands.
#[derive(Clone, Copy)]
pub struct Fingerprint {
    pub(super) hash: u64,
    /// Its value differs between the bindings of a request.
    pub(super) reads_params: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// `a.b`
    Value,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Presence,
}

/// A value in a list or map literal.
pub struct Item {
    pub value: Expr,
    /// Written with `?`: left out when it has no value.
    pub is_optional: bool,
}

pub struct Loop {
    pub gives: Gives,
    pub range: Expr,
    /// With two variables, the first is the index or key, and the second the item or value.
    pub has_two_variables: bool,
    pub filter: Option<Expr>,
    pub body: Expr,
}

/// What a loop makes of the values of its body.
#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    All,
    Exists,
    ExistsOne,
    List,
    /// The items, in the order of these values.
    Sorted,
    /// A map from the first variable.
    Map,
    /// One map of all their entries.
    Entries,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    /// `cel.bind`
    Plain,
    OptMap,
    OptFlatMap,
}

impl Expr {
    /// About how much memory it takes, with its share of what holds it and without its operands.
    pub fn own_bytes(&self) -> usize {
        2 * size_of::<Self>()
            + match &self.op {
                Op::Literal(value) | Op::Folded(value, _) => size_of::<Value>() + value.text_len(),
                Op::Select(_, property, _) => 2 * property.written().len(),
                Op::Call(overloads, _) => size_of_val(&overloads[..]),
                _ => 0,
            }
    }

    pub fn constant(&self) -> Option<&Value<'static>> {
        match &self.op {
            Op::Literal(value) | Op::Folded(value, _) => Some(value),
            _ => None,
        }
    }
}
