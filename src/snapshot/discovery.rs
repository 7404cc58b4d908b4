//! What a server says of itself: its release, its gates and its APIs.

use std::{collections::BTreeMap, error::Error};

use serde_json::Value;

use super::{
    api::{Api, ApiError},
    json::{items, name_of, text},
    keep::KEPT_KINDS,
    served::{ServedKind, path_of},
};
use crate::model::group_of;

/// The release that the server behaves as, which may be older than its program. The patch changes no verdict.
pub fn release(api: &Api) -> Result<String, Box<dyn Error>> {
    let unknown = || format!("{} does not tell its version; is it a Kubernetes API server?", api.server());
    Ok(release_in(&api.json("/version")?).ok_or_else(unknown)?)
}

pub fn release_in(version: &Value) -> Option<String> {
    // Some providers write "34+".
    let number = |key| text(&version[key]).trim_end_matches('+').parse::<u32>().ok();
    let known = number("emulationMajor").zip(number("emulationMinor")).or(number("major").zip(number("minor")));
    known.map(|(major, minor)| format!("v{major}.{minor}"))
}

pub const SERVICE_CIDRS: (&str, &str) = ("networking.k8s.io", "ServiceCIDR");

/// The ranges of some ServiceCIDRs, the primary one first.
pub fn service_cidrs(mut ranges: Vec<Value>) -> Vec<String> {
    ranges.sort_by_key(|range| (name_of(range) != "kubernetes", name_of(range).to_owned()));
    ranges.iter().flat_map(|range| items(&range["spec"]["cidrs"])).map(|cidr| text(cidr).to_owned()).collect()
}

/// The apiVersions in the answer to `/apis`, and that of the core group.
pub fn api_versions(groups: &Value) -> Vec<&str> {
    let of_groups = items(&groups["groups"]).iter().flat_map(|group| items(&group["versions"]));
    ["v1"].into_iter().chain(of_groups.map(|it| text(&it["groupVersion"]))).collect()
}

/// Only the server's metrics tell them, and a proxy in front of it may not pass those on.
pub fn gates(api: &Api) -> Result<BTreeMap<String, bool>, Box<dyn Error>> {
    let gate = |line: &str| {
        let (labels, value) = line.strip_prefix("kubernetes_feature_enabled{")?.split_once("} ")?;
        let name = labels.split(',').find_map(|label| label.strip_prefix("name=\"")?.strip_suffix('"'))?;
        Some((name.to_owned(), value == "1"))
    };
    let gates: BTreeMap<_, _> = api.text("/metrics")?.lines().filter_map(gate).collect();
    if gates.is_empty() { Err("the server's metrics name none".into()) } else { Ok(gates) }
}

pub struct Apis {
    /// The versions of a group come best first.
    pub kinds: Vec<ServedKind>,
    /// Registered, but answered by another server that is down.
    pub unreachable: Vec<String>,
}

impl Apis {
    pub fn discover(api: &Api) -> Result<Self, ApiError> {
        let groups = api.json("/apis")?;
        let versions = api_versions(&groups);
        let mut apis = Self { kinds: Vec::new(), unreachable: Vec::new() };
        for (version, answer) in versions.iter().zip(api.json_of_each(versions.iter().map(|it| path_of(it)))) {
            let group = group_of(version);
            let is_needed = KEPT_KINDS.iter().any(|kept| kept.group == group);
            match answer {
                Ok(list) => apis.kinds.extend(items(&list["resources"]).iter().filter_map(|it| read(version, it))),
                Err(error) if error.code.is_none() || is_needed => return Err(error),
                Err(_) => apis.unreachable.push((*version).to_owned()),
            }
        }
        Ok(apis)
    }

    pub fn find(&self, group: &str, kind: &str) -> Option<&ServedKind> {
        self.kinds.iter().find(|served| served.is(group, kind))
    }
}

/// `None` for a subresource.
fn read(api_version: &str, resource: &Value) -> Option<ServedKind> {
    Some(ServedKind {
        api_version: api_version.to_owned(),
        kind: resource["kind"].as_str()?.to_owned(),
        plural: resource["name"].as_str().filter(|name| !name.contains('/'))?.to_owned(),
        namespaced: resource["namespaced"] == true,
    })
}
