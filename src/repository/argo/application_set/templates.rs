//! Rendering strings with parameters, in either kind of template: `{{name}}`, or Go's with `goTemplate: true`.

use std::{collections::BTreeMap, rc::Rc};

use serde_json::Value;

use super::{
    error::{STEP_BYTES, SetError, WorkLeft, refused},
    go_template::{Execution, MissingKey},
    value::{GoValue, Parameters, items_of, text_of},
};

pub struct Templating {
    pub is_go: bool,
    missing_key: MissingKey,
    pub work: WorkLeft,
}

impl Templating {
    pub fn of(spec: &Value) -> Result<Self, SetError> {
        let is_go = spec["goTemplate"] == true;
        let mut missing_key = MissingKey::NoValue;
        for option in items_of(&spec["goTemplateOptions"]).iter().filter(|_| is_go) {
            missing_key = match text_of(option) {
                "missingkey=default" | "missingkey=invalid" => MissingKey::NoValue,
                "missingkey=zero" => MissingKey::Zero,
                "missingkey=error" => MissingKey::Error,
                other => return refused(format!("spec.goTemplateOptions: Go templates have no option {other:.100}")),
            };
        }
        Ok(Self { is_go, missing_key, work: WorkLeft::default() })
    }

    pub fn render(&mut self, text: &str, parameters: &GoValue) -> Result<String, SetError> {
        self.work.charge(STEP_BYTES + text.len())?;
        match text.contains("{{") {
            false => Ok(text.into()),
            true if self.is_go => Execution::new(self.missing_key, &mut self.work).render(text, parameters),
            true => self.replace_names(text, parameters),
        }
    }

    /// Renders each string and each key on its own.
    pub fn render_tree(&mut self, tree: &Value, parameters: &GoValue) -> Result<Value, SetError> {
        self.work.charge(STEP_BYTES)?;
        match tree {
            Value::String(text) => self.render(text, parameters).map(Value::String),
            Value::Array(items) => items.iter().map(|item| self.render_tree(item, parameters)).collect(),
            Value::Object(fields) => {
                // The controller drops nulls, those in Helm values too.
                let fields = fields.iter().filter(|(_, value)| !value.is_null());
                fields
                    .map(|(key, value)| Ok((self.render(key, parameters)?, self.render_tree(value, parameters)?)))
                    .collect()
            }
            scalar => Ok(scalar.clone()),
        }
    }

    /// The same as `render`, but a text that needs a missing key is left for a later pass.
    pub fn render_if_complete(&mut self, text: &str, parameters: &GoValue) -> Result<String, SetError> {
        if !self.is_go {
            return self.render(text, parameters);
        }
        self.work.charge(STEP_BYTES + text.len())?;
        let mut execution = Execution::new(MissingKey::Error, &mut self.work);
        let rendered = execution.render(text, parameters);
        if execution.met_missing_key { Ok(text.into()) } else { rendered }
    }

    /// Adds a generator's `values`, which may use the other parameters but not each other.
    pub fn add_values(&mut self, generator: &Value, parameters: Parameters) -> Result<Parameters, SetError> {
        let shared = Rc::new(parameters);
        let mut values = BTreeMap::new();
        for (key, text) in generator["values"].as_object().into_iter().flatten() {
            self.work.charge(key.len())?;
            values.insert(key.clone(), self.render(text_of(text), &GoValue::Map(shared.clone()))?);
        }
        let mut parameters = Rc::unwrap_or_clone(shared);
        if !self.is_go {
            parameters.extend(values.into_iter().map(|(key, value)| (format!("values.{key}"), value.into())));
        } else if !values.is_empty() {
            parameters.insert("values".into(), GoValue::string_map(&values));
        }
        Ok(parameters)
    }

    /// A `{{name}}` that is no parameter, or whose value is no string, stays as it is.
    fn replace_names(&mut self, text: &str, parameters: &GoValue) -> Result<String, SetError> {
        if !text.lines().any(|line| line.split_once("{{").is_some_and(|(_, rest)| rest.contains("}}"))) {
            return Ok(text.into());
        }
        let (mut rendered, mut rest) = (String::new(), text);
        while let Some((before, opened)) = rest.split_once("{{") {
            let Some((name, after)) = opened.split_once("}}") else { return refused("a {{ is not closed") };
            match parameters.entries().and_then(|entries| entries.get(name.trim())) {
                Some(GoValue::String(value)) => {
                    self.work.charge(value.len())?;
                    rendered.extend([before, value]);
                }
                _ => rendered.extend([before, "{{", name, "}}"]),
            }
            rest = after;
        }
        Ok(rendered + rest)
    }
}
