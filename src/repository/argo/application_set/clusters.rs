//! The `clusters` generator.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{
    error::SetError,
    names::normalize,
    selector,
    templates::Templating,
    value::{GoValue, Parameters},
};
use crate::repository::delivery::RegisteredCluster;

pub const LOCAL_NAME: &str = "in-cluster";
pub const LOCAL_SERVER: &str = "https://kubernetes.default.svc";
/// Every cluster's Secret has this label, and a selector on it is the usual way to leave out the local cluster.
const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";

impl RegisteredCluster {
    /// Only the cluster that Argo CD runs in needs none.
    fn has_secret(&self) -> bool {
        self.name != LOCAL_NAME
            || self.server != LOCAL_SERVER
            || !self.labels.is_empty()
            || !self.annotations.is_empty()
    }
}

pub fn generate(
    generator: &Value,
    clusters: &[RegisteredCluster],
    templating: &mut Templating,
) -> Result<Vec<Parameters>, SetError> {
    let wanted = &generator["selector"];
    selector::validate(wanted)?;
    let local_has_secret = clusters.iter().any(|cluster| cluster.server == LOCAL_SERVER && cluster.has_secret());
    let mut generated = Vec::new();
    for cluster in clusters {
        let mut parameters = Parameters::from([
            ("name".into(), cluster.name.as_str().into()),
            ("nameNormalized".into(), normalize(&cluster.name).into()),
            ("server".into(), cluster.server.as_str().into()),
            ("project".into(), "".into()),
        ]);
        let is_selected = if cluster.has_secret() {
            let mut labels = cluster.labels.clone();
            labels.insert(SECRET_TYPE.into(), "cluster".into());
            add_metadata(
                &mut parameters,
                [("labels", &labels), ("annotations", &cluster.annotations)],
                templating.is_go,
            );
            selector::selects(wanted, &labels)
        } else {
            selector::is_empty(wanted) && !local_has_secret
        };
        if is_selected {
            generated.push(templating.add_values(generator, parameters)?);
        }
    }
    if generator["flatList"] == true {
        return Ok(vec![Parameters::from([("clusters".into(), GoValue::list(generated))])]);
    }
    Ok(generated)
}

fn add_metadata(parameters: &mut Parameters, maps: [(&str, &BTreeMap<String, String>); 2], is_go: bool) {
    let maps = maps.into_iter().filter(|(_, map)| !map.is_empty());
    if is_go {
        let metadata: Parameters = maps.map(|(name, map)| (name.into(), GoValue::string_map(map))).collect();
        parameters.insert("metadata".into(), metadata.into());
    } else {
        for (name, map) in maps {
            parameters.extend(map.iter().map(|(key, value)| (format!("metadata.{name}.{key}"), value.as_str().into())));
        }
    }
}
