//! Node types that other crates add to frame files.

use std::fmt;
use std::sync::Arc;

use patchlight_files::{Files, Result, Value};
use patchlight_graph::Keys;

use super::payload::Payload;
use crate::Renderable;
use crate::renderable::Entry;

type Make = dyn Fn(&mut NodeKeys<'_, '_>) -> Result<Entry> + Send + Sync;

/// Further types of node for [`Frame::load_with`](super::Frame::load_with).
///
/// ```
/// # use patchlight_render::*;
/// let types = NodeTypes::new().with("dot", |keys| {
///     let radius = keys.require("radius")?.number()? as f32;
///     let canvas = Canvas::new(keys.name()).size(64, 64);
///     Ok(canvas.painted(move |canvas, _| _ = canvas.circle([32.0, 32.0], radius, Color::WHITE)))
/// });
/// let text = "kind = 'render'\noutput = 'a'\n[nodes.a]\ntype = 'dot'\nradius = 9";
/// let files = Files::embedded([("frame.toml", text)]);
/// assert!(Frame::load_with(&files, "frame.toml", &types)?.contains("a"));
/// assert!(Frame::load(&files, "frame.toml").is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct NodeTypes(pub(super) Vec<(String, Arc<Make>)>);

impl NodeTypes {
    /// None but the built-in ones.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a type that reads no other node. Its nodes also take `scale`, `size`, `format` and `onto`.
    ///
    /// If `make` gives a fixed size, `scale` multiplies that.
    #[must_use]
    pub fn with<R: Renderable>(
        mut self,
        name: &str,
        make: impl Fn(&mut NodeKeys<'_, '_>) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        self.0.push((name.into(), Arc::new(move |keys| Ok(make(keys)?.into_entry()))));
        self
    }
}

impl fmt::Debug for NodeTypes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(name, _)| name)).finish()
    }
}

/// The keys of one node in a frame file. Those that nobody asks for are refused.
pub struct NodeKeys<'k, 'a>(pub(super) &'k mut Keys<'a, Payload>);

impl<'a> NodeKeys<'_, 'a> {
    /// The node's name.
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
}

impl fmt::Debug for NodeKeys<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NodeKeys").field(&self.name()).finish()
    }
}
