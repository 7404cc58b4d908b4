//! Each function sees an object first. It takes out what must not be kept of this one, or turns it down.

use serde_json::Value;

use super::annotations::READ_BY_PLUGINS;
use crate::{
    rules::core::service_account::MOUNTABLE_SECRETS,
    snapshot::json::{items, name_of, namespace_of, text},
};

pub fn secrets_only_if_enforced(account: &mut Value) -> bool {
    if account["metadata"]["annotations"][MOUNTABLE_SECRETS].is_null() {
        account.get_mut("secrets").map(Value::take);
    }
    true
}

/// Of several default classes the newest counts.
pub fn age_only_if_default(class: &mut Value) -> bool {
    if !READ_BY_PLUGINS.iter().any(|mark| class["metadata"]["annotations"][mark] == "true") {
        class.pointer_mut("/metadata/creationTimestamp").map(Value::take);
    }
    true
}

/// Users are people, but for the cluster's own components.
pub fn without_people(binding: &mut Value) -> bool {
    if let Some(Value::Array(subjects)) = binding.get_mut("subjects") {
        subjects.retain(|subject| subject["kind"] != "User" || text(&subject["name"]).starts_with("system:"));
    }
    true
}

/// A project's roles hold its tokens and name its members.
pub fn project_without_roles(project: &mut Value) -> bool {
    project.get_mut("spec").and_then(Value::as_object_mut).map(|spec| spec.remove("roles"));
    urls_without_credentials(project)
}

pub fn urls_without_credentials(object: &mut Value) -> bool {
    match object {
        Value::String(text) => without_credentials(text).into_iter().for_each(|url| *text = url),
        Value::Array(items) => items.iter_mut().for_each(|item| _ = urls_without_credentials(item)),
        Value::Object(members) => members.values_mut().for_each(|member| _ = urls_without_credentials(member)),
        _ => {}
    }
    true
}

/// `None` for a text that is no URL. A parser would refuse a project's patterns, and respell the rest.
fn without_credentials(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_once("://")?;
    let authority = rest.split('/').next()?;
    // What follows a colon and is no port is a password, which may have a slash in it.
    let has_password = authority.split_once(':').is_some_and(|(_, after)| after.parse::<u16>().is_err());
    let user_end = authority.rfind('@').or_else(|| rest.rfind('@').filter(|_| has_password));
    let (user, place) = user_end.map_or(("", rest), |at| (&rest[..at], &rest[at + 1..]));
    let place = place.split_once('?').filter(|(_, query)| query.contains('=')).map_or(place, |(place, _)| place);
    // Over HTTP a user's name is often a token. Over SSH it is part of the address.
    Some(match user.split(':').next().filter(|name| scheme.ends_with("ssh") && !name.is_empty()) {
        Some(name) => format!("{scheme}://{name}@{place}"),
        None => format!("{scheme}://{place}"),
    })
}

// What follows comes and goes by itself, and no manifest refers to it.

pub fn is_made_by_hand(volume: &mut Value) -> bool {
    volume["metadata"]["annotations"]["pv.kubernetes.io/provisioned-by"].is_null()
}

pub fn outlives_its_pod(claim: &mut Value) -> bool {
    items(&claim["metadata"]["ownerReferences"]).iter().all(|owner| owner["kind"] != "Pod")
}

pub fn has_no_owner(object: &mut Value) -> bool {
    items(&object["metadata"]["ownerReferences"]).is_empty()
}

/// The server labels a Job's Pods with its uid, which changes whenever the Job is made anew.
pub fn lasting_job(job: &mut Value) -> bool {
    if let Some(Value::Object(labels)) = job.pointer_mut("/spec/template/metadata/labels") {
        labels.retain(|key, _| !matches!(key.as_str(), "controller-uid" | "batch.kubernetes.io/controller-uid"));
    }
    has_no_owner(job)
}

/// It holds all values of a release, passwords too. Those of Helm 2 are told by a label.
pub fn is_helm_record(object: &Value) -> bool {
    name_of(object).starts_with("sh.helm.release.") || object["metadata"]["labels"]["OWNER"] == "TILLER"
}

/// Its name is the first half of the token.
pub fn is_bootstrap_token(secret: &Value) -> bool {
    namespace_of(secret) == "kube-system" && name_of(secret).starts_with("bootstrap-token-")
}

#[test]
fn a_url_loses_its_credentials_and_nothing_else() {
    for (url, kept) in [
        ("https://me:s3cret@git.test/a/b.git", "https://git.test/a/b.git"),
        ("https://t0ken@git.test:8443/a", "https://git.test:8443/a"),
        ("https://me:p@ss@git.test/a", "https://git.test/a"),
        ("https://me:s3/cret@git.test/a", "https://git.test/a"),
        ("https://git.test/a?private_token=t0ken", "https://git.test/a"),
        ("ssh://git:s3cret@git.test/a", "ssh://git@git.test/a"),
    ] {
        assert_eq!(without_credentials(url).as_deref(), Some(kept));
    }
    for url in ["ssh://git@git.test:22/a", "oci://r.test:5000/a@sha256:00", "!https://git.test/team-?/*"] {
        assert_eq!(without_credentials(url).as_deref(), Some(url));
    }
}
