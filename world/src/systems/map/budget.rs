//! How much a map may expand to. A count, a compressed layer or a template that is used often takes few bytes to write.

use std::cell::Cell;

/// The bytes that a map has asked for so far, beside those of its cells.
#[derive(Default)]
pub(super) struct Budget(Cell<usize>);

impl Budget {
    const MEBIBYTES: usize = 512;
    /// What the parser and we together keep for one XML element, and for each tile that a tileset counts.
    pub const ELEMENT: usize = 512;
    pub const TILE: usize = 1024;

    /// Call it before making `count` things of `bytes` each.
    pub fn spend(&self, count: usize, bytes: usize) -> Result<(), String> {
        self.0.set(self.0.get().saturating_add(count.saturating_mul(bytes)));
        if self.0.get() > Self::MEBIBYTES << 20 {
            return Err(format!(
                "a map's tilesets, objects and properties take {} MiB of memory at most",
                Self::MEBIBYTES
            ));
        }
        Ok(())
    }
}
