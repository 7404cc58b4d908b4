//! Pods, and the pod templates that controllers embed.

pub mod image;
mod toleration;
mod walk;

pub use toleration::{TAINT_EFFECTS, tolerations};

use crate::{model::core_v1::PodTemplateSpec, rules::prelude::*};

pub fn default_template(template: &mut PodTemplateSpec) {
    let spec = &mut template.spec;
    if spec.restart_policy.is_empty() {
        spec.restart_policy = "Always".into();
    }
}

/// Drops the fields behind closed feature gates, unless the old template uses them.
pub fn drop_gated(template: &mut PodTemplateSpec, old: Option<&PodTemplateSpec>) {
    if old.is_none_or(|old| old.spec.hostname_override.is_none()) {
        template.spec.hostname_override = None;
    }
}

/// `at` is the path of the template. What `old` already has is tolerated where the server tolerates it.
pub fn template(e: &mut Errors, at: Path, template: &PodTemplateSpec, _old: Option<&PodTemplateSpec>, _cx: &Context) {
    meta::labels(e, at.field("labels"), &template.metadata.labels);
    meta::annotations(e, at.field("annotations"), &template.metadata.annotations);
    tolerations(e, at.field("spec").field("tolerations"), &template.spec.tolerations);
}

pub fn template_warnings(w: &mut Warnings, at: Path, template: &PodTemplateSpec, _old: Option<&PodTemplateSpec>) {
    for key in template.spec.node_selector.keys() {
        super::node_selector::deprecated_label(w, at.field("spec").field("nodeSelector").key(key), key);
    }
}
