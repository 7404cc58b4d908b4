//! Charts, git repositories and files from elsewhere. Only `--fetch` downloads them, with the user's own programs and
//! credentials; any later run finds them in the cache.

use std::{fs, path::Path, process::Command, sync::Arc};

use semver::{Version, VersionReq};
use serde_json::{Value, json};

use super::{
    complaint::in_one_line,
    output::{Built, Unbuilt},
    programs::{RunError, command, finish},
    renderer::Renderer,
};
use crate::repository::{
    files::{Blob, FileTree, WorkTree, fingerprint},
    yaml::{items, text},
};

const DOWNLOADS: &str = "downloads";
const CHECKOUTS: &str = "checkouts";
/// How helm says that a repository has answered, and lacks the chart.
const NO_SUCH_CHART: [&str; 5] =
    ["not found in ", "no chart version found", "no chart name found", "could not locate a version", ": not found"];

pub struct ChartReference<'a> {
    /// With `http`, `https` or `oci`.
    pub repository: &'a str,
    pub name: &'a str,
    /// A version, a range, or for OCI a digest. Empty for the newest.
    pub version: &'a str,
    pub is_plain_http: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum GitReference<'a> {
    /// A branch, a tag or a commit.
    Named(&'a str),
    /// The newest tag in a range of versions.
    Range(&'a str),
}

impl Renderer {
    /// The chart's archive.
    pub(super) fn fetch_chart(&self, chart: &ChartReference) -> Built<Arc<Blob>> {
        let ChartReference { repository, name, version, .. } = *chart;
        let what = format!("the chart {name} {version} of {}", in_one_line(repository, &[])).replace("  ", " ");
        let is_name = |text: &str| text.starts_with(char::is_alphanumeric) && !text.contains("..");
        if !["http://", "https://", "oci://"].iter().any(|scheme| repository.starts_with(scheme)) || !is_name(name) {
            return Err(Unbuilt::not_rendered(format!("{what} is in no HTTP or OCI repository; put it in this one")));
        }
        let is_fixed = Version::parse(version.trim_start_matches('v')).is_ok() || version.starts_with("sha256:");
        self.download(&[repository.trim_end_matches('/'), name, version], &what, is_fixed, |folder| {
            pull(chart, folder).map_err(|error| match &error {
                RunError::Refused(why) if NO_SUCH_CHART.iter().any(|words| why.contains(words)) => {
                    Unbuilt::fails(format!("{what} is not published; name a version that is"))
                }
                _ => cannot_fetch(&what, error),
            })
        })
    }

    /// The objects of a manifest on the web.
    pub(super) fn fetch_manifest(&self, url: &str) -> Built<Arc<Blob>> {
        let what = in_one_line(url, &[]);
        self.download(&[url], &what, false, |folder| {
            let kustomization = json!({"resources": [url]}).to_string();
            let written = fs::write(folder.join("kustomization.yaml"), kustomization).map_err(io_trouble);
            let build = || finish(command("kustomize").arg("build").arg(folder).env("GIT_ALLOW_PROTOCOL", ""));
            written.and_then(|()| build()).map_err(|error| cannot_fetch(&what, error))
        })
    }

    pub fn fetch_git(&self, url: &str, reference: GitReference) -> Built<FileTree> {
        let (GitReference::Named(name) | GitReference::Range(name)) = reference;
        let (key, what) =
            (fingerprint([url.as_bytes(), name.as_bytes()]), format!("{} at {name}", in_one_line(url, &[])));
        self.fetched_trees.get(&key, || {
            let kept = self.programs.cache.path(CHECKOUTS, &key);
            let is_commit = name.len() == 40 && name.bytes().all(|digit| digit.is_ascii_hexdigit());
            if self.may_fetch && !(is_commit && kept.as_ref().is_some_and(|folder| folder.exists())) {
                (self.announce)(&what);
                let fetch = || {
                    let scratch = self.programs.cache.scratch(CHECKOUTS).map_err(io_trouble)?;
                    check_out(url, reference, scratch.path())?;
                    let folder = scratch.path().with_file_name(&key);
                    fs::remove_dir_all(&folder).ok();
                    fs::rename(scratch.path(), folder).map_err(io_trouble)
                };
                fetch().map_err(|error| cannot_fetch(&what, error))?;
            }
            let root = kept.and_then(|folder| folder.canonicalize().ok()).ok_or_else(|| not_fetched(&what))?;
            Ok(FileTree::new(WorkTree::new(root), None))
        })
    }

    /// What `is_fixed` never changes, so it is downloaded once.
    fn download(
        &self,
        key: &[&str],
        what: &str,
        is_fixed: bool,
        download: impl FnOnce(&Path) -> Built<Vec<u8>>,
    ) -> Built<Arc<Blob>> {
        let (key, cache) = (fingerprint(key.iter().map(|part| part.as_bytes())), &self.programs.cache);
        self.fetched_files.get(&key, || match cache.path(DOWNLOADS, &key).and_then(|path| fs::read(path).ok()) {
            Some(bytes) if is_fixed || !self.may_fetch => Ok(Blob::new(bytes)),
            None if !self.may_fetch => Err(not_fetched(what)),
            _ => {
                (self.announce)(what);
                let trouble = |cause| cannot_fetch(what, io_trouble(cause));
                let bytes = download(cache.scratch(DOWNLOADS).map_err(trouble)?.path())?;
                cache.write(DOWNLOADS, &key, &bytes).map_err(trouble)?;
                Ok(Blob::new(bytes))
            }
        })
    }
}

fn not_fetched(what: &str) -> Unbuilt {
    Unbuilt {
        rule: "not-fetched",
        ..Unbuilt::not_rendered(format!("{what} has not been fetched; run once with --fetch"))
    }
}

fn cannot_fetch(what: &str, error: RunError) -> Unbuilt {
    let (RunError::Refused(why) | RunError::CannotRun(why)) = error;
    Unbuilt::not_rendered(format!("{what} cannot be fetched: {}", in_one_line(&why, &[])))
}

fn io_trouble(cause: std::io::Error) -> RunError {
    RunError::CannotRun(format!("the cache cannot be written: {cause}"))
}

fn pull(chart: &ChartReference, folder: &Path) -> Result<Vec<u8>, RunError> {
    let ChartReference { repository, name, version, is_plain_http } = *chart;
    let (repository, destination) = (repository.trim_end_matches('/'), folder.join("chart"));
    fs::create_dir(&destination).map_err(io_trouble)?;
    let helm = |arguments: &[&str]| {
        let mut helm = command("helm");
        helm.args(arguments).env("HELM_REPOSITORY_CACHE", folder).current_dir(&destination);
        helm
    };
    let (mut pull, is_digest) = (helm(&["pull"]), version.starts_with("sha256:"));
    pull.args((!version.is_empty() && !is_digest).then(|| format!("--version={version}")));
    if repository.starts_with("oci://") {
        let digest = if is_digest { format!("@{version}") } else { String::new() };
        pull.args(is_plain_http.then_some("--plain-http")).arg(format!("{repository}/{name}{digest}"));
    } else if let Some(added_as) = added_repository(helm(&["repo", "list", "--output=json"]), repository) {
        // Only then does helm use the credentials that the user has given it.
        finish(&mut helm(&["repo", "update", "--", &added_as]))?;
        pull.arg("--").arg(format!("{added_as}/{name}"));
    } else {
        pull.arg(format!("--repo={repository}")).arg(name);
    }
    finish(&mut pull)?;
    let archive = fs::read_dir(destination).map_err(io_trouble)?.flatten().next();
    fs::read(archive.ok_or(RunError::CannotRun("helm has written no archive".into()))?.path()).map_err(io_trouble)
}

fn added_repository(mut list: Command, url: &str) -> Option<String> {
    let added: Value = serde_json::from_slice(&finish(&mut list).ok()?).ok()?;
    items(&added).iter().find(|it| text(&it["url"]).trim_end_matches('/') == url).map(|it| text(&it["name"]).into())
}

fn check_out(url: &str, reference: GitReference, folder: &Path) -> Result<(), RunError> {
    let git = |arguments: &[&str]| {
        let mut git = command("git");
        git.args(["-c", "core.hooksPath=/dev/null"]).args(arguments).current_dir(folder);
        // A path, or a transport that runs a command, would reach into the user's machine.
        git.env("GIT_ALLOW_PROTOCOL", "http:https:ssh").env("GIT_TERMINAL_PROMPT", "0").env("GIT_LFS_SKIP_SMUDGE", "1");
        finish(git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE"))
    };
    git(&["init", "--quiet"])?;
    let name = match reference {
        GitReference::Named(name) => name.to_owned(),
        GitReference::Range(range) => {
            let listed = String::from_utf8_lossy(&git(&["ls-remote", "--tags", "--refs", "--", url])?).into_owned();
            let tags = listed.lines().filter_map(|line| Some(line.split_once("refs/tags/")?.1));
            newest_in(range, tags).ok_or(RunError::Refused("no tag is in that range".into()))?.to_owned()
        }
    };
    git(&["fetch", "--quiet", "--depth=1", "--", url, &name])?;
    git(&["checkout", "--quiet", "FETCH_HEAD"])?;
    fs::remove_dir_all(folder.join(".git")).map_err(io_trouble)
}

/// The tools write a range as npm does, with spaces between its bounds and `||` between alternatives.
fn newest_in<'t>(range: &str, tags: impl Iterator<Item = &'t str>) -> Option<&'t str> {
    let requirement = |alternative: &str| {
        let words = alternative.split([' ', ',']).filter(|word| !word.is_empty());
        let bounds = words.fold(String::new(), |bounds, word| {
            let is_after_operator = bounds.ends_with(['<', '>', '=', '~', '^']);
            let is_exact = !is_after_operator && Version::parse(word.trim_start_matches('v')).is_ok();
            let separator = if bounds.is_empty() || is_after_operator { "" } else { "," };
            format!("{bounds}{separator}{}{}", if is_exact { "=" } else { "" }, word.replacen('v', "", 1))
        });
        VersionReq::parse(&bounds).ok()
    };
    let alternatives: Vec<_> = range.split("||").filter_map(requirement).collect();
    let versions = tags.filter_map(|tag| Some((Version::parse(tag.trim_start_matches('v')).ok()?, tag)));
    versions.filter(|(version, _)| alternatives.iter().any(|it| it.matches(version))).max().map(|(_, tag)| tag)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_newest_tag_in_a_range_is_chosen() {
        let tags = ["v1.2.0", "1.10.1", "v2.0.0-rc.1", "v2.1.0", "nightly"];
        for (range, tag) in [
            (">=1.0.0 <2.0.0", Some("1.10.1")),
            (">= v1.0.0, < 1.3", Some("v1.2.0")),
            ("1.2.x || 3.x", Some("v1.2.0")),
            ("1.2.0", Some("v1.2.0")),
            ("*", Some("v2.1.0")),
            ("^3", None),
        ] {
            assert_eq!(super::newest_in(range, tags.into_iter()), tag, "{range}");
        }
    }
}
