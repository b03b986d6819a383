mod feedback;
mod layer;
mod pass;

use std::ops::Range;

use glam::Vec2;
use patchlight_files::Files;
use patchlight_graph::{Input, NodeType};

pub(crate) use self::layer::Look;
pub use self::layer::{CompositeLayer, Filter};
use self::pass::CompositePass;
pub(crate) use self::pass::Stretches;
use super::declaration::{Declaration, sharing_settings, target_settings};
use super::{Kind, renderable};
use crate::Result;
use crate::pass::{Prepare, Setup};
use crate::target::{NUMBERS, PICTURE};

/// The input for the first layers.
pub(crate) const LAYERS: &str = "layers";

/// Stacks targets, each over the one before. A layer is stretched to the whole target unless it has a rectangle.
///
/// ```
/// # use patchlight_render::*;
/// let map = CompositeLayer::new("map").rect([16.0, 16.0], [200.0, 120.0]).filter(Filter::Nearest);
/// let mut frame = Frame::new();
/// let scene = frame.add(Composite::new("scene").layer("world").layer(CompositeLayer::new("glow").blend(Blend::Add)).layer(map));
/// frame[scene].set_opacity(2, 0.5)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Composite {
    declaration: Declaration,
    /// By layer.
    looks: Vec<Look>,
    /// By input: its layers. Neighbours that start alike share an input, as its fan-in.
    runs: Vec<Range<usize>>,
}

renderable!(Composite, Composite::new("removed"));

impl Composite {
    /// A composite with no layers, whose target is transparent.
    pub fn new(name: &str) -> Self {
        Self { declaration: Declaration::new(name), looks: Vec::new(), runs: Vec::new() }
    }

    /// Puts a target, or a [`CompositeLayer`], over the layers so far.
    #[must_use]
    pub fn layer(mut self, layer: impl Into<CompositeLayer>) -> Self {
        let CompositeLayer { source, look, opacity_from } = layer.into();
        let (input, opacity) = self.next_inputs(look);
        let reads = &mut self.declaration.revise().reads;
        reads.push((input, source));
        reads.extend(opacity_from.map(|param| (opacity, param.into())));
        self
    }

    target_settings!();
    sharing_settings!();

    /// Changes the [opacity](CompositeLayer::opacity) of a layer, counted from 0 at the bottom, with no new plan.
    pub fn set_opacity(&mut self, layer: usize, opacity: f32) -> Result<()> {
        if self.look(layer)?.follows {
            let why =
                format!("the opacity of layer {layer} follows a parameter of the frame; use `Frame::set`");
            return Err(self.declaration.error(why));
        }
        self.look(layer).map(|look| look.opacity = opacity)
    }

    /// Changes the [rectangle](CompositeLayer::rect) of a layer with no new plan.
    pub fn set_rect(&mut self, layer: usize, corner: impl Into<Vec2>, size: impl Into<Vec2>) -> Result<()> {
        self.look(layer).map(|look| look.place(corner.into(), size.into(), true))
    }

    /// Changes the [area](CompositeLayer::area) of a layer with no new plan.
    pub fn set_area(&mut self, layer: usize, corner: impl Into<Vec2>, size: impl Into<Vec2>) -> Result<()> {
        self.look(layer).map(|look| look.place(corner.into(), size.into(), false))
    }

    fn look(&mut self, layer: usize) -> Result<&mut Look> {
        let (count, declaration) = (self.looks.len(), &self.declaration);
        let missing =
            || declaration.error(format!("it has {count} layers, counted from 0, and so no layer {layer}"));
        self.looks.get_mut(layer).ok_or_else(missing)
    }

    /// Draws plainly whatever reaches the input [`LAYERS`] of its node, if that has one.
    pub(crate) fn plain() -> Self {
        Self::new("")
    }

    /// Adds a layer, and names the inputs for its picture and for an opacity that it follows.
    pub(crate) fn next_inputs(&mut self, look: Look) -> (String, String) {
        // The other half of a node's ports is left for opacities.
        let (index, is_crowded) = (self.looks.len(), self.runs.len() + 1 >= NodeType::PORT_LIMIT / 2);
        match self.runs.last_mut() {
            Some(run) if is_crowded || self.looks[run.start].can_share_with(&look) => run.end += 1,
            _ => self.runs.push(index..index + 1),
        }
        self.looks.push(look);
        (input_name(self.runs.len() - 1), opacity_name(index))
    }
}

impl Kind for Composite {
    type Pass = CompositePass;

    fn node_type(&mut self, _: &Files) -> Result<NodeType> {
        let pictures = (0..self.runs.len()).map(|index| Input::new(&input_name(index), PICTURE).many());
        let followers = self.looks.iter().enumerate().filter(|(_, look)| look.follows);
        let opacities = followers.map(|(index, _)| Input::new(&opacity_name(index), NUMBERS));
        self.declaration.node_type("composite", pictures.chain(opacities))
    }

    fn setup(&self, cx: &mut Setup<'_>, _: Option<&CompositePass>) -> Result<CompositePass> {
        CompositePass::new(cx, self)
    }

    fn prepare(&self, pass: &mut CompositePass, cx: &mut Prepare<'_>) -> Result<()> {
        pass.prepare(self, cx);
        Ok(())
    }
}

fn input_name(index: usize) -> String {
    if index == 0 { LAYERS.into() } else { format!("{LAYERS} {}", index + 1) }
}

fn opacity_name(layer: usize) -> String {
    format!("opacity {layer}")
}
