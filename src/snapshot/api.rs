//! The calls to the cluster. All are GETs.

use crate::model::group_of;
use std::{
    error::Error,
    fmt::{self, Display},
    iter::successors,
    path::Path,
    time::Duration,
};

use futures_util::{StreamExt, stream};
use http::{Request, header::ACCEPT};
use kube::{
    Client, Config,
    config::{KubeConfigOptions, Kubeconfig},
};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use tokio::{
    runtime::{Builder, Runtime},
    time::sleep,
};

const JSON: &str = "application/json";
/// With no other type to fall back on, so that a server never sends a Secret's data.
const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
/// Longer than the minute after which a server gives up by itself.
const PATIENCE: Duration = Duration::from_secs(90);
const PAUSES_IN_MILLIS: [u64; 5] = [250, 1000, 2000, 4000, 8000];
const CALLS_AT_ONCE: usize = 8;

pub struct Api {
    client: Client,
    server: String,
    runtime: Runtime,
}

/// One version of a kind.
pub struct Resource {
    pub api_version: String,
    pub kind: String,
    pub plural: String,
    pub namespaced: bool,
}

/// Which objects of a kind to list, and how much of each.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Query {
    /// Empty for all.
    pub namespace: String,
    /// `fieldSelector` or `labelSelector`, and its text.
    pub selector: Option<(&'static str, String)>,
    pub is_metadata_only: bool,
}

#[derive(Debug)]
pub struct Fault {
    /// The HTTP status, if the server answered with one.
    pub code: Option<u16>,
    message: String,
}

impl Api {
    pub fn connect(kubeconfig: Option<&Path>, context: Option<String>) -> Result<Self, Box<dyn Error>> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let connected = runtime.block_on(async {
            let options = KubeConfigOptions { context, ..KubeConfigOptions::default() };
            let mut config = match kubeconfig {
                Some(path) => Config::from_custom_kubeconfig(Kubeconfig::read_from(path)?, &options).await?,
                None if options.context.is_some() => Config::from_kubeconfig(&options).await?,
                None => Config::infer().await?,
            };
            config.read_timeout = Some(PATIENCE);
            // The client would wait for minutes on the 503 of an aggregated API that is down.
            config.default_retry = false;
            let server = config.cluster_url.host().unwrap_or_default().to_owned();
            Ok::<_, Box<dyn Error>>((Client::try_from(config)?, server))
        });
        let (client, server) = connected.map_err(|cause| format!("no cluster to read: {}", one_line(&*cause)))?;
        Ok(Self { client, server, runtime })
    }

    pub fn text(&self, path: &str) -> Result<String, Fault> {
        self.runtime.block_on(self.get(path, "text/plain"))
    }

    pub fn json(&self, path: &str) -> Result<Value, Fault> {
        self.runtime.block_on(self.get_json(path, JSON))
    }

    /// The answers come in the order of the paths.
    pub fn json_of_each(&self, paths: impl Iterator<Item = String>) -> Vec<Result<Value, Fault>> {
        let calls = stream::iter(paths).map(async |path| self.get_json(&path, JSON).await);
        self.runtime.block_on(calls.buffered(CALLS_AT_ONCE).collect())
    }

    /// Hands over the objects page by page, so that only what `take` keeps of them stays in memory.
    pub fn list(&self, resource: &Resource, query: &Query, mut take: impl FnMut(Value)) -> Result<(), Fault> {
        let (path, mut token) = (resource.path(&query.namespace), String::new());
        // A definition can be a megabyte long.
        let limit = if resource.plural == "customresourcedefinitions" { "50" } else { "500" };
        loop {
            let mut parameters = form_urlencoded::Serializer::new(String::new());
            parameters.append_pair("limit", limit).extend_pairs(&query.selector);
            parameters.extend_pairs((!token.is_empty()).then_some(("continue", &token)));
            let accepted = if query.is_metadata_only { METADATA_ONLY } else { JSON };
            let mut page =
                self.runtime.block_on(self.get_json(&format!("{path}?{}", parameters.finish()), accepted))?;
            let next = page["metadata"]["continue"].as_str().unwrap_or_default().to_owned();
            match page.get_mut("items").map(Value::take) {
                _ if !next.is_empty() && next == token => return Err(self.fault(&path, None, "a page repeats")),
                Some(Value::Array(items)) => items.into_iter().filter(Value::is_object).for_each(&mut take),
                Some(Value::Null) => {}
                _ => return Err(self.fault(&path, None, "the answer is no list")),
            }
            if next.is_empty() {
                return Ok(());
            }
            token = next;
        }
    }

    async fn get_json(&self, path: &str, accepted: &str) -> Result<Value, Fault> {
        let text = self.get(path, accepted).await?;
        serde_json::from_str(&text).map_err(|cause| self.fault(path, None, format!("the answer is no JSON: {cause}")))
    }

    /// A server that sheds load is asked again, ever more slowly.
    async fn get(&self, path: &str, accepted: &str) -> Result<String, Fault> {
        for pause in PAUSES_IN_MILLIS {
            match self.get_once(path, accepted).await {
                Err(Fault { code: Some(429), .. }) => sleep(Duration::from_millis(pause)).await,
                answer => return answer,
            }
        }
        self.get_once(path, accepted).await
    }

    async fn get_once(&self, path: &str, accepted: &str) -> Result<String, Fault> {
        let request = Request::get(path).header(ACCEPT, accepted).body(Vec::new());
        let request = request.map_err(|cause| self.fault(path, None, cause))?;
        self.client.request_text(request).await.map_err(|error| match error {
            kube::Error::Api(status) => {
                let said = status.message.lines().next().unwrap_or_default();
                self.fault(path, Some(status.code), format!("{} {said:.300}", status.code))
            }
            other => self.fault(path, None, one_line(&other)),
        })
    }

    fn fault(&self, path: &str, code: Option<u16>, cause: impl Display) -> Fault {
        let path = path.split('?').next().unwrap_or_default();
        Fault { code, message: format!("cannot read {path} from {}: {cause}", self.server) }
    }
}

/// An error and its causes. Further lines are left out, since they quote the kubeconfig, which holds credentials.
fn one_line(error: &(dyn Error + 'static)) -> String {
    let mut line = String::new();
    for cause in successors(Some(error), |error| (*error).source()).map(ToString::to_string) {
        let cause = cause.lines().next().unwrap_or_default();
        if !line.contains(cause) {
            line.extend([if line.is_empty() { "" } else { ": " }, cause]);
        }
    }
    line
}

impl Resource {
    pub fn group(&self) -> &str {
        group_of(&self.api_version)
    }

    fn path(&self, namespace: &str) -> String {
        let (root, plural) = (path_of(&self.api_version), &self.plural);
        if self.namespaced && !namespace.is_empty() {
            format!("{root}/namespaces/{}/{plural}", utf8_percent_encode(namespace, NON_ALPHANUMERIC))
        } else {
            format!("{root}/{plural}")
        }
    }
}

pub fn path_of(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

impl Fault {
    pub fn is_forbidden(&self) -> bool {
        self.code == Some(403)
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error for Fault {}
