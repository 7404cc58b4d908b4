//! Which releases have a kind or a field, by `served.yaml` and not by the product's own tables.

use std::{collections::HashMap, sync::LazyLock};

use prost_reflect::FieldDescriptor;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Served {
    kinds: HashMap<String, Span>,
    fields: HashMap<String, Span>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Span {
    since: Option<String>,
    until: Option<String>,
}

static SERVED: LazyLock<Served> = LazyLock::new(|| serde_yaml_ng::from_str(include_str!("served.yaml")).unwrap());

impl Span {
    fn holds(&self, release: &str) -> bool {
        let minor = |release: &str| release.strip_prefix("1.").and_then(|minor| minor.parse::<u32>().ok());
        self.since.as_ref().is_none_or(|first| minor(first) <= minor(release))
            && self.until.as_ref().is_none_or(|last| minor(release) <= minor(last))
    }
}

pub fn has_kind(release: &str, api_version: &str, kind: &str) -> bool {
    SERVED.kinds.get(&format!("{api_version} {kind}")).is_none_or(|span| span.holds(release))
}

pub fn has_field(release: &str, field: &FieldDescriptor) -> bool {
    let message = field.parent_message();
    let name = format!("{}.{}", message.full_name().trim_start_matches("kubeverdict."), field.json_name());
    SERVED.fields.get(&name).is_none_or(|span| span.holds(release))
}
