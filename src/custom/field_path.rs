//! The paths of `fieldPath` and `selectableFields`, such as `.spec.limits['example.com/gpu']`.

use std::borrow::Cow;

use super::schema::{ANY, Additional, Schema};
use crate::field::{FieldPath, Path::Root};

/// Its steps, and the schema that it leads to. `None` unless it names a field below `schema`.
pub fn resolve<'a>(mut path: &str, mut schema: &'a Schema) -> Option<(FieldPath, &'a Schema)> {
    let mut steps = FieldPath::default();
    loop {
        let name;
        (name, path) = first_step(path)?;
        if schema.properties.is_empty() && !matches!(schema.additional_properties, Additional::Unset) {
            schema = schema.values().unwrap_or(&ANY);
            steps = steps.join(&Root("").key(&name).into());
        } else {
            schema = schema.property(&name)?;
            steps = steps.join(&Root("").member(&name).into());
        }
        if path.is_empty() {
            return Some((steps, schema));
        }
    }
}

/// The name in `.name` or `['name']`, and what follows.
fn first_step(path: &str) -> Option<(Cow<'_, str>, &str)> {
    if let Some(rest) = path.strip_prefix('.') {
        let (name, rest) = rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len()));
        return (!name.is_empty()).then_some((name.into(), rest));
    }
    let (mut letters, mut name) = (path.strip_prefix("['")?.chars(), String::new());
    loop {
        name.push(match letters.next()? {
            '\'' => return Some((name.into(), letters.as_str().strip_prefix(']')?)),
            '\\' => {
                let escape = letters.next()?;
                r"abfnrtv'\".chars().zip("\x07\x08\x0c\n\r\t\x0b'\\".chars()).find(|pair| pair.0 == escape)?.1
            }
            letter => letter,
        });
    }
}
