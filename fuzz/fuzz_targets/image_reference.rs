//! Image references, which decide the default pull policy.
#![no_main]

libfuzzer_sys::fuzz_target!(|image: &str| {
    let object = serde_json::json!({"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"image": image}]}});
    kubeverdict_fuzz::judge_object("", &object);
});
