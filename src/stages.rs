//! The stages of a verdict on a Deployment, each on its own, for `benches/stages.rs`. This is no part of the API.

use prost::Message;

use crate::{
    Limits, Verdict,
    field::{Errors, Path::Root, Warnings},
    manifest::{Decoder, Node, Text, WireResource, read_resource},
    model::{Viewed, apps_v1},
    rules::{Context, Kind, meta},
    server::VerdictMessage,
};

#[derive(Clone)]
pub struct Deployment(apps_v1::Deployment);

impl Deployment {
    pub fn from_text(text: &str) -> Option<Self> {
        Self::from_tree(&Text::new(text).documents(Limits::default()).next()?.ok()?)
    }

    pub fn from_resource(bytes: &[u8]) -> Option<Self> {
        let WireResource::Typed(_, tree) = read_resource(bytes, Limits::default()).ok()? else { return None };
        Self::from_tree(&tree.ok()?)
    }

    fn from_tree(tree: &Node) -> Option<Self> {
        let mut decoder = Decoder::new(Default::default(), Default::default());
        let deployment = decoder.read(tree, Root(""));
        decoder.errors.is_empty().then_some(Self(deployment))
    }

    pub fn set_defaults(&mut self) {
        self.0.set_defaults(&Context::new(Default::default()));
    }

    /// Whether the rules find nothing to refuse or warn of.
    pub fn is_flawless(&self) -> bool {
        let cx = Context::new(Default::default());
        let (mut errors, mut warnings) = (Errors::new(cx.target), Warnings::new(cx.target));
        meta::common(&mut errors, &self.0.metadata);
        self.0.validate(&mut errors, &cx);
        self.0.warnings(&mut warnings);
        errors.is_empty() && warnings.finish().is_empty()
    }

    pub fn to_json(&self) -> String {
        self.0.view().to_json()
    }
}

pub fn encode(verdict: Verdict) -> Vec<u8> {
    VerdictMessage::from(verdict).encode_to_vec()
}
