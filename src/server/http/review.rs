//! `/v1/admission-review`: a validating admission webhook.

use std::slice;

use http::{Request, Response, StatusCode};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;
use tonic::{Status, body::Body};

use super::{body::receive, query};
use crate::{
    Options, Outcome, RequestError, User,
    engine::Concern,
    server::{
        Shared,
        call::{Call, uninterrupted},
        clusters::NamedCluster,
        failure::invalid_request,
        guard::one_line,
        net::RequestBody,
        response::{JSON, respond},
    },
};

const API_VERSION: &str = "admission.k8s.io/v1";

/// The API server keeps about 4 KiB of warnings.
const MAX_CONCERNS: usize = 10;

/// An `AdmissionReview` but for its objects, which the engine reads within its limits.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    api_version: String,
    request: Asked,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asked {
    uid: String,
    operation: String,
    #[serde(default)]
    sub_resource: String,
    #[serde(default)]
    namespace: String,
    #[serde(default)]
    user_info: UserInfo,
    object: Option<Object>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct UserInfo {
    username: String,
    groups: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    uid: Option<String>,
    deletion_timestamp: Option<IgnoredAny>,
}

pub async fn review(state: Shared, request: Request<RequestBody>) -> Result<Response<Body>, Status> {
    let (mut head, body) = request.into_parts();
    let call = Call::new(state, &mut head.extensions)?;
    let cluster = state.clusters.named(&query::cluster_name(&head.uri))?;
    let body = receive(&call, body).await?;
    call.offload(body.len(), move |call| answer(call, cluster, &body)).await
}

fn answer(call: &Call, cluster: &NamedCluster, body: &[u8]) -> Result<Response<Body>, Status> {
    // serde's own message could quote the object.
    let malformed = || invalid_request(format!("the body is no {API_VERSION} AdmissionReview with a request"));
    let text = str::from_utf8(body).map_err(|_| malformed())?;
    let envelope = serde_json::from_str(text).ok().filter(|it: &Envelope| it.api_version == API_VERSION);
    let asked = envelope.ok_or_else(malformed)?.request;

    let (denials, warnings): (Vec<_>, Vec<_>) =
        concerns(call, cluster, &asked, text)?.into_iter().partition(|it| is_denied(call, it) && !it.is_doubted);
    let texts =
        |concerns: &[Concern]| concerns.iter().take(MAX_CONCERNS).map(|it| one_line(&it.text)).collect::<Vec<_>>();
    let mut response = json!({"uid": asked.uid, "allowed": denials.is_empty(), "warnings": texts(&warnings)});
    if !denials.is_empty() {
        response["status"] = json!({"code": 403, "reason": "Forbidden", "message": texts(&denials).join(" | ")});
    }
    let review = json!({"apiVersion": API_VERSION, "kind": "AdmissionReview", "response": response});
    Ok(respond(StatusCode::OK, JSON, review.to_string()))
}

fn is_denied(call: &Call, concern: &Concern) -> bool {
    concern.is_new && call.state.guard.webhook_denies
}

fn concerns(call: &Call, cluster: &NamedCluster, asked: &Asked, text: &str) -> Result<Vec<Concern>, Status> {
    let is_write = matches!(asked.operation.as_str(), "CREATE" | "UPDATE") && asked.sub_resource.is_empty();
    // An object that is being deleted must be able to lose its finalizers.
    let Some(Object { metadata }) =
        asked.object.as_ref().filter(|object| is_write && object.metadata.deletion_timestamp.is_none())
    else {
        return Ok(Vec::new());
    };
    let user = User { name: asked.user_info.username.clone(), groups: asked.user_info.groups.clone() };
    let options = Options { namespace: asked.namespace.clone(), user, ..Options::default() };
    let new_uid = metadata.uid.as_deref().filter(|_| asked.operation == "CREATE");
    let revision = cluster.revision()?;
    let later = call.state.shadow_version.or(revision.engine.default_release.next());
    // A warning needs no second opinion.
    let is_trusted = !call.state.guard.webhook_denies || revision.is_live();
    let review = match uninterrupted(revision.engine.review((text, new_uid), &options, later, is_trusted)) {
        Ok(review) => review,
        Err(RequestError::DeadlineExceeded) => return Err(RequestError::DeadlineExceeded.into()),
        // What we cannot read is the server's to judge.
        Err(why) => return Ok(vec![Concern::remark(format!("kubeverdict did not judge this: {why}"))]),
    };
    let later = if review.breaks_later { Outcome::Invalid } else { Outcome::Valid };
    call.judge_in_shadow(slice::from_ref(&review.verdict), &options, |_| Ok(vec![later]))?;
    call.count(&revision, &review.verdict, review.verdict.outcome.into());
    let denied = review.concerns.iter().filter(|it| is_denied(call, it));
    if denied.clone().next().is_some() {
        let is_waived = denied.clone().all(|it| it.is_doubted);
        let objections = denied.filter(|it| it.is_doubted == is_waived).filter_map(Concern::objection);
        call.record_refusal(&revision, (&review.verdict, &options.user.name), objections, is_waived);
    }
    Ok(review.concerns)
}
