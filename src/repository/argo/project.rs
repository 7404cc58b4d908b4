//! What an AppProject allows.

use serde_json::Value;

use super::source::matches;
use crate::{
    field::{ErrorType, FieldError, Path, Path::Root},
    repository::{
        delivery::{RegisteredCluster, normal_url},
        render::Manifest,
        yaml::{items, text, text_or, texts},
    },
};

pub struct Project {
    pub name: String,
    pub spec: Value,
    /// The cluster that the Application deploys to. Its name or its server is empty if it is not known.
    pub cluster: RegisteredCluster,
}

impl Project {
    pub fn refusal_of_source(&self, url: &str, at: Path) -> Option<FieldError> {
        let is_match = |glob: &str| matches(glob, url) || matches(&normal_url(glob), &normal_url(url));
        let is_allowed = texts(&self.spec["sourceRepos"])
            .any(|glob| glob.strip_prefix('!').map_or_else(|| is_match(glob), |_| true))
            && !texts(&self.spec["sourceRepos"]).filter_map(|glob| glob.strip_prefix('!')).any(is_match);
        let why = || {
            format!(
                "the project {} does not allow {}; add it to its sourceRepos",
                self.name,
                normal_url(url).trim_end_matches('/')
            )
        };
        (!is_allowed).then(|| forbidden(why(), at.field("repoURL")))
    }

    pub fn refusal_of_namespace(&self, namespace: &str, at: Path) -> Option<FieldError> {
        // A pattern with `!` matches all else, and what it names is denied whatever the other destinations say.
        let fits = |glob: &str, value: &str| {
            glob.strip_prefix('!').map_or_else(|| matches(glob, value), |denied| !matches(denied, value))
        };
        let (mut is_allowed, mut is_denied) = (false, false);
        for destination in items(&self.spec["destinations"]) {
            let [name, server, namespaces] = ["name", "server", "namespace"].map(|key| text(&destination[key]));
            let is_cluster = |glob: &str, own: &str| !glob.is_empty() && (own.is_empty() || fits(glob, own));
            let is_there = is_cluster(name, &self.cluster.name) || is_cluster(server, &self.cluster.server);
            is_allowed |= is_there && fits(namespaces, namespace);
            is_denied |= is_there && namespaces.starts_with('!') && !fits(namespaces, namespace);
            is_denied |= !is_there && (name.starts_with('!') || server.starts_with('!')) && fits(namespaces, namespace);
        }
        let cluster = if self.cluster.name.is_empty() { &self.cluster.server } else { &self.cluster.name };
        let why = || {
            format!(
                "the project {} does not allow the namespace {namespace:?} of {cluster}; add it to its destinations",
                self.name
            )
        };
        (!is_allowed || is_denied).then(|| forbidden(why(), at))
    }

    pub fn refusal_of_object(&self, manifest: &Manifest, is_namespaced: bool) -> Option<FieldError> {
        let (group, kind) = (manifest.group(), manifest.kind());
        let is_listed = |list: &Value| {
            let is_it = |it: &Value| matches(text(&it["group"]), group) && matches(text(&it["kind"]), kind);
            items(list).iter().any(|it| is_it(it) && matches(text_or(&it["name"], "*"), manifest.name()))
        };
        let scope = if is_namespaced { "namespace" } else { "cluster" };
        let [allowed, denied] = ["Whitelist", "Blacklist"].map(|list| &self.spec[format!("{scope}Resource{list}")]);
        let list = match is_listed(allowed) || (is_namespaced && allowed.is_null()) {
            _ if is_listed(denied) => "take it out of its {scope}ResourceBlacklist",
            false => "add it to its {scope}ResourceWhitelist",
            true if is_namespaced => {
                return self.refusal_of_namespace(manifest.namespace(), Root("metadata.namespace"));
            }
            true => return None,
        };
        Some(forbidden(
            format!("the project {} does not allow a {kind}; {}", self.name, list.replace("{scope}", scope)),
            Root("kind"),
        ))
    }

    /// The account that a sync to this namespace acts as, once impersonation is on, as `name` or `namespace:name`.
    pub fn service_account(&self, namespace: &str) -> Option<&str> {
        let fits = |it: &&Value| {
            matches(text(&it["server"]), &self.cluster.server) && matches(text(&it["namespace"]), namespace)
        };
        items(&self.spec["destinationServiceAccounts"]).iter().find(fits).map(|it| text(&it["defaultServiceAccount"]))
    }
}

fn forbidden(detail: String, at: Path) -> FieldError {
    FieldError::new(ErrorType::Forbidden, detail, None).at(at)
}
