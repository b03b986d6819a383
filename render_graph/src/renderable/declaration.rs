//! What every renderable says about its target and about the names that it reads.

use std::sync::atomic::{AtomicU64, Ordering};

use patchlight_graph::{Chains, Input, NodeType, Output};

use crate::target::{Layout, PICTURE, Size};
use crate::{Error, Result, TargetFormat};

/// The input at which a renderable takes the target that it continues.
pub(crate) const ONTO: &str = Chains::ONTO;

/// Counts for the whole process, so that nothing from one frame is mistaken for part of another.
pub(crate) fn fresh_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A target to read. A plain name such as `"world"` or `"bloom.glow"` converts into one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) previous: bool,
}

impl Source {
    /// The target as it was one frame ago, and transparent at the start. Such a read may close a loop.
    pub fn previous(name: &str) -> Self {
        Self { name: name.into(), previous: true }
    }
}

impl<S: AsRef<str>> From<S> for Source {
    fn from(name: S) -> Self {
        Self { name: name.as_ref().into(), previous: false }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub name: String,
    /// Changes with anything about the renderable that needs a new plan.
    pub edition: u64,
    pub size: Option<Size>,
    pub format: Option<TargetFormat>,
    pub onto: Option<String>,
    pub order: f64,
    /// Each with the name of its input. Empty for a node from a file, which the loader has wired.
    pub reads: Vec<(String, Source)>,
}

impl Declaration {
    pub fn new(name: &str) -> Self {
        let (name, edition) = (name.into(), fresh_stamp());
        Self { name, edition, size: None, format: None, onto: None, order: 0.0, reads: Vec::new() }
    }

    /// Every change goes through here.
    pub fn revise(&mut self) -> &mut Self {
        self.edition = fresh_stamp();
        self
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::invalid(format!("`{}`: {message}", self.name))
    }

    /// A type with these inputs and one target.
    pub fn node_type(&self, name: &str, inputs: impl IntoIterator<Item = Input>) -> Result<NodeType> {
        let target = Output::new("out", PICTURE);
        match &self.onto {
            Some(onto) if self.size.is_some() || self.format.is_some() => {
                Err(self.error(format!("it draws onto `{onto}`, so give its size and format there")))
            }
            Some(_) => {
                // As the first input, the chain runs from its start, and what goes onto it lives only briefly.
                let inputs = [Input::new(ONTO, PICTURE)].into_iter().chain(inputs);
                Ok(NodeType::new(name, inputs, [target.continues(ONTO).widened_by([ONTO])]))
            }
            None => {
                let size = self.size.unwrap_or(Size::Scaled(1.0)).check().map_err(|why| self.error(why))?;
                let layout = Layout { size, format: self.format.unwrap_or_default() };
                Ok(NodeType::new(name, inputs, [target.class(layout.class())]))
            }
        }
    }
}

/// The builder methods of a renderable that has a target of its own.
macro_rules! target_settings {
    () => {
        /// Multiplies the size that the target would otherwise have, rounding up.
        #[must_use]
        pub fn scale(mut self, scale: f32) -> Self {
            self.declaration.revise().size = Some($crate::target::Size::Scaled(scale));
            self
        }

        /// Gives the target a fixed size in pixels.
        #[must_use]
        pub fn size(mut self, width: u32, height: u32) -> Self {
            self.declaration.revise().size = Some($crate::target::Size::Fixed((width, height).into()));
            self
        }

        /// Sets how the target stores its colour.
        #[must_use]
        pub fn format(mut self, format: $crate::TargetFormat) -> Self {
            self.declaration.revise().format = Some(format);
            self
        }
    };
}

/// The builder methods of a renderable that can share another's target.
macro_rules! sharing_settings {
    () => {
        /// Draws on the target of another renderable, after it. Readers of that name see the end result.
        #[must_use]
        pub fn onto(mut self, target: &str) -> Self {
            self.declaration.revise().onto = Some(target.into());
            self
        }

        /// Its turn among those that draw onto one target: lowest first, then by name. The default is 0.
        #[must_use]
        pub fn order(mut self, order: impl Into<f64>) -> Self {
            self.declaration.revise().order = order.into();
            self
        }
    };
}

pub(super) use {sharing_settings, target_settings};
