//! The kinds that Argo CD's settings hide from it.

use serde_json::Value;

use super::source::{matches, setting};
use crate::repository::{
    delivery::{Context, Deployer},
    render::Manifest,
    yaml::{self, items, texts},
};

/// The rules that hold for one cluster.
pub struct Exclusions {
    excluded: Vec<Value>,
    /// If there is any, all else is excluded.
    included: Vec<Value>,
}

impl Exclusions {
    pub fn of(context: &Context, deployer: &Deployer, server: &str) -> Self {
        let [excluded, included] = ["resource.exclusions", "resource.inclusions"].map(|key| {
            let rules = setting(context, deployer, key).and_then(|text| yaml::to_json(&text).ok()).unwrap_or_default();
            items(&rules).iter().filter(|rule| covers(&rule["clusters"], server)).cloned().collect()
        });
        Self { excluded, included }
    }

    pub fn has(&self, manifest: &Manifest) -> bool {
        let is_for_it =
            |rule: &Value| covers(&rule["apiGroups"], manifest.group()) && covers(&rule["kinds"], manifest.kind());
        self.excluded.iter().any(is_for_it) || !(self.included.is_empty() || self.included.iter().any(is_for_it))
    }
}

/// No pattern is as good as `*`.
fn covers(patterns: &Value, name: &str) -> bool {
    items(patterns).is_empty() || texts(patterns).any(|pattern| matches(pattern, name))
}
