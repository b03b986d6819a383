//! Node types that other crates add to frame files.

use std::fmt;
use std::sync::Arc;

use patchlight_files::Result;
use patchlight_graph::NodeKeys;

use crate::Renderable;
use crate::renderable::Entry;

type Make = dyn Fn(&mut NodeKeys<'_>) -> Result<Entry> + Send + Sync;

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
        make: impl Fn(&mut NodeKeys<'_>) -> Result<R> + Send + Sync + 'static,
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
