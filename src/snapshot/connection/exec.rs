//! Runs a kubeconfig's credential plugin. Its arguments and its output may be secret, so no error quotes them.

use std::{
    io::{self, ErrorKind, IsTerminal},
    process::{Command, Stdio},
};

use jiff::Timestamp;
use kube::config::{Cluster, ExecAuthCluster, ExecConfig, ExecInteractiveMode};
use serde_json::json;
use tower::BoxError;

use crate::manifest::{Limits, Text};

pub struct ExecCredential {
    pub token: Option<String>,
    /// Both in PEM form.
    pub certificate_and_key: Option<(String, String)>,
    pub expiry: Option<Timestamp>,
}

pub fn run(plugin: &ExecConfig, cluster: &Cluster) -> Result<ExecCredential, BoxError> {
    let program = plugin.command.as_deref().ok_or("the exec plugin has no command")?;
    let fault = |what: &str| format!("the exec plugin {program} {what}");
    let is_interactive = plugin.interactive_mode != Some(ExecInteractiveMode::Never) && io::stdin().is_terminal();
    if plugin.interactive_mode == Some(ExecInteractiveMode::Always) && !is_interactive {
        return Err(fault("needs a terminal on standard input").into());
    }
    let mut request =
        json!({"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": {"interactive": is_interactive}});
    if plugin.provide_cluster_info {
        request["spec"]["cluster"] = serde_json::to_value(ExecAuthCluster::try_from(cluster)?)?;
    }
    let variables = plugin.env.iter().flatten();
    let output = Command::new(program)
        .args(plugin.args.iter().flatten())
        .envs(variables.filter_map(|it| Some((it.get("name")?, it.get("value").map_or("", String::as_str)))))
        .env("KUBERNETES_EXEC_INFO", request.to_string())
        .stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() })
        .stderr(Stdio::inherit())
        .output()
        .map_err(|cause| match (cause.kind(), &plugin.install_hint) {
            (ErrorKind::NotFound, Some(hint)) => {
                fault(&format!("is not installed. {}", Vec::from_iter(hint.split_whitespace()).join(" ")))
            }
            _ => fault(&format!("cannot be run: {cause}")),
        })?;
    if !output.status.success() {
        return Err(fault(&format!("failed with {}", output.status)).into());
    }
    let credential = str::from_utf8(&output.stdout).ok().and_then(read);
    Ok(credential.ok_or_else(|| fault("printed no ExecCredential with a token, or with a certificate and its key"))?)
}

fn read(output: &str) -> Option<ExecCredential> {
    let answer = Text::new(output).documents(Limits::default()).next()?.ok()?;
    let status = answer.get("status")?;
    let field = |name| Some(status.text_of(name).to_owned()).filter(|text| !text.is_empty());
    let (token, certificate_and_key) = (field("token"), field("clientCertificateData").zip(field("clientKeyData")));
    let expiry = field("expirationTimestamp").map(|time| time.parse()).transpose().ok()?;
    (token.is_some() || certificate_and_key.is_some()).then_some(ExecCredential { token, certificate_and_key, expiry })
}
