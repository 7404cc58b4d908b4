//! The requests in `examples/requests/` get the verdicts that they are there to show.

use std::{fs, path::Path};

use kubeverdict::{Engine, Input, Outcome};
use prost::Message;
use serde_json::Value;

use crate::support;

const REQUESTS: &[(&str, &[&str])] = &[
    ("pod-0.4.json", &["desiredState.manifest.containers[1].ports[0].hostPort Duplicate"]),
    ("ingress-1.1.json", &["spec.rules[0].http.paths[0].path Invalid"]),
    ("resource-claim-1.26.json", &["spec.allocationMode NotSupported"]),
    ("typed-service.json", &["spec.ports[0].port Invalid", "spec.ports[0].targetPort Invalid"]),
    ("deployment-config.json", &[]),
    ("endpoint-slice.json", &["endpoints[0].addresses[0] Invalid", "ports[1].name Duplicate"]),
];

#[test]
fn each_example_request_gets_its_verdict() {
    let (engine, folder) = (Engine::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/requests"));
    for (file, errors) in REQUESTS {
        let json: Value = serde_json::from_slice(&fs::read(folder.join(file)).unwrap()).unwrap();
        let request = support::message("ValidateRequest", &json).unwrap();
        let resource = request.get_field_by_name("resource").unwrap().as_message().unwrap().encode_to_vec();
        let verdict = engine.validate(Input::Resource(&resource), &support::options(&json["options"])).unwrap();
        assert_eq!(Vec::from_iter(support::error_keys(&verdict)), *errors, "{file}");
        assert_eq!(verdict.outcome == Outcome::Valid, errors.is_empty(), "{file}");
    }
}
