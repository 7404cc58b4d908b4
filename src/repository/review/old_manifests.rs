//! The manifests that the user gives for those before the change.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    engine::{Discovery, Document, Form},
    field::ErrorType,
    manifest::{Place, Unreadable},
    repository::{
        discover::{Group, Side},
        files::shown,
        pairing::OldObjects,
        request::Request,
    },
};

/// An old object of the group with the same key is preferred, so each takes that of the new group in the same place.
pub fn old_objects<'a>(
    request: &Request,
    discovery: &Discovery,
    old: &'a Side,
    new: &'a [Group],
) -> Result<OldObjects<'a>, String> {
    let keys: HashSet<_> = new.iter().map(|group| &*group.key).collect();
    let are_paired = request.old_paths.len() == request.paths.len();
    let in_same_place = |key: &str| {
        let below = |root: &PathBuf| Path::new(key).strip_prefix(shown(root)).ok().map(Path::to_owned);
        let (index, below) =
            request.old_paths.iter().enumerate().find_map(|(index, root)| Some((index, below(root)?)))?;
        let roots = request.paths.iter().enumerate().filter(|(own, _)| !are_paired || *own == index);
        let mut names = roots.map(|(_, root)| shown(&root.components().chain(below.components()).collect::<PathBuf>()));
        names.find_map(|name| keys.get(&*name).copied())
    };
    let mut documents = Vec::new();
    for group in old.groups.iter().filter(|group| group.is_in_scope()) {
        let source = in_same_place(&group.key).unwrap_or(&group.key);
        for delivery in group.deliveries.iter().filter(|it| it.is_in_scope) {
            match &delivery.objects {
                Ok(manifests) => documents.extend(manifests.iter().map(|it| (source, it.document.clone()))),
                Err(unbuilt) if delivery.is_build() && delivery.deployer.is_none() => {
                    return Err(format!("--old cannot be rendered: {}", unbuilt.detail));
                }
                Err(_) if delivery.is_build() => {}
                Err(unbuilt) => {
                    let unreadable = Unreadable {
                        error_type: ErrorType::Syntax,
                        detail: unbuilt.detail.clone(),
                        place: Place::Unknown,
                    };
                    documents.push((source, Arc::new(Document::new(Err(unreadable), Form::of_text("")))));
                }
            }
        }
    }
    Ok(OldObjects::new(discovery, documents.into_iter(), keys.iter().copied()))
}
