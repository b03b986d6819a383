//! Node types that other crates add to frame files.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use patchlight_files::Result;
use patchlight_graph::{Catalog, Description, NodeKeys};

use super::recipes;
use crate::Renderable;
use crate::renderable::Entry;

type Make = dyn Fn(&mut NodeKeys<'_>) -> Result<Entry> + Send + Sync;
/// Called once for each load.
type Begin = dyn Fn() -> Box<Make> + Send + Sync;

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
pub struct NodeTypes(pub(super) Vec<(Description, Arc<Begin>)>);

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
        self,
        description: impl Into<Description>,
        make: impl Fn(&mut NodeKeys<'_>) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        self.with_state(description, move |keys, (): &mut ()| make(keys))
    }

    /// The same, for a type whose nodes share something, such as the files that they have read. Each load starts it anew.
    #[must_use]
    pub fn with_state<R: Renderable, State: Default + Send + 'static>(
        mut self,
        description: impl Into<Description>,
        make: impl Fn(&mut NodeKeys<'_>, &mut State) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(make);
        let begin = move || -> Box<Make> {
            let (make, state) = (make.clone(), Mutex::new(State::default()));
            Box::new(move |keys| {
                Ok(make(keys, &mut state.lock().unwrap_or_else(PoisonError::into_inner))?.into_entry())
            })
        };
        self.0.push((description.into(), Arc::new(begin)));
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
