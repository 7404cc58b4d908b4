//! From the versions of a CustomResourceDefinition to entries of the registry.

use std::sync::Arc;

use crate::{
    admission::gatekeeper::TEMPLATE,
    custom::LazySchema,
    engine::{
        registry::{Availability, CUSTOM, Entry, KindInfo},
        validator::{Custom, Unserved, Validator},
    },
    manifest::Node,
    model::{
        apiextensions_v1::{CustomResourceDefinitionSpec as Spec, CustomResourceDefinitionVersion as Version},
        group_of,
    },
};

pub const API_VERSION: &str = "apiextensions.k8s.io/v1";
pub const KIND: &str = "CustomResourceDefinition";
/// At most what an entry takes beside its schema.
pub const ENTRY_BYTES: usize = 2 << 10;

/// A valid CustomResourceDefinition.
pub struct Definition {
    /// One for each version.
    pub(in crate::engine) entries: Vec<Entry>,
    /// About how much memory they can come to take.
    pub bytes: usize,
}

impl Definition {
    /// Whether a text may hold an object that defines a kind. It is much quicker than reading the text.
    pub fn may_be_in(text: &str) -> bool {
        [KIND, TEMPLATE.1].iter().any(|kind| memchr::memmem::find(text.as_bytes(), kind.as_bytes()).is_some())
    }

    /// Whether an object defines a kind: a CustomResourceDefinition, or a template of Gatekeeper.
    pub fn is_given_by(object: &Node) -> bool {
        let kind = object.text_of("kind");
        kind == KIND || (group_of(object.text_of("apiVersion")), kind) == TEMPLATE
    }
}

pub fn entries(spec: &Spec, schemas: impl IntoIterator<Item = LazySchema>) -> Vec<Entry> {
    let served = spec.versions.iter().filter(|version| version.served);
    let best = served.min_by_key(|version| (version.deprecated, !version.storage));
    let advice = |version: &Version| {
        let other = best.filter(|best| best.name != version.name);
        other.map_or_else(String::new, |best| format!("; use \"{}/{}\"", spec.group, best.name))
    };
    let entry = |(version, schema): (&Version, _)| {
        let validator: Arc<dyn Validator> = if version.served {
            let usual = || format!("this version is deprecated{}", advice(version));
            let deprecation = version.deprecated.then(|| version.deprecation_warning.clone().unwrap_or_else(usual));
            let scale = version.subresources.as_ref().and_then(|subresources| subresources.scale.clone());
            let is_converted_by_webhook = spec.conversion.as_ref().is_some_and(|it| it.strategy == "Webhook");
            Arc::new(Custom { schema, scale, has_status: version.has_status(), is_converted_by_webhook, deprecation })
        } else {
            Arc::new(Unserved(format!("the kind's definition does not serve this version{}", advice(version))))
        };
        let info = KindInfo {
            api_version: format!("{}/{}", spec.group, version.name),
            kind: spec.names.kind.clone(),
            namespaced: spec.scope == "Namespaced",
            release: CUSTOM,
            releases: Vec::new(),
            subresources: match (
                version.has_status(),
                version.subresources.as_ref().is_some_and(|it| it.scale.is_some()),
            ) {
                (true, true) => &["status", "scale"],
                (true, false) => &["status"],
                (false, true) => &["scale"],
                (false, false) => &[],
            },
            resource_field: "",
        };
        Entry {
            info,
            plural: spec.names.plural.clone(),
            validator,
            is_served: version.served,
            availability: Availability::EVERYWHERE,
        }
    };
    spec.versions.iter().zip(schemas).map(entry).collect()
}
