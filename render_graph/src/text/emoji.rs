//! Finds emoji, so that they come from a colour font even when a text font has plain outlines for them.

use std::ops::Range;

/// Splits a text into runs, each with whether it is emoji.
pub(super) fn runs(text: &str) -> Vec<(Range<usize>, bool)> {
    let mut runs: Vec<(Range<usize>, bool)> = Vec::new();
    for (start, character) in text.char_indices() {
        let end = start + character.len_utf8();
        let is_emoji = match text[end..].chars().next() {
            Some('\u{fe0e}') => false,
            Some('\u{fe0f}') => true,
            _ if is_joiner(character) => runs.last().is_some_and(|run| run.1),
            _ => is_pictorial(character),
        };
        match runs.last_mut() {
            Some((run, kind)) if *kind == is_emoji => run.end = end,
            _ => runs.push((start..end, is_emoji)),
        }
    }
    runs
}

fn is_joiner(character: char) -> bool {
    matches!(u32::from(character), 0x200d | 0x20e3 | 0xfe0f | 0xe0020..=0xe007f)
}

/// Whether it is shown as a picture unless a selector says otherwise.
fn is_pictorial(character: char) -> bool {
    const OLDER: &str = "⌚⌛⏩⏪⏫⏬⏰⏳◽◾☔☕♈♉♊♋♌♍♎♏♐♑♒♓♿⚓⚡⚪⚫⚽⚾⛄⛅⛎⛔⛪⛲⛳⛵⛺⛽✅✊✋✨❌❎❓❔❕❗➕➖➗➰➿⬛⬜⭐⭕";
    match u32::from(character) {
        0x231a..=0x2b55 => OLDER.contains(character),
        code => (0x1f1e6..=0x1faff).contains(&code),
    }
}
