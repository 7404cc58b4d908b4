//! The projections of trust anchors, and of a certificate that is issued to the pod.

use super::paths;
use crate::{
    model::core_v1::{ClusterTrustBundleProjection, PodCertificateProjection},
    rules::{certificates, core::user_or_group, prelude::*},
};

const KEY_TYPES: &[&str] = &["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"];
const ML_DSA_KEY_TYPES: &[&str] = &["MLDSA44", "MLDSA65", "MLDSA87"];

/// `at` is the path of the projection's entry, here and below.
pub fn trust_bundle(e: &mut Errors, at: Path, bundle: &ClusterTrustBundleProjection) {
    let at =
        at.field(if e.has(Feature::TrustBundlePathHasPem) { "clusterTrustBundlePEM" } else { "clusterTrustBundle" });
    match (&bundle.name, &bundle.signer_name) {
        (Some(_), Some(_)) => e.invalid(at, bundle, "choose bundles by name or by signerName, not both"),
        (None, None) => e.required(at, "choose bundles by name or by signerName"),
        (Some(name), None) => {
            e.present(at.field("name"), name);
            // What stands before the last ':' names a signer, and is not checked.
            e.format(at.field("name"), name.rsplit(':').next().unwrap_or_default(), &DNS_SUBDOMAIN);
            if let Some(selector) = &bundle.label_selector {
                e.invalid(at.field("labelSelector"), selector, "it picks among a signer's bundles; remove it or name");
            }
        }
        (None, Some(signer)) => {
            certificates::signer(e, at.field("signerName"), signer);
            if let Some(selector) = &bundle.label_selector {
                meta::selector(e, at.field("labelSelector"), selector);
            }
        }
    }
    paths::file(e, at.field("path"), &bundle.path);
    user_or_group(e, at.field("user"), bundle.user);
}

pub fn pod_certificate(e: &mut Errors, at: Path, certificate: &PodCertificateProjection) {
    let at = at.field("podCertificate");
    certificates::signer(e, at.field("signerName"), &certificate.signer_name);
    if !(e.has(Feature::PodCertificateMLDSA) && ML_DSA_KEY_TYPES.contains(&certificate.key_type.as_str())) {
        e.one_of(at.field("keyType"), &certificate.key_type, KEY_TYPES);
    }
    let seconds = certificate.max_expiration_seconds;
    certificates::lifetime(e, at.field("maxExpirationSeconds"), seconds, &certificate.signer_name);
    certificates::user_annotations(e, at.field("userAnnotations"), &certificate.user_annotations);
    if certificate.files().next().is_none() {
        e.required(at, "say where to write it, with credentialBundlePath, keyPath or certificateChainPath");
    }
    certificate.files().for_each(|(field, path)| paths::file(e, at.field(field), path));
    user_or_group(e, at.field("user"), certificate.user);
}

impl PodCertificateProjection {
    /// The paths that are set, by field name.
    pub(super) fn files(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [
            ("credentialBundlePath", self.credential_bundle_path.as_str()),
            ("keyPath", &self.key_path),
            ("certificateChainPath", &self.certificate_chain_path),
        ];
        all.into_iter().filter(|(_, path)| !path.is_empty())
    }
}
