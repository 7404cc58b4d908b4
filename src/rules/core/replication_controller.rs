use super::{
    controller::{self, SELECTOR, SPEC, TEMPLATE},
    pod,
};
use crate::{
    model::core_v1::{PodTemplateSpec, ReplicationController},
    rules::prelude::*,
};

/// Once marked a field that was lost when a ReplicaSet was read as a ReplicationController.
const LOST_FIELD_PREFIX: &str = "non-convertible.kubernetes.io";

impl Kind for ReplicationController {
    const SUBRESOURCES: &[&str] = &["scale"];
    const COUNTS_GENERATIONS: bool = true;

    fn set_defaults(&mut self, cx: &Context) {
        self.spec.replicas.get_or_insert(1);
        let Some(template) = &mut self.spec.template else { return };
        if self.spec.selector.is_empty() {
            self.spec.selector.clone_from(&template.metadata.labels);
        }
        controller::default_labels(&mut self.metadata, template);
        pod::default_template(template, cx);
    }

    fn prepare_create(&mut self, cx: &Context) {
        if let Some(template) = &mut self.spec.template {
            pod::drop_gated(template, None, cx);
        }
    }

    fn prepare_update(&mut self, old: &Self, cx: &Context) {
        if let Some(template) = &mut self.spec.template {
            pod::drop_gated(template, old.spec.template.as_deref(), cx);
        }
    }

    fn validate(&self, e: &mut Errors, cx: &Context) {
        replication_controller(e, self, None, cx);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, cx: &Context) {
        replication_controller(e, self, old.spec.template.as_deref(), cx);
        let marks = old.metadata.annotations.iter().filter(|(key, _)| key.starts_with(LOST_FIELD_PREFIX));
        for (field, value) in marks.filter_map(|(key, value)| Some((key.split_once('/')?.1, value))) {
            if field.contains("selector") {
                e.immutable(SELECTOR, &self.spec.selector, &old.spec.selector);
            } else {
                e.not_found(Root(field), value, "an annotation marks this field as lost; recreate the object");
            }
        }
    }

    fn warnings(&self, w: &mut Warnings) {
        pod::name_warning(w, &self.metadata.name);
        if let Some(template) = &self.spec.template {
            pod::template_warnings(w, TEMPLATE, template);
        }
    }

    fn update_warnings(&self, old: &Self, w: &mut Warnings) {
        let Some((template, old_template)) = self.spec.template.as_ref().zip(old.spec.template.as_ref()) else {
            return;
        };
        // An older server looks at the old template. We warn when it would, but about the template that is sent.
        let is_old_warned_of = || {
            let mut of_old = w.scratch();
            pod::template_warnings(&mut of_old, TEMPLATE, old_template);
            !of_old.is_empty()
        };
        if self.spec != old.spec && (w.has(Feature::ControllerWarnsOfNewTemplate) || is_old_warned_of()) {
            pod::template_warnings(w, TEMPLATE, template);
        }
    }
}

fn replication_controller(e: &mut Errors, object: &ReplicationController, old: Option<&PodTemplateSpec>, cx: &Context) {
    let spec = &object.spec;
    if e.has(Feature::ControllerPrefixUnchecked) {
        e.optional_format(Root("metadata.name"), &object.metadata.name, &DNS_SUBDOMAIN);
        meta::standard_finalizers(e, &object.metadata);
    } else {
        meta::identity(e, &object.metadata, &DNS_SUBDOMAIN);
    }
    e.not_negative(SPEC.field("replicas"), spec.replicas);
    e.not_negative(SPEC.field("minReadySeconds"), spec.min_ready_seconds);
    if spec.selector.is_empty() {
        e.required(SELECTOR, "is empty; give the template labels, which the selector then defaults to");
    }
    let Some(template) = &spec.template else {
        return controller::missing_template(e);
    };
    controller::has_labels(e, controller::TEMPLATE_LABELS, &template.metadata.labels, &spec.selector);
    controller::lasting_template(e, template, old, cx);
    if spec.replicas > Some(1) {
        controller::shares_disks(e, &template.spec);
    }
}
