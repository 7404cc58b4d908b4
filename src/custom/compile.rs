//! From a schema as written to its compiled form. It takes any schema: the rules of a definition judge it.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, OnceLock},
};

use super::{
    extent::Extent,
    field_path,
    format::Formats,
    rules::{OLD_SELF, Site},
    schema::{Additional, Bounds, Combinations, Expression, Holds, Limit, PatternCheck, Rule, Schema, Type},
    sorted,
};
use crate::{
    cel::{CompileError, ListType, Program, Returns},
    manifest::Node,
    model::{
        Json, SchemaOrBool,
        apiextensions_v1::{JSONSchemaProps, ValidationRule},
    },
    pattern::Pattern,
    release::Target,
};

/// The programs of a real definition take a few megabytes at most.
const MAX_PROGRAM_BYTES: usize = 16 << 20;
/// With its shape, and its share of the maps that hold both.
const SCHEMA_BYTES: usize = size_of::<Schema>() + 512;

/// Compiles the schemas of one definition.
#[derive(Default)]
pub struct Compiler {
    target: Target,
    /// The expressions of the old definition of an update.
    stored: HashSet<String>,
    /// The schema may not be quite the cluster's, so a rule that does not compile proves nothing.
    is_from_catalog: bool,
    patterns: HashMap<String, PatternCheck>,
    program_bytes: usize,
    other_bytes: usize,
}

impl Compiler {
    /// For an update. The old definition's expressions may use what no new one may yet.
    pub fn after(stored: HashSet<String>) -> Self {
        Self { stored, ..Self::default() }
    }

    #[cfg(feature = "cli")]
    pub fn for_catalog() -> Self {
        Self { is_from_catalog: true, ..Self::default() }
    }

    pub fn root(&mut self, props: &JSONSchemaProps, target: Target) -> Schema {
        self.target = target;
        self.schema(props, true)
    }

    /// About how much memory the schemas can come to take.
    pub fn bytes(&self) -> usize {
        self.program_bytes + self.other_bytes
    }

    fn inner(&mut self, props: &JSONSchemaProps) -> Schema {
        self.schema(props, props.x_kubernetes_embedded_resource)
    }

    fn schema(&mut self, props: &JSONSchemaProps, is_resource: bool) -> Schema {
        self.other_bytes += SCHEMA_BYTES + texts_bytes(props);
        let limit = |value: Option<f64>, is_exclusive| value.map(|value| Limit { value, is_exclusive });
        let mut schema = Schema {
            r#type: Type::named(&props.r#type),
            format: props.format.clone(),
            nullable: props.nullable,
            int_or_string: props.x_kubernetes_int_or_string,
            is_resource,
            preserves_unknown_fields: props.x_kubernetes_preserve_unknown_fields == Some(true),
            prunes_nothing: false,
            default: props.default.as_ref().map(|json| self.constant(json)),
            choices: props.r#enum.iter().map(|json| self.constant(json)).collect(),
            combinations: self.combinations(props),
            rules: Vec::new(),
            holds: Holds::default(),
            extent: Extent::default(),
            shape: OnceLock::new(),
            length: Bounds { min: props.min_length, max: props.max_length },
            pattern: self.pattern(&props.pattern),
            formats: Formats::of(props, self.target),
            minimum: limit(props.minimum, props.exclusive_minimum),
            maximum: limit(props.maximum, props.exclusive_maximum),
            multiple_of: props.multiple_of,
            properties: props
                .properties
                .iter()
                .map(|(name, props)| (name.clone(), Box::new(self.inner(props))))
                .collect(),
            additional_properties: match &props.additional_properties {
                None => Additional::Unset,
                Some(SchemaOrBool::Bool(true)) => Additional::Allowed,
                Some(SchemaOrBool::Bool(false)) => Additional::Refused,
                Some(SchemaOrBool::Schema(props)) => Additional::Schema(Box::new(self.inner(props))),
            },
            required: props.required.clone(),
            property_count: Bounds { min: props.min_properties, max: props.max_properties },
            is_atomic_map: props.x_kubernetes_map_type.as_deref() == Some("atomic"),
            items: props.item_schema().map(|props| Box::new(self.inner(props))),
            list_type: list_type(props),
            item_count: Bounds { min: props.min_items, max: props.max_items },
        };
        schema.extent = Extent::of(&schema, self.target);
        schema.rules = props.x_kubernetes_validations.iter().map(|rule| self.rule(rule, &schema)).collect();
        schema.holds = holds(&schema);
        schema
    }

    fn constant(&mut self, json: &Json) -> Node<'static> {
        let node = sorted::sort(json).into_owned();
        self.other_bytes += size_of_val(&node) + node.weight();
        node
    }

    fn combinations(&mut self, props: &JSONSchemaProps) -> Option<Box<Combinations>> {
        let [all_of, any_of, one_of] = [&props.all_of, &props.any_of, &props.one_of]
            .map(|schemas| schemas.iter().map(|props| self.inner(props)).collect::<Vec<_>>());
        let not = props.not.as_ref().map(|props| self.inner(props));
        let is_empty = all_of.is_empty() && any_of.is_empty() && one_of.is_empty() && not.is_none();
        (!is_empty).then(|| Box::new(Combinations { all_of, any_of, one_of, not }))
    }

    fn pattern(&mut self, source: &str) -> PatternCheck {
        if source.is_empty() {
            return PatternCheck::Unset;
        }
        let parse = || {
            self.other_bytes += size_of::<Pattern>() + source.len();
            Pattern::parse(source, self.target)
                .map_or_else(PatternCheck::Malformed, |it| PatternCheck::Matching(Arc::new(it)))
        };
        self.patterns.entry(source.to_owned()).or_insert_with(parse).clone()
    }

    fn expression(&mut self, source: &str, site: Site, returns: Returns) -> Result<Expression, CompileError> {
        let program = site.compile(source, returns, self.target).map_err(|error| match error {
            CompileError::Invalid(_) if self.is_from_catalog => CompileError::Unsupported("it does not compile here"),
            error => error,
        })?;
        let (uses_old_self, max_cost) =
            (program.uses(OLD_SELF), program.max_cost(site.schema.shape(self.target), self.target));
        let too_new = program.too_new().filter(|_| !self.stored.contains(source)).map(String::from);
        let program = Some(program).filter(|program| self.program_bytes + program.bytes() <= MAX_PROGRAM_BYTES);
        self.program_bytes += program.as_ref().map_or(0, Program::bytes);
        Ok(Expression { program, uses_old_self, max_cost, too_new })
    }

    fn rule(&mut self, written: &ValidationRule, schema: &Schema) -> Rule {
        let ValidationRule { rule, message_expression: message, .. } = written;
        self.other_bytes += size_of::<Rule>() + rule.len() + message.len() + written.message.len();
        let site = Site { schema, optional_old_self: written.optional_old_self == Some(true) };
        Rule {
            written: written.clone(),
            program: self.expression(rule, site, Returns::Bool),
            message: (!message.is_empty()).then(|| self.expression(message, site, Returns::String)),
            field_path: field_path::resolve(&written.field_path, schema).map(|(path, _)| path),
        }
    }
}

/// The names that a schema copies.
fn texts_bytes(props: &JSONSchemaProps) -> usize {
    let names = props.properties.keys().chain(&props.required).chain(&props.x_kubernetes_list_map_keys);
    names.chain([&props.format]).map(|name| 2 * (size_of::<String>() + name.len())).sum()
}

fn list_type(props: &JSONSchemaProps) -> ListType {
    match props.x_kubernetes_list_type.as_deref() {
        Some("set") => ListType::Set,
        Some("map") => {
            let mut keys = props.x_kubernetes_list_map_keys.clone();
            keys.sort_unstable();
            ListType::Map(keys)
        }
        _ => ListType::Atomic,
    }
}

fn holds(schema: &Schema) -> Holds {
    let own = Holds {
        rules: !schema.rules.is_empty(),
        unique_lists: schema.list_type != ListType::Atomic,
        resources: schema.is_resource,
    };
    schema.properties.values().map(Box::as_ref).chain(schema.values()).chain(schema.items.as_deref()).fold(
        own,
        |all, inner| Holds {
            rules: all.rules || inner.holds.rules,
            unique_lists: all.unique_lists || inner.holds.unique_lists,
            resources: all.resources || inner.holds.resources,
        },
    )
}
