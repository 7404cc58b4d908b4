//! The syntax of POSIX extended expressions, as Go compiles them.
//!
//! The `regex` crate reads another dialect: it takes `\d` and `(?i)`, and refuses a lone `{` and `[[]`.

/// How to mend the first fault.
type Checked<T = ()> = Result<T, &'static str>;

/// The limit of a count, and of the product of counts that lie within each other.
const MAX_COUNT: u32 = 1000;
const CLASSES: &[&str] = &[
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "word",
    "xdigit",
];

pub fn check(expression: &str) -> Checked {
    let mut text = Scanner { rest: expression, may_name_class: true };
    let (mut group, mut outer) = (Group::default(), Vec::new());
    while let Some(next) = text.next() {
        match next {
            '(' => outer.push(std::mem::take(&mut group)),
            ')' => {
                let copies = group.most_copies();
                group = outer.pop().ok_or("open each ')' with a '(', or escape it")?;
                group.push(Some(copies));
            }
            '|' => group.push(None),
            '*' | '+' | '?' => group.repeat(1)?,
            '{' => match text.count()? {
                Some(count) => group.repeat(count)?,
                None => group.push(Some(1)),
            },
            _ => {
                text.rest_of_atom(next)?;
                group.push(Some(1));
            }
        }
    }
    if outer.is_empty() { Ok(()) } else { Err("close each '(' with a ')', or escape it") }
}

/// What is known of the group being read: how many copies counts make of its parts.
#[derive(Default)]
struct Group {
    /// Of the part that a repetition would apply to, if there is one.
    last: Option<u32>,
    earlier: u32,
}

impl Group {
    fn most_copies(&self) -> u32 {
        self.earlier.max(self.last.unwrap_or(1))
    }

    fn push(&mut self, part: Option<u32>) {
        *self = Self { last: part, earlier: self.most_copies() };
    }

    fn repeat(&mut self, count: u32) -> Checked {
        let copies = self.last.as_mut().ok_or("put something to repeat before each '*', '+', '?' and count")?;
        *copies = copies.saturating_mul(count).max(1);
        if *copies > MAX_COUNT { Err("repeat nothing more than 1000 times") } else { Ok(()) }
    }
}

struct Scanner<'a> {
    rest: &'a str,
    /// Cleared once no `:]` is left, so that the text is searched for one only once.
    may_name_class: bool,
}

impl Scanner<'_> {
    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Up to `max` digits.
    fn digits(&mut self, radix: u32, max: usize) -> &str {
        let len = self.rest.chars().take(max).take_while(|next| next.is_digit(radix)).count();
        let (digits, rest) = self.rest.split_at(len);
        self.rest = rest;
        digits
    }

    fn rest_of_atom(&mut self, first: char) -> Checked {
        match first {
            '[' => self.brackets(),
            '\\' => self.escape().map(drop),
            _ => Ok(()),
        }
    }

    /// After `{`: the highest number of `n}`, `n,}` or `n,m}`. Anything else is plain text, and stays unread.
    fn count(&mut self) -> Checked<Option<u32>> {
        let start = self.rest;
        let min = self.number();
        let max = if self.skip(",") && !self.rest.starts_with('}') { self.number() } else { min };
        match (min, max, self.skip("}")) {
            (Some(min), Some(max), true) if min > max => Err("put the lower number of a count first"),
            (Some(_), Some(max), true) => Ok(Some(max)),
            _ => {
                self.rest = start;
                Ok(None)
            }
        }
    }

    fn number(&mut self) -> Option<u32> {
        match self.digits(10, usize::MAX) {
            digits if matches!(digits.as_bytes(), [] | [b'0', _, ..]) => None,
            digits => Some(digits.parse().unwrap_or(u32::MAX)),
        }
    }

    /// After `[`.
    fn brackets(&mut self) -> Checked {
        self.skip("^");
        self.member()?;
        while !self.skip("]") {
            if self.rest.starts_with('-') && !self.rest.starts_with("-]") {
                return Err("put a plain '-' first or last in its brackets");
            }
            self.member()?;
        }
        Ok(())
    }

    /// A class, a character or a range.
    fn member(&mut self) -> Checked {
        if let Some(named) = self.rest.strip_prefix("[:").filter(|_| self.may_name_class) {
            if let Some((name, rest)) = named.split_once(":]") {
                self.rest = rest;
                let is_known = CLASSES.contains(&name.strip_prefix('^').unwrap_or(name));
                return if is_known { Ok(()) } else { Err("use a known class, such as [:digit:] or [:alpha:]") };
            }
            self.may_name_class = false;
        }
        let low = self.character()?;
        if !self.rest.starts_with("-]") && self.skip("-") && self.character()? < low {
            return Err("write each range in brackets from low to high");
        }
        Ok(())
    }

    fn character(&mut self) -> Checked<u32> {
        match self.next().ok_or("close each '[' with a ']', or escape it")? {
            '\\' => self.escape(),
            plain => Ok(plain.into()),
        }
    }

    /// After `\`: the code of the character.
    fn escape(&mut self) -> Checked<u32> {
        let code = match self.rest.as_bytes() {
            // A lone digit other than 0 would refer back to a group.
            [b'0', ..] | [b'1'..=b'7', b'0'..=b'7', ..] => u32::from_str_radix(self.digits(8, 3), 8).ok(),
            _ => match self.next().ok_or("remove the final backslash, or double it")? {
                'x' => self.hexadecimal(),
                'a' => Some(0x07),
                't' => Some(0x09),
                'n' => Some(0x0a),
                'v' => Some(0x0b),
                'f' => Some(0x0c),
                'r' => Some(0x0d),
                other => (other.is_ascii() && !other.is_ascii_alphanumeric()).then_some(other.into()),
            },
        };
        code.ok_or("put a backslash only before punctuation; for a class write brackets, as in [0-9]")
    }

    /// After `\x`: two digits, or any number of them in braces.
    fn hexadecimal(&mut self) -> Option<u32> {
        if self.skip("{") {
            let code = u32::from_str_radix(self.digits(16, usize::MAX), 16).ok();
            return code.filter(|code| *code <= char::MAX.into() && self.skip("}"));
        }
        u32::from_str_radix(Some(self.digits(16, 2)).filter(|digits| digits.len() == 2)?, 16).ok()
    }
}
