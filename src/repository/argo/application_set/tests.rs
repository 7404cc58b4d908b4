use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::*;
use crate::repository::delivery::RegisteredCluster;
use crate::repository::yaml;

/// The files of the one repository, by path.
struct OneRepository<'r>(&'r Value);

impl GitRepositories for OneRepository<'_> {
    fn paths(&self, url: &str, _: &str) -> Result<Vec<String>, String> {
        if url.is_empty() {
            Ok(self.0.as_object().unwrap().keys().cloned().collect())
        } else {
            Err("not fetched".into())
        }
    }

    fn leave_out(&self, _: &str, _: &str, _: &[&str]) {}

    fn read(&self, _: &str, _: &str, path: &str) -> Result<String, String> {
        Ok(text_of(&self.0[path]).into())
    }
}

fn generate(spec: &Value, files: &Value) -> Result<Vec<Value>, SetError> {
    let cluster = |name: &str, server: &str, labels: &[&str]| RegisteredCluster {
        name: name.into(),
        server: server.into(),
        labels: labels.iter().map(|env| ("env".into(), env.to_string())).collect(),
        annotations: BTreeMap::new(),
    };
    let clusters = [
        cluster("in-cluster", "https://kubernetes.default.svc", &[]),
        cluster("EU_1", "https://eu.example.com", &["prod"]),
        cluster("lab", "https://lab.example.com", &[]),
    ];
    applications(&json!({"metadata": {"namespace": "argocd"}, "spec": spec}), &clusters, &OneRepository(files))
}

#[test]
fn cases() {
    let data = yaml::to_json(include_str!("cases.yaml")).unwrap();
    for (title, case) in data["cases"].as_object().unwrap() {
        let mut spec = case["spec"].clone();
        if let Some(name) = case.get("name") {
            spec["template"]["metadata"]["name"] = name.clone();
        }
        let says =
            |key: &str, why: &str| assert!(case[key].as_str().is_some_and(|part| why.contains(part)), "{title}: {why}");
        match generate(&spec, &data["files"]) {
            Ok(all) if case.get("applications").is_some() => assert_eq!(json!(all), case["applications"], "{title}"),
            Ok(all) => {
                let names: Value = all.iter().map(|application| application["metadata"]["name"].clone()).collect();
                assert_eq!(names, case["names"], "{title}");
            }
            Err(SetError::Refused(why)) => says("refused", &why),
            Err(SetError::Unsupported(why)) => says("unsupported", &why),
        }
    }
}

#[test]
fn the_count_of_applications_is_bounded() {
    let list = json!({"list": {"elements": vec![json!({}); 101]}});
    let outcome = generate(&json!({"generators": [{"matrix": {"generators": [list, list]}}]}), &Value::Null);
    assert!(matches!(outcome, Err(SetError::Unsupported(why)) if why.contains("more than 10000")));
}
