//! What clients are generated from: `/openapi.json`, and the options of the protos.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{
    client::{json_of, path_of},
    process::Server,
    support::PROTOS,
};

#[tokio::test]
async fn the_document_has_every_unary_rpc_and_all_that_it_refers_to() {
    let response = Server::start(&[]).await.http().await.get("/openapi.json").await;
    let document = json_of(&response);
    let service = PROTOS.get_service_by_name("kubeverdict.v1.ValidationService").unwrap();
    let unary: BTreeSet<_> =
        service.methods().filter(|rpc| !rpc.is_client_streaming()).map(|it| path_of(it.name())).collect();
    assert_eq!(document["paths"].as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>(), unary);
    for reference in response.body().split(r##""$ref":"#"##).skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some_and(Value::is_object), "{pointer}");
    }

    let schema = |name: &str| &document["components"]["schemas"][format!("kubeverdict.{name}")];
    let line = json!({"type": "integer", "minimum": 0, "description": "Counted from 1."});
    assert_eq!(schema("v1.Position")["properties"]["line"], line);
    assert_eq!(schema("v1.Options")["properties"]["featureGates"]["additionalProperties"], json!({"type": "boolean"}));
    assert_eq!(schema("v1.Outcome")["enum"][1], "OUTCOME_VALID");
    assert_eq!(schema("v1.Resource")["maxProperties"], 1);
    assert_eq!(schema("core.v1.PodSpec")["properties"]["containers"]["type"], "array");
    assert_eq!(schema("meta.v1.ObjectMeta")["properties"]["creationTimestamp"]["format"], "date-time");
}

#[test]
fn every_proto_has_its_packages_for_go_and_java() {
    for file in PROTOS.files().filter(|file| file.package_name().starts_with("kubeverdict.")) {
        let (package, options) =
            (file.package_name(), file.file_descriptor_proto().options.clone().unwrap_or_default());
        let steps: Vec<_> = package.split('.').collect();
        let go_package = format!("{};{}", steps.join("/"), steps[steps.len() - 2..].concat());
        let found = (options.go_package(), options.java_multiple_files(), options.java_package());
        assert_eq!(found, (go_package.as_str(), true, package), "the options of {}", file.name());
    }
}
