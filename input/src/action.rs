use std::any::{Any, type_name};
use std::fmt::{self, Debug, Write};

/// What can be bound as an action: a string, or any value with `Debug`, such as your own enum.
///
/// An action *is* its name. A string is its own name, and any other value is named by its `Debug` text in snake
/// case, so `Action::MoveLeft` and `"move_left"` are one action, and `Action::Slot(2)` is `"slot_2"`.
/// Values of two types that have one name, such as `Menu::Up` and `Play::Up`, cannot be bound side by side.
pub trait Action: Any + Debug + Send + Sync {}

impl<T: Any + Debug + Send + Sync> Action for T {}

/// Stands for an action's name, and is found without building the name: its 128-bit FNV-1a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ActionKey(u128);

impl ActionKey {
    pub(crate) fn of(action: &dyn Debug) -> Self {
        let mut hash: u128 = 0x6c62272e_07bb0142_62b82175_6295c58d;
        spell(action, |letter| hash = (hash ^ u128::from(letter)).wrapping_mul((1 << 88) + 0x13b));
        Self(hash)
    }
}

/// The name of an action's type. A string has none, since it stands for the action of any type.
pub(crate) fn type_of<A: Action>(action: &A) -> Option<&'static str> {
    let mut speller = Speller { emit: |_| {}, after: After::Nothing };
    let _ = write!(speller, "{action:?}");
    (speller.after != After::Quoted).then(|| type_name::<A>().trim_start_matches('&'))
}

/// Whether actions of one name and of these types are the same action.
pub(crate) fn types_agree(one: Option<&str>, other: Option<&str>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}

/// The name of an action that is being bound.
pub(crate) fn name_of(action: &dyn Action) -> String {
    let any: &dyn Any = action;
    let text = any.downcast_ref::<&str>().copied().or(any.downcast_ref::<String>().map(String::as_str));
    text.map_or_else(|| printed_name_of(action), String::from)
}

/// The name of an action that is only borrowed. In a string, what `Debug` escapes stays escaped.
pub(crate) fn printed_name_of(action: &dyn Debug) -> String {
    let mut name = String::new();
    spell(action, |letter| name.push(letter));
    name
}

fn spell(action: &dyn Debug, emit: impl FnMut(char)) {
    // Only a faulty `Debug` can fail, and then it does so at the same point each time.
    let _ = write!(Speller { emit, after: After::Nothing }, "{action:?}");
}

/// Turns `Debug` text into a name as it streams by.
struct Speller<F> {
    emit: F,
    after: After,
}

#[derive(Clone, Copy, PartialEq)]
enum After {
    Nothing,
    Capital,
    Small,
    Punctuation,
    /// The opening quote of a string, or anything in it but a backslash.
    Quoted,
    Backslash,
}

impl<F: FnMut(char)> Speller<F> {
    fn take(&mut self, letter: char) -> After {
        match (self.after, letter) {
            (After::Nothing | After::Quoted, '"') => After::Quoted,
            (After::Quoted | After::Backslash, _) => {
                (self.emit)(letter);
                if (self.after, letter) == (After::Quoted, '\\') { After::Backslash } else { After::Quoted }
            }
            _ if letter.is_alphanumeric() || letter == '-' => {
                let capital = letter.is_uppercase();
                if self.after == After::Punctuation || capital && self.after == After::Small {
                    (self.emit)('_');
                }
                letter.to_lowercase().for_each(&mut self.emit);
                if capital { After::Capital } else { After::Small }
            }
            (After::Nothing, _) => After::Nothing,
            _ => After::Punctuation,
        }
    }
}

impl<F: FnMut(char)> Write for Speller<F> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().for_each(|letter| self.after = self.take(letter));
        Ok(())
    }
}
