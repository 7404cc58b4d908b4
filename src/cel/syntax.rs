//! Text to syntax tree, by the `cel` crate's parser, within bounds that keep its time and its stack small.

use std::{fmt::Display, iter, mem};

use cel::{
    IdedExpr,
    parser::{
        PrattParser,
        pratt_parser::{Lexer, Token, TokenKind::*, get_binary_op_info},
    },
};

use super::CompileError;
use crate::field::formats::C_IDENTIFIER;

/// The server's limits.
const MAX_CHARS: usize = 100_000;
const MAX_NESTING: usize = 250;

/// The parser recurses several times for a bracket, and copies the arguments of each call that it closes.
const BRACKET_DEPTH: usize = 5;
/// A debug build takes about 4 KiB of stack for a level.
const MAX_DEPTH: usize = 200;
/// The parser counts the lines anew for each faulty macro.
const MAX_LINES_TIMES_CALLS: usize = 250_000;

pub(super) const RESERVED_WORDS: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

pub fn is_identifier(text: &str) -> bool {
    C_IDENTIFIER.accepts(text) && !RESERVED_WORDS.contains(&text)
}

pub fn parse(source: &str) -> Result<IdedExpr, CompileError> {
    if source.chars().count() > MAX_CHARS {
        return Err(CompileError::invalid(format!("is too long for CEL; shorten it to {MAX_CHARS} characters")));
    }
    if let Some(offset) = broken_string(source) {
        let before = &source[..offset];
        return Err(bad_syntax(
            1 + before.matches('\n').count(),
            offset + 1 - before.rfind('\n').map_or(0, |end| end + 1),
        ));
    }
    if depth(source)? > MAX_DEPTH {
        return Err(CompileError::Unsupported("it is nested too deeply"));
    }
    if source.lines().count().saturating_mul(source.matches('(').count()) > MAX_LINES_TIMES_CALLS {
        return Err(CompileError::Unsupported("it has too many lines and calls"));
    }
    let parser = PrattParser::new().enable_optional_syntax(true).enable_variadic_operator_asts(true);
    parser.enable_ident_escape_syntax(true).error_recovery_limit(1).parse(source).map_err(|found| {
        let (line, column) = found.errors.iter().map(|error| error.pos).find(|pos| pos.0 > 0).unwrap_or((1, 1));
        bad_syntax(line, column)
    })
}

pub fn has_quoted_name(source: &str) -> bool {
    source.contains('`') && tokens(source).any(|token| source.as_bytes().get(token.start) == Some(&b'`'))
}

/// Whether the text names a variable, for an expression that is too large to parse.
pub fn names_variable(source: &str, name: &str) -> bool {
    let mut before = [TokEnd; 2];
    tokens(source).filter(|token| token.kind != TokQuestion).any(|token| {
        let is_field = matches!(before, [TokIdent | TokRightParen | TokRightBracket | TokRightBrace, TokDot]);
        before = [before[1], token.kind];
        !is_field && source.get(token.start..token.end) == Some(name)
    })
}

fn bad_syntax(line: impl Display, column: impl Display) -> CompileError {
    CompileError::invalid(format!("is not valid CEL; mend the syntax at line {line}, column {column} of it"))
}

fn tokens(source: &str) -> impl Iterator<Item = Token> {
    let mut lexer = Lexer::new(source);
    let all = iter::repeat_with(move || lexer.lex()).take_while(|token| token.kind != TokEnd);
    all.filter(|token| !matches!(token.kind, TokWhitespace | TokComment))
}

/// Where a string starts that runs past the end of its line without triple quotes, which only this parser allows.
fn broken_string(source: &str) -> Option<usize> {
    let is_broken = |token: &Token| {
        let text = source.get(token.start..token.end).unwrap_or("").trim_start_matches(char::is_alphabetic);
        text.contains(['\n', '\r']) && !text.starts_with("'''") && !text.starts_with(r#"""""#)
    };
    tokens(source).filter(|token| matches!(token.kind, TokString | TokBytes)).find(is_broken).map(|token| token.start)
}

/// An upper bound on the depth of the tree. The parser bounds brackets alone, but `a + b + c` and `a.b.c` nest too.
fn depth(source: &str) -> Result<usize, CompileError> {
    let (mut group, mut outer, mut before) = (Group::default(), Vec::<Group>::new(), TokEnd);
    for Token { kind, .. } in tokens(source) {
        match kind {
            TokLeftParen | TokLeftBracket | TokLeftBrace => outer.push(mem::take(&mut group)),
            TokRightParen | TokRightBracket | TokRightBrace => group = outer.pop().unwrap_or_default().around(group),
            TokComma => group = Group { deepest: group.depth(), ..Group::default() },
            TokLogicalAnd | TokLogicalOr | TokColon => group.end_chain(),
            TokQuestion if before != TokDot => {
                group.end_chain();
                group.conditionals += 1;
            }
            TokExclamation => group.operand += 1,
            TokDot => (group.operand, group.dots) = (group.operand + 1, group.dots + 1),
            kind if get_binary_op_info(kind).precedence > 0 => group.end_operand(),
            _ => {}
        }
        if outer.len().max(group.operators).max(group.conditionals).max(group.dots) > MAX_NESTING {
            return Err(CompileError::invalid(format!("nests more than {MAX_NESTING} levels deep; split it up")));
        }
        before = kind;
    }
    Ok(outer.into_iter().rfold(group, |inner, outer| outer.around(inner)).depth())
}

/// What has been read between a pair of brackets.
#[derive(Default)]
struct Group {
    /// Of the chains that have ended.
    deepest: usize,
    conditionals: usize,
    /// In the current chain of arithmetic and comparisons.
    operators: usize,
    deepest_operand: usize,
    operand: usize,
    /// In the current operand.
    dots: usize,
}

impl Group {
    fn depth(&self) -> usize {
        self.conditionals + self.deepest.max(self.operators + self.deepest_operand.max(self.operand))
    }

    fn around(self, inner: Self) -> Self {
        Self { operand: self.operand.max(inner.depth()) + BRACKET_DEPTH, ..self }
    }

    fn end_operand(&mut self) {
        self.deepest_operand = self.deepest_operand.max(mem::take(&mut self.operand));
        (self.operators, self.dots) = (self.operators + 1, 0);
    }

    fn end_chain(&mut self) {
        *self = Self { deepest: self.depth() - self.conditionals, conditionals: self.conditionals, ..Self::default() };
    }
}
