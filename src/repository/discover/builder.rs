//! Builds what no deployer asks for: a file, a kustomization or a chart by itself, or a release of the settings.

use std::sync::Arc;

use serde_json::json;

use super::{
    layout::{Unit, UnitForm},
    piped, triage,
};
use crate::{
    engine::{Discovery, Engine, Method, Options, Sender},
    manifest::{Node, Origin as KeyOrigin, Value},
    repository::{
        delivery::{Build, DefinitionPolicy, Delivery, HelmTool, PlainTool, Repository, Surroundings, fill_namespaces},
        files::{Blob, File, named::NamedText, path},
        flux,
        render::{
            Built, CHART_FILE, Capabilities, HelmRequest, KustomizeRequest, Manifest, Origin, Role, Trace, Unbuilt,
            kustomization::Kustomization,
        },
        request::Request,
        settings::ReleaseSetting,
        yaml,
    },
};

/// Short, so that it makes no name too long that a real one would not.
const RELEASE_NAME: &str = "demo";

pub struct Builder<'a> {
    pub request: &'a Request<'a>,
    pub surroundings: &'a Surroundings<'a>,
    pub discovery: Discovery<'a>,
    pub capabilities: Capabilities,
    /// Some cluster of the repository fills in variables, so a file that none deploys may have them too.
    pub expects_variables: bool,
}

impl<'a> Builder<'a> {
    pub fn new(
        request: &'a Request,
        surroundings: &'a Surroundings,
        engine: &'a Engine,
        options: &'a Options,
    ) -> Result<Self, String> {
        let discovery = engine.discovery(options).map_err(|error| error.to_string())?;
        Ok(Self {
            request,
            surroundings,
            discovery,
            capabilities: Capabilities::new(engine, &discovery),
            expects_variables: false,
        })
    }

    /// A chart may give several deliveries, or none.
    pub fn build(&self, repository: &Repository, unit: &Unit) -> Result<Vec<Delivery>, String> {
        let file = repository.tree.read(&unit.file)?;
        let mut delivery = self.of_file(&file);
        delivery.is_named = unit.form == UnitForm::File && repository.is_named(&unit.file);
        match unit.form {
            UnitForm::Chart => return self.chart(repository, unit.folder(), delivery),
            UnitForm::Kustomization => {
                delivery.build = Some(Build::Kustomization);
                delivery.objects = self.kustomization(repository, unit.folder(), &mut delivery.trace);
            }
            UnitForm::Helmfile => {
                delivery.build = Some(Build::Helmfile);
                delivery.objects =
                    Err(Unbuilt::not_rendered("helmfile is not run; pipe in what `helmfile template` gives"));
            }
            UnitForm::File if !delivery.is_named && triage::is_no_manifest(&file, self.request.renderer.limits) => {
                return Ok(vec![self.skipped(&file)]);
            }
            UnitForm::File if file.blob.is_garbled() => delivery.objects = Err(triage::not_text(&file)),
            UnitForm::File
                if !delivery.is_named
                    && let Some(unbuilt) = triage::as_template(&file, self.request.renderer.limits) =>
            {
                delivery.objects = Err(unbuilt);
            }
            UnitForm::File => {
                let documents = file.blob.documents(self.request.renderer.limits).iter();
                delivery.objects =
                    Ok(documents.map(|it| Manifest::new(it.clone(), Origin::Written(file.clone()))).collect());
            }
        }
        Ok(vec![self.prepared(delivery)])
    }

    pub fn piped(&self, file: &File) -> Delivery {
        let objects = if file.blob.is_garbled() {
            Err(triage::not_text(file))
        } else {
            Ok(piped::manifests(file, self.request.renderer.limits))
        };
        let mut delivery = self.prepared(Delivery { objects, is_in_scope: true, is_named: true, ..self.of_file(file) });
        delivery.reported = vec![true; delivery.manifests().len()];
        delivery
    }

    /// For a file that nothing sends.
    pub fn skipped(&self, file: &File) -> Delivery {
        Delivery { is_suspended: true, ..self.of_file(file) }
    }

    pub fn outside_link(&self, repository: &Repository, link: &str) -> Delivery {
        let file = File { name: repository.tree.name_of(link).into(), path: Some(link.into()), blob: Blob::new("") };
        let why = "this link leaves the repository, so it is not followed; name what it leads to, or exclude it";
        Delivery { objects: Err(Unbuilt::not_rendered(why)), ..self.of_file(&file) }
    }

    /// `None` for one of another repository.
    pub fn release(&self, repository: &Repository, release: &ReleaseSetting, before: &[&Delivery]) -> Option<Delivery> {
        let (tree, renderer) = (&repository.tree, &self.request.renderer);
        let folder = repository.work_tree.path_of(&release.chart)?;
        let namespace =
            Some(&*release.namespace).filter(|it| !it.is_empty()).unwrap_or(self.discovery.default_namespace());
        let method = if renderer.has_helm_3() { Method::ThreeWayMerge } else { Method::ServerSideApply };
        let tool = Arc::new(HelmTool {
            name: release.name.clone(),
            namespace: namespace.to_owned(),
            sender: Sender { manager: "helm", ..self.request.sender },
            user: None,
            methods: [method; 2],
            definitions: [DefinitionPolicy::Create, DefinitionPolicy::Skip],
            runs_hooks: [true; 2],
            takes_ownership: [false; 2],
            tests: None,
        });
        let key = format!("{namespace}/{}", release.name);
        let mut delivery = Delivery {
            build: Some(Build::Release),
            namespace: namespace.to_owned(),
            ..Delivery::new(key, tool.clone())
        };
        let settings = &self.request.settings.reader;
        let of_settings = || File { name: (&*settings.name).into(), path: None, blob: Blob::new(settings.text) };
        delivery.file = Some(tree.find(&folder, CHART_FILE).unwrap_or_else(of_settings));
        delivery.trace.inputs.insert(path::child(&folder, CHART_FILE).into());
        let before = before.iter().find(|it| it.key == delivery.key).copied();
        delivery.objects = self.install((repository, &folder), (release, &tool), before, &mut delivery);
        fill_namespaces(&self.discovery, &mut delivery);
        Some(delivery)
    }

    fn install(
        &self,
        (repository, folder): (&Repository, &str),
        (release, tool): (&ReleaseSetting, &HelmTool),
        before: Option<&Delivery>,
        delivery: &mut Delivery,
    ) -> Built {
        let (tree, renderer, namespace) = (&repository.tree, &self.request.renderer, &tool.namespace);
        let chart = renderer.local_chart(tree, folder, &mut delivery.trace)?;
        let mut request = HelmRequest::new(chart, &release.name, namespace, &self.capabilities);
        for values in &release.values {
            let file = repository.work_tree.path_of(values).and_then(|path| tree.find("", &path));
            let missing = || Unbuilt::fails(format!("the values {} are no file of this repository", values.display()));
            request.add_values(&file.ok_or_else(missing)?, &mut delivery.trace);
        }
        delivery.installs(&mut request, delivery.key.clone(), before);
        let mut manifests = renderer.helm(&request, &mut delivery.trace)?;
        manifests.iter_mut().for_each(keep_last_keys);
        manifests.iter_mut().for_each(|manifest| tool.mark(manifest));
        let created =
            Manifest::made_of(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}));
        manifests
            .splice(0..0, release.creates_namespace.then_some(Manifest { role: Role::CreatedNamespace, ..created }));
        Ok(manifests)
    }

    fn of_file(&self, file: &File) -> Delivery {
        let mut delivery = Delivery::new(file.name.to_string(), Arc::new(PlainTool(self.request.sender)));
        delivery.trace.read(file);
        Delivery { file: Some(file.clone()), ..delivery }
    }

    fn kustomization(&self, repository: &Repository, folder: &str, trace: &mut Trace) -> Built {
        let (tree, capabilities) = (&repository.tree, &self.capabilities);
        let kustomization = Kustomization::read(tree, folder)
            .unwrap_or_else(|| Err(Unbuilt::fails("the kustomization cannot be read")))?;
        let request = KustomizeRequest {
            tree,
            folder,
            kustomization,
            capabilities,
            may_leave_folder: true,
            may_inflate_charts: true,
        };
        self.request.renderer.kustomize(request, trace)
    }

    /// With its defaults, and with each set of values that its tests use.
    fn chart(&self, repository: &Repository, folder: &str, mut delivery: Delivery) -> Result<Vec<Delivery>, String> {
        let (tree, renderer, given) = (&repository.tree, &self.request.renderer, &self.request.helm);
        let metadata = delivery.file.as_ref().and_then(|file| yaml::to_json(file.blob.text()).ok());
        if metadata.is_some_and(|metadata| metadata["type"] == "library") {
            return Ok(Vec::new());
        }
        delivery.build = Some(Build::Chart);
        let chart = match renderer.local_chart(tree, folder, &mut delivery.trace) {
            Ok(chart) => chart,
            Err(unbuilt) => return Ok(vec![Delivery { objects: Err(unbuilt), ..delivery }]),
        };
        let namespace = given.namespace.as_deref().unwrap_or(self.discovery.default_namespace());
        let mut request = HelmRequest::new(
            chart,
            given.release_name.as_deref().unwrap_or(RELEASE_NAME),
            namespace,
            &self.capabilities,
        );
        (request.arguments, request.is_unconfined) = (given.others.clone(), given.unconfined.is_some());
        for values in &given.values {
            let own = values.canonicalize().ok().and_then(|real| tree.find("", &repository.work_tree.path_of(&real)?));
            let other = || {
                NamedText::read(values).map(|it| File { name: it.name.into(), path: None, blob: Blob::new(it.text) })
            };
            request.add_values(&own.map_or_else(other, Ok)?, &mut delivery.trace);
        }
        delivery.namespace = given.namespace.clone().unwrap_or_default();
        let has_own_values = given.has_values();
        let of_tests =
            tree.folder(folder, "ci").filter(|_| !has_own_values).map(|ci| tree.list(&ci, false)).transpose()?;
        let of_tests = of_tests.into_iter().flat_map(|listing| listing.files);
        let of_tests = of_tests.filter(|(name, real)| name.ends_with("-values.yaml") && !repository.is_excluded(real));
        let of_tests: Vec<_> = of_tests.map(|(_, real)| tree.read(&real)).collect::<Result<_, _>>()?;

        let mut deliveries = Vec::new();
        for values in std::iter::once(None).chain(of_tests.iter().map(Some)) {
            let (mut delivery, mut request) = (delivery.clone(), request.clone());
            if let Some(values) = values {
                delivery.build = Some(Build::ChartTest);
                delivery.key = format!("{} with {}", delivery.key, values.name);
                request.add_values(values, &mut delivery.trace);
            }
            delivery.objects = renderer.helm(&request, &mut delivery.trace);
            if let Err(unbuilt) = &mut delivery.objects
                && values.is_none()
                && !has_own_values
                && unbuilt.wants_values
            {
                if !of_tests.is_empty() {
                    continue;
                }
                let mend = "put some in ci/test-values.yaml, or name the release in the settings";
                (unbuilt.is_failure, unbuilt.detail) =
                    (false, format!("the chart needs values: {}; {mend}", unbuilt.detail));
            }
            delivery.objects.iter_mut().flatten().for_each(keep_last_keys);
            fill_namespaces(&self.discovery, &mut delivery);
            deliveries.push(self.prepared(delivery));
        }
        Ok(deliveries)
    }

    /// Does what happens to each object between the repository and the cluster.
    fn prepared(&self, mut delivery: Delivery) -> Delivery {
        for manifest in delivery.objects.iter_mut().flatten() {
            self.surroundings.stand_ins.decrypt(manifest);
            if self.request.variables.is_some() {
                flux::fill_in_given(manifest, self.surroundings);
            } else if self.expects_variables {
                let mut filled = manifest.clone();
                flux::fill_in_given(&mut filled, self.surroundings);
                // It may as well be a script that no Kustomization is meant to read.
                if filled.document.tree.is_ok() {
                    *manifest = filled;
                }
            }
        }
        delivery
    }
}

/// Helm sends only the last of a key that a template repeats.
fn keep_last_keys(manifest: &mut Manifest) {
    fn repeats(node: &Node) -> bool {
        node.entries().iter().any(|entry| entry.origin == KeyOrigin::Repeated)
            || node.children().any(|(_, it)| repeats(it))
    }
    fn forget(node: &mut Node) {
        match &mut node.value {
            Value::Map(entries) => entries.iter_mut().for_each(|entry| {
                entry.origin = KeyOrigin::Written;
                forget(&mut entry.node);
            }),
            Value::List(items) => items.iter_mut().for_each(forget),
            _ => {}
        }
    }
    if repeats(manifest.object()) {
        manifest.object_mut().into_iter().for_each(forget);
    }
}
