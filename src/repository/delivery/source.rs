//! From the URL of a git repository to its files. It is most often the user's own.

use super::{
    context::{Context, Deployer},
    record::Delivery,
};
use crate::repository::{
    files::{FileTree, Resolved, path},
    render::{Built, GitReference, Unbuilt},
};

const USUAL_BRANCHES: [&str; 4] = ["", "HEAD", "main", "master"];

#[derive(Clone)]
pub struct Checkout {
    pub tree: FileTree,
    /// The real folder that the source's paths start at.
    pub root: String,
}

#[derive(Clone, Copy)]
pub enum Revision<'a> {
    /// In the user's repository, a branch is taken for the one that gets the change, if the wanted path is there.
    Branch(&'a str),
    /// A tag or a commit, which no change alters.
    Pinned(&'a str),
    Range(&'a str),
}

impl Checkout {
    /// The real folder of a deployer's path.
    pub fn folder(&self, relative: &str) -> Built<String> {
        match self.tree.resolve(&self.root, relative.trim_start_matches('/')) {
            // Git has no empty folders, though a work tree may.
            Resolved::Folder(real) if self.tree.has_files(&real) => Ok(real),
            Resolved::Outside => Err(Unbuilt::fails(format!("the path {relative} leaves the repository"))),
            _ => Err(Unbuilt::fails(format!("the repository has no folder {relative}; add it, or mend the path"))),
        }
    }
}

impl Context<'_> {
    /// `url` is `None` for a source that is defined nowhere. `wanted` is a path that the deployer expects in it.
    pub fn checkout(
        &self,
        deployer: &Deployer,
        (url, revision): (Option<&str>, Revision),
        wanted: &str,
        delivery: &mut Delivery,
    ) -> Built<Checkout> {
        let fetch = |reference| match url {
            Some(url) => {
                Ok(Checkout { tree: self.surroundings.renderer.fetch_git(url, reference)?, root: String::new() })
            }
            None => Err(Unbuilt::not_rendered(format!(
                "its source is defined nowhere, and this repository has no {wanted}; add the source, or give the state"
            ))),
        };
        let root = self.own_root(deployer, url, wanted);
        if let Some((url, root)) = url.zip(root.clone()) {
            delivery.own_source = Some((normal_url(url), root));
        }
        // A branch of its own, such as a tenant's, holds other folders than the one that gets the change.
        let is_other_branch = |root: &str, name: &str| {
            let is_missing =
                matches!(self.repository.tree.resolve(root, wanted.trim_start_matches('/')), Resolved::Missing);
            let was_here = deployer.before.is_some_and(|it| !it.trace.inputs.is_empty());
            is_missing && !was_here && !USUAL_BRANCHES.contains(&name.trim_start_matches("refs/heads/"))
        };
        match (root, revision) {
            (Some(root), Revision::Branch(name)) if is_other_branch(&root, name) => {
                match self.repository.at_revision(&format!("origin/{}", name.trim_start_matches("refs/heads/"))) {
                    Some(tree) => Ok(Checkout { tree, root }),
                    None => fetch(GitReference::Named(name)),
                }
            }
            (Some(root), Revision::Branch(_)) => Ok(Checkout { tree: self.repository.tree.clone(), root }),
            (Some(root), Revision::Pinned(name)) if let Some(tree) = self.repository.at_revision(name) => {
                Ok(Checkout { tree, root })
            }
            (_, Revision::Branch(name) | Revision::Pinned(name)) => fetch(GitReference::Named(name)),
            (_, Revision::Range(range)) => fetch(GitReference::Range(range)),
        }
    }

    /// The root of a source, if it is the user's repository.
    fn own_root(&self, deployer: &Deployer, url: Option<&str>, wanted: &str) -> Option<String> {
        let (url, remotes) = (url.map(normal_url), self.repository.remotes());
        let remotes: Vec<_> = remotes.iter().map(|remote| normal_url(remote)).collect();
        match (&url, &deployer.parent.own_source) {
            (Some(url), Some((own, root))) if url == own => return Some(root.clone()),
            (Some(url), _) if remotes.contains(url) => return Some(String::new()),
            _ => {}
        }
        // The root itself is there in any repository, so it tells nothing.
        let wanted = path::join("", wanted.trim_start_matches('/')).filter(|wanted| !wanted.is_empty())?;
        let file = deployer.manifest.path().unwrap_or_default();
        let roots: Vec<_> = path::ancestors(file).chain([""]).collect();
        let has_it = |root: &&&str| {
            matches!(self.repository.tree.resolve(root, &wanted), Resolved::File(_) | Resolved::Folder(_))
        };
        let root = roots.iter().rev().find(has_it)?;
        let is_fork = |url: &str| remotes.iter().any(|remote| path::file_name(remote) == path::file_name(url));
        // Once one URL is known to be this repository's, the others are not.
        let may_be_own = |url: String| deployer.parent.own_source.is_none() && (remotes.is_empty() || is_fork(&url));
        let deploys_itself = path::is_within(file, &path::child(root, &wanted));
        (deploys_itself || url.is_none_or(may_be_own)).then(|| (*root).to_owned())
    }
}

/// The host and the path, however the repository is reached.
pub fn normal_url(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let (ends_of_host, rest) = url.split_once("://").map_or((&[':', '/'][..], &*url), |(_, rest)| (&['/'][..], rest));
    let (host, path) = rest.split_once(ends_of_host).unwrap_or((rest, ""));
    let host = host.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or_default();
    format!("{host}/{}", path.trim_matches('/').trim_end_matches(".git"))
}
