//! A constraint: what it matches, its parameters, and what it does about a violation.

use std::borrow::Cow;

use super::{matching::MatchCriteria, scope::VALIDATION, template::SCHEMA};
use crate::{
    budget::WorkBudget,
    cluster::StoredObject,
    manifest::{
        Entry, Node, Value,
        dotted::{at, items_at, text_at},
        sorted,
    },
    release::Release,
};

/// Where the API server enforces a constraint, through the policy that Gatekeeper makes of its template.
pub const GENERATED_POLICY: &str = "vap.k8s.io";

pub struct Constraint {
    pub criteria: MatchCriteria,
    parameters: Option<Node<'static>>,
    pub by_webhook: Option<Enforcement>,
    pub by_policy: Option<Enforcement>,
}

/// A `dryrun` is nothing that a client sees.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Enforcement {
    Warn,
    Deny,
}

/// Whether a template's schema has any default.
struct HasDefaults(bool);

impl Enforcement {
    pub fn named(action: &str) -> Option<Self> {
        match action {
            "" | "deny" => Some(Self::Deny),
            "warn" => Some(Self::Warn),
            _ => None,
        }
    }
}

impl Constraint {
    pub fn of<'a>(stored: &'a StoredObject, release: Release) -> &'a Self {
        stored.once(release, || {
            let object = stored.tree();
            let enforcement_at = |point| match text_at(object, "spec.enforcementAction") {
                "scoped" => {
                    let names_it = |scoped: &&Node| {
                        items_at(scoped, "enforcementPoints")
                            .iter()
                            .any(|it| [point, "*"].contains(&it.text_of("name")))
                    };
                    let scoped = items_at(object, "spec.scopedEnforcementActions").iter().filter(names_it);
                    scoped.filter_map(|it| Enforcement::named(it.get("action")?.as_str()?)).max()
                }
                action => Enforcement::named(action),
            };
            Self {
                criteria: MatchCriteria::of(object),
                parameters: at(object, "spec.parameters").map(|it| sorted::sort(it.clone().into_owned())),
                by_webhook: enforcement_at(VALIDATION),
                by_policy: enforcement_at(GENERATED_POLICY),
            }
        })
    }

    /// With the defaults of its template, which a change may bring anew while the constraint stays.
    pub fn parameters(
        &self,
        template: &StoredObject,
        release: Release,
        budget: &WorkBudget,
    ) -> Option<Cow<'_, Node<'static>>> {
        let schema = at(template.tree(), SCHEMA);
        let HasDefaults(has_any) = template.once(release, || HasDefaults(schema.is_some_and(has_defaults)));
        let Some(schema) = schema.filter(|_| *has_any) else { return self.parameters.as_ref().map(Cow::Borrowed) };
        let mut parameters = self.parameters.clone().or_else(|| default_of(schema, budget))?;
        add_defaults(&mut parameters, schema, budget);
        Some(Cow::Owned(parameters))
    }
}

fn has_defaults(schema: &Node) -> bool {
    schema.entries().iter().any(|entry| entry.key == "default" || has_defaults(&entry.node))
}

fn default_of(schema: &Node, budget: &WorkBudget) -> Option<Node<'static>> {
    let default = at(schema, "default").filter(|it| budget.spend(1, size_of::<Entry>() + it.weight()))?;
    Some(sorted::sort(default.clone().into_owned()))
}

fn add_defaults(value: &mut Node<'static>, schema: &Node, budget: &WorkBudget) {
    match (&mut value.value, schema.get("items")) {
        (Value::List(items), Some(of_item)) => items.iter_mut().for_each(|item| add_defaults(item, of_item, budget)),
        (Value::Map(entries), _) => {
            let properties = schema.get("properties").map_or(&[][..], Node::entries);
            if !budget.spend(properties.len(), entries.len() + 1) {
                return;
            }
            entries.retain(|entry| !entry.node.is_null());
            for Entry { key, node: property, .. } in properties {
                if let Err(place) = sorted::find(entries, key)
                    && let Some(default) = default_of(property, budget)
                {
                    entries.insert(place, Entry::new(key.to_string(), default));
                }
            }
            for Entry { key, node, .. } in entries {
                let property = properties.iter().find(|property| property.key == *key).map(|property| &property.node);
                property
                    .or(schema.get("additionalProperties"))
                    .into_iter()
                    .for_each(|it| add_defaults(node, it, budget));
            }
        }
        _ => {}
    }
}
