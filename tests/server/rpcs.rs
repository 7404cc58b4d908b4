//! Each RPC, and the standard services.

use base64::{Engine, prelude::BASE64_STANDARD};
use http_body_util::BodyExt;
use serde_json::{Value, json};
use tonic::Code;

use crate::{
    client::{Client, assert_refused, decode, encode, frame, gzip, path_of, whole_body},
    manifests::{INVALID, VALID, bundle, of_size, request},
    process::{Server, connect},
};

#[tokio::test]
async fn validate_gives_field_type_position_and_status() {
    let server = Server::start(&[]).await;
    let verdict = &server.grpc().await.call("Validate", &request(INVALID)).await.unwrap()["verdict"];
    assert_eq!((&verdict["outcome"], &verdict["operation"]), (&json!("OUTCOME_INVALID"), &json!("OPERATION_CREATE")));
    assert_eq!(
        verdict["object"],
        json!({"apiVersion": "v1", "kind": "ConfigMap", "namespace": "default", "name": "Settings"})
    );
    let error = &verdict["errors"][0];
    assert_eq!(
        json!([error["field"], error["type"], error["badValue"], error["position"]["line"]]),
        json!(["metadata.name", "ERROR_TYPE_INVALID", "\"Settings\"", 4])
    );
    assert_eq!(verdict["status"]["code"], 422);
    assert_eq!(verdict["status"]["details"]["causes"][0]["reason"], "FieldValueInvalid");
}

#[tokio::test]
async fn validate_takes_typed_objects_and_options() {
    let server = Server::start(&[]).await;
    let mut client = server.grpc().await;
    let typed = json!({
        "resource": {"configMap": {"metadata": {"name": "settings"}}},
        "options": {"namespace": "shop", "returnNormalized": true},
    });
    let verdict = &client.call("Validate", &typed).await.unwrap()["verdict"];
    assert_eq!(verdict["outcome"], "OUTCOME_VALID");
    assert!(verdict["normalized"].as_str().unwrap().contains(r#""namespace":"shop""#));

    let lenient = json!({
        "resource": {"manifest": format!("{VALID}dota: {{}}")},
        "options": {"fieldValidation": "FIELD_VALIDATION_WARN"},
    });
    assert_eq!(client.call("Validate", &lenient).await.unwrap()["verdict"]["warnings"][0]["field"], "dota");
}

#[tokio::test]
async fn large_aliased_and_compressed_objects_are_judged_like_any_other() {
    let server = Server::start(&[]).await;
    let mut client = server.grpc().await;
    let aliases: String = (0..100).map(|index| format!("  key{index}: *text\n")).collect();
    let aliased = of_size(1000).replace("text: ", "text: &text ") + &aliases;
    for manifest in [of_size(200_000), aliased] {
        assert_eq!(client.call("Validate", &request(&manifest)).await.unwrap()["verdict"]["outcome"], "OUTCOME_VALID");
    }
    let body = whole_body(frame(true, &gzip(&encode("Validate", &request(VALID)))));
    let answer = client.start("Validate", &[("grpc-encoding", "gzip")], body).await.only().await;
    assert_eq!(answer.unwrap()["verdict"]["outcome"], "OUTCOME_VALID");
}

#[tokio::test]
async fn validate_update_compares_with_the_old_object() {
    let server = Server::start(&[]).await;
    let [old, new] =
        ["a", "b"].map(|mode| json!({"manifest": format!("{VALID}immutable: true\ndata: {{mode: {mode}}}")}));
    let answer = server.grpc().await.call("ValidateUpdate", &json!({"resource": new, "oldResource": old})).await;
    let verdict = &answer.unwrap()["verdict"];
    assert_eq!(verdict["operation"], "OPERATION_UPDATE");
    assert_eq!(verdict["errors"][0]["field"], "data");
}

#[tokio::test]
async fn validate_patch_takes_each_syntax() {
    let server = Server::start(&[]).await;
    let mut client = server.grpc().await;
    let old = json!({"manifest": format!("{VALID}immutable: true\ndata: {{mode: a}}")});
    for (patch_type, patch, field) in [
        ("PATCH_TYPE_JSON", json!([{"op": "remove", "path": "/data/mode"}]), json!("data")),
        ("PATCH_TYPE_MERGE", json!({"metadata": {"$patch": "replace"}}), json!("metadata.$patch")),
        ("PATCH_TYPE_STRATEGIC_MERGE", json!({"metadata": {"labels": {"$patch": "delete"}}}), json!(null)),
    ] {
        let request = json!({"oldResource": old, "patch": patch.to_string(), "patchType": patch_type});
        assert_eq!(client.call("ValidatePatch", &request).await.unwrap()["verdict"]["errors"][0]["field"], field);
    }
}

#[tokio::test]
async fn the_options_of_an_apply_reach_the_engine() {
    let server = Server::start(&[]).await;
    let mut client = server.grpc().await;
    let owned = json!([{"manager": "helm", "operation": "Apply", "fieldsV1": {"f:data": {"f:mode": {}}}}]);
    let [old, new] = [(owned, "a"), (json!(null), "b")].map(|(owned, mode)| {
        let metadata = json!({"name": "settings", "managedFields": owned});
        let object = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"mode": mode}});
        json!({"manifest": object.to_string()})
    });
    for (manager, force, code) in [("", false, json!(409)), ("", true, json!(null)), ("helm", false, json!(null))] {
        let options = json!({"apply": "APPLY_SERVER_SIDE", "fieldManager": manager, "forceConflicts": force});
        let request = json!({"resource": new, "oldResource": old, "options": options});
        assert_eq!(client.call("ValidateUpdate", &request).await.unwrap()["verdict"]["status"]["code"], code);
    }
    let (mut http, twice) = (
        server.http().await,
        "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}, secrets: [{name: b}, {name: b}]}",
    );
    for (query, status) in [("apply=client", 200), ("apply=APPLY_SERVER_SIDE&forceConflicts", 422), ("apply=both", 400)]
    {
        assert_eq!(http.post(&format!("/v1/validate?{query}"), twice).await.status(), status);
    }
}

#[tokio::test]
async fn a_bad_request_is_an_invalid_argument_with_its_cause() {
    let server = Server::start(&[]).await;
    let mut client = server.grpc().await;
    let resource = json!({"manifest": VALID});
    for (method, request, cause) in [
        ("Validate", json!({}), "resource is required"),
        ("Validate", json!({"resource": {}}), "it is empty"),
        ("Validate", request(&format!("{VALID}---\n{VALID}")), "ValidateBundle"),
        ("Validate", json!({"resource": resource, "options": {"kubernetesVersion": "9.9"}}), "9.9"),
        ("Validate", json!({"resource": resource, "options": {"fieldValidation": 9}}), "field_validation"),
        ("ValidateUpdate", request(VALID), "old_resource is required"),
        (
            "ValidateUpdate",
            json!({"resource": resource, "oldResource": resource, "subresource": "scale"}),
            "subresource",
        ),
        ("ValidatePatch", json!({"oldResource": resource, "patch": "{}"}), "patch_type is required"),
        ("ValidatePatch", json!({"patchType": "PATCH_TYPE_MERGE"}), "old_resource is required"),
        ("Validate", json!({"resource": resource, "options": {"forceConflicts": true}}), "server-side"),
        ("ValidateBundle", json!({}), "sources is required"),
    ] {
        assert_refused(client.call(method, &request).await, Code::InvalidArgument, cause);
    }
    for method in ["Validate", "ValidateBundle"] {
        let answer = client.start(method, &[], whole_body(frame(false, b"\x0a\x7f"))).await.only().await;
        assert_refused(answer, Code::InvalidArgument, "decode");
    }
    assert_refused(client.start("Mutate", &[], whole_body([])).await.only().await, Code::Unimplemented, "");
}

#[tokio::test]
async fn validate_bundle_answers_in_order_with_a_summary() {
    let server = Server::start(&[]).await;
    let mut request = bundle(&format!("{INVALID}---\n[\n---\n{VALID}"));
    request["oldSources"] = json!([{"name": "all.yaml", "text": VALID}]);
    let answer = server.grpc().await.call("ValidateBundle", &request).await.unwrap();
    let verdicts = answer["verdicts"].as_array().unwrap();
    let outcomes: Vec<_> = verdicts.iter().map(|verdict| &verdict["outcome"]).collect();
    assert_eq!(outcomes, ["OUTCOME_INVALID", "OUTCOME_INVALID", "OUTCOME_VALID"]);
    let last = &verdicts[2];
    assert_eq!(
        json!([last["source"], last["position"]["line"], last["operation"]]),
        json!(["all.yaml", 8, "OPERATION_UPDATE"])
    );
    assert_eq!(answer["summary"], json!({"valid": 1, "invalid": 2}));
}

#[tokio::test]
async fn a_stream_keeps_its_order_and_outlives_bad_items() {
    let server = Server::start(&[]).await;
    let (items, mut answers) = server.grpc().await.stream().await;
    items.send(&json!({"id": "large", "resource": {"manifest": of_size(500_000)}}));
    items.send(&json!({"id": "empty"}));
    items.send_bytes(frame(false, b"\xff"));
    items.send(&json!({"id": "status", "resource": {"manifest": VALID}, "subresource": "status"}));
    items.send(&json!({"id": "update", "resource": {"manifest": VALID}, "oldResource": {"manifest": VALID}}));
    for expected in [
        json!(["large", "OPERATION_CREATE", null]),
        json!(["empty", null, 3]),
        json!([null, null, 3]),
        json!(["status", null, 3]),
        json!(["update", "OPERATION_UPDATE", null]),
    ] {
        let answer = answers.next().await.unwrap();
        assert_eq!(json!([answer["id"], answer["verdict"]["operation"], answer["failure"]["code"]]), expected);
        assert_eq!(answer["failure"]["reason"] == "INVALID_REQUEST", expected[2] == 3);
    }
    drop(items);
    assert_refused(answers.next().await, Code::Ok, "");
}

#[tokio::test]
async fn a_stream_that_is_not_read_is_not_judged_ahead() {
    const ITEMS: usize = 400;
    let server = Server::start(&["--idle-timeout", "1s", "--timeout", "1s"]).await;
    let (items, _unread) = server.grpc().await.stream().await;
    // The answer repeats the id, so a few dozen fill the client's window.
    let item = json!({"id": "x".repeat(100_000), "resource": {"manifest": VALID}});
    (0..ITEMS).for_each(|_| items.send(&item));

    // Nothing moves then, so the connection is closed as idle.
    server.expect_metric(r#"calls_total{method="ValidateStream",code="CANCELLED"}"#, 1).await;
    let metrics = server.metrics().await;
    let judged = metrics.lines().find(|line| line.starts_with("kubeverdict_verdicts_total")).unwrap();
    assert!(judged.rsplit(' ').next().unwrap().parse::<usize>().unwrap() < ITEMS / 2, "{judged}");
    server.expect_metric("in_flight_bytes", 0).await;
}

#[tokio::test]
async fn list_kinds_names_the_member_of_resource() {
    let server = Server::start(&[]).await;
    let answer = server.grpc().await.call("ListKinds", &json!({})).await.unwrap();
    let is_config_map = |kind: &&Value| kind["apiVersion"] == "v1" && kind["kind"] == "ConfigMap";
    let mut config_map = answer["kinds"].as_array().unwrap().iter().find(is_config_map).unwrap().clone();
    let releases = config_map.as_object_mut().unwrap().remove("releases").unwrap();
    assert!(["1.30", "1.37"].iter().all(|release| releases.as_array().unwrap().contains(&json!(release))));
    let wanted = json!({"apiVersion": "v1", "kind": "ConfigMap", "namespaced": true, "release": "1.34", "resourceField": "configMap"});
    assert_eq!(config_map, wanted);
}

#[tokio::test]
async fn grpc_web_works_over_http1_in_binary_and_as_text() {
    let server = Server::start(&[]).await;
    let mut client = Client::http1(connect(server.grpc_address).await).await;
    let message = frame(false, &encode("Validate", &request(INVALID)));
    for (content_type, body) in [
        ("application/grpc-web+proto", message.clone()),
        ("application/grpc-web-text", BASE64_STANDARD.encode(&message).into_bytes()),
    ] {
        let headers = [("content-type", content_type), ("accept", "application/grpc-web+proto")];
        let response = client.send("POST", &path_of("Validate"), &headers, whole_body(body)).await.unwrap();
        assert!(response.headers().contains_key("x-request-id"));
        let body = response.collect().await.unwrap().to_bytes();
        let (message, trailers) = body[5..].split_at(u32::from_be_bytes(body[1..5].try_into().unwrap()) as usize);
        assert_eq!(decode("Validate", message)["verdict"]["errors"][0]["field"], "metadata.name");
        assert!(trailers.ends_with(b"grpc-status:0\r\n"));
    }
}

/// The two versions of reflection have the same shape and distinct types.
macro_rules! reflection_test {
    ($name:ident, $version:ident) => {
        #[tokio::test]
        async fn $name() {
            use tonic_reflection::pb::$version::{
                ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
                server_reflection_request::MessageRequest, server_reflection_response::MessageResponse,
            };

            let server = Server::start(&[]).await;
            let questions = ["kubeverdict.v1.ValidationService", "grpc.health.v1.Health"].map(|symbol| {
                let message_request = Some(MessageRequest::FileContainingSymbol(symbol.to_owned()));
                ServerReflectionRequest { host: String::new(), message_request }
            });
            let mut client = ServerReflectionClient::new(server.channel().await);
            let mut answers = client.server_reflection_info(tokio_stream::iter(questions)).await.unwrap().into_inner();
            for _ in 0..2 {
                let answer = answers.message().await.unwrap().unwrap().message_response;
                assert!(matches!(answer, Some(MessageResponse::FileDescriptorResponse(_))), "{answer:?}");
            }
        }
    };
}

reflection_test!(reflection_v1_finds_the_services, v1);
reflection_test!(reflection_v1alpha_finds_the_services, v1alpha);
