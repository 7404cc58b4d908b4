//! The commit that is deployed now.

use std::env;

use super::files::Git;

/// In which CI systems name the branch that a change is for: GitHub and Gitea, GitLab, Bitbucket, Azure, Buildkite,
/// Jenkins, Woodpecker and Drone.
const TARGET_VARIABLES: [&str; 8] = [
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "SYSTEM_PULLREQUEST_TARGETBRANCH",
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    "CHANGE_TARGET",
    "CI_COMMIT_TARGET_BRANCH",
    "DRONE_TARGET_BRANCH",
];
const MEND: &str = "fetch the history, as with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'` or \
    `fetch-depth: 0`, or name the deployed commit with --base, or pass --base none";

#[derive(Clone, Default)]
pub enum BaseChoice {
    /// The merge base with the branch that the change is for.
    #[default]
    Automatic,
    Revision(String),
    None,
}

pub struct Base {
    pub commit: String,
    /// For the summary.
    pub description: String,
}

impl From<&str> for BaseChoice {
    fn from(text: &str) -> Self {
        if text == "none" { Self::None } else { Self::Revision(text.to_owned()) }
    }
}

impl BaseChoice {
    /// `None` where no branch is known that the change could be for.
    pub fn resolve(&self, git: Option<&Git>) -> Result<Option<Base>, String> {
        match (self, git) {
            (Self::None, _) | (Self::Automatic, None) => Ok(None),
            (Self::Revision(_), None) => Err("--base needs a git repository; use --old for a folder".into()),
            (Self::Revision(revision), Some(git)) => match git.commit_of(revision) {
                Some(commit) => Ok(Some(Base { description: format!("{commit:.7} ({revision})"), commit })),
                None => Err(format!("--base {revision}: this clone has no such commit; fetch it")),
            },
            (Self::Automatic, Some(git)) => merge_base(git),
        }
    }
}

fn merge_base(git: &Git) -> Result<Option<Base>, String> {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let target = TARGET_VARIABLES.into_iter().find_map(variable);
    let target = target.as_deref().map(|branch| branch.trim_start_matches("refs/heads/"));
    let is_shallow = match (git.ask(&["rev-parse", "--is-shallow-repository"]), target) {
        (Ok(answer), _) => answer == "true",
        (Err(why), None) if why.contains("not a git repository") => return Ok(None),
        (Err(why), _) => return Err(format!("the base cannot be found: {why}; mend that, or pass --base none")),
    };
    let mut remotes: Vec<_> = git.remotes().into_iter().map(|(name, _)| name).collect();
    // In a fork, a change is for the upstream.
    remotes.sort_by_key(|name| ["upstream", "origin"].iter().position(|it| it == name).unwrap_or(usize::MAX));
    let default = variable("CI_DEFAULT_BRANCH");
    let branches: Vec<_> = target
        .map_or_else(|| default.as_deref().into_iter().chain(["HEAD", "main", "master"]).collect(), |it| vec![it]);
    let of_remotes =
        remotes.iter().flat_map(|remote| branches.iter().map(move |branch| format!("refs/remotes/{remote}/{branch}")));
    let mut references = of_remotes.chain(target.map(|branch| format!("refs/heads/{branch}")));
    let Some((reference, tip)) = references.find_map(|name| git.commit_of(&name).map(|tip| (name, tip))) else {
        let is_tag = variable("CI_COMMIT_TAG").is_some() || variable("GITHUB_REF_TYPE").is_some_and(|it| it == "tag");
        return match target {
            Some(target) => Err(format!("the change is for {target}, which this clone lacks; {MEND}")),
            None if is_shallow && !remotes.is_empty() && !is_tag => {
                Err(format!("this shallow clone lacks the default branch; {MEND}"))
            }
            None => Ok(None),
        };
    };
    let branch = git.ask(&["rev-parse", "--abbrev-ref", &reference]).unwrap_or(reference);
    // CI checks out a merge into the target. A shallow clone hides its parents from `merge-base`, but it names them.
    let is_parent = || {
        git.ask(&["cat-file", "commit", "HEAD"])
            .is_ok_and(|it| it.lines().any(|line| line.strip_prefix("parent ") == Some(&tip)))
    };
    match git.ask(&["merge-base", "HEAD", &tip]).ok().or_else(|| is_parent().then(|| tip.clone())) {
        Some(commit) => Ok(Some(Base { description: format!("{commit:.7} (the merge base with {branch})"), commit })),
        None if is_shallow => Err(format!("this shallow clone lacks the merge base with {branch}; {MEND}")),
        None => Ok(None),
    }
}
