//! The values of a HelmRelease: those that it refers to, and its own.

use serde_json::Value;

use crate::{
    cluster::ObjectKey,
    field::Path::Root,
    repository::{
        delivery::{Context, Delivery, Deployer, Lookup, data_of},
        files::Blob,
        render::{Built, HelmRequest, Unbuilt},
        yaml::{self, items, text, text_or},
    },
};

enum Referred {
    File(String),
    /// Helm's argument for one value at a `targetPath`.
    Setting(String),
    Nothing,
}

/// Helm lets a single value beat every file. In Flux the later reference holds, and the inline values come last.
pub fn add(context: &Context, deployer: &Deployer, request: &mut HelmRequest, delivery: &mut Delivery) -> Built<()> {
    let inline = &deployer.spec()["values"];
    // Each argument with its path, unless nothing can override it.
    let (mut settings, mut merged) = (Vec::<(String, Option<&str>)>::new(), Value::Null);
    for (index, source) in items(&deployer.spec()["valuesFrom"]).iter().enumerate() {
        match read(context, deployer, source, delivery).map_err(|it| it.at(Root("spec.valuesFrom").index(index)))? {
            Referred::File(text) => {
                if let Ok(values @ Value::Object(_)) = yaml::to_json(&text) {
                    settings.retain(|(_, path)| !path.is_some_and(|path| has(&values, path)));
                    yaml::merge(&mut merged, values);
                }
                request.values.push(Blob::new(text));
            }
            Referred::Setting(argument) => {
                // Flux sets it in a merge that shares the maps which only the inline values have, and so in those too.
                let path = text(&source["targetPath"]);
                let is_shared = path.rsplit_once('.').is_some_and(|(map, _)| has(inline, map) && !has(&merged, map));
                settings.push((argument, Some(path).filter(|_| !is_shared)));
                if inline.is_object() {
                    yaml::merge(&mut merged, inline.clone());
                }
            }
            Referred::Nothing => {}
        }
    }
    settings.retain(|(_, path)| !path.is_some_and(|path| has(inline, path)));
    request.arguments.extend(settings.into_iter().map(|(argument, _)| argument));
    request.add_inline_values(inline);
    Ok(())
}

/// A path with an index or an escaped dot is never found.
fn has(values: &Value, path: &str) -> bool {
    path.split('.').try_fold(values, |map, key| map.get(key)).is_some()
}

fn read(context: &Context, deployer: &Deployer, source: &Value, delivery: &mut Delivery) -> Built<Referred> {
    let (kind, namespace, name) = (text(&source["kind"]), deployer.namespace(), text(&source["name"]));
    let (key, target) = (text_or(&source["valuesKey"], "values.yaml"), text(&source["targetPath"]));
    let (what, is_optional) = (format!("{kind} {namespace}/{name}"), source["optional"] == true);
    let value = match context.find(deployer, ObjectKey { group: "", kind, namespace, name }, delivery) {
        Lookup::Found(found) => {
            delivery.trace.influences.extend(found.origin.file().filter(|_| kind != "Secret").cloned());
            match data_of(&found).remove(key) {
                None if is_optional => return Ok(Referred::Nothing),
                None => return Err(Unbuilt::fails(format!("the {what} has no key {key}; mend `valuesKey`"))),
                Some(value) => value,
            }
        }
        Lookup::Absent | Lookup::Unknown if is_optional => return Ok(Referred::Nothing),
        Lookup::Absent => return Err(Unbuilt::fails(format!("there is no {what}; add it, or mend the name"))),
        Lookup::Opaque | Lookup::Unknown => None,
    };
    match (target, value) {
        ("", Some(values)) => {
            let secrets = (kind == "Secret").then(|| yaml::to_json(&values).ok()).flatten();
            secrets.iter().for_each(|secrets| delivery.trace.keep_secret(secrets, true));
            Ok(Referred::File(values))
        }
        ("", None) => {
            let why = format!("the values in the {what} are encrypted, or are not in the repository");
            Err(Unbuilt::not_rendered(format!("{why}; take single values from it with `targetPath`")))
        }
        (target, Some(value)) if kind != "Secret" => {
            let quoted = ['"', '\''].iter().find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote));
            Ok(Referred::Setting(match quoted {
                _ if source["literal"] == true => format!("--set-literal={target}={value}"),
                Some(text) => format!("--set-string={target}={text}"),
                None => format!("--set={target}={value}"),
            }))
        }
        // Other users of the machine can read a command's arguments.
        (target, _) => {
            Ok(Referred::Setting(format!("--set-string={target}={}", context.surroundings.stand_ins.for_variable(key))))
        }
    }
}
