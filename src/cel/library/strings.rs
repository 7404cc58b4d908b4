//! The string functions of CEL and of its extension, at version 2. Positions count characters.

use super::{prelude::*, template};

const OUT_OF_RANGE: Failure = Failure::error("a position is outside its string");

pub fn overloads() -> Vec<Overload> {
    let test = |name, cost, test: fn(&str, &str) -> bool| {
        method(name, [Str, Str], Bool).costs(cost).runs(move |call| Ok(test(call.text(0)?, call.text(1)?).into()))
    };
    let rewrite = |name, rewrite: fn(&str) -> String| {
        method(name, [Str], Str).costs(Cost::Rewrite).runs(move |call| call.meter.text(rewrite(call.text(0)?)))
    };
    vec![
        test("contains", Cost::Contains, |text, part| text.contains(part)),
        test("startsWith", Cost::Affix, |text, part| text.starts_with(part)),
        test("endsWith", Cost::Affix, |text, part| text.ends_with(part)),
        rewrite("lowerAscii", str::to_ascii_lowercase),
        rewrite("upperAscii", str::to_ascii_uppercase),
        rewrite("trim", |text| text.trim().to_owned()),
        method("charAt", [Str, Int], Str).runs(char_at),
        method("indexOf", [Str, Str], Int).costs(Cost::Traverse).runs(index_of),
        method("indexOf", [Str, Str, Int], Int).costs(Cost::Traverse).runs(index_of),
        method("lastIndexOf", [Str, Str], Int).costs(Cost::Traverse).runs(last_index_of),
        method("lastIndexOf", [Str, Str, Int], Int).costs(Cost::Traverse).runs(last_index_of),
        method("substring", [Str, Int], Str).costs(Cost::Rewrite).runs(substring),
        method("substring", [Str, Int, Int], Str).costs(Cost::Rewrite).runs(substring),
        method("replace", [Str, Str, Str], Str).costs(Cost::Replace).runs(replace),
        method("replace", [Str, Str, Str, Int], Str).costs(Cost::Replace).runs(replace),
        method("split", [Str, Str], list(Str)).costs(Cost::Split).runs(split),
        method("split", [Str, Str, Int], list(Str)).costs(Cost::Split).runs(split),
        method("join", [list(Str)], Str).costs(Cost::Join).runs(join),
        method("join", [list(Str), Str], Str).costs(Cost::Join).runs(join),
        method("format", [Str, list(Dyn)], Str).costs(Cost::Scan).runs(template::fill),
        function("strings.quote", [Str], Str).costs(Cost::Quote).runs(|call| call.meter.text(quote(call.text(0)?))),
    ]
}

/// Where a character starts, or where the text ends.
fn byte_offset(text: &str, position: i64) -> Outcome<Option<usize>> {
    let mut rest = text.chars();
    Ok(match usize::try_from(position).or(Err(OUT_OF_RANGE))? {
        0 => Some(0),
        position => rest.nth(position - 1).map(|_| text.len() - rest.as_str().len()),
    })
}

fn position_at<'a>(text: &str, offset: Option<usize>) -> Value<'a> {
    offset.map_or(Value::Int(-1), |offset| text[..offset].chars().count().into())
}

fn char_at<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let text = call.text(0)?;
    let start = byte_offset(text, *call.int(1)?)?.ok_or(OUT_OF_RANGE)?;
    call.meter.text(text[start..].chars().take(1).collect::<String>())
}

fn index_of<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, part, from) = (call.text(0)?, call.text(1)?, call.int_if_given(2)?.unwrap_or(0));
    if part.is_empty() {
        return empty_part_at(from, call);
    }
    Ok(position_at(text, search_start(from, &call)?.and_then(|start| Some(start + text[start..].find(part)?))))
}

fn last_index_of<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, part) = (call.text(0)?, call.text(1)?);
    let Some(latest) = call.int_if_given(2)? else {
        let fails = text.is_empty() && !part.is_empty() && !call.meter.has(Feature::CelSearchOfEmptyString);
        return if fails { Err(OUT_OF_RANGE) } else { Ok(position_at(text, text.rfind(part))) };
    };
    if part.is_empty() {
        return empty_part_at(latest, call);
    }
    let start = search_start(latest, &call)?;
    Ok(position_at(text, start.and_then(|start| text[..text.floor_char_boundary(start + part.len())].rfind(part))))
}

/// `None` past the last character.
fn search_start(position: i64, call: &Arguments) -> Outcome<Option<usize>> {
    let text = call.text(0)?;
    let start = byte_offset(text, position)?.filter(|start| *start < text.len());
    if start.is_none() && !call.meter.has(Feature::CelSearchPastEnd) { Err(OUT_OF_RANGE) } else { Ok(start) }
}

fn empty_part_at<'a>(position: i64, call: Arguments) -> Outcome<Value<'a>> {
    if !call.meter.has(Feature::CelSearchForEmptyString) {
        return Ok(Value::Int(position));
    }
    let text = call.text(0)?;
    Ok(position_at(text, byte_offset(text, position)?.or(Some(text.len()))))
}

fn substring<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let text = call.text(0)?;
    let start = byte_offset(text, *call.int(1)?)?;
    let end = call.int_if_given(2)?.map_or(Ok(Some(text.len())), |end| byte_offset(text, end))?;
    call.meter.text(start.zip(end).and_then(|(start, end)| text.get(start..end)).ok_or(OUT_OF_RANGE)?)
}

fn replace<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, old, new, limit) = (call.text(0)?, call.text(1)?, call.text(2)?, call.limit(3)?);
    let count = text.matches(old).take(limit).count();
    call.meter.work(count)?;
    call.meter.allocate(count.saturating_mul(new.len()).saturating_add(text.len()))?;
    Ok(text.replacen(old, new, limit).into())
}

fn split<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, separator, limit) = (call.text(0)?, call.text(1)?, call.limit(2)?);
    match separator {
        // There is an empty piece before the first character, and one after the last.
        "" => call.meter.texts(text.splitn(limit.min(text.chars().count()) + 1, "").skip(1)),
        // A character is found with less set-up than a string.
        _ if let Ok(letter) = separator.parse::<char>() => call.meter.texts(text.splitn(limit, letter)),
        _ => call.meter.texts(text.splitn(limit, separator)),
    }
}

fn join<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let (items, separator) = (call.list(0)?, call.text_or_empty(1)?);
    let mut joined = String::new();
    for index in 0..items.len() {
        let Value::String(item) = items.get(index, call.meter)? else { return Err(Failure::MISMATCH) };
        call.meter.allocate(separator.len() + item.len())?;
        joined.extend([if index == 0 { "" } else { separator }, &item]);
    }
    Ok(joined.into())
}

pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '\x07' => quoted.push_str(r"\a"),
            '\x08' => quoted.push_str(r"\b"),
            '\x0b' => quoted.push_str(r"\v"),
            '\x0c' => quoted.push_str(r"\f"),
            '\n' | '\r' | '\t' | '\\' | '"' => quoted.extend(letter.escape_default()),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}
