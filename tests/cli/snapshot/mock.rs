//! A stand-in for an API server, on loopback, that lists the objects of `tests/snapshots/listed.yaml`.

use std::{
    collections::{BTreeSet, HashMap},
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde::Deserialize;
use serde_json::{Value, json};

const PAGE_SIZE: usize = 2;
pub const TOKEN: &str = "leak-of-the-kubeconfig";
const METRICS: &str = r#"# TYPE kubernetes_feature_enabled gauge
kubernetes_feature_enabled{name="GateOfTomorrow",stage="BETA"} 1
kubernetes_feature_enabled{name="RelaxedServiceNameValidation",stage="ALPHA"} 1
kubernetes_feature_enabled{name="SidecarContainers",stage=""} 1
"#;

#[derive(Clone)]
pub struct Cluster {
    pub objects: Vec<Value>,
    /// Each apiVersion and kind that is served.
    pub kinds: BTreeSet<(String, String)>,
    /// What goes wrong on a path that ends so.
    pub faults: Vec<(&'static str, Trouble)>,
}

#[derive(Clone, Copy)]
pub enum Trouble {
    Always(u16),
    /// With `Retry-After`.
    Once(u16),
    HangsUpOnce,
    /// The first call for a second page gets a 410.
    ExpiresOnce,
    EndlessPages,
}

pub struct Call {
    pub path: String,
    pub query: HashMap<String, String>,
    pub is_metadata_only: bool,
    /// The host and port that the client asked this server to be a proxy for.
    pub tunnel: Option<String>,
}

pub struct Server {
    pub port: u16,
    pub calls: Arc<Mutex<Vec<Call>>>,
}

impl Cluster {
    pub fn sample() -> Self {
        let documents = serde_yaml_ng::Deserializer::from_str(include_str!("../../snapshots/listed.yaml"));
        let objects: Vec<Value> = documents.flat_map(|list| Vec::<Value>::deserialize(list).unwrap()).collect();
        let kinds = objects.iter().map(|it| (text(&it["apiVersion"]).into(), text(&it["kind"]).into())).collect();
        Self { objects, kinds, faults: vec![("/apis/metrics.example.com/v1", Trouble::Always(503))] }
    }

    pub fn with(mut self, more: impl IntoIterator<Item = Value>) -> Self {
        for object in more {
            self.kinds.insert((text(&object["apiVersion"]).into(), text(&object["kind"]).into()));
            self.objects.push(object);
        }
        self
    }

    pub fn serve(self) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server { port: listener.local_addr().unwrap().port(), calls: Arc::default() };
        let calls = server.calls.clone();
        // A client may open a connection and leave it unused, so each has a thread.
        thread::spawn(move || {
            let (cluster, calls) = (&self, &calls);
            thread::scope(|scope| {
                listener
                    .incoming()
                    .flatten()
                    .for_each(|stream| _ = scope.spawn(move || cluster.converse(stream, calls)));
            });
        });
        server
    }

    fn converse(&self, mut stream: TcpStream, calls: &Mutex<Vec<Call>>) {
        let mut head = read_head(&stream);
        let target_of =
            |head: &[String], method| Some(head.first()?.strip_prefix(method)?.split(' ').next()?.to_owned());
        let tunnel = target_of(&head, "CONNECT ");
        if tunnel.is_some() {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            head = read_head(&stream);
        }
        let Some(target) = target_of(&head, "GET ") else { return };
        let (path, query) = target.split_once('?').unwrap_or((&target, ""));
        let query = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        let has = |words: &str| head.iter().any(|line| line.contains(words));
        let is_metadata_only = has("as=PartialObjectMetadataList");
        let call = Call { path: path.replace("%2D", "-"), query, is_metadata_only, tunnel };
        let mut calls = calls.lock().unwrap();
        let earlier = calls.iter().filter(|earlier| earlier.path == call.path).count();
        let status = |code: u16| (code, json!({"kind": "Status", "code": code, "message": "not now"}).to_string());
        let trouble = self.faults.iter().find(|(end, _)| path.ends_with(end)).map(|(_, trouble)| *trouble);
        let answer = match (trouble, earlier) {
            (Some(Trouble::Always(code)), _) | (Some(Trouble::Once(code)), 0) => Some(status(code)),
            (Some(Trouble::HangsUpOnce), 0) => None,
            (Some(Trouble::ExpiresOnce), 1) => Some(status(410)),
            (Some(Trouble::EndlessPages), _) => {
                Some((200, json!({"items": [], "metadata": {"continue": earlier.to_string()}}).to_string()))
            }
            _ if !head.iter().any(|line| line.ends_with(&format!("Bearer {TOKEN}"))) => Some(status(401)),
            _ if path == "/metrics" => Some((200, METRICS.into())),
            _ => Some((200, self.answer(&call).to_string())),
        };
        calls.push(call);
        drop(calls);
        let Some((code, body)) = answer else { return };
        let advice = if matches!(trouble, Some(Trouble::Once(_))) { "retry-after: 0\r\n" } else { "" };
        let head = format!("HTTP/1.1 {code} \r\n{advice}connection: close\r\ncontent-length: {}", body.len());
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).ok();
    }

    fn answer(&self, call: &Call) -> Value {
        let versions: BTreeSet<_> = self.kinds.iter().map(|(version, _)| version).collect();
        if call.path == "/version" {
            return json!({"major": "1", "minor": "34+", "gitVersion": "v1.34.2-vendor.7"});
        } else if call.path == "/apis" {
            let group = |version| json!({"versions": [{"groupVersion": version}]});
            return json!({"groups": Value::from_iter(versions.iter().filter(|it| it.contains('/')).map(group))});
        }
        let path = call.path.trim_start_matches("/apis/").trim_start_matches("/api/");
        let of_version = self.kinds.iter().filter(|(version, _)| version == path);
        let resources = of_version.map(|(_, kind)| json!({"kind": kind, "name": plural(kind), "namespaced": true}));
        if versions.iter().any(|version| *version == path) {
            return json!({"resources": Value::from_iter(resources)});
        }
        let is_listed = |object: &&Value| {
            let (version, metadata) = (text(&object["apiVersion"]), &object["metadata"]);
            let (plural, namespace) = (plural(text(&object["kind"])), text(&metadata["namespace"]));
            let selector = |name: &str| call.query.get(name).and_then(|it| it.split_once('='));
            (path == format!("{version}/{plural}") || path == format!("{version}/namespaces/{namespace}/{plural}"))
                && selector("fieldSelector").is_none_or(|(_, name)| metadata["name"] == name)
                && selector("labelSelector").is_none_or(|(key, value)| metadata["labels"][key] == value)
        };
        let start = call.query.get("continue").map_or(0, |token| token.parse().unwrap());
        let mut rest = self.objects.iter().filter(is_listed).skip(start);
        let shown = |it: &Value| if call.is_metadata_only { json!({"metadata": it["metadata"]}) } else { it.clone() };
        let items: Vec<_> = rest.by_ref().take(PAGE_SIZE).map(shown).collect();
        json!({"items": items, "metadata": {"continue": rest.next().map(|_| (start + PAGE_SIZE).to_string())}})
    }
}

impl Server {
    /// Its current context has this user, and the context `nobody` has no credentials.
    pub fn kubeconfig(&self, user: Value) -> Value {
        let context = |name| json!({"name": name, "context": {"cluster": "mock", "user": name}});
        json!({
            "current-context": "somebody",
            "clusters": [{"name": "mock", "cluster": {"server": format!("http://127.0.0.1:{}", self.port)}}],
            "contexts": [context("somebody"), context("nobody")],
            "users": [{"name": "somebody", "user": user}],
        })
    }
}

pub fn with_token() -> Value {
    json!({"token": TOKEN})
}

fn read_head(stream: &TcpStream) -> Vec<String> {
    BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn plural(kind: &str) -> String {
    if kind.starts_with("Assign") || ["ModifySet", "ExpansionTemplate"].contains(&kind) {
        return kind.to_lowercase();
    }
    format!("{}s", kind.to_lowercase()).replace("sss", "sses").replace("cys", "cies").replace("rys", "ries")
}
