//! A review as a whole: whether it fails, and the lines that sum it up.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    io::{self, Write},
};

use super::finding::qualified_title;
use crate::{
    Operation, Outcome, Summary, Verdict,
    cli::{releases, safety::printable, warning_flags::WarningFlags},
    engine::releases::NEWLY_REFUSED,
    repository::{
        review::{Coverage, Effect, Question, Review},
        settings::UNUSED_IGNORE,
    },
};

/// More would bury the counts; the JSON report has them all.
const MAX_SKIPPED_KINDS: usize = 20;

/// The same for the objects that are deleted; the Markdown report has more.
const MAX_DELETED: usize = 20;

pub struct Report<'a> {
    pub review: &'a Review,
    pub question: &'a Question,
    pub warnings: &'a WarningFlags,
    /// The name of the settings file, if there is one.
    pub settings: &'a str,
}

impl Report<'_> {
    pub fn has_failed(&self) -> bool {
        let fails = |verdict: &Verdict| verdict.warnings.iter().any(|warning| self.warnings.fails_on(warning));
        self.review.verdicts.iter().any(|verdict| verdict.outcome == Outcome::Invalid || fails(verdict))
    }

    pub(super) fn write_summary(&self, out: &mut dyn Write) -> io::Result<()> {
        let deleted = self.review.changes.iter().flatten().filter(|change| change.effect == Effect::Deleted);
        let deleted =
            listed(deleted.map(|change| qualified_title(&change.object)).collect(), MAX_DELETED, "more object");
        let deleted = Some(format!("deleted: {deleted}")).filter(|_| !deleted.is_empty());
        self.summary(deleted).iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
    }

    /// `changes` follows the counts.
    pub(super) fn summary(&self, changes: Option<String>) -> Vec<String> {
        let mut lines = self.coverage();
        lines.push(self.counts());
        let warnings = self.review.verdicts.iter().flat_map(|verdict| &verdict.warnings);
        let failing: BTreeSet<_> = warnings.filter(|it| self.warnings.fails_on(it)).map(|it| it.code).collect();
        lines.extend(
            (!failing.is_empty())
                .then(|| format!("warnings that fail the run: {}", Vec::from_iter(failing).join(", "))),
        );
        lines.extend(changes);
        lines.extend(self.skipped().next().map(|_| format!("skipped: {}", self.skipped_kinds())));
        lines.extend(self.circumstances());
        lines.extend(Summary::notes(&self.review.verdicts).iter().map(|note| format!("note: {note}")));
        lines
    }

    pub(super) fn coverage(&self) -> Vec<String> {
        let line = |Coverage { cluster, rendered, releases, lacks_state }: &Coverage| {
            let place = match &**cluster {
                "" if self.review.coverage.len() == 1 && !lacks_state => String::new(),
                "" => "in no cluster: ".to_owned(),
                name => format!("{name}: "),
            };
            let built = (*releases > 0).then(|| format!("{rendered} of {} rendered", count(*releases, "release")));
            place
                + &Vec::from_iter(built.into_iter().chain(lacks_state.then(|| "judged without the state".into())))
                    .join(", and ")
        };
        self.review.coverage.iter().map(line).collect()
    }

    /// The base, the settings, and what they have left out.
    pub(super) fn circumstances(&self) -> Vec<String> {
        let Review { bases, excluded, ignored, left_to_base, .. } = self.review;
        let mut lines: Vec<_> = bases.iter().map(|base| format!("base: {base}")).collect();
        lines.extend((!self.settings.is_empty()).then(|| format!("settings: {}", self.settings)));
        let left_out = [
            (*excluded, "file", "excluded"),
            (*ignored, "finding", "ignored"),
            (*left_to_base, "finding", "already in the base"),
        ];
        let left_out = left_out
            .iter()
            .filter(|(number, ..)| *number > 0)
            .map(|(number, noun, why)| format!("{} {why}", count(*number, noun)));
        lines.extend(
            Some(Vec::from_iter(left_out).join(", ")).filter(|it| !it.is_empty()).map(|it| format!("left out: {it}")),
        );
        lines
    }

    fn counts(&self) -> String {
        let Review { verdicts, releases, files, changes, .. } = self.review;
        let (Summary { valid, invalid, warnings, .. }, skipped) = (Summary::of(verdicts), self.skipped().count());
        let names: Vec<_> = releases.iter().map(|release| release.name()).collect();
        let all = format!("{} in {}", count(valid + invalid + skipped, "object"), count(*files, "file"));
        let mut line = if let (Question::Upgrade(_), [from, .., to]) = (self.question, &names[..]) {
            let is_refused = |verdict: &&Verdict| verdict.errors.iter().any(|error| error.change == NEWLY_REFUSED);
            let refused = verdicts.iter().filter(is_refused).count();
            let is_stuck = |verdict: &&Verdict| verdict.errors.iter().any(|error| !error.change.is_empty());
            let stuck = verdicts.iter().filter(is_stuck).count() - refused;
            let unreadable = if invalid > refused + stuck {
                format!(", {} unreadable", invalid - refused - stuck)
            } else {
                String::new()
            };
            format!(
                "Kubernetes {from} to {to}, {all}: {valid} still accepted, {refused} newly refused, {stuck} cannot be created again{unreadable}"
            )
        } else {
            format!("Kubernetes {}, {all}: {valid} valid, {invalid} invalid", releases::in_words(&names))
        };
        line += &format!(", {skipped} skipped, {}", count(warnings, "warning"));
        // So that old manifests which pair with nothing are noticed.
        if changes.is_some() {
            line += &format!(
                "; {}",
                count(verdicts.iter().filter(|it| it.operation == Operation::Update).count(), "update")
            );
        }
        line
    }

    fn skipped(&self) -> impl Iterator<Item = &Verdict> {
        let is_of_settings = |verdict: &Verdict| verdict.warnings.iter().any(|it| it.code == UNUSED_IGNORE);
        self.review
            .verdicts
            .iter()
            .filter(move |verdict| verdict.outcome == Outcome::Skipped && !is_of_settings(verdict))
    }

    /// The commonest first, each as `--skip` would name it.
    fn skipped_kinds(&self) -> String {
        let mut counts = BTreeMap::new();
        for Verdict { object, .. } in self.skipped() {
            *counts.entry((&object.api_version, &object.kind)).or_insert(0) += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, objects)| Reverse(*objects));
        let entry = |&((api_version, kind), objects): &((&String, &String), usize)| match kind.as_str() {
            "" => format!("{} not judged", count(objects, "file")),
            kind => format!("{objects} {api_version}/{kind}"),
        };
        listed(counts.iter().map(entry).collect(), MAX_SKIPPED_KINDS, "more kind")
    }
}

fn listed(mut entries: Vec<String>, most: usize, more: &str) -> String {
    let rest = entries.split_off(most.min(entries.len())).len();
    entries.extend((rest > 0).then(|| count(rest, more)));
    entries.join(", ")
}

pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
