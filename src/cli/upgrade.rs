//! `kubeverdict upgrade`: what breaks between two releases.

use clap::{Arg, Args};

use super::{
    check::answer,
    console::Exit,
    releases::ReleaseList,
    run_flags::{ApplyMethod, RunFlags},
    settings_flags::{FromSettings, Given},
};
use crate::{Release, repository::review::Question};

/// The flags of `check` that the two releases, and sending each object over itself, take the place of.
const REPLACED: [&str; 7] =
    ["kubernetes_version", "old", "base", "only_new", "apply", "field_manager", "force_conflicts"];

const NAME_BOTH: &str = "name both releases, as in --from 1.32 --to 1.36";

#[derive(Args)]
pub struct Upgrade {
    /// The release that the cluster runs, such as 1.32 [default: a snapshot's]
    #[arg(long, env = "KUBEVERDICT_FROM", value_name = "VERSION")]
    from: Option<Release>,

    /// The release that it will run, such as 1.36 or latest
    #[arg(long, env = "KUBEVERDICT_TO", value_name = "VERSION")]
    to: Option<Release>,

    #[command(flatten)]
    flags: RunFlags,
}

pub fn without_replaced(flag: Arg) -> Arg {
    if REPLACED.contains(&flag.get_id().as_str()) {
        flag.hide(true).env(None).conflicts_with_all(["from", "to"])
    } else {
        flag
    }
}

impl Upgrade {
    pub fn run(self, given: Given) -> Exit {
        let mut flags = self.flags;
        let settings = FromSettings::read(&mut flags, given)?;
        // They may come from the settings file, so the parser cannot demand them.
        let (from, to) = (self.from.or(settings.from), self.to.or(settings.to).ok_or(NAME_BOTH)?);
        flags.complete()?;
        flags.apply = Some(ApplyMethod::Replace);
        flags.engine.take_releases(from.map(|from| ReleaseList(vec![from])));
        let request = flags.request(&settings)?;
        let engines = std::iter::once(&request.engines.given).chain(request.engines.named.values());
        let of_snapshots =
            engines.filter(|engine| engine.state.snapshot.is_some()).map(|engine| engine.default_release);
        match from.or_else(|| of_snapshots.min()).ok_or(NAME_BOTH)? {
            from if from == to => Err(format!("--from and --to are both {from}; use `check` for one release").into()),
            from => answer(&flags, &request, &Question::Upgrade(ReleaseList::between(from, to)?.0)),
        }
    }
}
