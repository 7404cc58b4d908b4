use super::posix;
use crate::{
    field::ip,
    model::extensions_v1beta1::{HTTPIngressPath, Ingress, IngressBackend},
    rules::prelude::*,
};

const RULES: Path = Root("spec.rules");

impl Kind for Ingress {
    const HAS_STATUS_RULES: bool = true;

    fn validate(&self, e: &mut Errors, _: &Context) {
        let spec = &self.spec;
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        if let Some(default) = &spec.backend {
            backend(e, Root("spec.backend"), default);
        } else if spec.rules.is_empty() {
            e.invalid(RULES, &spec.rules, "nothing is routed; add a rule, or set spec.backend");
        }
        for (at, rule) in RULES.each(&spec.rules) {
            host(e, at.field("host"), &rule.host);
            if let Some(http) = &rule.http {
                paths(e, at.field("http").field("paths"), &http.paths);
            }
        }
    }

    fn validate_status(&self, _: &Self, e: &mut Errors, _: &Context) {
        for (at, point) in Root("status.loadBalancer.ingress").each(&self.status.load_balancer.ingress) {
            if !point.ip.is_empty() {
                e.ip(at.field("ip"), &point.ip);
            }
            host(e, at.field("hostname"), &point.hostname);
        }
    }
}

fn host(e: &mut Errors, at: Path, host: &str) {
    if ip::parse(host).is_some() {
        e.invalid(at, host, "use a host's name here, not an IP address");
    } else {
        e.optional_format(at, host, &DNS_SUBDOMAIN);
    }
}

fn paths(e: &mut Errors, at: Path, paths: &[HTTPIngressPath]) {
    e.not_empty(at, paths);
    for (at, HTTPIngressPath { path, backend: target, .. }) in at.each(paths) {
        if !path.is_empty() && !path.starts_with('/') {
            e.invalid(at.field("path"), path, "start it with '/'");
        }
        if let Err(fault) = posix::check(path) {
            e.invalid(at.field("path"), path, format_args!("is read as a POSIX expression, so {fault}"));
        }
        backend(e, at.field("backend"), target);
    }
}

fn backend(e: &mut Errors, at: Path, backend: &IngressBackend) {
    let is_resource = backend.resource.is_some() && backend.service_name.is_empty();
    if is_resource || !e.present(at.field("serviceName"), &backend.service_name) {
        return;
    }
    e.format(at.field("serviceName"), &backend.service_name, &LETTER_LABEL);
    match &backend.service_port {
        IntOrString::Int(number) => e.port(at.field("servicePort"), *number),
        IntOrString::String(name) => e.format(at.field("servicePort"), name, &PORT_NAME),
    };
}
