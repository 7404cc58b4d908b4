//! What the user asks of a repository.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
};

use globset::GlobSet;

use super::{
    base::BaseChoice,
    render::{HelmArguments, Manifest, Renderer},
    settings::Settings,
};
use crate::engine::{Engine, Options, Sender};

pub struct Request<'a> {
    pub paths: &'a [PathBuf],
    /// With any, these take the place of the base.
    pub old_paths: &'a [PathBuf],
    pub base: BaseChoice,
    pub excluded: GlobSet,
    /// Kinds, as `--skip` names them.
    pub skipped: &'a [String],
    pub only_cluster: Option<&'a str>,
    /// All that no cluster deploys goes to one.
    pub one_cluster: bool,
    pub renders: bool,
    pub renderer: Renderer,
    /// For the charts that nothing installs.
    pub helm: HelmArguments,
    /// Without them, variables are filled in only where Flux is known to.
    pub variables: Option<HashMap<String, String>>,
    pub settings: &'a Settings,
    pub engines: Engines,
    pub options: &'static Options,
    /// Of the objects whose tool is not known.
    pub sender: Sender<'static>,
    pub admits: bool,
}

pub struct Engines {
    /// With the state that the flags give.
    pub given: Engine,
    pub stateless: Engine,
    /// For the clusters that the settings give a state.
    pub named: BTreeMap<String, Engine>,
}

impl Request<'_> {
    pub fn skips(&self, manifest: &Manifest) -> bool {
        let (api_version, group) = (manifest.object().text_of("apiVersion"), manifest.group());
        self.skipped.iter().map(|name| name.trim()).any(|name| {
            let (api, kind) =
                name.rsplit_once('/').unwrap_or(if name.contains('.') { (name, "*") } else { ("", name) });
            let is_of_api = [api_version, group, ""].contains(&api)
                || api.strip_prefix('*').is_some_and(|end| group.ends_with(end));
            is_of_api && !kind.is_empty() && (kind == "*" || manifest.kind().eq_ignore_ascii_case(kind))
        })
    }

    /// The engine of a cluster whose name says which state is its own.
    pub fn engine_of(&self, cluster: &str) -> Option<&Engine> {
        let is_chosen = self.only_cluster == Some(cluster) && !self.engines.given.state.is_empty();
        is_chosen.then_some(&self.engines.given).or(self.engines.named.get(cluster))
    }
}
