//! What a server says of itself: its release, its gates and its APIs.

use std::{collections::BTreeMap, error::Error};

use serde_json::Value;

use super::{
    api::{Api, Fault, Resource, path_of},
    kinds::WANTED,
    trim::{items, text},
};
use crate::model::group_of;

/// The release that the server behaves as, which may be older than its program. The patch changes no verdict.
pub fn release(api: &Api) -> Result<String, Box<dyn Error>> {
    let version = api.json("/version")?;
    // Some providers write "34+".
    let number = |key| text(&version[key]).trim_end_matches('+').parse::<u32>().ok();
    let known = number("emulationMajor").zip(number("emulationMinor")).or(number("major").zip(number("minor")));
    let (major, minor) = known.ok_or("the server does not tell its version; is it a Kubernetes API server?")?;
    Ok(format!("v{major}.{minor}"))
}

/// Only the server's metrics tell them.
pub fn gates(api: &Api) -> Result<BTreeMap<String, bool>, Fault> {
    let gate = |line: &str| {
        let (labels, value) = line.strip_prefix("kubernetes_feature_enabled{")?.split_once("} ")?;
        let name = labels.split(',').find_map(|label| label.strip_prefix("name=\"")?.strip_suffix('"'))?;
        Some((name.to_owned(), value == "1"))
    };
    Ok(api.text("/metrics")?.lines().filter_map(gate).collect())
}

pub struct Apis {
    /// The versions of a group come best first.
    pub resources: Vec<Resource>,
    /// Registered, but answered by another server that is down.
    pub unreachable: Vec<String>,
}

impl Apis {
    pub fn discover(api: &Api) -> Result<Self, Fault> {
        let groups = api.json("/apis")?;
        let of_groups = items(&groups["groups"]).iter().flat_map(|group| items(&group["versions"]));
        let versions: Vec<_> = ["v1"].into_iter().chain(of_groups.map(|it| text(&it["groupVersion"]))).collect();
        let mut apis = Self { resources: Vec::new(), unreachable: Vec::new() };
        for (version, answer) in versions.iter().zip(api.json_of_each(versions.iter().map(|it| path_of(it)))) {
            let group = group_of(version);
            let is_needed = group == "apiextensions.k8s.io" || WANTED.iter().any(|wanted| wanted.group == group);
            match answer {
                Ok(list) => apis.resources.extend(items(&list["resources"]).iter().filter_map(|it| read(version, it))),
                Err(fault) if fault.code.is_none() || is_needed => return Err(fault),
                Err(_) => apis.unreachable.push((*version).to_owned()),
            }
        }
        Ok(apis)
    }

    pub fn find(&self, group: &str, kind: &str) -> Option<&Resource> {
        self.resources.iter().find(|resource| resource.kind == kind && resource.group() == group)
    }
}

/// `None` for a subresource.
fn read(api_version: &str, resource: &Value) -> Option<Resource> {
    Some(Resource {
        api_version: api_version.to_owned(),
        kind: resource["kind"].as_str()?.to_owned(),
        plural: resource["name"].as_str().filter(|name| !name.contains('/'))?.to_owned(),
        namespaced: resource["namespaced"] == true,
    })
}
