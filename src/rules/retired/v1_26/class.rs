use super::nodes;
use crate::{
    model::resource_v1alpha1::ResourceClass,
    rules::{core::volume::csi_driver_name, prelude::*},
};

impl Kind for ResourceClass {
    fn validate(&self, e: &mut Errors, _: &Context) {
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        csi_driver_name(e, Root("driverName"), &self.driver_name);
        nodes(e, Root("suitableNodes"), self.suitable_nodes.as_deref());
        if let Some(parameters) = &self.parameters_ref {
            let at = Root("parametersRef");
            e.present(at.field("kind"), &parameters.kind);
            e.present(at.field("name"), &parameters.name);
            e.optional_format(at.field("namespace"), &parameters.namespace, &DNS_LABEL);
        }
    }
}
