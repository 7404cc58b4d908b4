//! The stages of a verdict on the example Deployment: `cargo bench --features stages --bench stages`.
#![allow(clippy::unwrap_used, reason = "a benchmark stops at what it cannot go on without")]

use divan::{Bencher, black_box};
use kubeverdict::{
    Engine, Input, Options,
    stages::{self, Deployment},
};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage};
use serde_json::{Value, json};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const YAML: &str = include_str!("../examples/deployment.yaml");

fn main() {
    divan::main();
}

fn object() -> Value {
    let mut object: Value = serde_yaml_ng::from_str(YAML).unwrap();
    object["metadata"]["namespace"] = "shop".into();
    object
}

fn with_defaults() -> Deployment {
    let mut deployment = Deployment::from_text(&object().to_string()).unwrap();
    deployment.set_defaults();
    deployment
}

#[divan::bench]
fn decode_json(bencher: Bencher) {
    let text = object().to_string();
    bencher.bench(|| Deployment::from_text(black_box(&text)).unwrap());
}

#[divan::bench]
fn decode_yaml() -> Deployment {
    Deployment::from_text(black_box(YAML)).unwrap()
}

#[divan::bench]
fn decode_typed(bencher: Bencher) {
    let protos = DescriptorPool::decode(&include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"))[..]).unwrap();
    let resource = protos.get_message_by_name("kubeverdict.v1.Resource").unwrap();
    let bytes = DynamicMessage::deserialize(resource, json!({"deployment": object()})).unwrap().encode_to_vec();
    bencher.bench(|| Deployment::from_resource(black_box(&bytes)).unwrap());
}

#[divan::bench]
fn defaults(bencher: Bencher) {
    bencher.with_inputs(|| Deployment::from_text(YAML).unwrap()).bench_refs(Deployment::set_defaults);
}

#[divan::bench]
fn rules(bencher: Bencher) {
    let deployment = with_defaults();
    bencher.bench(|| assert!(black_box(&deployment).is_flawless()));
}

#[divan::bench(args = ["http", "seventeen-letters"])]
fn encode_verdict(bencher: Bencher, port_name: &str) {
    let text = YAML.replace("name: http", &format!("name: {port_name}"));
    let verdict = Engine::new().validate(Input::Manifest(&text), &Options::default()).unwrap();
    bencher.with_inputs(|| verdict.clone()).bench_values(stages::encode);
}

#[divan::bench]
fn encode_normalized(bencher: Bencher) {
    let deployment = with_defaults();
    bencher.bench(|| black_box(&deployment).to_json());
}

#[divan::bench]
fn whole_verdict_json(bencher: Bencher) {
    let (engine, text, options) = (Engine::new(), object().to_string(), Options::default());
    bencher.bench(|| engine.validate(Input::Manifest(black_box(&text)), &options).unwrap());
}
