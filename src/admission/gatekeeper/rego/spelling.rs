//! Spells out two forms that OPA reads and the interpreter's parser misreads. Each token stays on its line.
//!
//! - A line that starts with `(` is a statement of its own, and no call of the name that ends the line before.
//! - A set's rule may have several bodies, as in `violation[x] { a } { b }`. Each gets the head again.

use regorus::unstable::{Lexer, Token, TokenKind};

const INFIX_KEYWORDS: [&str; 6] = ["as", "contains", "if", "in", "not", "with"];
/// How many times its own size a text may grow by its heads.
const MAX_GROWTH: usize = 4;

/// `None` if the text would grow too much.
pub fn spelled_out(text: &str, mut lexer: Lexer) -> Option<String> {
    let (mut out, mut copied, mut depth) = (String::new(), 0, 0_usize);
    // Where the name of the current rule starts, and its whole head if it is that of a set.
    let (mut name, mut head) = (None, None);
    let mut previous: Option<Token> = None;
    while let Some(token @ Token(kind, span)) = &lexer.next_token().ok().filter(|it| it.0 != TokenKind::Eof) {
        let (start, symbol) = (span.start as usize, symbol_of(token));
        let before = previous.as_ref().map_or("", symbol_of);
        let follows_operand = previous.as_ref().is_some_and(ends_operand);
        let addition = match (symbol, depth) {
            ("(", _) if follows_operand && previous.as_ref().is_some_and(|it| it.1.line < span.line) => Some("; "),
            ("{", 0) if before == "}" => head,
            ("{", 0) if before == "]" => {
                head = name.and_then(|name| text.get(name..start)).filter(|head| !head.contains(['#', '`']));
                None
            }
            (_, 0) if *kind == TokenKind::Ident => {
                (name, head) = (follows_operand.then_some(start), None);
                None
            }
            _ => None,
        };
        if let Some(addition) = addition {
            out.extend([text.get(copied..start)?, &addition.replace(['\r', '\n'], " ")]);
            copied = start;
        }
        match symbol {
            "(" | "set(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        (out.len() <= MAX_GROWTH * text.len()).then_some(())?;
        previous = Some(token.clone());
    }
    Some(out + text.get(copied..)?)
}

/// Empty for a name or a literal.
pub fn symbol_of(Token(kind, span): &Token) -> &str {
    if *kind == TokenKind::Symbol || span.text() == "set(" { span.text() } else { "" }
}

fn ends_operand(token: &Token) -> bool {
    match symbol_of(token) {
        "" => token.0 != TokenKind::Ident || !INFIX_KEYWORDS.contains(&token.1.text()),
        symbol => matches!(symbol, ")" | "]" | "}"),
    }
}
