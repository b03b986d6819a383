use glam::UVec2;
use patchlight_files::Files;
use patchlight_graph::{NodeType, Output};

use crate::gpu::Target;
use crate::pass::{Prepare, Setup};
use crate::renderable::image::Shown;
use crate::renderable::{Declaration, Kind, renderable};
use crate::target::{Layout, PICTURE, Size};
use crate::{Blend, Result};

/// A texture of your own as a target, such as a frame of video. It is read in place, as linear, premultiplied colour.
///
/// It must be from the renderer's device, flat, single-sampled and bindable.
#[derive(Clone, Debug)]
pub struct Import {
    declaration: Declaration,
    texture: Option<wgpu::Texture>,
    is_still: bool,
}

renderable!(Import, Import { declaration: Declaration::new("removed"), texture: None, is_still: true });

impl Import {
    /// It counts as changed in every frame.
    pub fn new(name: &str, texture: &wgpu::Texture) -> Self {
        Self { declaration: Declaration::new(name), texture: Some(texture.clone()), is_still: false }
    }

    /// Says whether its pixels stay as they are, so that its readers can be skipped.
    pub fn set_still(&mut self, still: bool) {
        self.is_still = still;
    }

    /// Puts another texture in its place, which costs a plan.
    pub fn set_texture(&mut self, texture: &wgpu::Texture) {
        if self.texture.as_ref() != Some(texture) {
            self.declaration.revise();
            self.texture = Some(texture.clone());
        }
    }

    fn texture(&self) -> Result<&wgpu::Texture> {
        self.texture.as_ref().ok_or_else(|| self.declaration.error("it has no texture"))
    }
}

impl Kind for Import {
    type Pass = Shown;

    fn node_type(&mut self, _: &Files) -> Result<NodeType> {
        let size = Size::Fixed(UVec2::new(self.texture()?.width(), self.texture()?.height()));
        let class =
            Layout { size: size.check().map_err(|why| self.declaration.error(why))?, ..Layout::FRAME }
                .class();
        Ok(NodeType::new("import", [], [Output::new("out", PICTURE).class(class).external()]))
    }

    fn setup(&self, cx: &mut Setup<'_>, _: Option<&Shown>) -> Result<Shown> {
        Shown::new(cx, Target::wrap(cx.gpu, self.texture()?, &cx.gpu.linear), Blend::Normal)
    }

    fn prepare(&self, _: &mut Shown, cx: &mut Prepare<'_>) -> Result<()> {
        cx.changed |= !self.is_still;
        Ok(())
    }
}
