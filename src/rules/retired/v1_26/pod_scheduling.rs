use super::short_list;
use crate::{model::resource_v1alpha1::PodScheduling, rules::prelude::*};

const MAX_NODES: usize = 128;

impl Kind for PodScheduling {
    const HAS_STATUS_RULES: bool = true;

    fn validate(&self, e: &mut Errors, _: &Context) {
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        node_names(e, Root("spec.potentialNodes"), &self.spec.potential_nodes);
    }

    fn validate_status(&self, _: &Self, e: &mut Errors, _: &Context) {
        let mut names = Seen::default();
        for (at, claim) in Root("status.resourceClaims").each(&self.status.resource_claims) {
            e.unique(at, claim.name.as_str(), &mut names);
            node_names(e, at.field("unsuitableNodes"), &claim.unsuitable_nodes);
        }
    }
}

fn node_names(e: &mut Errors, at: Path, names: &[String]) {
    short_list(e, at, names, MAX_NODES);
    let mut seen = Seen::default();
    for (at, name) in at.each(names) {
        if e.unique(at, name, &mut seen) {
            e.format(at, name, &DNS_SUBDOMAIN);
        }
    }
}
