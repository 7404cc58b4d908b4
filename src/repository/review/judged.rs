//! A verdict that still knows what it is about.

use super::outcome::Effect;
use crate::{
    engine::{ObjectReference, Operation, Outcome, Verdict},
    field::Position,
    repository::{change::Subject, discover::Group, render::Manifest},
};

pub const START: Position = Position { line: 1, column: 1 };

pub struct Judged<'a> {
    pub verdict: Verdict,
    pub group: &'a Group<'a>,
    /// Of the delivery in its group.
    pub index: usize,
    /// A verdict on a whole file has none.
    pub subject: Option<Subject<'a>>,
    pub is_reported: bool,
    /// It deploys something that is not built, and whose files have changed.
    pub hides_change: bool,
}

impl<'a> Judged<'a> {
    pub fn of_object(subject: Subject<'a>, verdict: Verdict) -> Self {
        Self {
            verdict,
            group: subject.holding.group,
            index: subject.holding.index,
            subject: Some(subject),
            is_reported: subject.is_reported,
            hides_change: false,
        }
    }

    pub fn of_file(group: &'a Group<'a>, index: usize) -> Self {
        let name = group.deliveries[index].defining_file().map_or("", |file| &file.name);
        let verdict = Verdict { cluster: group.name.clone(), ..verdict_on_file(name) };
        Self { verdict, group, index, subject: None, is_reported: true, hides_change: false }
    }

    pub fn manifest(&self) -> Option<&'a Manifest> {
        self.subject.map(|subject| subject.holding.manifest)
    }

    pub fn is_delete(&self) -> bool {
        self.verdict.operation == Operation::Delete
    }

    pub fn effect(&self) -> Option<Effect> {
        let Subject { was_there, is_unchanged, lacks_old, holding, .. } = self.subject?;
        match self.verdict.operation {
            _ if is_unchanged || self.verdict.object.kind.is_empty() || holding.delivery.is_suspended => None,
            Operation::Delete => Some(Effect::Deleted),
            Operation::Update => Some(Effect::Changed),
            _ if lacks_old || (was_there && self.verdict.outcome == Outcome::Skipped) => Some(Effect::Changed),
            _ if was_there => Some(Effect::MadeAnew),
            _ => Some(Effect::Created),
        }
    }
}

/// As yet without findings.
pub fn verdict_on_file(name: &str) -> Verdict {
    Verdict {
        source: name.to_owned(),
        position: Some(START),
        ..Verdict::new(Outcome::Skipped, Operation::Create, ObjectReference::default())
    }
}
