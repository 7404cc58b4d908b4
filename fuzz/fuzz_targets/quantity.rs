//! Quantities: what is stored must read back as itself.
#![no_main]

use serde_json::{Value, json};

fn stored(amount: &str) -> Option<String> {
    let object = json!({"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "a"}, "spec": {"hard": {"cpu": amount}}});
    let normalized: Value = serde_json::from_str(&kubeverdict_fuzz::judge_object("", &object).normalized?).unwrap();
    Some(normalized["spec"]["hard"]["cpu"].as_str().unwrap().to_owned())
}

libfuzzer_sys::fuzz_target!(|amount: &str| {
    if let Some(once) = stored(amount) {
        assert_eq!(stored(&once), Some(once));
    }
});
