//! The functions that the examples in `src/field/codes/table.rs` are written with.

/// A run of the program that gives a finding, and the edit after which it does not.
#[derive(Clone)]
pub struct Example {
    /// Names and texts. The first is the file that is judged.
    pub files: Vec<(String, String)>,
    /// The files of the base, if the example is a change.
    pub base: Vec<(String, String)>,
    /// What follows the program's name.
    pub command: String,
    /// A text, and what replaces it.
    pub mend: (&'static str, &'static str),
    /// A text, and how many copies of it the run gets.
    pub repeat: Option<(&'static str, usize)>,
    /// It runs helm or kustomize.
    pub needs_tools: bool,
}

/// Any text, judged by `check`.
pub fn manifest(text: &str) -> Example {
    let text: String = text.lines().filter(|line| !line.trim().is_empty()).flat_map(|line| [line, "\n"]).collect();
    let files = vec![("web.yaml".into(), text)];
    Example {
        files,
        base: Vec::new(),
        command: "check web.yaml".into(),
        mend: ("", ""),
        repeat: None,
        needs_tools: false,
    }
}

/// An object named `web`, of a type such as `apps/v1 Deployment`.
pub fn object(api_version_and_kind: &str, body: &str) -> Example {
    let (api_version, kind) = api_version_and_kind.split_once(' ').unwrap();
    manifest(&format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: web}}\n{body}"))
}

pub fn config_map(body: &str) -> Example {
    object("v1 ConfigMap", body)
}

/// A Pod with more fields in its spec.
pub fn pod(spec: &str) -> Example {
    object("v1 Pod", &format!("spec:\n  {spec}\n  containers: [{{name: web, image: nginx}}]"))
}

/// A Pod with more fields in its container.
pub fn container(fields: &str) -> Example {
    object("v1 Pod", &format!("spec:\n  containers:\n  - name: web\n    image: nginx\n    {fields}"))
}

/// A kind of `apps/v1`, with more fields in its spec and in its container.
pub fn workload(kind: &str, spec: &str, container: &str) -> Example {
    let container = ["name: web, image: nginx", container].join(", ");
    let body = format!(
        "spec:\n  {spec}\n  selector: {{matchLabels: {{app: web}}}}\n  template:\n    \
         metadata: {{labels: {{app: web}}}}\n    spec: {{containers: [{{{}}}]}}",
        container.trim_end_matches(", ")
    );
    object(&format!("apps/v1 {kind}"), &body)
}

const JOB_TEMPLATE: &str = "template: {spec: {restartPolicy: Never, containers: [{name: web, image: nginx}]}}";

pub fn job(spec: &str) -> Example {
    object("batch/v1 Job", &format!("spec:\n  {spec}\n  {JOB_TEMPLATE}"))
}

pub fn cron_job(spec: &str) -> Example {
    object("batch/v1 CronJob", &format!("spec:\n  {spec}\n  jobTemplate: {{spec: {{{JOB_TEMPLATE}}}}}"))
}

/// The CRD of the kind `Widget`, with the schema of its spec.
pub fn definition(schema: &str) -> Example {
    let body = format!(
        "spec:\n  group: example.com\n  names: {{kind: Widget, plural: widgets}}\n  scope: Namespaced\n  versions:\n  \
         - {{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {{type: object, properties: {{\n      \
         spec: {schema}}}}}}}}}"
    );
    object("apiextensions.k8s.io/v1 CustomResourceDefinition", &body).named("widgets.example.com")
}

/// A Widget and its CRD.
pub fn custom(schema: &str, spec: &str) -> Example {
    object("example.com/v1 Widget", &format!("spec: {spec}")).given("crds", definition(schema))
}

/// A policy on ConfigMaps, and a binding with this action.
pub fn policy(expression: &str, action: &str) -> Example {
    let rule = "{apiGroups: [''], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}";
    let policy = format!(
        "spec:\n  matchConstraints: {{resourceRules: [{rule}]}}\n  validations: [{{expression: \"{expression}\"}}]\n---"
    );
    let binding = format!("spec: {{policyName: web, validationActions: [{action}]}}");
    let binding = object("admissionregistration.k8s.io/v1 ValidatingAdmissionPolicyBinding", &binding);
    object("admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy", &policy).and(binding.text().trim_end())
}

/// A HelmRelease, and its chart in the same repository.
pub fn helm_release() -> Example {
    let spec = "spec:\n  chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: own}}}";
    object("helm.toolkit.fluxcd.io/v2 HelmRelease", spec)
        .file("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
        .file("chart/templates/map.yaml", config_map("").text())
        .rendered()
}

impl Example {
    /// What it has so far is committed, and later edits are the change.
    pub fn base(self) -> Self {
        Self { base: self.files.clone(), ..self.in_folder() }
    }

    pub fn in_folder(self) -> Self {
        Self { command: "check .".into(), ..self }
    }

    pub fn rendered(self) -> Self {
        Self { needs_tools: true, ..self.in_folder() }
    }

    fn text(&self) -> &str {
        &self.files[0].1
    }

    pub fn edit(mut self, from: &str, to: &str) -> Self {
        self.files[0].1 = self.text().replacen(from, to, 1);
        self
    }

    pub fn named(self, name: &str) -> Self {
        self.edit("name: web", &format!("name: {name}"))
    }

    pub fn metadata(self, fields: &str) -> Self {
        self.edit("name: web", &format!("name: web, {fields}"))
    }

    /// Adds lines to the judged file.
    pub fn and(mut self, lines: &str) -> Self {
        self.files[0].1 += &format!("{lines}\n");
        self
    }

    pub fn file(mut self, path: &str, text: &str) -> Self {
        self.files.push((path.into(), text.into()));
        self
    }

    pub fn args(mut self, arguments: &str) -> Self {
        self.command += &format!(" {arguments}");
        self
    }

    pub fn upgrade(mut self, from: &str, to: &str) -> Self {
        self.command = self.command.replacen("check", &format!("upgrade --from {from} --to {to}"), 1);
        self
    }

    fn given(self, flag: &str, other: Self) -> Self {
        self.file(&format!("{flag}.yaml"), other.text()).args(&format!("--{flag} {flag}.yaml"))
    }

    pub fn old(self, old: Self) -> Self {
        self.given("old", old)
    }

    pub fn state(self, state: Self) -> Self {
        self.given("state", state)
    }

    /// For what only a large input gives.
    pub fn repeat(self, text: &'static str, times: usize) -> Self {
        Self { repeat: Some((text, times)), ..self }
    }

    /// `from` stands once in the first file that has it, or else in the command.
    pub fn mend(self, from: &'static str, to: &'static str) -> Self {
        Self { mend: (from, to), ..self }
    }

    /// Leaves the example to the ignored test, which has helm and kustomize.
    #[allow(dead_code, reason = "for the codes of rendering")]
    pub fn needs_tools(self) -> Self {
        Self { needs_tools: true, ..self }
    }

    pub fn mended(&self) -> Self {
        let (mut mended, (from, to)) = (self.clone(), self.mend);
        let mut files = mended.files.iter_mut().map(|file| &mut file.1);
        let text = files.find(|text| text.contains(from)).unwrap_or(&mut mended.command);
        assert_eq!(text.matches(from).count(), 1, "{from:?} must stand once in:\n{text}");
        *text = text.replace(from, to);
        mended
    }
}
