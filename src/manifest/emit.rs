//! JSON values as YAML that reads back the same.

use libyaml_safer::{Emitter, Encoding, Error, Event, MappingStyle, ScalarStyle, SequenceStyle};
use serde_json::Value;

use super::yaml_scalar::reads_as_text;

/// One document. The keys of a map are sorted, after any of `first_keys`.
pub fn to_yaml(document: &Value, first_keys: &[&str]) -> Result<String, Error> {
    let mut out = Vec::new();
    let mut emitter = Emitter::new();
    emitter.set_output(&mut out);
    emitter.set_unicode(true);
    emitter.set_width(-1);
    emitter.emit(Event::stream_start(Encoding::Utf8))?;
    emitter.emit(Event::document_start(None, &[], true))?;
    emit(&mut emitter, document, first_keys)?;
    emitter.emit(Event::document_end(true))?;
    emitter.emit(Event::stream_end())?;
    drop(emitter);
    Ok(String::from_utf8_lossy(&out).into_owned())
}

fn emit(emitter: &mut Emitter, value: &Value, first_keys: &[&str]) -> Result<(), Error> {
    match value {
        Value::Object(members) => {
            emitter.emit(Event::mapping_start(None, None, true, MappingStyle::Block))?;
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| first_keys.iter().position(|first| first == key).unwrap_or(usize::MAX));
            for (key, member) in members {
                emitter.emit(string(key))?;
                emit(emitter, member, first_keys)?;
            }
            emitter.emit(Event::mapping_end())?;
        }
        Value::Array(items) => {
            emitter.emit(Event::sequence_start(None, None, true, SequenceStyle::Block))?;
            items.iter().try_for_each(|item| emit(emitter, item, first_keys))?;
            emitter.emit(Event::sequence_end())?;
        }
        Value::String(text) => emitter.emit(string(text))?,
        other => emitter.emit(Event::scalar(None, None, &other.to_string(), true, false, ScalarStyle::Plain))?,
    }
    Ok(())
}

/// Only `\n` may stand as it is, since a reader takes YAML's other line breaks for that one.
fn string(text: &str) -> Event {
    let style = match text {
        _ if text.contains(['\r', '\u{85}', '\u{2028}', '\u{2029}']) || !reads_as_text(text) => {
            ScalarStyle::DoubleQuoted
        }
        _ if text.contains('\n') => ScalarStyle::Literal,
        _ => ScalarStyle::Any,
    };
    Event::scalar(None, None, text, true, true, style)
}
