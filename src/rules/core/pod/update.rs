//! The little that an update may change in a Pod's spec.

use super::{
    affinity::{REQUIRED, required_nodes},
    resize,
};
use crate::{
    field::changed_field,
    model::core_v1::{Affinity, NodeSelectorTerm, Pod, PodSpec, Toleration},
    rules::prelude::*,
};

pub fn validate(e: &mut Errors, at: Path, new: &PodSpec, old_pod: &Pod) {
    let old = &old_pod.spec;
    if !same_containers(e, at, new, old) || !deadline_comes_no_later(e, at.field("activeDeadlineSeconds"), new, old) {
        return;
    }
    keeps_tolerations(e, at.field("tolerations"), new, old);
    adds_no_gates(e, at.field("schedulingGates"), new, old);
    if !old.scheduling_gates.is_empty() {
        only_narrows_nodes(e, at, new, old);
    }
    if new == old {
        return;
    }
    let mut rest = with_mutable_fields_of(old, new.clone());
    if !e.has(Feature::ResizeSubresource) {
        resize::keeps_class(e, Root("metadata"), new, old_pod);
        if e.has(Feature::InPlacePodVerticalScaling) {
            resize::undo(&mut rest, old);
        }
    }
    if rest != *old {
        let change = changed_field(at, &rest, old);
        let why = format_args!("{change} cannot change on a pod that exists; delete and recreate the pod");
        e.about(change.at(), |e| e.forbidden(at, why));
    }
}

fn same_containers(e: &mut Errors, at: Path, new: &PodSpec, old: &PodSpec) -> bool {
    let mut lists = new.lasting_containers().into_iter().zip(old.lasting_containers()).rev();
    let resized = lists.find(|((_, new), (_, old))| new.len() != old.len());
    if let Some(((list, _), _)) = resized {
        e.forbidden(at.field(list), "a pod that exists cannot gain or lose containers; delete and recreate the pod");
    }
    resized.is_none()
}

/// Tells whether the server goes on to the other rules.
fn deadline_comes_no_later(e: &mut Errors, at: Path, new: &PodSpec, old: &PodSpec) -> bool {
    match (new.active_deadline_seconds, old.active_deadline_seconds) {
        (Some(seconds), _) if !(0..=i32::MAX.into()).contains(&seconds) => false,
        (Some(seconds), Some(before)) if seconds > before => {
            e.invalid(at, seconds, format_args!("a pod's deadline can only come sooner; use {before} or less"));
            false
        }
        (None, Some(before)) => {
            e.invalid(at, None::<i64>, format_args!("a pod's deadline cannot be removed; use {before} or less"));
            true
        }
        _ => true,
    }
}

fn keeps_tolerations(e: &mut Errors, at: Path, new: &PodSpec, old: &PodSpec) {
    fn identity(toleration: &Toleration) -> [&str; 4] {
        [&toleration.key, &toleration.operator, &toleration.value, &toleration.effect]
    }
    let kept: Seen<_> = new.tolerations.iter().map(identity).collect();
    if let Some(index) = old.tolerations.iter().position(|toleration| !kept.contains(&identity(toleration))) {
        let why = "is changed or gone; a pod can only gain tolerations, or change their tolerationSeconds";
        e.forbidden(at, format_args!("the old {} {why}", at.index(index)));
    }
}

fn adds_no_gates(e: &mut Errors, at: Path, new: &PodSpec, old: &PodSpec) {
    let mut known: Seen<_> = old.scheduling_gates.iter().map(|gate| &gate.name).collect();
    // Of a gate that is added twice, the server blames the last.
    for (index, gate) in new.scheduling_gates.iter().enumerate().rev() {
        if known.insert(&gate.name) {
            e.forbidden(at.index(index).field("name"), "a pod that exists can only lose gates; remove this one");
        }
    }
}

/// While a pod waits at a gate, its choice of nodes may shrink.
fn only_narrows_nodes(e: &mut Errors, at: Path, new: &PodSpec, old: &PodSpec) {
    if let Some((key, _)) = old.node_selector.iter().find(|(key, value)| new.node_selector.get(*key) != Some(value)) {
        let at = at.field("nodeSelector");
        e.invalid(at, &new.node_selector, format_args!("{} is changed or gone; labels can only be added", at.key(key)));
    }
    let [terms, old_terms] = [new, old].map(|spec| required_nodes(spec).map_or(&[][..], |it| &it.node_selector_terms));
    let at = at.field("affinity.nodeAffinity");
    let at = at.field(REQUIRED);
    let at = at.field("nodeSelectorTerms");
    if !old_terms.is_empty() && terms.len() != old_terms.len() {
        return e.invalid(at, terms, "terms cannot be added or removed; add requirements to the ones that exist");
    }
    for ((at, term), old) in at.each(terms).zip(old_terms) {
        // An empty term matches no node, so any requirement would widen it.
        if *old == NodeSelectorTerm::default() && term != old {
            e.invalid(at, term, "a term that is empty must stay so");
        } else if !term.match_expressions.starts_with(&old.match_expressions)
            || !term.match_fields.starts_with(&old.match_fields)
        {
            e.invalid(at, term, "keep the term's requirements as they are, and add new ones after them");
        }
    }
}

/// `spec` with the old values of all that may change, so that any difference left is forbidden.
fn with_mutable_fields_of(old: &PodSpec, mut spec: PodSpec) -> PodSpec {
    let containers = spec.init_containers.iter_mut().chain(&mut spec.containers);
    for (container, old) in containers.zip(old.init_containers.iter().chain(&old.containers)) {
        container.image.clone_from(&old.image);
    }
    spec.active_deadline_seconds = old.active_deadline_seconds;
    spec.tolerations.clone_from(&old.tolerations);
    spec.scheduling_gates.clone_from(&old.scheduling_gates);
    if !old.scheduling_gates.is_empty() {
        spec.node_selector.clone_from(&old.node_selector);
        let [nodes, old_nodes] = [&spec, old].map(|spec| spec.affinity.as_ref()?.node_affinity.clone());
        if nodes != old_nodes {
            spec.affinity.get_or_insert_default().node_affinity = old_nodes;
            spec.affinity.take_if(|affinity| old.affinity.is_none() && **affinity == Affinity::default());
        }
    }
    spec
}
