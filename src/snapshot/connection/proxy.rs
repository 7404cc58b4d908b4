//! Which proxy leads to a server, by the rules that kubectl follows.

use std::{env, net::IpAddr};

use http::Uri;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use ipnet::IpNet;

/// A cluster's `proxy-url` always holds. The variables hold for neither loopback nor what `NO_PROXY` lists.
pub fn for_server(server: &Uri, proxy_url: Option<&str>) -> Result<Option<Intercept>, &'static str> {
    let of_variables = || {
        let proxy = variable(if server.scheme_str() == Some("https") { "HTTPS_PROXY" } else { "HTTP_PROXY" })?;
        (!is_exempt(server, &variable("NO_PROXY").unwrap_or_default())).then_some(proxy)
    };
    let Some(url) = proxy_url.filter(|url| !url.is_empty()).map(str::to_owned).or_else(of_variables) else {
        return Ok(None);
    };
    let proxy = Matcher::builder().all(url).build().intercept(server);
    let is_supported = |it: &Intercept| matches!(it.uri().scheme_str(), Some("http" | "https" | "socks5" | "socks5h"));
    proxy.filter(is_supported).map(Some).ok_or("the proxy is no http, https or socks5 URL")
}

fn variable(name: &str) -> Option<String> {
    [name, &name.to_lowercase()].into_iter().find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()))
}

/// The libraries' own readings of the list refuse an empty entry, or know nothing of ports and `*.`.
fn is_exempt(server: &Uri, no_proxy: &str) -> bool {
    let address_in = |host: &str| host.trim_matches(['[', ']']).parse::<IpAddr>().ok();
    let host = server.host().unwrap_or_default().to_lowercase();
    let port = server.port_u16().unwrap_or(if server.scheme_str() == Some("https") { 443 } else { 80 });
    let (address, at_port) = (address_in(&host), format!(":{port}"));
    let covers_host = |entry: &str| match (address, entry.trim_start_matches('*')) {
        (Some(address), _) => {
            address_in(entry) == Some(address) || entry.parse::<IpNet>().is_ok_and(|range| range.contains(&address))
        }
        (None, below) if below.starts_with('.') => host.ends_with(below),
        (None, _) => !entry.is_empty() && format!(".{host}").ends_with(&format!(".{entry}")),
    };
    let covers =
        |entry: &str| entry == "*" || covers_host(entry) || entry.strip_suffix(&at_port).is_some_and(covers_host);
    host == "localhost"
        || address.is_some_and(|address| address.is_loopback())
        || no_proxy.to_lowercase().split(',').map(str::trim).any(covers)
}

#[test]
fn no_proxy_is_read_as_kubectl_reads_it() {
    for (server, exempt_by, not_by) in [
        ("https://api.k8s.test", "*|k8s.test|.K8S.test|*.k8s.test|a,, api.k8s.test:443 ,", "|8s.test|k8s.test:80"),
        ("https://k8s.test:6443", "k8s.test|k8s.test:6443", ".k8s.test|*.k8s.test|k8s.test:443"),
        ("https://192.0.2.7:6443", "*|192.0.2.7|192.0.2.0/24|192.0.2.7:6443", "2.7|192.0.3.0/24|192.0.2.7:443"),
        ("https://[2001:db8::1]", "2001:db8::1|2001:db8::/32|[2001:db8::1]:443", "2001:db8::2"),
    ] {
        let server = server.parse().unwrap();
        exempt_by.split('|').for_each(|list| assert!(is_exempt(&server, list), "{server} by {list}"));
        not_by.split('|').for_each(|list| assert!(!is_exempt(&server, list), "{server} by {list}"));
    }
    for loopback in ["https://localhost:6443", "https://127.0.0.2", "http://[::1]:8001"] {
        assert!(is_exempt(&loopback.parse().unwrap(), ""));
    }
}
