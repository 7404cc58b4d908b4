//! The guard of a Kubernetes API, by each of its fronts. `guard.yaml` has the requests.

use std::fs;

use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{
    client::whole_body,
    manifests::{STRICT_NAMESPACE, VALID},
    process::Server,
};
use generated::envoy::{
    http::{HeaderMap, HeaderValue, HeaderValueOption},
    service::{
        auth::v3::{
            AttributeContext, CheckRequest, HttpRequest, RequestAttributes, authorization_client::AuthorizationClient,
            check_response::HttpResponse,
        },
        ext_proc::v3::{
            HttpBody, HttpHeaders, ProcessingRequest, external_processor_client::ExternalProcessorClient,
            processing_request::Request as Part, processing_response::Response as Reply,
        },
    },
};

/// The server's own declarations. `scripts/interop-cluster` holds them against a real Envoy.
#[allow(clippy::all, dead_code, reason = "generated")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/envoy.rs"));
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    request: String,
    r#type: Option<String>,
    body: Value,
    refused: Option<String>,
    code: Option<u16>,
    unjudged: Option<String>,
    warns: Option<String>,
    /// The gateway passes on only a start of the body, which is an object in itself.
    is_cut: bool,
}

#[derive(Clone, Copy, Debug)]
enum Front {
    InPath,
    InHeaders,
    Authorization,
    Processor,
}

const FRONTS: [Front; 4] = [Front::InPath, Front::InHeaders, Front::Authorization, Front::Processor];

/// What the gateway is told: 200 for a pass.
#[derive(Debug)]
struct Answer {
    code: u16,
    body: String,
    warnings: String,
}

impl Answer {
    fn of_envoy(code: i32, body: &[u8], headers: &[HeaderValueOption]) -> Self {
        let warnings = headers.iter().flat_map(|it| &it.header).filter(|it| it.key == "warning");
        let warnings = warnings.map(|it| it.value.clone() + str::from_utf8(&it.raw_value).unwrap()).collect();
        Self { code: code.try_into().unwrap(), body: String::from_utf8(body.into()).unwrap(), warnings }
    }
}

impl Case {
    fn parts(&self) -> (&str, &str, &str, String) {
        let (method, target) = self.request.split_once(' ').unwrap();
        let usual = if method == "PATCH" { "application/apply-patch+yaml" } else { "application/json" };
        let body = match &self.body {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            object => object.to_string(),
        };
        (method, target, self.r#type.as_deref().unwrap_or(usual), body)
    }

    async fn ask(&self, server: &Server, front: Front) -> Answer {
        let (method, target, media, body) = self.parts();
        let partial = ("x-envoy-auth-partial-body", if self.is_cut { "true" } else { "false" });
        // A caller's own forwarding headers must not count where the path is the original one.
        let (method, path, forwarded) = match front {
            Front::InPath => (method, format!("/v1/guard{target}"), ("GET", "/")),
            Front::InHeaders => ("GET", "/v1/guard".to_owned(), (method, target)),
            Front::Authorization => return self.check(server).await,
            Front::Processor => return self.process(server).await,
        };
        let headers =
            [("content-type", media), partial, ("x-forwarded-method", forwarded.0), ("x-forwarded-uri", forwarded.1)];
        let response = server.http().await.fetch(method, &path, &headers, whole_body(body)).await;
        let warnings = response.headers().get_all("warning").iter().map(|it| it.to_str().unwrap()).collect();
        Answer { code: response.status().as_u16(), body: response.into_body(), warnings }
    }

    async fn check(&self, server: &Server) -> Answer {
        let (method, target, media, body) = self.parts();
        let http = HttpRequest {
            method: method.into(),
            path: target.into(),
            headers: [("content-type".into(), media.into())].into(),
            size: i64::try_from(body.len()).unwrap() + i64::from(self.is_cut),
            raw_body: body.into(),
            ..Default::default()
        };
        let request = Some(RequestAttributes { http: Some(http) });
        let request = CheckRequest { attributes: Some(AttributeContext { request }) };
        let answer = AuthorizationClient::new(server.channel().await).check(request).await.unwrap().into_inner();
        match (answer.status.unwrap().code, answer.http_response.unwrap()) {
            (0, HttpResponse::OkResponse(passed)) => Answer::of_envoy(200, b"", &passed.response_headers_to_add),
            (7, HttpResponse::DeniedResponse(it)) => {
                Answer::of_envoy(it.status.unwrap().code, it.body.as_bytes(), &it.headers)
            }
            other => panic!("{other:?}"),
        }
    }

    async fn process(&self, server: &Server) -> Answer {
        let (method, target, media, body) = self.parts();
        let header = |(key, value): (&str, &str)| HeaderValue {
            key: key.into(),
            value: "".into(),
            raw_value: value.to_owned().into(),
        };
        let headers = [(":method", method), (":path", target), ("content-type", media)].map(header).into();
        let head = HttpHeaders { headers: Some(HeaderMap { headers }), end_of_stream: body.is_empty() };
        let parts = [
            Part::RequestHeaders(head),
            Part::RequestBody(HttpBody { body: body.into(), end_of_stream: !self.is_cut }),
            Part::ResponseHeaders(HttpHeaders::default()),
        ];
        let parts = parts.map(|part| ProcessingRequest { request: Some(part), ..Default::default() });
        let mut client = ExternalProcessorClient::new(server.channel().await);
        let mut replies = client.process(tokio_stream::iter(parts)).await.unwrap().into_inner();
        while let Some(reply) = replies.message().await.unwrap() {
            match reply.response.unwrap() {
                Reply::ImmediateResponse(it) => {
                    return Answer::of_envoy(it.status.unwrap().code, &it.body, &it.headers.unwrap().set_headers);
                }
                Reply::ResponseHeaders(it) => {
                    return Answer::of_envoy(200, b"", &it.response.unwrap().header_mutation.unwrap().set_headers);
                }
                _ => {}
            }
        }
        Answer::of_envoy(200, b"", &[])
    }
}

fn cases() -> Vec<Case> {
    let mut cases: Vec<Case> = serde_yaml_ng::from_str(include_str!("guard.yaml")).unwrap();
    let (request, body) = ("POST /api/v1/namespaces".into(), json!({"metadata": {}}));
    cases.push(Case { request, body, is_cut: true, unjudged: Some("truncated".into()), ..Case::default() });
    cases
}

async fn start(flags: &[&str]) -> (Server, NamedTempFile) {
    let state = NamedTempFile::new().unwrap();
    fs::write(&state, STRICT_NAMESPACE).unwrap();
    let given = ["--crds=tests/crds/labels.yaml", "--state-is-complete", "--state", state.path().to_str().unwrap()];
    (Server::start(&[&given, flags].concat()).await, state)
}

#[tokio::test]
async fn every_front_refuses_only_what_the_server_must_and_counts_what_it_cannot_judge() {
    let ((server, _state), cases) = (start(&[]).await, cases());
    for (case, front) in cases.iter().flat_map(|case| FRONTS.map(|front| (case, front))) {
        let answer = case.ask(&server, front).await;
        let context = format!("{front:?}: {case:?}: {answer:?}");
        if let Some(field) = &case.refused {
            let status: Value = serde_json::from_str(&answer.body).unwrap_or_default();
            assert_eq!((answer.code, &status["kind"]), (case.code.unwrap_or(422), &json!("Status")), "{context}");
            let causes = status["details"]["causes"].as_array().unwrap();
            assert!(causes.iter().map(|cause| &cause["field"]).eq([field]), "{context}");
        } else {
            assert_eq!(answer.code, 200, "{context}");
        }
        if let Some(words) = &case.warns {
            assert!(answer.warnings.starts_with("299 - \"") && answer.warnings.contains(words), "{context}");
        }
    }
    for reason in cases.iter().flat_map(|case| &case.unjudged) {
        let count = cases.iter().filter(|case| case.unjudged.as_ref() == Some(reason)).count();
        server.expect_metric(&format!("unjudged_total{{reason=\"{reason}\"}}"), count * FRONTS.len()).await;
    }
}

#[tokio::test]
async fn under_its_flag_the_guard_refuses_what_it_cannot_judge() {
    for (flag, refuses) in [
        ("--refuse-unjudged", (|reason| reason != "read") as fn(&str) -> bool),
        ("--refuse-unjudged=read,patch", |reason| matches!(reason, "read" | "patch")),
    ] {
        let (server, _state) = start(&[flag]).await;
        for case in cases() {
            let Some(reason) = &case.unjudged else { continue };
            for front in FRONTS {
                let answer = case.ask(&server, front).await;
                let is_refused = answer.code == 403 && answer.body.contains(&format!("--refuse-unjudged={reason}"));
                assert!(
                    if refuses(reason) { is_refused } else { answer.code == 200 },
                    "{front:?}: {case:?}: {answer:?}"
                );
            }
        }
    }
}

#[tokio::test]
async fn a_gateway_that_does_not_say_what_was_asked_gets_no_pass() {
    assert_eq!(Server::start(&[]).await.http().await.post("/v1/guard", VALID).await.status(), 400);
}
