//! What went wrong with a delivery as a whole. It is told on the object that asks for it, or else on its file.

use std::collections::HashMap;

use super::{
    judged::{Judged, START},
    outcome::Texts,
};
use crate::{
    field::{ErrorType, FieldError, Warning},
    repository::{
        change::DeployerFault,
        delivery::Delivery,
        discover::{Group, deployer_key_of},
        render::{Unbuilt, masked},
    },
};

pub const NOT_RENDERED: &str = "not-rendered";
const NOT_FOLLOWED: &str =
    "what is deployed by a release that no cluster's roots lead to, or that is piped in, is not judged";

pub fn add_findings<'a>(
    all: &mut Vec<Judged<'a>>,
    groups: &'a [Group<'a>],
    faults: Vec<DeployerFault>,
    texts: &mut Texts,
) {
    let key_of = |it: &Judged<'a>| Some((&*it.group.key, deployer_key_of(it.manifest().filter(|_| !it.is_delete())?)?));
    let deployers: HashMap<_, _> =
        all.iter().enumerate().rev().filter_map(|(place, it)| Some((key_of(it)?, place))).collect();
    let mut errors = HashMap::<_, Vec<_>>::new();
    faults.into_iter().for_each(|it| errors.entry((&*it.group.key, it.index)).or_default().push(it.error));
    for place in deployers.values().filter(|place| all[**place].group.name.is_empty()).collect::<Vec<_>>() {
        all[*place].verdict.notes.push(NOT_FOLLOWED.into());
    }
    for group in groups {
        for (index, delivery) in group.deliveries.iter().enumerate().filter(|(_, it)| it.is_in_scope) {
            let (mut errors, mut warnings) = (errors.remove(&(&*group.key, index)).unwrap_or_default(), Vec::new());
            if !delivery.is_suspended {
                errors.extend(delivery.errors.iter().cloned());
                warnings.extend(delivery.warnings.iter().cloned());
                match delivery
                    .objects
                    .as_ref()
                    .map_err(|unbuilt| (unbuilt.is_failure, as_error(delivery, unbuilt, texts)))
                {
                    Err((true, error)) => errors.push(error),
                    Err((false, error)) => warnings.push(Warning {
                        source: error.source.clone(),
                        ..Warning::from_error(NOT_RENDERED, error.detail.clone(), &error)
                    }),
                    Ok(_) => {}
                }
            }
            let is_skipped_file = delivery.is_suspended && delivery.deployer.is_none();
            if errors.is_empty() && warnings.is_empty() && !is_skipped_file {
                continue;
            }
            let place = deployers.get(&(&*group.key, delivery.key.clone())).copied().unwrap_or_else(|| {
                all.push(Judged::of_file(group, index));
                all.len() - 1
            });
            let Judged { verdict, is_reported, hides_change, .. } = &mut all[place];
            (*is_reported, *hides_change) = (true, delivery.objects.is_err() && delivery.has_changed_input);
            verdict.warnings.extend(warnings);
            errors.into_iter().for_each(|error| verdict.refuse(error));
        }
    }
}

fn as_error(delivery: &Delivery, unbuilt: &Unbuilt, texts: &mut Texts) -> FieldError {
    let error_type = if delivery.is_build() { ErrorType::Invalid } else { ErrorType::Syntax };
    let mut error =
        FieldError::new(error_type, masked(&unbuilt.detail, &delivery.trace.secrets), None).at(unbuilt.field.at());
    error.rule = unbuilt.rule.into();
    match unbuilt.place.as_deref() {
        Some((file, position)) => {
            texts.insert(file.name.to_string(), file.blob.text());
            (error.source, error.position) = (file.name.to_string(), Some(*position));
        }
        None if delivery.deployer.is_none() => error.position = Some(START),
        None => {}
    }
    error
}
