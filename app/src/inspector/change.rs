//! What can be done to a graph.

use crate::audio::{Outlet, Patch};
use crate::graph::{Card, Chains, Drawing};
use crate::render::Source;
use crate::{Error, Result};

/// A card, and one of its sockets.
pub(super) type Port = (usize, usize);

/// How to find a node, or one of its outputs, in the next plan too.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Address {
    /// In a patch.
    pub outlet: Outlet,
    /// In a file or a frame, which know only names.
    name: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Change {
    /// A key of a node, or with no key, a parameter. The value is TOML.
    Set {
        node: Address,
        key: String,
        value: String,
    },
    /// `old` is the source whose cable gives way. The new cable is delayed if that one was.
    Connect {
        from: Address,
        node: Address,
        input: String,
        old: Option<Address>,
        is_delayed: bool,
    },
    /// `keys` is the inside of an inline table.
    Add {
        node: String,
        kind: String,
        keys: String,
    },
    Remove(Address),
    Output(Address),
    Switch(Address, bool),
}

/// The way back from a change.
pub(super) enum Undo {
    Text(String),
    Patch(Box<Patch>),
    Change(Change),
    Feed {
        node: String,
        input: String,
        source: Source,
    },
    /// Takes an added pass away again.
    Delete(String),
    /// Shows what a frame showed before.
    Show(Option<String>),
}

impl Address {
    pub fn of(card: &Card) -> Self {
        Self::of_output(card, 0)
    }

    pub fn of_output(card: &Card, output: usize) -> Self {
        let port = card.outputs.get(output).filter(|_| output > 0);
        let title = port.map_or_else(|| card.title.clone(), |port| format!("{}.{}", card.title, port.name));
        match card.is_named {
            true => Self { outlet: (&title).into(), name: Some(whole(&title).into()) },
            false => Self { outlet: (card.node, output).into(), name: None },
        }
    }

    /// As its readers know an output. Those of a shared target name the start of its chain.
    pub fn of_source(drawing: &Drawing, (card, output): Port) -> Self {
        let under = |&(card, _): &Port| {
            let input = drawing.cards[card].inputs.iter().position(|input| input.name == Chains::ONTO)?;
            drawing.cables.iter().find(|cable| cable.to == (card, input)).map(|cable| cable.from)
        };
        let chain = std::iter::successors(Some((card, output)), under).take(drawing.cards.len());
        let start = chain.last().filter(|_| output == 0).unwrap_or((card, output));
        let name = Self::of_output(&drawing.cards[start.0], start.1).name;
        Self { name, ..Self::of_output(&drawing.cards[card], output) }
    }

    pub fn name(&self) -> Result<&str> {
        self.name.as_deref().ok_or_else(|| wrong("that node has no name, since another stands for it"))
    }
}

impl Change {
    /// Whether one undo should take back both, as for the moves of a slider.
    pub fn continues(&self, before: &Self) -> bool {
        match (self, before) {
            (Self::Set { node, key, .. }, Self::Set { node: same, key: too, .. }) => {
                (node, key) == (same, too)
            }
            _ => false,
        }
    }
}

/// A part of an effect or a subgraph is reached through the whole.
pub(super) fn whole(name: &str) -> &str {
    name.split_once('/').map_or(name, |(whole, _)| whole)
}

pub(super) fn wrong(error: impl ToString) -> Error {
    Error::Invalid(error.to_string())
}
