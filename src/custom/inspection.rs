use super::Schema;
use crate::{
    cel,
    field::{ErrorType, Errors, Path, Warnings},
    interrupt,
    manifest::{Decoder, FieldValidation, Node, Value},
    model::Viewed,
    pattern::Matcher,
    release::Target,
};

/// A step is about one value checked against one schema. No real object comes near, but a definition can multiply the
/// work for an object by its own size.
const MAX_STEPS: usize = 30_000_000;
/// Between two looks at the interrupt.
const STEPS_PER_LOOK: usize = 1 << 12;

/// The findings on one object, and the work that it may still take. Each walk over the object is a method.
pub struct Inspection {
    pub(super) decoder: Decoder,
    pub(super) arrival: Arrival,
    pub(super) steps: Steps,
    pub(super) matcher: Matcher,
    /// `None` once a rule has cost too much.
    pub(super) rule_budget: Option<cel::Budget>,
}

/// How the value that is being read has reached the server.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    Decoded,
    /// By server-side apply, which drops no null, and minds an unknown field only beside declared ones.
    Applied,
    /// The same, below a value that preserves unknown fields, where it minds none.
    AppliedFreely,
}

#[derive(Default)]
pub(super) struct Steps(usize);

impl Steps {
    /// Tells whether the work may go on.
    pub fn take(&mut self, steps: usize) -> bool {
        let is_time_to_look = steps >= STEPS_PER_LOOK - self.0 % STEPS_PER_LOOK;
        self.0 = if is_time_to_look && interrupt::is_due_now() { usize::MAX } else { self.0.saturating_add(steps) };
        self.0 <= MAX_STEPS
    }
}

impl Inspection {
    /// The path that the server gives an error of the whole object.
    pub const NO_FIELD: Path<'static> = Path::Root("<nil>");

    pub fn new(field_validation: FieldValidation, target: Target) -> Self {
        Self {
            decoder: Decoder::new(field_validation, target),
            arrival: Arrival::Decoded,
            steps: Steps::default(),
            matcher: Matcher::default(),
            rule_budget: Some(cel::Budget::new(target)),
        }
    }

    /// For an object that server-side apply has merged.
    pub fn applied(self) -> Self {
        Self { arrival: Arrival::Applied, ..self }
    }

    pub fn errors(&mut self) -> &mut Errors {
        &mut self.decoder.errors
    }

    pub fn warnings(&mut self) -> &mut Warnings {
        &mut self.decoder.warnings
    }

    /// Some value could not be read, so checks would judge an object that nobody wrote.
    pub fn lost_values(&self) -> bool {
        self.decoder.lost_values
    }

    /// Runs some checks, and tells whether they found nothing.
    pub fn passes(&mut self, checks: impl FnOnce(&mut Self)) -> bool {
        let before = self.errors().count();
        checks(self);
        self.errors().count() == before
    }

    pub fn finish(mut self) -> (Errors, Warnings) {
        if !self.steps.take(0) {
            let why = "checking this against its schema takes too much work; make the object or the schema smaller";
            self.errors().add(Self::NO_FIELD, ErrorType::Invalid, None, &why);
        }
        (self.decoder.errors, self.decoder.warnings)
    }
}

pub(super) fn or_no_field(at: Path) -> Path {
    if matches!(at, Path::Root("")) { Inspection::NO_FIELD } else { at }
}

/// The value for an error to quote. A list or map may be large, and may get the same error any number of times.
pub(super) fn quotable<'a>(node: &'a Node) -> Option<&'a dyn Viewed> {
    (!matches!(node.value, Value::List(_) | Value::Map(_))).then_some(node)
}

impl Schema {
    /// The schema and path of a member. Apart from the checks of values, the server puts a map's keys in brackets.
    pub(super) fn member_at<'p>(&self, at: &'p Path, key: &'p str) -> Option<(&Self, Path<'p>)> {
        let property = self.property(key).map(|schema| (schema, at.member(key)));
        property.or_else(|| Some((self.values()?, at.key(key))))
    }

    /// Visits the values below `node`, as far as their schemas are wanted.
    pub(super) fn visit_below(
        &self,
        at: Path,
        node: &Node,
        is_wanted: fn(&Self) -> bool,
        visit: &mut dyn FnMut(Path, &Self, &Node),
    ) {
        let mut enter = |at: Path, schema: &Self, node: &Node| {
            if is_wanted(schema) {
                visit(at, schema, node);
                schema.visit_below(at, node, is_wanted, visit);
            }
        };
        if let (Value::List(items), Some(schema)) = (&node.value, &self.items) {
            at.each(items).for_each(|(at, item)| enter(at, schema, item));
        }
        for entry in node.entries() {
            if let Some((schema, at)) = self.member_at(&at, &entry.key) {
                enter(at, schema, &entry.node);
            }
        }
    }

    /// Visits each object below `node` that is marked `x-kubernetes-embedded-resource`.
    pub fn embedded_resources(&self, at: Path, node: &Node, mut visit: impl FnMut(Path, &Node)) {
        self.visit_below(at, node, |schema| schema.holds.resources, &mut |at, schema, node| {
            if schema.is_resource && matches!(node.value, Value::Map(_)) {
                visit(at, node);
            }
        });
    }
}
