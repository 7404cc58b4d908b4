//! A controller that makes objects of its own, as an ApplicationSet's does.

use super::tool::{Circumstances, Tool};
use crate::{
    admission::User,
    engine::{Method, Sender, Step},
    manifest::FieldValidation,
    repository::render::Manifest,
};

pub struct ControllerTool {
    user: User,
    prunes: bool,
    uninstalls: bool,
}

impl ControllerTool {
    pub fn new(prunes: bool, uninstalls: bool) -> Self {
        Self { user: User::default(), prunes, uninstalls }
    }
}

impl Tool for ControllerTool {
    /// It sends its own structs, so a field that it does not know is lost on the way.
    fn step<'a>(&'a self, manifest: &Manifest, known: &Circumstances<'a, '_>) -> Step<'a> {
        let sender = Sender::new(&self.user, Method::ThreeWayMerge, FieldValidation::Ignore, "");
        Step::new(manifest.document.clone(), known.create_or_update(), sender, "")
    }

    fn prunes(&self, _: &Manifest) -> bool {
        self.prunes
    }

    fn uninstalls(&self, _: &Manifest) -> bool {
        self.uninstalls
    }
}
