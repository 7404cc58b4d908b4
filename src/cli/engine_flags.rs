//! The flags that set up the engine, for every command that judges objects.

use std::{error::Error, path::PathBuf};

use clap::{
    Args,
    builder::{BoolishValueParser, RangedU64ValueParser},
};
use globset::GlobSet;

use super::{console::warn, releases::ReleaseList};
use crate::{
    Engine, Limits, Release, Source,
    cluster::SnapshotHeader,
    engine::{ClusterDefaults, snapshot},
    manifest::Text,
    release::Target,
    repository::files::{
        named::{self, NamedText},
        shown,
    },
};

#[derive(Args)]
pub struct EngineFlags {
    /// The release to judge by unless a request names one, such as v1.34.3 or latest; `check` also takes 1.32,1.36 and 1.32..1.37 [default: a snapshot's, or 1.34]
    #[arg(long, env = "KUBEVERDICT_KUBERNETES_VERSION", value_name = "VERSION")]
    pub kubernetes_version: Option<ReleaseList>,

    /// A file or folder of CustomResourceDefinitions whose kinds to judge too; may be repeated
    #[arg(long, env = "KUBEVERDICT_CRDS", value_name = "PATH", value_delimiter = ',')]
    pub crds: Vec<PathBuf>,

    /// A catalog of JSON schemas, as {group}/{kind}_{version}.json, for kinds without a definition; may be repeated
    #[arg(long, env = "KUBEVERDICT_SCHEMAS", value_name = "DIR", value_delimiter = ',')]
    pub schemas: Vec<PathBuf>,

    /// The feature gates that differ from the release's defaults
    #[arg(long, env = "KUBEVERDICT_FEATURE_GATES", value_name = "NAME=BOOL", value_delimiter = ',')]
    #[arg(value_parser = crate::Options::feature_gate)]
    pub feature_gates: Vec<(String, bool)>,

    /// Run admission, and judge what controllers would make [default: true, but for `serve` without a state]
    #[arg(long, env = "KUBEVERDICT_ADMISSION", value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    #[arg(help_heading = "Admission")]
    pub admission: Option<bool>,

    /// A file or folder of objects that the cluster holds; may be repeated
    #[arg(long, env = "KUBEVERDICT_STATE", value_name = "PATH", value_delimiter = ',', help_heading = "Admission")]
    pub state: Vec<PathBuf>,

    /// What neither the state nor the inputs hold does not exist
    #[arg(long, env = "KUBEVERDICT_STATE_IS_COMPLETE", help_heading = "Admission")]
    pub state_is_complete: bool,

    /// The size of one object as compact JSON, with YAML aliases expanded
    #[arg(long, env = "KUBEVERDICT_MAX_OBJECT_BYTES", value_name = "BYTES", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().object_bytes, value_parser = positive())]
    pub max_object_bytes: usize,

    /// How deep the lists and maps of one object may nest
    #[arg(long, env = "KUBEVERDICT_MAX_DEPTH", value_name = "LEVELS", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().depth, value_parser = positive().range(1..=Limits::DEEPEST as u64))]
    pub max_depth: usize,

    /// How many scalars, lists and maps one object may hold
    #[arg(long, env = "KUBEVERDICT_MAX_VALUES", value_name = "COUNT", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().values, value_parser = positive())]
    pub max_values: usize,
}

/// Parses a limit: zero would refuse everything.
pub fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

impl EngineFlags {
    /// `instead`, or else the releases that are named. The engine's own is then the first of them.
    pub fn take_releases(&mut self, instead: Option<ReleaseList>) -> Option<ReleaseList> {
        let releases = instead.or(self.kubernetes_version.take());
        self.kubernetes_version = releases.clone().map(|all| ReleaseList(all.0.into_iter().take(1).collect()));
        releases
    }

    fn release(&self) -> Result<Option<Release>, &'static str> {
        match self.kubernetes_version.as_ref().map(|releases| &releases.0[..]) {
            Some([_, _, ..]) => Err("--kubernetes-version: only `check` takes several releases; name one"),
            named => Ok(named.and_then(<[_]>::first).copied()),
        }
    }

    /// A wrong `--crds` would leave its kinds unknown, and those may be skipped.
    pub fn check_definitions(&self, engine: &Engine) -> Result<(), &'static str> {
        match self.crds.is_empty() || engine.has_custom_kinds() {
            true => Ok(()),
            false => Err("--crds holds no CustomResourceDefinition; name the files or folders that do"),
        }
    }

    /// `namespace` is for objects of the state that name none.
    pub fn engine(&self, state: &[PathBuf], namespace: &str) -> Result<Engine, Box<dyn Error>> {
        self.engine_without(&GlobSet::empty(), state, namespace)
    }

    /// The same without the `excluded` files of its folders.
    pub fn engine_without(
        &self,
        excluded: &GlobSet,
        state: &[PathBuf],
        namespace: &str,
    ) -> Result<Engine, Box<dyn Error>> {
        let has_state = !state.is_empty();
        let limits = Limits { object_bytes: self.max_object_bytes, depth: self.max_depth, values: self.max_values };
        let (crds, paths, state) = (named::read_all(&self.crds, excluded)?, state, named::read_all(state, excluded)?);
        // A file that is being written again must not lift the refusals of its objects.
        let is_empty = |file: &NamedText| Text::new(&file.text).documents(limits).next().is_none();
        if let Some(file) =
            state.iter().find(|file| paths.iter().any(|path| shown(path) == file.name) && is_empty(file))
        {
            return Err(format!("--state: {} holds no object; fill it or leave it out", file.name).into());
        }
        if has_state && state.iter().all(is_empty) {
            return Err("--state holds no object; name the files of what the cluster holds".into());
        }
        let [crds, state] = [&crds, &state].map(|files| files.iter().map(NamedText::source).collect::<Vec<_>>());
        let snapshot = snapshot_among(&state)?;
        let release = self.release()?.or_else(|| snapshot.as_ref().map(release_of)).unwrap_or_default();
        let gates_of_cluster = snapshot.into_iter().flat_map(|snapshot| snapshot.switched_gates());
        Target::new(release, &self.feature_gates.iter().cloned().collect())?;
        let engine = Engine::new().with_default_release(release).with_defaults(ClusterDefaults {
            feature_gates: gates_of_cluster.chain(self.feature_gates.iter().cloned()).collect(),
            admission: self.admission.unwrap_or(self.state_is_complete || has_state),
            state_is_complete: self.state_is_complete,
        });
        let engine = engine.with_catalog(super::schemas::catalog(&self.schemas)?);
        let engine = engine.with_crds(&crds)?;
        // The limits are for requests, so they are set once the definitions and the state are read.
        Ok(engine.with_state(&state, namespace)?.with_limits(limits))
    }
}

fn snapshot_among(state: &[Source]) -> Result<Option<SnapshotHeader>, Box<dyn Error>> {
    let mut found = None;
    for source in state {
        if let Some(header) = snapshot::header(source)?
            && let Some((first, _)) = found.replace((source.name, header))
        {
            return Err(
                format!("{first} and {} are both snapshots; give --state that of one cluster", source.name).into()
            );
        }
    }
    Ok(found.map(|(_, header)| header))
}

fn release_of(snapshot: &SnapshotHeader) -> Release {
    let (written, release) = (&snapshot.kubernetes_version, snapshot.nearest_release());
    if snapshot.version() != Some((1, release.minor())) {
        warn(format_args!("the snapshot is of Kubernetes {written}, which is not known; it is judged as {release}"));
    }
    release
}
