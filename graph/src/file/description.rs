//! What a node type says about itself, once, for the loader, manuals, schemas and editors.

mod check;
mod key;
mod kind;
mod text;

use std::ops::RangeInclusive;

pub(super) use self::check::check_number;
pub use self::key::Key;
pub use self::kind::KeyKind;

/// A node type's name, and the keys that its nodes have in a file. It prints as its entry in `patchlight nodes`.
///
/// The loader holds each node to it before the type's [`Recipe`](crate::Recipe) runs.
///
/// ```
/// # use patchlight_graph::*;
/// # use patchlight_files::Files;
/// # const NUMBER: PortType = PortType::new("number");
/// let dice = Description::new("dice", "throws a die")
///     .key(Key::new("sides", KeyKind::Whole(2..=20), "the highest throw").default(6));
///
/// let (mut registry, ports) = (Registry::new("sheet"), NodeType::new("dice", [], [Output::new("out", NUMBER)]));
/// registry.add(Recipe::new(dice, move |keys| Ok(Node::new(&ports, keys.value("sides")?.number()?))));
///
/// let text = "kind = 'sheet'\noutput = 'a'\n[nodes.a]\ntype = 'dice'\nsides = 1";
/// let error = registry.load(&Files::embedded([("a.toml", text)]), "a.toml").unwrap_err();
/// assert_eq!(error.to_string(), "a.toml:5:9: expected a whole number from 2 to 20, found 1");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// What the key `type` says, in any letter case.
    pub name: String,
    /// What the node does, in a line.
    pub summary: &'static str,
    /// Its inputs and settings, in the order for a manual.
    pub keys: Vec<Key>,
    /// The names of its outputs; none if they depend on its keys.
    pub outputs: &'static [&'static str],
    /// Whether its recipe may ask for keys that are not declared.
    pub is_open: bool,
    /// Whether it gets the keys that the types of its domain share, such as `onto`.
    pub takes_shared_keys: bool,
    /// Whether the loader reads its keys `repeat` and `carry`.
    pub(super) repeats: bool,
}

impl Description {
    /// A type that has no keys so far, and one output, `out`.
    pub fn new(name: &str, summary: &'static str) -> Self {
        Self {
            name: name.into(),
            summary,
            keys: Vec::new(),
            outputs: &["out"],
            is_open: false,
            takes_shared_keys: true,
            repeats: false,
        }
    }

    /// Gives the type another name.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Declares a key, in place of any that has its name.
    #[must_use]
    pub fn key(mut self, key: Key) -> Self {
        match self.keys.iter_mut().find(|other| other.name == key.name) {
            Some(other) => *other = key,
            None => self.keys.push(key),
        }
        self
    }

    /// Declares several [keys](Self::key).
    #[must_use]
    pub fn keys(self, keys: impl IntoIterator<Item = Key>) -> Self {
        keys.into_iter().fold(self, Self::key)
    }

    /// Gives keys that it has already, such as those made from a node's ports, a [usual range](Key::usual) and their help.
    #[must_use]
    pub fn explain(mut self, keys: &[(&str, RangeInclusive<f32>, &'static str)]) -> Self {
        for key in &mut self.keys {
            if let Some((_, usual, help)) = keys.iter().find(|row| row.0 == key.name) {
                key.usual = Some(usual.clone());
                key.help = help;
            }
        }
        self
    }

    /// Names its outputs.
    #[must_use]
    pub fn outputs(self, outputs: &'static [&'static str]) -> Self {
        Self { outputs, ..self }
    }

    /// Keeps `onto`, `scale` and the like from a type to which they mean nothing, as when it has no target.
    #[must_use]
    pub fn without_shared_keys(self) -> Self {
        Self { takes_shared_keys: false, ..self }
    }

    /// Adds those of a domain's shared keys about which the type has nothing of its own to say.
    pub fn add_shared_keys(&mut self, keys: &[Key]) {
        for key in keys {
            if self.takes_shared_keys && self.get(key.name).is_none() {
                self.keys.push(key.clone());
            }
        }
    }

    /// The key with this name.
    pub fn get(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }
}

/// A type with only a name, which takes whatever keys its recipe asks for.
impl From<&str> for Description {
    fn from(name: &str) -> Self {
        Self { is_open: true, ..Self::new(name, "") }
    }
}

impl From<&String> for Description {
    fn from(name: &String) -> Self {
        name.as_str().into()
    }
}
