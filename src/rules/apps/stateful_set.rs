use std::borrow::Cow;

use super::rollout;
use crate::{
    model::{
        Viewed,
        apps_v1::{StatefulSet, StatefulSetSpec, StatefulSetUpdateStrategy},
        core_v1::{PersistentVolumeClaim, PersistentVolumeClaimVolumeSource, PodTemplateSpec, Volume},
    },
    rules::{
        core::{
            claim_spec,
            controller::{self, SELECTOR, SPEC, TEMPLATE},
            pod,
        },
        prelude::*,
    },
};

const CLAIMS: Path = Root("spec.volumeClaimTemplates");

impl Kind for StatefulSet {
    const SUBRESOURCES: &[&str] = &["scale"];
    const COUNTS_GENERATIONS: bool = true;

    fn set_defaults(&mut self, cx: &Context) {
        let spec = &mut self.spec;
        spec.replicas.get_or_insert(1);
        spec.revision_history_limit.get_or_insert(10);
        default_text(&mut spec.pod_management_policy, "OrderedReady");
        default_strategy(&mut spec.update_strategy, cx);
        if cx.has(Feature::StatefulSetAutoDeletePVC) {
            let retention = spec.persistent_volume_claim_retention_policy.get_or_insert_default();
            default_text(&mut retention.when_deleted, "Retain");
            default_text(&mut retention.when_scaled, "Retain");
        }
        for claim in &mut spec.volume_claim_templates {
            "v1".clone_into(&mut claim.api_version);
            "PersistentVolumeClaim".clone_into(&mut claim.kind);
            default_text(&mut claim.status.phase, "Pending");
            claim_spec::set_defaults(&mut claim.spec);
        }
        pod::default_template(&mut spec.template, cx);
    }

    fn prepare_create(&mut self, cx: &Context) {
        pod::drop_gated(&mut self.spec.template, None, cx);
    }

    fn prepare_update(&mut self, old: &Self, cx: &Context) {
        pod::drop_gated(&mut self.spec.template, Some(&old.spec.template), cx);
    }

    fn validate(&self, e: &mut Errors, cx: &Context) {
        let spec = &self.spec;
        meta::identity(e, &self.metadata, &DNS_LABEL);
        if e.has(Feature::StatefulSetServiceNameRule) {
            e.optional_format(SPEC.field("serviceName"), &spec.service_name, &DNS_LABEL);
        }
        if !e.has(Feature::StatefulSetPodSpecRules) {
            return stateful_set(e, spec, None, |e, template| pod::template_metadata(e, TEMPLATE, template, None));
        }
        for (at, claim) in CLAIMS.each(&spec.volume_claim_templates) {
            claim_spec::validate(e, at.field("spec"), &claim.spec, None);
        }
        stateful_set(e, spec, None, |e, template| pod::template(e, TEMPLATE, template, None, cx));
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, cx: &Context) {
        let (spec, old) = (&self.spec, &old.spec);
        meta::standard_finalizers(e, &self.metadata);
        let whole = |e: &mut Errors, template: &_| pod::template(e, TEMPLATE, template, Some(&old.template), cx);
        // Servers long stored any pod spec here. One that was faulty may stay so.
        if e.has(Feature::StatefulSetPodSpecRules) && e.scratch().passes(|e| stateful_set(e, old, Some(old), whole)) {
            stateful_set(e, spec, Some(old), whole);
        } else {
            stateful_set(e, spec, Some(old), |e, template| {
                pod::template_metadata(e, TEMPLATE, template, Some(&old.template))
            });
        }
        fixed(e, SELECTOR, &spec.selector, &old.selector);
        fixed(e, SPEC.field("serviceName"), &spec.service_name, &old.service_name);
        fixed(e, SPEC.field("podManagementPolicy"), &spec.pod_management_policy, &old.pod_management_policy);
        fixed(e, CLAIMS, &spec.volume_claim_templates, &old.volume_claim_templates);
        if !e.has(Feature::StatefulSetHistoryRules) {
            fixed(e, SPEC.field("revisionHistoryLimit"), &spec.revision_history_limit, &old.revision_history_limit);
        }
    }

    fn warnings(&self, w: &mut Warnings) {
        pod::template_warnings(w, TEMPLATE, &self.spec.template);
        spec_warnings(w, &self.spec);
    }

    fn update_warnings(&self, old: &Self, w: &mut Warnings) {
        if self.spec != old.spec {
            pod::template_warnings(w, TEMPLATE, &self.spec.template);
        }
        spec_warnings(w, &self.spec);
    }
}

/// `rollingUpdate` is filled in only together with the type.
fn default_strategy(strategy: &mut StatefulSetUpdateStrategy, cx: &Context) {
    if strategy.r#type.is_empty() {
        "RollingUpdate".clone_into(&mut strategy.r#type);
        strategy.rolling_update.get_or_insert_default();
    }
    if let Some(rolling) = strategy.rolling_update.as_mut() {
        rolling.partition.get_or_insert(0);
        if cx.has(Feature::MaxUnavailableStatefulSet) {
            rolling.max_unavailable.get_or_insert(IntOrString::Int(1));
        }
    }
}

fn fixed<T: PartialEq + Viewed>(e: &mut Errors, at: Path, new: &T, old: &T) {
    if e.has(Feature::StatefulSetChangesByField) {
        e.immutable(at, new, old);
    } else {
        e.frozen_within(SPEC, at, new, old);
    }
}

/// The rules that creates and updates share.
fn stateful_set(
    e: &mut Errors,
    spec: &StatefulSetSpec,
    old: Option<&StatefulSetSpec>,
    template_rules: impl Fn(&mut Errors, &PodTemplateSpec),
) {
    e.not_negative(SPEC.field("replicas"), spec.replicas);
    e.not_negative(SPEC.field("minReadySeconds"), spec.min_ready_seconds);
    e.not_negative(Root("spec.ordinals.start"), spec.ordinals.as_ref().map(|ordinals| ordinals.start));
    e.among(SPEC.field("podManagementPolicy"), &spec.pod_management_policy, &["OrderedReady", "Parallel"]);
    strategy(e, SPEC.field("updateStrategy"), &spec.update_strategy, old.map(|old| &old.update_strategy));
    if let Some(retention) = &spec.persistent_volume_claim_retention_policy {
        let at = SPEC.field("persistentVolumeClaimRetentionPolicy");
        e.one_of(at.field("whenDeleted"), &retention.when_deleted, &["Retain", "Delete"]);
        e.one_of(at.field("whenScaled"), &retention.when_scaled, &["Retain", "Delete"]);
    }
    if controller::required_selector(e, spec.selector.as_deref(), &spec.template) {
        template_rules(e, &effective_template(spec));
    }
    controller::keeps_running(e, &spec.template.spec);
}

fn strategy(e: &mut Errors, at: Path, strategy: &StatefulSetUpdateStrategy, old: Option<&StatefulSetUpdateStrategy>) {
    let may_recreate = e.has(Feature::StatefulSetRecreateStrategy) || old.is_some_and(|old| old.r#type == "Recreate");
    let types: &[_] =
        if may_recreate { &["RollingUpdate", "OnDelete", "Recreate"] } else { &["RollingUpdate", "OnDelete"] };
    if !e.among(at, &strategy.r#type, types) {
        return;
    }
    let Some(rolling) = &strategy.rolling_update else { return };
    let at = at.field("rollingUpdate");
    if strategy.r#type != "RollingUpdate" {
        let why =
            format_args!("the type {} does not roll; remove this, or use the type RollingUpdate", strategy.r#type);
        return e.invalid(at, rolling, why);
    }
    e.not_negative(at.field("partition"), rolling.partition);
    if let Some(most) = &rolling.max_unavailable
        && e.portion(at.field("maxUnavailable"), most)
        && rollout::is_zero(most)
    {
        e.invalid(at.field("maxUnavailable"), most, "use more than 0, or no pod could be replaced");
    }
}

/// The template as the controller uses it: it sets the host name itself, and each claim becomes a volume.
///
/// The claims come first and replace volumes of their name, which shifts the indexes in errors as on the server.
fn effective_template(spec: &StatefulSetSpec) -> Cow<'_, PodTemplateSpec> {
    let (claims, written) = (&spec.volume_claim_templates, &spec.template);
    if claims.is_empty() && written.spec.hostname.is_empty() && written.spec.subdomain.is_empty() {
        return Cow::Borrowed(written);
    }
    let mut template = written.clone();
    template.spec.hostname.clear();
    template.spec.subdomain.clear();
    let mut names = Seen::default();
    let mut volumes: Vec<_> =
        claims.iter().filter(|claim| names.insert(&*claim.metadata.name)).map(volume_of).collect();
    let own = std::mem::take(&mut template.spec.volumes).into_iter().zip(&written.spec.volumes);
    volumes.extend(own.filter(|(_, written)| !names.contains(&&*written.name)).map(|(volume, _)| volume));
    template.spec.volumes = volumes;
    Cow::Owned(template)
}

fn volume_of(claim: &PersistentVolumeClaim) -> Volume {
    let name = &claim.metadata.name;
    let source = PersistentVolumeClaimVolumeSource { claim_name: name.clone(), read_only: false };
    Volume { name: name.clone(), persistent_volume_claim: Some(source.into()), ..Volume::default() }
}

fn spec_warnings(w: &mut Warnings, spec: &StatefulSetSpec) {
    for (at, claim) in CLAIMS.each(&spec.volume_claim_templates) {
        claim_spec::warnings(w, at.field("spec"), &claim.spec);
    }
    if w.has(Feature::StatefulSetHistoryRules) && spec.revision_history_limit.is_some_and(i32::is_negative) {
        let why = "a negative limit keeps every revision for ever; use 0 or more";
        w.add(SPEC.field("revisionHistoryLimit"), "unlimited-history", why);
    }
}
