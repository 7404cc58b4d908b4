use super::workload;
use crate::{
    model::{Json, extensions_v1beta1::Deployment},
    rules::{
        apps::rollout::{self, RolloutPace},
        core::{
            controller::{self, SPEC, TEMPLATE},
            pod,
        },
        prelude::*,
    },
};

impl Kind for Deployment {
    /// Its status has no rules beyond those of the metadata.
    const HAS_STATUS_RULES: bool = true;

    fn set_defaults(&mut self, cx: &Context) {
        let spec = &mut self.spec;
        let is_blank = |selector: &Json| selector.as_object().is_some_and(serde_json::Map::is_empty);
        if spec.selector.as_ref().is_none_or(is_blank) {
            spec.selector = workload::default_selector(&spec.template);
        }
        controller::default_labels(&mut self.metadata, &spec.template);
        spec.replicas.get_or_insert(1);
        spec.unique_label_key.get_or_insert_with(|| "deployment.kubernetes.io/podTemplateHash".into());
        default_text(&mut spec.strategy.r#type, "RollingUpdate");
        if spec.strategy.r#type == "RollingUpdate" {
            let rolling = spec.strategy.rolling_update.get_or_insert_default();
            rolling.max_unavailable.get_or_insert(IntOrString::Int(1));
            rolling.max_surge.get_or_insert(IntOrString::Int(1));
        }
        pod::default_template(&mut spec.template, cx);
    }

    fn validate(&self, e: &mut Errors, cx: &Context) {
        let spec = &self.spec;
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        match spec.selector.as_ref().map(|written| workload::written_selector(e, written)) {
            Some(None) => {}
            Some(Some(selector)) if !selector.is_empty() => {
                controller::selects_template(e, Some(&selector), &spec.template)
            }
            _ => controller::missing_selector(e),
        }
        e.not_negative(SPEC.field("replicas"), spec.replicas);
        pod::template(e, TEMPLATE, &spec.template, None, cx);
        if spec.replicas > Some(1) {
            workload::shared_disks(e, &spec.template);
        }
        controller::always_restarts(e, &spec.template.spec);

        let Some(rolling) = &spec.strategy.rolling_update else { return };
        let pace =
            RolloutPace { max_unavailable: rolling.max_unavailable.as_ref(), max_surge: rolling.max_surge.as_ref() };
        rollout::of_strategy(e, SPEC.field("strategy"), &spec.strategy.r#type, pace, rollout::is_zero_or_malformed);
        if spec.strategy.r#type == "RollingUpdate" {
            e.not_negative(Root("spec.strategy.rollingUpdate.minReadySeconds"), rolling.min_ready_seconds);
        }
    }
}
