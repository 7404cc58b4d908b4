//! One verb on one thing, and whether a rule allows it.

use std::fmt::{self, Display};

use crate::model::rbac_v1::PolicyRule;

#[derive(Clone, Copy)]
pub struct Permission<'a> {
    pub verb: &'a str,
    pub on: Protected<'a>,
}

#[derive(Clone, Copy)]
pub enum Protected<'a> {
    Resource {
        group: &'a str,
        /// A plural, or `plural/subresource`. `None` where the plural is not known, so that any rule may mean it.
        resource: Option<&'a str>,
        /// Empty for all objects, and for a request whose URL has no name.
        name: &'a str,
    },
    Url(&'a str),
}

impl<'a> Permission<'a> {
    /// Every permission that a rule grants.
    pub fn each_of(rule: &'a PolicyRule) -> impl Iterator<Item = Self> {
        let names = rule.resource_names.iter().map(String::as_str).chain(rule.resource_names.is_empty().then_some(""));
        let resources = rule.api_groups.iter().flat_map(|group| rule.resources.iter().map(move |it| (group, it)));
        let resources = resources.flat_map(move |(group, resource)| {
            names.clone().map(move |name| Protected::Resource { group, resource: Some(resource), name })
        });
        let all = resources.chain(rule.non_resource_urls.iter().map(|url| Protected::Url(url)));
        all.flat_map(|on| rule.verbs.iter().map(move |verb| Self { verb, on }))
    }

    /// How many [`Self::each_of`] gives.
    pub fn count_of(rule: &PolicyRule) -> usize {
        let resources = rule.api_groups.len().saturating_mul(rule.resources.len());
        let objects = resources.saturating_mul(rule.resource_names.len().max(1));
        objects.saturating_add(rule.non_resource_urls.len()).saturating_mul(rule.verbs.len())
    }

    pub fn is_allowed_by(self, rule: &PolicyRule) -> bool {
        let lists = |entries: &[String], wanted: &str| entries.iter().any(|entry| entry == "*" || entry == wanted);
        let is_on_it = || match self.on {
            Protected::Resource { group, resource, name } => {
                let has_resource = |wanted: &str| {
                    let subresource = wanted.split_once('/').map(|(_, subresource)| subresource);
                    let is_of_any = |entry: &String| subresource.is_some() && entry.strip_prefix("*/") == subresource;
                    lists(&rule.resources, wanted) || rule.resources.iter().any(is_of_any)
                };
                lists(&rule.api_groups, group)
                    && resource.is_none_or(has_resource)
                    && (rule.resource_names.is_empty() || rule.resource_names.iter().any(|listed| listed == name))
            }
            Protected::Url(url) => rule
                .non_resource_urls
                .iter()
                .any(|entry| entry == url || (entry.ends_with('*') && url.starts_with(entry.trim_end_matches('*')))),
        };
        lists(&rule.verbs, self.verb) && is_on_it()
    }
}

/// As kubectl spells it: `deployments.apps`.
impl Display for Protected<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Resource { group, resource, name } => {
                f.write_str(resource.unwrap_or("anything"))?;
                if !group.is_empty() {
                    write!(f, "{}{group}", if resource.is_some() { "." } else { " of " })?;
                }
                if name.is_empty() { Ok(()) } else { write!(f, " {name:?}") }
            }
            Self::Url(url) => write!(f, "the URL {url}"),
        }
    }
}

/// Where a permission is needed.
pub fn scope_of(namespace: &str) -> impl Display {
    fmt::from_fn(move |f| match namespace {
        "" => f.write_str("cluster-wide"),
        _ => write!(f, "in the namespace {namespace:?}"),
    })
}
