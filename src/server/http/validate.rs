//! `/v1/validate`: a raw body of objects, judged as one bundle.

use http::{Request, Response};
use tonic::{Status, body::Body};

use super::{
    answer,
    body::{UNKNOWN_ENCODING, is_gzip, receive},
    query,
};
use crate::{
    Bundle, Options, Source,
    server::{
        Shared,
        call::Call,
        failure::{internal_error, invalid_request, unsupported},
        gzip,
        net::RequestBody,
        response::{JSON, respond},
    },
};

/// How each message of Kubernetes' protobuf encoding starts.
const KUBERNETES_PROTOBUF: &[u8] = b"k8s\0";

pub async fn validate(state: Shared, request: Request<RequestBody>) -> Result<Response<Body>, Status> {
    let (mut head, body) = request.into_parts();
    let call = Call::new(state, &mut head.extensions)?;
    let options = query::options(head.uri.query().unwrap_or_default())?;
    let cluster = query::cluster_name(&head.uri).into_owned();
    let is_gzip = is_gzip(&head.headers).ok_or_else(|| invalid_request(UNKNOWN_ENCODING))?;
    let body = receive(&call, body).await?.into();
    let body = if is_gzip { gzip::inflate(&call, body).await? } else { body };
    call.offload(body.len(), move |call| judge(call, &cluster, &body, &options)).await
}

fn judge(call: &Call, cluster: &str, body: &[u8], options: &Options) -> Result<Response<Body>, Status> {
    if body.starts_with(KUBERNETES_PROTOBUF) {
        return Err(unsupported("the body is protobuf; send JSON or YAML, or have the gateway ask /v1/guard"));
    }
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(body);
    if is_garbled {
        return Err(invalid_request("the body is neither UTF-8 nor UTF-16 with a byte-order mark"));
    }
    let verdicts = call.judge_bundle(cluster, Bundle::new(&[Source { name: "", text: &text }]), options)?;
    if verdicts.is_empty() {
        // A gateway that fails to forward the body must not be told that all is well.
        return Err(invalid_request("the body holds no object; send JSON or YAML"));
    }
    let (status, answer) = answer::of_verdicts(verdicts).map_err(|_| internal_error())?;
    call.permit.hold(answer.len())?;
    Ok(respond(status, JSON, answer))
}
