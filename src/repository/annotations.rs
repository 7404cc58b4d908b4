//! What an object's own annotations ask of the tool that sends it: Helm, Argo CD or Flux.

use std::sync::Arc;

use crate::{
    cluster::is_live,
    engine::{Action, Document, Method, Sender, Step},
    manifest::Node,
};

/// A tool's annotations for hooks, and its words for when one is deleted.
pub struct Hooks {
    pub hook: &'static str,
    policy: &'static str,
    before_creation: &'static str,
    on_success: &'static str,
}

pub const HELM_HOOKS: Hooks = Hooks {
    hook: "helm.sh/hook",
    policy: "helm.sh/hook-delete-policy",
    before_creation: "before-hook-creation",
    on_success: "hook-succeeded",
};
pub const ARGO_HOOKS: Hooks = Hooks {
    hook: "argocd.argoproj.io/hook",
    policy: "argocd.argoproj.io/hook-delete-policy",
    before_creation: "BeforeHookCreation",
    on_success: "HookSucceeded",
};
pub const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";

/// The step for an object whose tool is not known, so that the annotations of every tool count.
pub fn step<'a>(
    document: Arc<Document<'a>>,
    old: Option<Arc<Document<'a>>>,
    sender: Sender<'a>,
    source: &'a str,
) -> Step<'a> {
    let Some(new) = document.object() else { return Step::new(document, Action::Create, sender, source) };
    let before = old.as_ref().and_then(|old| old.object());
    // Argo CD lets an object choose how it is applied, and names a hook that has only a `generateName`.
    let mut sender = Sender { generates_name: ARGO_HOOKS.is_hook(new), ..sender };
    if sender.method != Method::Replace {
        if has_sync_option(new, "Replace=true") {
            sender.method = Method::Replace;
        } else if has_sync_option(new, "ServerSideApply=true") {
            (sender.method, sender.forces_conflicts) = (Method::ServerSideApply, true);
        } else if has_sync_option(new, "ServerSideApply=false") {
            sender.method = Method::ClientSideApply;
        }
    }
    sender.recreates_if_refused = is_forced_by_flux(new, before) || has_sync_option(new, "Force=true");
    let action = match before {
        _ if is_left_alone_by_flux(new, before) => Action::NotSent,
        Some(before) if is_made_anew(new, before) => Action::Create,
        _ => old.map_or(Action::Create, Action::Update),
    };
    Step::new(document, action, sender, source)
}

/// Whether the old object is gone by the time that the new one is sent.
fn is_made_anew(new: &Node, old: &Node) -> bool {
    // What was read from a cluster and changed is sent by none of these tools.
    if is_live(new) {
        return false;
    }
    let is_replaced_by_force = has_sync_option(new, "Replace=true") && has_sync_option(new, "Force=true");
    // Helm never deletes a definition, which would take all its objects with it.
    let is_definition = new.text_of("kind") == "CustomResourceDefinition";
    is_replaced_by_force || ARGO_HOOKS.deletes_first(new, old) || !is_definition && HELM_HOOKS.deletes_first(new, old)
}

/// Whether an object has one of kustomize-controller's marks, as an annotation or as a label.
pub fn has_flux_mark(object: &Node, name: &str, value: &str) -> bool {
    let entries = |map| object.get("metadata").and_then(|it| it.get(map)).map_or(&[][..], Node::entries);
    entries("annotations").iter().chain(entries("labels")).any(|entry| {
        entry.key.strip_prefix("kustomize.toolkit.fluxcd.io/") == Some(name)
            && entry.node.as_str().is_some_and(|text| text.eq_ignore_ascii_case(value))
    })
}

/// Whether Flux deletes the old object and creates the new one once an update has been refused.
pub fn is_forced_by_flux(new: &Node, old: Option<&Node>) -> bool {
    old.into_iter().chain([new]).any(|object| has_flux_mark(object, "force", "enabled"))
}

/// The mark of an object that Flux leaves alone counts in the cluster too.
pub fn is_left_alone_by_flux(new: &Node, old: Option<&Node>) -> bool {
    let is_excluded = |object| has_flux_mark(object, "reconcile", "disabled") || has_flux_mark(object, "ssa", "Ignore");
    is_excluded(new)
        || old.is_some_and(|old| has_flux_mark(new, "ssa", "IfNotPresent") || is_live(old) && is_excluded(old))
}

pub fn is_kept_by_flux(object: &Node) -> bool {
    [("prune", "disabled"), ("reconcile", "disabled"), ("ssa", "Ignore")]
        .iter()
        .any(|(name, value)| has_flux_mark(object, name, value))
}

pub fn is_kept_by_helm(object: &Node) -> bool {
    object.metadata_entry("annotations", "helm.sh/resource-policy").trim().eq_ignore_ascii_case("keep")
}

/// Whether some tool would not prune an object. None prunes a hook.
pub fn is_kept_by_any_tool(object: &Node) -> bool {
    is_kept_by_flux(object)
        || is_kept_by_helm(object)
        || has_sync_option(object, "Prune=false")
        || [ARGO_HOOKS, HELM_HOOKS].iter().any(|hooks| hooks.is_hook(object))
}

pub fn has_sync_option(object: &Node, option: &str) -> bool {
    words(object, SYNC_OPTIONS).any(|word| word == option)
}

impl Hooks {
    pub fn is_hook(&self, object: &Node) -> bool {
        words(object, self.hook).any(|word| word != "Skip")
    }

    /// A hook without a policy is deleted before it is made again. One that is deleted on success is gone after its
    /// last run, unless a dump of the cluster shows it.
    pub fn deletes_first(&self, new: &Node, old: &Node) -> bool {
        let says = |object, word| words(object, self.policy).any(|policy| policy == word);
        let is_deleted_now = words(new, self.policy).next().is_none() || says(new, self.before_creation);
        let was_deleted = self.is_hook(old) && says(old, self.on_success) && !is_live(old);
        self.is_hook(new) && is_deleted_now || was_deleted
    }
}

/// The items of an annotation that is a list with commas.
pub fn words<'n>(object: &'n Node, annotation: &str) -> impl Iterator<Item = &'n str> + use<'n> {
    object.metadata_entry("annotations", annotation).split(',').map(str::trim).filter(|word| !word.is_empty())
}
