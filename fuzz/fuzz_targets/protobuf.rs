//! An encoded `Resource` to a verdict.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kubeverdict_fuzz::judge(kubeverdict::Input::Resource(bytes)));
