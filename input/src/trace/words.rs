use std::fmt::{self, Write};

use crate::{Error, Result};

/// One line, read word by word up to its comment. Errors have no place: they are at [`Words::offset`].
pub(super) struct Words<'a> {
    line: &'a str,
    rest: &'a str,
    offset: usize,
}

const ESCAPES: [(char, char); 5] = [('"', '"'), ('\\', '\\'), ('\n', 'n'), ('\r', 'r'), ('\t', 't')];

impl<'a> Words<'a> {
    pub(super) fn new(line: &'a str) -> Self {
        Self { line, rest: line, offset: 0 }
    }

    /// Where in the line the word that was read last starts, in bytes.
    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    pub(super) fn is_empty(&self) -> bool {
        matches!(self.peek(), None | Some('#'))
    }

    /// The first character of the next word.
    pub(super) fn peek(&self) -> Option<char> {
        self.rest.trim_start().chars().next()
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start();
        self.offset = self.line.len() - self.rest.len();
    }

    /// The next word, which is empty at the end of the line.
    pub(super) fn word(&mut self) -> &'a str {
        self.skip_space();
        let end = self.rest.find(|letter: char| letter.is_whitespace() || letter == '#');
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        word
    }

    /// The next word, which is text in double quotes.
    pub(super) fn quoted(&mut self) -> Result<String> {
        self.skip_space();
        let mut letters = self.rest.chars();
        if letters.next() != Some('"') {
            return Err(Error::new("expected text between straight double quotes, such as \"hello\""));
        }
        let mut text = String::new();
        loop {
            match letters.next() {
                None => return Err(Error::new("the text has no closing `\"`")),
                Some('"') => break,
                Some('\\') => text.push(unescape(&mut letters).ok_or_else(|| {
                    Error::new(
                        r#"after a `\` in text comes `\`, `"`, `n`, `r`, `t`, or a code such as `u{e9}`"#,
                    )
                })?),
                Some(letter) => text.push(letter),
            }
        }
        self.rest = letters.as_str();
        Ok(text)
    }
}

fn unescape(letters: &mut std::str::Chars<'_>) -> Option<char> {
    let letter = letters.next()?;
    if let Some(row) = ESCAPES.iter().find(|row| row.1 == letter) {
        return Some(row.0);
    }
    let (code, rest) = letters.as_str().strip_prefix('{').filter(|_| letter == 'u')?.split_once('}')?;
    *letters = rest.chars();
    char::from_u32(u32::from_str_radix(code, 16).ok()?)
}

/// Text in the form that [`Words::quoted`] reads.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for letter in self.0.chars() {
            match ESCAPES.iter().find(|row| row.0 == letter) {
                Some((_, escape)) => write!(f, "\\{escape}")?,
                None if letter.is_control() => write!(f, "{}", letter.escape_unicode())?,
                None => f.write_char(letter)?,
            }
        }
        f.write_char('"')
    }
}
