//! How much memory a TOML text would take once parsed, worked out from its tokens before anything is allocated.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::{Result, Text};

/// Any text may expand to this many bytes, and a large one to some multiple of its size.
const ALLOWANCE: usize = 256 << 20;
pub(super) const USUAL_RATIO: usize = 32;

/// The parsers and the readers of their trees recurse.
const DEEPEST: usize = 80;
/// The same for a header, dotted keys, lists and tables, all inside each other.
const DEEPEST_IN_ALL: usize = 128;

/// The bytes that one parser needs at its peak, at most, for each thing in a text.
pub(super) struct Costs {
    pub token: usize,
    pub list: usize,
    pub list_item: usize,
    pub table: usize,
    pub key: usize,
}

impl Costs {
    /// Those of [`Table::parse`](super::Table::parse).
    pub const TABLE: Self = Self { token: 0, list: 160, list_item: 96, table: 80, key: 208 };

    /// Those of the crates `toml` and `toml_edit`, which keep every token, and give each table a tree node.
    #[cfg(any(feature = "edit", feature = "serde"))]
    pub const TOML_CRATES: Self = Self { token: 56, list: 256, list_item: 96, table: 1100, key: 128 };

    /// Refuses a text at the place where it nests too deep, or has used up its memory.
    pub fn check(&self, text: &Text, ratio: usize) -> Result<()> {
        let budget = text.as_str().len().saturating_mul(ratio).max(ALLOWANCE);
        let mut spent = 0_usize;
        // How deep in all the latest key lies, and how deep the header's table and each open bracket do.
        let (mut level, mut header_level, mut brackets) = (0, 0, Vec::new());
        // Dots count only once it is clear that they part keys, and are not in a decimal number.
        let mut dots = 0;
        // The first is true from a line's first `=` on. The second is true from any `=` to the next comma or list.
        let (mut is_in_value, mut is_keyed) = (false, false);
        for token in Source::new(text.as_str()).lex() {
            let mut cost = self.token;
            match token.kind() {
                TokenKind::Dot => dots += 1,
                TokenKind::Equals => {
                    level = brackets.last().unwrap_or(&header_level) + dots + 1;
                    cost += self.key + std::mem::take(&mut dots) * (self.key + self.table);
                    (is_in_value, is_keyed) = (true, true);
                }
                TokenKind::Comma => {
                    cost += if is_keyed { 0 } else { self.list_item };
                    (dots, is_keyed) = (0, false);
                }
                TokenKind::LeftCurlyBracket => {
                    cost += self.table;
                    brackets.push(level);
                }
                TokenKind::LeftSquareBracket if is_in_value => {
                    cost += self.list;
                    level += 1;
                    brackets.push(level);
                    is_keyed = false;
                }
                TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket if is_in_value => {
                    brackets.pop();
                    (level, is_keyed) = (*brackets.last().unwrap_or(&header_level), false);
                }
                TokenKind::LeftSquareBracket => header_level = 0,
                // The end of a table's header.
                TokenKind::RightSquareBracket => {
                    header_level = header_level.max(dots + 1);
                    cost += (std::mem::take(&mut dots) + 1) * (self.key + self.table);
                }
                TokenKind::Newline => (dots, is_in_value) = (0, is_in_value && !brackets.is_empty()),
                TokenKind::BasicString | TokenKind::LiteralString => cost += 32,
                _ => {}
            }
            spent = spent.saturating_add(cost);
            let message = if brackets.len() > DEEPEST || dots > DEEPEST {
                format!("lists, tables and dotted keys nest {DEEPEST} deep at most")
            } else if level > DEEPEST_IN_ALL {
                format!("headers, dotted keys, lists and tables nest {DEEPEST_IN_ALL} deep in all, at most")
            } else if spent > budget {
                let fix = "split the file, or keep bulk data in a binary file";
                format!("the values up to here would take over {} MiB of memory; {fix}", budget >> 20)
            } else {
                continue;
            };
            return Err(text.locate(token.span().start()).error(message));
        }
        Ok(())
    }
}
