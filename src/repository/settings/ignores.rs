//! Findings that a repository has accepted, each for a reason.

use std::path::Path;

use globset::{Glob, GlobMatcher};

use super::reader::Reader;
use crate::{
    engine::Verdict,
    field::{Position, codes},
    manifest::Node,
};

pub const UNUSED_IGNORE: &str = "unused-ignore";
const KEYS: [&str; 10] = ["code", "plugin", "rule", "cluster", "kind", "namespace", "name", "path", "field", "reason"];

/// A finding is ignored if it has all that is given here.
pub struct Ignore {
    code: Option<String>,
    plugin: Option<String>,
    kind: Option<String>,
    rule: Option<GlobMatcher>,
    cluster: Option<GlobMatcher>,
    namespace: Option<GlobMatcher>,
    name: Option<GlobMatcher>,
    path: Option<GlobMatcher>,
    field: Option<GlobMatcher>,
    pub position: Option<Position>,
}

/// What an ignore can tell of an error or a warning.
pub struct Finding<'a> {
    pub code: &'a str,
    pub plugin: &'a str,
    pub rule: &'a str,
    pub field: &'a str,
}

impl Ignore {
    pub(super) fn read(node: &Node<'static>, reader: &Reader) -> Result<Self, String> {
        let entries = reader.entries(Some(node), Some(&KEYS))?;
        if let Some(entry) = entries.iter().find(|entry| entry.node.as_str().is_none()) {
            return Err(reader.fault(&entry.node, entry.node.type_mismatch("a string")));
        }
        if node.text_of("reason").trim().is_empty() {
            return Err(reader.fault(node, "give each ignore a `reason`"));
        }
        if entries.len() == 1 {
            return Err(reader
                .fault(node, format_args!("say what to ignore, by any of: {}", KEYS[..KEYS.len() - 1].join(", "))));
        }
        if let Some(code) = node.get("code").filter(|_| codes::find(node.text_of("code")).is_none()) {
            return Err(reader.fault(code, "no error or warning has this code"));
        }
        let text = |key| node.get(key).and_then(Node::as_str).map(str::to_owned);
        let glob = |key, pattern: fn(String) -> String| {
            let glob = text(key).map(|text| Glob::new(&pattern(text))).transpose();
            let fault = |error| reader.fault(node.get(key).unwrap_or(node), error);
            glob.map(|glob| glob.map(|glob| glob.compile_matcher())).map_err(fault)
        };
        Ok(Self {
            code: text("code"),
            plugin: text("plugin"),
            kind: text("kind"),
            rule: glob("rule", |name| name)?,
            cluster: glob("cluster", |name| name)?,
            namespace: glob("namespace", |name| name)?,
            name: glob("name", |name| name)?,
            path: glob("path", |path| path.trim_start_matches("./").trim_end_matches('/').to_owned())?,
            // Brackets are an index here, and a field stands for those inside it too.
            field: glob("field", |field| format!("{}[.[]*", globset::escape(&field).replace("[*]", "*")))?,
            position: reader.position(node),
        })
    }

    /// `paths` are the files of the object and of its findings, from the settings' folder.
    pub fn is_about(&self, Verdict { object, cluster, .. }: &Verdict, paths: &[impl AsRef<Path>]) -> bool {
        let mut folders = paths.iter().flat_map(|path| path.as_ref().ancestors());
        self.kind.as_ref().is_none_or(|kind| kind.eq_ignore_ascii_case(&object.kind))
            && matches(&self.cluster, cluster)
            && matches(&self.namespace, &object.namespace)
            && matches(&self.name, &object.name)
            && self.path.as_ref().is_none_or(|glob| folders.any(|path| glob.is_match(path)))
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        self.code.as_ref().is_none_or(|own| own == finding.code)
            && self.plugin.as_ref().is_none_or(|own| own == finding.plugin)
            && matches(&self.rule, finding.rule)
            && matches(&self.field, &format!("{}.", finding.field))
    }
}

fn matches(glob: &Option<GlobMatcher>, text: &str) -> bool {
    glob.as_ref().is_none_or(|glob| glob.is_match(text))
}
