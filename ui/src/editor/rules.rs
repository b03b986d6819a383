use super::boundaries;

/// What a field accepts, and how it shows that.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rules {
    pub is_multiline: bool,
    /// It is masked, is never copied, has no words and keeps no history.
    pub is_secret: bool,
    pub max_chars: Option<usize>,
}

impl Rules {
    /// As much of a typed or pasted text as may go between what is kept.
    pub(super) fn admit(self, text: &str, kept: [&str; 2]) -> String {
        let text = if self.is_multiline { text } else { text.trim_matches(is_line_break) };
        let clean = |character| match character {
            _ if is_line_break(character) => Some(if self.is_multiline { '\n' } else { ' ' }),
            '\t' => Some(if self.is_multiline { '\t' } else { ' ' }),
            _ => Some(character).filter(|character| !character.is_control()),
        };
        let mut text: String = text.replace("\r\n", "\n").chars().filter_map(clean).collect();
        if let Some(limit) = self.max_chars {
            let room = limit.saturating_sub(kept.iter().map(|part| part.chars().count()).sum());
            let end = text.char_indices().nth(room).map_or(text.len(), |(end, _)| end);
            text.truncate(boundaries::floor(&text, end));
        }
        text
    }
}

pub(super) fn is_line_break(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}
