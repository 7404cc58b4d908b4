//! One review, from the named paths to its verdicts.

use std::{collections::HashMap, error::Error};

use super::{judging::Judging, old_manifests::old_objects, outcome::Review, preexisting};
use crate::{
    engine::{
        Options, Outcome, Verdict,
        releases::{MergedVerdicts, NEWLY_REFUSED, Upgrade},
    },
    release::Release,
    repository::{
        base::BaseChoice,
        change::Past,
        discover::{Inputs, Side, Sources},
        request::Request,
    },
};

/// What a run is to find out.
pub enum Question {
    /// Whether each of these releases accepts the change. Without any, each cluster has its own.
    Accepts(Vec<Release>),
    /// What changes from the first to the last.
    Upgrade(Vec<Release>),
}

impl Review {
    pub fn of(request: &Request, question: &Question) -> Result<Self, Box<dyn Error>> {
        let (Question::Accepts(releases) | Question::Upgrade(releases)) = question;
        let (mut review, mut upgrades) = (Self::default(), matches!(question, Question::Upgrade(_)).then(HashMap::new));
        let sources = review.open(request, upgrades.is_none())?;
        if let [] | [_] = releases[..] {
            review.verdicts = review.judge(request, &sources, releases.first().copied(), None)?;
        } else {
            let mut merged = MergedVerdicts::default();
            for release in releases {
                merged.add(*release, review.judge(request, &sources, Some(*release), upgrades.as_mut())?);
            }
            review.verdicts = merged.finish();
        }
        if let (Some(_), [first, .., last]) = (upgrades, &releases[..]) {
            Upgrade::finish(&mut review.verdicts, *last);
            // A chart may refuse to render for a later release.
            let errors = review.verdicts.iter_mut().flat_map(|verdict| &mut verdict.errors);
            errors
                .filter(|it| it.change.is_empty() && !it.releases.contains(&first.name()))
                .for_each(|it| it.change = NEWLY_REFUSED);
        }
        // An upgrade skips what its first release refuses already.
        let is_refused = |verdict: &Verdict| verdict.warnings.iter().any(|it| it.code == "already-refused");
        review.has_judged = review.verdicts.iter().any(|it| it.outcome != Outcome::Skipped || is_refused(it));
        Ok(review)
    }

    /// Also gives the manifests of `--old`, which take the place of a base.
    fn open(&mut self, request: &Request, has_past: bool) -> Result<(Sources, Option<Inputs>), String> {
        let choice = if has_past && request.old_paths.is_empty() { &request.base } else { &BaseChoice::None };
        let sources = Sources::open(request, request.paths, choice)?;
        let Inputs { repositories, piped } = &sources.head;
        self.excluded = repositories.iter().map(|it| it.count_excluded()).sum();
        self.files = repositories.iter().map(|it| it.count_files()).sum::<usize>() + piped.len() - self.excluded;
        (self.bases, self.is_like_base) = (sources.descriptions.clone(), sources.has_base && sources.base.is_none());
        let old = (!request.old_paths.is_empty()).then(|| Inputs::open(request, request.old_paths)).transpose()?;
        // A failed `kubectl get` must not turn every update into a create.
        let mut piped = old.iter().filter(|it| it.repositories.is_empty()).flat_map(|it| &it.piped);
        match piped.find(|it| it.blob.text().trim().is_empty()) {
            Some(empty) => {
                Err(format!("no input: --old got nothing on {}", empty.name.replace("<stdin>", "standard input")))
            }
            None => Ok((sources, old)),
        }
    }

    fn judge(
        &mut self,
        request: &Request,
        (sources, old): &(Sources, Option<Inputs>),
        release: Option<Release>,
        upgrades: Option<&mut HashMap<String, Upgrade>>,
    ) -> Result<Vec<Verdict>, Box<dyn Error>> {
        let options =
            &Options { kubernetes_version: release.map_or("", Release::name).into(), ..request.options.clone() };
        // A base that cannot be read must not block the change that mends it.
        let base = sources.base.as_ref().and_then(|inputs| Side::survey(request, options, inputs, &[]).ok());
        let side = &Side::survey(request, options, &sources.head, base.as_ref().map_or(&[], |base| &base.groups))?;
        side.check_clusters(request)?;
        let old = old.as_ref().map(|inputs| Side::survey(request, options, inputs, &[])).transpose()?;
        let discovery = request.engines.given.discovery(options)?;
        let old = old.as_ref().map(|old| old_objects(request, &discovery, old, &side.groups)).transpose()?;
        let past = if upgrades.is_some() { Past::Forgotten } else { old.as_ref().map_or(Past::Recalled, Past::Given) };

        self.coverage.clear();
        let mut verdicts = Judging { request, options, side, base: base.as_ref(), past }.run(self, upgrades)?;
        if let Some(side) =
            base.as_ref().filter(|_| verdicts.iter().any(|it| !it.errors.is_empty() || !it.warnings.is_empty()))
        {
            let of_base = Judging { request, options, side, base: None, past }.run(&mut Self::default(), None);
            preexisting::mark(&mut verdicts, &of_base.unwrap_or_default(), &self.touched);
        }
        if self.releases.is_empty() {
            self.releases.insert(discovery.target.release());
        }
        Ok(verdicts)
    }
}
