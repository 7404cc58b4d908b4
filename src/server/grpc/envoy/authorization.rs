//! `envoy.service.auth.v3.Authorization`, for the `ext_authz` filter.

use bytes::Bytes;
use tonic::{Code, Request, Response, Status};

use super::{
    Guard, HeaderValue, adopt_ids,
    auth::{
        CheckRequest, CheckResponse, CheckStatus, DeniedHttpResponse, HttpRequest, OkHttpResponse,
        authorization_server::Authorization, check_response::HttpResponse,
    },
    headers_of, http_status,
};
use crate::server::{
    failure::missing_field,
    guard::{Decision, PARTIAL_BODY},
};

#[tonic::async_trait]
impl Authorization for Guard {
    async fn check(&self, mut request: Request<CheckRequest>) -> Result<Response<CheckResponse>, Status> {
        let mut guard = self.open(&mut request)?;
        let http = request.into_inner().attributes.and_then(|attributes| attributes.request?.http);
        let http = http.ok_or_else(|| missing_field("attributes.request.http"))?;
        adopt_ids(&mut guard.call, &|name| header(&http, name));
        let decision = match guard.understand(&http.method, &http.path, header(&http, "content-type")) {
            Ok(write) => guard.decide(write, whole_body(&http)).await?,
            Err(reason) => guard.without_verdict(reason),
        };
        Ok(Response::new(answer(decision)))
    }
}

fn header<'a>(http: &'a HttpRequest, name: &str) -> &'a str {
    http.headers.get(name).map_or_else(|| super::header(http.header_map.as_ref(), name), String::as_str)
}

fn whole_body(http: &HttpRequest) -> Option<Bytes> {
    let body = if http.raw_body.is_empty() { &http.body } else { &http.raw_body };
    let is_short = usize::try_from(http.size).is_ok_and(|size| body.len() < size);
    (!is_short && header(http, PARTIAL_BODY) != "true").then(|| body.clone())
}

fn answer(Decision { refusal, warnings }: Decision) -> CheckResponse {
    let headers =
        headers_of(refusal.is_some(), warnings, |key, value| HeaderValue { key, value, raw_value: Bytes::new() });
    let (code, response) = match refusal {
        Some((status, body)) => {
            let denied = DeniedHttpResponse { status: http_status(status), headers, body };
            (Code::PermissionDenied, HttpResponse::DeniedResponse(denied))
        }
        None => {
            let passed = OkHttpResponse { response_headers_to_add: headers };
            (Code::Ok, HttpResponse::OkResponse(passed))
        }
    };
    let status = Some(CheckStatus { code: code.into() });
    CheckResponse { status, http_response: Some(response) }
}
