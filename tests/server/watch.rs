//! `--watch` against a stand-in for an API server, for what a real one does not do on demand.
//! `scripts/interop-watch` has real ones.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
    thread,
};

use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tonic::Code;

use crate::{
    client::{assert_refused, whole_body},
    manifests::{HOST_POD, VALID},
    process::{Server, eventually},
};

const KINDS: [(&str, &str); 4] = [
    ("namespaces", "Namespace"),
    ("limitranges", "LimitRange"),
    ("secrets", "Secret"),
    ("serviceaccounts", "ServiceAccount"),
];

#[derive(Default)]
struct Cluster {
    /// By the last step of their path.
    objects: BTreeMap<String, Vec<Value>>,
    refusals: BTreeMap<&'static str, u16>,
    watches: BTreeMap<String, TcpStream>,
    /// The head of each request.
    requests: Vec<String>,
}

#[derive(Clone, Default)]
struct Mock(Arc<Mutex<Cluster>>);

impl Mock {
    fn cluster(&self) -> MutexGuard<'_, Cluster> {
        self.0.lock().unwrap()
    }

    /// A service that watches this as `live`.
    async fn watched(&self) -> (Server, NamedTempFile) {
        let (listener, mock) = (TcpListener::bind("127.0.0.1:0").unwrap(), self.clone());
        let kubeconfig = json!({
            "clusters": [{"name": "mock", "cluster": {"server": format!("http://{}", listener.local_addr().unwrap())}}],
            "contexts": [{"name": "mock", "context": {"cluster": "mock"}}],
        });
        thread::spawn(move || {
            for (stream, mock) in listener.incoming().flatten().zip(std::iter::repeat(mock)) {
                thread::spawn(move || mock.answer(stream));
            }
        });
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, kubeconfig.to_string()).unwrap();
        (Server::start(&["--watch=live=mock", "--kubeconfig", file.path().to_str().unwrap()]).await, file)
    }

    fn answer(&self, mut stream: TcpStream) {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let head = lines.collect::<Vec<_>>().join("\n");
        let Some(target) = head.split(' ').nth(1) else { return };
        let last = target.split('?').next().unwrap().rsplit('/').next().unwrap();
        let mut cluster = self.cluster();
        cluster.requests.push(head.clone());
        let (code, body) = match last {
            _ if let Some(&code) = cluster.refusals.get(last) => (code, json!({"status": "Failure", "code": code})),
            _ if target.contains("watch=true") => {
                stream.write_all(b"HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n").ok();
                cluster.watches.insert(last.to_owned(), stream);
                return;
            }
            "version" => (200, json!({"major": "1", "minor": "33"})),
            "v1" => {
                let resource = |(name, kind)| json!({"name": name, "kind": kind, "namespaced": kind != "Namespace"});
                (
                    200,
                    json!({"resources": KINDS.iter().copied().chain([("pods", "Pod")]).map(resource).collect::<Value>()}),
                )
            }
            _ => (200, json!({"items": cluster.objects.get(last), "metadata": {"resourceVersion": "1"}})),
        };
        let body = body.to_string();
        write!(stream, "HTTP/1.1 {code} \r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len()).ok();
    }

    fn hold(&self, plural: &str, objects: impl Into<Vec<Value>>) {
        self.cluster().objects.insert(plural.to_owned(), objects.into());
    }

    fn send(&self, plural: &str, change: &str, object: Value) {
        writeln!(&self.cluster().watches[plural], "{}", json!({"type": change, "object": object})).unwrap();
    }

    fn lists(&self) -> usize {
        self.cluster().requests.iter().filter(|head| head.contains("?limit=")).count()
    }
}

fn namespace(level: &str) -> Value {
    json!({"metadata": {"name": "strict", "resourceVersion": "2", "labels": {"pod-security.kubernetes.io/enforce": level}}})
}

fn cluster_with(level: &str) -> Mock {
    let mock = Mock::default();
    mock.hold("namespaces", [namespace(level)]);
    mock
}

async fn expect_outcome(server: &Server, outcome: &str) -> Value {
    eventually(outcome, async || server.verdict("live", HOST_POD).await.ok().filter(|it| it["outcome"] == outcome))
        .await
}

async fn guard(server: &Server, method: &str, path: &str, body: &str) -> u16 {
    let media = if method == "PATCH" { "application/apply-patch+yaml" } else { "application/yaml" };
    let path = format!("/v1/clusters/live/guard/api/v1/namespaces/strict/{path}");
    server.http().await.fetch(method, &path, &[("content-type", media)], whole_body(body)).await.status().as_u16()
}

#[tokio::test]
async fn a_change_costs_no_list_and_one_that_is_not_kept_no_revision() {
    let mock = cluster_with("baseline");
    let (server, _file) = mock.watched().await;
    assert_eq!(expect_outcome(&server, "OUTCOME_INVALID").await["stateRevision"], 1);
    let (lists, mut annotated) = (mock.lists(), namespace("baseline"));
    annotated["metadata"]["annotations"] = json!({"note": "nothing reads this"});
    mock.send("namespaces", "MODIFIED", annotated);
    tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    mock.send("namespaces", "MODIFIED", namespace("privileged"));
    assert_eq!(expect_outcome(&server, "OUTCOME_VALID").await["stateRevision"], 2);
    assert_eq!(mock.lists(), lists);

    let of_secrets: Vec<_> = mock.cluster().requests.iter().filter(|head| head.contains("/secrets")).cloned().collect();
    let accepted = |head: &str| head.lines().find_map(|line| line.strip_prefix("accept: ")).unwrap().to_owned();
    let metadata = |kind| format!("application/json;as={kind};g=meta.k8s.io;v=v1");
    let expected = ["PartialObjectMetadataList", "PartialObjectMetadata"].map(metadata);
    assert_eq!(of_secrets.iter().map(|head| accepted(head)).collect::<Vec<_>>(), expected);
}

#[tokio::test]
async fn an_expired_watch_is_made_up_for_by_a_list() {
    let mock = cluster_with("baseline");
    let (server, _file) = mock.watched().await;
    expect_outcome(&server, "OUTCOME_INVALID").await;
    let lists = mock.lists();
    mock.hold("namespaces", [namespace("privileged")]);
    mock.send("namespaces", "ERROR", json!({"status": "Failure", "reason": "Expired", "code": 410}));
    expect_outcome(&server, "OUTCOME_VALID").await;
    assert_eq!(mock.lists(), lists + 1);
}

#[tokio::test]
async fn no_call_is_answered_before_the_first_read_and_the_last_good_state_outlasts_the_server() {
    let mock = cluster_with("baseline");
    mock.cluster().refusals.insert("secrets", 500);
    let (server, _file) = mock.watched().await;
    eventually("the failure", async || server.log().contains("not watching").then_some(())).await;
    assert_refused(server.verdict("live", VALID).await, Code::Unavailable, "not been read");
    assert_eq!(server.verdict("", VALID).await.unwrap()["outcome"], "OUTCOME_VALID");
    mock.cluster().refusals.clear();
    expect_outcome(&server, "OUTCOME_INVALID").await;
    assert_eq!(guard(&server, "POST", "pods", HOST_POD).await, 403);

    // A server that is starting is not ready, and forbids what it will allow.
    mock.cluster().refusals.extend([("readyz", 500), ("namespaces", 403)]);
    mock.cluster().watches.clear();
    server.expect_health("live", "STALE").await;
    eventually("its age", async || server.cluster("live").await["stateAgeSeconds"].as_u64()).await;
    assert_eq!(server.verdict("live", HOST_POD).await.unwrap()["outcome"], "OUTCOME_INVALID");
    assert_eq!(guard(&server, "POST", "pods", HOST_POD).await, 200);

    mock.hold("namespaces", [namespace("privileged")]);
    mock.cluster().refusals.clear();
    expect_outcome(&server, "OUTCOME_VALID").await;
    server.expect_metric(r#"state_age_seconds{cluster="live",source="watch"}"#, 0).await;
}

#[tokio::test]
async fn a_forbidden_kind_is_named_and_keeps_the_guard_from_refusing_until_it_is_read() {
    let mock = cluster_with("baseline");
    mock.cluster().refusals.insert("limitranges", 403);
    let (server, _file) = mock.watched().await;
    expect_outcome(&server, "OUTCOME_INVALID").await;
    assert_eq!(server.cluster("live").await["unreadableKinds"], json!(["LimitRange", "the feature gates"]));
    assert_eq!(guard(&server, "POST", "pods", HOST_POD).await, 200);
    mock.cluster().refusals.clear();
    eventually("the refusal", async || (guard(&server, "POST", "pods", HOST_POD).await == 403).then_some(())).await;
}

#[tokio::test]
async fn an_apply_is_a_create_only_if_no_object_has_its_name() {
    let (mock, named) = (cluster_with("baseline"), |name| json!({"metadata": {"name": name, "namespace": "strict"}}));
    // Not even the name of Helm's record is kept.
    mock.hold("secrets", ["stored", "sh.helm.release.v1.shop.v1"].map(named));
    let (server, _file) = mock.watched().await;
    expect_outcome(&server, "OUTCOME_INVALID").await;
    for name in ["stored", "sh.helm.release.v1.shop.v1", "new"] {
        assert_eq!(guard(&server, "PATCH", &format!("secrets/{name}"), &named(name).to_string()).await, 200);
    }
    // Pods are not watched.
    assert_eq!(guard(&server, "PATCH", "pods/a", HOST_POD).await, 200);
    server.expect_metric(r#"verdicts_total{kind="Secret",outcome="partial"}"#, 2).await;
    server.expect_metric(r#"verdicts_total{kind="Secret",outcome="valid"}"#, 1).await;
}
