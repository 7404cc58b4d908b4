//! What several test programs share.
#![allow(dead_code, reason = "each test program uses a part")]

pub mod cases;
pub mod draw;
pub mod gatekeeper;
pub mod mutate;
pub mod objects;
pub mod served;

use std::{fs, path::PathBuf, sync::LazyLock};

use kubeverdict::{Engine, FieldValidation, Input, KindInfo, Options, PatchType, Source, Verdict};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage};
use serde::Deserialize;
use serde_json::{Value, json};

use cases::{Case, Patch};

/// The descriptors that the service also gives out by reflection.
pub static PROTOS: LazyLock<DescriptorPool> = LazyLock::new(|| {
    DescriptorPool::decode(&include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"))[..]).unwrap()
});

/// An engine that also knows the definitions in these files.
pub fn engine_with(crds: &[PathBuf]) -> Engine {
    crds.iter().fold(Engine::new(), |engine, path| {
        let source = Source { name: &path.display().to_string(), text: &fs::read_to_string(path).unwrap() };
        engine.with_crds(&[source]).unwrap_or_else(|error| panic!("{error}"))
    })
}

/// A message of the API from its JSON form, as grpcurl would make it.
pub fn message(name: &str, json: &Value) -> Result<DynamicMessage, serde_json::Error> {
    DynamicMessage::deserialize(PROTOS.get_message_by_name(&format!("kubeverdict.v1.{name}")).unwrap(), json)
}

/// The kind that a case's object has in the release that the case chooses.
pub fn kind_of<'a>(engine: &'a Engine, case: &Case) -> Option<&'a KindInfo> {
    let Case { object, options, .. } = case;
    let release = options["kubernetesVersion"].as_str().unwrap_or("1.34");
    let mut kinds = engine.kinds().filter(|kind| kind.releases.contains(&release) || kind.release == "openshift");
    kinds.find(|kind| object["apiVersion"] == kind.api_version && object["kind"] == kind.kind)
}

/// Each case on one release: the first that fits it and has its kind.
pub fn cases_at_home(engine: &Engine) -> Vec<Case> {
    let at_home = |case: Case| case.on_each_release().find(|case| kind_of(engine, case).is_some());
    cases::load().into_iter().filter_map(at_home).collect()
}

/// The object as an encoded typed `Resource`, unless protobuf cannot carry it.
pub fn typed(engine: &Engine, object: &Value) -> Option<Vec<u8>> {
    let kind = engine.kinds().find(|kind| object["apiVersion"] == kind.api_version && object["kind"] == kind.kind)?;
    message("Resource", &json!({kind.resource_field: object})).ok().map(|resource| resource.encode_to_vec())
}

/// Options from the JSON form of their message, always asking for the normalized object.
pub fn options(json: &Value) -> Options {
    fn read<T: for<'a> Deserialize<'a> + Default>(value: &Value) -> T {
        Option::deserialize(value).unwrap().unwrap_or_default()
    }
    let mut options = Options::default();
    options.return_normalized = true;
    options.kubernetes_version = read(&json["kubernetesVersion"]);
    options.namespace = read(&json["namespace"]);
    options.feature_gates = read(&json["featureGates"]);
    options.admission = read(&json["admission"]);
    options.apply = json["apply"].as_str().map(|side| match side {
        "APPLY_CLIENT_SIDE" => kubeverdict::Apply::ClientSide,
        "APPLY_SERVER_SIDE" => kubeverdict::Apply::ServerSide,
        other => panic!("apply: {other}"),
    });
    options.field_manager = read(&json["fieldManager"]);
    options.force_conflicts = read(&json["forceConflicts"]);
    options.state_is_complete = read(&json["stateIsComplete"]);
    options.user.name = read(&json["user"]["name"]);
    options.user.groups = read(&json["user"]["groups"]);
    options.skip_unknown_kinds = read(&json["skipUnknownKinds"]);
    options.field_validation = match json["fieldValidation"].as_str() {
        Some("FIELD_VALIDATION_WARN") => FieldValidation::Warn,
        Some("FIELD_VALIDATION_IGNORE") => FieldValidation::Ignore,
        _ => FieldValidation::Strict,
    };
    let cluster = &json["cluster"];
    options.cluster.deny_privileged = read(&cluster["denyPrivileged"]);
    options.cluster.service_cidrs = read(&cluster["serviceCidrs"]);
    options.cluster.node_port_range = read(&cluster["nodePortRange"]);
    options.cluster.used_cluster_ips = read(&cluster["usedClusterIps"]);
    options.cluster.used_node_ports = read(&cluster["usedNodePorts"]);
    options
}

/// The verdict on a case whose objects are given in some form.
pub fn judge(engine: &Engine, case: &Case, object: Input, old: Option<Input>) -> Verdict {
    let options = options(&case.options);
    let verdict = match old {
        Some(old) if let Some(patch) = &case.patch => {
            let patch_type = match patch {
                Patch::Json(_) => PatchType::Json,
                Patch::Merge(_) => PatchType::Merge,
                Patch::Strategic(_) => PatchType::StrategicMerge,
            };
            engine.validate_patch(old, &patch.body().to_string(), patch_type, &case.subresource, &options)
        }
        Some(old) => engine.validate_update(object, old, &case.subresource, &options),
        None => engine.validate(object, &options),
    };
    verdict.unwrap_or_else(|error| panic!("{}: {error}", case.name))
}

/// The verdict on a case sent as JSON text.
pub fn judge_as_json(engine: &Engine, case: &Case) -> Verdict {
    let (object, old) = (case.object.to_string(), case.old.as_ref().map(Value::to_string));
    judge(engine, case, Input::Manifest(&object), old.as_deref().map(Input::Manifest))
}

/// The errors as case files write them: `FIELD TYPE`.
pub fn error_keys(verdict: &Verdict) -> std::collections::BTreeSet<String> {
    verdict.errors.iter().map(|error| format!("{} {:?}", error.field, error.error_type)).collect()
}
