//! How Argo CD makes text fit for a name.

const LONGEST_NAME: usize = 253;

/// A DNS subdomain: lower case, with `-` for each other character.
pub fn normalize(text: &str) -> String {
    let fit = |letter: char| if letter.is_ascii_alphanumeric() || letter == '.' { letter } else { '-' };
    let name: String = text.to_lowercase().chars().map(fit).take(LONGEST_NAME).collect();
    name.trim_matches(['-', '.']).into()
}

/// Words joined by single dashes, in at most `longest` bytes. 0 is no limit.
pub fn slugify(text: &str, longest: usize, keeps_words_whole: bool) -> String {
    let name = normalize(text);
    let mut slug = name.split(['-', '.']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    if longest > 0 && slug.len() > longest {
        let end_of_word = slug[..=longest].rfind('-').filter(|_| keeps_words_whole);
        slug.truncate(end_of_word.unwrap_or(longest));
    }
    slug
}
