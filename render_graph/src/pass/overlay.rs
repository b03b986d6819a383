//! Keeps what goes onto a loop of previous frames from stalling.
//!
//! The GPU's blending cannot [round](crate::wgsl::ROUNDING) by a moving threshold. So such a pass draws on a transparent
//! scratch target, where even a faint colour keeps its digits, and a shader then blends that with what lies under it.

use std::rc::Rc;

use patchlight_graph::{Class, Place, Step};

use super::{Pass, Prepare, Recording, Setup};
use crate::gpu::{Attachments, Block, Builtin, Gpu, Recipe, Target};
use crate::target::{Holding, Layout, PICTURE};
use crate::wgsl::{FINITE, ROUNDING};
use crate::{Blend, Result};

/// Every device can bind this many pictures at once, so one shader can blend them.
pub(crate) const MOST_LAYERS: usize = 16;

const LABEL: &str = "blending in a loop";

pub(crate) struct Overlay {
    /// That of its two scratch targets.
    pub class: Class,
    /// Copies the target that the pass goes onto. Without one, the pass has a [base](Pass::base).
    copy: Option<Rc<wgpu::RenderPipeline>>,
    pipeline: Rc<wgpu::RenderPipeline>,
    block: Block,
    settings: wgpu::BindGroup,
}

#[derive(PartialEq, Eq, Hash)]
struct Key;

impl Overlay {
    /// The class of the scratch targets, if a step that draws may need any.
    ///
    /// Only the default format has them: the other half floats have no opacity to blend by.
    pub fn class(step: Step<'_>) -> Option<Class> {
        let value = step.outputs().next().filter(|_| step.is_in_loop())?;
        let Layout { size, format, .. } = Holding::of(value.class()).layout()?;
        let is_drawn = value.port().port_type() == PICTURE && value.place() != Place::External;
        let is_blended = value.onto().is_some() || step.reads().len() > MOST_LAYERS;
        (is_drawn && is_blended && format == Layout::FRAME.format)
            .then(|| Layout { size, ..Layout::FRAME }.class())
    }

    /// The one blend that lays a scratch target down as if its draws had gone straight onto the target, if any does.
    pub fn blend_of(blends: impl IntoIterator<Item = Blend>) -> Option<Blend> {
        // Added light has no opacity on a transparent target, and so covers nothing.
        let mut blends =
            blends.into_iter().map(|blend| if blend == Blend::Add { Blend::Normal } else { blend });
        let first = blends.next().unwrap_or_default();
        (first != Blend::Multiply && blends.all(|blend| blend == first)).then_some(first)
    }

    /// There is none for a pass that does not need it, or cannot use it.
    pub fn new(cx: &mut Setup<'_>, pass: &dyn Pass) -> Result<Option<Self>> {
        let suits = pass.overlay_blend().is_some() && (cx.continues() || pass.base().is_some());
        let Some(class) = Self::class(cx.step).filter(|_| suits) else { return Ok(None) };
        let (gpu, block) = (cx.gpu, cx.reserve(16));
        let attachments = &Attachments { colors: vec![Layout::FRAME.format.to_wgpu()], ..Default::default() };
        let under = cx.step.output(0).onto();
        let copy =
            under.map(|read| gpu.builtin(Builtin::Copy, cx.picture(read)?[0], attachments)).transpose()?;
        let pipeline = gpu.cached(Key, LABEL, |_| Ok(pipeline(gpu, attachments)))?;
        let settings = gpu.bind_group(&gpu.builtins.settings, [cx.uniforms.binding(block)]);
        Ok(Some(Self { class, copy, pipeline, block, settings }))
    }

    /// After the pass has been prepared.
    pub fn prepare(&self, pass: &dyn Pass, cx: &mut Prepare<'_>) {
        cx.write(self.block, 0, &[cx.threshold(), u32::from(pass.overlay_blend() == Some(Blend::Screen))]);
    }

    /// Has `draw` draw the pass on a scratch target, and blends that into the pass's own.
    ///
    /// Returns false, having done nothing, if the pass's blends do not allow that in this frame.
    pub fn record(
        &self,
        pass: &dyn Pass,
        encoder: &mut wgpu::CommandEncoder,
        cx: &Recording<'_>,
        draw: impl FnOnce(&mut wgpu::CommandEncoder, &Target),
    ) -> bool {
        let (gpu, value) = (cx.gpu, cx.step.output(0));
        let scratch = cx.stores.scratch(self.class).filter(|_| pass.overlay_blend().is_some());
        let Some(([top, under], own)) = scratch.zip(cx.stores.of(value, cx.side).view()) else {
            return false;
        };

        // What lies under it is often in the pass's own texture, which a shader cannot both read and write.
        let mut below = gpu.begin(encoder, LABEL, &under.view);
        let source = value.onto().and_then(|read| cx.stores.read(read, cx.side).target());
        if let Some((copy, source)) = self.copy.as_ref().zip(source) {
            gpu.cover(&mut below, copy, &source.group);
        } else if let Some(base) = pass.base() {
            base.draw(&mut below, cx);
        }
        drop(below);

        draw(encoder, top);

        let mut blending = gpu.begin(encoder, LABEL, own);
        blending.set_bind_group(1, &under.group, &[]);
        blending.set_bind_group(2, &self.settings, &[]);
        gpu.cover(&mut blending, &self.pipeline, &top.group);
        true
    }
}

fn pipeline(gpu: &Gpu, attachments: &Attachments) -> wgpu::RenderPipeline {
    let module = gpu.module(LABEL, &[include_str!("overlay.wgsl"), FINITE, ROUNDING].concat());
    let picture = Some(gpu.builtins.picture(true));
    gpu.pipeline(&Recipe {
        groups: Some(&[picture, picture, Some(&gpu.builtins.settings)]),
        vertex: (&gpu.builtins.screen, "vertex"),
        ..Recipe::new(LABEL, attachments, &module)
    })
}
