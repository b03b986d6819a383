use std::rc::Rc;

use patchlight_files::Files;
use patchlight_graph::{Input, NodeType};

use super::declaration::{Declaration, sharing_settings, target_settings};
use super::{Kind, renderable};
use crate::gpu::{Builtin, Target};
use crate::pass::{Bindings, Pass, Recording, Setup};
use crate::target::PICTURE;
use crate::{Blend, Result, Source};

/// The input for the first layers.
pub(crate) const LAYERS: &str = "layers";

/// Stacks targets, each over the one before and stretched to its own.
///
/// ```
/// # use patchlight_render::*;
/// Composite::new("scene").layer("sky").layer("world").layer_with("glow", Blend::Add);
/// ```
#[derive(Clone, Debug)]
pub struct Composite {
    declaration: Declaration,
    /// By input. Neighbouring layers that blend alike share an input, as its fan-in.
    blends: Vec<Blend>,
}

renderable!(Composite, Composite::new("removed"));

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

    /// Draws plainly whatever reaches the input [`LAYERS`] of its node, if that has one.
    pub(crate) fn plain() -> Self {
        Self { blends: vec![Blend::Normal], ..Self::new("") }
    }

    /// The name of the input for the next layer.
    pub(crate) fn next_input(&mut self, blend: Blend) -> String {
        if self.blends.last() != Some(&blend) {
            self.blends.push(blend);
        }
        input_name(self.blends.len() - 1)
    }
}

impl Kind for Composite {
    type Pass = Stretches;

    fn node_type(&mut self, _: &Files) -> Result<NodeType> {
        let inputs = (0..self.blends.len()).map(|index| Input::new(&input_name(index), PICTURE).many());
        self.declaration.node_type("composite", inputs)
    }

    fn setup(&self, cx: &mut Setup<'_>, _: Option<&Stretches>) -> Result<Stretches> {
        let mut stretches = Stretches::default();
        for (index, &blend) in self.blends.iter().enumerate() {
            let input = cx.step.node().node_type().input_index(&input_name(index));
            for read in input.into_iter().flat_map(|input| cx.step.reads_at(input)) {
                stretches.push(cx, cx.picture(read)?, blend)?;
            }
        }
        Ok(stretches)
    }
}

/// Pictures that each cover the target.
#[derive(Default)]
pub(crate) struct Stretches(Vec<(Rc<wgpu::RenderPipeline>, Bindings)>);

impl Stretches {
    pub fn push(&mut self, cx: &Setup<'_>, sides: [&Target; 2], blend: Blend) -> Result<()> {
        let pipeline = cx.gpu.builtin(Builtin::Stretch(Some(blend)), sides[0], cx.attachments)?;
        self.0.push((pipeline, Bindings(sides.map(|target| target.group.clone()))));
        Ok(())
    }
}

impl Pass for Stretches {
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        self.0.iter().for_each(|(pipeline, bindings)| cx.gpu.cover(pass, pipeline, cx.group(bindings)));
    }
}

fn input_name(index: usize) -> String {
    if index == 0 { LAYERS.into() } else { format!("{LAYERS} {}", index + 1) }
}
