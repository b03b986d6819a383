//! Makes a peer's text safe to show or log beside other text.

/// The text as one line that cannot reorder what stands around it. Use it on chat, and on any text of a peer's that you log.
///
/// Each run of spaces, line breaks and other control characters becomes one space, or nothing at either end. The
/// characters that set the direction of text are dropped. Right-to-left scripts, accents and emoji stay as they are.
///
/// ```
/// assert_eq!(patchlight_net::single_line("Bye!\nAda has come.\u{202e}"), "Bye! Ada has come.");
/// ```
pub fn single_line(text: &str) -> String {
    let text = text.replace(is_bidi_control, "");
    let words = text.split(|own: char| own.is_whitespace() || own.is_control());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

/// Unicode's property `Bidi_Control`.
fn is_bidi_control(character: char) -> bool {
    matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
