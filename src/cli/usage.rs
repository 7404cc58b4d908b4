//! Errors of usage, before they are shown.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue};

use super::safety;

/// An argument may be the name of anyone's file, through a shell's `*`.
pub fn printable(mut error: clap::Error) -> clap::Error {
    let unsafe_text = |(kind, value): (ContextKind, &ContextValue)| match value {
        ContextValue::String(text) => Some((kind, safety::printable(text))).filter(|(_, safe)| safe != text),
        _ => None,
    };
    for (kind, safe) in error.context().filter_map(unsafe_text).collect::<Vec<_>>() {
        error.insert(kind, ContextValue::String(safe));
        error.remove(ContextKind::Suggested);
    }
    error
}

/// kubeconform's flags, and what takes the place of each.
const KUBECONFORM: [(&str, &str); 14] = [
    ("cache", "leave it out, as no schema is downloaded"),
    ("debug", "leave it out"),
    ("exit-on-error", "leave it out, as every object is judged"),
    ("ignore-filename-pattern", "use --exclude, with a glob"),
    ("ignore-missing-schemas", "use --skip-unknown-kinds"),
    ("insecure-skip-tls-verify", "leave it out, as no schema is downloaded"),
    ("kubernetes-version", "use --kubernetes-version"),
    ("output", "use --output"),
    ("reject", "use a ValidatingAdmissionPolicy"),
    ("schema-location", "use --schemas for a catalog in a folder, or --crds for definitions"),
    ("skip", "use --skip"),
    ("strict", "leave it out, as --field-validation strict is the default"),
    ("summary", "leave it out, as a summary is always printed"),
    ("verbose", "use --output json, which lists valid objects too"),
];

/// The parser would take `-strict` for the flag `-s`.
pub fn kubeconform_flag(arguments: &[OsString]) -> Option<String> {
    arguments.iter().filter_map(|argument| argument.to_str()?.strip_prefix('-')?.split('=').next()).find_map(|name| {
        let (_, advice) = KUBECONFORM.iter().find(|(flag, _)| *flag == name)?;
        Some(format!("-{name} is a flag of kubeconform; with `kubeverdict check`, {advice}"))
    })
}
