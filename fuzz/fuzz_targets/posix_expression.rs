//! The POSIX expressions in an old Ingress's paths.
#![no_main]

libfuzzer_sys::fuzz_target!(|path: &str| {
    let rule = serde_json::json!({"http": {"paths": [{"path": path}]}});
    let object = serde_json::json!({"apiVersion": "extensions/v1beta1", "kind": "Ingress", "spec": {"rules": [rule]}});
    kubeverdict_fuzz::judge_object("1.1", &object);
});
