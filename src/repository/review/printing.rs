//! The objects that would be sent, as YAML for other tools.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::Value;

use crate::{
    engine::Options,
    manifest::to_yaml,
    release::Release,
    repository::{
        change::Holding,
        discover::{Inputs, Side},
        render::masked,
        request::Request,
        yaml::json_of,
    },
};

const HIDDEN: &str = "hidden";

#[derive(Default)]
pub struct Rendering {
    pub documents: Vec<RenderedObject>,
    /// What could not be built, and why.
    pub gaps: Vec<String>,
}

pub struct RenderedObject {
    /// Its cluster, what deploys it, and its file.
    pub provenance: String,
    pub yaml: String,
}

impl Rendering {
    pub fn of(request: &Request, release: Option<Release>, shows_secrets: bool) -> Result<Self, String> {
        let options =
            &Options { kubernetes_version: release.map_or("", Release::name).into(), ..request.options.clone() };
        let side = Side::survey(request, options, &Inputs::open(request, request.paths)?, &[])?;
        side.check_clusters(request)?;
        let mut rendering = Self::default();
        for (group, (index, delivery)) in
            side.groups.iter().flat_map(|group| std::iter::repeat(group).zip(group.deliveries.iter().enumerate()))
        {
            let cluster = if delivery.destination.is_empty() { &group.name } else { &delivery.destination };
            if !delivery.is_in_scope
                || delivery.is_suspended
                || request.only_cluster.is_some_and(|name| name != cluster)
            {
                continue;
            }
            rendering.gaps.extend(
                delivery
                    .objects
                    .as_ref()
                    .err()
                    .map(|it| format!("{}: {}", delivery.key, masked(&it.detail, &delivery.trace.secrets))),
            );
            for Holding { manifest, .. } in
                Holding::all_of(group, index).filter(|it| it.is_reported() && !request.skips(it.manifest))
            {
                let file = manifest.origin.file().map_or("", |file| &file.name);
                if let Err(unreadable) = &manifest.document.tree {
                    rendering.gaps.push(format!(
                        "{}: {}",
                        if file.is_empty() { &delivery.key } else { file },
                        unreadable.detail
                    ));
                    continue;
                }
                let mut object = json_of(manifest.object());
                if let Some(unknowns) = &manifest.document.unknowns {
                    restore_variables(&mut object, &json_of(&unknowns.twin), &|text| side.stand_ins.as_written(text));
                }
                if !shows_secrets {
                    hide_secrets(&mut object, delivery.secret_values());
                }
                let mut parts = vec![&**cluster, delivery.deployer.as_ref().map_or("", |_| &delivery.key), file];
                parts.retain(|part| !part.is_empty());
                let yaml = to_yaml(&object, &["apiVersion", "kind", "metadata"]).map_err(|error| error.to_string())?;
                rendering.documents.push(RenderedObject { provenance: parts.join(", "), yaml });
            }
        }
        Ok(rendering)
    }
}

/// Only where the twin differs is a stand-in.
fn restore_variables(value: &mut Value, twin: &Value, as_written: &dyn Fn(&str) -> String) {
    match value {
        Value::Object(members) => {
            members.iter_mut().for_each(|(key, it)| restore_variables(it, &twin[key], as_written))
        }
        Value::Array(items) => {
            items.iter_mut().enumerate().for_each(|(index, it)| restore_variables(it, &twin[index], as_written))
        }
        Value::String(text) if twin != text => *text = as_written(text),
        _ => {}
    }
}

/// The values of any Secret in it, however that is misspelt, and any text that has come from one.
fn hide_secrets(value: &mut Value, secrets: &[String]) {
    let is_secret = value["kind"].as_str().is_some_and(|kind| kind.eq_ignore_ascii_case("Secret"));
    match value {
        Value::Object(members) => {
            for (key, member) in members {
                match &*key.to_lowercase().replace(['_', '-'], "") {
                    "apiversion" | "kind" => {}
                    "stringdata" => hide_values(member, HIDDEN),
                    "data" if is_secret => hide_values(member, &BASE64_STANDARD.encode(HIDDEN)),
                    "kubectl.kubernetes.io/lastappliedconfiguration" if member.to_string().contains("Secret") => {
                        *member = "{}".into()
                    }
                    _ => hide_secrets(member, secrets),
                }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|it| hide_secrets(it, secrets)),
        Value::String(text) => *text = masked(text, secrets),
        _ => {}
    }
}

fn hide_values(data: &mut Value, hidden: &str) {
    match data {
        Value::Object(entries) => entries.values_mut().for_each(|it| *it = hidden.into()),
        Value::Null => {}
        other => *other = hidden.into(),
    }
}
