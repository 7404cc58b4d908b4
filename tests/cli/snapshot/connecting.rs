//! Kubeconfigs, credentials and proxies.

use std::fs;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use super::{
    SAMPLE,
    mock::{Cluster, Server, TOKEN, with_token},
    take,
};
use crate::{Folder, Run};

fn take_as(user: Value, files: &[(&str, &str)]) -> (Run, Folder) {
    let config = Cluster::sample().serve().kubeconfig(user).to_string();
    let folder = Folder::with(&[files, &[("config", &config)]].concat());
    (folder.run("snapshot --kubeconfig config", ""), folder)
}

#[track_caller]
fn assert_whole(run: &Run) {
    assert!(run.code == 0 && run.out == SAMPLE, "{}", run.err);
}

#[track_caller]
fn assert_fails(run: &Run, words: &str) {
    assert!(run.code == 2 && run.err.contains(words) && !run.err.contains("leak"), "{words}: {}", run.err);
}

#[cfg(unix)]
#[test]
fn the_files_of_the_variable_are_merged_and_the_last_line_names_the_server() {
    let server = Cluster::sample().serve();
    let config = server.kubeconfig(json!({"token": TOKEN, "client-certificate": ""})).to_string();
    let folder = Folder::with(&[("first", "current-context: ''"), ("empty", ""), (".kube/config", &config)]);
    let run = folder.run_with(&[("KUBECONFIG", "absent::first:empty:.kube/config")], "snapshot", "");
    assert_whole(&run);
    assert!(run.err.lines().last().unwrap().contains(&format!(" at http://127.0.0.1:{}: ", server.port)));
    assert_whole(&folder.run_with(&[("KUBECONFIG", ""), ("HOME", folder.0.path().to_str().unwrap())], "snapshot", ""));
}

#[test]
fn in_a_pod_a_broken_kubeconfig_is_an_error() {
    let server = Cluster::sample().serve();
    let broken = format!("users:\n- user:\n    token: {TOKEN}\n   name: [\n");
    let folder = Folder::with(&[(".kube/config", &*broken), ("bare", "contexts: []")]);
    let (port, home) = (server.port.to_string(), folder.0.path().to_str().unwrap());
    let pod = [("KUBERNETES_SERVICE_HOST", "127.0.0.1"), ("KUBERNETES_SERVICE_PORT", &port), ("HOME", home)];
    for (files, words) in [("", "kubeconfig"), ("absent", "KUBECONFIG"), ("bare", "no current context")] {
        assert_fails(&folder.run_with(&[&pod[..], &[("KUBECONFIG", files)]].concat(), "snapshot", ""), words);
    }
}

#[test]
fn trouble_with_credentials_is_told_without_them() {
    let server = Cluster::sample().serve();
    assert_fails(&take(&server, "--context nobody"), &format!("/version from http://127.0.0.1:{}: 401", server.port));
    assert_fails(&take(&server, "--context absent"), "no context \"absent\"");
    assert_fails(&take_as(json!({"tokenFile": "absent"}), &[]).0, "cannot read the token file");
}

#[test]
fn a_token_file_may_end_in_a_newline_and_comes_before_a_token() {
    assert_whole(&take_as(json!({"tokenFile": "token", "token": "stale"}), &[("token", &format!("{TOKEN}\n"))]).0);
}

#[test]
fn a_client_certificate_may_be_of_version_1() {
    let key = rcgen::KeyPair::generate().unwrap();
    let mut der = rcgen::CertificateParams::default().self_signed(&key).unwrap().der().to_vec();
    // Version 1 is the lack of that field.
    let version = der.windows(5).position(|bytes| bytes == [0xa0, 3, 2, 1, 2]).unwrap();
    der.drain(version..version + 5);
    let length = u16::from_be_bytes([der[2], der[3]]) - 5;
    der[2..4].copy_from_slice(&length.to_be_bytes());
    der[version - 1] -= 5;
    assert_eq!(x509_parser::parse_x509_certificate(&der).unwrap().1.version().0, 0);
    let pem = format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", BASE64_STANDARD.encode(der));
    let user = json!({"token": TOKEN, "client-certificate": "crt", "client-key": "key", "client-key-data": ""});
    assert_whole(&take_as(user, &[("crt", &pem), ("key", &key.serialize_pem())]).0);
}

#[test]
fn an_expired_oidc_token_is_named_with_its_mend() {
    let expiring_at = |seconds: u64| {
        let token = format!("leak.{}.leak", BASE64_URL_SAFE_NO_PAD.encode(json!({"exp": seconds}).to_string()));
        take_as(json!({"auth-provider": {"name": "oidc", "config": {"id-token": token}}}), &[]).0
    };
    assert_fails(&expiring_at(1), "run `kubectl version`");
    assert_fails(&expiring_at(1 << 36), "401");
}

#[cfg(unix)]
#[test]
fn an_exec_plugin_runs_once_and_again_when_its_token_has_expired() {
    let plugin = |script: &str| json!({"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "/bin/sh", "args": ["-c", script]}});
    let answer = |until: &str| json!({"status": {"token": TOKEN, "expirationTimestamp": until}});
    let (lasting, expired) = (answer("2999-01-01T00:00:00Z"), answer("2000-01-01T00:00:00Z"));
    for (first, runs) in [(&lasting, 1), (&expired, 2)] {
        let script = format!("[ -e runs ] && echo '{lasting}' || echo '{first}'; echo >> runs");
        let (run, folder) = take_as(plugin(&script), &[]);
        assert_whole(&run);
        assert_eq!(fs::read_to_string(folder.0.path().join("runs")).unwrap().lines().count(), runs);
    }
    assert_fails(&take_as(plugin("echo leak; exit 3"), &[]).0, "/bin/sh failed with exit status: 3");
    assert_fails(&take_as(plugin("echo leak"), &[]).0, "printed no ExecCredential");
    let missing = json!({"exec": {"command": "./absent", "installHint": "Get it\nfrom the shelf."}});
    assert_fails(&take_as(missing, &[]).0, "is not installed. Get it from the shelf.");
}

/// The stand-in is its own proxy, so no name is ever looked up.
#[test]
fn a_proxy_is_chosen_as_kubectl_chooses_it() {
    let tunnel = |server: &Server, cluster: Value, variables: &[(&str, &str)]| {
        let mut config = server.kubeconfig(with_token());
        config["clusters"][0]["cluster"] = cluster;
        let folder = Folder::with(&[("config", config.to_string())]);
        assert_whole(&folder.run_with(variables, "snapshot --kubeconfig config", ""));
        server.calls.lock().unwrap().last().unwrap().tunnel.clone()
    };
    let server = Cluster::sample().serve();
    let address = format!("127.0.0.1:{}", server.port);
    let url = format!("http://{address}");
    assert_eq!(tunnel(&server, json!({"server": address}), &[("HTTP_PROXY", &url), ("HTTPS_PROXY", &url)]), None);
    assert_eq!(tunnel(&server, json!({"server": url, "proxy-url": url}), &[("NO_PROXY", "*,")]), Some(address.clone()));
    let behind = json!({"server": "http://api.localhost:8001"});
    assert_eq!(tunnel(&server, behind, &[("http_proxy", &address)]).as_deref(), Some("api.localhost:8001"));
}
