use crate::{field::ErrorType, rules::prelude::*};

pub const MAX_ANNOTATION_BYTES: usize = 256 << 10;

/// The server reports a bad key or value at the map, not at the entry.
pub fn labels(e: &mut Errors, at: Path, labels: &Map<String>) {
    for (key, value) in labels {
        if !QUALIFIED_NAME.accepts(key) {
            bad_entry(e, at, key, key, format_args!("this key is not allowed: {}", QUALIFIED_NAME.explain(key)));
        }
        if !LABEL_VALUE.accepts(value) {
            bad_entry(e, at, key, value, format_args!("for the label {key:?}: {}", LABEL_VALUE.explain(value)));
        }
    }
}

pub fn annotations(e: &mut Errors, at: Path, annotations: &Map<String>) {
    // Unlike a label's key, an annotation's may have upper case in its prefix.
    for key in annotations.keys().filter(|key| !QUALIFIED_NAME.accepts_in_any_case(key)) {
        bad_entry(e, at, key, key, format_args!("this key is not allowed: {}", QUALIFIED_NAME.hint));
    }
    annotations_size(e, at, annotations);
}

fn bad_entry(e: &mut Errors, map: Path, key: &str, bad: &str, why: std::fmt::Arguments) {
    e.about(map.key(key), |e| e.of_value(|e| e.invalid(map, bad, why)));
}

pub fn annotations_size(e: &mut Errors, at: Path, annotations: &Map<String>) {
    let size: usize = annotations.iter().map(|(key, value)| key.len() + value.len()).sum();
    if size > MAX_ANNOTATION_BYTES {
        let why = format_args!("keys and values come to {size} bytes; keep them to {MAX_ANNOTATION_BYTES} in all");
        e.add(at, ErrorType::TooLong, None, &why);
    }
}
