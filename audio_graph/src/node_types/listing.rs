//! A node's ports as the start of its type's description.

use std::ops::RangeInclusive;

use patchlight_graph::{Description, Key, KeyKind};

use crate::dsp::Role;
use crate::patch::NOMINAL_RATE;
use crate::unit::Dsp;
use crate::{Inlet, IntoNode, Spec};

/// An inlet's name, its usual range and its help, for [`Description::explain`].
pub(crate) type InletHelp = (&'static str, RangeInclusive<f32>, &'static str);

/// Starts the [`Description`] of a type for [`NodeTypes::with`](crate::NodeTypes::with).
#[derive(Debug)]
pub enum Listing {}

impl Listing {
    /// A description with the name, the inlets and the outlets of `example`.
    pub fn of<Kind>(example: impl IntoNode<Kind>, summary: &'static str) -> Description {
        Dsp::new(example, NOMINAL_RATE).spec.describe(summary)
    }
}

impl Spec {
    /// As [`Listing::of`], for a node of which there is no example until a file is read.
    pub fn describe(&self, summary: &'static str) -> Description {
        Description::new(self.name, summary).keys(self.inlets.iter().map(Inlet::key)).outputs(self.outlets)
    }
}

impl Inlet {
    pub(crate) fn key(&self) -> Key {
        let help = if self.name == "input" { "the signal that it works on" } else { "" };
        let key = Key::new(self.name, KeyKind::Feed, help).unit(self.unit);
        match self.default {
            None => key.required(),
            Some(_) if self.role == Role::Sound => key,
            Some(default) => key.default(default),
        }
    }
}
