//! Which objects the user has asked about: those that a named file has a part in, and all that they deploy.

use std::collections::HashSet;

use super::deployers::deployer_key_of;
use crate::repository::{
    delivery::{Delivery, Repository},
    render::{Manifest, Trace},
};

pub fn mark(repository: &Repository, deliveries: &mut [Delivery]) {
    let mut followed = HashSet::new();
    for delivery in deliveries {
        let Trace { inputs, consulted, influences, .. } = &delivery.trace;
        let has_changed_input = inputs.iter().chain(consulted).any(|file| repository.changed.contains(&**file));
        let origins: HashSet<_> = delivery.manifests().iter().filter_map(Manifest::path).collect();
        // A patch, values or a helper template may have a part in any object.
        let shared = inputs.iter().filter(|file| !origins.contains(&***file)).chain(consulted);
        let mut shared = shared.chain(influences.iter().filter_map(|file| file.path.as_ref()));
        let is_whole = followed.contains(&delivery.key) || shared.any(|file| repository.is_wanted(file));
        let is_reported = |manifest: &Manifest| match manifest.path() {
            Some(file) => !repository.is_excluded(file) && (is_whole || repository.is_in_scope(file)),
            None => is_whole,
        };
        let reported: Vec<_> = delivery.manifests().iter().map(is_reported).collect();
        followed.extend(
            delivery.manifests().iter().zip(&reported).filter(|(_, it)| **it).filter_map(|(it, _)| deployer_key_of(it)),
        );
        delivery.has_changed_input = has_changed_input;
        (delivery.is_in_scope, delivery.reported) = (is_whole || reported.contains(&true), reported);
    }
}
