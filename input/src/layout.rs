use crate::Button;

/// The usage id of the first key of [`US`].
const FIRST: usize = 4;

/// What the keys of a US keyboard type, by usage id. A space stands for a key with a word on it.
const US: &str = "abcdefghijklmnopqrstuvwxyz1234567890     -=[]\\#;'`,./";

/// Beyond this usage id, no key types a character.
const KEYS: usize = 0x90;

/// The character on each physical key.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    labels: [Option<char>; KEYS],
    /// Changes whenever a label does.
    pub(crate) version: u64,
}

impl Layout {
    /// Keys with a word on them, and the number pad, have no label on any layout.
    pub(crate) fn can_label(key: Button, label: char) -> bool {
        let extra = matches!(key, Button::ISO_BACKSLASH | Button::RO | Button::YEN);
        (extra || us_label(key).is_some()) && !label.is_control() && !label.is_whitespace()
    }

    pub(crate) fn set(&mut self, key: Button, label: char) {
        let label = Button::labeled(label).label();
        if let Some(known) = key.usage().and_then(|usage| self.labels.get_mut(usize::from(usage))) {
            self.version += u64::from(*known != label);
            *known = label;
        }
    }

    /// Starts again from a US keyboard.
    pub(crate) fn replace(&mut self, labels: &[(Button, char)]) {
        *self = Self { version: self.version + 1, ..Self::default() };
        labels.iter().for_each(|&(key, label)| self.set(key, label));
    }

    pub(crate) fn label(&self, key: Button) -> Option<char> {
        *self.labels.get(usize::from(key.usage()?))?
    }

    /// On a layout that lacks a Latin letter, as Russian does, the key in its US place also answers to it.
    pub(crate) fn latin_label(&self, key: Button) -> Option<char> {
        let foreign = self.label(key).is_some_and(|label| !label.is_ascii());
        us_label(key).filter(|us| foreign && us.is_ascii_alphabetic() && !self.labels.contains(&Some(*us)))
    }

    /// The physical key behind a layout key, if this layout has one. Any other button stays itself.
    pub(crate) fn place(&self, button: Button) -> Button {
        let Some(label) = button.label() else { return button };
        let bears = |&key: &Button| [self.label(key), self.latin_label(key)].contains(&Some(label));
        Button::all().find(bears).unwrap_or(button)
    }

    /// What a player would call a button.
    pub(crate) fn display(&self, button: Button) -> String {
        // AZERTY has its digits on Shift, and yet its users know those keys by them.
        let digit = us_label(button).filter(char::is_ascii_digit);
        if let Some(label) = button.label().or(digit).or(self.label(button)) {
            let capital: String = label.to_uppercase().collect();
            return if capital.chars().count() == 1 { capital } else { label.into() };
        }
        let name = button.to_string();
        if button == Button::ALT_GR { name } else { spaced(name.trim_start_matches("Dir")) }
    }
}

/// `Page Up` for `PageUp`, and `Numpad 1` for `Numpad1`.
pub(crate) fn spaced(name: &str) -> String {
    let mut spaced = String::new();
    for letter in name.chars() {
        if !letter.is_lowercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced
}

impl Default for Layout {
    fn default() -> Self {
        Self { labels: std::array::from_fn(us_label_at), version: 0 }
    }
}

fn us_label(key: Button) -> Option<char> {
    us_label_at(key.usage()?.into())
}

fn us_label_at(usage: usize) -> Option<char> {
    US.as_bytes().get(usage.checked_sub(FIRST)?).map(|&byte| char::from(byte)).filter(|&label| label != ' ')
}
