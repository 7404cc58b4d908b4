//! The template functions that write values as text.

use super::{
    super::{
        error::{SetError, unsupported},
        value::GoValue,
    },
    arguments::{TemplateArguments, check_size},
};

/// A space goes between two values if neither is a string.
pub fn print(values: &[GoValue]) -> String {
    let (mut text, mut follows_string) = (String::new(), true);
    for value in values {
        let is_string = matches!(value, GoValue::String(_));
        text.extend([if is_string || follows_string { "" } else { " " }, &value.to_string()]);
        follows_string = is_string;
    }
    text
}

/// The common verbs, with a width. For a verb that does not fit its value Go prints a complaint, and does not fail.
pub fn printf(arguments: TemplateArguments) -> Result<String, SetError> {
    let (mut text, mut rest, mut values) = (String::new(), arguments.text(0)?, arguments.0.iter().skip(1));
    while let Some((before, directive)) = rest.split_once('%') {
        text.push_str(before);
        let mut letters = directive.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '-').chars();
        let flags = &directive[..directive.len() - letters.as_str().len()];
        let verb = letters.next().unwrap_or(' ');
        rest = letters.as_str();
        if verb == '%' {
            text.push('%');
            continue;
        }
        let piece = match (verb, values.next()) {
            ('v', Some(value)) | ('s', Some(value @ GoValue::String(_))) => value.to_string(),
            ('d', Some(value @ GoValue::Int(_))) | ('t', Some(value @ GoValue::Bool(_))) => value.to_string(),
            ('q', Some(GoValue::String(value))) => quote(value),
            ('s' | 'd' | 'q', Some(GoValue::Nil)) => format!("%!{verb}(<nil>)"),
            ('s' | 'd', Some(value @ GoValue::Float(_))) => format!("%!{verb}(float64={value})"),
            ('d', Some(GoValue::String(value))) => format!("%!d(string={value})"),
            _ => return unsupported(&format!("this use of %{flags:.10}{verb} is not implemented")),
        };
        let width: usize = flags.trim_start_matches('-').parse().unwrap_or(0);
        check_size(1, text.len().saturating_add(width))?;
        let padding =
            if flags.starts_with('0') { "0" } else { " " }.repeat(width.saturating_sub(piece.chars().count()));
        match piece.strip_prefix('-') {
            _ if flags.starts_with('-') => text.extend([piece, padding]),
            Some(digits) if verb == 'd' && flags.starts_with('0') => text.extend(["-", &padding, digits]),
            _ => text.extend([padding, piece]),
        }
    }
    if values.next().is_some() { unsupported("there are more arguments than verbs") } else { Ok(text + rest) }
}

pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(letter.escape_default()),
            _ if letter.is_ascii_control() => quoted.push_str(&format!("\\x{:02x}", u32::from(letter))),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

/// Go escapes in JSON what has a meaning in HTML.
pub fn escape_html(json: &str) -> String {
    json.replace('<', r"\u003c").replace('>', r"\u003e").replace('&', r"\u0026")
}

pub fn indent(arguments: TemplateArguments) -> Result<String, SetError> {
    let (width, text) = (arguments.count(0)?, arguments.text(1)?);
    check_size(text.split('\n').count(), width)?;
    let padding = " ".repeat(width);
    Ok(format!("{padding}{}", text.replace('\n', &format!("\n{padding}"))))
}

pub fn join(arguments: TemplateArguments) -> Result<String, SetError> {
    let separator = arguments.text(0)?;
    let texts: Vec<_> = TemplateArguments(arguments.list(1).unwrap_or(&arguments.0[1..])).texts().collect();
    check_size(texts.len(), separator.len())?;
    Ok(texts.join(separator))
}

pub fn spaced(texts: impl Iterator<Item = String>) -> String {
    texts.collect::<Vec<_>>().join(" ")
}

pub fn title(text: &str) -> String {
    let (mut titled, mut is_in_word) = (String::new(), false);
    for letter in text.chars() {
        if is_in_word {
            titled.push(letter)
        } else {
            titled.extend(letter.to_uppercase())
        }
        is_in_word = letter.is_alphanumeric() || letter == '_';
    }
    titled
}

pub fn hex_digest(algorithm: &'static ring::digest::Algorithm, text: &str) -> String {
    ring::digest::digest(algorithm, text.as_bytes()).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
