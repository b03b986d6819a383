use std::ops::RangeInclusive;

use patchlight_files::{Files, Result, Value};
use patchlight_graph::Keys;

use crate::unit::Unit;

/// The keys of one node in a patch file. Keys that nobody asks for, and that are not inlets, are refused.
pub struct NodeKeys<'k, 'a>(pub(super) &'k mut Keys<'a, Unit>);

impl<'a> NodeKeys<'_, 'a> {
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
