//! What can be done to a graph, and how it is done to one that was built in code.

use super::sight::Live;
use crate::audio::Patch;
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Change {
    /// A key of a node, or with no key, a parameter. The value is TOML.
    Set {
        node: String,
        key: String,
        value: String,
    },
    /// Sources are written as in files. `old` is the one whose cable gives way.
    Connect {
        from: String,
        node: String,
        input: String,
        old: Option<String>,
    },
    /// `keys` is the inside of an inline table.
    Add {
        node: String,
        kind: String,
        keys: String,
    },
    Remove(String),
    Output(String),
    Switch(String, bool),
}

/// The way back from a change.
pub(super) enum Undo {
    Text(String),
    Patch(Box<Patch>),
    Change(Change),
}

impl Change {
    /// Whether one undo should take back both, as for the moves of a slider.
    pub fn continues(&self, before: &Self) -> bool {
        matches!((self, before), (Self::Set { node, key, .. }, Self::Set { node: same, key: too, .. }) if (node, key) == (same, too))
    }

    pub fn apply_in_code(&self, live: &mut Live<'_>) -> Result<Undo> {
        let needs_file = || Error::Invalid("that can be done only to a graph that comes from a file".into());
        let audio = match (live, self) {
            (Live::Frame(frame), Self::Switch(node, is_on)) => {
                frame.switch(node, *is_on)?;
                return Ok(Undo::Change(Self::Switch(node.clone(), !is_on)));
            }
            (Live::Frame(frame), Self::Connect { from, node, input, old: Some(old) }) => {
                frame.edit(|frame| frame.rewire(node, old.as_str(), from.as_str()))?;
                let (node, input) = (node.clone(), input.clone());
                return Ok(Undo::Change(Self::Connect {
                    from: old.clone(),
                    node,
                    input,
                    old: Some(from.clone()),
                }));
            }
            (Live::Frame(_), _) => return Err(needs_file()),
            (Live::Audio(audio), _) => audio,
        };
        let before = audio.patch();
        match self {
            Self::Set { node, key, value } => {
                let number: f32 =
                    value.trim().parse().map_err(|_| Error::Invalid(format!("`{value}` is no number")))?;
                if key.is_empty() {
                    let stated =
                        audio.plan().steps().map(|step| step.node()).find(|it| it.name() == Some(node));
                    let value = stated.map(|it| it.detail().into()).unwrap_or_default();
                    audio.set(node.as_str(), number)?;
                    return Ok(Undo::Change(Self::Set { node: node.clone(), key: String::new(), value }));
                }
                audio.edit(|patch| _ = patch.node(node).with(key, number))
            }
            Self::Connect { from, node, input, .. } => audio.edit(|patch| {
                let source = match from.split_once('.') {
                    Some((name, outlet)) => patch.node(name).outlet(outlet),
                    None => patch.node(from),
                };
                _ = patch.node(node).with(input, source);
            }),
            Self::Remove(node) => audio.edit(|patch| patch.node(node).bypass()),
            Self::Output(node) => audio.edit(|patch| patch.output(patch.node(node))),
            Self::Add { .. } | Self::Switch(..) => return Err(needs_file()),
        }?;
        Ok(Undo::Patch(Box::new(before)))
    }
}
