//! From a context of a kubeconfig to a client, the way kubectl gets there.
//!
//! `kube` parses the file and speaks the protocol. Its own way from the one to the other differs from kubectl's in
//! how it merges files, picks a proxy, runs plugins and loads certificates, so those steps are taken here.

mod credentials;
mod exec;
mod kubeconfig;
mod proxy;
mod transport;

use std::{error::Error, iter::successors, path::Path, sync::Arc};

use http::Request;
use jiff::Timestamp;
use kube::{Client, client::Body};
use tokio::{sync::Mutex, task::spawn_blocking};
use tower::{BoxError, service_fn};

use kubeconfig::ClusterContext;

pub struct Connection {
    /// It renews its credentials when they expire.
    pub client: Client,
    /// The server's URL, without credentials.
    pub server: String,
}

/// A client for as long as its credentials last.
struct ExpiringClient {
    client: Client,
    expiry: Option<Timestamp>,
}

/// Sends nothing yet, but runs the context's exec plugin. `None` stands for kubectl's default.
pub async fn connect(kubeconfig: Option<&Path>, context: Option<&str>) -> Result<Connection, String> {
    let context = kubeconfig::context(kubeconfig, context);
    let context = Arc::new(context.map_err(|cause| format!("no cluster to read: {}", one_line(&*cause)))?);
    let server = context.server();
    let first = authenticate(context.clone()).await;
    let first = first.map_err(|cause| format!("cannot connect to {server}: {}", one_line(&*cause)))?;
    let current = Arc::new(Mutex::new(first));
    let renewing = service_fn(move |request| send(context.clone(), current.clone(), request));
    Ok(Connection { client: Client::new(renewing, "default"), server })
}

async fn send(
    context: Arc<ClusterContext>,
    current: Arc<Mutex<ExpiringClient>>,
    request: Request<Body>,
) -> Result<http::Response<Body>, BoxError> {
    let client = {
        let mut current = current.lock().await;
        if current.expiry.is_some_and(|expiry| expiry <= Timestamp::now()) {
            *current = authenticate(context).await?;
        }
        current.client.clone()
    };
    Ok(client.send(request).await?)
}

/// A plugin may wait for its user, so it gets a thread.
async fn authenticate(context: Arc<ClusterContext>) -> Result<ExpiringClient, BoxError> {
    spawn_blocking(move || {
        let proxy = proxy::for_server(&context.config.cluster_url, context.cluster.proxy_url.as_deref())?;
        let credentials = credentials::of(&context)?;
        let expiry = credentials.expiry;
        Ok(ExpiringClient { client: transport::client(context.config.clone(), credentials, proxy)?, expiry })
    })
    .await?
}

pub fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    successors(Some(error), |error| (*error).source())
}

/// An error and its causes. Further lines are left out, since they quote the kubeconfig, which holds credentials.
pub fn one_line(error: &(dyn Error + 'static)) -> String {
    let mut line = String::new();
    for cause in causes(error).map(ToString::to_string) {
        let cause = cause.lines().next().unwrap_or_default();
        if !line.contains(cause) {
            line.extend([if line.is_empty() { "" } else { ": " }, cause]);
        }
    }
    line
}
