//! A mutator's `location`, such as `spec.containers[name: *].image`.

const MAX_STEPS: usize = 64;

#[derive(PartialEq)]
pub enum LocationStep {
    Field(String),
    /// The items of a list whose member `key` has a value.
    Items {
        key: String,
        value: KeyValue,
    },
}

#[derive(PartialEq)]
pub enum KeyValue {
    Any,
    Text(String),
    Number(i64),
}

/// `None` for a text that is no location.
pub fn parse(text: &str) -> Option<Vec<LocationStep>> {
    let (rest, mut steps) = (&mut &*text, Vec::new());
    while steps.len() < MAX_STEPS {
        steps.push(LocationStep::Field(name(rest)?));
        if skip(rest, '[') {
            let key = name(rest).filter(|_| skip(rest, ':'))?;
            let value = if skip(rest, '*') {
                KeyValue::Any
            } else {
                name(rest).map(KeyValue::Text).or_else(|| number(rest))?
            };
            steps.push(skip(rest, ']').then_some(LocationStep::Items { key, value })?);
        }
        if !skip(rest, '.') {
            return rest.is_empty().then_some(steps);
        }
    }
    None
}

fn skip(rest: &mut &str, mark: char) -> bool {
    *rest = rest.trim_start();
    rest.strip_prefix(mark).map(|after| *rest = after.trim_start()).is_some()
}

/// A word that starts with no digit, or any text in quotes.
fn name(rest: &mut &str) -> Option<String> {
    *rest = rest.trim_start();
    let mut letters = rest.chars();
    let quote = letters.next().filter(|first| !first.is_ascii_digit())?;
    if !matches!(quote, '"' | '\'') {
        return take(rest, |it| it.is_ascii_alphanumeric() || matches!(it, '_' | '-')).map(str::to_owned);
    }
    let mut name = String::new();
    loop {
        match letters.next()? {
            '\\' => name.push(letters.next()?),
            letter if letter == quote => break,
            letter => name.push(letter),
        }
    }
    *rest = letters.as_str();
    Some(name)
}

fn number(rest: &mut &str) -> Option<KeyValue> {
    take(rest, |it| it.is_ascii_digit())?.parse().ok().map(KeyValue::Number)
}

fn take<'t>(rest: &mut &'t str, belongs: impl Fn(char) -> bool) -> Option<&'t str> {
    let (taken, after) = rest.split_at(rest.find(|it| !belongs(it)).unwrap_or(rest.len()));
    *rest = after;
    Some(taken).filter(|taken| !taken.is_empty())
}
