//! What all builds of a run share.

use std::sync::Arc;

use super::{
    arguments::KustomizeArguments,
    cache::Cache,
    complaint,
    output::{Built, Trace, Unbuilt},
    programs::{Memo, Programs, RunError},
};
use crate::{
    manifest::Limits,
    repository::files::{Blob, FileTree},
};

pub struct Renderer {
    pub limits: Limits,
    pub(super) programs: Programs,
    pub(super) kustomize_arguments: KustomizeArguments,
    /// The network may be used.
    pub(super) may_fetch: bool,
    /// Is told what is being fetched.
    pub(super) announce: fn(&str),
    pub(super) fetched_files: Memo<Built<Arc<Blob>>>,
    pub(super) fetched_trees: Memo<Built<FileTree>>,
    pub(super) unpacked: Memo<Built<Arc<super::programs::StagedFiles>>>,
}

impl Renderer {
    pub fn new(limits: Limits, kustomize_arguments: KustomizeArguments, may_fetch: bool, announce: fn(&str)) -> Self {
        let (programs, (fetched_files, fetched_trees, unpacked)) =
            (Programs::new(Cache::of_user()), Default::default());
        Self { limits, programs, kustomize_arguments, may_fetch, announce, fetched_files, fetched_trees, unpacked }
    }

    /// Helm 4 applies on the server's side, and Helm 3 on the client's.
    pub fn has_helm_3(&self) -> bool {
        self.programs.version("helm").is_ok_and(|version| version.contains("Version:\"v3."))
    }
}

impl RunError {
    pub(super) fn into_unbuilt(self, program: &str, trace: &Trace) -> Unbuilt {
        match self {
            Self::CannotRun(why) => Unbuilt::not_rendered(why),
            Self::Refused(why) => {
                Unbuilt::fails(format!("{program} fails: {}", complaint::in_one_line(&why, &trace.secrets)))
            }
        }
    }
}
