//! Splits a template into text and actions, and each action into tokens.

use super::super::{
    error::{SetError, refused, unsupported},
    value::GoValue,
};

const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Clone, PartialEq)]
pub enum TemplateToken<'t> {
    Text(&'t str),
    /// `{{`, `}}`, `(`, `)`, `|`, `,`, `:=` or `=`.
    Mark(&'t str),
    Literal(GoValue),
    /// A keyword or a function.
    Word(&'t str),
    /// `.`, `.a.b`, `$`, `$a` or `$a.b`.
    Reference(&'t str),
    /// The `.a.b` right after a `)`.
    Fields(&'t str),
}

pub fn split(mut rest: &str) -> Result<Vec<TemplateToken<'_>>, SetError> {
    let mut tokens = Vec::new();
    while let Some((text, action)) = rest.split_once("{{") {
        let trimmed = action.strip_prefix('-').and_then(|action| action.strip_prefix(SPACES));
        tokens.push(TemplateToken::Text(if trimmed.is_some() { text.trim_end_matches(SPACES) } else { text }));
        let action = trimmed.unwrap_or(action);
        rest = match action.strip_prefix("/*") {
            Some(comment) => match comment.split_once("*/").and_then(|(_, after)| after_action(after)) {
                Some(after) => after,
                None => return refused("a comment must end with */}}"),
            },
            None => split_action(action, &mut tokens)?,
        };
    }
    tokens.push(TemplateToken::Text(rest));
    Ok(tokens)
}

/// What follows the `}}` or ` -}}` that the text starts with.
fn after_action(text: &str) -> Option<&str> {
    let trimmed = || Some(text.strip_prefix(SPACES)?.strip_prefix("-}}")?.trim_start_matches(SPACES));
    text.strip_prefix("}}").or_else(trimmed)
}

/// Returns what follows the action.
fn split_action<'t>(mut rest: &'t str, tokens: &mut Vec<TemplateToken<'t>>) -> Result<&'t str, SetError> {
    tokens.push(TemplateToken::Mark("{{"));
    let mut follows_parenthesis = false;
    loop {
        if let Some(after) = after_action(rest) {
            tokens.push(TemplateToken::Mark("}}"));
            return Ok(after);
        }
        if let Some(after) = rest.strip_prefix(SPACES) {
            (rest, follows_parenthesis) = (after, false);
            continue;
        }
        let (token, after) = first_token(rest, follows_parenthesis)?;
        follows_parenthesis = token == TemplateToken::Mark(")");
        let is_operand = follows_parenthesis || !matches!(token, TemplateToken::Mark(_));
        let is_declared = rest.starts_with('$') && after.starts_with([':', '=', ',']);
        let is_ended = after.starts_with(SPACES) || after.starts_with(['|', ')', '}']) || after.is_empty();
        if is_operand
            && !(is_ended || is_declared || after.starts_with('.') && !matches!(token, TemplateToken::Literal(_)))
        {
            let shown = rest.split(SPACES).next().unwrap_or(rest);
            return refused(format!("{shown:.60} is no valid operand; for a key with a dash or a slash, use index"));
        }
        tokens.push(token);
        rest = after;
    }
}

fn first_token(text: &str, follows_parenthesis: bool) -> Result<(TemplateToken<'_>, &str), SetError> {
    if let Some(mark) = ["(", ")", "|", ",", ":=", "="].into_iter().find(|mark| text.starts_with(mark)) {
        return Ok((TemplateToken::Mark(mark), &text[mark.len()..]));
    }
    if let Some((keyword @ ("if" | "with" | "range"), _)) = text.get(..6).and_then(|start| start.split_once('.')) {
        return Ok((TemplateToken::Word(keyword), &text[keyword.len()..]));
    }
    let Some(first) = text.chars().next() else { return refused("a {{ is not closed") };
    let body = &text[first.len_utf8()..];
    let after = body.trim_start_matches(|letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.'));
    let word = &text[..text.len() - after.len()];
    let token = match first {
        '"' => return quoted(body),
        '`' => {
            let Some((raw, after)) = body.split_once('`') else { return refused("a ` is not closed") };
            return Ok((TemplateToken::Literal(raw.replace('\r', "").into()), after));
        }
        '\'' => return unsupported("character constants are not implemented (strings take double quotes)"),
        '0'..='9' | '-' | '+' => TemplateToken::Literal(number(word)?),
        '.' if body.starts_with(|digit: char| digit.is_ascii_digit()) => TemplateToken::Literal(number(word)?),
        '.' | '$' if word != "." && word.split('.').skip(1).any(is_no_field) => {
            return refused(format!("{word:.60} is no valid field; for such a key, use index"));
        }
        '.' if follows_parenthesis && word != "." => TemplateToken::Fields(word),
        '.' | '$' => TemplateToken::Reference(word),
        _ if word == "true" || word == "false" => TemplateToken::Literal((word == "true").into()),
        _ if first.is_alphabetic() || first == '_' => TemplateToken::Word(word),
        _ => return refused(format!("the character {first:?} cannot stand in an action")),
    };
    Ok((token, after))
}

fn is_no_field(name: &str) -> bool {
    !name.starts_with(|first: char| !first.is_ascii_digit())
}

fn number(word: &str) -> Result<GoValue, SetError> {
    let is_octal = word.trim_start_matches(['-', '+']).starts_with('0');
    match (i64::from_str_radix(word, if is_octal { 8 } else { 10 }), word.parse()) {
        (Ok(whole), _) => Ok(GoValue::Int(whole)),
        (_, Ok(float)) if word.contains(['.', 'e', 'E']) => Ok(GoValue::Float(float)),
        _ if word.len() == 1 => refused("a trim marker needs a space between it and the action"),
        _ => unsupported(&format!("the number {word:.60} cannot be read")),
    }
}

/// What follows a `"`.
fn quoted(body: &str) -> Result<(TemplateToken<'_>, &str), SetError> {
    let (mut text, mut letters) = (String::new(), body.chars());
    loop {
        text.push(match letters.next() {
            None | Some('\n') => return refused("a \" is not closed"),
            Some('"') => return Ok((TemplateToken::Literal(text.into()), letters.as_str())),
            Some('\\') => match letters.next() {
                Some('n') => '\n',
                Some('t') => '\t',
                Some('r') => '\r',
                Some(letter @ ('"' | '\\')) => letter,
                Some(letter @ ('a' | 'b' | 'f' | 'v' | 'x' | 'u' | 'U' | '0'..='3')) => {
                    return unsupported(&format!("the escape \\{letter} is not implemented"));
                }
                _ => return refused("a string has an unknown escape; double the backslash, or use backticks"),
            },
            Some(letter) => letter,
        });
    }
}
