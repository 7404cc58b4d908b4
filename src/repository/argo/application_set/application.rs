//! One Application, from the template, a set of parameters and the `templatePatch`.

use serde_json::{Value, json};

use super::{
    error::{SetError, refused, unsupported},
    templates::Templating,
    value::{GoValue, Parameters, items_of},
};
use crate::repository::yaml;

const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

/// The Application to render: a generator's own template, with what it leaves empty taken from the set's.
pub fn template(of_set: &Value, of_generator: &Value) -> Value {
    let mut merged = of_generator.clone();
    fill_empty(&mut merged, of_set);
    let mut application = json!({"metadata": {}, "spec": {}});
    for key in ["name", "namespace", "labels", "annotations", "finalizers"] {
        if let Some(value) = merged["metadata"].get(key) {
            application["metadata"][key] = value.clone();
        }
    }
    if merged["spec"].is_object() {
        application["spec"] = merged["spec"].take();
    }
    application
}

fn fill_empty(value: &mut Value, fallback: &Value) {
    match (&mut *value, fallback) {
        (Value::Object(fields), Value::Object(fallbacks)) => {
            for (key, fallback) in fallbacks {
                // To the controller `valuesObject` is one opaque value.
                if key != "valuesObject" || !fields.contains_key(key) {
                    fill_empty(fields.entry(key).or_insert(Value::Null), fallback);
                }
            }
        }
        (present, _) if GoValue::from(&*present).is_empty() => *value = fallback.clone(),
        _ => {}
    }
}

pub fn render(
    set: &Value,
    template: &Value,
    parameters: Parameters,
    templating: &mut Templating,
) -> Result<Value, SetError> {
    let (spec, parameters) = (&set["spec"], GoValue::from(parameters));
    // Without parameters the controller uses the template as it is, and adds no finalizer.
    let mut application = if parameters.is_empty() {
        GoValue::from(template).charge(&mut templating.work, 0)?;
        template.clone()
    } else {
        let mut rendered = templating.render_tree(template, &parameters).map_err(|error| error.at("spec.template"))?;
        let preserves_resources = spec["syncPolicy"]["preserveResourcesOnDeletion"] == true;
        if !preserves_resources && items_of(&rendered["metadata"]["finalizers"]).is_empty() {
            rendered["metadata"]["finalizers"] = json!([FINALIZER]);
        }
        rendered
    };
    if let Some(patch) = spec["templatePatch"].as_str() {
        let patched = templating.render(patch, &parameters).and_then(|patch| apply_patch(&mut application, &patch));
        patched.map_err(|error| error.at("spec.templatePatch"))?;
    }
    application["apiVersion"] = "argoproj.io/v1alpha1".into();
    application["kind"] = "Application".into();
    if let Some(metadata) = application["metadata"].as_object_mut() {
        metadata.remove("namespace");
        metadata.extend(set["metadata"].get("namespace").map(|namespace| ("namespace".into(), namespace.clone())));
    }
    Ok(application)
}

/// A strategic merge patch. In an Application, only the finalizers are a list that is merged and not replaced.
fn apply_patch(application: &mut Value, patch: &str) -> Result<(), SetError> {
    let mut patch = match yaml::to_json(patch) {
        Ok(Value::Null) => return Ok(()),
        Ok(patch @ Value::Object(_)) => patch,
        Ok(_) => return refused("the rendered patch must be a map"),
        Err(why) => return refused(format!("the rendered patch is not valid YAML: {why}")),
    };
    for map in ["labels", "annotations"] {
        let mut entries = patch["metadata"][map].as_object().into_iter().flatten();
        if let Some((key, _)) = entries.find(|(_, value)| !value.is_string() && !value.is_null()) {
            return refused(format!("{key:.100} in metadata.{map} must be a string; put its value in quotes"));
        }
    }
    if let Some(Value::Array(finalizers)) = patch.pointer_mut("/metadata/finalizers") {
        for kept in items_of(&application["metadata"]["finalizers"]) {
            if !finalizers.contains(kept) {
                finalizers.push(kept.clone());
            }
        }
    }
    let project = application["spec"].get("project").cloned();
    merge_patch(application, &patch)?;
    if !application["metadata"].is_object() || !application["spec"].is_object() {
        return refused("after the patch, metadata and spec must be maps");
    }
    // A patch cannot move an Application to another project.
    application["spec"]["project"] = project.unwrap_or_else(|| "".into());
    Ok(())
}

fn merge_patch(target: &mut Value, patch: &Value) -> Result<(), SetError> {
    let Value::Object(changes) = patch else {
        *target = patch.clone();
        return Ok(());
    };
    let mut fields = match target.take() {
        Value::Object(fields) if patch["$patch"] != "replace" => fields,
        _ => serde_json::Map::new(),
    };
    for (key, change) in changes {
        match key.split('/').next() {
            Some("$patch") if change == "replace" => {}
            Some(directive @ ("$patch" | "$retainKeys" | "$deleteFromPrimitiveList" | "$setElementOrder")) => {
                return unsupported(&format!("this use of the directive {directive} is not implemented"));
            }
            _ if change.is_null() => drop(fields.remove(key)),
            _ => merge_patch(fields.entry(key).or_insert(Value::Null), change)?,
        }
    }
    *target = fields.into();
    Ok(())
}
