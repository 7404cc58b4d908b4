//! Marks the values that depend on a stand-in, by a second rendering with other stand-ins.

use std::sync::Arc;

use super::group::Group;
use crate::{
    engine::Unknowns,
    manifest::sorted,
    repository::{delivery::Delivery, render::Manifest},
};

const ENCRYPTED: &str = "values that SOPS has encrypted are not judged";
const NOT_GIVEN: &str = "fields whose variables are secret or not given are not judged; give them with --var or --vars";

pub fn mark_unknowns(groups: &mut [Group], twins: &[Group]) {
    for (group, twin) in groups.iter_mut().zip(twins) {
        let are_aligned = group.deliveries.len() == twin.deliveries.len();
        for (index, delivery) in group.deliveries.iter_mut().enumerate() {
            let twin = if are_aligned {
                twin.deliveries.get(index)
            } else {
                twin.deliveries.iter().find(|it| it.key == delivery.key)
            };
            twin.into_iter().for_each(|twin| compare(delivery, twin));
        }
    }
}

fn compare(delivery: &mut Delivery, twin: &Delivery) {
    match (&mut delivery.objects, &twin.objects) {
        (Ok(manifests), Ok(twins)) => {
            let are_aligned = manifests.len() == twins.len();
            for (index, manifest) in manifests.iter_mut().enumerate() {
                let is_namesake = |it: &&Manifest| (it.kind(), it.name()) == (manifest.kind(), manifest.name());
                let twin = twins
                    .get(index)
                    .filter(|it| are_aligned && it.kind() == manifest.kind())
                    .or_else(|| twins.iter().find(is_namesake));
                if let Some(twin) = twin.filter(|it| {
                    !Arc::ptr_eq(&it.document, &manifest.document) && !sorted::equal(it.object(), manifest.object())
                }) {
                    let note = if manifest.is_encrypted { ENCRYPTED } else { NOT_GIVEN };
                    Arc::make_mut(&mut manifest.document).unknowns =
                        Some(Box::new(Unknowns { twin: twin.object().clone(), note }));
                }
            }
        }
        (Err(unbuilt), other)
            if unbuilt.is_failure && other.as_ref().err().is_none_or(|it| it.detail != unbuilt.detail) =>
        {
            unbuilt.is_failure = false;
            unbuilt.detail =
                format!("it depends on a value that is secret or not given, and with a stand-in {}", unbuilt.detail);
        }
        _ => {}
    }
}
