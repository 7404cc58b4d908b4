//! Keeps users' text from being obeyed by a terminal or by the runner of a CI job.

use std::io::{self, Write};

/// Controls, line separators, what reverses the direction of text, and what XML refuses.
fn is_obeyed(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Runners take `##[` and `##vso[` for a command anywhere in a line.
fn starts_command(text: &str) -> bool {
    text.starts_with("##[") || text.starts_with("##vso[")
}

/// Spells out whatever would be obeyed, and a leading `::`, which is a command at the start of a line.
pub fn printable(text: &str) -> String {
    let indent = text.len() - text.trim_start().len();
    let mut safe = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        if is_obeyed(letter) {
            safe.extend(letter.escape_default());
        } else if starts_command(&text[at..]) || (at == indent && text[at..].starts_with("::")) {
            safe.extend(letter.escape_unicode());
        } else {
            safe.push(letter);
        }
    }
    safe
}

/// Writes JSON in which the same is escaped. It means what it meant.
pub fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping(out), value)?;
    writeln!(out)
}

/// serde_json writes each stretch of a string at once, and has escaped the controls below a space.
struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_plain = bytes.iter().all(|byte| *byte < 0x7f && *byte != b'#');
        let Some(text) = (!is_plain).then(|| str::from_utf8(bytes).ok()).flatten() else { return self.0.write(bytes) };
        for (at, letter) in text.char_indices() {
            if is_obeyed(letter) || starts_command(&text[at..]) {
                write!(self.0, "\\u{:04x}", u32::from(letter))?;
            } else {
                write!(self.0, "{letter}")?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
