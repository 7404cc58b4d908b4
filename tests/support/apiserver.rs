//! A real kube-apiserver and its etcd, on loopback. `PATH` has them as `etcd` and, say, `kube-apiserver-1.34`.

use std::{
    collections::BTreeMap,
    env, fmt,
    fs::{self, File},
    net::TcpListener,
    process::{Child, Command},
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::{
    Agent,
    http::{HeaderValue, Request, request::Builder},
    tls::TlsConfig,
};

pub const SERVICE_CIDR: &str = "10.96.0.0/12";
pub const TOKEN: &str = "differential";

/// They would make the server call other addresses, so they are off.
const WEBHOOKS: &str = "MutatingAdmissionWebhook,ValidatingAdmissionWebhook";

/// Which server to start.
#[derive(Clone)]
pub struct Setup {
    pub release: String,
    /// The feature gates that differ from the release's defaults.
    pub gates: BTreeMap<String, bool>,
    /// Whether the default admission plugins run.
    pub admission: bool,
    /// Whether RBAC decides who may do what. Otherwise everyone may do everything.
    pub rbac: bool,
    /// Only where there is no network but loopback.
    pub calls_webhooks: bool,
}

impl Setup {
    /// The release as it comes, with admission off.
    pub fn of(release: &str) -> Self {
        Self { release: release.into(), gates: BTreeMap::new(), admission: false, rbac: false, calls_webhooks: false }
    }

    /// One for each of `RELEASES=1.30,1.34`, or else of `usual`, with the gates of `GATES=A=true,B=false`.
    pub fn chosen(usual: &str) -> Vec<Self> {
        let gate = |text: &str| {
            let parsed = text.split_once('=').and_then(|(name, value)| Some((name.to_owned(), value.parse().ok()?)));
            parsed.unwrap_or_else(|| panic!("GATES has {text:?}, which is not NAME=true or NAME=false"))
        };
        let gates: BTreeMap<_, _> = env::var("GATES").unwrap_or_default().split_terminator(',').map(gate).collect();
        let releases = env::var("RELEASES").unwrap_or_else(|_| usual.into());
        releases.split(',').map(|release| Self { gates: gates.clone(), ..Self::of(release) }).collect()
    }

    pub fn with_admission(self) -> Self {
        Self { admission: true, ..self }
    }

    /// The JSON form of the `Options` that describe this server.
    pub fn options(&self) -> Value {
        let cluster = json!({"serviceCidrs": [SERVICE_CIDR], "usedClusterIps": ["10.96.0.1"]});
        json!({"kubernetesVersion": self.release, "featureGates": self.gates, "admission": self.admission, "cluster": cluster})
    }

    fn program(&self) -> String {
        format!("kube-apiserver-{}", self.release)
    }

    fn flags(&self) -> String {
        let plugins_off = match (self.admission, self.calls_webhooks) {
            (false, _) => self.default_plugins(),
            (true, false) => WEBHOOKS.into(),
            (true, true) => String::new(),
        };
        let gates: String = self.gates.iter().map(|(name, value)| format!(" --feature-gates={name}={value}")).collect();
        let authorizer = if self.rbac { "RBAC" } else { "AlwaysAllow" };
        format!("--disable-admission-plugins={plugins_off}{gates} --authorization-mode={authorizer}")
    }

    /// They differ by release, and a server refuses a name that it does not know.
    fn default_plugins(&self) -> String {
        let help = Command::new(self.program()).arg("--help").output();
        let help = help.unwrap_or_else(|error| panic!("{} must be on PATH: {error}", self.program())).stdout;
        let help = String::from_utf8(help).unwrap();
        let (_, list) = help.split_once("default enabled ones (").unwrap();
        list.split_once(')').unwrap().0.replace(' ', "")
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.release)?;
        self.gates.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}

/// A child that ends with its owner.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

pub struct ApiServer {
    pub process: Process,
    pub address: String,
    /// From the start of kube-apiserver to its first verdict.
    pub start_up: Duration,
    agent: Agent,
    _etcd: Process,
    _folder: TempDir,
}

pub struct Answer {
    /// 0 when the connection broke, as it does when a handler panics.
    pub code: u16,
    pub body: Value,
    pub warnings: Vec<String>,
}

impl ApiServer {
    /// The default release.
    pub fn start() -> Self {
        Self::start_with(&Setup::of(kubeverdict::Release::default().name()))
    }

    pub fn start_with(setup: &Setup) -> Self {
        let folder = TempDir::new().unwrap();
        let key = rcgen::KeyPair::generate().unwrap();
        let tokens = format!("{TOKEN},admin,1,system:masters\n");
        for (name, text) in [("sa.key", key.serialize_pem()), ("sa.pub", key.public_key_pem()), ("tokens", tokens)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let spawn = |program: &str, flags: String| {
            let log = File::create(folder.path().join(program)).unwrap();
            let mut command = Command::new(program);
            command
                .args(flags.split_whitespace())
                .current_dir(folder.path())
                .stdout(log.try_clone().unwrap())
                .stderr(log);
            Process(command.spawn().unwrap_or_else(|error| panic!("{program} must be on PATH: {error}")))
        };
        let [store, peer] = [free_port(), free_port()].map(|port| format!("http://127.0.0.1:{port}"));
        let etcd = spawn(
            "etcd",
            format!(
                "--data-dir=data --unsafe-no-fsync --listen-client-urls={store} --advertise-client-urls={store}
                 --listen-peer-urls={peer} --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}"
            ),
        );
        #[expect(deprecated, reason = "the provider that is built anyway")]
        let crypto = tokio_rustls::rustls::crypto::ring::default_provider().into();
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).disable_verification(true).build();
        let config = Agent::config_builder().tls_config(tls).proxy(None).http_status_as_error(false);
        let agent = config.timeout_global(Some(Duration::from_secs(60))).build().new_agent();
        wait_until("etcd", || agent.get(format!("{store}/health")).call().is_ok_and(|answer| answer.status() == 200));

        let (flags, port, started) = (setup.flags(), free_port(), Instant::now());
        let process = spawn(
            &setup.program(),
            format!(
                "--etcd-servers={store} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port}
                 --cert-dir=certs --endpoint-reconciler-type=none --token-auth-file=tokens --allow-privileged
                 --service-account-issuer=local --service-account-key-file=sa.pub --service-account-signing-key-file=sa.key
                 --service-cluster-ip-range={SERVICE_CIDR} --enable-priority-and-fairness=false {flags}"
            ),
        );
        let (address, log) = (format!("https://127.0.0.1:{port}"), folder.path().join(setup.program()));
        let mut server = Self { process, address, start_up: Duration::ZERO, agent, _etcd: etcd, _folder: folder };
        let probe = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "probe"}});
        let dry_run = "/api/v1/namespaces/default/configmaps?dryRun=All";
        wait_until("kube-apiserver", || {
            if server.process.0.try_wait().unwrap().is_some() {
                panic!("{setup} did not start:\n{}", fs::read_to_string(&log).unwrap());
            }
            server.send("POST", dry_run, &probe).code == 201
        });
        server.start_up = started.elapsed();
        wait_until("its own Service", || server.get("/api/v1/namespaces/default/services/kubernetes").code == 200);
        server
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, &Value::Null)
    }

    /// A `PATCH` goes as a merge patch.
    pub fn send(&self, method: &str, path: &str, body: &Value) -> Answer {
        let media_type = if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        self.send_as(media_type, method, path, body)
    }

    pub fn send_as(&self, media_type: &str, method: &str, path: &str, body: &Value) -> Answer {
        self.send_built(Request::builder(), media_type, method, path, body)
    }

    /// The same as `kubectl --as`.
    pub fn impersonate(&self, user: &str, media_type: &str, method: &str, path: &str, body: &Value) -> Answer {
        self.send_built(Request::builder().header("impersonate-user", user), media_type, method, path, body)
    }

    fn send_built(&self, request: Builder, media_type: &str, method: &str, path: &str, body: &Value) -> Answer {
        let request = request
            .method(method)
            .uri(format!("{}{path}", self.address))
            .header("authorization", format!("Bearer {TOKEN}"))
            .header("accept", "application/json")
            .header("content-type", media_type)
            .body(if body.is_null() { String::new() } else { body.to_string() });
        let Ok(mut response) = self.agent.run(request.unwrap()) else {
            return Answer { code: 0, body: Value::Null, warnings: Vec::new() };
        };
        let bytes = response.body_mut().with_config().limit(u64::MAX).read_to_vec().unwrap_or_default();
        let text = |header: &HeaderValue| {
            let header = String::from_utf8_lossy(header.as_bytes());
            header.trim_start_matches("299 - \"").trim_end_matches('"').replace("\\\"", "\"")
        };
        let warnings = response.headers().get_all("warning").iter().map(text).collect();
        Answer { code: response.status().as_u16(), body: serde_json::from_slice(&bytes).unwrap_or_default(), warnings }
    }

    /// The URL path of the collection that an object belongs in, if the server has its kind.
    pub fn collection(object: &Value, resources: &Value) -> Option<String> {
        let is_its_kind =
            |resource: &&Value| resource["kind"] == object["kind"] && !resource["name"].to_string().contains('/');
        let resource = resources["resources"].as_array()?.iter().find(is_its_kind)?;
        let namespace = object["metadata"]["namespace"].as_str().filter(|name| !name.is_empty()).unwrap_or("default");
        let scope =
            if resource["namespaced"] == true { format!("/namespaces/{}", escaped(namespace)) } else { String::new() };
        Some(format!("{}{scope}/{}", version_path(object), resource["name"].as_str()?))
    }

    /// What discovery says of the object's apiVersion.
    pub fn resources(&self, object: &Value) -> Value {
        self.get(&version_path(object)).body
    }

    /// Makes the server serve a CustomResourceDefinition's kind.
    pub fn install(&self, definition: &Value) {
        let spec = &definition["spec"];
        assert!(spec["conversion"]["webhook"].is_null(), "the server would call the conversion webhook");
        let answer = self.send("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition);
        assert!(matches!(answer.code, 201 | 409), "{}", answer.body);
        for version in spec["versions"].as_array().unwrap().iter().filter(|version| version["served"] == true) {
            let api_version = format!("{}/{}", spec["group"].as_str().unwrap(), version["name"].as_str().unwrap());
            let probe = json!({"apiVersion": api_version, "kind": spec["names"]["kind"]});
            let is_served = |path: String| self.get(&path).code == 200;
            wait_until(&api_version, || Self::collection(&probe, &self.resources(&probe)).is_some_and(is_served));
        }
    }
}

fn version_path(object: &Value) -> String {
    let api_version = object["apiVersion"].as_str().unwrap_or("");
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

pub fn escaped(segment: &str) -> String {
    percent_encoding::utf8_percent_encode(segment, percent_encoding::NON_ALPHANUMERIC).to_string()
}

pub fn wait_until(what: &str, mut is_ready: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_ready() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        sleep(Duration::from_millis(10));
    }
}
