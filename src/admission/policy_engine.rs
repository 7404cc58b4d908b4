//! A policy engine is a webhook of the cluster that admission stands in for, by running the engine's policies itself.

use super::request::{AdmissionRequest, Admit, Subject};
use crate::{
    field::{Findings, Refusal},
    manifest::{Node, sorted},
};

/// Each step is called for every request, once for each author of policies, so it must cost next to nothing where
/// `request.cluster.of_policies()` holds none of the engine's.
pub struct PolicyEngine {
    pub plugin: &'static str,
    /// How the server answers when the engine denies.
    pub refusal: Refusal,
    /// Not called for a delete.
    pub mutate: fn(&AdmissionRequest, &mut dyn Subject, Round, &mut Findings) -> Mutated,
    pub validate: Admit,
    /// Whether these steps do all that a webhook would, given the name of its configuration and its own. The note on
    /// webhooks then leaves it out.
    pub stands_in_for: fn(&AdmissionRequest, &str, &str) -> bool,
}

/// The server runs all that mutates once more after a policy or a webhook has changed the object.
#[derive(Clone, Copy, PartialEq)]
pub enum Round {
    First,
    Second,
}

/// What a mutating webhook has done.
#[derive(Clone, Copy, Default)]
pub struct Mutated {
    pub has_changed: bool,
    /// It asks to be called again if something else changes the object after it.
    pub may_repeat: bool,
}

/// The calls to the engines' mutating webhooks for one request.
#[derive(Default)]
pub struct EngineCalls {
    pub has_changed: bool,
    /// By plugin, the object as each webhook that may repeat has left it.
    results: Vec<(&'static str, Node<'static>)>,
}

impl EngineCalls {
    pub fn mutate(
        &mut self,
        (engine, round): (&PolicyEngine, Round),
        request: &AdmissionRequest,
        subject: &mut dyn Subject,
        findings: &mut Findings,
    ) {
        let is_outdated =
            |(plugin, result): &(&str, Node)| *plugin == engine.plugin && !sorted::equal(result, &subject.tree());
        if round == Round::Second && !self.results.iter().any(is_outdated) {
            return;
        }
        findings.by_plugin(engine.plugin, engine.refusal, |findings| {
            let Mutated { has_changed, may_repeat } = (engine.mutate)(request, subject, round, findings);
            self.has_changed |= has_changed;
            if may_repeat && round == Round::First {
                self.results.push((engine.plugin, subject.tree().into_owned()));
            }
        });
    }
}
