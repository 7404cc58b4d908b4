//! `/v1/guard`: the guard behind a gateway's forward-auth.

use http::{
    HeaderValue, Request, Response, StatusCode,
    header::{CONTENT_TYPE, WARNING},
};
use tonic::{Status, body::Body};

use super::{body::receive, query};
use crate::server::{
    Shared,
    call::Call,
    failure::invalid_request,
    guard::{Decision, GuardCall, PARTIAL_BODY},
    method::{GUARD_ROUTE, cluster_and_route},
    net::RequestBody,
    response::{JSON, PLAIN_TEXT, respond},
};

pub async fn guard(state: Shared, request: Request<RequestBody>) -> Result<Response<Body>, Status> {
    let (mut head, body) = request.into_parts();
    let (cluster, route) = head.uri.path_and_query().and_then(|it| cluster_and_route(it.as_str())).unwrap_or_default();
    let call = Call::new(state, &mut head.extensions)?;
    let header = |name: &str| head.headers.get(name).and_then(|value| value.to_str().ok());
    let target = route.strip_prefix(GUARD_ROUTE).unwrap_or_default();
    // Where the path is the original one, the gateway may have passed on a caller's own headers of these names.
    let (cluster, (method, target)) =
        match (target.split('?').next(), header("x-forwarded-method").zip(header("x-forwarded-uri"))) {
            (Some("" | "/"), Some(forwarded)) => (query::cluster_name(&head.uri), forwarded),
            (Some(""), None) => {
                let why = "put the original path after /v1/guard, or send X-Forwarded-Method and X-Forwarded-Uri";
                return Err(invalid_request(why));
            }
            // The query is the caller's too, so it cannot choose the cluster.
            _ => (cluster.into(), (head.method.as_str(), target)),
        };
    let mut guard = GuardCall::new(call, &cluster)?;
    let decision = match guard.understand(method, target, header(CONTENT_TYPE.as_str()).unwrap_or_default()) {
        Err(reason) => guard.without_verdict(reason),
        Ok(write) if header(PARTIAL_BODY) == Some("true") => guard.decide(write, None).await?,
        Ok(write) => guard.decide(write, Some(receive(&guard.call, body).await?.into())).await?,
    };
    Ok(answer(decision))
}

fn answer(Decision { refusal, warnings }: Decision) -> Response<Body> {
    let mut response = match refusal {
        Some((status, body)) => respond(status, JSON, body),
        None => respond(StatusCode::OK, PLAIN_TEXT, ""),
    };
    response.headers_mut().extend(warnings.into_iter().flat_map(HeaderValue::try_from).map(|it| (WARNING, it)));
    response
}
