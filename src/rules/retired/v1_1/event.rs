use super::Release1_1;
use crate::{
    model::core_v1::Event,
    rules::{MetadataRules, prelude::*},
};

impl Kind<Release1_1> for Event {
    const METADATA: MetadataRules = MetadataRules::Never;

    fn validate(&self, e: &mut Errors, _: &Context) {
        let (namespace, involved) = (&self.metadata.namespace, &self.involved_object);
        e.format(Root("metadata.namespace"), namespace, &DNS_SUBDOMAIN);
        if involved.kind != "Node" && involved.namespace != *namespace {
            e.invalid(Root("involvedObject.namespace"), &involved.namespace, "use the namespace of the event");
        }
    }
}
