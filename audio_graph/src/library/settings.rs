use std::fmt;
use std::ops::RangeInclusive;

use patchlight_files::{Files, Result, Value};
use patchlight_graph::Keys;

use crate::patch::NOMINAL_RATE;
use crate::unit::{Dsp, Unit};
use crate::{IntoNode, Spec};

/// The keys of one node in a patch file. Keys that nobody asks for, and that are not inlets, are refused.
pub struct Settings<'k, 'a>(pub(super) &'k mut Keys<'a, Unit>);

impl<'a> Settings<'_, 'a> {
    /// The node's name in its file.
    pub fn name(&self) -> &'a str {
        self.0.name()
    }

    /// For reading the files that the node names.
    pub fn files(&self) -> &'a Files {
        self.0.files()
    }

    /// A key that may be absent.
    pub fn get(&mut self, key: &'static str) -> Option<&'a Value> {
        self.0.get(key)
    }

    /// A key that must be there.
    pub fn require(&mut self, key: &'static str) -> Result<&'a Value> {
        self.0.require(key)
    }

    /// A number that must lie in `range`, or `default` if the key is absent.
    pub fn number(&mut self, key: &'static str, range: RangeInclusive<f32>, default: f32) -> Result<f32> {
        let Some(value) = self.get(key) else { return Ok(default) };
        match value.number()? as f32 {
            number if range.contains(&number) => Ok(number),
            number => Err(value.error(format!(
                "`{key}` is from {} to {}, not {number}",
                range.start(),
                range.end()
            ))),
        }
    }
}

/// The entry for a node type in the manual that a [`Library`](crate::Library) keeps. It prints as that entry.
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
