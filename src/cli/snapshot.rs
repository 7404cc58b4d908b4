//! `kubeverdict snapshot`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::console::{Exit, print, warn};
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
        let api = Api::connect(self.kubeconfig.as_deref(), self.context.as_deref())?;
        let style = ProgressStyle::with_template("reading {msg}: {pos}")?;
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        let contents = snapshot::take(&api, &|kind, count| show_progress(&bar, kind, count))?;
        drop(bar);
        let text = snapshot::text_of(&contents)?;
        match &self.output {
            Some(path) => replace(path, &text).map_err(|cause| format!("cannot write {}: {cause}", path.display()))?,
            None => print(|out| out.write_all(&text))?,
        }
        contents.warnings.iter().for_each(warn);
        let (version, server) = (&contents.header.kubernetes_version, api.server());
        let (objects, definitions) = (contents.object_count(), contents.definitions().count());
        writeln!(io::stderr(), "Kubernetes {version} at {server}: {objects} objects and {definitions} definitions")?;
        Ok(ExitCode::SUCCESS)
    }
}

fn show_progress(bar: &ProgressBar, kind: &str, count: usize) {
    bar.set_position(count as u64);
    if count == 0 {
        bar.set_message(kind.to_owned());
        if bar.is_hidden() {
            writeln!(io::stderr(), "reading {kind}").ok();
        }
    }
}

/// All at once or not at all. The file keeps its permissions, and a link to it stays a link.
fn replace(path: &Path, text: &[u8]) -> io::Result<()> {
    let present = match fs::metadata(path) {
        // A device or a pipe must not be renamed over.
        Ok(present) if !present.is_file() => return fs::write(path, text),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
        present => present.ok(),
    };
    let mut file = std::path::absolute(path)?;
    while let Ok(target) = fs::read_link(&file) {
        file = file.with_file_name(target);
    }
    let folder = file.parent().unwrap_or(&file);
    // Beside a file that may be private the draft starts private. A new file gets the usual permissions.
    let mut draft = match present {
        Some(_) => tempfile::NamedTempFile::new_in(folder)?,
        None => tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?,
    };
    draft.write_all(text)?;
    if let Some(present) = present {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, so these may fail.
            fchown(&draft, None, Some(present.gid())).and_then(|()| fchown(&draft, Some(present.uid()), None)).ok();
        }
        draft.as_file().set_permissions(present.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&file)?;
    Ok(())
}
