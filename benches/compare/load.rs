//! gRPC calls, encoded ahead so that the generator leaves the server as much CPU as it can.

use bytes::{Buf, BufMut, Bytes};
use kubeverdict::Engine;
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage};
use serde_json::{Value, json};

use crate::objects::{Object, Objects};

#[allow(clippy::all, dead_code, missing_docs, reason = "generated")]
pub mod api {
    include!(concat!(env!("OUT_DIR"), "/kubeverdict.v1.rs"));
}

/// How often the objects are repeated in one stream, or as the sources of one bundle.
const REPEATS: usize = 25;

pub struct Load {
    pub method: &'static str,
    pub calls: Vec<Call>,
    /// How many calls are under way at once, over all connections.
    pub in_flight: usize,
}

#[derive(Clone)]
pub struct Call {
    pub body: Bytes,
    /// For each verdict that must come back, whether it is valid.
    pub expected: Vec<bool>,
}

impl Load {
    pub fn empty() -> Self {
        Self::unary(vec![Call { body: frames("ValidateRequest", [json!({})]), expected: Vec::new() }])
    }

    pub fn json(objects: &Objects) -> Self {
        Self::one_by_one(objects, as_text)
    }

    pub fn typed(objects: &Objects) -> Self {
        let engine = Engine::new();
        Self::one_by_one(objects, |Object { value, .. }| {
            let kind =
                engine.kinds().find(|kind| value["apiVersion"] == kind.api_version && value["kind"] == kind.kind);
            json!({"resource": {kind.unwrap().resource_field: value}})
        })
    }

    /// Server-side applies, each of a manifest over a live object.
    pub fn applies(manifests: &Objects, live: &[Value]) -> Self {
        let call = |(manifest, live): (&Object, &Value)| {
            let mut request = as_text(manifest);
            request["oldResource"] = json!({"manifest": live.to_string()});
            request["options"] = json!({"apply": "APPLY_SERVER_SIDE"});
            Call { body: frames("ValidateUpdateRequest", [request]), expected: vec![manifest.is_valid] }
        };
        Self { method: "ValidateUpdate", ..Self::unary(manifests.all.iter().zip(live).map(call).collect()) }
    }

    pub fn stream(objects: &Objects) -> Self {
        let items = (0..REPEATS).flat_map(|_| objects.all.iter().map(as_text));
        Self::batch("ValidateStream", frames("ValidateStreamRequest", items), objects)
    }

    pub fn bundle(objects: &Objects) -> Self {
        let text: String = objects.all.iter().map(|object| format!("{}\n", object.value)).collect();
        let sources: Vec<_> =
            (0..REPEATS).map(|index| json!({"name": format!("{index}.json"), "text": text})).collect();
        Self::batch("ValidateBundle", frames("ValidateBundleRequest", [json!({"sources": sources})]), objects)
    }

    /// One call for a cluster, in which all objects are valid.
    pub fn valid_for(cluster: &str, objects: &[Value]) -> Self {
        let options = json!({"clusterName": cluster});
        let item = |object: &Value| json!({"resource": {"manifest": object.to_string()}, "options": options});
        let call = Call {
            body: frames("ValidateStreamRequest", objects.iter().map(item)),
            expected: vec![true; objects.len()],
        };
        Self { method: "ValidateStream", calls: vec![call], in_flight: 1 }
    }

    fn one_by_one(objects: &Objects, request: impl Fn(&Object) -> Value) -> Self {
        let call = |object: &Object| Call {
            body: frames("ValidateRequest", [request(object)]),
            expected: vec![object.is_valid],
        };
        Self::unary(objects.all.iter().map(call).collect())
    }

    fn unary(calls: Vec<Call>) -> Self {
        Self { method: "Validate", calls, in_flight: 32 }
    }

    fn batch(method: &'static str, body: Bytes, objects: &Objects) -> Self {
        let expected = objects.all.iter().map(|object| object.is_valid).collect::<Vec<_>>().repeat(REPEATS);
        Self { method, calls: vec![Call { body, expected }], in_flight: 2 }
    }
}

/// Whether each verdict in an answer is valid.
pub fn outcomes(method: &str, mut body: Bytes) -> Vec<bool> {
    let mut verdicts = Vec::new();
    while body.has_remaining() {
        body.advance(1);
        let len = body.get_u32() as usize;
        let message = body.split_to(len);
        match method {
            "Validate" => verdicts.extend(api::ValidateResponse::decode(message).unwrap().verdict),
            "ValidateUpdate" => verdicts.extend(api::ValidateUpdateResponse::decode(message).unwrap().verdict),
            "ValidateBundle" => verdicts.extend(api::ValidateBundleResponse::decode(message).unwrap().verdicts),
            _ => match api::ValidateStreamResponse::decode(message).unwrap().result {
                Some(api::validate_stream_response::Result::Verdict(verdict)) => verdicts.push(verdict),
                other => panic!("no verdict: {other:?}"),
            },
        }
    }
    verdicts.iter().map(|verdict| verdict.outcome() == api::Outcome::Valid).collect()
}

pub fn as_text(object: &Object) -> Value {
    json!({"resource": {"manifest": object.value.to_string()}})
}

/// Messages, given in their JSON form, as the body of a gRPC call.
fn frames(name: &str, messages: impl IntoIterator<Item = Value>) -> Bytes {
    let protos = DescriptorPool::decode(&include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"))[..]).unwrap();
    let descriptor = protos.get_message_by_name(&format!("kubeverdict.v1.{name}")).unwrap();
    let mut body = Vec::new();
    for json in messages {
        let message = DynamicMessage::deserialize(descriptor.clone(), json).unwrap().encode_to_vec();
        body.put_u8(0);
        body.put_u32(message.len() as u32);
        body.extend(message);
    }
    body.into()
}
