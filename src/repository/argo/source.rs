//! One source of an Application, and what all its renderers need.

use globset::{GlobBuilder, GlobMatcher};
use serde_json::Value;

use crate::{
    cluster::ObjectKey,
    repository::{
        delivery::{Checkout, Context, Delivery, Deployer, Lookup, Revision, data_of},
        render::Built,
        yaml::{text, text_or},
    },
};

/// What no commit has, where a template may want one's id.
const SOME_COMMIT: &str = "0a1b2c3d4e5f60718293a4b5c6d7e8f901234567";

pub struct AppSource<'a> {
    pub context: &'a Context<'a>,
    pub deployer: &'a Deployer<'a>,
    /// With the overrides in its folder.
    pub fields: Value,
    /// Its path in the Application.
    pub at: crate::field::FieldPath,
}

impl AppSource<'_> {
    /// `wanted` is a path that the Application expects in it.
    pub fn checkout(&self, fields: &Value, wanted: &str, delivery: &mut Delivery) -> Built<Checkout> {
        let location = (Some(text(&fields["repoURL"])), revision(self.context, text(&fields["targetRevision"])));
        self.context.checkout(self.deployer, location, wanted, delivery)
    }

    /// Fills in the build environment. Any other variable is empty, and `$$` is a dollar.
    pub fn expand(&self, text_with_variables: &str) -> String {
        let mut pieces = text_with_variables.split("$$").map(|piece| {
            let mut parts = piece.split('$');
            let start = parts.next().unwrap_or_default().to_owned();
            parts.fold(start, |done, part| {
                let bare_end = part.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
                match part.strip_prefix('{').and_then(|inner| inner.split_once('}')) {
                    Some((name, rest)) => done + &self.variable(name) + rest,
                    None if bare_end == Some(0) || part.is_empty() => done + "$" + part,
                    None => {
                        done + &self.variable(&part[..bare_end.unwrap_or(part.len())])
                            + &part[bare_end.unwrap_or(part.len())..]
                    }
                }
            })
        });
        let first = pieces.next().unwrap_or_default();
        pieces.fold(first, |done, piece| done + "$" + &piece)
    }

    fn variable(&self, name: &str) -> String {
        let (spec, source) = (self.deployer.spec(), &self.fields);
        let revision = if source["chart"].is_string() { text(&source["targetRevision"]) } else { SOME_COMMIT };
        match name.strip_prefix("ARGOCD_APP_").unwrap_or_default() {
            "NAME" => self.deployer.name(),
            "NAMESPACE" => text(&spec["destination"]["namespace"]),
            "PROJECT_NAME" => text_or(&spec["project"], "default"),
            "REVISION" => revision,
            "REVISION_SHORT" => revision.get(..7).unwrap_or(revision),
            "REVISION_SHORT_8" => revision.get(..8).unwrap_or(revision),
            "SOURCE_PATH" => text(&source["path"]),
            "SOURCE_REPO_URL" => text(&source["repoURL"]),
            "SOURCE_TARGET_REVISION" => text(&source["targetRevision"]),
            _ => "",
        }
        .to_owned()
    }
}

/// A name may be a branch's or a tag's.
pub fn revision<'r>(context: &Context, name: &'r str) -> Revision<'r> {
    let is_commit = name.len() >= 7 && name.bytes().all(|digit| digit.is_ascii_hexdigit());
    let is_version = || semver::Version::parse(name.trim_start_matches('v')).is_ok();
    let is_tag = || context.repository.at_revision(&format!("refs/tags/{name}")).is_some();
    match name {
        "" | "HEAD" => Revision::Branch("HEAD"),
        _ if name.contains(['*', '<', '>', '^', '~']) => Revision::Range(name),
        _ if is_commit || name.starts_with("refs/tags/") || is_version() || is_tag() => Revision::Pinned(name),
        _ => Revision::Branch(name),
    }
}

/// An entry of `argocd-cm`: `None` if that is not known, and empty if it lacks the key.
pub fn setting(context: &Context, deployer: &Deployer, key: &str) -> Option<String> {
    let name = ObjectKey { group: "", kind: "ConfigMap", namespace: deployer.namespace(), name: "argocd-cm" };
    match context.inventory.find(name, deployer.manifest.path().unwrap_or_default()) {
        Lookup::Found(settings) => Some(data_of(&settings).remove(key).flatten().unwrap_or_default()),
        _ => None,
    }
}

/// In Argo CD's patterns a `*` matches slashes too.
pub fn pattern(glob: &str) -> Option<GlobMatcher> {
    Some(GlobBuilder::new(&glob.replace("**", "*")).literal_separator(false).build().ok()?.compile_matcher())
}

pub fn matches(glob: &str, text: &str) -> bool {
    glob == "*"
        || glob == text
        || (glob.contains(['*', '?', '[', '{']) && pattern(glob).is_some_and(|it| it.is_match(text)))
}
