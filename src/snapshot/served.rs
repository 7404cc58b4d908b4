//! A kind that a cluster serves, and which of its objects to ask for.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::model::group_of;

/// One version of a kind.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ServedKind {
    pub api_version: String,
    pub kind: String,
    pub plural: String,
    pub namespaced: bool,
}

/// Which objects of a kind to list, and how much of each.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Query {
    /// Empty for all.
    pub namespace: String,
    /// `fieldSelector` or `labelSelector`, and its text.
    pub selector: Option<(&'static str, String)>,
    pub is_metadata_only: bool,
}

impl ServedKind {
    pub fn group(&self) -> &str {
        group_of(&self.api_version)
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group() == group
    }

    pub fn path(&self, namespace: &str) -> String {
        let (root, plural) = (path_of(&self.api_version), &self.plural);
        if self.namespaced && !namespace.is_empty() {
            format!("{root}/namespaces/{}/{plural}", utf8_percent_encode(namespace, NON_ALPHANUMERIC))
        } else {
            format!("{root}/{plural}")
        }
    }
}

pub fn path_of(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}
