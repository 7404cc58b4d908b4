//! The unary RPCs by the Connect protocol, and the details of failures by either protocol.

use std::{io::Read, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use flate2::read::GzDecoder;
use http::Response;
use http_body_util::BodyExt;
use prost::Message;
use serde_json::{Value, json};
use tonic_types::{StatusExt, pb::ErrorInfo};

use crate::{
    client::{Headers, decode, encode, gzip, json_of, open_body, path_of, whole_body},
    manifests::{INVALID, VALID, bundle, many, of_size, request, slow},
    process::Server,
    support::PROTOS,
};

const JSON: (&str, &str) = ("content-type", "application/json");
const BINARY: (&str, &str) = ("content-type", "application/proto");

async fn post(server: &Server, rpc: &str, headers: Headers<'_>, body: impl Into<Vec<u8>>) -> Response<Vec<u8>> {
    let mut client = server.http().await;
    let (head, body) = client.send("POST", &path_of(rpc), headers, whole_body(body)).await.unwrap().into_parts();
    Response::from_parts(head, body.collect().await.unwrap().to_bytes().into())
}

fn parsed(response: &Response<Vec<u8>>) -> Value {
    assert_eq!(response.headers()["content-type"], "application/json");
    serde_json::from_slice(response.body()).unwrap()
}

/// Such as `400 invalid_argument INVALID_REQUEST`.
fn summary_of_failure(response: &Response<Vec<u8>>) -> String {
    assert!(response.headers().keys().all(|name| !name.as_str().starts_with("grpc-")), "{response:?}");
    let error = parsed(response);
    let info = error["details"].as_array().unwrap().iter().find(|it| it["type"] == "google.rpc.ErrorInfo").unwrap();
    let bytes = BASE64_STANDARD_NO_PAD.decode(info["value"].as_str().unwrap()).unwrap();
    let ErrorInfo { reason, .. } = ErrorInfo::decode(&bytes[..]).unwrap();
    assert_eq!(info["debug"], json!({"reason": reason, "domain": "kubeverdict"}));
    format!("{} {} {reason}", response.status().as_u16(), error["code"].as_str().unwrap())
}

#[tokio::test]
async fn every_unary_rpc_answers_as_over_grpc_in_json_and_in_binary() {
    let server = Server::start(&[]).await;
    let (old, patch) = (json!({"manifest": VALID}), r#"{"data": {"a b": ""}}"#);
    let spec =
        json!({"activeDeadlineSeconds": "0", "containers": [{"name": "a", "resources": {"limits": {"cpu": -1}}}]});
    let calls = [
        ("Validate", request(INVALID)),
        ("Validate", json!({"resource": {"pod": {"metadata": {"name": "a"}, "spec": spec}}})),
        ("Validate", request(&of_size(100_000))),
        ("ValidateUpdate", json!({"resource": old, "old_resource": old, "options": {"returnNormalized": true}})),
        ("ValidatePatch", json!({"oldResource": old, "patch": patch, "patchType": "PATCH_TYPE_MERGE"})),
        ("ValidateBundle", bundle(&(many(500) + INVALID))),
        ("ListKinds", json!({})),
    ];
    for (rpc, request) in &calls {
        let expected = server.grpc().await.call(rpc, request).await.unwrap();
        let as_json =
            post(&server, rpc, &[("content-type", "Application/JSON; charset=utf-8")], request.to_string()).await;
        assert_eq!((as_json.status().as_u16(), &parsed(&as_json)), (200, &expected), "{rpc}");
        let as_binary = post(&server, rpc, &[BINARY, ("x-request-id", "order-17")], encode(rpc, request)).await;
        assert_eq!(decode(rpc, as_binary.body()), expected, "{rpc}");
        assert_eq!(["content-type", "x-request-id"].map(|name| &as_binary.headers()[name]), [BINARY.1, "order-17"]);
    }
    server.expect_metric(r#"calls_total{method="ValidatePatch",code="OK"}"#, 3).await;

    // Whichever RPCs there are, each unary one is reached.
    for rpc in PROTOS.get_service_by_name("kubeverdict.v1.ValidationService").unwrap().methods() {
        let status = post(&server, rpc.name(), &[JSON], "{}").await.status();
        assert_eq!(status.is_server_error(), rpc.is_client_streaming(), "{}: {status}", rpc.name());
    }
}

#[tokio::test]
async fn gzip_is_read_and_a_large_answer_is_compressed_for_those_who_ask() {
    let server = Server::start(&[]).await;
    let body = gzip(bundle(&many(500)).to_string().as_bytes());
    for (accepted, is_packed) in [("br, GZIP;q=0.5", true), ("br", false), ("gzip; q=0", false)] {
        let headers = [JSON, ("content-encoding", "gzip"), ("accept-encoding", accepted)];
        let mut response = post(&server, "ValidateBundle", &headers, &body[..]).await;
        assert_eq!(response.headers().contains_key("content-encoding"), is_packed, "{accepted}");
        if is_packed {
            GzDecoder::new(&std::mem::take(response.body_mut())[..]).read_to_end(response.body_mut()).unwrap();
        }
        assert_eq!(parsed(&response)["summary"]["valid"], 500);
    }
    assert_eq!(post(&server, "ListKinds", &[BINARY, ("content-encoding", "gzip")], "").await.status(), 200);
}

#[tokio::test]
async fn a_failure_has_its_status_code_reason_and_cause() {
    const BAD: &str = "400 invalid_argument INVALID_REQUEST";
    const OVER_LIMIT: &str = "429 resource_exhausted OVER_LIMIT";
    const UNSUPPORTED: &str = "501 unimplemented UNSUPPORTED";
    let server = Server::start(&["--max-request-bytes=3000000"]).await;
    let ports = json!({"options": {"cluster": {"usedNodePorts": vec![1; 1_000_000]}}}).to_string();
    let (large, deep, slow) = (" ".repeat(3_000_001), "[".repeat(1000), bundle(&slow()).to_string());
    let cases: &[(&str, Headers, &str, &str, &str)] = &[
        ("Validate", &[JSON], "{}", BAD, "resource is required"),
        ("Validate", &[JSON], "", BAD, "JSON"),
        ("ListKinds", &[JSON], "{} {}", BAD, "JSON"),
        (
            "Validate",
            &[JSON],
            r#"{"resource": {"pod": {"spek": {}}}}"#,
            BAD,
            "resource.pod.spek: there is no such field",
        ),
        ("Validate", &[JSON], r#"{"options": {"apply": "maybe"}}"#, BAD, "options.apply: "),
        ("Validate", &[JSON], "[]", BAD, "the body: use an object"),
        ("Validate", &[JSON], r#"{"resource": {"pod": {}, "manifest": ""}}"#, BAD, "resource.manifest: it is set"),
        ("Validate", &[JSON], r#"{"options": {}, "options": {}}"#, BAD, "options: the key is repeated"),
        ("Validate", &[JSON], r#"{"options": {"cluster": {"usedNodePorts": [1, 3e9]}}}"#, BAD, "usedNodePorts[1]: "),
        ("Validate", &[BINARY], "\x0a\x05", BAD, "decode"),
        ("ListKinds", &[JSON, ("content-encoding", "gzip")], "{}", BAD, "not the gzip"),
        ("ListKinds", &[JSON, ("connect-protocol-version", "2")], "{}", BAD, "Connect-Protocol-Version"),
        ("ListKinds", &[JSON, ("connect-timeout-ms", "1s")], "{}", BAD, "Connect-Timeout-Ms"),
        ("ListKinds", &[JSON, ("content-encoding", "br")], "{}", UNSUPPORTED, "gzip"),
        ("ValidateStream", &[JSON], "{}", UNSUPPORTED, "gRPC port"),
        ("/v1/validate", &[JSON], "{}", UNSUPPORTED, "ValidateBundle"),
        ("ListKinds", &[("content-type", "application/grpc")], "", "415 unimplemented UNSUPPORTED", "Content-Type"),
        ("Validate", &[JSON], &large, OVER_LIMIT, "--max-request-bytes"),
        ("Validate", &[JSON], &ports, OVER_LIMIT, "1000000 values"),
        ("Validate", &[JSON], &deep, OVER_LIMIT, "120 levels"),
        (
            "ValidateBundle",
            &[JSON, ("connect-timeout-ms", "200")],
            &slow,
            "504 deadline_exceeded DEADLINE_EXCEEDED",
            "deadline",
        ),
    ];
    for &(rpc, headers, body, expected, cause) in cases {
        let response = post(&server, rpc, headers, body).await;
        let error = parsed(&response);
        assert_eq!(summary_of_failure(&response), expected, "{error}");
        assert!(error["message"].as_str().unwrap().contains(cause), "not {cause:?}: {error}");
    }
    let response = server.http().await.get(&path_of("ListKinds")).await;
    assert_eq!((response.status().as_u16(), response.headers()["allow"].as_bytes()), (405, &b"POST"[..]));
    assert_eq!(json_of(&response)["code"], "unimplemented");
}

#[tokio::test]
async fn a_value_that_does_not_fit_is_named_by_its_path_and_never_quoted() {
    let server = Server::start(&[]).await;
    for (secret, field) in [
        (json!({"stringData": {"pin": 734_921}}), "resource.secret.stringData.pin"),
        (json!({"data": {"pin": "734921!"}}), "resource.secret.data.pin"),
        (json!({"data": "734921"}), "resource.secret.data"),
    ] {
        let error =
            parsed(&post(&server, "Validate", &[JSON], json!({"resource": {"secret": secret}}).to_string()).await);
        let violations =
            error["details"].as_array().unwrap().iter().map(|it| &it["debug"]["fieldViolations"][0]["field"]);
        assert!(violations.filter(|it| !it.is_null()).eq([field]), "{error}");
        assert!(!error.to_string().contains("734921"), "{error}");
    }
}

#[tokio::test]
async fn overload_says_when_to_retry_by_either_protocol() {
    let server = Server::start(&["--max-calls-in-flight=1"]).await;
    let ((_sender, body), mut occupant) = (open_body(), server.http().await);
    tokio::spawn(async move { occupant.send("POST", &path_of("Validate"), &[JSON], body).await });
    server.expect_metric("calls_in_flight", 1).await;

    let response = post(&server, "ListKinds", &[JSON], "{}").await;
    assert_eq!(summary_of_failure(&response), "429 resource_exhausted OVERLOADED");
    assert_eq!(response.headers()["retry-after"], "1");
    let details = server.grpc().await.call("ListKinds", &json!({})).await.unwrap_err().get_error_details();
    assert_eq!(details.error_info().unwrap().reason, "OVERLOADED");
    assert_eq!(details.retry_info().unwrap().retry_delay, Some(Duration::from_secs(1)));
}

#[tokio::test]
async fn a_grpc_failure_names_the_missing_field() {
    let server = Server::start(&[]).await;
    let status = server.grpc().await.call("ValidateUpdate", &request(VALID)).await.unwrap_err();
    assert_eq!(status.get_details_bad_request().unwrap().field_violations[0].field, "old_resource");
}
