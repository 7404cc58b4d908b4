//! Which of a repository's roots the given state belongs to.

use super::{
    group::Standing,
    roots::{Root, paths_in},
};
use crate::{
    cluster::ObjectKey,
    engine::Engine,
    repository::{delivery::Repository, files::path, render::Manifest, request::Request, yaml::json_of},
};

/// The key of the cluster that the state shows, whichever folders its roots are in.
const OF_STATE: &str = "the cluster of the state";

pub struct PlacedRoot<'e> {
    pub root: Root,
    pub key: String,
    pub standing: Standing,
    pub engine: &'e Engine,
}

/// Also tells whether there is a state that none of them gets.
pub fn place_declared<'e>(
    request: &'e Request,
    repository: &Repository,
    roots: Vec<Root>,
) -> (Vec<PlacedRoot<'e>>, bool) {
    let given = &request.engines.given;
    let open: Vec<_> = roots.iter().filter(|root| request.engine_of(&root.name).is_none()).collect();
    let only = |is_it: &dyn Fn(&Root) -> bool| match open.iter().filter(|root| is_it(root)).collect::<Vec<_>>()[..] {
        [only] => Some(only.name.clone()),
        _ => None,
    };
    let is_named =
        |root: &Root| root.seeds.iter().flat_map(|seed| &seed.trace.inputs).any(|file| repository.is_in_scope(file));
    let owner = only(&|root| is_held(given, root)).or_else(|| only(&is_named)).or_else(|| only(&|_| true));
    let owner = owner.filter(|_| request.only_cluster.is_none());
    let is_unplaced = !given.state.is_empty() && owner.is_none() && request.only_cluster.is_none() && !roots.is_empty();
    let placed = |root: Root| {
        let gets_it = given.state.is_empty() || owner.as_ref() == Some(&root.name);
        let engine = request.engine_of(&root.name).unwrap_or(if gets_it { given } else { &request.engines.stateless });
        PlacedRoot { key: root.name.clone(), root, standing: Standing::Certain, engine }
    };
    (roots.into_iter().map(placed).collect(), is_unplaced)
}

/// Those that the state holds are one cluster. If it holds none, and is no other cluster's, it is for them all.
pub fn place_likely<'e>(request: &'e Request, roots: Vec<Root>, is_state_taken: bool) -> Vec<PlacedRoot<'e>> {
    let (given, mut held, mut others) = (&request.engines.given, None::<Root>, Vec::new());
    let is_state_free = !is_state_taken && request.only_cluster.is_none();
    for root in roots {
        match &mut held {
            _ if !is_state_free || !is_held(given, &root) => others.push(root),
            None => held = Some(root),
            Some(held) if held.conflicts_with(&root.seeds) => others.push(root),
            Some(held) => held.seeds.extend(root.seeds),
        }
    }
    let is_for_all = is_state_free && held.is_none() && (!given.state.is_empty() || given.knows_all("", "Namespace"));
    let placed = |root: Root| {
        let (standing, engine) = match request.engine_of(&root.name) {
            Some(engine) => (Standing::Certain, engine),
            None if is_for_all => (Standing::Loose, given),
            None => (Standing::Likely, &request.engines.stateless),
        };
        PlacedRoot { key: root.name.clone(), root, standing, engine }
    };
    let held = held.map(|root| PlacedRoot { key: OF_STATE.into(), root, standing: Standing::Certain, engine: given });
    held.into_iter().chain(others.into_iter().map(placed)).collect()
}

/// Every Flux bootstrap has the same name, so the paths must agree too.
fn is_held(engine: &Engine, root: &Root) -> bool {
    let paths = |object: &crate::manifest::Node| {
        Vec::from_iter(paths_in(&json_of(object)["spec"]).iter().map(|it| path::join("", it.trim_start_matches('/'))))
    };
    let is_held = |manifest: &Manifest| {
        let key = ObjectKey {
            group: manifest.group(),
            kind: manifest.kind(),
            namespace: manifest.namespace(),
            name: manifest.name(),
        };
        let mut namesakes = engine.state.objects(key.group, key.kind).filter(|it| it.tree().name() == key.name);
        let stored = if key.namespace.is_empty() { namesakes.next() } else { engine.state.get(key) };
        stored.map(|it| paths(it.tree())).is_some_and(|held| held.is_empty() || held == paths(manifest.object()))
    };
    root.deployers().any(is_held)
}
