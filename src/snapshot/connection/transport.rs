//! The client's stack: TCP, a proxy if there is one, TLS, and `kube`'s layers for the URL and the headers.

use std::sync::Arc;

use http::Uri;
use hyper::rt::{Read, Write};
use hyper_rustls::{FixedServerNameResolver, HttpsConnectorBuilder};
use hyper_util::{
    client::{
        legacy::{
            self,
            connect::{
                Connection, HttpConnector,
                proxy::{SocksV5, Tunnel},
            },
        },
        proxy::matcher::Intercept,
    },
    rt::TokioExecutor,
};
use kube::{Client, Config, client::ConfigExt};
use tokio_rustls::rustls::{ClientConfig, sign::SingleCertAndKey};
use tower::{BoxError, Service, ServiceBuilder};

use super::credentials::Credentials;

pub fn client(mut config: Config, credentials: Credentials, proxy: Option<Intercept>) -> Result<Client, BoxError> {
    let mut tls = config.rustls_client_config()?;
    if let Some(certificate) = credentials.certificate {
        tls.client_auth_cert_resolver = Arc::new(SingleCertAndKey::from(certificate));
    }
    config.auth_info = credentials.user;
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_connect_timeout(config.connect_timeout);
    match proxy {
        None => over(tcp, tls, &config),
        Some(proxy) if matches!(proxy.uri().scheme_str(), Some("http" | "https")) => {
            let to_proxy = HttpsConnectorBuilder::new().with_tls_config(tls.clone()).https_or_http().enable_http1();
            let mut tunnel = Tunnel::new(proxy.uri().clone(), to_proxy.wrap_connector(tcp));
            if let Some(header) = proxy.basic_auth() {
                tunnel = tunnel.with_auth(header.clone());
            }
            over(tunnel, tls, &config)
        }
        Some(proxy) => {
            let mut socks = SocksV5::new(proxy.uri().clone(), tcp);
            if let Some((user, password)) = proxy.raw_auth() {
                socks = socks.with_auth(user.into(), password.into());
            }
            over(socks, tls, &config)
        }
    }
}

fn over<C>(connector: C, tls: ClientConfig, config: &Config) -> Result<Client, BoxError>
where
    C: Service<Uri> + Clone + Send + Sync + 'static,
    C::Response: Connection + Read + Write + Send + Unpin + 'static,
    C::Future: Send + 'static,
    C::Error: Into<BoxError>,
{
    let mut https = HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http();
    if let Some(name) = &config.tls_server_name {
        https = https.with_server_name_resolver(FixedServerNameResolver::new(name.clone().try_into()?));
    }
    let http = legacy::Client::builder(TokioExecutor::new()).build(https.enable_http1().wrap_connector(connector));
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(http);
    Ok(Client::new(service, &config.default_namespace))
}
