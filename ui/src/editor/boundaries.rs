//! Where graphemes, words and paragraphs start and end. Any index is safe.

use std::ops::Range;

use unicode_segmentation::{GraphemeCursor, UnicodeSegmentation};

/// The last boundary between graphemes that is not after an index.
pub(super) fn floor(text: &str, index: usize) -> usize {
    let index = text.floor_char_boundary(index);
    match GraphemeCursor::new(index, text.len(), true).is_boundary(text, 0) {
        Ok(false) => before(text, index),
        _ => index,
    }
}

pub(super) fn ceil(text: &str, index: usize) -> usize {
    let floor = floor(text, index);
    if floor < index { after(text, floor) } else { floor }
}

pub(super) fn before(text: &str, index: usize) -> usize {
    let mut cursor = GraphemeCursor::new(text.ceil_char_boundary(index), text.len(), true);
    cursor.prev_boundary(text, 0).ok().flatten().unwrap_or(0)
}

pub(super) fn after(text: &str, index: usize) -> usize {
    let mut cursor = GraphemeCursor::new(text.floor_char_boundary(index), text.len(), true);
    cursor.next_boundary(text, 0).ok().flatten().unwrap_or(text.len())
}

/// The start of the word that ends at or goes on past an index, or else of the one before.
pub(super) fn word_before(text: &str, index: usize) -> usize {
    let start = words(text).take_while(|word| word.start < index).last().map_or(0, |word| word.start);
    floor(text, start)
}

pub(super) fn word_after(text: &str, index: usize) -> usize {
    ceil(text, words(text).find(|word| word.end > index).map_or(text.len(), |word| word.end))
}

/// Signs count as words, and spaces do not.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let solid = text.split_word_bound_indices().filter(|(_, piece)| !piece.trim().is_empty());
    solid.map(|(start, word)| start..start + word.len())
}

/// The word that touches an index, or else the sign or the run of spaces there.
pub(super) fn word_at(text: &str, index: usize) -> Range<usize> {
    let paragraph = paragraph_at(text, index);
    let pieces = text[paragraph.clone()].split_word_bound_indices();
    let pieces = pieces.map(|(start, piece)| paragraph.start + start..paragraph.start + start + piece.len());
    let touching = pieces.filter(|piece| (piece.start..=piece.end).contains(&index));
    let best = touching.max_by_key(|piece| text[piece.clone()].contains(char::is_alphanumeric));
    best.map_or(paragraph.clone(), |word| floor(text, word.start)..ceil(text, word.end))
}

/// Without its line break.
pub(super) fn paragraph_at(text: &str, index: usize) -> Range<usize> {
    let index = floor(text, index);
    let start = text[..index].rfind(['\r', '\n']).map_or(0, |last| last + 1);
    start..text[index..].find(['\r', '\n']).map_or(text.len(), |length| index + length)
}

/// Where an index belongs after a text has changed: with the unchanged end if it is in that, and otherwise as it was.
pub(super) fn carry(old: &str, new: &str, index: usize) -> usize {
    let rest = old.get(index..).filter(|rest| new.ends_with(rest));
    floor(new, rest.map_or(index, |rest| new.len() - rest.len()))
}
