//! Finds emoji, so that they come from a colour font even when a text font has plain outlines for them.

pub(super) fn is_emoji(grapheme: &str) -> bool {
    !grapheme.is_ascii()
        && !grapheme.contains('\u{fe0e}')
        && (grapheme.contains('\u{fe0f}') || grapheme.chars().any(is_pictorial))
}

/// Whether it is shown as a picture unless a selector says otherwise.
fn is_pictorial(character: char) -> bool {
    const OLDER: &str = "⌚⌛⏩⏪⏫⏬⏰⏳◽◾☔☕♈♉♊♋♌♍♎♏♐♑♒♓♿⚓⚡⚪⚫⚽⚾⛄⛅⛎⛔⛪⛲⛳⛵⛺⛽✅✊✋✨❌❎❓❔❕❗➕➖➗➰➿⬛⬜⭐⭕";
    match u32::from(character) {
        0x231a..=0x2b55 => OLDER.contains(character),
        code => (0x1f1e6..=0x1faff).contains(&code),
    }
}
