//! What the pipeline has made of a document, and how that becomes its verdict.

use super::dependents::Dependents;
use crate::{
    admission::{Charges, Ledger},
    engine::{
        document::Document,
        error::RequestError,
        placing,
        secrecy::Secrets,
        verdict::{ObjectReference, Operation, Outcome, Verdict},
    },
    field::{FieldPath, FindingMut, Findings, Refusal},
    interrupt,
    manifest::{Node, Place},
    release::Target,
};

/// A document that has been through the pipeline, but for its turn at the ledger.
pub struct Assessment {
    pub object: ObjectReference,
    pub operation: Operation,
    pub findings: Findings,
    pub(super) was_judged: bool,
    pub(super) normalized: Option<String>,
    /// Set once the object is no longer the one that was sent.
    pub(super) merged: Option<Box<MergedObject>>,
    /// Those of the old object, which a rule's message may quote.
    pub(super) secrets: Secrets,
    pub(super) charges: Charges,
    pub(super) dependents: Option<Box<Dependents>>,
}

/// The outcome of a merge, to find where its findings belong in what was sent.
pub(super) struct MergedObject {
    /// With the places of what was sent.
    pub tree: Node<'static>,
    /// The fields whose errors are due to a change elsewhere, with the place of that change.
    pub causes: Vec<(String, Place)>,
}

impl Assessment {
    pub(super) fn new(operation: Operation, target: Target) -> Self {
        Self {
            object: ObjectReference::default(),
            operation,
            findings: Findings::new(target),
            was_judged: true,
            normalized: None,
            merged: None,
            secrets: Secrets::default(),
            charges: Charges::default(),
            dependents: None,
        }
    }

    /// Whether its verdict depends on what the objects before it took.
    pub fn needs_ledger(&self) -> bool {
        !self.charges.is_empty() || self.dependents.as_ref().is_some_and(|made| made.has_charges())
    }

    pub fn only_gives_back(&self) -> bool {
        self.charges.only_give_back() && self.dependents.as_ref().is_none_or(|made| made.only_give_back())
    }

    /// For an object whose use of quota is not known.
    pub fn forget_charges(&mut self) {
        (self.charges, self.dependents) = Default::default();
    }

    /// Books what the object and its dependents take of its cluster's quotas, unless it is refused anyway.
    pub fn commit(&mut self, ledger: &mut Ledger) {
        if self.needs_ledger() && self.findings.errors.is_empty() {
            let book = |findings: &mut Findings| ledger.commit(&self.charges, &mut findings.errors);
            self.findings.by_plugin("ResourceQuota", Refusal::Forbidden, book);
            if let Some(made) = self.dependents.as_ref().filter(|_| self.findings.errors.is_empty()) {
                made.commit(ledger, &mut self.findings.warnings);
            }
        }
    }

    /// Places the findings in the document that was sent, and strikes out Secrets. Interrupted work has no verdict.
    pub fn into_verdict(self, document: &Document) -> Result<Verdict, RequestError> {
        if interrupt::is_due_now() {
            return Err(RequestError::DeadlineExceeded);
        }
        let Self { object, operation, was_judged, mut secrets, findings, normalized, merged, .. } = self;
        let outcome = match findings.errors.is_empty() {
            true if was_judged => Outcome::Valid,
            true => Outcome::Skipped,
            false => Outcome::Invalid,
        };
        let (mut errors, omitted) = findings.errors.finish();
        let mut warnings = findings.warnings.finish();
        FindingMut::all(&mut errors, &mut warnings).for_each(|finding| place(finding, document, merged.as_deref()));
        if let Some(tree) = document.object().filter(|_| !errors.is_empty() || !warnings.is_empty()) {
            secrets.collect(tree, &object.kind);
            secrets.withhold(&mut errors, &mut warnings);
        }
        warnings.extend(document.dropped_text());
        Ok(Verdict {
            position: document.position(&FieldPath::default()),
            errors,
            omitted_errors: omitted.try_into().unwrap_or(u32::MAX),
            warnings,
            normalized: normalized.filter(|_| outcome == Outcome::Valid),
            notes: findings.notes,
            ..Verdict::new(outcome, operation, object)
        })
    }
}

/// Gives a finding its position, and the path that its value has in the document.
fn place(finding: FindingMut, document: &Document, merged: Option<&MergedObject>) {
    let Some(sent) = document.object() else { return *finding.position = document.position(finding.path) };
    let found =
        placing::locate(merged.map_or(sent, |merged| &merged.tree), finding.path).narrowed_to(finding.bad_value);
    let cause = merged.and_then(|merged| merged.causes.iter().find(|(caused, _)| caused == finding.field));
    let place = cause.map_or(found.place, |(_, place)| *place);
    *finding.position = document.position_of(place);
    // A merge may have moved the items of a list.
    let moved = merged.filter(|_| cause.is_some() || found.node.place == place).and_then(|_| sent.path_to(place));
    *finding.path = match moved {
        Some(path) if cause.is_some() => path,
        Some(path) => path.join(&found.missing),
        None => found.path(),
    };
}
