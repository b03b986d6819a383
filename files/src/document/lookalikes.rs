//! Characters that word processors and web pages put in place of plain ones, and that are hard to see.

use std::ops::Range;

/// Names a lookalike in the words that a syntax error's `span` touches, and says what to type in its place.
pub(super) fn explain(text: &str, span: Range<usize>) -> Option<(usize, String)> {
    let is_gap = |c: char| c.is_ascii_whitespace();
    let start = text.get(..span.start)?.rfind(is_gap).map_or(0, |gap| gap + 1);
    let end = text.get(span.end..)?.find(is_gap).map_or(text.len(), |gap| span.end + gap);
    text.get(start..end)?.char_indices().find_map(|(offset, c)| {
        let (name, fix) = match c {
            '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a no-break space", "type a plain space"),
            '\u{200b}' | '\u{2060}' | '\u{feff}' => ("a zero-width space", "delete it"),
            '“' | '”' | '„' => ("a curly quote", "type a straight `\"`"),
            '‘' | '’' | '‚' => ("a curly quote", "type a straight `'`"),
            '−' | '–' | '—' => ("a typographic dash", "type a plain `-`"),
            _ if c.is_whitespace() && !c.is_ascii() => ("a typographic space", "type a plain space"),
            _ => return None,
        };
        Some((start + offset, format!("this is {name} (U+{:04X}); {fix}", u32::from(c))))
    })
}
