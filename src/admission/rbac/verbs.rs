//! Authorization: the verbs that the sender's tool needs on the object.

use super::{
    grants::Grants,
    permission::{Permission, Protected, scope_of},
};
use crate::{
    admission::request::AdmissionRequest,
    cluster::Resource,
    field::{Errors, Path::Root},
};

pub fn check(request: &AdmissionRequest, e: &mut Errors) {
    let AdmissionRequest { resource: Resource { api_version, group, kind, plural, .. }, cluster, user, .. } = *request;
    // A `Scale` alone does not say what it scales.
    if (group, kind) == ("autoscaling", "Scale") {
        return;
    }
    let resource = [plural, request.subresource.name()].join("/");
    // The plural of a catalog's kind is a guess.
    let resource = cluster.kinds.version(api_version, kind).map(|_| resource.trim_end_matches('/'));
    let is_lacking = |verb: &&&str| {
        let name = name_in_url(request, verb);
        // The URL of a Namespace lies in that namespace.
        let namespace = if (group, kind) == ("", "Namespace") { name } else { request.namespace };
        let permission = Permission { verb, on: Protected::Resource { group, resource, name } };
        let is_lacking_in = |cluster| Grants::of_user(cluster, user, namespace).lacks(permission);
        // A tool may delete an object before it deletes the binding that allows that.
        is_lacking_in(cluster) && (!request.is_delete || is_lacking_in(cluster.before_plan()))
    };
    let is_needed = |verb: &&&str| **verb != "create" || cluster.as_given().get(cluster.judged).is_none();
    let lacking: Vec<_> = request.verbs.iter().filter(is_needed).filter(is_lacking).copied().collect();
    if let Some(last) = lacking.last() {
        let (verbs, on, scope) =
            (lacking.join(" or "), Protected::Resource { group, resource, name: "" }, scope_of(request.namespace));
        let why = format_args!("the user {:?} may not {verbs} {on} {scope}; bind it to a role that may", user.name);
        e.by_rule(last, |e| e.forbidden(Root("kind"), why));
    }
}

/// A rule with `resourceNames` cannot allow a POST, whose URL has no name. Server-side apply creates by PATCH.
pub fn name_in_url<'r>(request: &AdmissionRequest<'r>, verb: &str) -> &'r str {
    if verb == "create" && !request.verbs.contains(&"patch") { "" } else { request.name }
}
