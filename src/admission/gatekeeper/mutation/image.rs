//! AssignImage: replaces some parts of an image's reference.

use std::sync::LazyLock;

use regex::bytes::RegexSet;

use crate::{
    field::{Errors, Path::Root},
    manifest::{Node, dotted::at},
};

/// For each part its parameter, its form, and how to mend it.
const PARTS: [(&str, &str, &str); 3] = [
    (
        "assignDomain",
        r"(localhost|\w[\w-]*\.[\w.-]*\w)(:\d+)?",
        "give a host with a dot in it, or localhost, and no slash",
    ),
    (
        "assignPath",
        r"[a-z0-9]+(([._/]|__|-+)[a-z0-9]+)*",
        "give a repository's path in lower case, such as \"team/app\"",
    ),
    (
        "assignTag",
        r":\w[\w.-]{0,127}|@[[:alpha:]][[:alnum:]]*([-_+.][[:alpha:]][[:alnum:]]*)*:[[:xdigit:]]{32,}",
        "give a tag after a ':', or a digest after an '@'",
    ),
];

static FORMS: LazyLock<RegexSet> =
    LazyLock::new(|| RegexSet::new(PARTS.map(|(_, form, _)| format!("(?-u)^(?:{form})$"))).unwrap_or_default());

/// The domain, the path, and the tag or digest with its mark. An empty one is left as it is.
pub struct ImageParts([String; 3]);

impl ImageParts {
    pub fn read(mutator: &Node, e: &mut Errors) -> Self {
        let parameters = Root("spec.parameters");
        let parts = PARTS.map(|(key, ..)| at(mutator, "spec.parameters").map_or("", |it| it.text_of(key)));
        for (place, (part, (key, _, mend))) in parts.into_iter().zip(PARTS).enumerate() {
            if !part.is_empty() && !FORMS.matches(part.as_bytes()).iter().any(|form| form == place) {
                e.invalid(parameters.field(key), part, mend);
            }
        }
        match parts {
            ["", "", ""] => e.required(parameters, "give assignDomain, assignPath or assignTag"),
            ["", path, _] if !split(path)[0].is_empty() => {
                e.invalid(
                    parameters.field("assignPath"),
                    path,
                    "its start would be read as a domain; give assignDomain",
                );
            }
            _ => {}
        }
        Self(parts.map(str::to_owned))
    }

    pub fn applied_to(&self, image: &str) -> String {
        let old = split(image);
        let [domain, path, tag] =
            [0, 1, 2].map(|place| Some(&*self.0[place]).filter(|new| !new.is_empty()).unwrap_or(old[place]));
        format!("{domain}{}{path}{tag}", if domain.is_empty() { "" } else { "/" })
    }
}

fn split(image: &str) -> [&str; 3] {
    let is_domain = |(start, _): &(&str, &str)| *start == "localhost" || start.contains(['.', ':']);
    let (domain, rest) = image.split_once('/').filter(is_domain).unwrap_or(("", image));
    let (path, tag) = rest.split_at(rest.find([':', '@']).unwrap_or(rest.len()));
    [domain, path, tag]
}
