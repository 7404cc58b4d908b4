//! Patterns in which `*` stands for any text and `?` for one character.

/// Longer than any name that a server takes.
const MAX_TEXT_BYTES: usize = 512;

pub fn matches(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern.as_bytes(), &text.as_bytes()[..text.len().min(MAX_TEXT_BYTES)]);
    // What follows the last `*`, and the text from where that was last tried.
    let mut retry: Option<(&[u8], &[u8])> = None;
    loop {
        (pattern, text) = match (pattern, text, retry) {
            ([b'*'], ..) | ([], [], _) => return true,
            ([b'*', rest @ ..], ..) => *retry.insert((rest, text)),
            ([wanted, rest @ ..], [byte, others @ ..], _) if wanted == byte || *wanted == b'?' => (rest, others),
            (.., Some((rest, [_, later @ ..]))) => *retry.insert((rest, later)),
            _ => return false,
        };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_star_takes_as_much_as_it_must() {
        for (pattern, text) in [("*", ""), ("", ""), ("a*b*c", "abbcbc"), ("?*", "a"), ("team-*-?", "team-a-b-c")] {
            assert!(super::matches(pattern, text), "{pattern}");
        }
        for (pattern, text) in [("", "a"), ("?*", ""), ("a*b", "abc"), ("a", "ab"), ("*a", "")] {
            assert!(!super::matches(pattern, text), "{pattern}");
        }
    }
}
