//! The resources of a kustomization that are elsewhere.

use crate::repository::files::path::is_manifest_name;

#[derive(Debug, PartialEq)]
pub enum Remote<'a> {
    Manifest(&'a str),
    Folder { url: String, reference: &'a str, path: &'a str },
}

impl<'a> Remote<'a> {
    pub fn parse(resource: &'a str) -> Option<Self> {
        let (location, query) = resource.trim_start_matches("git::").split_once('?').unwrap_or((resource, ""));
        let location = location.trim_start_matches("git::");
        if location.starts_with("http") && location.contains("://") && is_manifest_name(location) {
            return Some(Self::Manifest(resource));
        }
        let (scheme, host_end) = match location.split_once("://") {
            Some((scheme, rest)) => ("", scheme.len() + 3 + rest.find('/')?),
            None if location.starts_with("git@") => ("", location.find([':', '/'])?),
            None if location.starts_with("github.com/") => ("https://", location.find('/')?),
            None => return None,
        };
        let (host, rest) = location.split_at(host_end + 1);
        let after = |mark: &str| rest.find(mark).map(|at| at + mark.len());
        let nth_slash = |from: usize, n| rest[from..].match_indices('/').nth(n).map_or(rest.len(), |(at, _)| from + at);
        let end =
            after("_git/").map(|from| nth_slash(from, 0)).or(rest.find("//")).or(after(".git/").map(|end| end - 1));
        let (repository, path) = rest.split_at(end.unwrap_or_else(|| nth_slash(0, 1)));
        let reference = query.split('&').find_map(|pair| pair.strip_prefix("ref=").or(pair.strip_prefix("version=")));
        let url = [scheme, host, repository].concat();
        Some(Self::Folder { url, reference: reference.unwrap_or("HEAD"), path: path.trim_matches('/') })
    }
}

#[cfg(test)]
mod tests {
    use super::Remote;

    #[test]
    fn a_resource_is_split_into_repository_path_and_reference() {
        for (resource, url, path, reference) in [
            ("github.com/a/b/c/d?ref=v1", "https://github.com/a/b", "c/d", "v1"),
            ("https://example.com/a/b/c//d?timeout=1&ref=main", "https://example.com/a/b/c", "d", "main"),
            ("git@example.com:a/b/c.git/d", "git@example.com:a/b/c.git", "d", "HEAD"),
            ("ssh://git@example.com/a/b", "ssh://git@example.com/a/b", "", "HEAD"),
        ] {
            assert_eq!(Remote::parse(resource), Some(Remote::Folder { url: url.into(), reference, path }));
        }
        assert_eq!(Remote::parse("https://example.com/a.yaml"), Some(Remote::Manifest("https://example.com/a.yaml")));
        assert_eq!(Remote::parse("../base"), None);
    }
}
