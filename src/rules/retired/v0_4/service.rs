use super::{ID, namespace, protocol};
use crate::{model::legacy_v1beta1::Service, rules::prelude::*};

/// A host name of RFC 952.
const NAME: Format = Format { max_len: 24, ..LETTER_LABEL };

impl Kind for Service {
    fn set_defaults(&mut self, _cx: &Context) {
        default_text(&mut self.protocol, "TCP");
        for port in &mut self.ports {
            default_text(&mut port.protocol, "TCP");
        }
    }

    fn validate(&self, e: &mut Errors, _: &Context) {
        e.required_format(ID, &self.id, &NAME);
        namespace(e, &self.namespace);
        if self.port != 0 || self.ports.is_empty() {
            e.port(Root("port"), self.port);
        }
        protocol(e, Root("protocol"), &self.protocol);
        for (at, port) in Root("ports").each(&self.ports) {
            e.port(at.field("port"), port.port);
            protocol(e, at.field("protocol"), &port.protocol);
        }
        if self.selector.is_empty() {
            e.required(Root("selector"), "give the labels of the pods to send traffic to");
        }
    }
}
