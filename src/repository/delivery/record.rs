//! One delivery, as it was rendered.

use std::sync::Arc;

use serde_json::Value;

use super::tool::Tool;
use crate::{
    field::{FieldError, Warning},
    repository::{
        files::{Blob, File},
        render::{Built, Chart, HelmRequest, Manifest, Trace},
    },
};

#[derive(Clone)]
pub struct Delivery {
    /// The same before and after a change.
    pub key: String,
    /// The object that asks for it, such as a HelmRelease.
    pub deployer: Option<Manifest>,
    /// Without a deployer: the plain file, the kustomization or the `Chart.yaml`.
    pub file: Option<File>,
    /// Without a deployer, unless it is a plain file.
    pub build: Option<Build>,
    /// The index of the delivery that holds its deployer.
    pub parent: Option<usize>,
    pub tool: Arc<dyn Tool>,
    pub objects: Built,
    pub trace: Trace,
    /// The cluster that it goes to, if that is not the one of its root.
    pub destination: String,
    /// The namespace of objects that name none. Empty if the tool gives none.
    pub namespace: String,
    pub depends_on: Vec<Dependency>,
    /// It is ready only once its workloads, and the deliveries of its objects, are.
    pub waits: bool,
    pub health_checks: Vec<HealthCheck>,
    /// Its tool does not look at it.
    pub is_suspended: bool,
    /// It comes from the paths that the user has named, so its verdicts are reported.
    pub is_in_scope: bool,
    /// One of its files differs from the base's.
    pub has_changed_input: bool,
    /// It is a file that the user has named itself, or text that is piped in.
    pub is_named: bool,
    /// Whether each of its objects is in scope.
    pub reported: Vec<bool>,
    pub install: Option<HelmInstall>,
    /// The URL by which it names the user's repository, and the folder that is that source's root.
    pub own_source: Option<(String, String)>,
    /// For the verdict of its deployer.
    pub errors: Vec<FieldError>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Kustomization,
    /// A chart that nothing installs, with its defaults.
    Chart,
    /// The same with the values of one of its tests.
    ChartTest,
    /// One of the settings.
    Release,
    Helmfile,
}

impl Build {
    /// For reports.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Kustomization => "Kustomization",
            Self::Chart | Self::ChartTest => "Chart",
            Self::Release => "Release",
            Self::Helmfile => "Helmfile",
        }
    }
}

#[derive(Clone)]
pub struct Dependency {
    pub key: String,
    /// Its kind, namespace and name.
    pub object: [String; 3],
    /// Where the deployer names it.
    pub index: usize,
}

/// An object that must be ready for a delivery to be.
#[derive(Clone)]
pub struct HealthCheck {
    pub group: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

#[derive(Clone)]
pub struct HelmInstall {
    /// If this changes, the old release is uninstalled and a new one is installed.
    pub release: String,
    /// If this changes, the release is upgraded.
    pub request: String,
    /// The files of values, which an upgrade may preserve.
    pub values: Vec<Arc<Blob>>,
    /// The chart before Flux stamps it, and what chose it.
    pub chart: Option<Arc<(Chart, Value)>>,
}

pub fn deployer_key(kind: &str, namespace: &str, name: &str) -> String {
    format!("{kind} {namespace}/{name}")
}

impl Delivery {
    pub fn new(key: String, tool: Arc<dyn Tool>) -> Self {
        Self {
            key,
            deployer: None,
            file: None,
            build: None,
            parent: None,
            tool,
            objects: Ok(Vec::new()),
            trace: Trace::default(),
            destination: String::new(),
            namespace: String::new(),
            depends_on: Vec::new(),
            waits: false,
            health_checks: Vec::new(),
            is_suspended: false,
            is_in_scope: false,
            is_named: false,
            has_changed_input: false,
            reported: Vec::new(),
            install: None,
            own_source: None,
            errors: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// None if it could not be built.
    pub fn manifests(&self) -> &[Manifest] {
        self.objects.as_deref().unwrap_or_default()
    }

    /// The file of the object that asks for it, or else its own.
    pub fn defining_file(&self) -> Option<&File> {
        self.deployer.as_ref().map_or(self.file.as_ref(), |deployer| deployer.origin.file())
    }

    /// The values that a chart has taken from Secrets, and may have put into any object.
    pub fn secret_values(&self) -> &[String] {
        if self.deployer.as_ref().is_some_and(|it| it.kind() == "HelmRelease") { &self.trace.secrets } else { &[] }
    }

    /// It is more than a plain file.
    pub fn is_build(&self) -> bool {
        self.deployer.is_some() || self.build.is_some()
    }

    /// Notes what a request installs, and makes it an upgrade if it differs from what was installed `before`.
    pub fn installs(&mut self, request: &mut HelmRequest, release: String, before: Option<&Self>) {
        let install =
            HelmInstall { release, request: request.fingerprint(), values: request.values.clone(), chart: None };
        let before = before.and_then(|before| before.install.as_ref());
        request.is_upgrade = before.is_some_and(|it| it.release == install.release && it.request != install.request);
        self.install = Some(install);
    }

    /// Whether it is another Helm release than it was `before`.
    pub fn is_reinstalled(&self, before: &Self) -> bool {
        self.install.as_ref().zip(before.install.as_ref()).is_some_and(|(now, before)| now.release != before.release)
    }
}
