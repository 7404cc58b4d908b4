//! `/v1/guard`: the guard behind a gateway's forward-auth.

use http::{
    HeaderValue, Request, Response, StatusCode,
    header::{CONTENT_TYPE, WARNING},
};
use tonic::{Status, body::Body};

use super::body::receive;
use crate::server::{
    Shared,
    call::Call,
    failure::invalid_request,
    guard::{self, Decision, PARTIAL_BODY},
    method::GUARD_PATH,
    net::RequestBody,
    response::{JSON, PLAIN_TEXT, respond},
};

pub async fn guard(state: Shared, request: Request<RequestBody>) -> Result<Response<Body>, Status> {
    let (mut head, body) = request.into_parts();
    let call = Call::new(state, &mut head.extensions)?;
    let header = |name: &str| head.headers.get(name).and_then(|value| value.to_str().ok());
    let target = head.uri.path_and_query().and_then(|it| it.as_str().strip_prefix(GUARD_PATH)).unwrap_or_default();
    // Where the path is the original one, the gateway may have passed on a caller's own headers of these names.
    let (method, target) = match (target.split('?').next(), header("x-forwarded-method").zip(header("x-forwarded-uri")))
    {
        (Some("" | "/"), Some(forwarded)) => forwarded,
        (Some(""), None) => {
            let why = "put the original path after /v1/guard, or send X-Forwarded-Method and X-Forwarded-Uri";
            return Err(invalid_request(why));
        }
        _ => (head.method.as_str(), target),
    };
    let decision = match guard::understand(method, target, header(CONTENT_TYPE.as_str()).unwrap_or_default()) {
        Err(reason) => guard::without_verdict(state, reason),
        Ok(write) if header(PARTIAL_BODY) == Some("true") => guard::decide(&call, write, None).await?,
        Ok(write) => guard::decide(&call, write, Some(receive(&call, body).await?.into())).await?,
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
