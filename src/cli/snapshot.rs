//! `kubeverdict snapshot`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::{self, ExitCode},
};

use clap::Args;

use super::Exit;
use crate::snapshot::{self, Api};

#[derive(Args)]
pub struct Snapshot {
    /// The kubeconfig to use [default: $KUBECONFIG, ~/.kube/config, or the account of the Pod that this runs in]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,

    /// The context of the kubeconfig to use [default: the current one]
    #[arg(long, value_name = "NAME")]
    context: Option<String>,

    /// Write to this file, which a failure leaves as it was, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Snapshot {
    /// Nothing is written until all is read.
    pub fn run(self) -> Exit {
        let api = Api::connect(self.kubeconfig.as_deref(), self.context)?;
        let contents = snapshot::take(&api)?;
        let text = snapshot::text_of(&contents)?;
        match &self.output {
            Some(path) => replace(path, &text).map_err(|cause| format!("cannot write {}: {cause}", path.display()))?,
            None => super::print(|out| out.write_all(&text))?,
        }
        let mut err = io::stderr().lock();
        for name in &contents.header.forbidden {
            writeln!(err, "warning: not allowed to read {name}, so the snapshot leaves that open")?;
        }
        let (version, definitions) = (&contents.header.kubernetes_version, contents.definitions.len());
        writeln!(err, "Kubernetes {version}: {} objects and {definitions} definitions", contents.object_count())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn replace(path: &Path, text: &[u8]) -> io::Result<()> {
    // A device or a pipe must not be renamed over.
    if fs::symlink_metadata(path).is_ok_and(|present| !present.is_file()) {
        return fs::write(path, text);
    }
    let draft = path.with_added_extension(format!("{}.tmp", process::id()));
    fs::write(&draft, text).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
