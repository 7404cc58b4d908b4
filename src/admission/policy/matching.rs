//! Whether a policy, a binding or a webhook applies to a request: by its rules, its exclusions and its two selectors.

use std::cell::OnceCell;

use super::versions;
use crate::{
    admission::{AdmissionRequest, Subject},
    cluster::{ADMISSION, Resource},
    model::{
        Map,
        admissionregistration_v1::{MatchResources, NamedRuleWithOperations, RuleWithOperations},
        core_v1::Namespace,
        meta_v1::{LabelSelector, ObjectMeta},
    },
};

pub const GROUP: &str = ADMISSION;
const UNKNOWN_LABELS: &str = "it depends on the labels of the Namespace, which the state lacks";

/// That something applies to a request.
#[derive(Clone, Copy)]
pub struct Match<'r> {
    /// The version in which it wants the object.
    pub resource: Resource<'r>,
    /// Why it may not apply after all.
    pub doubt: Option<&'static str>,
}

/// What the rules of policies and of webhooks have in common.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    operations: &'a [String],
    groups: &'a [String],
    versions: &'a [String],
    resources: &'a [String],
    scope: Option<&'a str>,
    names: &'a [String],
}

pub struct Matcher<'m, 'r> {
    request: &'m AdmissionRequest<'r>,
    metadata: Option<&'m ObjectMeta>,
    old_metadata: Option<&'m ObjectMeta>,
    /// `None` for a Namespace that the state lacks.
    namespace_labels: Option<&'m Map<String>>,
    equivalents: OnceCell<Vec<Resource<'r>>>,
}

impl<'m, 'r> Matcher<'m, 'r> {
    pub fn new(request: &'m AdmissionRequest<'r>, subject: &'m dyn Subject) -> Self {
        let namespace = match is_namespace(request.resource) {
            true => subject.metadata(),
            false => request.cluster.find::<Namespace>("", request.namespace).map(|namespace| &namespace.metadata),
        };
        Self {
            request,
            metadata: subject.metadata(),
            old_metadata: subject.old_metadata(),
            namespace_labels: namespace.map(|metadata| &metadata.labels),
            equivalents: OnceCell::new(),
        }
    }

    /// With no `resourceRules`, it asks nothing of the resource.
    pub fn matches(&self, wanted: &MatchResources) -> Option<Match<'r>> {
        let among = |rules: &[NamedRuleWithOperations]| {
            self.by_rules(rules.iter().map(Rule::from), wanted.match_policy.as_deref())
        };
        let resource =
            if wanted.resource_rules.is_empty() { self.request.resource } else { among(&wanted.resource_rules)? };
        if !wanted.exclude_resource_rules.is_empty() && among(&wanted.exclude_resource_rules).is_some() {
            return None;
        }
        self.by_selectors(resource, wanted.namespace_selector.as_deref(), wanted.object_selector.as_deref())
    }

    /// The request's own version if a rule covers it, or else the first equivalent one that a rule covers.
    pub fn by_rules<'a>(
        &self,
        mut rules: impl Iterator<Item = Rule<'a>> + Clone,
        match_policy: Option<&str>,
    ) -> Option<Resource<'r>> {
        let request = self.request;
        if rules.clone().any(|rule| rule.covers(request, request.resource)) {
            return Some(request.resource);
        }
        if match_policy == Some("Exact") {
            return None;
        }
        rules.find_map(|rule| {
            let equivalents = self.equivalents.get_or_init(|| versions::equivalents(request));
            equivalents.iter().copied().find(|equivalent| rule.covers(request, *equivalent))
        })
    }

    pub fn by_selectors(
        &self,
        resource: Resource<'r>,
        of_namespace: Option<&LabelSelector>,
        of_object: Option<&LabelSelector>,
    ) -> Option<Match<'r>> {
        if let Some(selector) = of_object.filter(|selector| !selector.is_empty())
            && !self.metadata.iter().chain(&self.old_metadata).any(|metadata| selector.selects(&metadata.labels))
        {
            return None;
        }
        let has_namespace = resource.namespaced || is_namespace(resource);
        let Some(selector) = of_namespace.filter(|_| has_namespace) else {
            return Some(Match { resource, doubt: None });
        };
        if let Some(labels) = self.namespace_labels {
            return selector.selects(labels).then_some(Match { resource, doubt: None });
        }
        // An unknown Namespace opts in to nothing, but it may have opted out.
        let is_selected = selector.selects_by(|key| (key == Namespace::NAME_LABEL).then_some(self.request.namespace));
        let may_opt_out = selector.match_expressions.iter().any(|requirement| requirement.key != Namespace::NAME_LABEL);
        is_selected.then_some(Match { resource, doubt: may_opt_out.then_some(UNKNOWN_LABELS) })
    }
}

impl Rule<'_> {
    fn covers(self, request: &AdmissionRequest, resource: Resource) -> bool {
        let fits = |entry: &str, value: &str| entry == "*" || entry == value;
        let lists = |entries: &[String], value: &str| entries.iter().any(|entry| fits(entry, value));
        let is_its_resource = |entry: &String| {
            let (plural, subresource) = match entry.bytes().position(|byte| byte == b'/') {
                Some(slash) => (&entry[..slash], &entry[slash + 1..]),
                None => (entry.as_str(), ""),
            };
            fits(plural, resource.plural) && fits(subresource, request.subresource.name())
        };
        lists(self.groups, resource.group)
            && self.resources.iter().any(is_its_resource)
            && lists(self.versions, resource.version)
            && lists(self.operations, operation(request))
            && self.scope.is_none_or(|scope| fits(scope, if resource.namespaced { "Namespaced" } else { "Cluster" }))
            && (self.names.is_empty() || self.names.iter().any(|name| name == request.name))
    }
}

impl<'a> From<&'a NamedRuleWithOperations> for Rule<'a> {
    fn from(rule: &'a NamedRuleWithOperations) -> Self {
        let NamedRuleWithOperations { operations, api_groups, api_versions, resources, scope, resource_names } = rule;
        let (groups, versions, scope) = (api_groups, api_versions, scope.as_deref());
        Self { operations, groups, versions, resources, scope, names: resource_names }
    }
}

impl<'a> From<&'a RuleWithOperations> for Rule<'a> {
    fn from(
        RuleWithOperations { operations, api_groups, api_versions, resources, scope }: &'a RuleWithOperations,
    ) -> Self {
        Self { operations, groups: api_groups, versions: api_versions, resources, scope: scope.as_deref(), names: &[] }
    }
}

pub fn operation(request: &AdmissionRequest) -> &'static str {
    match request.is_create() {
        true => "CREATE",
        false if request.is_delete => "DELETE",
        false => "UPDATE",
    }
}

/// The namespace that the server gives the request. A Namespace is its own.
pub fn namespace_of<'r>(request: &AdmissionRequest<'r>) -> &'r str {
    if is_namespace(request.resource) { request.name } else { request.namespace }
}

fn is_namespace(resource: Resource) -> bool {
    (resource.group, resource.kind) == ("", "Namespace")
}
