//! The marks by which Helm, Flux and Argo CD know an object as theirs.

use serde_json::Value;

use super::fields::{metadata_entries, overlay, pick};
use crate::snapshot::json::name_of;

const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const FLUX_NAME: &str = "kustomize.toolkit.fluxcd.io/name";
const FLUX_NAMESPACE: &str = "kustomize.toolkit.fluxcd.io/namespace";
const RELEASE_NAME: &str = "meta.helm.sh/release-name";
const RELEASE_NAMESPACE: &str = "meta.helm.sh/release-namespace";
const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";

/// The object's name, its namespace and these marks.
pub fn identity(listed: &Value) -> Value {
    let mut object = pick(listed, &["metadata.name".into(), "metadata.namespace".into()]);
    for (map, marks) in [
        ("labels", [MANAGED_BY, FLUX_NAME, FLUX_NAMESPACE]),
        ("annotations", [RELEASE_NAME, RELEASE_NAMESPACE, TRACKING_ID]),
    ] {
        overlay(&mut object, metadata_entries(listed, map, |key| marks.contains(&key)));
    }
    object
}

/// Helm comes first, as it is the one that refuses to take over another's object.
pub fn of(listed: &Value) -> Option<String> {
    let label = |key: &str| listed["metadata"]["labels"][key].as_str();
    let annotation = |key: &str| listed["metadata"]["annotations"][key].as_str();
    let helm = || {
        label(MANAGED_BY).filter(|manager| *manager == "Helm")?;
        Some(format!("helm:{}/{}", annotation(RELEASE_NAMESPACE)?, annotation(RELEASE_NAME)?))
    };
    let flux = || Some(format!("flux:{}/{}", label(FLUX_NAMESPACE)?, label(FLUX_NAME)?));
    // The id ends in the object's own name, unless a controller has copied it from another.
    let argo = || {
        let (application, object) = annotation(TRACKING_ID)?.split_once(':')?;
        (object.rsplit('/').next() == Some(name_of(listed))).then(|| format!("argocd:{application}"))
    };
    helm().or_else(flux).or_else(argo)
}
