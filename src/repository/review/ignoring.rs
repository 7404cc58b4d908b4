//! Takes out the findings that the settings accept.

use std::{fs, path::PathBuf};

use super::{judged::verdict_on_file, outcome::Review};
use crate::{
    engine::{Outcome, Verdict},
    field::Warning,
    repository::settings::{Finding, Settings, UNUSED_IGNORE},
};

impl Review {
    /// An object that loses all its errors is skipped, not valid. With `tells_unused`, the ignores that match nothing get
    /// a verdict of their own.
    pub fn apply_ignores(&mut self, Settings { ignores, reader, .. }: &Settings, tells_unused: bool) {
        let mut is_used = vec![false; ignores.len()];
        let has_findings = |verdict: &&mut Verdict| {
            !ignores.is_empty() && (!verdict.errors.is_empty() || !verdict.warnings.is_empty())
        };
        for verdict in self.verdicts.iter_mut().filter(has_findings) {
            let sources =
                verdict.errors.iter().map(|it| &it.source).chain(verdict.warnings.iter().map(|it| &it.source));
            let from_settings = |source: &String| {
                let real = fs::canonicalize(source).unwrap_or_else(|_| source.into());
                real.strip_prefix(&reader.real_folder).unwrap_or(&real).to_owned()
            };
            let paths: Vec<PathBuf> =
                sources.chain([&verdict.source]).filter(|it| !it.is_empty()).map(from_settings).collect();
            let about: Vec<_> = ignores.iter().enumerate().filter(|(_, it)| it.is_about(verdict, &paths)).collect();
            let mut is_kept = |finding: Finding| {
                let covering = about.iter().filter(|(_, ignore)| ignore.covers(&finding));
                let is_ignored = covering.map(|(index, _)| is_used[*index] = true).count() > 0;
                self.ignored += usize::from(is_ignored);
                !is_ignored
            };
            verdict
                .errors
                .retain(|it| is_kept(Finding { code: it.code(), plugin: it.plugin, rule: &it.rule, field: &it.field }));
            verdict
                .warnings
                .retain(|it| is_kept(Finding { code: it.code, plugin: it.plugin, rule: &it.rule, field: &it.field }));
            if verdict.outcome == Outcome::Invalid && verdict.errors.is_empty() && verdict.omitted_errors == 0 {
                verdict.outcome = Outcome::Skipped;
            }
        }
        let unused = ignores.iter().zip(is_used).filter(|(_, is_used)| tells_unused && !is_used);
        let warnings: Vec<_> = unused
            .map(|(it, _)| {
                Warning::new(UNUSED_IGNORE, "this ignore matches no finding; remove or mend it", it.position)
            })
            .collect();
        if !warnings.is_empty() {
            self.texts.insert(reader.name.clone(), reader.text);
            self.verdicts.push(Verdict { warnings, ..verdict_on_file(&reader.name) });
        }
    }
}
