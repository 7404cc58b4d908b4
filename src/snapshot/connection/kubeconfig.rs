//! Finds the kubeconfig, and a context in it.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use kube::{
    Config,
    config::{AuthInfo, Cluster, Kubeconfig},
};
use tokio_rustls::rustls::pki_types::{CertificateDer, pem::PemObject};
use tower::BoxError;

/// A context with its names looked up.
pub struct ClusterContext {
    /// The server, and how to tell that it is the right one.
    pub config: Config,
    pub cluster: Cluster,
    pub user: AuthInfo,
}

impl ClusterContext {
    /// The URL without credentials.
    pub fn server(&self) -> String {
        let url = &self.config.cluster_url;
        let host = url.authority().and_then(|it| it.as_str().rsplit('@').next()).unwrap_or_default();
        format!("{}://{host}{}", url.scheme_str().unwrap_or_default(), url.path().trim_end_matches('/'))
    }
}

/// The Pod's own cluster counts only where nothing points to another, so that a mistake never reads the wrong one.
pub fn context(named_file: Option<&Path>, name: Option<&str>) -> Result<ClusterContext, BoxError> {
    let listed: Vec<_> = env::split_paths(&env::var_os("KUBECONFIG").unwrap_or_default()).collect();
    let listed: Vec<_> = listed.into_iter().filter(|path| !path.as_os_str().is_empty()).collect();
    let is_there = |path: &PathBuf| !matches!(path.try_exists(), Ok(false));
    let files = match named_file {
        Some(file) => vec![file.to_owned()],
        None if listed.is_empty() => {
            Vec::from_iter(env::home_dir().map(|home| home.join(".kube/config")).filter(is_there))
        }
        None if listed.iter().any(is_there) => listed.into_iter().filter(is_there).collect(),
        None => return Err("none of the files in KUBECONFIG exists".into()),
    };
    if !files.is_empty() {
        in_kubeconfig(merged(&files)?, name)
    } else if name.is_none() && env::var_os("KUBERNETES_SERVICE_HOST").is_some() {
        let mut config = Config::incluster()?;
        Ok(ClusterContext { user: std::mem::take(&mut config.auth_info), config, cluster: Cluster::default() })
    } else {
        Err("there is no ~/.kube/config; name a kubeconfig with --kubeconfig or KUBECONFIG".into())
    }
}

/// The first file that sets something decides it.
fn merged(files: &[PathBuf]) -> Result<Kubeconfig, BoxError> {
    files.iter().try_fold(Kubeconfig::default(), |earlier, file| {
        let mut next = Kubeconfig::read_from(file)?;
        next.current_context.take_if(|name| name.is_empty());
        Ok(earlier.merge(next)?)
    })
}

fn in_kubeconfig(kubeconfig: Kubeconfig, name: Option<&str>) -> Result<ClusterContext, BoxError> {
    let Kubeconfig { contexts, clusters, auth_infos, current_context, .. } = kubeconfig;
    let name = name.or(current_context.as_deref());
    let name = name.ok_or("the kubeconfig has no current context; choose one with --context")?;
    let context = contexts.into_iter().find(|it| it.name == name).and_then(|it| it.context);
    let context = context.ok_or_else(|| format!("the kubeconfig has no context {name:?}"))?;
    let cluster = clusters.into_iter().find(|it| it.name == context.cluster).and_then(|it| it.cluster);
    let cluster = cluster.ok_or_else(|| format!("the kubeconfig has no cluster {:?}", context.cluster))?;
    let user = auth_infos.into_iter().find(|it| Some(&it.name) == context.user.as_ref());
    let user = user.and_then(|it| it.auth_info).unwrap_or_default();
    let config = config_of(&cluster, &user).map_err(|cause| format!("the cluster {:?}: {cause}", context.cluster))?;
    Ok(ClusterContext { config, cluster, user })
}

fn config_of(cluster: &Cluster, user: &AuthInfo) -> Result<Config, BoxError> {
    let authority = data_or_file(cluster.certificate_authority_data.as_deref(), &cluster.certificate_authority)?;
    let is_insecure = cluster.insecure_skip_tls_verify == Some(true);
    let has_certificate = given_file(&user.client_certificate).or(given(&user.client_certificate_data)).is_some();
    let url = match given(&cluster.server).ok_or("it has no server")? {
        url if url.contains("://") => url.to_owned(),
        host if authority.is_some() || is_insecure || has_certificate => format!("https://{host}"),
        host => format!("http://{host}"),
    };
    let mut config = Config::new(url.parse().map_err(|cause| format!("its server is no URL: {cause}"))?);
    config.accept_invalid_certs = is_insecure;
    config.tls_server_name = given(&cluster.tls_server_name).map(str::to_owned);
    if let Some(pem) = authority {
        config.root_cert = Some(certificates(&pem)?.iter().map(|it| it.to_vec()).collect());
    }
    Ok(config)
}

/// In a kubeconfig, an empty text is the same as none.
fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().filter(|text| !text.is_empty())
}

/// `kube` joins each path to the kubeconfig's folder, so an empty one has become that folder.
pub fn given_file(setting: &Option<String>) -> Option<&str> {
    given(setting).filter(|path| !path.ends_with(std::path::is_separator))
}

pub fn data_or_file(data: Option<&str>, file: &Option<String>) -> Result<Option<Vec<u8>>, String> {
    if let Some(data) = data.filter(|data| !data.is_empty()) {
        let bytes = BASE64_STANDARD.decode(data.replace(['\r', '\n'], ""));
        return bytes.map(Some).map_err(|_| "the data of a certificate or key is no base64".into());
    }
    given_file(file).map(|file| fs::read(file).map_err(|cause| format!("cannot read {file}: {cause}"))).transpose()
}

pub fn certificates(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>, &'static str> {
    let chain = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>();
    chain.ok().filter(|chain| !chain.is_empty()).ok_or("a certificate is not in PEM form")
}
