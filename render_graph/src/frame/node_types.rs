//! Node types that other crates add to frame files.

use std::fmt;
use std::sync::Arc;

use patchlight_files::Result;
use patchlight_graph::{Catalog, Description, NodeKeys};

use super::recipes;
use crate::Renderable;
use crate::renderable::Entry;

type Make = dyn Fn(&mut NodeKeys<'_>) -> Result<Entry> + Send + Sync;

/// Further types of node for [`Frame::load_with`](super::Frame::load_with).
///
/// ```
/// # use patchlight_render::*;
/// let radius = Key::new("radius", KeyKind::Number(1.0..=32.0), "how large it is").unit("pixels").default(8);
/// let types = NodeTypes::new().with(Description::new("dot", "a white dot").key(radius), |keys| {
///     let radius = keys.value("radius")?.number()? as f32;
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
pub struct NodeTypes(pub(super) Vec<(Description, Arc<Make>)>);

impl NodeTypes {
    /// None but the built-in ones.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a type. Its nodes also take `scale`, `size`, `format` and `onto`, [unless it declines](Description::without_shared_keys).
    ///
    /// If `make` gives a fixed size, `scale` multiplies that. A name alone serves as the description of a type that
    /// declares no keys, and may ask for any.
    #[must_use]
    pub fn with<R: Renderable>(
        mut self,
        description: impl Into<Description>,
        make: impl Fn(&mut NodeKeys<'_>) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        self.0.push((description.into(), Arc::new(move |keys| Ok(make(keys)?.into_entry()))));
        self
    }

    /// These types and those.
    #[must_use]
    pub fn and(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }

    /// The description of every node type, built in or added, and all else that a frame file can say.
    pub fn catalog(&self) -> Catalog {
        recipes::registry(self, &recipes::SharedAssets::new()).catalog()
    }
}

impl fmt::Debug for NodeTypes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(description, _)| &description.name)).finish()
    }
}
