//! From the text of a module to its syntax tree, within bounds that the interpreter's parser lacks.

use std::num::NonZeroU32;

use regorus::{
    Source,
    unstable::{Lexer, Module, Parser, Token, TokenKind},
};

use super::{
    functions::is_huge_number,
    spelling::{spelled_out, symbol_of},
};

/// Of operators in a row. Each is a level of the tree, which is walked by recursion.
const MAX_CHAIN: usize = 256;
const MAX_NESTING: usize = 16;
/// The parser reads what is in brackets twice, to tell a comprehension from a literal.
const MAX_READINGS_PER_TOKEN: usize = 64;
/// What the parser says of Rego that OPA takes.
const GAPS: [&str; 3] = ["else cannot be used with set rules", "invalid future keyword", "exceed"];

/// Why a template has no program.
#[derive(Clone)]
pub enum RegoFault {
    /// Gatekeeper cannot compile it either. Module 0 is the template's own, and its libraries follow.
    Invalid { module: usize, why: String },
    /// The text is a clause for a warning.
    Unsupported(&'static str),
}

impl RegoFault {
    pub const TOO_COMPLEX: Self = Self::Unsupported("its Rego is too large or nested too deeply");
    pub const BEYOND_THE_INTERPRETER: Self = Self::Unsupported("its Rego uses a form that is not covered");

    pub fn at(module: usize, line: u32, why: &str) -> Self {
        Self::Invalid { module, why: format!("line {line} of this Rego does not compile: {why}") }
    }

    /// From an error of the interpreter, whose modules are named by their numbers.
    pub fn of(error: &str) -> Self {
        let place = error.split_once("--> ").and_then(|(_, place)| {
            let mut numbers = place.split(':');
            Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
        });
        let why = last_words(error);
        match place {
            Some((module, line)) if !GAPS.iter().any(|gap| why.contains(gap)) => Self::at(module, line, why),
            _ => Self::BEYOND_THE_INTERPRETER,
        }
    }
}

/// An error of the interpreter without its excerpt.
pub fn last_words(error: &str) -> &str {
    let words = error.rsplit_once("error: ").map_or(error, |(_, words)| words);
    words.lines().next().unwrap_or_default()
}

pub fn parse(number: usize, text: &str, is_v1: bool) -> Result<Module, RegoFault> {
    let source_of = |text| Source::from_contents(number.to_string(), text).map_err(|_| RegoFault::TOO_COMPLEX);
    let source = source_of(spelled_out(text, lexer_of(&source_of(text.into())?)).ok_or(RegoFault::TOO_COMPLEX)?)?;
    check_bounds(&source)?;
    let module = Parser::new(&source).and_then(|mut parser| {
        parser.set_max_col(NonZeroU32::MAX);
        if is_v1 {
            parser.enable_rego_v1()?;
        }
        parser.parse()
    });
    module.map_err(|error| RegoFault::of(&error.to_string()))
}

fn lexer_of(source: &Source) -> Lexer<'_> {
    let mut lexer = Lexer::new(source);
    lexer.set_max_col(NonZeroU32::MAX);
    lexer.set_unknown_char_is_symbol(true);
    lexer
}

fn check_bounds(source: &Source) -> Result<(), RegoFault> {
    let mut lexer = lexer_of(source);
    // For each open bracket, the chain around it and how often that is read.
    let (mut open, mut chain, mut readings) = (Vec::new(), 0, 1_usize);
    let (mut spare, mut follows_operand) = (MAX_READINGS_PER_TOKEN << 10, false);
    // The parser meets any error of the lexer again, and no later.
    while let Ok(token @ Token(kind, span)) = &lexer.next_token() {
        let symbol = symbol_of(token);
        let is_operand = symbol.is_empty() && span.text() != "in";
        match symbol {
            _ if *kind == TokenKind::Eof => break,
            "$" => return Err(RegoFault::BEYOND_THE_INTERPRETER),
            "(" | "set(" | "[" | "{" => {
                open.push((chain + 1, readings));
                let is_literal = symbol == "{" || symbol == "[" && !follows_operand;
                (chain, readings) = (0, readings << usize::from(is_literal));
            }
            ")" | "]" | "}" => (chain, readings) = open.pop().unwrap_or((0, 1)),
            "," | ";" => chain = 0,
            _ if is_operand && follows_operand && !span.text().starts_with('-') => chain = 0,
            _ => chain += 1,
        }
        follows_operand = is_operand || matches!(symbol, ")" | "]" | "}");
        spare = (spare + MAX_READINGS_PER_TOKEN).saturating_sub(readings);
        let is_huge = *kind == TokenKind::Number && is_huge_number(span.text());
        if spare == 0 || chain > MAX_CHAIN || open.len() > MAX_NESTING || is_huge {
            return Err(RegoFault::TOO_COMPLEX);
        }
    }
    Ok(())
}
