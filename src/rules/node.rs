//! `node.k8s.io`: the RuntimeClass.

use crate::{
    model::{
        core_v1::Toleration,
        node_v1::{RuntimeClass, Scheduling},
    },
    rules::{
        core::{
            node_selector, pod,
            resources::{self, Allowed},
        },
        prelude::*,
    },
};

const NODE_SELECTOR: Path = Root("scheduling.nodeSelector");

impl Kind for RuntimeClass {
    fn validate(&self, e: &mut Errors, _: &Context) {
        meta::name(e, &self.metadata, &DNS_SUBDOMAIN);
        e.format(Root("handler"), &self.handler, &DNS_LABEL);
        if let Some(overhead) = &self.overhead {
            resources::overhead(e, Root("overhead"), &overhead.pod_fixed, Allowed::CONTAINER);
        }
        if let Some(placement) = &self.scheduling {
            scheduling(e, placement);
        }
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, cx: &Context) {
        self.validate(e, cx);
        e.immutable(Root("handler"), &self.handler, &old.handler);
    }

    fn warnings(&self, w: &mut Warnings) {
        for key in self.scheduling.iter().flat_map(|scheduling| scheduling.node_selector.keys()) {
            node_selector::deprecated_label(w, NODE_SELECTOR.key(key), key);
        }
    }
}

fn scheduling(e: &mut Errors, scheduling: &Scheduling) {
    meta::labels(e, NODE_SELECTOR, &scheduling.node_selector);
    let at = Root("scheduling.tolerations");
    // The server doubles the last step of this path.
    pod::tolerations(e, at.field("tolerations"), &scheduling.tolerations);
    let mut seen = Seen::default();
    for (at, toleration @ Toleration { key, operator, value, effect, .. }) in at.each(&scheduling.tolerations) {
        if !seen.insert((key, operator, value, effect)) {
            e.duplicate(at, toleration);
        }
    }
}
