//! URLs as the API server splits them. URL libraries follow WHATWG or RFC 3986, and both draw the line elsewhere.

use std::net::Ipv6Addr;

/// The parts of a URL, still percent-encoded. A missing part is empty.
#[derive(Default)]
pub struct Url<'a> {
    /// In the letter case that it was written in.
    pub scheme: &'a str,
    pub user: Option<&'a str>,
    /// With its port.
    pub host: &'a str,
    pub path: &'a str,
    pub query: &'a str,
    pub fragment: &'a str,
}

impl<'a> Url<'a> {
    /// Reads an absolute or a relative URL.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        Self::with_fragment(text, fragment)
    }

    fn with_fragment(text: &'a str, fragment: &'a str) -> Option<Self> {
        if text.bytes().any(|byte| byte.is_ascii_control()) || !Url::is_well_escaped(fragment) {
            return None;
        }
        let (text, query) = text.split_once('?').unwrap_or((text, ""));
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let mut url = Self { scheme, query, fragment, ..Self::default() };
        match rest.strip_prefix("//").filter(|rest| !(scheme.is_empty() && rest.starts_with('/'))) {
            Some(rest) => {
                let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                (url.user, url.host) =
                    authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
                url.path = path;
            }
            // An opaque URL, such as `mailto:name`.
            None if !scheme.is_empty() && !rest.starts_with('/') => {}
            None if rest.split('/').next().is_some_and(|first| first.contains(':')) => return None,
            None => url.path = rest,
        }
        (url.user.is_none_or(is_user) && is_host(url.host) && Url::is_well_escaped(url.path)).then_some(url)
    }

    /// Whether the text could follow `GET`: it is absolute or starts with '/'. A '#' starts no fragment there.
    pub fn is_request_target(text: &str) -> bool {
        // Without a scheme it is all path, even after "//".
        let text = if text.starts_with("//") { &text.replacen("//", "/.", 1) } else { text };
        text == "*" || Url::with_fragment(text, "").is_some_and(|url| !url.scheme.is_empty() || text.starts_with('/'))
    }

    pub fn is_well_escaped(text: &str) -> bool {
        escapes(text).all(|byte| byte.is_some())
    }
}

fn is_made_of(text: &str, punctuation: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii_alphanumeric() || punctuation.contains(letter))
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic()) && is_made_of(text, "+-.")
}

fn is_user(text: &str) -> bool {
    is_made_of(text, "-._:~!$&'()*+,;=%@") && Url::is_well_escaped(text)
}

fn is_host(text: &str) -> bool {
    let is_port = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let Some((_, bracketed)) = text.rsplit_once('[') else {
        return text.rsplit_once(':').is_none_or(|(_, port)| is_port(port)) && is_host_name(text);
    };
    bracketed.rsplit_once(']').is_some_and(|(address, port)| {
        let (address, zone) =
            address.split_once("%25").map_or((address, None), |(address, zone)| (address, Some(zone)));
        address.parse::<Ipv6Addr>().is_ok()
            && zone.is_none_or(|zone| !zone.is_empty() && is_host_name(zone))
            && (port.is_empty() || port.strip_prefix(':').is_some_and(is_port))
    })
}

/// Only '%' itself and bytes beyond ASCII may be escaped here.
fn is_host_name(text: &str) -> bool {
    text.split(|letter: char| !letter.is_ascii()).all(|ascii| is_made_of(ascii, "-._~!$&'()*+,;=:]<>\"%"))
        && escapes(text).all(|byte| byte.is_some_and(|byte| byte == b'%' || !byte.is_ascii()))
}

/// The byte that each '%' stands for, if two hexadecimal digits follow it.
fn escapes(text: &str) -> impl Iterator<Item = Option<u8>> {
    text.split('%').skip(1).map(|rest| u8::from_str_radix(rest.get(..2).filter(|hex| !hex.starts_with('+'))?, 16).ok())
}
