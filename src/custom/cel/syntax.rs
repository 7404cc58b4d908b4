//! Text to syntax tree, by the `cel` crate's parser, within bounds that keep its time and its stack small.

use cel::{
    IdedExpr,
    parser::{
        PrattParser,
        pratt_parser::{Lexer, TokenKind, get_binary_op_info},
    },
};

use super::CompileError;

/// The server's limits.
const MAX_CHARS: usize = 100_000;
const MAX_NESTING: usize = 250;

/// The parser recurses several times for a bracket, and copies the arguments of each call that it closes.
const BRACKET_DEPTH: usize = 5;
const MAX_DEPTH: usize = 300;

pub fn parse(source: &str) -> Result<IdedExpr, CompileError> {
    if source.chars().count() > MAX_CHARS {
        return Err(CompileError::Invalid(format!("is too long for CEL; shorten it to {MAX_CHARS} characters")));
    }
    if depth(source)? > MAX_DEPTH {
        return Err(CompileError::Unsupported("it is nested too deeply"));
    }
    let parser = PrattParser::new().enable_optional_syntax(true).enable_variadic_operator_asts(true);
    parser.error_recovery_limit(1).parse(source).map_err(|found| {
        let (line, column) = found.errors.iter().map(|error| error.pos).find(|pos| pos.0 > 0).unwrap_or((1, 1));
        CompileError::Invalid(format!("is not valid CEL; mend the syntax at line {line}, column {column} of it"))
    })
}

/// An upper bound on the depth of the tree. The parser bounds brackets alone, but `a + b + c` and `a.b.c` nest too.
fn depth(source: &str) -> Result<usize, CompileError> {
    use TokenKind::*;

    let mut lexer = Lexer::new(source);
    let (mut group, mut outer) = (Group::default(), Vec::new());
    loop {
        match lexer.lex().kind {
            TokEnd => return Ok(outer.into_iter().rfold(group, |inner, outer: Group| outer.around(inner)).depth()),
            TokLeftParen | TokLeftBracket | TokLeftBrace => outer.push(std::mem::take(&mut group)),
            TokRightParen | TokRightBracket | TokRightBrace => group = outer.pop().unwrap_or_default().around(group),
            TokComma => group = Group { deepest: group.depth(), ..Group::default() },
            TokLogicalAnd | TokLogicalOr | TokColon => group.end_chain(),
            TokQuestion => group.conditionals += 1,
            TokDot | TokExclamation => group.operand += 1,
            kind if get_binary_op_info(kind).precedence > 0 => group.end_operand(),
            _ => {}
        }
        if outer.len().max(group.operators) > MAX_NESTING {
            return Err(CompileError::Invalid(format!("nests more than {MAX_NESTING} levels deep; split it up")));
        }
    }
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
}

impl Group {
    fn depth(&self) -> usize {
        self.conditionals + self.deepest.max(self.operators + self.deepest_operand.max(self.operand))
    }

    fn around(self, inner: Self) -> Self {
        Self { operand: self.operand.max(inner.depth()) + BRACKET_DEPTH, ..self }
    }

    fn end_operand(&mut self) {
        self.deepest_operand = self.deepest_operand.max(std::mem::take(&mut self.operand));
        self.operators += 1;
    }

    fn end_chain(&mut self) {
        *self = Self { deepest: self.depth() - self.conditionals, conditionals: self.conditionals, ..Self::default() };
    }
}
