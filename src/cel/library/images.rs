//! Kyverno's image references. It reads them more loosely than a kubelet does, and fills in Docker Hub's defaults.

use super::prelude::*;

pub const IMAGE_NAME: &str = "kyverno.image";
const IMAGE: Type = Type::Opaque(IMAGE_NAME);
const MALFORMED: Failure = Failure::error("an image reference is malformed");
const DOCKER_HUB: &str = "index.docker.io";

/// It has a tag, a digest or both.
struct Image<'a> {
    registry: &'a str,
    path: &'a str,
    tag: &'a str,
    digest: &'a str,
}

pub fn overloads() -> Vec<Overload> {
    let parse = |name| {
        function(name, [Str], IMAGE).runs(|call| match call.value(0)? {
            Value::String(text) if Image::parse(text).is_some() => Ok(Value::Image(text.clone())),
            _ => Err(MALFORMED),
        })
    };
    let part = |name, part: fn(Image) -> String| {
        method(name, [IMAGE], Str).runs(move |call| call.meter.text(part(image(&call)?)))
    };
    vec![
        parse("image"),
        parse("parseImageReference"),
        function("isImage", [Str], Bool).runs(|call| Ok(Image::parse(call.text(0)?).is_some().into())),
        method("containsDigest", [IMAGE], Bool).runs(|call| Ok((!image(&call)?.digest.is_empty()).into())),
        part("registry", |image| image.registry.into()),
        part("repository", |Image { registry, path, .. }| {
            if registry == DOCKER_HUB && !path.contains('/') { format!("library/{path}") } else { path.into() }
        }),
        part("identifier", |Image { tag, digest, .. }| {
            [tag, digest].join(if tag.is_empty() || digest.is_empty() { "" } else { "@" })
        }),
        part("tag", |image| image.tag.into()),
        part("digest", |image| image.digest.into()),
    ]
}

fn image<'c>(call: &Arguments<'c, '_>) -> Outcome<Image<'c>> {
    Image::parse(call.image(0)?).ok_or(MALFORMED)
}

impl<'a> Image<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let Some((name, digest)) = text.split_once('@') else { return Self::tagged(text) };
        let hash = digest.strip_prefix("sha256:")?;
        let is_hash = hash.len() == 64 && hash.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        let image = Self::tagged(name).filter(|_| is_hash)?;
        let has_tag = name.rsplit('/').next().is_some_and(|last| last.contains(':'));
        Some(Self { tag: if has_tag { image.tag } else { "" }, digest, ..image })
    }

    fn tagged(text: &'a str) -> Option<Self> {
        let (name, tag) = text.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((text, "latest"));
        let (registry, path) = match name.split_once('/') {
            Some(("docker.io", path)) => (DOCKER_HUB, path),
            Some((host, path)) if host == "localhost" || host.contains(['.', ':']) => (host, path),
            _ => (DOCKER_HUB, name),
        };
        let is_made_of = |text: &str, most, others: &[u8]| {
            (1..=most).contains(&text.len())
                && text.bytes().all(|it| it.is_ascii_alphanumeric() || others.contains(&it))
        };
        let port = registry.rsplit_once(':').map_or("", |(_, port)| port);
        let is_well_formed = is_made_of(tag, 128, b"_-.")
            && path.len() > 1
            && is_made_of(path, 255, b"_-./")
            && !path.contains(char::is_uppercase)
            && is_made_of(registry, usize::MAX, b"-._~!$&'()*+,;=:[]<>\"")
            && (port.ends_with(']') || port.bytes().all(|byte| byte.is_ascii_digit()));
        is_well_formed.then_some(Self { registry, path, tag, digest: "" })
    }
}
