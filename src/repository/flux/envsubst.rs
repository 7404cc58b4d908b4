//! The `${...}` expressions of Flux's post-build substitution. They look like a shell's, but differ in many details:
//! `${A-b}` is an error, `${A:+b}` and `${A:?b}` are defaults, and offsets and lengths count bytes.

/// How deep expressions may be nested in each other.
const DEEPEST: usize = 32;

/// What is known of a variable.
pub enum Variable {
    Set(String),
    Unset,
    /// Set, to a value that is not known. This stand-in is used, even where there is a default.
    Secret(String),
    /// It is not known whether it is set. A default wins, else this stand-in is used.
    Unknown(String),
}

/// Why a text cannot be expanded. Each name is that of a variable.
pub enum ExpansionError {
    Malformed(String),
    Unset(String),
    SplitCharacter(String),
    TooDeep,
    TooLarge,
}

#[derive(Default)]
pub struct Expanded {
    pub text: String,
    pub has_stand_in: bool,
}

/// Whether Flux takes this as the name of a variable that is given to it.
pub fn is_variable_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

enum Operator<'t> {
    Value,
    Length,
    Default(Expanded),
    Case(&'t str),
    Substring(Expanded, Option<Expanded>),
    Trim(&'t str, Expanded),
    Replace(&'t str, Expanded, Option<Expanded>),
}

/// Reads a text once, from left to right, and evaluates each expression as it closes.
pub struct Expander<'t> {
    rest: &'t str,
    lookup: &'t dyn Fn(&str) -> Variable,
    is_strict: bool,
    room: &'t mut usize,
    /// The variables met so far, in the order written.
    pub names: Vec<&'t str>,
}

impl<'t> Expander<'t> {
    /// `room` is how many bytes may still be produced, those of intermediate results included.
    pub fn new(text: &'t str, lookup: &'t dyn Fn(&str) -> Variable, is_strict: bool, room: &'t mut usize) -> Self {
        Self { rest: text, lookup, is_strict, room, names: Vec::new() }
    }

    pub fn expand(&mut self) -> Result<Expanded, ExpansionError> {
        self.sequence(&[], &["$$"], 0)
    }

    fn charge(&mut self, bytes: usize) -> Result<(), ExpansionError> {
        *self.room = self.room.checked_sub(bytes).ok_or(ExpansionError::TooLarge)?;
        Ok(())
    }

    fn take(&mut self, bytes: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, most: usize, accepts: impl Fn(char) -> bool) -> &'t str {
        self.take(self.rest.chars().take(most).take_while(|&letter| accepts(letter)).map(char::len_utf8).sum())
    }

    fn take_any(&mut self, marks: &[&str]) -> Option<&'t str> {
        marks.iter().find(|mark| self.rest.starts_with(**mark)).map(|mark| self.take(mark.len()))
    }

    /// Literal text and expressions, up to one of `ends`.
    fn sequence(&mut self, ends: &[char], escapes: &[&str], depth: usize) -> Result<Expanded, ExpansionError> {
        let mut whole = Expanded::default();
        while let Some(part) = self.part(ends, escapes, depth)? {
            self.charge(part.text.len())?;
            whole.text.push_str(&part.text);
            whole.has_stand_in |= part.has_stand_in;
        }
        Ok(whole)
    }

    /// One expression, or one run of literal text. Each of `escapes` stands for its second character.
    fn part(&mut self, ends: &[char], escapes: &[&str], depth: usize) -> Result<Option<Expanded>, ExpansionError> {
        if self.take_any(&["${"]).is_some() {
            return self.expression(depth + 1).map(Some);
        }
        let mut text = String::new();
        while !self.rest.is_empty() && !self.rest.starts_with(ends) && !self.rest.starts_with("${") {
            let letter = match self.take_any(escapes) {
                Some(escape) => &escape[1..],
                None => self.take_while(1, |_| true),
            };
            self.charge(letter.len())?;
            text.push_str(letter);
        }
        Ok((!text.is_empty()).then_some(Expanded { text, has_stand_in: false }))
    }

    /// What follows a `${`.
    fn expression(&mut self, depth: usize) -> Result<Expanded, ExpansionError> {
        if depth > DEEPEST {
            return Err(ExpansionError::TooDeep);
        }
        let is_length = self.take_any(&["#"]).is_some();
        let name = self.take_while(usize::MAX, |letter| letter.is_alphanumeric() || letter == '_');
        self.names.push(name);
        let operator = if is_length { Operator::Length } else { self.operator(name, depth)? };
        if name.is_empty() || self.take_any(&["}"]).is_none() {
            return Err(ExpansionError::Malformed(name.into()));
        }
        let has_default = matches!(operator, Operator::Default(_));
        let mut value = match (self.lookup)(name) {
            Variable::Set(value) => value,
            Variable::Unset | Variable::Unknown(_) if has_default => String::new(),
            Variable::Unset if self.is_strict => return Err(ExpansionError::Unset(name.into())),
            Variable::Unset => String::new(),
            Variable::Secret(text) | Variable::Unknown(text) => {
                self.charge(text.len())?;
                return Ok(Expanded { text, has_stand_in: true });
            }
        };
        self.charge(value.len())?;
        value.retain(|letter| letter != '\n');
        self.apply(name, value, operator)
    }

    fn operator(&mut self, name: &str, depth: usize) -> Result<Operator<'t>, ExpansionError> {
        const ESCAPES: &[&str] = &["$$", r"\/", r"\\"];
        let malformed = || ExpansionError::Malformed(name.into());
        // Only a default may mix text and expressions. Any other argument is one or the other.
        let argument =
            |this: &mut Self, ends: &[char], escapes: &[&str]| this.part(ends, escapes, depth)?.ok_or_else(malformed);
        Ok(if self.take_any(&[":-", ":=", ":?", ":+", "="]).is_some() {
            Operator::Default(self.sequence(&['}'], &[], depth)?)
        } else if self.take_any(&[":"]).is_some() {
            let offset = argument(self, &[':', '}'], &[])?;
            let has_length = !self.take_while(usize::MAX, |letter| letter == ':').is_empty();
            Operator::Substring(offset, has_length.then(|| argument(self, &['}'], &[])).transpose()?)
        } else if let Some(mark) = self.take_any(&["##", "#", "%%", "%"]) {
            Operator::Trim(mark, argument(self, &['}'], &[])?)
        } else if let Some(mark) = self.take_any(&["//", "/#", "/%", "/"]) {
            let pattern = argument(self, &['/'], ESCAPES)?;
            if self.take_while(usize::MAX, |letter| letter == '/').is_empty() {
                return Err(malformed());
            }
            Operator::Replace(mark, pattern, self.part(&['}'], ESCAPES, depth)?)
        } else {
            match self.take_while(2, |letter| matches!(letter, '^' | ',')) {
                "" | "^," | ",^" => Operator::Value,
                mark => Operator::Case(mark),
            }
        })
    }

    fn apply(&mut self, name: &str, value: String, operator: Operator) -> Result<Expanded, ExpansionError> {
        let text = match operator {
            Operator::Default(default) if value.is_empty() => return Ok(default),
            Operator::Value | Operator::Default(_) => value,
            // What an unknown argument makes of a value is unknown too.
            Operator::Substring(argument, _)
            | Operator::Substring(_, Some(argument))
            | Operator::Trim(_, argument)
            | Operator::Replace(_, argument, _)
            | Operator::Replace(_, _, Some(argument))
                if argument.has_stand_in =>
            {
                return Ok(argument);
            }
            Operator::Length => value.len().to_string(),
            Operator::Case(mark) => {
                self.charge(value.len())?;
                change_case(&value, mark)
            }
            Operator::Substring(offset, length) => {
                self.charge(value.len())?;
                let part = substring(&value, &offset.text, length.as_ref().map(|length| &*length.text));
                part.ok_or_else(|| ExpansionError::SplitCharacter(name.into()))?.into()
            }
            Operator::Trim(mark, pattern) => {
                // Each element of the pattern makes one pass over the value.
                self.charge(value.len().saturating_mul(pattern.text.len() + 1))?;
                trim(&value, mark, &pattern.text)
            }
            Operator::Replace(mark, pattern, replacement) => {
                let count = if mark == "//" { value.matches(&pattern.text).count() } else { 1 };
                let replacement = replacement.as_ref().map(|replacement| &*replacement.text);
                self.charge(count.saturating_mul(replacement.map_or(0, str::len)).saturating_add(value.len()))?;
                let replaced = match (mark, replacement) {
                    ("/#", Some(new)) => value.strip_prefix(&pattern.text).map(|rest| format!("{new}{rest}")),
                    ("/%", Some(new)) => value.strip_suffix(&pattern.text).map(|rest| format!("{rest}{new}")),
                    ("/#" | "/%", None) => None,
                    (_, new) => Some(value.replacen(&pattern.text, new.unwrap_or(""), count)),
                };
                replaced.unwrap_or(value)
            }
        };
        Ok(Expanded { text, has_stand_in: false })
    }
}

fn change_case(value: &str, mark: &str) -> String {
    let change = |(index, letter): (usize, char)| match mark {
        "^" | "," if index > 0 => letter,
        // Go leaves a letter alone whose capital is several letters, such as ß.
        "^" | "^^" if letter.to_uppercase().len() > 1 => letter,
        "^" | "^^" => letter.to_uppercase().next().unwrap_or(letter),
        _ => letter.to_lowercase().next().unwrap_or(letter),
    };
    value.char_indices().map(change).collect()
}

/// `None` if the cut is inside a character. An argument that is no number leaves the value whole.
fn substring<'v>(value: &'v str, offset: &str, length: Option<&str>) -> Option<&'v str> {
    let (Ok(offset), Ok(length)) = (offset.parse::<isize>(), length.map(str::parse::<isize>).transpose()) else {
        return Some(value);
    };
    let moved = |from: usize, by: isize| if by < 0 { value.len() } else { from }.saturating_add_signed(by);
    let start = moved(0, offset);
    let end = length.map_or(value.len(), |length| moved(start, length)).min(value.len());
    if start < end { value.get(start..end) } else { Some("") }
}

/// To trim a suffix Flux reverses both the value and the pattern, so that `[a-c]` is no class there.
fn trim(value: &str, mark: &str, pattern: &str) -> String {
    let turned = |mut letters: Vec<char>| {
        if mark.starts_with('%') {
            letters.reverse();
        }
        letters
    };
    let letters = turned(value.chars().collect());
    let matched = matching_prefixes(&letters, &turned(pattern.chars().collect())).unwrap_or_default();
    let mut lengths = (1..matched.len()).filter(|&length| matched[length]);
    let length = if mark.len() == 1 { lengths.next() } else { lengths.next_back() };
    turned(letters[length.unwrap_or(0)..].to_vec()).into_iter().collect()
}

/// For each length, whether the glob matches the prefix of that length. `None` if the glob is malformed.
fn matching_prefixes(letters: &[char], mut glob: &[char]) -> Option<Vec<bool>> {
    let mut matched = vec![false; letters.len() + 1];
    matched[0] = true;
    while let Some((&first, rest)) = glob.split_first() {
        let (is_negated, ranges);
        (is_negated, ranges, glob) = match (first, rest) {
            ('*', _) => {
                (1..matched.len()).for_each(|length| matched[length] |= matched[length - 1]);
                glob = rest;
                continue;
            }
            ('?', _) => (true, Vec::new(), rest),
            ('[', _) => character_class(rest)?,
            ('\\', []) => return None,
            ('\\', [letter, rest @ ..]) => (false, vec![(*letter, *letter)], rest),
            (letter, _) => (false, vec![(letter, letter)], rest),
        };
        for (index, letter) in letters.iter().enumerate().rev() {
            let is_listed = ranges.iter().any(|(low, high)| (low..=high).contains(&letter));
            matched[index + 1] = matched[index] && is_listed != is_negated;
        }
        matched[0] = false;
    }
    Some(matched)
}

/// Whether it is negated, its ranges, and the rest of the glob.
type GlobClass<'g> = (bool, Vec<(char, char)>, &'g [char]);

/// What follows a `[`.
fn character_class(glob: &[char]) -> Option<GlobClass<'_>> {
    fn bound(glob: &[char]) -> Option<(char, &[char])> {
        match glob {
            [] | ['-' | ']', ..] => None,
            ['\\', letter, rest @ ..] | [letter, rest @ ..] => Some((*letter, rest)),
        }
    }
    let is_negated = glob.first() == Some(&'^');
    let (mut rest, mut ranges) = (&glob[usize::from(is_negated)..], Vec::new());
    loop {
        let (low, after) = bound(rest)?;
        let (high, after) = after.strip_prefix(&['-']).map_or(Some((low, after)), bound)?;
        ranges.push((low, high));
        match after.strip_prefix(&[']']) {
            Some(after) => return Some((is_negated, ranges, after)),
            None => rest = after,
        }
    }
}
