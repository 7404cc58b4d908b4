//! Names the policies that may refuse or change an object and are never run: those that need a registry, and
//! ClusterPolicy and Policy, which Kyverno itself no longer runs from 1.20 on.

use super::{
    calls::PolicyCalls,
    installation::{Installation, is_of_kind, kind_patterns},
    policy::{PolicyFamily, decoded},
    wildcard,
};
use crate::{
    admission::{
        AdmissionRequest, Subject,
        policy::{matching::namespace_of, validating::ValidationAction},
    },
    field::{Findings, Note},
    interrupt,
    manifest::{
        Node,
        dotted::{at, flag_at, items_at},
    },
};

pub const LEGACY_GROUP: &str = "kyverno.io";

/// What the enforcing and the mutating rules of a ClusterPolicy or a Policy are about.
struct LegacyPolicy(Vec<LegacyMatch>);

struct LegacyMatch {
    kinds: Vec<String>,
    /// Empty for all.
    namespaces: Vec<String>,
    mutates: bool,
}

pub fn name(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    let of_images = PolicyCalls::of(request, subject, PolicyFamily::ImageValidating).filter(|it| !it.is_passed_over);
    for policy in of_images.iter().flat_map(|it| &it.calls).map(|call| call.policy) {
        if policy.action == Some(ValidationAction::Deny) {
            findings.notes.push(note(&policy.kind, &policy.name, "it asks a registry").into());
        }
    }
    let cluster = request.cluster.of_policies();
    let mut is_passed_over = None;
    for (kind, namespace) in [("ClusterPolicy", ""), ("Policy", request.namespace)] {
        for stored in cluster.objects(LEGACY_GROUP, kind, namespace).into_iter().take_while(|_| !interrupt::is_due()) {
            let LegacyPolicy(matches) = stored.once(cluster.target.release(), || LegacyPolicy::read(stored.tree()));
            let Some(may_mutate) = matches.iter().filter(|it| it.covers(request)).map(|it| it.mutates).max() else {
                continue;
            };
            if !*is_passed_over.get_or_insert_with(|| Installation::of(cluster).config.passes_over(request)) {
                let text =
                    note(kind, stored.tree().name(), "only Kyverno's CEL policies are; try it with `kyverno apply`");
                findings.notes.push(Note { text, may_mutate });
            }
        }
    }
}

fn note(kind: &str, name: &str, why: &str) -> String {
    format!("the {kind} {name:?} may object, and was not evaluated: {why}")
}

impl LegacyPolicy {
    fn read(policy: &Node) -> Self {
        let enforces = |holder: &Node, key: &str| {
            let overrides = items_at(holder, &format!("{key}Overrides")).iter().map(|it| it.text_of("action"));
            overrides.chain([holder.text_of(key)]).any(|action| action.eq_ignore_ascii_case("Enforce"))
        };
        let by_default = policy.get("spec").is_some_and(|spec| enforces(spec, "validationFailureAction"));
        let denies =
            |it: &Node| enforces(it, "failureAction") || (by_default && it.text_of("failureAction").is_empty());
        let mut matches = Vec::new();
        for rule in items_at(policy, "spec.rules").iter().filter(|_| flag_at(policy, "spec.admission") != Some(false)) {
            let mutates = at(rule, "mutate").is_some_and(|it| items_at(it, "targets").is_empty());
            if mutates || at(rule, "validate").into_iter().chain(items_at(rule, "verifyImages")).any(denies) {
                let blocks =
                    items_at(rule, "match.any").iter().chain(items_at(rule, "match.all")).chain(at(rule, "match"));
                matches.extend(blocks.map(|block| LegacyMatch {
                    kinds: decoded(block, "resources.kinds"),
                    namespaces: decoded(block, "resources.namespaces"),
                    mutates,
                }));
            }
        }
        Self(matches)
    }
}

impl LegacyMatch {
    fn covers(&self, request: &AdmissionRequest) -> bool {
        self.kinds.iter().filter_map(|kind| kind_patterns(kind)).any(|kind| is_of_kind(kind, request))
            && (self.namespaces.is_empty()
                || self.namespaces.iter().any(|it| wildcard::matches(it, namespace_of(request))))
    }
}
