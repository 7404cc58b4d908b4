//! References to container images, such as `registry.example.com:5000/team/app:1.2@sha256:...`.

const MAX_PATH_BYTES: usize = 255;
const MAX_TAG_BYTES: usize = 128;
/// Where Docker Hub keeps an image whose path has one part.
const OFFICIAL_PREFIX: &str = "library/";

/// What a well-formed reference pins.
pub struct Reference<'a> {
    name: &'a str,
    pub tag: Option<&'a str>,
    pub digest: Option<&'a str>,
}

impl<'a> Reference<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (rest, digest) = text.split_once('@').map_or((text, None), |(rest, digest)| (rest, Some(digest)));
        let (name, tag) = match rest.rsplit_once(':') {
            Some((name, tag)) if !tag.contains('/') => (name, Some(tag)),
            _ => (rest, None),
        };
        let is_image_id = is_hex(text, 64);
        let is_well_formed = !is_image_id && is_name(name) && tag.is_none_or(is_tag) && digest.is_none_or(is_digest);
        is_well_formed.then_some(Self { name, tag, digest })
    }

    /// Whether it spells out its registry and its whole path, so that a runtime adds nothing.
    pub fn is_canonical(&self) -> bool {
        match self.name.split_once('/') {
            None | Some(("index.docker.io", _)) => false,
            Some(("docker.io", path)) => path.contains('/'),
            Some((first, _)) => names_a_host(first),
        }
    }
}

/// `Always` for an image that follows `latest`. A malformed reference follows nothing.
pub fn default_pull_policy(image: &str) -> &'static str {
    match Reference::parse(image) {
        Some(Reference { tag: Some("latest"), .. } | Reference { tag: None, digest: None, .. }) => "Always",
        _ => "IfNotPresent",
    }
}

fn names_a_host(first: &str) -> bool {
    first == "localhost" || first.contains(|c: char| c.is_uppercase() || ".:".contains(c))
}

fn is_name(name: &str) -> bool {
    let (is_on_hub, path) = match name.split_once('/') {
        Some(("docker.io" | "index.docker.io", path)) => (true, path),
        Some((first, path)) if names_a_host(first) && is_registry(first) => (false, path),
        _ => (true, name),
    };
    let implied = if is_on_hub && !path.contains('/') { OFFICIAL_PREFIX.len() } else { 0 };
    implied + path.len() <= MAX_PATH_BYTES && path.split('/').all(is_path_part)
}

fn is_registry(text: &str) -> bool {
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let host = text.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(text, |(host, _)| host);
    match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => !address.is_empty() && address.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b':'),
        None => host.split('.').all(|label| is_joined(label, |c| c.is_ascii_alphanumeric(), is_dashes)),
    }
}

fn is_path_part(part: &str) -> bool {
    let is_separator = |text: &str| matches!(text, "." | "_" | "__") || is_dashes(text);
    is_joined(part, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), is_separator)
}

/// Words of `is_letter`, with only separators between them.
fn is_joined(text: &str, is_letter: fn(char) -> bool, is_separator: fn(&str) -> bool) -> bool {
    text.starts_with(is_letter) && text.ends_with(is_letter) && text.split(is_letter).all(is_separator)
}

fn is_dashes(text: &str) -> bool {
    text.bytes().all(|byte| byte == b'-')
}

fn is_tag(tag: &str) -> bool {
    (1..=MAX_TAG_BYTES).contains(&tag.len())
        && !tag.starts_with(['.', '-'])
        && tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

fn is_digest(digest: &str) -> bool {
    match digest.split_once(':') {
        Some(("sha256", hash)) => is_hex(hash, 64),
        Some(("sha384", hash)) => is_hex(hash, 96),
        Some(("sha512", hash)) => is_hex(hash, 128),
        _ => false,
    }
}

fn is_hex(text: &str, len: usize) -> bool {
    text.len() == len && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
