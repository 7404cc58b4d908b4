//! How Kyverno is set up in a cluster: its ConfigMap, and the flags of its admission controller.

use std::sync::LazyLock;

use super::{policy::decoded, wildcard};
use crate::{
    admission::{AdmissionRequest, User, policy::matching::namespace_of},
    cluster::{ClusterState, ObjectKey, StoredObject},
    manifest::{Limits, Node, Text, dotted::at},
    model::meta_v1::LabelSelector,
};

/// The name of its Deployment.
pub const CONTROLLER: &str = "kyverno-admission-controller";
pub const FLAGS: [&str; 3] = ["--enablePolicyException", "--exceptionNamespace", "--forceFailurePolicyIgnore"];
pub const CONFIG_KEYS: [&str; 6] =
    ["resourceFilters", "webhooks", "excludeUsernames", "excludeGroups", "excludeRoles", "excludeClusterRoles"];
/// Of its namespace and of its ConfigMap, unless it was installed under another.
const USUAL_NAME: &str = "kyverno";
const RBAC: &str = "rbac.authorization.k8s.io";

/// As its chart installs it, without the filters for its own cluster-scoped objects.
static USUAL_CONFIG: LazyLock<KyvernoConfig> = LazyLock::new(|| {
    let data = serde_json::json!({
        "excludeGroups": "system:nodes",
        "resourceFilters": "[*/*,kyverno,*][*/*,kube-system,*][*/*,kube-public,*][*/*,kube-node-lease,*]\
            [Event,*,*][Node/*,*,*][APIService/*,*,*][ReplicaSet/*,*,*]",
        "webhooks": r#"{"namespaceSelector": {"matchExpressions": [
            {"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["kube-system", "kyverno"]}]}}"#,
    });
    KyvernoConfig::read(&Node::from(&data))
});
/// Whoever writes an exception is taken to have switched them on.
static USUAL_FLAGS: ControllerFlags =
    ControllerFlags { heeds_exceptions: true, exception_namespace: String::new(), ignores_failures: false };

#[derive(Clone, Copy)]
pub struct Installation<'r> {
    pub config: &'r KyvernoConfig,
    pub flags: &'r ControllerFlags,
}

pub struct KyvernoConfig {
    filters: Vec<ResourceFilter>,
    /// What every webhook selects by, beside what its policies do.
    pub namespace_selector: Option<LabelSelector>,
    pub object_selector: Option<LabelSelector>,
    /// Patterns for users, groups, Roles and ClusterRoles. One that starts with `!` holds over all others.
    senders: [Vec<String>; 4],
}

pub struct ControllerFlags {
    pub heeds_exceptions: bool,
    /// Empty for all.
    pub exception_namespace: String,
    pub ignores_failures: bool,
}

/// Patterns for the group, version, kind, subresource, namespace and name.
struct ResourceFilter([String; 6]);

impl<'r> Installation<'r> {
    pub fn of(cluster: ClusterState<'r>) -> Self {
        let get = |group, kind, namespace, name| cluster.get(ObjectKey { group, kind, namespace, name });
        let controller_in = |namespace| Some((namespace, get("apps", "Deployment", namespace, CONTROLLER)?));
        let found = controller_in(USUAL_NAME)
            .or_else(|| cluster.namespaces_with("apps", "Deployment").into_iter().find_map(controller_in));
        let namespace = found.map_or(USUAL_NAME, |(namespace, _)| namespace);
        let is_config = |map: &&StoredObject| at(map.tree(), "data.resourceFilters").is_some();
        let config = get("", "ConfigMap", namespace, USUAL_NAME)
            .filter(|map| !map.is_name_only())
            .or_else(|| cluster.objects("", "ConfigMap", namespace).into_iter().find(is_config));
        let release = cluster.target.release();
        let flags = found.and_then(|(_, it)| it.once(release, || ControllerFlags::read(it.tree())).as_ref());
        let read = |map: &StoredObject| KyvernoConfig::read(map.tree().get("data").unwrap_or(&Node::default()));
        Self {
            config: config.map_or(&USUAL_CONFIG, |map| map.once(release, || read(map))),
            flags: flags.unwrap_or(&USUAL_FLAGS),
        }
    }
}

impl ControllerFlags {
    /// `None` where the arguments are not known.
    fn read(deployment: &Node) -> Option<Self> {
        let containers = at(deployment, "spec.template.spec.containers")?.items();
        containers.iter().find_map(|container| container.get("args"))?;
        let arguments =
            containers.iter().filter_map(|it| it.get("args")).flat_map(Node::items).filter_map(Node::as_str);
        let [exceptions, namespace, ignores] = FLAGS.map(|flag| {
            let mut pairs = arguments.clone().map(|argument| argument.split_once('=').unwrap_or((argument, "true")));
            pairs.rfind(|(name, _)| *name == flag).map_or("", |(_, value)| value)
        });
        let is_on = |value: &str| ["1", "t", "true"].iter().any(|on| value.eq_ignore_ascii_case(on));
        let exception_namespace = namespace.trim_start_matches('*').to_owned();
        Some(Self { heeds_exceptions: is_on(exceptions), exception_namespace, ignores_failures: is_on(ignores) })
    }
}

impl KyvernoConfig {
    fn read(data: &Node) -> Self {
        let [filters, webhooks, senders @ ..] = CONFIG_KEYS.map(|key| data.text_of(key));
        let webhooks = Text::new(webhooks).json(Limits::default()).unwrap_or_default();
        let filters = filters.split('[').skip(1).filter_map(|rest| ResourceFilter::parse(rest.split_once(']')?.0));
        let patterns =
            |list: &str| list.split(',').map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect();
        Self {
            filters: filters.collect(),
            namespace_selector: decoded(&webhooks, "namespaceSelector"),
            object_selector: decoded(&webhooks, "objectSelector"),
            senders: senders.map(patterns),
        }
    }

    /// Whether Kyverno lets a request through without running any policy.
    pub fn passes_over(&self, request: &AdmissionRequest) -> bool {
        self.filters.iter().any(|filter| filter.matches(request)) || self.excludes_sender(request)
    }

    /// A user who is not known is taken not to be excluded.
    fn excludes_sender(&self, AdmissionRequest { user, cluster, .. }: &AdmissionRequest) -> bool {
        if user.name.is_empty() && user.groups.is_empty() {
            return false;
        }
        let groups = user.all_groups();
        let needs_roles = self.senders[2..].iter().any(|patterns| !patterns.is_empty());
        let [roles, cluster_roles] =
            if needs_roles { roles_of(user, &groups, cluster.of_policies()) } else { Default::default() };
        let names = [std::slice::from_ref(&user.name), &groups, &roles, &cluster_roles];
        let is_named = |is_negated: bool| {
            self.senders.iter().zip(names).any(|(patterns, names)| {
                let mut patterns = patterns.iter().filter(|pattern| pattern.starts_with('!') == is_negated);
                patterns.any(|it| names.iter().any(|name| wildcard::matches(it.trim_start_matches(['!', ' ']), name)))
            })
        };
        is_named(false) && !is_named(true)
    }
}

/// The Roles that the user is bound to, as `NAMESPACE:NAME`, and the ClusterRoles.
fn roles_of(user: &User, groups: &[String], cluster: ClusterState) -> [Vec<String>; 2] {
    let (mut roles, mut cluster_roles) = (Vec::new(), Vec::new());
    for kind in ["RoleBinding", "ClusterRoleBinding"] {
        for namespace in cluster.namespaces_with(RBAC, kind) {
            let is_user = |subject: &Node| match (subject.text_of("kind"), subject.text_of("name")) {
                ("Group", name) => groups.iter().any(|group| group == name),
                ("ServiceAccount", name) => {
                    let namespace = Some(subject.text_of("namespace")).filter(|it| !it.is_empty()).unwrap_or(namespace);
                    user.name == format!("system:serviceaccount:{namespace}:{name}")
                }
                (_, name) => user.name == name,
            };
            let bindings = cluster.objects(RBAC, kind, namespace).into_iter().map(StoredObject::tree);
            let own = bindings.filter(|it| it.get("subjects").is_some_and(|all| all.items().iter().any(is_user)));
            for role in own.filter_map(|binding| binding.get("roleRef")) {
                match role.text_of("kind") {
                    "Role" => roles.push(format!("{namespace}:{}", role.text_of("name"))),
                    _ => cluster_roles.push(role.text_of("name").to_owned()),
                }
            }
        }
    }
    [roles, cluster_roles]
}

impl ResourceFilter {
    /// From `KIND,NAMESPACE,NAME`, whose last parts may be left out and are then empty.
    fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split(',');
        let [group, version, kind, subresource] = kind_patterns(parts.next()?)?;
        let (namespace, name) = (parts.next().unwrap_or(""), parts.next().unwrap_or(""));
        Some(Self([group, version, kind, subresource, namespace, name].map(str::to_owned)))
    }

    fn matches(&self, request: &AdmissionRequest) -> bool {
        let Self([.., namespace, name]) = self;
        // A filter for what is in a namespace is for that Namespace too, whatever name it asks for.
        let is_namespace = (request.resource.group, request.resource.kind) == ("", "Namespace");
        wildcard::matches(namespace, namespace_of(request))
            && is_of_kind([0, 1, 2, 3].map(|index| &*self.0[index]), request)
            && (is_namespace || wildcard::matches(name, request.name))
    }
}

/// The group, version, kind and subresource in `[GROUP/][VERSION/]KIND[/SUBRESOURCE]`.
pub fn kind_patterns(text: &str) -> Option<[&str; 4]> {
    let (start, last) = text.rsplit_once('/').map_or((None, text), |(start, last)| (Some(start), last));
    let parts: Vec<_> = start.into_iter().flat_map(|start| start.split('/')).chain(last.split('.')).collect();
    let is_version = |part: &str| part == "*" || matches!(part.as_bytes(), [b'v', b'0'..=b'9', ..]);
    Some(match parts[..] {
        [kind] => ["*", "*", kind, ""],
        [version, kind] if is_version(version) && (version != "*" || kind.contains(char::is_uppercase)) => {
            ["*", version, kind, ""]
        }
        [kind, subresource] => ["*", "*", kind, subresource],
        [version, kind, subresource] if is_version(version) => ["*", version, kind, subresource],
        [group, version, kind] => [group, version, kind, ""],
        [group, version, kind, subresource] => [group, version, kind, subresource],
        _ => return None,
    })
}

pub fn is_of_kind([group, version, kind, subresource]: [&str; 4], request: &AdmissionRequest) -> bool {
    let resource = request.resource;
    [
        (kind, resource.kind),
        (group, resource.group),
        (version, resource.version),
        (subresource, request.subresource.name()),
    ]
    .into_iter()
    .all(|(pattern, text)| wildcard::matches(pattern, text))
}
