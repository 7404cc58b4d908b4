//! `--fetch`, against a Helm repository on loopback.

use std::{
    env, fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    path::PathBuf,
    process::Command,
    sync::mpsc::{Receiver, channel},
    thread,
};

use crate::{BAD_KEY, Folder};

/// Serves the files of a folder, and tells each path that is asked for.
fn serve(listener: TcpListener, folder: PathBuf) -> Receiver<String> {
    let (sender, asked) = channel();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap().trim_start_matches('/');
            let body = fs::read(folder.join(path)).unwrap_or_default();
            sender.send(path.to_owned()).unwrap();
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    asked
}

#[test]
#[ignore = "needs helm and kustomize on PATH"]
fn only_fetch_uses_the_network_and_later_runs_need_none() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let served = Folder::with(&[
        ("shop/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.2.0}"),
        ("shop/templates/map.yaml", BAD_KEY),
        ("base.yaml", &BAD_KEY.replace("settings", "other")),
    ]);
    for arguments in [&["package", "shop"][..], &["repo", "index", "--url", &url, "."]] {
        let mut helm = Command::new("helm");
        helm.env_clear().env("PATH", env::var("PATH").unwrap()).env("HOME", served.1.path());
        assert!(helm.args(arguments).current_dir(served.0.path()).output().unwrap().status.success());
    }
    let asked = serve(listener, served.0.path().to_owned());
    let application = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: shop, namespace: argocd}}\nspec:\n  \
         source: {{repoURL: '{url}', chart: shop, targetRevision: 1.x}}\n  destination: {{name: in-cluster, namespace: shop}}"
    );
    let folder = Folder::with(&[
        ("a/app.yaml", application),
        ("b/kustomization.yaml", format!("resources: ['{url}/base.yaml']")),
    ]);
    let findings = |flag| folder.run_with_tools(&format!("check -o json {flag} .")).findings();

    assert_eq!(
        findings(""),
        ["a/app.yaml:5 spec.source.targetRevision not-rendered", "b/kustomization.yaml:1  not-rendered"]
    );
    assert_eq!(asked.try_iter().count(), 0);
    let judged = ["a/app.yaml:1 data[café] INVALID", "b/kustomization.yaml:1 data[café] INVALID"];
    assert_eq!(findings("--fetch"), judged);
    assert!(asked.try_iter().filter(|path| path == "shop-1.2.0.tgz").count() == 1);
    assert_eq!(findings(""), judged);
    assert_eq!(asked.try_iter().count(), 0);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(folder.1.path().join(".cache/kubeverdict")).unwrap().permissions().mode() & 0o077, 0);
    }
}
