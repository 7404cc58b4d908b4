//! The functions of templates: Go's own, the common ones of Sprig, and Argo CD's.

use std::ops::RangeInclusive;

use base64::{Engine, prelude::BASE64_STANDARD};
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, SHA256};

use super::{
    super::{
        error::{SetError, refused, unsupported},
        names,
        value::{GoValue, Parameters},
    },
    arguments::{TemplateArguments, check_size},
    formatting::{escape_html, hex_digest, indent, join, print, printf, quote, spaced, title},
    operations::{
        Returned, among, base, clean, cut, decode_base64, dict_entry, dig, divide, equals_any, extension, fold,
        from_yaml, index, keep_keys, kind, length, list, merge, ok, or_nil, order, pluck, replace, replace_matches,
        set, slice, slugify, sort, split, to_yaml, truncate, unique, until,
    },
};

/// The name, how many arguments it takes, and what it does.
pub type TemplateFunction = (&'static str, RangeInclusive<usize>, fn(TemplateArguments) -> Returned);

const ANY: usize = usize::MAX;

static FUNCTIONS: &[TemplateFunction] = &[
    // Go's own. The caller of `and` and `or` stops at the argument that decides.
    ("and", 1..=ANY, |a| Ok(a.last().clone())),
    ("or", 1..=ANY, |a| Ok(a.last().clone())),
    ("not", 1..=1, |a| ok(a.value(0).is_empty())),
    ("eq", 2..=ANY, |a| ok(equals_any(a)?)),
    ("ne", 2..=2, |a| ok(!equals_any(a)?)),
    ("lt", 2..=2, |a| ok(order(a.value(0), a.value(1))?.is_lt())),
    ("le", 2..=2, |a| ok(order(a.value(0), a.value(1))?.is_le())),
    ("gt", 2..=2, |a| ok(order(a.value(0), a.value(1))?.is_gt())),
    ("ge", 2..=2, |a| ok(order(a.value(0), a.value(1))?.is_ge())),
    ("len", 1..=1, length),
    ("index", 1..=ANY, |a| a.0[1..].iter().try_fold(a.present(0)?.clone(), index)),
    ("print", 0..=ANY, |a| ok(print(a.0))),
    ("println", 0..=ANY, |a| ok(spaced(a.0.iter().map(GoValue::to_string)) + "\n")),
    ("printf", 1..=ANY, |a| ok(printf(a)?)),
    // Argo CD's.
    ("normalize", 1..=1, |a| ok(names::normalize(a.text(0)?))),
    ("slugify", 1..=3, slugify),
    ("toYaml", 1..=1, to_yaml),
    ("fromYaml", 1..=1, |a| from_yaml(a.text(0)?, Parameters::new().into())),
    ("fromYamlArray", 1..=1, |a| from_yaml(a.text(0)?, GoValue::List([].into()))),
    // Sprig: choices.
    ("default", 1..=ANY, |a| Ok(a.value(usize::from(!a.value(1).is_empty())).clone())),
    ("empty", 1..=1, |a| ok(a.value(0).is_empty())),
    ("coalesce", 0..=ANY, |a| Ok(or_nil(a.0.iter().find(|value| !value.is_empty())))),
    ("all", 0..=ANY, |a| ok(!a.0.iter().any(GoValue::is_empty))),
    ("any", 0..=ANY, |a| ok(!a.0.iter().all(GoValue::is_empty))),
    ("ternary", 3..=3, |a| Ok(a.value(usize::from(!a.flag(2)?)).clone())),
    ("fail", 1..=1, |a| refused(format!("{:.300}", a.text(0)?))),
    ("kindIs", 2..=2, |a| ok(a.text(0)? == kind(a.value(1)))),
    ("kindOf", 1..=1, |a| ok(kind(a.value(0)))),
    ("deepEqual", 2..=2, |a| ok(a.value(0) == a.value(1))),
    // Sprig: strings.
    ("lower", 1..=1, |a| ok(a.text(0)?.to_lowercase())),
    ("upper", 1..=1, |a| ok(a.text(0)?.to_uppercase())),
    ("title", 1..=1, |a| ok(title(a.text(0)?))),
    ("trim", 1..=1, |a| ok(a.text(0)?.trim())),
    ("trimAll", 2..=2, |a| ok(a.text(1)?.trim_matches(among(a.text(0)?)))),
    ("trimPrefix", 2..=2, |a| ok(a.text(1)?.strip_prefix(a.text(0)?).unwrap_or(a.text(1)?))),
    ("trimSuffix", 2..=2, |a| ok(a.text(1)?.strip_suffix(a.text(0)?).unwrap_or(a.text(1)?))),
    ("nospace", 1..=1, |a| ok(a.text(0)?.replace(char::is_whitespace, ""))),
    ("contains", 2..=2, |a| ok(a.text(1)?.contains(a.text(0)?))),
    ("hasPrefix", 2..=2, |a| ok(a.text(1)?.starts_with(a.text(0)?))),
    ("hasSuffix", 2..=2, |a| ok(a.text(1)?.ends_with(a.text(0)?))),
    ("replace", 3..=3, replace),
    ("repeat", 2..=2, |a| check_size(a.count(0)?, a.text(1)?.len()).and_then(|()| ok(a.text(1)?.repeat(a.count(0)?)))),
    ("trunc", 2..=2, truncate),
    ("substr", 3..=3, |a| cut(a.text(2)?, a.int(0)?.max(0) as usize, usize::try_from(a.int(1)?).unwrap_or(ANY))),
    ("cat", 0..=ANY, |a| ok(spaced(a.texts()))),
    ("quote", 0..=ANY, |a| ok(spaced(a.texts().map(|text| quote(&text))))),
    ("squote", 0..=ANY, |a| ok(spaced(a.texts().map(|text| format!("'{text}'"))))),
    ("indent", 2..=2, |a| ok(indent(a)?)),
    ("nindent", 2..=2, |a| ok(format!("\n{}", indent(a)?))),
    ("join", 2..=2, |a| ok(join(a)?)),
    ("splitList", 2..=2, |a| Ok(GoValue::list(split(a)?))),
    ("split", 2..=2, |a| Ok(GoValue::string_map(&(0..).map(|at| format!("_{at}")).zip(split(a)?).collect()))),
    ("base", 1..=1, |a| ok(base(a.text(0)?))),
    ("dir", 1..=1, |a| ok(clean(a.text(0)?.trim_end_matches(|letter| letter != '/')))),
    ("clean", 1..=1, |a| ok(clean(a.text(0)?))),
    ("ext", 1..=1, |a| ok(extension(a.text(0)?))),
    ("regexMatch", 2..=2, |a| ok(a.regex(0)?.is_match(a.text(1)?))),
    ("regexFind", 2..=2, |a| ok(a.regex(0)?.find(a.text(1)?).map_or("", |found| found.as_str()))),
    ("regexReplaceAll", 3..=3, |a| replace_matches(a, a.text(2)?)),
    ("regexReplaceAllLiteral", 3..=3, |a| replace_matches(a, &a.text(2)?.replace('$', "$$"))),
    // Sprig: encodings.
    ("toString", 1..=1, |a| ok(a.value(0).to_string())),
    ("toJson", 1..=1, |a| ok(escape_html(&a.value(0).to_json().to_string()))),
    ("toPrettyJson", 1..=1, |a| ok(escape_html(&format!("{:#}", a.value(0).to_json())))),
    ("toRawJson", 1..=1, |a| ok(a.value(0).to_json().to_string())),
    ("fromJson", 1..=1, |a| ok(&serde_json::from_str::<serde_json::Value>(a.text(0)?).unwrap_or_default())),
    ("b64enc", 1..=1, |a| ok(BASE64_STANDARD.encode(a.text(0)?))),
    ("b64dec", 1..=1, decode_base64),
    ("sha1sum", 1..=1, |a| ok(hex_digest(&SHA1_FOR_LEGACY_USE_ONLY, a.text(0)?))),
    ("sha256sum", 1..=1, |a| ok(hex_digest(&SHA256, a.text(0)?))),
    // Sprig: integers.
    ("int", 1..=1, |a| fold(a, i64::wrapping_add)),
    ("int64", 1..=1, |a| fold(a, i64::wrapping_add)),
    ("atoi", 1..=1, |a| ok(a.text(0)?.parse().unwrap_or(0_i64))),
    ("add", 0..=ANY, |a| fold(a, i64::wrapping_add)),
    ("add1", 1..=1, |a| ok(a.numbers().fold(1, i64::wrapping_add))),
    ("sub", 2..=2, |a| fold(a, i64::wrapping_sub)),
    ("mul", 1..=ANY, |a| fold(a, i64::wrapping_mul)),
    ("div", 2..=2, |a| divide(a, i64::wrapping_div)),
    ("mod", 2..=2, |a| divide(a, i64::wrapping_rem)),
    ("max", 1..=ANY, |a| fold(a, i64::max)),
    ("min", 1..=ANY, |a| fold(a, i64::min)),
    ("until", 1..=1, until),
    // Sprig: lists.
    ("list", 0..=ANY, |a| list(a.0)),
    ("first", 1..=1, |a| Ok(or_nil(a.list(0)?.first()))),
    ("last", 1..=1, |a| Ok(or_nil(a.list(0)?.last()))),
    ("rest", 1..=1, |a| list(a.list(0)?.iter().skip(1))),
    ("initial", 1..=1, |a| list(a.list(0)?.iter().rev().skip(1).rev())),
    ("reverse", 1..=1, |a| list(a.list(0)?.iter().rev())),
    ("append", 2..=2, |a| list(a.list(0)?.iter().chain([a.value(1)]))),
    ("prepend", 2..=2, |a| list([a.value(1)].into_iter().chain(a.list(0)?))),
    ("concat", 0..=ANY, |a| list(&(0..a.0.len()).map(|at| a.list(at)).collect::<Result<Vec<_>, _>>()?.concat())),
    ("compact", 1..=1, |a| list(a.list(0)?.iter().filter(|item| !item.is_empty()))),
    ("without", 1..=ANY, |a| list(a.list(0)?.iter().filter(|item| !a.0[1..].contains(item)))),
    ("has", 2..=2, |a| ok(*a.value(1) != GoValue::Nil && a.list(1)?.contains(a.value(0)))),
    ("uniq", 1..=1, unique),
    ("sortAlpha", 1..=1, sort),
    ("slice", 1..=3, slice),
    // Sprig: maps.
    ("dict", 0..=ANY, |a| ok(a.0.chunks(2).map(dict_entry).collect::<Parameters>())),
    ("get", 2..=2, |a| Ok(a.map(0)?.get(a.text(1)?).cloned().unwrap_or_else(|| "".into()))),
    ("hasKey", 2..=2, |a| ok(a.map(0)?.contains_key(a.text(1)?))),
    ("keys", 1..=1, |a| Ok(GoValue::list(a.map(0)?.keys().cloned()))),
    ("values", 1..=1, |a| list(a.map(0)?.values())),
    ("pluck", 1..=ANY, pluck),
    ("pick", 1..=ANY, |a| keep_keys(a, true)),
    ("omit", 1..=ANY, |a| keep_keys(a, false)),
    ("unset", 2..=2, |a| keep_keys(a, false)),
    ("set", 3..=3, set),
    ("dig", 3..=ANY, dig),
    ("merge", 1..=ANY, |a| merge(a, GoValue::is_empty)),
    ("mergeOverwrite", 1..=ANY, |a| merge(a, |_| true)),
    ("deepCopy", 1..=1, |a| a.present(0).cloned()),
];

pub fn named(name: &str) -> Result<&'static TemplateFunction, SetError> {
    match FUNCTIONS.iter().find(|(known, ..)| *known == name) {
        Some(function) => Ok(function),
        None => unsupported(&format!("the function {name:.60} is not known here (a parameter starts with a dot)")),
    }
}
