//! From a generator to its sets of parameters: `list`, the two that combine others, and the choice among all kinds.

use std::collections::HashMap;

use serde_json::Value;

use super::{
    clusters,
    error::{SetError, check_count, refused, unsupported},
    git::{self, GitRepositories},
    selector,
    templates::Templating,
    value::{GoValue, Parameters, charge_entries, flatten, items_of, merge_maps, parameters_of, text_of},
};
use crate::repository::delivery::RegisteredCluster;
use crate::repository::yaml;

const KINDS: [&str; 9] =
    ["list", "clusters", "git", "scmProvider", "clusterDecisionResource", "pullRequest", "matrix", "merge", "plugin"];

/// The generators in one entry of a `generators` list, each with its kind.
pub fn in_entry(entry: &Value) -> impl Iterator<Item = (&'static str, &Value)> {
    KINDS.into_iter().map(|kind| (kind, &entry[kind])).filter(|(_, generator)| generator.is_object())
}

pub struct Generation<'g> {
    pub templating: Templating,
    pub clusters: &'g [RegisteredCluster],
    pub repositories: &'g dyn GitRepositories,
}

impl Generation<'_> {
    /// The sets of parameters that the post selector `wanted` keeps. `depth` counts the generators around this one.
    pub fn generate(
        &mut self,
        kind: &str,
        generator: &Value,
        wanted: &Value,
        depth: usize,
    ) -> Result<Vec<Parameters>, SetError> {
        selector::validate(wanted)?;
        let generated = match kind {
            "list" => self.list(generator),
            "clusters" => clusters::generate(generator, self.clusters, &mut self.templating),
            "git" => git::generate(generator, self.repositories, &mut self.templating),
            "matrix" | "merge" if depth > 1 => refused("matrix and merge generators can be nested only once"),
            "matrix" => self.matrix(generator, depth),
            "merge" => self.merge(generator, depth),
            _ => unsupported("this generator needs a service"),
        };
        let (work, mut kept) = (&mut self.templating.work, Vec::new());
        for parameters in generated.map_err(|error| error.at(kind))? {
            charge_entries(&parameters, work, 0)?;
            if selector::is_empty(wanted) || selector::selects(wanted, &flatten(&parameters, work)?) {
                kept.push(parameters);
            }
        }
        check_count(kept.len()).map(|()| kept)
    }

    fn list(&self, generator: &Value) -> Result<Vec<Parameters>, SetError> {
        let of_element = |element: &Value| match element {
            Value::Object(_) | Value::Null => Ok(parameters_of(element)),
            _ => refused("each element must be a map"),
        };
        let mut generated: Vec<_> =
            items_of(&generator["elements"]).iter().map(of_element).collect::<Result<_, _>>()?;
        if !self.templating.is_go {
            generated.iter_mut().try_for_each(flatten_element)?;
        }
        match yaml::to_json(text_of(&generator["elementsYaml"])) {
            Ok(Value::Null) => {}
            Ok(Value::Array(elements)) => {
                generated.extend(elements.iter().map(of_element).collect::<Result<Vec<_>, _>>()?)
            }
            Ok(_) => return refused("elementsYaml must hold a list"),
            Err(why) => return refused(format!("elementsYaml is not valid YAML: {why}")),
        }
        Ok(generated)
    }

    fn matrix(&mut self, generator: &Value, depth: usize) -> Result<Vec<Parameters>, SetError> {
        let [first, second] = items_of(&generator["generators"]) else {
            return refused("a matrix needs exactly two generators");
        };
        let mut generated = Vec::new();
        for outer in self.child(first, &first["selector"], depth)? {
            let rendered = self.render_entry(second, &outer.clone().into())?;
            // The post selector is read before the generator is rendered.
            for mut inner in self.child(&rendered, &second["selector"], depth)? {
                charge_entries(&outer, &mut self.templating.work, 0)?;
                match self.templating.is_go {
                    true => merge_maps(&mut inner, &outer, |_| true),
                    false => inner = combine_strings(&outer, &inner)?,
                }
                generated.push(inner);
            }
            check_count(generated.len())?;
        }
        Ok(generated)
    }

    fn merge(&mut self, generator: &Value, depth: usize) -> Result<Vec<Parameters>, SetError> {
        let (entries, keys) = (items_of(&generator["generators"]), items_of(&generator["mergeKeys"]));
        if entries.len() < 2 || keys.is_empty() {
            return refused("a merge needs at least two generators and one of mergeKeys");
        }
        let mut merged = self.keyed_child(&entries[0], keys, depth)?;
        for entry in &entries[1..] {
            let overrides: HashMap<_, _> = self.keyed_child(entry, keys, depth)?.into_iter().collect();
            for (key, base) in &mut merged {
                match overrides.get(key) {
                    Some(over) if self.templating.is_go => merge_maps(base, over, |_| true),
                    Some(over) => base.extend(over.clone()),
                    None => {}
                }
            }
        }
        Ok(merged.into_iter().map(|(_, parameters)| parameters).collect())
    }

    /// Each set of parameters with its values of the merge keys. A dotted key does not reach into a nested map.
    fn keyed_child(
        &mut self,
        entry: &Value,
        keys: &[Value],
        depth: usize,
    ) -> Result<Vec<(String, Parameters)>, SetError> {
        let mut keyed = Vec::new();
        for parameters in self.child(entry, &entry["selector"], depth)? {
            let value = |key| (key, parameters.get(key).map_or(Value::Null, GoValue::to_json));
            let key = keys.iter().map(text_of).map(value).collect::<Value>().to_string();
            self.templating.work.charge(key.len() + keys.len())?;
            keyed.push((key, parameters));
        }
        let mut sorted: Vec<_> = keyed.iter().map(|(key, _)| key).collect();
        sorted.sort();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return refused(format!("one generator gives two sets of parameters with the mergeKeys {:.200}", pair[0]));
        }
        Ok(keyed)
    }

    fn child(&mut self, entry: &Value, wanted: &Value, depth: usize) -> Result<Vec<Parameters>, SetError> {
        match in_entry(entry).collect::<Vec<_>>()[..] {
            [(kind, generator)] => self.generate(kind, generator, wanted, depth + 1),
            _ => refused("each entry of generators must hold exactly one generator"),
        }
    }

    /// The second entry of a matrix, rendered with parameters of the first.
    fn render_entry(&mut self, entry: &Value, parameters: &GoValue) -> Result<Value, SetError> {
        if parameters.is_empty() {
            return Ok(entry.clone());
        }
        let mut rendered = serde_json::Map::new();
        for (kind, generator) in in_entry(entry) {
            let mut fields = serde_json::Map::new();
            for (name, field) in generator.as_object().into_iter().flatten() {
                let field = match (name.as_str(), field) {
                    ("generators", Value::Array(entries)) => {
                        entries.iter().map(|entry| self.render_entry(entry, parameters)).collect()
                    }
                    // These may also use the generator's own parameters, which do not exist yet.
                    ("values", Value::Object(values)) => values
                        .iter()
                        .map(|(key, text)| Ok((key, self.templating.render_if_complete(text_of(text), parameters)?)))
                        .collect(),
                    _ => self.templating.render_tree(field, parameters),
                };
                fields.insert(name.clone(), field?);
            }
            rendered.insert(kind.into(), fields.into());
        }
        rendered.insert("selector".into(), self.templating.render_tree(&entry["selector"], parameters)?);
        Ok(rendered.into())
    }
}

/// Without `goTemplate` an element holds only strings, and a map of them under `values`.
fn flatten_element(element: &mut Parameters) -> Result<(), SetError> {
    if let Some(values) = element.remove("values") {
        let Some(values) = values.entries() else { return refused("an element's values must be a map") };
        element.extend(values.iter().map(|(key, value)| (format!("values.{key}"), value.clone())));
    }
    match element.iter().find(|(_, value)| !matches!(value, GoValue::String(_))) {
        Some((key, _)) => refused(format!("{key:.100} must be a string; put it in quotes, or set goTemplate: true")),
        None => Ok(()),
    }
}

fn combine_strings(first: &Parameters, second: &Parameters) -> Result<Parameters, SetError> {
    let mut combined = Parameters::new();
    for (key, value) in first.iter().chain(second) {
        let text = GoValue::from(value.to_string());
        if combined.insert(key.clone(), text.clone()).is_some_and(|earlier| earlier != text) {
            return refused(format!(
                "the two generators give {key:.100} different values; rename one, or set pathParamPrefix on a git generator"
            ));
        }
    }
    Ok(combined)
}
