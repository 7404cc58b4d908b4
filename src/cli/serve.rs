//! `kubeverdict serve`.

use std::{collections::BTreeMap, error::Error, path::PathBuf, process::ExitCode, sync::Arc};

use clap::Args;

use super::{console::Exit, engine_flags::EngineFlags};
use crate::{
    server::{self, ClusterSource, DEFAULT_CLUSTER},
    snapshot::ClusterAddress,
};

const MAX_NAME_BYTES: usize = 63;

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    engine: EngineFlags,

    /// A cluster that calls can name, and a snapshot or other files of its state; may be repeated
    #[arg(long, env = "KUBEVERDICT_CLUSTER", value_name = "NAME=PATH", value_delimiter = ',')]
    #[arg(value_parser = named_path, help_heading = "Clusters")]
    cluster: Vec<(String, PathBuf)>,

    /// A cluster to follow live, by a context of the kubeconfig, or with none by the current one; may be repeated
    #[arg(long, env = "KUBEVERDICT_WATCH", value_name = "NAME=CONTEXT", value_delimiter = ',')]
    #[arg(value_parser = named, help_heading = "Clusters")]
    watch: Vec<(String, String)>,

    /// The kubeconfig for --watch [default: $KUBECONFIG, ~/.kube/config, or the account of the Pod that this runs in]
    #[arg(long, env = "KUBEVERDICT_KUBECONFIG", value_name = "FILE", requires = "watch", help_heading = "Clusters")]
    kubeconfig: Option<PathBuf>,

    /// A call's own objects may add refusals, but neither lift one nor read the state; false for trusted callers
    #[arg(long, env = "KUBEVERDICT_FIXED_STATE", value_name = "BOOL", default_value = "true")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", action = clap::ArgAction::Set)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    fixed_state: bool,

    #[command(flatten)]
    config: server::Config,
}

impl Serve {
    pub fn run(self) -> Exit {
        let Self { engine: flags, cluster, watch, kubeconfig, fixed_state, config } = self;
        let mut files = BTreeMap::<_, Vec<_>>::new();
        let of_default = flags.state.iter().map(|path| (DEFAULT_CLUSTER.to_owned(), path.clone()));
        of_default.chain(cluster).for_each(|(name, path)| files.entry(name).or_default().push(path));

        let flags = Arc::new(flags);
        let mut sources = BTreeMap::new();
        for (name, state) in files {
            sources.insert(name.clone(), from_files(&flags, state, name == DEFAULT_CLUSTER, fixed_state));
        }
        for (name, context) in watch {
            let address =
                ClusterAddress { kubeconfig: kubeconfig.clone(), context: Some(context).filter(|it| !it.is_empty()) };
            let settings = flags.engine(&[], "")?.with_fixed_state(fixed_state);
            if sources.insert(name.clone(), ClusterSource::Watch(address, settings.into())).is_some() {
                return Err(
                    format!("--watch: the cluster {name:?} already has a state; give each cluster one source").into()
                );
            }
        }
        sources.entry(DEFAULT_CLUSTER.to_owned()).or_insert_with(|| from_files(&flags, Vec::new(), true, fixed_state));
        server::run(sources, config)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn from_files(flags: &Arc<EngineFlags>, state: Vec<PathBuf>, is_default: bool, is_fixed: bool) -> ClusterSource {
    let (flags, paths, has_state) = (flags.clone(), [&flags.crds[..], &state].concat(), !state.is_empty());
    let read = move || -> Result<_, Box<dyn Error>> {
        let engine = flags.engine(&state, "")?.with_fixed_state(is_fixed);
        if !is_default {
            // One flag cannot be right for clusters of different releases.
            return Ok(engine.with_release_of_snapshot());
        }
        // A mounted folder may be empty on purpose.
        if let Err(why) = flags.check_definitions(&engine) {
            tracing::warn!("{why}");
        }
        Ok(engine)
    };
    ClusterSource::Files { paths, has_state, read: Box::new(read) }
}

/// A name stands in paths and labels as it is.
fn named(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("put the cluster's name and = before it")?;
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    if !is_plain || !name.starts_with(char::is_alphanumeric) || name.len() > MAX_NAME_BYTES {
        return Err("start a cluster's name with a letter or a digit, and use up to 63 of those, '-', '_' and '.'");
    }
    Ok((name.to_owned(), value.to_owned()))
}

fn named_path(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, path) = named(text)?;
    if path.is_empty() { Err("name a file or a folder after the =") } else { Ok((name, path.into())) }
}
