//! Every operator and function of any release: what it needs, its types, its cost and its work.

mod authorizer;
mod conversions;
mod encodings;
mod images;
mod json_patch;
mod kyverno;
mod list_extension;
mod lists;
mod math;
mod named_formats;
mod network;
mod operators;
mod optionals;
mod patterns;
mod quantities;
mod regex_extension;
mod resources;
mod strings;
pub mod template;
pub mod time;
mod urls;
mod versions;

use std::{
    cmp::Ordering,
    collections::BTreeMap,
    net::IpAddr,
    sync::{Arc, LazyLock},
};

pub use authorizer::{AUTHORIZER, RESOURCE_CHECK};
pub use conversions::text_of;
pub use images::IMAGE_NAME;
pub use json_patch::ESCAPE_KEY;
pub use kyverno::LENIENT_OR_VALUE;
pub use list_extension::sorted_by_key;
pub use lists::ORDERED;
pub use named_formats::{FORMAT_NAME, NamedFormat};
pub use quantities::{Amount, QUANTITY};
pub use resources::Lookup;
pub use urls::URL_NAME;

use super::{
    cost::Cost,
    need::Need,
    run::{Failure, List, Map, Meter, Outcome, Value},
    types::Type,
};
use crate::{model::Moment, release::Feature};

/// What nearly every file of functions needs.
mod prelude {
    pub(super) use super::{A, Arguments, B, Overload, Preparation, function, method};
    pub(super) use crate::cel::{
        cost::Cost,
        need::Need,
        run::{Failure, Meter, Outcome, Value},
        types::{
            Type::{self, Bool, Bytes, Double, Duration, Dyn, Int, String as Str, Timestamp, Uint},
            list, map, optional,
        },
    };
    pub(super) use crate::release::Feature;
}

const A: Type = Type::Parameter(0);
const B: Type = Type::Parameter(1);

/// Whose CEL an expression is written in.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Dialect {
    #[default]
    Kubernetes,
    /// It has the libraries of Kubernetes, and its own.
    Kyverno,
    /// The lookups of a namespaced policy take no namespace.
    NamespacedKyverno,
}

type Table = LazyLock<BTreeMap<&'static str, Vec<Overload>>>;

static KYVERNO: Table = LazyLock::new(|| {
    by_name([
        encodings::overloads(),
        images::overloads(),
        kyverno::overloads(),
        math::overloads(),
        regex_extension::overloads(),
    ])
});
static CLUSTER_LOOKUPS: Table = LazyLock::new(|| by_name([resources::overloads(false)]));
static NAMESPACED_LOOKUPS: Table = LazyLock::new(|| by_name([resources::overloads(true)]));

static KUBERNETES: Table = LazyLock::new(|| {
    let library = |feature, overloads: Vec<Overload>| -> Vec<_> {
        overloads.into_iter().map(|overload| overload.needs(Need::Library(feature))).collect()
    };
    by_name([
        operators::overloads(),
        conversions::overloads(),
        strings::overloads(),
        lists::overloads(),
        patterns::overloads(),
        time::overloads(),
        optionals::overloads(),
        urls::overloads(),
        quantities::overloads(),
        library(Feature::CelNetworkLibrary, network::overloads()),
        library(Feature::CelFormatLibrary, named_formats::overloads()),
        library(Feature::CelSemverLibrary, versions::overloads()),
        library(Feature::CelListExtension, list_extension::overloads()),
        authorizer::overloads(),
        json_patch::overloads(),
    ])
});

fn by_name<const N: usize>(parts: [Vec<Overload>; N]) -> BTreeMap<&'static str, Vec<Overload>> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    parts.into_iter().flatten().for_each(|overload| by_name.entry(overload.name).or_default().push(overload));
    by_name
}

type Implementation = dyn for<'c, 'a> Fn(Arguments<'c, 'a>) -> Outcome<Value<'a>> + Send + Sync;

pub struct Overload {
    name: &'static str,
    pub is_method: bool,
    /// A method's receiver is the first.
    pub parameters: Vec<Type<'static>>,
    result: Type<'static>,
    pub need: Need,
    pub cost: Cost,
    pub preparation: Preparation,
    /// It also runs on dynamic values that fit no overload.
    is_last_resort: bool,
    run: Box<Implementation>,
}

/// What the checker does for a function beyond checking its types.
#[derive(Clone, Copy)]
pub enum Preparation {
    None,
    /// Converts a constant at once, and refuses one that does not convert.
    Conversion,
    /// Compiles a constant second argument as a regular expression.
    Pattern,
    /// Has the second argument evaluated only if it is needed.
    Fallback {
        unwraps: bool,
    },
    /// Has it answered by the code that started the run.
    Lookup(Lookup),
}

impl Dialect {
    pub(super) fn overloads(self, name: &str) -> impl Iterator<Item = &'static Overload> {
        self.tables().filter_map(move |table| table.get(name)).flatten()
    }

    pub(super) fn declares(self, name: &str) -> bool {
        self.overloads(name).next().is_some()
    }

    pub(super) fn names<'a>(self) -> impl Iterator<Item = &'a str> {
        self.tables().flat_map(|table| table.keys()).map(|name| &**name)
    }

    fn tables(self) -> impl Iterator<Item = &'static Table> {
        let own = match self {
            Self::Kubernetes => None,
            Self::Kyverno => Some([&KYVERNO, &CLUSTER_LOOKUPS]),
            Self::NamespacedKyverno => Some([&KYVERNO, &NAMESPACED_LOOKUPS]),
        };
        std::iter::once(&KUBERNETES).chain(own.into_iter().flatten())
    }
}

/// Runs the overload that the arguments are for.
pub fn call<'a>(overloads: &[&Overload], arguments: &[Value<'a>], meter: &mut Meter) -> Outcome<Value<'a>> {
    let fits = |overload: &&&Overload| arguments.iter().zip(&overload.parameters).all(|(value, ty)| value.fits(ty));
    let last_resort = || overloads.iter().find(|overload| overload.is_last_resort);
    let (overload, cost) = match overloads {
        [only] => (only, only.cost.of_call(arguments)),
        // The server does not look up the price of a call that is settled only now.
        _ => (overloads.iter().find(fits).or_else(last_resort).ok_or(Failure::MISMATCH)?, 0),
    };
    meter.charge(cost)?;
    meter.scan(arguments.iter().map(Value::text_len).sum())?;
    (overload.run)(Arguments { arguments, meter })
}

/// A function that is only declared, until [`Overload::runs`] gives it its work.
fn function(name: &'static str, parameters: impl Into<Vec<Type<'static>>>, result: Type<'static>) -> Overload {
    Overload {
        name,
        is_method: false,
        parameters: parameters.into(),
        result,
        need: Need::Nothing,
        cost: Cost::Unit,
        preparation: Preparation::None,
        is_last_resort: false,
        run: Box::new(|_| Err(Failure::MISMATCH)),
    }
}

fn method(name: &'static str, parameters: impl Into<Vec<Type<'static>>>, result: Type<'static>) -> Overload {
    Overload { is_method: true, ..function(name, parameters, result) }
}

impl Overload {
    /// The type of a call with such arguments, if it takes them.
    pub fn result_for<'s>(&self, arguments: &[Type<'s>]) -> Option<Type<'s>> {
        let mut bindings = [Type::Free, Type::Free];
        let takes_all = self.parameters.len() == arguments.len()
            && self.parameters.iter().zip(arguments).all(|(ty, argument)| ty.takes(argument, &mut bindings));
        takes_all.then(|| self.result.bound(&bindings))
    }

    #[inline]
    pub fn is_negation(&self) -> bool {
        self.name == cel::common::ast::operators::LOGICAL_NOT
    }

    fn needs(self, need: Need) -> Self {
        Self { need, ..self }
    }

    fn costs(self, cost: Cost) -> Self {
        Self { cost, ..self }
    }

    fn prepared(self, preparation: Preparation) -> Self {
        Self { preparation, ..self }
    }

    fn last_resort(self) -> Self {
        Self { is_last_resort: true, ..self }
    }

    /// For a function whose answer cannot be known here.
    fn unanswered(self, why: &'static str) -> Self {
        self.runs(move |_| Err(Failure::Unsupported(why)))
    }

    fn runs(self, run: impl for<'c, 'a> Fn(Arguments<'c, 'a>) -> Outcome<Value<'a>> + Send + Sync + 'static) -> Self {
        Self { run: Box::new(run), ..self }
    }
}

/// The arguments of a call. A dynamic value may have any type, so asking for one can fail.
struct Arguments<'c, 'a> {
    arguments: &'c [Value<'a>],
    meter: &'c mut Meter,
}

macro_rules! argument_readers {
    ($($name:ident: $variant:ident -> $type:ty;)*) => {$(
        fn $name(&self, index: usize) -> Outcome<&'c $type> {
            match self.arguments.get(index) {
                Some(Value::$variant(value)) => Ok(value),
                _ => Err(Failure::MISMATCH),
            }
        }
    )*};
}

impl<'c, 'a> Arguments<'c, 'a> {
    argument_readers! {
        bool: Bool -> bool;
        int: Int -> i64;
        double: Double -> f64;
        text: String -> str;
        bytes: Bytes -> [u8];
        duration: Duration -> i64;
        timestamp: Timestamp -> Moment;
        optional: Optional -> Option<Arc<Value<'a>>>;
        list: List -> List<'a>;
        map: Map -> Map<'a>;
        url: Url -> str;
        image: Image -> str;
        ip: Ip -> IpAddr;
        cidr: Cidr -> ipnet::IpNet;
        amount: Quantity -> Amount;
        semver: Semver -> semver::Version;
        format: Format -> NamedFormat;
    }

    fn value(&self, index: usize) -> Outcome<&'c Value<'a>> {
        self.arguments.get(index).ok_or(Failure::MISMATCH)
    }

    /// A last argument that may be left out.
    fn int_if_given(&self, index: usize) -> Outcome<Option<i64>> {
        self.arguments.get(index).map(|_| self.int(index).copied()).transpose()
    }

    fn text_or_empty(&self, index: usize) -> Outcome<&'c str> {
        self.arguments.get(index).map_or(Ok(""), |_| self.text(index))
    }

    /// The most results that are wanted. A negative number, like none, asks for all.
    fn limit(&self, index: usize) -> Outcome<usize> {
        Ok(self.int_if_given(index)?.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX))
    }
}

/// `isGreaterThan`, `isLessThan` and `compareTo` of a type.
fn comparisons(ty: Type<'static>, order: fn(Arguments) -> Outcome<Ordering>) -> [Overload; 3] {
    let compare = |name, result| method(name, [ty.clone(), ty.clone()], result);
    [
        compare("isGreaterThan", Type::Bool).runs(move |call| Ok(order(call)?.is_gt().into())),
        compare("isLessThan", Type::Bool).runs(move |call| Ok(order(call)?.is_lt().into())),
        compare("compareTo", Type::Int).runs(move |call| Ok(Value::Int(order(call)? as i64))),
    ]
}
