//! `helm template`.

use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};
use serde_json::Value;

use super::{
    capabilities::Capabilities,
    chart::{CHART_FILE, Chart},
    output::{Built, Manifest, Origin, Role, Trace, Unbuilt},
    programs::{Invocation, RunError, STAGE, StagedFiles},
    renderer::Renderer,
    values_schema::confine_schemas,
};
use crate::{
    field::Position,
    manifest::Place,
    repository::{
        files::{Blob, File, path},
        yaml::{self, items, text},
    },
};

const SOURCE_MARK: &str = "\n# Source: ";

#[derive(Clone)]
pub struct HelmRequest<'a> {
    pub chart: Chart,
    pub release_name: &'a str,
    pub namespace: &'a str,
    /// Files of values. The last holds.
    pub values: Vec<Arc<Blob>>,
    /// For `--set-file`, by the value's name.
    pub file_values: Vec<(String, Arc<Blob>)>,
    pub arguments: Vec<String>,
    pub is_unconfined: bool,
    pub capabilities: &'a Capabilities,
    /// The tool runs Helm against the cluster, and not `helm template`. So `lookup` works, and only served APIs show.
    pub is_connected: bool,
    pub is_upgrade: bool,
}

impl<'a> HelmRequest<'a> {
    pub fn new(chart: Chart, release_name: &'a str, namespace: &'a str, capabilities: &'a Capabilities) -> Self {
        Self {
            chart,
            release_name,
            namespace,
            values: Vec::new(),
            file_values: Vec::new(),
            arguments: Vec::new(),
            is_unconfined: false,
            capabilities,
            is_connected: true,
            is_upgrade: false,
        }
    }

    pub fn add_values(&mut self, file: &File, trace: &mut Trace) {
        trace.influenced_by(file);
        self.values.push(file.blob.clone());
    }

    pub fn add_inline_values(&mut self, values: &Value) {
        self.values.extend((!values.is_null()).then(|| Blob::new(yaml::from_json(values))));
    }

    /// It differs if Helm would upgrade a release that was made by the other request.
    pub fn fingerprint(&self) -> String {
        let arguments = [&self.arguments[..], &[self.release_name.into(), self.namespace.into()]].concat();
        Invocation { program: "helm", files: &self.files(), arguments, is_unconfined: false }.fingerprint()
    }

    fn files(&self) -> StagedFiles {
        let of_chart = self.chart.files.iter().map(|(path, blob)| (format!("chart/{path}"), blob.clone()));
        let values = self.values.iter().chain(self.file_values.iter().map(|(_, blob)| blob)).enumerate();
        of_chart.chain(values.map(|(index, blob)| (format!("values-{index}.yaml"), blob.clone()))).collect()
    }

    fn mentions(&self, words: &str) -> bool {
        self.chart.mentions(words) || self.values.iter().any(|values| values.text().contains(words))
    }

    /// Only what the chart can ask for is passed, so that the cache serves whatever else changes.
    fn arguments(&self) -> Vec<String> {
        let mut arguments = ["template", "--include-crds"].map(String::from).to_vec();
        arguments.push(format!("--namespace={}", self.namespace));
        arguments.push(format!("--kube-version={}.0", self.capabilities.release));
        if self.mentions("APIVersions") && !self.arguments.iter().any(|it| it.starts_with("--api-versions")) {
            let versions = Vec::from_iter(self.capabilities.api_versions().iter().map(String::as_str));
            arguments.extend(versions.chunks(500).map(|some| format!("--api-versions={}", some.join(","))));
        }
        // On an upgrade such a chart wants the passwords that only the cluster has.
        if self.is_upgrade && (self.mentions("IsUpgrade") || self.mentions("IsInstall")) && !self.mentions("lookup") {
            arguments.push("--is-upgrade".into());
        }
        arguments.extend((0..self.values.len()).map(|index| format!("--values={STAGE}values-{index}.yaml")));
        for (index, (name, _)) in (self.values.len()..).zip(&self.file_values) {
            // A comma or a `=` in the name would make helm read another file.
            let name = name.replace("\\.", "\u{1}").replace('\\', "").replace([',', '='], "_").replace('\u{1}', "\\.");
            arguments.push(format!("--set-file={name}={STAGE}values-{index}.yaml"));
        }
        arguments.extend(self.arguments.iter().map(|argument| argument.replace(STAGE, "")));
        arguments.extend(["--".into(), self.release_name.replace(STAGE, ""), format!("{STAGE}chart")]);
        arguments
    }

    /// `helm template` cannot be told that an API is gone, nor the revision, so the templates' questions are reworded.
    fn reword_templates(&self, files: &mut StagedFiles) {
        static HAS_API: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(r#"(APIVersions\.Has\s+")([a-z0-9.]+/v\w+)""#).ok());
        static REVISION: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"[\w$.]*\.Release\.Revision\b").ok());
        let (Some(has_api), Some(revision)) = (&*HAS_API, &*REVISION) else { return };
        let if_served = |found: &Captures| match self.capabilities.api_versions().contains(&found[2]) {
            true => found[0].to_owned(),
            false => format!("{}{}/\"", &found[1], &found[2]),
        };
        for (_, blob) in files.iter_mut().filter(|(path, _)| path.contains("/templates/")) {
            let text = has_api.replace_all(blob.text(), if_served);
            let text = if self.is_upgrade { revision.replace_all(&text, "(add1 $0)") } else { (&*text).into() };
            if text != blob.text() {
                *blob = Blob::new(text.into_owned());
            }
        }
    }
}

impl Renderer {
    pub fn helm(&self, request: &HelmRequest, trace: &mut Trace) -> Built {
        let mut files = request.files();
        confine_schemas(&mut files);
        if request.is_connected && request.arguments.iter().all(|it| !it.starts_with("--api-versions")) {
            request.reword_templates(&mut files);
        }
        let (arguments, is_unconfined) = (request.arguments(), request.is_unconfined);
        let output = self.programs.run(&Invocation { program: "helm", files: &files, arguments, is_unconfined });
        let output = output.map_err(|error| explain(error, request, trace.clone()))?;
        trace.influences.splice(0..0, request.chart.sources.get("values.yaml").filter(|it| it.path.is_some()).cloned());
        let sources = template_marks(output.text());
        let manifest = |document: &Arc<_>| {
            let mut manifest = Manifest::new(Arc::clone(document), Origin::Elsewhere);
            let source = template_of(&sources, &manifest).unwrap_or_default();
            if source.contains("/crds/") && !source.contains("/templates/") {
                manifest.role = Role::ChartDefinition;
            }
            if let Some(file) = file_of(&request.chart, source) {
                manifest.origin = Origin::of(Origin::Template, file);
            }
            manifest
        };
        Ok(output.documents(self.limits).iter().map(manifest).collect())
    }
}

/// The offset and the path of each `# Source:` comment that starts a document.
pub fn template_marks(output: &str) -> Vec<(usize, &str)> {
    let starts = output.match_indices(SOURCE_MARK).filter(|(at, _)| output[..*at].trim_end().ends_with("---"));
    starts.map(|(at, _)| (at, output[at + SOURCE_MARK.len()..].lines().next().unwrap_or_default().trim())).collect()
}

/// Only the first object of a file in `crds/` has a comment.
pub fn template_of<'t>(marks: &[(usize, &'t str)], manifest: &Manifest) -> Option<&'t str> {
    let place = manifest.document.tree.as_ref().map_or_else(|unreadable| unreadable.place, |object| object.place);
    let Place::Offset(offset) = place else { return None };
    Some(marks[..marks.partition_point(|(at, _)| *at < offset)].last()?.1)
}

/// Helm's path for a template has the names or aliases of charts, where ours has their folders.
fn file_of<'c>(chart: &'c Chart, source: &str) -> Option<&'c File> {
    let (mut folder, mut rest) = (String::new(), source.split_once('/').filter(|_| !chart.sources.is_empty())?.1);
    while let Some((alias, inside)) = rest.strip_prefix("charts/").and_then(|rest| rest.split_once('/')) {
        let metadata = chart.json(&path::child(&folder, CHART_FILE));
        let aliased = items(&metadata["dependencies"]).iter().find(|dependency| dependency["alias"] == alias);
        let name = aliased.map_or(alias, |dependency| text(&dependency["name"]));
        (folder, rest) = (chart.subcharts(&folder).into_iter().find(|(_, own)| own == name)?.0, inside);
    }
    chart.sources.get(&path::child(&folder, rest))
}

fn explain(error: RunError, request: &HelmRequest, mut trace: Trace) -> Unbuilt {
    static PLACE: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"([\w./-]+/templates/[\w./-]+)(?::(\d+)(?::(\d+))?)?").ok());
    let values = request.values.iter().filter_map(|values| yaml::to_json(values.text()).ok());
    values.chain([request.chart.json("values.yaml")]).for_each(|values| trace.keep_secret(&values, false));
    for (name, value) in request.arguments.iter().filter_map(|it| it.split_once('=')?.1.split_once('=')) {
        trace.keep_secret(&serde_json::json!({name: value}), false);
    }
    let mut unbuilt = error.into_unbuilt("helm", &trace);
    unbuilt.wants_values =
        ["execution error", "specifications of the schema"].iter().any(|it| unbuilt.detail.contains(it));
    let is_at_fault = |(index, _): &(usize, _)| unbuilt.detail.contains(&format!("values-{index}.yaml"));
    if let Some((index, blob)) = request.values.iter().enumerate().find(is_at_fault) {
        let file = trace.influences.iter().find(|file| Arc::ptr_eq(&file.blob, blob));
        unbuilt.detail =
            unbuilt.detail.replace(&format!("values-{index}.yaml"), file.map_or("the values", |it| &it.name));
        let broken = blob
            .documents(Default::default())
            .iter()
            .find(|it| it.tree.is_err())
            .and_then(|it| it.position(&Default::default()));
        return file.zip(broken).map_or(unbuilt.clone(), |(file, position)| unbuilt.in_file(file, position));
    }
    // The innermost template is named last.
    let found =
        PLACE.as_ref().and_then(|pattern| pattern.captures_iter(&unbuilt.detail).max_by_key(|it| it.get(2).is_some()));
    let Some(found) = found else { return unbuilt };
    let name = path::file_name(&found[1]);
    let namesakes = || request.chart.files.iter().filter(|(path, _)| path::file_name(path) == name);
    let asks = |words| namesakes().any(|(_, template)| template.text().contains(words));
    if !request.capabilities.is_complete && asks("APIVersions.Has") && unbuilt.wants_values {
        return Unbuilt::not_rendered(format!(
            "{}; if the cluster serves the API that the chart asks for, give its state",
            unbuilt.detail
        ));
    }
    if request.is_connected && asks("lookup ") {
        return Unbuilt::not_rendered(format!(
            "the chart looks up objects in the cluster, and without them {}",
            unbuilt.detail
        ));
    }
    let number = |group| found.get(group).and_then(|digits| digits.as_str().parse::<u32>().ok());
    let position = Position { line: number(2).unwrap_or(1), column: number(3).map_or(1, |column| column + 1) };
    match file_of(&request.chart, &found[1]) {
        Some(file) => unbuilt.clone().in_file(file, position),
        None => unbuilt,
    }
}
