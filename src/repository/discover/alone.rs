//! What the named paths hold beside the clusters.

use std::{collections::HashSet, sync::Arc};

use rayon::prelude::*;

use super::{
    builder::Builder,
    group::Group,
    layout::{Unit, UnitForm},
    roots::RootFinder,
    scope,
};
use crate::repository::{
    delivery::{Build, Delivery, Repository},
    files::path,
    render::Chart,
};

/// In the order of the paths.
pub fn deliveries(
    RootFinder { repository, layout, units, builder }: &RootFinder,
    clusters: &[Group],
) -> Result<Vec<Delivery>, String> {
    let deployed = clusters.iter().flat_map(|it| &it.deliveries);
    let left_out: HashSet<_> = deployed.clone().flat_map(|it| &it.trace.left_out).map(String::as_str).collect();
    // What could not be built may be more than its files show, as with a plugin, so they are not judged alone.
    let unbuilt = deployed.clone().filter(|it| it.objects.is_err()).flat_map(|it| &it.trace.folders);
    let unbuilt: HashSet<_> = unbuilt.map(String::as_str).filter(|folder| !folder.is_empty()).collect();
    let is_left_out = |file: &str| left_out.contains(file) || path::ancestors(file).any(|it| unbuilt.contains(it));
    let mut taken = inputs_of(deployed);

    let free: Vec<_> = units.iter().filter(|unit| !taken.contains(&*unit.file) && !is_left_out(&unit.file)).collect();
    let mut deliveries = builds(repository, builder, free)?;
    taken.extend(inputs_of(deliveries.iter()));

    let plain: HashSet<_> = layout.plain.iter().collect();
    let of_file = |file: &String| match plain.contains(file) && (repository.is_named(file) || !is_left_out(file)) {
        true => builder.build(repository, &Unit::of_file(file)),
        false => Ok(vec![builder.skipped(&repository.tree.read(file)?)]),
    };
    let files = repository.paths.par_iter().filter(|file| repository.is_relevant(file) && !taken.contains(&***file));
    deliveries.extend(files.map(of_file).collect::<Result<Vec<_>, String>>()?.into_iter().flatten());
    let links = repository.outside_links.iter().filter(|link| !repository.is_excluded(link));
    deliveries.extend(links.map(|link| builder.outside_link(repository, link)));

    deliveries.par_chunks_mut(1).for_each(|one| scope::mark(repository, one));
    deliveries.sort_by_cached_key(|it| {
        let file = file_of(it).map_or("", |file| file);
        (repository.named.iter().position(|named| path::is_within(file, named)), file.replace('/', "\0"))
    });
    Ok(deliveries)
}

fn builds(repository: &Repository, builder: &Builder, mut units: Vec<&Unit>) -> Result<Vec<Delivery>, String> {
    let is_in_chart = |unit: &Unit, file: &String| path::below(file, unit.folder()).is_some_and(Chart::owns);
    units.retain(|unit| match unit.form {
        UnitForm::File | UnitForm::Helmfile => false,
        UnitForm::Chart if repository.named.iter().any(|file| is_in_chart(unit, file)) => true,
        UnitForm::Chart | UnitForm::Kustomization => unit.files.iter().any(|file| repository.is_relevant(file)),
    });
    let mut deliveries =
        units.par_iter().map(|unit| builder.build(repository, unit)).collect::<Result<Vec<_>, _>>()?.concat();
    // A chart that another takes as a dependency is not installed by itself.
    let inner = deliveries.iter().flat_map(|it| it.trace.inputs.iter().filter(move |file| Some(*file) != file_of(it)));
    let inner: HashSet<_> = inner.cloned().collect();
    deliveries.retain(|it| {
        !matches!(it.build, Some(Build::Chart | Build::ChartTest))
            || file_of(it).is_none_or(|file| !inner.contains(file))
    });
    Ok(deliveries)
}

fn file_of(delivery: &Delivery) -> Option<&Arc<str>> {
    delivery.file.as_ref()?.path.as_ref()
}

pub fn inputs_of<'d>(deliveries: impl Iterator<Item = &'d Delivery>) -> HashSet<Arc<str>> {
    deliveries.flat_map(|it| &it.trace.inputs).cloned().collect()
}
