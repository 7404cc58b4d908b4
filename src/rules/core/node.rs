use super::{node_status, pod::TAINT_EFFECTS, resources};
use crate::{
    field::{ErrorType, ip},
    manifest::{embedded_structs, read_embedded},
    model::{
        core_v1::{Node, NodeStatus, Taint},
        meta_v1::OwnerReference,
    },
    rules::prelude::*,
};

const ANNOTATIONS: Path = Root("metadata.annotations");
const POD_CIDRS: Path = Root("spec.podCIDRs");
const EXTERNAL_ID: Path = Root("spec.externalID");

impl Kind for Node {
    /// A kubelet registers its node together with the status.
    const WRITES_STATUS: bool = true;

    fn set_defaults(&mut self, _cx: &Context) {
        let Self { spec, status, .. } = self;
        // Where the two disagree, the older field wins.
        if !spec.pod_cidr.is_empty() && spec.pod_cidrs.first() != Some(&spec.pod_cidr) {
            spec.pod_cidrs = vec![spec.pod_cidr.clone()];
        }
        spec.pod_cidr = spec.pod_cidrs.first().cloned().unwrap_or_default();
        resources::round_up(&mut status.capacity);
        resources::round_up(&mut status.allocatable);
        if !status.allocatable.given {
            default_allocatable(status);
        }
    }

    /// What controllers assign to a node.
    fn inherit(&mut self, old: &Self, is_live: bool, _cx: &Context) {
        if !is_live {
            return;
        }
        if self.spec.pod_cidrs.is_empty() {
            self.spec.pod_cidr.clone_from(&old.spec.pod_cidr);
            self.spec.pod_cidrs.clone_from(&old.spec.pod_cidrs);
        }
        default_text(&mut self.spec.provider_id, &old.spec.provider_id);
    }

    fn prepare_create(&mut self, cx: &Context) {
        self.spec.config_source = None;
        self.status.config = None;
        node_status::drop_gated(&mut self.status, cx);
    }

    fn prepare_update(&mut self, old: &Self, _: &Context) {
        self.status.clone_from(&old.status);
        if old.spec.config_source.is_none() {
            self.spec.config_source = None;
        }
    }

    fn validate(&self, e: &mut Errors, _: &Context) {
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        taints_annotation(e, &self.metadata.annotations);
        avoided_pods_annotation(e, &self.metadata.annotations);
        // The server reports `spec.taints` under `metadata`.
        taints(e, Root("metadata.taints"), &self.spec.taints);
        pod_ranges(e, &self.spec.pod_cidrs);
        if let Some(policy) = &self.spec.pod_preemption_policy {
            preemption_owners(
                e,
                Root("spec.podPreemptionPolicy.disableResizePreemption"),
                &policy.disable_resize_preemption,
            );
        }
        node_status::validate(e, &self.status);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, cx: &Context) {
        self.validate(e, cx);
        if !old.spec.pod_cidrs.is_empty() {
            let is_cleared = self.spec.pod_cidrs.is_empty() && e.has(Feature::ClearedPodRangesInvalid);
            let stays = if is_cleared { Errors::immutable } else { Errors::frozen };
            stays(e, POD_CIDRS, &self.spec.pod_cidrs, &old.spec.pod_cidrs);
        }
        if !old.spec.provider_id.is_empty() {
            let stays = if e.has(Feature::ProviderChangesInvalid) { Errors::immutable } else { Errors::frozen };
            stays(e, Root("spec.providerID"), &self.spec.provider_id, &old.spec.provider_id);
        }
        e.frozen(EXTERNAL_ID, &self.spec.external_id, &old.spec.external_id);
        let mut seen = Seen::default();
        for (at, address) in Root("status.addresses").each(&self.status.addresses) {
            if !seen.insert((&address.r#type, &address.address)) {
                e.duplicate(at, address);
            }
        }
    }

    fn warnings(&self, w: &mut Warnings) {
        let spec = &self.spec;
        for (at, is_set) in
            [(Root("spec.configSource"), spec.config_source.is_some()), (EXTERNAL_ID, !spec.external_id.is_empty())]
        {
            if is_set {
                w.add(at, "deprecated-field", "is deprecated, and nothing reads it");
            }
        }
        for (at, range) in POD_CIDRS.each(&spec.pod_cidrs) {
            w.cidr(at, range);
        }
    }

    /// An empty map is judged as it is, but stored as unset.
    fn canonicalize(&mut self, _: Option<&Self>) {
        default_allocatable(&mut self.status);
    }
}

/// Those who ask that no pod is preempted to make room for a resize.
fn preemption_owners(e: &mut Errors, at: Path, owners: &[String]) {
    const MAX_OWNERS: usize = 20;
    if e.at_most(at, owners, MAX_OWNERS) {
        let mut seen = Seen::default();
        for (at, owner) in at.each(owners) {
            e.format(at, owner, &QUALIFIED_NAME);
            e.unique(at, owner, &mut seen);
        }
    }
}

fn default_allocatable(status: &mut NodeStatus) {
    if status.allocatable.is_empty() {
        status.allocatable.items.clone_from(&status.capacity);
    }
}

fn taints(e: &mut Errors, at: Path, taints: &[Taint]) {
    let mut seen = Seen::default();
    for (at, taint) in at.each(taints) {
        e.format(at.field("key"), &taint.key, &QUALIFIED_NAME);
        e.format(at.field("value"), &taint.value, &LABEL_VALUE);
        e.required_one_of(at.field("effect"), &taint.effect, TAINT_EFFECTS);
        if !seen.insert((&taint.key, &taint.effect)) {
            e.add(at, ErrorType::Duplicate, Some(taint), &"an earlier taint has this key and effect; remove one");
        }
    }
}

fn pod_ranges(e: &mut Errors, ranges: &[String]) {
    let (mut all_parse, mut seen) = (true, Seen::default());
    for (at, range) in POD_CIDRS.each(ranges) {
        all_parse &= e.cidr(at, range).is_some();
        if e.has(Feature::RepeatedPodRangeErrors) {
            e.unique(at, range, &mut seen);
        }
    }
    if ranges.len() < 2 {
        return;
    }
    if !all_parse {
        e.add(POD_CIDRS, ErrorType::Internal, None, &"the IP families cannot be told until every range is well formed");
    }
    let is_ipv4 = |range: &str| ip::parse_cidr(range).map(|range| range.addr().is_ipv4());
    if !all_parse || !matches!(ranges, [first, second] if is_ipv4(first) != is_ipv4(second)) {
        e.invalid(POD_CIDRS, ranges, "list at most one IPv4 range and one IPv6 range");
    }
}

fn taints_annotation(e: &mut Errors, annotations: &Map<String>) {
    const KEY: &str = "scheduler.alpha.kubernetes.io/taints";
    let Some(text) = annotations.get(KEY).filter(|text| !text.is_empty()) else { return };
    match read_embedded::<Vec<Taint>>(text) {
        Some(list) => taints(e, ANNOTATIONS.field(KEY), &list),
        None => e.invalid(ANNOTATIONS, KEY, "this annotation is not a JSON list of taints; use spec.taints instead"),
    }
}

embedded_structs! {
    struct AvoidedPods {
        "preferAvoidPods" => entries: Vec<AvoidedPod>,
    }
    struct AvoidedPod {
        "podSignature" => signature: PodSignature,
    }
    struct PodSignature {
        "podController" => owner: Option<OwnerReference>,
    }
}

/// The odd capitals in these paths are the server's.
fn avoided_pods_annotation(e: &mut Errors, annotations: &Map<String>) {
    const KEY: &str = "scheduler.alpha.kubernetes.io/preferAvoidPods";
    let Some(text) = annotations.get(KEY).filter(|text| !text.is_empty()) else { return };
    let Some(AvoidedPods { entries }) = read_embedded(text) else {
        return e.invalid(
            ANNOTATIONS.field("AvoidPods"),
            KEY,
            "this annotation is not a JSON object with a preferAvoidPods list",
        );
    };
    for (at, entry) in ANNOTATIONS.field(KEY).each(&entries) {
        match &entry.signature.owner {
            None => e.required(at.field("PodSignature"), "give the entry a podSignature with a podController"),
            Some(owner) if owner.controller != Some(true) => {
                e.invalid(
                    at.field("PodSignature.PodController.Controller"),
                    owner.controller,
                    "set controller to true",
                );
            }
            Some(_) => {}
        }
    }
}
