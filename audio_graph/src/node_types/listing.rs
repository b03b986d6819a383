use std::fmt;

use crate::patch::NOMINAL_RATE;
use crate::unit::Dsp;
use crate::{IntoNode, Spec};

/// The entry for a node type in the manual that [`NodeTypes`](crate::NodeTypes) keeps. It prints as that entry.
#[derive(Clone, Debug)]
pub struct Listing {
    spec: Spec,
    summary: &'static str,
    keys: Vec<(&'static str, &'static str)>,
}

impl Listing {
    /// An entry with the name and ports of `example`.
    pub fn of<Kind>(example: impl IntoNode<Kind>, summary: &'static str) -> Self {
        Self::new(Dsp::new(example, NOMINAL_RATE).spec, summary)
    }

    /// An entry with the name and ports in `spec`.
    pub fn new(spec: Spec, summary: &'static str) -> Self {
        Self { spec, summary, keys: Vec::new() }
    }

    /// Gives the type another name in files.
    #[must_use]
    pub fn named(mut self, name: &'static str) -> Self {
        self.spec.name = name;
        self
    }

    /// Describes a key that is not an inlet.
    #[must_use]
    pub fn key(mut self, key: &'static str, meaning: &'static str) -> Self {
        self.keys.push((key, meaning));
        self
    }

    /// The type's name in files.
    pub fn name(&self) -> &'static str {
        self.spec.name
    }

    /// What the node does, in a line.
    pub fn summary(&self) -> &'static str {
        self.summary
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}", self.name(), self.summary)?;
        for inlet in self.spec.inlets.iter() {
            let unit = if inlet.unit.is_empty() { String::new() } else { format!("{}, ", inlet.unit) };
            let default = inlet.default.map_or("required".into(), |default| format!("default {default}"));
            writeln!(f, "  in   {:12} {unit}{default}", inlet.name)?;
        }
        for (key, meaning) in &self.keys {
            writeln!(f, "  key  {key:12} {meaning}")?;
        }
        write!(f, "  out  {}", self.spec.outlets.join(", "))
    }
}
