//! What a cell holds: numbers, cells, `+ - * /`, brackets, `SUM(A1:A9)` and `PREV(A1)`.

use crate::address::{Address, Area};

/// The parser recurses on brackets and signs, so their depth needs a bound.
const DEPTH_LIMIT: usize = 64;

/// A formula as a program for a stack. The default is that of an empty cell, which counts as zero.
#[derive(Clone, Debug, Default)]
pub struct Formula {
    program: Vec<Operation>,
    /// The cells that it reads, in the order in which [`Formula::evaluate`] wants their values.
    pub references: Vec<Reference>,
}

#[derive(Clone, Copy, Debug)]
pub enum Reference {
    Current(Address),
    Previous(Address),
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    Number(f64),
    /// Pushes the sum of the next so many references.
    Read(usize),
    Apply(char),
}

impl Formula {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text, formula: Self::default() };
        parser.eat(&['=']);
        if !parser.rest.is_empty() {
            parser.sum(0)?;
        }
        match parser.rest.trim() {
            "" => Ok(parser.formula),
            rest => Err(format!("expected an operator before `{rest}`")),
        }
    }

    /// A formula that gives the one value that it is handed.
    pub fn copy() -> Self {
        Self { program: vec![Operation::Read(1)], references: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.program.is_empty()
    }

    pub fn evaluate(&self, mut values: impl Iterator<Item = f64>) -> f64 {
        let mut stack: Vec<f64> = Vec::new();
        for &operation in &self.program {
            let result = match operation {
                Operation::Number(number) => number,
                Operation::Read(count) => values.by_ref().take(count).sum(),
                Operation::Apply(operator) => {
                    let [right, left] = [stack.pop(), stack.pop()].map(Option::unwrap_or_default);
                    match operator {
                        '+' => left + right,
                        '-' => left - right,
                        '*' => left * right,
                        _ => left / right,
                    }
                }
            };
            stack.push(result);
        }
        stack.pop().unwrap_or_default()
    }
}

struct Parser<'a> {
    rest: &'a str,
    formula: Formula,
}

impl<'a> Parser<'a> {
    fn sum(&mut self, depth: usize) -> Result<(), String> {
        self.product(depth)?;
        while let Some(operator) = self.eat(&['+', '-']) {
            self.product(depth)?;
            self.formula.program.push(Operation::Apply(operator));
        }
        Ok(())
    }

    fn product(&mut self, depth: usize) -> Result<(), String> {
        self.factor(depth)?;
        while let Some(operator) = self.eat(&['*', '/']) {
            self.factor(depth)?;
            self.formula.program.push(Operation::Apply(operator));
        }
        Ok(())
    }

    fn factor(&mut self, depth: usize) -> Result<(), String> {
        if depth > DEPTH_LIMIT {
            return Err(format!("the formula nests more than {DEPTH_LIMIT} deep"));
        }
        if self.eat(&['-']).is_some() {
            self.formula.program.push(Operation::Number(0.0));
            self.factor(depth + 1)?;
            self.formula.program.push(Operation::Apply('-'));
            return Ok(());
        }
        if self.eat(&['(']).is_some() {
            self.sum(depth + 1)?;
            return self.close();
        }
        let word = self.word()?;
        if self.eat(&['(']).is_some() {
            return self.call(word);
        }
        if word.starts_with(char::is_alphabetic) {
            self.read(vec![Reference::Current(word.parse()?)]);
        } else {
            let number = word.parse().map_err(|_| format!("`{word}` is not a number"))?;
            self.formula.program.push(Operation::Number(number));
        }
        Ok(())
    }

    fn call(&mut self, function: &str) -> Result<(), String> {
        let references = match function.to_ascii_uppercase().as_str() {
            "SUM" => self.word()?.parse::<Area>()?.cells().map(Reference::Current).collect(),
            "PREV" => vec![Reference::Previous(self.word()?.parse()?)],
            _ => return Err(format!("`{function}` is not a function; there are SUM and PREV")),
        };
        self.read(references);
        self.close()
    }

    fn read(&mut self, references: Vec<Reference>) {
        self.formula.program.push(Operation::Read(references.len()));
        self.formula.references.extend(references);
    }

    fn close(&mut self) -> Result<(), String> {
        self.eat(&[')']).map(drop).ok_or_else(|| "a `)` is missing".into())
    }

    fn word(&mut self) -> Result<&'a str, String> {
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '.' || c == ':');
        match &text[..text.len() - self.rest.len()] {
            "" if text.is_empty() => Err("the formula ends too soon".into()),
            "" => Err(format!("expected a number or a cell at `{text}`")),
            word => Ok(word),
        }
    }

    /// Takes the next character if it is one of these.
    fn eat(&mut self, any_of: &[char]) -> Option<char> {
        self.rest = self.rest.trim_start();
        let next = self.rest.chars().next();
        self.rest = self.rest.strip_prefix(any_of)?;
        next
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_follows_the_usual_precedence() {
        let value = |text| Formula::parse(text).unwrap().evaluate([2.0, 3.0, 4.0, 5.0].into_iter());
        assert_eq!(value("1 + 2*3 - 8/4/2"), 6.0);
        assert_eq!(value("=-(1.5 - 4) * -2"), -5.0);
        assert_eq!(value("=A1*B2 + sum(A1:A2)"), 15.0);
        assert_eq!(value(" "), 0.0);
    }

    #[test]
    fn a_broken_formula_is_an_error() {
        let deep = "(".repeat(100_000);
        for text in ["1 +", "(1", "1 2", "1.2.3", "*", "A0", "MAX(A1)", "PREV(A1:A2)", "SUM()", "é", &deep] {
            assert!(Formula::parse(text).is_err(), "{text}");
        }
    }
}
