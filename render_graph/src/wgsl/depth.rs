//! naga calls brackets that nest too deeply an internal error, and recurses without bound along a chain of operators or of `else if`.
//! A generated shader can overflow the stack that way, so such chains are measured first.

use patchlight_files::{Result, Text};

use super::next_token;

/// The most operators on any path down a statement. About twice as many fit in a stack of 2 MiB.
const LIMIT: usize = 1024;
/// An `else` takes this many times the stack of an operator.
const ELSE: usize = 4;
/// The most brackets of any kind that are open at once.
const BRACKET_LIMIT: usize = 127;

/// What has been seen between two brackets.
#[derive(Default)]
struct Level {
    /// In the current statement or argument: its own operators, and its deepest bracket.
    chain: usize,
    inner: usize,
    /// The greatest sum of those two so far.
    deepest: usize,
}

pub(super) fn check(text: &Text) -> Result<()> {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut rest, mut previous) = (text.as_str(), "");
    while let Some(token) = next_token(&mut rest) {
        match token {
            "(" | "[" | "{" => {
                level.chain += usize::from(token == "[");
                outer.push(std::mem::take(&mut level));
            }
            ")" | "]" | "}" => {
                let closed = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                level.inner = level.inner.max(closed.deepest);
            }
            "if" if previous == "else" => {}
            "," | ";" | "if" | "fn" => (level.chain, level.inner) = (0, 0),
            "else" => level.chain += ELSE,
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<" | ">" => level.chain += 1,
            "." if rest.starts_with(char::is_alphabetic) => level.chain += 1,
            _ => {}
        }
        level.deepest = level.deepest.max(level.chain + level.inner);
        if level.deepest > LIMIT || outer.len() > BRACKET_LIMIT {
            let message = match outer.len() {
                ..=BRACKET_LIMIT => {
                    format!("a statement may chain {LIMIT} operators or {} branches; split it", LIMIT / ELSE)
                }
                _ => format!("brackets nest {BRACKET_LIMIT} deep at most"),
            };
            return Err(text.locate(text.as_str().len() - rest.len() - token.len()).error(message));
        }
        previous = token;
    }
    Ok(())
}
