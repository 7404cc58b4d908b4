//! `Options` from a query string, under their JSON names.

use std::{borrow::Cow, str::FromStr};

use http::Uri;

use crate::{Apply, FieldValidation, Options, RequestError, server::method::cluster_and_route};

const CLUSTER_NAME: &str = "clusterName";

const NAMES: &str = "clusterName, kubernetesVersion, namespace, fieldValidation, returnNormalized, skipUnknownKinds, \
                     featureGates, admission, stateIsComplete, user.name, user.groups, apply, fieldManager, \
                     forceConflicts, \
                     cluster.denyPrivileged, cluster.serviceCidrs, cluster.nodePortRange, cluster.usedClusterIps and \
                     cluster.usedNodePorts";

/// The cluster that a request names in its path, or else in its query. Empty if it names none.
pub fn cluster_name(uri: &Uri) -> Cow<'_, str> {
    let in_path = cluster_and_route(uri.path()).map(|(name, _)| name).filter(|name| !name.is_empty());
    let in_query = || form_urlencoded::parse(uri.query()?.as_bytes()).find(|(name, _)| name == CLUSTER_NAME);
    in_path.map(Cow::from).or_else(|| Some(in_query()?.1)).unwrap_or_default()
}

pub fn options(query: &str) -> Result<Options, RequestError> {
    let mut options = Options::default();
    for (name, value) in form_urlencoded::parse(query.as_bytes()).filter(|(name, _)| name != CLUSTER_NAME) {
        set(&mut options, &name, &value)
            .map_err(|why| RequestError::invalid(format_args!("the query parameter \"{name:.40}\": {why}")))?;
    }
    Ok(options)
}

fn set(options: &mut Options, name: &str, value: &str) -> Result<(), String> {
    let cluster = &mut options.cluster;
    match name {
        "kubernetesVersion" => value.clone_into(&mut options.kubernetes_version),
        "namespace" => value.clone_into(&mut options.namespace),
        "fieldValidation" => options.field_validation = field_validation(value)?,
        "returnNormalized" => options.return_normalized = boolean(value)?,
        "skipUnknownKinds" => options.skip_unknown_kinds = boolean(value)?,
        "featureGates" => {
            options.feature_gates.extend(list(value).map(Options::feature_gate).collect::<Result<Vec<_>, _>>()?)
        }
        "admission" => options.admission = boolean(value)?,
        "stateIsComplete" => options.state_is_complete = boolean(value)?,
        "apply" => options.apply = apply(value)?,
        "fieldManager" => value.clone_into(&mut options.field_manager),
        "forceConflicts" => options.force_conflicts = boolean(value)?,
        "user.name" => value.clone_into(&mut options.user.name),
        "user.groups" => options.user.groups.extend(list(value).map(str::to_owned)),
        "cluster.denyPrivileged" | "denyPrivileged" => cluster.deny_privileged = boolean(value)?,
        "cluster.serviceCidrs" | "serviceCidrs" => cluster.service_cidrs.extend(list(value).map(str::to_owned)),
        "cluster.nodePortRange" | "nodePortRange" => value.clone_into(&mut cluster.node_port_range),
        "cluster.usedClusterIps" | "usedClusterIps" => cluster.used_cluster_ips.extend(list(value).map(str::to_owned)),
        "cluster.usedNodePorts" | "usedNodePorts" => {
            let ports: Result<Vec<_>, _> = list(value).map(i32::from_str).collect();
            cluster.used_node_ports.extend(ports.map_err(|_| "use port numbers")?);
        }
        _ => return Err(format!("there is no such option; there are {NAMES}")),
    }
    Ok(())
}

/// A name without a value is true.
fn boolean(value: &str) -> Result<bool, &'static str> {
    match value {
        "" | "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err("use true or false"),
    }
}

fn list(value: &str) -> impl Iterator<Item = &str> {
    value.split(',').filter(|item| !item.is_empty())
}

/// By the enum's name, or as the flag spells it.
fn apply(value: &str) -> Result<Option<Apply>, &'static str> {
    match value.to_ascii_uppercase().trim_start_matches("APPLY_").trim_end_matches("_SIDE") {
        "CLIENT" => Ok(Some(Apply::ClientSide)),
        "SERVER" => Ok(Some(Apply::ServerSide)),
        "UNSPECIFIED" => Ok(None),
        _ => Err("use client or server"),
    }
}

/// By the enum's name, or as Kubernetes' own `fieldValidation` parameter spells it.
fn field_validation(value: &str) -> Result<FieldValidation, &'static str> {
    match value.to_ascii_uppercase().trim_start_matches("FIELD_VALIDATION_") {
        "STRICT" | "UNSPECIFIED" => Ok(FieldValidation::Strict),
        "WARN" => Ok(FieldValidation::Warn),
        "IGNORE" => Ok(FieldValidation::Ignore),
        _ => Err("use Strict, Warn or Ignore"),
    }
}
