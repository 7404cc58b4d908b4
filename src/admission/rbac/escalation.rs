//! Nobody may grant what they do not hold, unless they may `escalate` the role or `bind` it.

use super::{
    built_in_roles::CLUSTER_ADMIN,
    grants::Grants,
    permission::{Permission, Protected, scope_of},
    verbs::name_in_url,
};
use crate::{
    admission::request::{AdmissionRequest, Subject},
    cluster::{RBAC, Stored},
    field::{Errors, Path::Root, Refusal},
    manifest::Node,
    model::rbac_v1::{ClusterRole, ClusterRoleBinding, PolicyRule, Role, RoleBinding, RoleRef},
};

pub fn check(request: &AdmissionRequest, subject: &dyn Subject, e: &mut Errors) {
    if let Some(new) = changed(request, subject, |a: &Role, b| a.rules == b.rules) {
        e.by_rule("escalate", |e| role(request, &new.rules, false, e));
    } else if let Some(new) =
        changed(request, subject, |a: &ClusterRole, b| a.rules == b.rules && a.aggregation_rule == b.aggregation_rule)
    {
        let was_aggregated =
            subject.typed::<ClusterRole>().and_then(|(_, old)| old?.aggregation_rule.as_ref()).is_some();
        e.by_rule("escalate", |e| role(request, &new.rules, new.aggregation_rule.is_some() || was_aggregated, e));
    } else if let Some(new) = changed(request, subject, |a: &RoleBinding, b| a.subjects == b.subjects) {
        e.by_rule("bind", |e| binding(request, &new.role_ref, e));
    } else if let Some(new) = changed(request, subject, |a: &ClusterRoleBinding, b| a.subjects == b.subjects) {
        e.by_rule("bind", |e| binding(request, &new.role_ref, e));
    }
}

/// The object, if it is a `T` that the request creates or changes. The server does not check one that stays the same.
fn changed<'s, T: Stored>(
    request: &AdmissionRequest,
    subject: &'s dyn Subject,
    is_same: fn(&T, &T) -> bool,
) -> Option<&'s T> {
    let ((new, old), cluster) = (subject.typed::<T>()?, request.cluster.as_given());
    let is_unchanged = match old {
        // A replacement without the stored object's uid differs from it by that.
        Some(_) if !request.verbs.contains(&"patch") && !has_uid(request.object) => false,
        Some(old) => is_same(new, old) && new.metadata().map(|it| &it.labels) == old.metadata().map(|it| &it.labels),
        None => cluster.get(cluster.judged).is_some_and(|held| {
            let labels = |object: &'s T| object.metadata().into_iter().flat_map(|metadata| &metadata.labels);
            // A snapshot keeps only some labels.
            let has = |(key, value)| {
                held.is_trimmed
                    || cluster.typed::<T>(held).metadata().is_some_and(|it| it.labels.get(key) == Some(value))
            };
            held.is_name_only() || (is_same(new, cluster.typed(held)) && labels(new).all(has))
        }),
    };
    (!is_unchanged).then_some(new)
}

fn has_uid(object: &Node) -> bool {
    object.get("metadata").is_some_and(|metadata| !metadata.text_of("uid").is_empty())
}

fn role(request: &AdmissionRequest, rules: &[PolicyRule], is_aggregated: bool, e: &mut Errors) {
    let AdmissionRequest { cluster, user, namespace, resource, .. } = *request;
    let name = name_in_url(request, if request.is_create() { "create" } else { "update" });
    let on = Protected::Resource { group: RBAC, resource: Some(resource.plural), name };
    let mut held = Grants::of_user(cluster, user, namespace);
    if !held.lacks(Permission { verb: "escalate", on }) {
        return;
    }
    let (user, scope) = (&user.name, scope_of(namespace));
    for (at, rule) in Root("rules").each(rules) {
        if let Some(Permission { verb, on }) = held.first_lacking(rule) {
            let mend = "narrow the rule, or give the user this or the verb \"escalate\"";
            e.forbidden(
                at,
                format_args!("the user {user:?} cannot grant {verb:?} on {on}, which it lacks {scope}; {mend}"),
            );
        }
    }
    if is_aggregated && CLUSTER_ADMIN.rules.iter().any(|rule| held.first_lacking(rule).is_some()) {
        let why =
            format_args!("this can gather any permission, so the user {user:?} needs all, or the verb \"escalate\"");
        e.forbidden(Root("aggregationRule"), why);
    }
}

fn binding(request: &AdmissionRequest, role: &RoleRef, e: &mut Errors) {
    let (AdmissionRequest { cluster, user, namespace, .. }, RoleRef { kind, name, .. }) = (*request, role);
    let resource = match kind.as_str() {
        "ClusterRole" => "clusterroles",
        "Role" if !namespace.is_empty() => "roles",
        // Validation refuses it.
        _ => return,
    };
    let mut held = Grants::of_user(cluster, user, namespace);
    if !held.lacks(Permission { verb: "bind", on: Protected::Resource { group: RBAC, resource: Some(resource), name } })
    {
        return;
    }
    let (at, user, mut granted) = (Root("roleRef.name"), &user.name, Grants::new(cluster));
    if !granted.add_role(role, namespace) {
        let why = format_args!(
            "the {kind} {name:?} does not exist when this is sent, and the user {user:?} lacks the verb \"bind\" for it; \
             apply the role first"
        );
        return e.refusing(Refusal::NotFound, |e| e.not_found(at, name, why));
    }
    granted.aggregate();
    if let Some(Permission { verb, on }) = granted.rules.iter().find_map(|rule| held.first_lacking(rule)) {
        let why = format_args!(
            "the {kind} {name:?} grants {verb:?} on {on}, which the user {user:?} lacks {}; bind a smaller role, or give \
             the user this or the verb \"bind\"",
            scope_of(namespace)
        );
        e.forbidden(at, why);
    }
}
