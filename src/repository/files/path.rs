//! Paths inside a repository. They start at its root, which is the empty path, and have `/` on every system.

const MANIFEST_EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// Without `.` and `..`. `None` if it is absolute or leaves the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') || (cfg!(windows) && relative.contains(['\\', ':'])) {
        return None;
    }
    let mut steps = Vec::new();
    for step in folder.split('/').chain(relative.split('/')) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop()?,
            name => steps.push(name),
        }
    }
    Some(steps.join("/"))
}

/// For a `name` that is known to be clean.
pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { [folder, name].concat() } else { format!("{folder}/{name}") }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders above a path, from the nearest to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path))).skip(1)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub fn is_manifest_name(path: &str) -> bool {
    // `.#` starts an editor's lock.
    MANIFEST_EXTENSIONS.iter().any(|known| extension(path).eq_ignore_ascii_case(known))
        && !file_name(path).starts_with(".#")
}

/// The rest of a path that is `folder` or lies in it.
pub fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn is_within(path: &str, folder: &str) -> bool {
    below(path, folder).is_some()
}

/// How many folders two paths have in common.
pub fn shared_depth(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b && !a.is_empty()).count()
}

/// The way from a folder to a path.
pub fn relative(from: &str, to: &str) -> String {
    let (shared, is_step) = (shared_depth(from, to), |step: &&str| !step.is_empty());
    let up = from.split('/').filter(is_step).skip(shared).map(|_| "..");
    up.chain(to.split('/').filter(is_step).skip(shared)).collect::<Vec<_>>().join("/")
}
