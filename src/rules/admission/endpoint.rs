//! Where the API server finds a webhook, be it for admission or for the conversion of custom resources.

use crate::{field::Url, rules::prelude::*};

pub const DEFAULT_PORT: i32 = 443;

/// A `clientConfig`, apart from the struct that each API group has for it.
pub struct Endpoint<'a> {
    pub url: Option<&'a str>,
    pub service: Option<Service<'a>>,
}

pub struct Service<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    pub path: Option<&'a str>,
    pub port: Option<i32>,
}

impl Endpoint<'_> {
    pub fn validate(&self, e: &mut Errors, at: Path) {
        match (self.url, &self.service) {
            (Some(text), None) => url(e, at.field("url"), text),
            (None, Some(service)) => service.validate(e, at.field("service")),
            _ => e.required(at, "set exactly one of url and service"),
        }
    }
}

/// A URL can carry a password or a token, so only the harmless parts are quoted.
fn url(e: &mut Errors, at: Path, text: &str) {
    let Some(url) = Url::parse(text) else {
        return e.required(at, "is not a URL; write it as \"https://host:port/path\"");
    };
    if !url.scheme.eq_ignore_ascii_case("https") {
        e.invalid(at, url.scheme, "start the URL with \"https://\"");
    } else if url.host.is_empty() {
        e.invalid(at, url.host, "name a host after \"https://\"");
    }
    for (is_present, part) in [
        (url.user.is_some(), "the user and password before '@'"),
        (!url.query.is_empty(), "the query after '?'"),
        (!url.fragment.is_empty(), "the fragment after '#'"),
    ] {
        if is_present {
            e.invalid(at, url.host, format_args!("remove {part}"));
        }
    }
}

impl Service<'_> {
    fn validate(&self, e: &mut Errors, at: Path) {
        // The server reports each of these two at the other's path.
        if self.name.is_empty() {
            e.required(at.field("namespace"), "the service has no name; give it both a name and a namespace");
        }
        if self.namespace.is_empty() {
            e.required(at.field("name"), "the service has no namespace; give it both a name and a namespace");
        }
        e.port(at.field("port"), self.port);
        if let Some(path) = self.path.filter(|path| !matches!(*path, "" | "/")) {
            service_path(e, at.field("path"), path);
        }
    }
}

fn service_path(e: &mut Errors, at: Path, path: &str) {
    let Some(segments) = path.strip_prefix('/') else {
        return e.invalid(at, path, "start the path with '/'");
    };
    let mut segments = segments.strip_suffix('/').unwrap_or(segments).split('/').zip(1..);
    if let Some((segment, number)) = segments.find(|(segment, _)| !DNS_SUBDOMAIN.accepts(segment)) {
        e.invalid(at, path, format_args!("segment {number} of the path: {}", DNS_SUBDOMAIN.explain(segment)));
    }
}

/// The versions of the review object that a webhook speaks.
pub fn review_versions(e: &mut Errors, at: Path, versions: &[String], must_be_understood: bool) {
    if versions.is_empty() {
        return e.required(at, "list the review versions that the webhook speaks, such as [\"v1\"]");
    }
    let mut seen = Seen::default();
    for (at, version) in at.each(versions) {
        if seen.insert(version) {
            e.format(at, version, &LETTER_LABEL);
        } else {
            e.invalid(at, version, "is listed twice; remove one");
        }
    }
    if must_be_understood && !has_understood_version(versions) {
        e.invalid(at, versions, "include \"v1\" or \"v1beta1\", which are the versions that the API server sends");
    }
}

pub fn has_understood_version(versions: &[String]) -> bool {
    versions.iter().any(|version| version == "v1" || version == "v1beta1")
}
