//! The clusters and the releases that a repository's files do not tell.

use std::{collections::BTreeMap, path::PathBuf};

use super::reader::Reader;
use crate::{
    manifest::{Entry, Node},
    repository::delivery::RegisteredCluster,
};

pub struct ClusterSetting {
    /// Its name, and what Argo CD knows of it.
    pub registration: RegisteredCluster,
    /// The real path of its root. A cluster that only gets Applications from another has none.
    pub path: Option<PathBuf>,
    pub state: Vec<PathBuf>,
}

/// A chart that is installed from outside the repository. Its paths are real ones.
pub struct ReleaseSetting {
    pub chart: PathBuf,
    pub name: String,
    pub namespace: String,
    pub values: Vec<PathBuf>,
    pub creates_namespace: bool,
    /// Empty for the only one.
    pub cluster: String,
}

fn text_of(node: &Node, key: &str, reader: &Reader) -> Result<String, String> {
    node.get(key).map_or_else(|| Ok(String::new()), |value| reader.scalar(value))
}

impl ClusterSetting {
    pub(super) fn read(Entry { key: name, node, .. }: &Entry<'static>, reader: &Reader) -> Result<Self, String> {
        reader.entries(Some(node), Some(&["path", "state", "server", "labels", "annotations"]))?;
        let map = |key| -> Result<BTreeMap<_, _>, String> {
            reader
                .entries(node.get(key), None)?
                .iter()
                .map(|it| Ok((it.key.to_string(), reader.scalar(&it.node)?)))
                .collect()
        };
        let (name, server) = (name.to_string(), text_of(node, "server", reader)?);
        Ok(Self {
            registration: RegisteredCluster { name, server, labels: map("labels")?, annotations: map("annotations")? },
            path: node.get("path").map(|path| reader.real_path(path, &reader.scalar(path)?)).transpose()?,
            state: node.get("state").map_or_else(|| Ok(Vec::new()), |state| reader.paths(state))?,
        })
    }
}

impl ReleaseSetting {
    pub(super) fn read(node: &Node<'static>, reader: &Reader) -> Result<Self, String> {
        reader.entries(Some(node), Some(&["chart", "name", "namespace", "values", "createNamespace", "cluster"]))?;
        let (chart, name) = (text_of(node, "chart", reader)?, text_of(node, "name", reader)?);
        if chart.is_empty() || name.is_empty() {
            return Err(reader.fault(node, "give each release a `chart` and a `name`"));
        }
        let values = node.get("values").map_or_else(|| Ok(Vec::new()), |values| reader.texts(values))?;
        Ok(Self {
            chart: reader.real_path(node, &chart)?,
            name,
            namespace: text_of(node, "namespace", reader)?,
            values: values.iter().map(|written| reader.real_path(node, written)).collect::<Result<_, _>>()?,
            creates_namespace: node.get("createNamespace").map_or(Ok(false), |it| reader.switch(it))?,
            cluster: text_of(node, "cluster", reader)?,
        })
    }
}
