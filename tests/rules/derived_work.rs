//! Two small inputs can multiply. What is made of them is bounded like the inputs themselves.

use kubeverdict::{Bundle, Engine, Options, RequestError, Source, Verdict};
use serde_json::{Value, json};

use crate::support::objects::{object, pod, text};

fn judge(objects: &[Value]) -> Result<Vec<Verdict>, RequestError> {
    let mut options = Options::default();
    options.admission = true;
    Engine::new().validate_bundle(&Bundle::new(&[Source { name: "all.yaml", text: &text(objects) }]), &options)
}

/// The shape gets its verdicts at an ordinary size, and is refused as a whole at the `large` one.
#[track_caller]
fn assert_bounded(large: usize, shape: impl Fn(usize) -> Vec<Value>) {
    let verdicts = judge(&shape(20)).unwrap();
    assert!(verdicts.iter().all(|verdict| verdict.errors.is_empty()), "{verdicts:?}");
    let refusal = judge(&shape(large)).map(|verdicts| verdicts.len());
    assert!(matches!(&refusal, Err(RequestError::OverLimit(why)) if why.contains("derived work")), "{refusal:?}");
}

fn entries(count: usize, prefix: &str, value: &str) -> Value {
    (0..count).map(|index| (format!("{prefix}{index}"), value)).collect()
}

#[test]
fn claim_templates_times_labels() {
    assert_bounded(2000, |count| {
        let spec = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1"}}});
        let claims: Value =
            (0..count).map(|index| json!({"metadata": {"name": format!("d{index}")}, "spec": spec})).collect();
        let labels = entries(count, "l", "");
        let template = json!({"metadata": {"labels": labels}, "spec": pod("web", json!({}))["spec"]});
        let spec = json!({"selector": {"matchLabels": labels}, "template": template, "volumeClaimTemplates": claims});
        vec![object("apps/v1", "StatefulSet", "web", json!({"spec": spec}))]
    });
}

#[test]
fn defaults_times_containers() {
    assert_bounded(2000, |count| {
        let containers: Value = (0..count).map(|index| json!({"name": format!("c{index}"), "image": "web"})).collect();
        let limits = json!([{"type": "Container", "default": entries(count, "example.com/r", "1")}]);
        vec![
            pod("web", json!({"containers": containers})),
            object("v1", "LimitRange", "a", json!({"spec": {"limits": limits}})),
        ]
    });
}

#[test]
fn quotas_times_objects() {
    assert_bounded(1000, |count| {
        let hard = json!({"spec": {"hard": {"count/configmaps": "1M"}}});
        let pair = |name: String| {
            [object("v1", "ResourceQuota", &name, hard.clone()), object("v1", "ConfigMap", &name, json!({}))]
        };
        (0..count).flat_map(|index| pair(format!("a{index}"))).collect()
    });
}
