//! The Applications that Argo CD's ApplicationSet controller generates.
//!
//! Generators give sets of parameters, and the template is rendered once with each. Nothing here does I/O.

mod application;
mod clusters;
mod error;
mod generators;
mod git;
mod go_template;
mod names;
mod selector;
mod templates;
#[cfg(test)]
mod tests;
mod value;

use std::collections::HashSet;

pub use clusters::{LOCAL_NAME, LOCAL_SERVER};
pub use error::SetError;
use error::{check_count, refused};
use generators::Generation;
pub use git::GitRepositories;
use serde_json::Value;
use templates::Templating;
use value::{items_of, text_of};

use crate::repository::delivery::RegisteredCluster;

/// The whole Applications of an ApplicationSet, in the order of its generators.
pub fn applications(
    set: &Value,
    clusters: &[RegisteredCluster],
    repositories: &dyn GitRepositories,
) -> Result<Vec<Value>, SetError> {
    let spec = &set["spec"];
    let mut generation = Generation { templating: Templating::of(spec)?, clusters, repositories };
    let (mut applications, mut names) = (Vec::new(), HashSet::new());
    for (index, entry) in items_of(&spec["generators"]).iter().enumerate() {
        for (kind, generator) in generators::in_entry(entry) {
            let generated = generation.generate(kind, generator, &entry["selector"], 0);
            let generated = generated.map_err(|error| error.at(&format!("spec.generators[{index}]")))?;
            check_count(applications.len() + generated.len())?;
            let template = application::template(&spec["template"], &generator["template"]);
            for parameters in generated {
                let application = application::render(set, &template, parameters, &mut generation.templating)?;
                let name = text_of(&application["metadata"]["name"]);
                if !names.insert(name.to_owned()) {
                    return refused(format!(
                        "two Applications are named {name:.253}; put a parameter that tells them apart into \
                         spec.template.metadata.name"
                    ));
                }
                applications.push(application);
            }
        }
    }
    Ok(applications)
}
