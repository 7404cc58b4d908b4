//! What a kubeconfig's user shows to the server right now.

use std::{collections::HashMap, fs};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use jiff::{SignedDuration, Timestamp};
use kube::config::AuthInfo;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use tokio_rustls::rustls::{
    crypto::ring::sign::any_supported_type,
    pki_types::{PrivateKeyDer, pem::PemObject},
    sign::CertifiedKey,
};
use tower::BoxError;

use super::{
    exec,
    kubeconfig::{ClusterContext, certificates, data_or_file, given_file},
};

/// The kubelet replaces a Pod's token well before it expires.
const TOKEN_FILE_LASTS: SignedDuration = SignedDuration::from_mins(1);

pub struct Credentials {
    /// What goes into headers: a token or a password, and whom to impersonate.
    pub user: AuthInfo,
    pub certificate: Option<CertifiedKey>,
    pub expiry: Option<Timestamp>,
}

pub fn of(context: &ClusterContext) -> Result<Credentials, BoxError> {
    let mut user = context.user.clone();
    let (token_file, plugin) = (user.token_file.take(), user.exec.take());
    user.token.take_if(|token| token.expose_secret().is_empty());
    user.username.take_if(|name| name.is_empty());
    let mut credentials = Credentials { certificate: client_certificate(&user)?, user, expiry: None };
    let Credentials { user, certificate, expiry } = &mut credentials;

    if let Some(oidc) = user.auth_provider.take_if(|provider| provider.name == "oidc") {
        let (token, until) = id_token(&oidc.config)?;
        (user.token, *expiry) = (Some(token), Some(until));
    } else if let Some(file) = given_file(&token_file) {
        match fs::read_to_string(file) {
            Ok(token) => (user.token, *expiry) = (Some(token.trim().into()), Some(Timestamp::now() + TOKEN_FILE_LASTS)),
            Err(_) if user.token.is_some() => {}
            Err(cause) => return Err(format!("cannot read the token file {file}: {cause}").into()),
        }
    } else if let Some(plugin) = plugin.filter(|_| user.token.is_none() && user.username.is_none())
        && certificate.is_none()
    {
        let answer = exec::run(&plugin, &context.cluster)?;
        (user.token, *expiry) = (answer.token.map(SecretString::from), answer.expiry);
        *certificate = answer.certificate_and_key.map(|(chain, key)| pair(chain.as_ref(), key.as_ref())).transpose()?;
    }
    Ok(credentials)
}

fn client_certificate(user: &AuthInfo) -> Result<Option<CertifiedKey>, BoxError> {
    let Some(chain) = data_or_file(user.client_certificate_data.as_deref(), &user.client_certificate)? else {
        return Ok(None);
    };
    let key = data_or_file(user.client_key_data.as_ref().map(ExposeSecret::expose_secret), &user.client_key)?;
    pair(&chain, &key.ok_or("the client certificate has no key")?).map(Some)
}

/// The certificate is left for the server to read, as rustls refuses those of X.509 version 1.
fn pair(chain: &[u8], key: &[u8]) -> Result<CertifiedKey, BoxError> {
    let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| "the client key is not in PEM form")?;
    let key = any_supported_type(&key).map_err(
        |_| "the client key is of a kind that is not supported; use RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519",
    )?;
    Ok(CertifiedKey::new(certificates(chain)?, key))
}

/// It is never refreshed. That may use up the refresh token, and the user's kubectl would be left without one.
fn id_token(settings: &HashMap<String, String>) -> Result<(SecretString, Timestamp), &'static str> {
    let with_expiry = |token: &String| {
        let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?.trim_end_matches('=')).ok()?;
        let seconds = serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_f64()?;
        Some((token.as_str().into(), Timestamp::from_second(seconds as i64).ok()?))
    };
    settings.get("id-token").and_then(with_expiry).filter(|(_, expiry)| *expiry > Timestamp::now()).ok_or(
        "the oidc provider's id-token is missing or has expired, and kubeverdict cannot refresh it; \
         run `kubectl version` on this context, which does, or use an exec plugin",
    )
}
