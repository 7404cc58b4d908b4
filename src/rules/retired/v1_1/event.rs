use crate::{
    manifest::{Decode, Decoder, Node},
    model::{
        Object, View, Viewed,
        core_v1::Event,
        meta_v1::ObjectMeta,
        shape::{Shape, Shaped},
    },
    rules::{MetadataRules, gated::Gated, prelude::*},
};

/// Today's struct, with this release's rules.
#[derive(Clone, Default)]
pub struct Event1_1(Event);

impl Kind for Event1_1 {
    const METADATA: MetadataRules = MetadataRules::Never;

    fn validate(&self, e: &mut Errors, _: &Context) {
        let (namespace, involved) = (&self.0.metadata.namespace, &self.0.involved_object);
        e.format(Root("metadata.namespace"), namespace, &DNS_SUBDOMAIN);
        if involved.kind != "Node" && involved.namespace != *namespace {
            e.invalid(Root("involvedObject.namespace"), &involved.namespace, "use the namespace of the event");
        }
    }
}

impl Object for Event1_1 {
    const RESOURCE_FIELD: &str = Event::RESOURCE_FIELD;

    type Status = ();

    fn set_type(&mut self, api_version: &str, kind: &str) {
        self.0.set_type(api_version, kind);
    }

    fn metadata(&self) -> Option<&ObjectMeta> {
        Some(&self.0.metadata)
    }

    fn metadata_mut(&mut self) -> Option<&mut ObjectMeta> {
        Some(&mut self.0.metadata)
    }
}

impl Shaped for Event1_1 {
    const SHAPE: &'static Shape = Event::SHAPE;
}

impl Viewed for Event1_1 {
    fn view(&self) -> View<'_> {
        self.0.view()
    }
}

impl Decode for Event1_1 {
    fn decode(&mut self, node: &Node, at: Path, decoder: &mut Decoder) {
        self.0.decode(node, at, decoder);
    }
}

impl Gated for Event1_1 {}
