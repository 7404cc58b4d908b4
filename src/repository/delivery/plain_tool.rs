//! The sender of files that no known tool deploys.

use super::tool::{Circumstances, Tool};
use crate::{
    engine::{Sender, Step},
    repository::{annotations, render::Manifest},
};

/// The flags say how it sends, and the annotations of every tool count.
pub struct PlainTool(pub Sender<'static>);

impl Tool for PlainTool {
    fn step<'a>(&'a self, manifest: &Manifest, known: &Circumstances<'a, '_>) -> Step<'a> {
        annotations::step(manifest.document.clone(), known.old.clone(), self.0, "")
    }

    fn prunes(&self, manifest: &Manifest) -> bool {
        !annotations::is_kept_by_any_tool(manifest.object())
    }

    fn uninstalls(&self, manifest: &Manifest) -> bool {
        self.prunes(manifest)
    }
}
