//! The `helmCharts` of a kustomization. They are rendered here, so that kustomize needs neither helm nor the network.

use serde_json::Value;

use super::{
    capabilities::Capabilities,
    fetch::ChartReference,
    helm::HelmRequest,
    kustomization::Kustomization,
    output::{Built, Trace, Unbuilt},
    renderer::Renderer,
};
use crate::repository::{
    files::{Blob, FileTree},
    yaml::{self, text, text_or, texts},
};

const SWITCHES: [(&str, &str); 2] = [("skipTests", "--skip-tests"), ("skipHooks", "--no-hooks")];

impl Renderer {
    pub(super) fn inflate(
        &self,
        (tree, folder): (&FileTree, &str),
        (kustomization, entry): (&Kustomization, &Value),
        capabilities: &Capabilities,
        trace: &mut Trace,
    ) -> Built {
        let (name, version) = (text(&entry["name"]), text(&entry["version"]));
        let local = kustomization.chart_path(entry);
        let chart = match tree.folder(folder, &local).filter(|_| entry["repo"].is_null() || version.is_empty()) {
            Some(real) => self.local_chart(tree, &real, trace)?,
            None if entry["repo"].is_null() => return Err(Unbuilt::fails(format!("there is no chart in {local}"))),
            None => self.remote_chart(&ChartReference {
                repository: text(&entry["repo"]),
                name,
                version,
                is_plain_http: false,
            })?,
        };
        let namespace = text_or(&entry["namespace"], text_or(&kustomization.fields["namespace"], "default"));
        let mut request =
            HelmRequest::new(chart, text_or(&entry["releaseName"], "release-name"), namespace, capabilities);
        request.is_connected = false;
        let mut read = |relative: &str| match tree.find(folder, relative) {
            Some(file) => {
                trace.influenced_by(&file);
                Ok(file.blob)
            }
            None if relative.contains("://") => {
                Err(Unbuilt::not_rendered("values on the web are not fetched; put them in the repository"))
            }
            None => Err(Unbuilt::fails(format!("the values {relative} are no file of this repository"))),
        };
        let of_file = entry["valuesFile"].as_str().map(&mut read).transpose()?;
        let inline = entry["valuesInline"].is_object().then(|| Blob::new(yaml::from_json(&entry["valuesInline"])));
        request.values = match text(&entry["valuesMerge"]) {
            "merge" => {
                inline.into_iter().chain(of_file.or(request.chart.file("values.yaml").map(|it| it.blob))).collect()
            }
            "replace" => inline.or(of_file).into_iter().collect(),
            _ => of_file.into_iter().chain(inline).collect(),
        };
        request.values.extend(texts(&entry["additionalValuesFiles"]).map(read).collect::<Built<Vec<_>>>()?);
        request.arguments.push(format!("--include-crds={}", entry["includeCRDs"] == true));
        request.arguments.extend(SWITCHES.iter().filter(|(field, _)| entry[field] == true).map(|(_, it)| (*it).into()));
        request.arguments.extend(entry["kubeVersion"].as_str().map(|version| format!("--kube-version={version}")));
        request.arguments.extend(texts(&entry["apiVersions"]).map(|version| format!("--api-versions={version}")));
        self.helm(&request, trace)
    }
}
