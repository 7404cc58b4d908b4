use super::devices;
use crate::{model::resource_v1::DeviceClass, rules::prelude::*};

const SPEC: Path = Root("spec");

impl Kind for DeviceClass {
    const COUNTS_GENERATIONS: bool = true;

    fn prepare_create(&mut self, _: &Context) {
        self.spec.extended_resource_name = None;
    }

    fn prepare_update(&mut self, old: &Self, _: &Context) {
        if old.spec.extended_resource_name.is_none() {
            self.spec.extended_resource_name = None;
        }
    }

    fn validate(&self, e: &mut Errors, _: &Context) {
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        devices::selectors(e, SPEC.field("selectors"), &self.spec.selectors);
        e.at_most(SPEC.field("config"), &self.spec.config, devices::MAX_CONFIGS);
        for (at, config) in SPEC.field("config").each(&self.spec.config) {
            devices::opaque(e, at.field("opaque"), config.opaque.as_deref());
        }
    }
}
