//! The calls to the cluster. All are GETs.

use std::{
    collections::BTreeSet,
    error::Error,
    fmt::Display,
    io::{self, ErrorKind},
    path::Path,
    time::Duration,
};

use futures_util::{StreamExt, stream};
use http::{
    Request, Response,
    header::{ACCEPT, RETRY_AFTER},
};
use http_body_util::{BodyExt, Limited};
use kube::client::Body;
use serde_json::Value;
use tokio::{
    runtime::{Builder, Runtime},
    time::{sleep, timeout},
};
use tower::BoxError;

use super::{
    connection::{Connection, causes, connect, one_line},
    json::text,
    served::{Query, ServedKind},
};

pub const JSON: &str = "application/json";
/// With no other type to fall back on, so that a server never sends a Secret's data.
const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
/// Longer than the minute after which a server gives up by itself.
const PATIENCE: Duration = Duration::from_secs(90);
const PAUSES_IN_MILLIS: [u64; 5] = [250, 1000, 2000, 4000, 8000];
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const CALLS_AT_ONCE: usize = 8;
const MAX_PAGES: usize = 2000;
const MAX_ANSWER_BYTES: usize = 1 << 30;
const MAX_RESTARTS: usize = 3;

pub struct Api {
    connection: Connection,
    runtime: Runtime,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    /// The HTTP status, if the server answered with one.
    pub code: Option<u16>,
    message: String,
    /// How long to wait at least, if the same call may yet succeed.
    retry_after: Option<Duration>,
}

impl Api {
    pub fn connect(kubeconfig: Option<&Path>, context: Option<&str>) -> Result<Self, Box<dyn Error>> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        Ok(Self { connection: runtime.block_on(connect(kubeconfig, context))?, runtime })
    }

    pub fn server(&self) -> &str {
        &self.connection.server
    }

    pub fn text(&self, path: &str) -> Result<String, ApiError> {
        Ok(String::from_utf8_lossy(&self.runtime.block_on(self.get(path, "text/plain"))?).into_owned())
    }

    pub fn json(&self, path: &str) -> Result<Value, ApiError> {
        self.runtime.block_on(self.get_json(path, JSON))
    }

    /// The answers come in the order of the paths.
    pub fn json_of_each(&self, paths: impl Iterator<Item = String>) -> Vec<Result<Value, ApiError>> {
        let calls = stream::iter(paths).map(async |path| self.get_json(&path, JSON).await);
        self.runtime.block_on(calls.buffered(CALLS_AT_ONCE).collect())
    }

    /// What `keep` makes of each object, so that no more than a page of them is in memory. A list starts over when
    /// the server has forgotten the moment that its pages show.
    pub fn list<T>(
        &self,
        kind: &ServedKind,
        query: &Query,
        keep: impl FnMut(Value) -> Option<T>,
    ) -> Result<Vec<T>, ApiError> {
        self.block_on(self.list_with_version(kind, query, keep)).map(|(kept, _)| kept)
    }

    /// The calls that are `async` run only inside this.
    pub(super) fn block_on<T>(&self, calls: impl Future<Output = T>) -> T {
        self.runtime.block_on(calls)
    }

    /// The same as `list`, with the `resourceVersion` from which a watch goes on.
    pub(super) async fn list_with_version<T>(
        &self,
        kind: &ServedKind,
        query: &Query,
        mut keep: impl FnMut(Value) -> Option<T>,
    ) -> Result<(Vec<T>, String), ApiError> {
        for _ in 0..MAX_RESTARTS {
            match self.list_once(kind, query, &mut keep).await {
                Err(ApiError { code: Some(410), .. }) => {}
                listed => return listed,
            }
        }
        self.list_once(kind, query, &mut keep).await
    }

    /// The changes since a version. The server ends them after `duration`.
    #[cfg(feature = "server")]
    pub(super) async fn watch<'a>(
        &'a self,
        (kind, query): (&ServedKind, &Query),
        version: &str,
        duration: Duration,
    ) -> Result<stream::LocalBoxStream<'a, Result<kube::core::WatchEvent<Value>, ApiError>>, ApiError> {
        let mut parameters = form_urlencoded::Serializer::new(String::new());
        parameters.extend_pairs([("watch", "true"), ("allowWatchBookmarks", "true"), ("resourceVersion", version)]);
        parameters.append_pair("timeoutSeconds", &duration.as_secs().to_string()).extend_pairs(&query.selector);
        let path = format!("{}?{}", kind.path(&query.namespace), parameters.finish());
        let accepted = if query.is_metadata_only { METADATA_ONLY.replace("List;", ";") } else { JSON.to_owned() };
        let request = Request::get(&path).header(ACCEPT, accepted).body(Vec::new());
        let request = request.map_err(|cause| self.error(&path, cause))?;
        let failure = move |cause: kube::Error| ApiError {
            code: if let kube::Error::Api(status) = &cause { Some(status.code) } else { None },
            ..self.error(&path, one_line(&cause))
        };
        let events = self.connection.client.request_events(request).await.map_err(&failure)?;
        Ok(events.map(move |event| event.map_err(&failure)).boxed_local())
    }

    async fn list_once<T>(
        &self,
        kind: &ServedKind,
        query: &Query,
        keep: &mut impl FnMut(Value) -> Option<T>,
    ) -> Result<(Vec<T>, String), ApiError> {
        let (path, accepted) = (kind.path(&query.namespace), if query.is_metadata_only { METADATA_ONLY } else { JSON });
        // A definition can be a megabyte long.
        let limit = if kind.plural == "customresourcedefinitions" { "50" } else { "500" };
        let (mut kept, mut token, mut tokens) = (Vec::new(), String::new(), BTreeSet::new());
        for _ in 0..MAX_PAGES {
            let mut parameters = form_urlencoded::Serializer::new(String::new());
            parameters.append_pair("limit", limit).extend_pairs(&query.selector);
            parameters.extend_pairs((!token.is_empty()).then_some(("continue", &token)));
            let mut page = self.get_json(&format!("{path}?{}", parameters.finish()), accepted).await?;
            match page.get_mut("items").map(Value::take) {
                Some(Value::Array(items)) => {
                    kept.extend(items.into_iter().filter(Value::is_object).filter_map(&mut *keep));
                }
                Some(Value::Null) => {}
                _ => return Err(self.error(&path, "the answer is no list")),
            }
            token = text(&page["metadata"]["continue"]).to_owned();
            if token.is_empty() {
                return Ok((kept, text(&page["metadata"]["resourceVersion"]).to_owned()));
            } else if !tokens.insert(token.clone()) {
                return Err(self.error(&path, "a page repeats"));
            }
        }
        Err(self.error(&path, format!("the list has more than {MAX_PAGES} pages")))
    }

    pub(super) async fn get_json(&self, path: &str, accepted: &str) -> Result<Value, ApiError> {
        let body = self.get(path, accepted).await?;
        serde_json::from_slice(&body).map_err(|cause| self.error(path, format!("the answer is no JSON: {cause}")))
    }

    /// A server that sheds load or drops the connection is asked again, ever more slowly.
    async fn get(&self, path: &str, accepted: &str) -> Result<Vec<u8>, ApiError> {
        for pause in PAUSES_IN_MILLIS.map(Duration::from_millis) {
            match self.get_once(path, accepted).await {
                Err(ApiError { retry_after: Some(asked), .. }) => sleep(asked.clamp(pause, LONGEST_PAUSE)).await,
                answer => return answer,
            }
        }
        self.get_once(path, accepted).await
    }

    async fn get_once(&self, path: &str, accepted: &str) -> Result<Vec<u8>, ApiError> {
        let response = self.exchange(path, accepted).await.map_err(|cause| ApiError {
            retry_after: causes(&*cause).any(is_cut_off).then_some(Duration::ZERO),
            ..self.error(path, with_advice(one_line(&*cause)))
        })?;
        let status = response.status();
        if status.is_success() {
            return Ok(response.into_body());
        }
        let asked = response.headers().get(RETRY_AFTER).and_then(|seconds| seconds.to_str().ok()?.parse().ok());
        let retry_after = match status.as_u16() {
            429 => asked.or(Some(0)),
            500.. => asked,
            _ => None,
        };
        let body = String::from_utf8_lossy(response.body());
        let as_status = serde_json::from_str::<Value>(&body).unwrap_or_default();
        let said = as_status["message"].as_str().unwrap_or(&body).trim().lines().next().unwrap_or_default();
        Err(ApiError {
            code: Some(status.as_u16()),
            retry_after: retry_after.map(Duration::from_secs),
            ..self.error(path, format!("{} {said:.300}", status.as_u16()))
        })
    }

    async fn exchange(&self, path: &str, accepted: &str) -> Result<Response<Vec<u8>>, BoxError> {
        let silent = |_| format!("nothing came for {} seconds", PATIENCE.as_secs());
        let request = Request::get(path).header(ACCEPT, accepted).body(Body::empty())?;
        let (head, body) = timeout(PATIENCE, self.connection.client.send(request)).await.map_err(silent)??.into_parts();
        let (mut body, mut bytes) = (Limited::new(body, MAX_ANSWER_BYTES), Vec::new());
        while let Some(frame) = timeout(PATIENCE, body.frame()).await.map_err(silent)? {
            bytes.extend_from_slice(&frame?.into_data().unwrap_or_default());
        }
        Ok(Response::from_parts(head, bytes))
    }

    fn error(&self, path: &str, cause: impl Display) -> ApiError {
        let path = path.split('?').next().unwrap_or_default();
        ApiError {
            code: None,
            message: format!("cannot read {path} from {}: {cause}", self.server()),
            retry_after: None,
        }
    }
}

/// rustls has no variant of its own for this refusal, which kubectl does not share.
fn with_advice(mut cause: String) -> String {
    if cause.contains("CaUsedAsEndEntity") {
        cause += "; unlike kubectl, kubeverdict cannot accept a CA's certificate as the server's, so issue it one of its own";
    }
    cause
}

/// Whether a connection ended before its answer did.
fn is_cut_off(cause: &(dyn Error + 'static)) -> bool {
    let is_reset = |it: &io::Error| {
        matches!(it.kind(), ErrorKind::ConnectionReset | ErrorKind::BrokenPipe | ErrorKind::UnexpectedEof)
            || it.get_ref().is_some_and(|inner| is_cut_off(inner))
    };
    cause.downcast_ref().is_some_and(is_reset)
        || cause.downcast_ref::<hyper::Error>().is_some_and(|it| it.is_incomplete_message() || it.is_canceled())
}
