//! Cron schedules.
#![no_main]

libfuzzer_sys::fuzz_target!(|schedule: &str| {
    let object = serde_json::json!({"apiVersion": "batch/v1", "kind": "CronJob", "spec": {"schedule": schedule}});
    kubeverdict_fuzz::judge_object("", &object);
});
