//! The URL library.

use std::{borrow::Cow, collections::BTreeMap};

use percent_encoding::{percent_decode_str, percent_encode_byte};

use super::prelude::*;
use crate::{
    cel::run::{Entries, Key},
    field::Url,
};

pub const URL_NAME: &str = "kubernetes.URL";
const URL: Type = Type::Opaque(URL_NAME);
const MALFORMED: Failure = Failure::error("a URL is malformed, or is neither absolute nor a path from the root");

pub fn overloads() -> Vec<Overload> {
    let part = |name, growth, part: fn(Url) -> Cow<str>| {
        method(name, [URL], Str)
            .costs(Cost::UrlPart(growth))
            .runs(move |mut call| parts(&mut call).and_then(|url| call.meter.text(part(url))))
    };
    vec![
        function("isURL", [Str], Bool).runs(|call| Ok(Url::is_request_target(call.text(0)?).into())),
        function("url", [Str], URL).costs(Cost::Url).runs(|call| match call.value(0)? {
            Value::String(text) if Url::is_request_target(text) && Url::parse(text).is_some() => {
                Ok(Value::Url(text.clone()))
            }
            _ => Err(MALFORMED),
        }),
        part("getScheme", 1, |url| url.scheme.to_ascii_lowercase().into()),
        part("getHost", 1, |url| percent_decode_str(url.host).decode_utf8_lossy()),
        part("getHostname", 1, |url| percent_decode_str(host_and_port(url.host).0).decode_utf8_lossy()),
        part("getPort", 1, |url| host_and_port(url.host).1.into()),
        part("getEscapedPath", 3, |url| escaped(url.path)),
        method("getQuery", [URL], map(Str, list(Str))).costs(Cost::UrlPart(1)).runs(query),
    ]
}

fn parts<'c>(call: &mut Arguments<'c, '_>) -> Outcome<Url<'c>> {
    let text = call.url(0)?;
    call.meter.work(text.len() / 4)?;
    Url::parse(text).ok_or(MALFORMED)
}

fn host_and_port(host: &str) -> (&str, &str) {
    let (name, port) = host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).unwrap_or((host, ""));
    (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
}

/// A path stays as it was written, unless something in it must be escaped.
fn escaped(path: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.~$&+,/:;=@".contains(&byte);
    if path.bytes().all(|byte| is_plain(byte) || b"!'()*[]%".contains(&byte)) {
        return path.into();
    }
    let mut text = String::new();
    for byte in percent_decode_str(path) {
        if is_plain(byte) { text.push(byte.into()) } else { text.push_str(percent_encode_byte(byte)) }
    }
    text.into()
}

fn query<'a>(mut call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let query = parts(&mut call)?.query;
    call.meter.allocate_values(query.len())?;
    let pairs = query.split('&').filter(|pair| !pair.contains(';') && Url::is_well_escaped(pair));
    let mut values = BTreeMap::<_, Vec<_>>::new();
    for (name, value) in pairs.flat_map(|pair| form_urlencoded::parse(pair.as_bytes()).into_owned()) {
        values.entry(name).or_default().push(value.into());
    }
    Ok(values.into_iter().map(|(name, values)| (Key(name.into()), values.into())).collect::<Entries>().into())
}
