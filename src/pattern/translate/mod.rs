//! Go's syntax to that of `regex-syntax`. They differ in what `\d`, `\s`, `\w` and `\b` cover, in when `{`, `[` and
//! `&&` are literal, and in their escapes, flags and limits.

mod classes;
mod names;

use std::fmt::Write;

type Result<T> = std::result::Result<T, &'static str>;

const MAX_REPEATS: usize = 1000;
const BAD_ESCAPE: &str = "it has an unknown escape";

/// What `regex-syntax` takes to read a part, in bytes of memory or in work that takes as long as filling them.
const BASE_READING: usize = 4 << 10;
const READING_PER_BYTE: usize = 256;

pub struct Translation {
    pub text: String,
    pub extent: PatternExtent,
    pub reading_bytes: usize,
    /// A class of Unicode goes by a name that older releases do not know.
    pub has_alias: bool,
}

/// How large an expression, or a part of one, is with its repeats written out.
#[derive(Clone, Copy, Default)]
pub struct PatternExtent {
    /// Its characters and classes.
    pub steps: usize,
    /// The largest product of nested repeat counts.
    repeats: usize,
}

impl PatternExtent {
    const ONE: Self = Self { steps: 1, repeats: 1 };

    fn and(self, other: Self) -> Self {
        Self { steps: self.steps.saturating_add(other.steps), repeats: self.repeats.max(other.repeats) }
    }
}

pub fn from_go(source: &str) -> Result<Translation> {
    let mut translator = Translator { rest: source, ..Translator::default() };
    while let Some(letter) = translator.next() {
        translator.token(letter)?;
    }
    translator.settle();
    let Translator { out, group, outer, class_reading, class_letters, ignores_case, has_alias, .. } = translator;
    let folding = if ignores_case { class_letters } else { 0 };
    let reading_bytes = BASE_READING + source.len() * READING_PER_BYTE + class_reading + folding;
    outer
        .is_empty()
        .then_some(Translation { text: out, extent: group, reading_bytes, has_alias })
        .ok_or("a '(' is not closed")
}

#[derive(Default)]
struct Translator<'a> {
    rest: &'a str,
    out: String,
    /// What a repeat would apply to. It is not yet part of `group`.
    last: Option<PatternExtent>,
    /// Held back, since a repeat after `(?i)` applies to what stands before it.
    new_flags: String,
    group: PatternExtent,
    outer: Vec<PatternExtent>,
    class_reading: usize,
    /// Where case is ignored, each character of each class is looked up.
    class_letters: usize,
    ignores_case: bool,
    has_alias: bool,
}

impl<'a> Translator<'a> {
    fn token(&mut self, letter: char) -> Result<()> {
        match letter {
            '(' => self.open_group()?,
            ')' => {
                self.settle();
                let outer = self.outer.pop().ok_or("a ')' closes nothing")?;
                self.last = Some(std::mem::replace(&mut self.group, outer));
                self.out.push(')');
            }
            '|' => {
                self.settle();
                self.out.push('|');
            }
            '*' => self.repeat(0, None)?,
            '+' => self.repeat(1, None)?,
            '?' => self.repeat(0, Some(1))?,
            '{' if let Some((min, max)) = self.counts() => self.repeat(min, max)?,
            '[' => self.class()?,
            '.' => self.atom("."),
            '^' => self.atom("^"),
            '$' => self.atom("$"),
            '\\' => self.escape()?,
            _ => self.literal(letter),
        }
        Ok(())
    }

    fn open_group(&mut self) -> Result<()> {
        const UNKNOWN: &str = "it has a look-around, or a flag other than i, m, s and U";
        let mut flags = "";
        if self.eat("?P<") || self.eat("?<") {
            let name = self.take_while(usize::MAX, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if name.is_empty() || !self.eat(">") {
                return Err("it has a look-behind, or a group with a malformed name");
            }
        } else if self.eat("?") {
            flags = self.take_while(usize::MAX, |byte| b"imsU-".contains(&byte));
            self.ignores_case |= flags.contains('i');
            if flags.ends_with('-') || flags.matches('-').count() > 1 {
                return Err(UNKNOWN);
            }
            if self.eat(")") {
                self.new_flags.extend(["(?", flags, if flags.is_empty() { ":)" } else { ")" }]);
                return Ok(());
            }
            if !self.eat(":") {
                return Err(UNKNOWN);
            }
        }
        self.settle();
        self.out.extend(["(?", flags, ":"]);
        self.outer.push(std::mem::replace(&mut self.group, PatternExtent::ONE));
        Ok(())
    }

    /// Reads the rest of `{n}`, `{n,}` or `{n,m}`. Any other `{` is a literal.
    fn counts(&mut self) -> Option<(usize, Option<usize>)> {
        let count = |digits: &str| {
            (digits == "0" || digits.starts_with(|first| first != '0')).then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let length = self.rest.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b',').count();
        let (inside, rest) = self.rest.split_at(length);
        let (min, max) = inside.split_once(',').unwrap_or((inside, inside));
        let rest = rest.strip_prefix('}').filter(|_| !max.contains(','))?;
        let counts = (count(min)?, if max.is_empty() { None } else { Some(count(max)?) });
        self.rest = rest;
        Some(counts)
    }

    fn repeat(&mut self, min: usize, max: Option<usize>) -> Result<()> {
        let last = self.last.take().ok_or("a repeat such as '*' has nothing to repeat")?;
        let times = max.unwrap_or(min).max(1);
        let repeats = last.repeats.saturating_mul(times);
        if max.is_some_and(|max| max < min) || repeats > MAX_REPEATS {
            return Err("a repeat's counts are out of order, or come to more than 1000");
        }
        self.group = self.group.and(PatternExtent { steps: last.steps.saturating_mul(times), repeats });
        let max = max.map_or_else(String::new, |max| max.to_string());
        let lazy = if self.eat("?") { "?" } else { "" };
        let _ = write!(self.out, "{{{min},{max}}}{lazy}");
        Ok(())
    }

    fn escape(&mut self) -> Result<()> {
        let anchors = [("A", r"\A"), ("z", r"\z"), ("b", r"(?-u:\b)"), ("B", r"(?-u:\B)")];
        if let Some((_, anchor)) = anchors.into_iter().find(|(letter, _)| self.eat(letter)) {
            self.atom(anchor);
        } else if self.eat("Q") {
            let quoted;
            (quoted, self.rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            quoted.chars().for_each(|letter| self.literal(letter));
        } else if let Some(class) = self.escaped_class()? {
            self.atom(&class);
        } else {
            let letter = self.escaped_letter()?;
            self.literal(letter);
        }
        Ok(())
    }

    fn escaped_letter(&mut self) -> Result<char> {
        let octal = self.take_while(3, |byte| matches!(byte, b'0'..=b'7'));
        if !octal.is_empty() {
            let is_reference = octal.len() == 1 && octal != "0";
            return if is_reference { Err("it has a back-reference") } else { code_point(octal, 8) };
        }
        Ok(match self.next().ok_or("it ends in a '\\'")? {
            'x' => {
                let is_braced = self.eat("{");
                let digits = self.take_while(if is_braced { usize::MAX } else { 2 }, |byte| byte.is_ascii_hexdigit());
                let is_whole = if is_braced { self.eat("}") } else { digits.len() == 2 };
                return if is_whole { code_point(digits, 16) } else { Err(BAD_ESCAPE) };
            }
            'a' => '\x07',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            other if other.is_ascii() && !other.is_ascii_alphanumeric() => other,
            _ => return Err(BAD_ESCAPE),
        })
    }

    fn literal(&mut self, letter: char) {
        self.atom("");
        regex_syntax::escape_into(letter.encode_utf8(&mut [0; 4]), &mut self.out);
    }

    fn atom(&mut self, text: &str) {
        self.settle();
        self.last = Some(PatternExtent::ONE);
        self.out.push_str(text);
    }

    fn settle(&mut self) {
        self.group = self.group.and(self.last.take().unwrap_or_default());
        self.out.extend(self.new_flags.drain(..));
    }

    fn next(&mut self) -> Option<char> {
        let mut letters = self.rest.chars();
        let letter = letters.next();
        self.rest = letters.as_str();
        letter
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// `is_wanted` takes only ASCII.
    fn take_while(&mut self, most: usize, is_wanted: impl Fn(u8) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.bytes().take(most).take_while(|byte| is_wanted(*byte)).count());
        taken
    }
}

/// Go allows surrogates, which no text holds, so the last character before them stands in.
fn code_point(digits: &str, radix: u32) -> Result<char> {
    let code = u32::from_str_radix(digits, radix).ok().filter(|code| *code <= char::MAX.into()).ok_or(BAD_ESCAPE)?;
    Ok(char::from_u32(code).unwrap_or('\u{d7ff}'))
}
