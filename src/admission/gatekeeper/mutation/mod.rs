//! The mutating webhook: all mutators run in turn, again and again until the object stays as it is.

mod image;
mod location;
mod mutator;
mod walk;

pub use mutator::Mutator;

use super::{
    matching::{Selected, UNKNOWN_LABELS, Whereabouts},
    objects::{self, MUTATORS, is_own_group},
    scope,
};
use crate::{
    admission::{
        AdmissionRequest, Subject,
        policy::{input::Stage, matching::operation},
        policy_engine::{Mutated, Round},
    },
    field::{
        ErrorType, Errors, Findings,
        Path::{self, Root},
        Refusal,
    },
    interrupt,
    manifest::{
        FieldValidation, Node,
        dotted::{at, items_at, texts_at},
        sorted,
    },
};
use walk::{LocationWalk, MutatorFault};

/// A mutator that is for the request's kind.
#[derive(Clone, Copy)]
struct MutatorInForce<'r> {
    object: &'r Node<'r>,
    mutator: &'r Mutator,
}

pub fn mutate(request: &AdmissionRequest, subject: &mut dyn Subject, _: Round, findings: &mut Findings) -> Mutated {
    let cluster = request.cluster.of_policies();
    let has_any = MUTATORS.iter().any(|(group, kind)| !cluster.namespaces_with(group, kind).is_empty());
    if !has_any || is_own_group(request.resource.group) || !scope::is_called(request, subject, Stage::Mutating) {
        return Mutated::default();
    }
    let (result, mut faults) = (mutated(request, subject, false, findings), findings.errors.scratch());
    result.iter().for_each(|tree| subject.replace(tree, FieldValidation::Ignore, &mut faults));
    for fault in faults.finish().0 {
        fail(&mut findings.errors, fault.path.at(), &format!("a mutator writes what cannot be read: {}", fault.detail));
    }
    Mutated { has_changed: result.is_some(), may_repeat: scope::may_repeat(request) }
}

/// The object as the mutators leave it, if they change it.
pub fn mutated(
    request: &AdmissionRequest,
    subject: &dyn Subject,
    is_generated: bool,
    findings: &mut Findings,
) -> Option<Node<'static>> {
    let (place, metadata, budget) =
        (Whereabouts::of(request, is_generated), subject.metadata()?, request.cluster.budget);
    let mutators = in_force(request, &place);
    mutators.iter().find(|it| it.mutator.criteria.selects(&place, metadata) != Selected::No)?;
    let mut tree = subject.tree().into_owned();
    for round in 0..=mutators.len() {
        let before = (!interrupt::is_due() && budget.spend(1, tree.weight())).then(|| tree.clone())?;
        for MutatorInForce { object, mutator } in &mutators {
            let labels = at(&tree, "metadata.labels");
            let walk = LocationWalk { mutator, name: &metadata.name, namespace: request.namespace, budget };
            let outcome = match mutator.criteria.selects_by(&place, metadata, |key| labels?.get(key)?.as_str()) {
                Selected::No => continue,
                Selected::Perhaps => None,
                Selected::Yes => Some(walk.enter(&mut tree, 0)),
            };
            let (title, name) = (format_args!("the {} {:?}", object.text_of("kind"), object.name()), object.name());
            let doubt = match outcome {
                Some(Ok(_)) => continue,
                Some(Err(MutatorFault::Mismatch(found, wanted))) => {
                    let why = format!("{title} fails: its location leads to {found} where it needs {wanted}");
                    findings.by_rule(name, |findings| fail(&mut findings.errors, Root(""), &why));
                    return None;
                }
                _ if round > 0 => continue,
                Some(Err(MutatorFault::NeedsProvider)) => "it asks a provider of external data",
                None => UNKNOWN_LABELS,
            };
            let why = format_args!("{title} was not evaluated, so Gatekeeper may change the object: {doubt}");
            findings.by_rule(name, |findings| findings.warnings.add(Root(""), "unevaluated-rule", why));
        }
        if sorted::equal(&before, &tree) {
            return (round > 0).then_some(tree);
        }
    }
    fail(&mut findings.errors, Root(""), "the mutators undo each other's changes, and never come to an end");
    None
}

fn in_force<'r>(request: &AdmissionRequest<'r>, place: &Whereabouts) -> Vec<MutatorInForce<'r>> {
    let (cluster, target) = (request.cluster.of_policies(), request.target());
    let applies = |entry: &Node| {
        let mut named = texts_at(entry, "operations").peekable();
        place.is_named_by(entry) && (named.peek().is_none() || named.any(|it| it == "*" || it == operation(request)))
    };
    let all = MUTATORS.into_iter().flat_map(|kind| objects::all(cluster, kind)).filter_map(|stored| {
        let object = stored.tree();
        (object.text_of("kind") == "AssignMetadata" || items_at(object, "spec.applyTo").iter().any(applies))
            .then_some(())?;
        let mutator = stored.once(target.release(), || Mutator::read(object, &mut Errors::new(target))).as_ref()?;
        Some(MutatorInForce { object, mutator })
    });
    let all = Vec::from_iter(all);
    if !cluster.budget.spend(all.len(), all.len()) {
        return Vec::new();
    }
    let is_undisputed = |it: &&MutatorInForce| !all.iter().any(|other| it.mutator.conflicts_with(other.mutator));
    all.iter().filter(is_undisputed).copied().collect()
}

/// The webhook answers with an error of its own, which refuses the request whatever its failure policy.
fn fail(e: &mut Errors, at: Path, why: &str) {
    e.refusing(Refusal::Internal, |e| e.add(at, ErrorType::Internal, None, &why));
}
