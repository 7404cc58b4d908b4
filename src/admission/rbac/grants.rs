//! The rules that a role has, and those that a user holds through its bindings.

use std::collections::BTreeSet;

use super::{built_in_roles, permission::Permission};
use crate::{
    admission::request::{AdmissionRequest, User},
    cluster::{ClusterState, ObjectKey, RBAC},
    interrupt,
    model::rbac_v1::{self, ClusterRole, ClusterRoleBinding, PolicyRule, Role, RoleBinding, RoleRef},
};

const BINDINGS: [&str; 2] = ["ClusterRoleBinding", "RoleBinding"];
/// How many entries of rules are compared for one byte of the request's budget.
const ENTRIES_PER_BYTE: usize = 4;
const BYTES_PER_SELECTION: usize = 8;

/// Whether the state has every binding that could give the sender a permission.
pub fn are_all_known(request: &AdmissionRequest) -> bool {
    let AdmissionRequest { cluster, user, .. } = request;
    // A state with no binding at all does not describe permissions, as no cluster is without one.
    let is_described = BINDINGS.iter().any(|kind| cluster.has_any(RBAC, kind))
        && BINDINGS.iter().chain(&["ClusterRole", "Role"]).all(|kind| cluster.is_complete_for(RBAC, kind));
    let default_binding = ObjectKey { group: RBAC, kind: BINDINGS[0], namespace: "", name: "system:basic-user" };
    let is_subject_known = || match user.account() {
        Some(("kube-system", _)) if cluster.get(default_binding).is_none() => false,
        Some((namespace, _)) => !cluster.may_be_unrendered(BINDINGS[1], namespace),
        // A snapshot leaves people out of its bindings, and Kubernetes' components have other authorizers.
        None => cluster.snapshot().is_none() && !user.name.starts_with("system:"),
    };
    let has_own_grants = |group: &String| {
        group.starts_with("system:") && group != "system:authenticated" && !group.starts_with("system:serviceaccounts")
    };
    is_described
        && is_subject_known()
        && !user.groups.iter().any(has_own_grants)
        && !cluster.may_be_unrendered(BINDINGS[1], request.namespace)
}

/// The rules of some roles.
pub struct Grants<'a> {
    cluster: ClusterState<'a>,
    pub rules: Vec<&'a PolicyRule>,
    /// The roles may have other rules too.
    may_lack_some: bool,
    /// The aggregated roles among them whose parts have not been added yet.
    aggregated: Vec<&'a ClusterRole>,
}

impl<'a> Grants<'a> {
    pub fn new(cluster: ClusterState<'a>) -> Self {
        Self { cluster, rules: Vec::new(), may_lack_some: false, aggregated: Vec::new() }
    }

    /// What a user holds in a namespace, or with none in the whole cluster.
    pub fn of_user(cluster: ClusterState<'a>, user: &User, namespace: &str) -> Self {
        let (mut grants, groups) = (Self::new(cluster), user.all_groups());
        let names = [&*user.name].into_iter().chain(user.account().map(|(_, name)| name));
        let names: Vec<_> = names.chain(groups.iter().map(String::as_str)).collect();
        let is_user = |subject: &rbac_v1::Subject, own_namespace: &str| match (&*subject.kind, &*subject.namespace) {
            ("User", _) => subject.name == user.name,
            ("Group", _) => groups.contains(&subject.name),
            (_, "") => user.account() == Some((own_namespace, &subject.name)),
            (_, namespace) => user.account() == Some((namespace, &subject.name)),
        };
        grants.rules.extend(built_in_roles::EVERYONE.rules.iter());
        for binding in cluster.bindings_naming(&names, "") {
            let ClusterRoleBinding { subjects, role_ref, .. } = cluster.typed(binding);
            if subjects.iter().any(|subject| is_user(subject, "")) {
                grants.add_role(role_ref, "");
            }
        }
        for binding in if namespace.is_empty() { Vec::new() } else { cluster.bindings_naming(&names, namespace) } {
            let RoleBinding { subjects, role_ref, .. } = cluster.typed(binding);
            if subjects.iter().any(|subject| is_user(subject, namespace)) {
                grants.add_role(role_ref, namespace);
            }
        }
        grants
    }

    /// Adds the role of a binding in this namespace, and tells whether it may exist.
    pub fn add_role(&mut self, RoleRef { kind, name, .. }: &RoleRef, namespace: &str) -> bool {
        let (cluster, is_of_cluster) = (self.cluster, kind == "ClusterRole");
        let key = ObjectKey { group: RBAC, kind, namespace: if is_of_cluster { "" } else { namespace }, name };
        match (cluster.get(key), built_in_roles::find(name, cluster.target).filter(|_| is_of_cluster)) {
            (Some(stored), _) if stored.is_name_only() => self.may_lack_some = true,
            (Some(stored), _) if is_of_cluster => {
                let role: &ClusterRole = cluster.typed(stored);
                // A snapshot keeps only the labels that the cluster's own roles select by.
                self.may_lack_some |=
                    role.aggregation_rule.is_some() && stored.is_input() && cluster.snapshot().is_some();
                self.add_cluster_role(role);
            }
            (Some(stored), _) => self.rules.extend(cluster.typed::<Role>(stored).rules.iter()),
            (None, Some(role)) => self.add_cluster_role(role),
            (None, None) if cluster.is_sure_to_lack_key(key) && !built_in_roles::is_built_in(name) => return false,
            (None, None) => self.may_lack_some = true,
        }
        true
    }

    fn add_cluster_role(&mut self, role: &'a ClusterRole) {
        self.rules.extend(role.rules.iter());
        self.aggregated.extend(role.aggregation_rule.is_some().then_some(role));
    }

    /// Adds the roles that aggregated ones select, as their controller does.
    pub fn aggregate(&mut self) {
        if self.aggregated.is_empty() {
            return;
        }
        let (cluster, mut seen) = (self.cluster, BTreeSet::new());
        let candidates = cluster.named_objects(RBAC, "ClusterRole", "");
        self.may_lack_some |= candidates.iter().any(|(_, stored)| stored.is_name_only());
        while let Some(role) = self.aggregated.pop() {
            for selector in role.aggregation_rule.iter().flat_map(|rule| &rule.cluster_role_selectors) {
                let requirements = 1 + selector.match_labels.len() + selector.match_expressions.len();
                if !cluster.budget.spend(candidates.len(), requirements * BYTES_PER_SELECTION) {
                    return;
                }
                for &(name, stored) in &candidates {
                    let candidate: &ClusterRole = cluster.typed(stored);
                    if selector.selects(&candidate.metadata.labels) && seen.insert(name) {
                        self.add_cluster_role(candidate);
                    }
                }
            }
        }
    }

    /// Whether the rules are certain not to allow something.
    pub fn lacks(&mut self, permission: Permission) -> bool {
        let is_allowed =
            |grants: &Self| grants.may_lack_some || grants.rules.iter().any(|it| permission.is_allowed_by(it));
        if is_allowed(self) {
            return false;
        }
        // Aggregation reads every ClusterRole, so it waits until it is needed.
        self.aggregate();
        !is_allowed(self)
    }

    /// The first thing that a rule grants and that these are certain not to allow.
    pub fn first_lacking<'r>(&mut self, rule: &'r PolicyRule) -> Option<Permission<'r>> {
        self.aggregate();
        let entries = |it: &&PolicyRule| {
            it.verbs.len()
                + it.api_groups.len()
                + it.resources.len()
                + it.resource_names.len()
                + it.non_resource_urls.len()
        };
        let bytes = 1 + self.rules.iter().map(entries).sum::<usize>() / ENTRIES_PER_BYTE;
        let is_affordable = self.cluster.budget.spend(Permission::count_of(rule).max(1), bytes);
        Permission::each_of(rule).take_while(|_| is_affordable && !interrupt::is_due()).find(|it| self.lacks(*it))
    }
}
