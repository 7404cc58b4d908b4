//! What two releases that both accept an object store differently.

use crate::{
    engine::{document::Document, placing},
    field::{Path, Path::Root, Warning},
    model::Json,
    rules::gated::DROPPED_FIELD,
};

const MAX_DIFFERENCES: usize = 100;
/// The server's own bookkeeping.
const UNTOLD: [&str; 3] = ["status", "metadata.generation", "metadata.managedFields"];

/// `before` and `after` are the stored forms as JSON.
pub(super) fn differences(document: &Document, before: &str, after: &str) -> Vec<Warning> {
    let mut comparison = Comparison { document, found: Vec::new() };
    if before != after
        && let [Ok(before), Ok(after)] = [before, after].map(serde_json::from_str::<Json>)
    {
        comparison.compare(Root(""), &before, &after);
    }
    comparison.found
}

struct Comparison<'a> {
    document: &'a Document<'a>,
    found: Vec<Warning>,
}

impl Comparison<'_> {
    fn compare(&mut self, at: Path, before: &Json, after: &Json) {
        if before == after || self.found.len() == MAX_DIFFERENCES || UNTOLD.contains(&&*at.to_string()) {
            return;
        }
        match (before, after) {
            (Json::Object(old), Json::Object(new)) => {
                for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
                    self.compare(at.entry(key), &before[key], &after[key]);
                }
            }
            (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
                at.each(old).zip(new).for_each(|((at, old), new)| self.compare(at, old, new));
            }
            _ => self.tell(at, before, after),
        }
    }

    /// Only a default is quoted, and no Secret's.
    fn tell(&mut self, at: Path, before: &Json, after: &Json) {
        let Ok(object) = &self.document.tree else { return };
        let is_written = placing::locate(object, &at.into()).missing.is_empty();
        let is_quotable = !after.is_array() && !after.is_object() && object.text_of("kind") != "Secret";
        let (code, detail) = match (is_written, before, after) {
            (true, Json::Null, _) => {
                ("field-takes-effect", "this field was dropped, and is now kept and obeyed".into())
            }
            (true, _, Json::Null) => (DROPPED_FIELD, "this field was kept, and is now dropped".into()),
            (true, ..) => ("stored-differently", "the server now stores another value here".into()),
            (false, _, Json::Null) => ("stored-differently", "the server no longer gives this field a default".into()),
            (false, ..) if is_quotable => {
                ("new-default", format!("the server now sets this to {:.100}", after.to_string()))
            }
            (false, ..) => ("new-default", "the server now fills this in".into()),
        };
        let position = self.document.position(&at.into());
        self.found.push(Warning::new(code, detail, position).at(at));
    }
}
