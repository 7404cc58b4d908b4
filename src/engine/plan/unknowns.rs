//! Values that only the cluster will know, such as encrypted ones. An object is judged but for them.
//!
//! It is judged with a stand-in for each, with other stand-ins, and without them. A finding counts if all three have
//! it, and it is not about such a value.

use crate::{
    engine::{
        document::Document,
        error::RequestError,
        pipeline::{Assessment, Old, Submission},
        placing,
    },
    field::{ErrorType, FieldError, FieldPath, Path, Path::Root, PathStep, Warning},
    manifest::{Node, Value},
};

/// Sends a submission, more than once if it has unknown values. It then takes no addresses and no quota.
pub fn assess(
    submission: &Submission,
    old_twin: Option<&Node>,
    send: impl Fn(&Submission) -> Result<Assessment, RequestError>,
) -> Result<Assessment, RequestError> {
    let document = submission.document;
    let (Some(unknowns), Ok(object)) = (&document.unknowns, &document.tree) else { return send(submission) };
    let send_with = |tree: &Node, old: Option<Old>| {
        let document = &Document::new(Ok(tree.clone()), document.form.clone());
        send(&Submission { document, old, pool: None, ..*submission })
    };
    let unknown = UnknownPaths::between(object, &unknowns.twin);
    let (mut tree, mut twin) = (object.clone(), unknowns.twin.clone());
    let mut assessment = send_with(&tree, submission.old)?;
    // Where a stand-in is of the wrong type, it becomes a number, then a boolean, and then goes.
    for _ in 0..3 {
        let at_fault = assessment.findings.errors.kept().iter().filter(|it| it.error_type == ErrorType::TypeInvalid);
        let mistyped = at_fault.map(|error| placing::locate(object, &error.path).reached);
        let mistyped: Vec<_> = mistyped.filter(|path| unknown.holds(path)).collect();
        if mistyped.is_empty() {
            break;
        }
        for path in &mistyped {
            [&mut tree, &mut twin].into_iter().filter_map(|tree| tree.descend_mut(path.steps())).for_each(retype);
        }
        assessment = send_with(&tree, submission.old)?;
    }

    let findings = &mut assessment.findings;
    findings.errors.retain(|error| !unknown.may_explain(object, error));
    findings.warnings.retain(|warning| !unknown.concern(object, &warning.path, ""));
    if !findings.is_empty() {
        let old = submission.old.map(|old| Old { node: old_twin.unwrap_or(old.node), ..old });
        let of_twin = send_with(&twin, old)?.findings;
        unknown.leave_out(&mut tree);
        let without = send_with(&tree, submission.old)?.findings;
        findings.errors.retain(|error| {
            of_twin.errors.kept().iter().any(|it| it.is_like(error) && it.bad_value == error.bad_value)
                && (error.error_type == ErrorType::UnknownField
                    || without.errors.kept().iter().any(|it| it.is_like(error)))
        });
        // A refused object gets no warnings to compare with.
        for other in [of_twin, without].iter().filter(|other| other.errors.is_empty()) {
            findings.warnings.retain(|warning: &Warning| other.warnings.kept().iter().any(|it| it.is_like(warning)));
        }
    }
    findings.notes.push(unknowns.note.into());
    assessment.forget_charges();
    Ok(assessment)
}

/// The values in which an object and its twin differ, sorted.
struct UnknownPaths(Vec<FieldPath>);

impl UnknownPaths {
    fn between(object: &Node, twin: &Node) -> Self {
        fn compare(at: Path, node: &Node, twin: &Node, found: &mut Vec<FieldPath>) {
            let (children, of_twin) = (node.children(), twin.children());
            if node.children().next().is_none() || node.children().count() != twin.children().count() {
                return found.extend((!crate::manifest::sorted::equal(node, twin)).then(|| at.into()));
            }
            for ((step, child), (twin_step, twin)) in children.zip(of_twin) {
                let at = match step {
                    PathStep::Key(key) => at.entry(key),
                    PathStep::Index(index) => at.index(index),
                };
                if step == twin_step { compare(at, child, twin, found) } else { found.push(at.into()) }
            }
        }
        let mut found = Vec::new();
        compare(Root(""), object, twin, &mut found);
        found.sort_unstable();
        Self(found)
    }

    /// Whether the value at a path is unknown, or lies in one that is.
    fn holds(&self, path: &FieldPath) -> bool {
        let before = self.0.partition_point(|unknown| unknown <= path).checked_sub(1);
        before.is_some_and(|index| self.0[index].shared_with(path) == self.0[index].len())
    }

    /// Whether a finding is at an unknown value, or about the whole of something that holds one.
    fn concern(&self, object: &Node, path: &FieldPath, bad_value: &str) -> bool {
        let found = placing::locate(object, path).narrowed_to(bad_value);
        let next = self.0.get(self.0.partition_point(|unknown| *unknown < found.reached));
        let is_around_one = next.is_some_and(|unknown| unknown.shared_with(&found.reached) == found.reached.len());
        self.holds(&found.reached) || (bad_value.is_empty() && found.missing.is_empty() && is_around_one)
    }

    fn may_explain(&self, object: &Node, error: &FieldError) -> bool {
        let names_an_item = |path: &FieldPath| {
            let mut steps = path.steps().rev();
            path.is_within("spec")
                && matches!((steps.next(), steps.next()), (Some(PathStep::Key("name")), Some(PathStep::Index(_))))
        };
        match error.error_type {
            ErrorType::UnknownField => false,
            // What was looked for may be the thing whose name is unknown.
            ErrorType::NotFound if self.0.iter().any(names_an_item) => true,
            _ => self.concern(object, &error.path, &error.bad_value),
        }
    }

    /// An item keeps its place, so that the paths of the others hold.
    fn leave_out(&self, tree: &mut Node) {
        for path in &self.0 {
            let mut way = path.steps();
            let last = way.next_back();
            match (last, tree.descend_mut(way).map(|parent| &mut parent.value)) {
                (Some(PathStep::Key(key)), Some(Value::Map(entries))) => entries.retain(|entry| entry.key != key),
                (Some(PathStep::Index(index)), Some(Value::List(items))) => {
                    items.get_mut(index).into_iter().for_each(|item| item.value = Value::Null);
                }
                _ => {}
            }
        }
    }
}

fn retype(stand_in: &mut Node) {
    stand_in.value = match &stand_in.value {
        Value::String(digits) => Value::Int(digits.parse().unwrap_or(1)),
        Value::Int(_) => Value::Bool(false),
        _ => Value::Null,
    };
}
