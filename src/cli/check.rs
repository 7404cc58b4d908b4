//! `kubeverdict check`: will this change apply?

use std::process::ExitCode;

use clap::Args;

use super::{
    console::{Exit, print, while_busy},
    report::Report,
    run_flags::RunFlags,
    settings_flags::{FromSettings, Given},
};
use crate::repository::{
    Request,
    review::{Question, Review},
};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    flags: RunFlags,
}

impl Check {
    pub fn run(self, given: Given) -> Exit {
        let mut flags = self.flags;
        let settings = FromSettings::read(&mut flags, given)?;
        flags.complete()?;
        let releases = flags.engine.take_releases(None).map_or_else(Vec::new, |list| list.0);
        answer(&flags, &flags.request(&settings)?, &Question::Accepts(releases))
    }
}

/// Reviews, reports and gives the exit code.
pub fn answer(flags: &RunFlags, request: &Request, question: &Question) -> Exit {
    let mut review = while_busy("checking", || Review::of(request, question))?;
    if review.verdicts.is_empty() {
        return Err("no input: there is no manifest to check".into());
    }
    // An upgrade tells only some findings, so an ignore may well match none.
    review.apply_ignores(request.settings, matches!(question, Question::Accepts(_)) && request.only_cluster.is_none());
    if flags.only_new {
        review.keep_only_new();
    }
    let report =
        Report { review: &review, question, warnings: &flags.warnings, settings: &request.settings.reader.name };
    print(|out| flags.output.write(&report, out))?;
    match report.has_failed() {
        true => Ok(ExitCode::FAILURE),
        false if review.has_judged => Ok(ExitCode::SUCCESS),
        false => Err("nothing was judged: all that the paths hold is skipped".into()),
    }
}
