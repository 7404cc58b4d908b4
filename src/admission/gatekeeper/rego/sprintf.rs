//! Rego's `sprintf`. It never fails, as a violation must not be lost over a slip in its message.

use regorus::Value;

use super::meter;

const MAX_WIDTH: usize = 1024;

pub fn sprintf(mut format: &str, arguments: &[Value]) -> String {
    let (mut text, mut next) = (String::new(), 0);
    while let Some((before, after)) = format.split_once('%') {
        text += before;
        let (flags, rest) = after.split_at(after.find(|it| !"+-# .[]0123456789".contains(it)).unwrap_or(after.len()));
        let mut rest = rest.chars();
        match (rest.next(), flags.split_once('[').and_then(|(flags, index)| Some((flags, index.split_once(']')?.0)))) {
            (Some('%') | None, _) => text.push('%'),
            (Some(verb), indexed) => {
                next = indexed.and_then(|(_, index)| index.parse::<usize>().ok()?.checked_sub(1)).unwrap_or(next);
                let piece = match arguments.get(next) {
                    Some(argument) => formatted(argument, indexed.map_or(flags, |(flags, _)| flags), verb),
                    None => format!("%!{verb}(MISSING)"),
                };
                meter::allocate(piece.len());
                text += &piece;
                next = next.saturating_add(1);
            }
        }
        format = rest.as_str();
    }
    text + format
}

fn formatted(value: &Value, flags: &str, verb: char) -> String {
    let number = |digits: &str| digits.parse::<usize>().map(|number| number.min(MAX_WIDTH)).ok();
    let sizes = flags.trim_start_matches(['+', '-', '#', ' ']);
    let (width, precision) = sizes.split_once('.').unwrap_or((sizes, "6"));
    let text = match (verb, value, value.as_i64(), value.as_f64()) {
        ('x', _, Ok(whole), _) => format!("{whole:x}"),
        ('o', _, Ok(whole), _) => format!("{whole:o}"),
        ('b', _, Ok(whole), _) => format!("{whole:b}"),
        ('f', _, _, Ok(real)) => format!("{real:.*}", number(precision).unwrap_or(0)),
        ('q', Value::String(_), ..) => literal(value),
        (_, Value::String(text), ..) => text.to_string(),
        _ => literal(value),
    };
    match number(width).unwrap_or(0) {
        size if flags.contains('-') => format!("{text:<size$}"),
        size if width.starts_with('0') => format!("{text:0>size$}"),
        size => format!("{text:>size$}"),
    }
}

/// As it would be written in Rego.
fn literal(value: &Value) -> String {
    let joined = |parts: &mut dyn Iterator<Item = String>| Vec::from_iter(parts).join(", ");
    match value {
        Value::Array(items) => format!("[{}]", joined(&mut items.iter().map(literal))),
        Value::Set(items) if items.is_empty() => "set()".into(),
        Value::Set(items) => format!("{{{}}}", joined(&mut items.iter().map(literal))),
        Value::Object(members) => {
            let member = |(key, value)| format!("{}: {}", literal(key), literal(value));
            format!("{{{}}}", joined(&mut members.iter_sorted().map(member)))
        }
        scalar => scalar.to_string(),
    }
}
