//! The real Gatekeeper or Kyverno, as a webhook of a real kube-apiserver. `scripts/install-controllers` builds them.

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    apiserver::{ApiServer, Process, Setup, TOKEN, free_port, wait_until},
    baseline, objects, program,
};

pub struct Controller {
    pub process: Process,
    pub server: ApiServer,
}

/// Runs a group where there is no network but loopback, as a controller listens on every address, and registers
/// webhooks that the server calls.
pub fn without_network(group: &str, run: fn()) {
    const MARK: &str = "HAS_ONLY_LOOPBACK";
    if env::var_os(MARK).is_some() {
        return run();
    }
    let mut command = Command::new("unshare");
    command.args(["--net", "--map-root-user", "sh", "-c", r#"ip link set lo up && exec "$0" "$1""#]);
    let (rows, errors) = program::run(command.arg(env::current_exe().unwrap()).arg(group).env(MARK, "1"));
    let rows = Vec::from_iter(rows.lines().filter(|line| line.starts_with("| ") && !line.starts_with("| Measure")));
    assert!(!rows.is_empty() && errors.is_empty(), "{errors}");
    rows.iter().for_each(|row| println!("{row}"));
}

impl Controller {
    /// Its validating webhook alone, without audit.
    pub fn gatekeeper() -> Self {
        let (folder, port) = (objects::scratch("gatekeeper-webhook"), free_port());
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        fs::write(folder.join("tls.crt"), identity.cert.pem()).unwrap();
        fs::write(folder.join("tls.key"), identity.signing_key.serialize_pem()).unwrap();
        let flags = format!(
            "--host=127.0.0.1 --port={port} --health-addr=127.0.0.1:{} --prometheus-port=0 --cert-dir=.
             --disable-cert-rotation --debug-use-fake-pod --operation=webhook,status,generate --enable-external-data=false
             --default-create-vap-for-templates=false --default-create-vap-binding-for-constraints=false",
            free_port()
        );
        let variables = [("POD_NAMESPACE", "gatekeeper-system"), ("POD_NAME", "no-pod")];
        let controller = Self::start("gatekeeper", "gatekeeper-system:gatekeeper-admin", &folder, &flags, &variables);
        let webhook = json!({
            "name": "validation.gatekeeper.sh", "sideEffects": "None", "admissionReviewVersions": ["v1"], "timeoutSeconds": 30,
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}],
            "clientConfig": {"url": format!("https://127.0.0.1:{port}/v1/admit"), "caBundle": BASE64_STANDARD.encode(identity.cert.pem())},
        });
        controller.store(&json!({
            "apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
            "metadata": {"name": "gatekeeper"}, "webhooks": [webhook],
        }));
        controller
    }

    /// Its admission controller, without reports and events. It registers its webhooks itself.
    pub fn kyverno() -> Self {
        let port = free_port();
        let flags = format!(
            "--serverIP=127.0.0.1:{port} --webhookServerHost=127.0.0.1 --webhookServerPort={port} --webhookTimeout=30
             --caSecretName=ca --tlsSecretName=tls --disableMetrics --controllerRuntimeMetricsAddress=0
             --enableTuf=false --registryCredentialHelpers= --admissionReports=false --enableReporting=
             --omitEvents=PolicyApplied,PolicySkipped,PolicyViolation,PolicyError --generateValidatingAdmissionPolicy=false
             --backgroundServiceAccountName=system:serviceaccount:kyverno:kyverno-background-controller
             --reportsServiceAccountName=system:serviceaccount:kyverno:kyverno-reports-controller"
        );
        let variables = [
            ("KYVERNO_NAMESPACE", "kyverno"),
            ("KYVERNO_SERVICEACCOUNT_NAME", "kyverno-admission-controller"),
            ("KYVERNO_DEPLOYMENT", "kyverno-admission-controller"),
            ("KYVERNO_POD_NAME", "kyverno"),
            ("INIT_CONFIG", "kyverno"),
            ("METRICS_CONFIG", "kyverno-metrics"),
        ];
        let folder = objects::scratch("kyverno-webhook");
        Self::start("kyverno", "kyverno:kyverno-admission-controller", &folder, &flags, &variables)
    }

    fn start(name: &str, account: &str, folder: &Path, flags: &str, variables: &[(&str, &str)]) -> Self {
        let setup = Setup::of(kubeverdict::Release::default().name()).with_admission();
        let server = ApiServer::start_with(&Setup { calls_webhooks: true, ..setup });
        let manifest = fs::read_to_string(installed(&format!("{name}.yaml")))
            .unwrap_or_else(|error| panic!("run scripts/install-controllers: {error}"));
        for object in serde_yaml_ng::Deserializer::from_str(&manifest).map(|it| Value::deserialize(it).unwrap()) {
            match object["kind"].as_str() {
                Some("CustomResourceDefinition") => server.install(&object),
                Some("Namespace" | "ConfigMap" | "ClusterRole") => _ = baseline::store(&server, &object),
                _ => {}
            }
        }
        let kubeconfig = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "local",
            "clusters": [{"name": "local", "cluster": {"server": server.address, "insecure-skip-tls-verify": true}}],
            "users": [{"name": "local", "user": {"token": TOKEN, "as": format!("system:serviceaccount:{account}")}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
        });
        fs::write(folder.join("kubeconfig"), kubeconfig.to_string()).unwrap();
        let (log, mut command) = (File::create(folder.join("log")).unwrap(), Command::new(installed(name)));
        command.arg("--kubeconfig=kubeconfig").args(flags.split_whitespace()).current_dir(folder);
        command.env_clear().env("HOME", folder).envs(variables.iter().copied());
        Self { process: Process(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap()), server }
    }

    /// Waits for the object's kind, and for the controller to answer.
    pub fn store(&self, object: &Value) {
        let server = &self.server;
        wait_until(objects::name(object), || {
            let collection = ApiServer::collection(object, &server.resources(object));
            collection.is_some_and(|path| server.send("POST", &path, object).code == 201)
        });
    }
}

fn installed(name: &str) -> PathBuf {
    env::home_dir().unwrap().join(".cache/policy-engines/bin").join(name)
}
