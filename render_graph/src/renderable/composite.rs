use patchlight_graph::{Input, NodeType};

use super::declaration::{Declaration, sharing_settings, target_settings};
use crate::target::PICTURE;
use crate::{Blend, Result, Source};

/// Stacks targets, each over the one before and stretched to its own.
///
/// ```
/// # use patchlight_render::*;
/// Composite::new("scene").layer("sky").layer("world").layer_with("glow", Blend::Add);
/// ```
#[derive(Clone, Debug)]
pub struct Composite {
    pub(crate) declaration: Declaration,
    /// By input. Neighbouring layers that blend alike share an input, as its fan-in.
    pub(crate) blends: Vec<Blend>,
}

impl Composite {
    /// A composite with no layers, whose target is transparent.
    pub fn new(name: &str) -> Self {
        Self { declaration: Declaration::new(name), blends: Vec::new() }
    }

    /// Puts a target over the layers so far.
    #[must_use]
    pub fn layer(self, source: impl Into<Source>) -> Self {
        self.layer_with(source, Blend::Normal)
    }

    /// Blends a target with the layers so far.
    #[must_use]
    pub fn layer_with(mut self, source: impl Into<Source>, blend: Blend) -> Self {
        let input = self.next_input(blend);
        self.declaration.revise().reads.push((input, source.into()));
        self
    }

    target_settings!();
    sharing_settings!();

    /// The name of the input for the next layer.
    pub(crate) fn next_input(&mut self, blend: Blend) -> String {
        if self.blends.last() != Some(&blend) {
            self.blends.push(blend);
        }
        input_name(self.blends.len() - 1)
    }

    pub(crate) fn node_type(&self) -> Result<NodeType> {
        let inputs = (0..self.blends.len()).map(|index| Input::new(&input_name(index), PICTURE).many());
        self.declaration.node_type("composite", inputs)
    }
}

fn input_name(index: usize) -> String {
    if index == 0 { "layers".into() } else { format!("layers {}", index + 1) }
}
