//! The semantic version library.

use std::sync::Arc;

use semver::Version;

use super::{comparisons, prelude::*};

const SEMVER: Type = Type::Opaque("kubernetes.Semver");

pub fn overloads() -> Vec<Overload> {
    let number = |name, number: fn(&Version) -> u64| {
        method(name, [SEMVER], Int).runs(move |call| Ok(Value::Int(number(call.semver(0)?).cast_signed())))
    };
    let mut overloads = vec![
        number("major", |version| version.major),
        number("minor", |version| version.minor),
        number("patch", |version| version.patch),
    ];
    for parameters in [&[Str][..], &[Str, Bool]] {
        overloads.extend([
            function("isSemver", parameters, Bool).costs(Cost::Scan).runs(|call| Ok(parse(call)?.is_some().into())),
            function("semver", parameters, SEMVER).costs(Cost::Scan).runs(|call| {
                Ok(Value::Semver(Arc::new(parse(call)?.ok_or(Failure::error("a semantic version is malformed"))?)))
            }),
        ]);
    }
    overloads.extend(comparisons(SEMVER, |call| Ok(call.semver(0)?.cmp_precedence(call.semver(1)?))));
    overloads
}

fn parse(call: Arguments) -> Outcome<Option<Version>> {
    let (text, is_lenient) = (call.text(0)?, call.arguments.len() > 1 && *call.bool(1)?);
    Ok(if is_lenient { normalized(text).parse() } else { text.parse() }.ok())
}

/// Without a `v` or leading zeros, and with all three numbers.
fn normalized(text: &str) -> String {
    let parts = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').chain(["0"; 2]).take(3);
    let parts = parts.map(|part| match part.trim_start_matches('0') {
        _ if part.len() <= 1 => part.to_owned(),
        rest if rest.starts_with(|first: char| first.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    });
    parts.collect::<Vec<_>>().join(".")
}
