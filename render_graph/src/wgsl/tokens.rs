//! Splits WGSL into words and single signs. It has to agree with the compiler on what is a comment.

/// Takes the next word or single sign, passing over comments.
pub(crate) fn next_token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    loop {
        *rest = rest.trim_start_matches(is_blank);
        if rest.starts_with("//") {
            *rest = rest.split_once(['\n', '\u{b}', '\u{c}', '\r', '\u{85}', '\u{2028}', '\u{2029}'])?.1;
        } else if rest.starts_with("/*") {
            *rest = after_block_comment(rest)?;
        } else {
            let word = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
            let token;
            (token, *rest) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
            return Some(token);
        }
    }
}

pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || next_token(&mut text))
}

/// Where a token of `text` starts.
pub(super) fn offset(text: &str, token: &str) -> usize {
    token.as_ptr().addr() - text.as_ptr().addr()
}

pub(super) fn is_word(token: &str) -> bool {
    token.starts_with(is_in_word)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}')
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c))
}

/// Block comments nest.
fn after_block_comment(text: &str) -> Option<&str> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    text.get(at..)
}
