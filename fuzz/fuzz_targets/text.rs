//! Text to verdicts, as one object and as a bundle.
#![no_main]

use kubeverdict::{Bundle, Input, Source};
use kubeverdict_fuzz::{ENGINE, check, judge, options};

libfuzzer_sys::fuzz_target!(|text: &str| {
    judge(Input::Manifest(text));
    let sources = [Source { name: "input", text }];
    ENGINE.validate_bundle(&Bundle::new(&sources), &options("")).unwrap().iter().for_each(check);
});
