use glam::UVec2;
use patchlight_files::Files;
use patchlight_graph::{NodeType, Output};

use crate::gpu::{Gpu, Target};
use crate::pass::{Pass, Prepare, Recording, Setup};
use crate::renderable::image::Shown;
use crate::renderable::{Declaration, Kind, fresh_stamp, renderable};
use crate::target::{Layout, PICTURE, Size};
use crate::{Blend, Error, ErrorKind, Renderer, Result};

/// How many textures can take turns with no new bind group.
const RING: usize = 8;

/// A texture of your own as a target, such as a frame of video. It is read in place, as linear, premultiplied colour.
///
/// It must be from the renderer's device, flat, single-sampled and bindable.
#[derive(Clone, Debug)]
pub struct Import {
    declaration: Declaration,
    texture: Option<wgpu::Texture>,
    is_still: bool,
    /// Its texture changes, so its readers get a copy, which stays in one place.
    is_live: bool,
    stamp: u64,
}

renderable!(
    Import,
    Import {
        declaration: Declaration::new("removed"),
        texture: None,
        is_still: true,
        is_live: false,
        stamp: 0
    }
);

impl Import {
    /// It counts as changed in every frame.
    pub fn new(name: &str, texture: &wgpu::Texture) -> Self {
        Self {
            declaration: Declaration::new(name),
            texture: Some(texture.clone()),
            is_still: false,
            is_live: false,
            stamp: 0,
        }
    }

    /// An opaque copy of the last picture that a renderer drew, made on the GPU.
    pub fn still(name: &str, renderer: &Renderer) -> Result<Self> {
        Ok(Self { is_still: true, ..Self::new(name, &renderer.copy_output()?) })
    }

    /// Says whether its pixels stay as they are, so that its readers can be skipped.
    pub fn set_still(&mut self, still: bool) {
        self.is_still = still;
    }

    /// Says that a [still](Self::set_still) texture has new pixels.
    pub fn mark_changed(&mut self) {
        self.stamp = fresh_stamp();
    }

    /// Puts another texture in its place. Only the first time, or a new size or format, costs a plan.
    ///
    /// From then on, its readers get a copy in half floats.
    pub fn set_texture(&mut self, texture: &wgpu::Texture) {
        let Some(old) = self.texture.replace(texture.clone()).filter(|old| old != texture) else { return };
        if !std::mem::replace(&mut self.is_live, true)
            || (old.size(), old.format()) != (texture.size(), texture.format())
        {
            self.declaration.revise();
        }
    }

    fn wrap(&self, gpu: &Gpu) -> Result<Target> {
        let texture = self.texture()?;
        gpu.guard("it", || Ok(Target::wrap(gpu, texture, &gpu.linear))).map_err(|error| {
            let needs =
                "its texture must be bindable and from this device; after a lost one, give it a new texture";
            Error::new(ErrorKind::Device, format!("{}\n  {error}", self.declaration.error(needs)))
        })
    }

    fn texture(&self) -> Result<&wgpu::Texture> {
        self.texture.as_ref().ok_or_else(|| self.declaration.error("it has no texture"))
    }
}

impl Kind for Import {
    type Pass = Imported;

    fn node_type(&mut self, _: &Files) -> Result<NodeType> {
        let size = Size::Fixed(UVec2::new(self.texture()?.width(), self.texture()?.height()));
        let class =
            Layout { size: size.check().map_err(|why| self.declaration.error(why))?, ..Layout::FRAME }
                .class();
        let output = Output::new("out", PICTURE).class(class);
        Ok(NodeType::new("import", [], [if self.is_live { output } else { output.external() }]))
    }

    fn setup(&self, cx: &mut Setup<'_>, _: Option<&Imported>) -> Result<Imported> {
        let picture = self.wrap(cx.gpu)?;
        Ok(Imported { ring: vec![picture.clone()], shown: Shown::new(cx, picture, Blend::Normal)? })
    }

    fn prepare(&self, Imported { shown, ring }: &mut Imported, cx: &mut Prepare<'_>) -> Result<()> {
        let texture = self.texture()?;
        let known = ring.iter().position(|known| known.view.texture() == texture);
        let picture = known.map_or_else(|| self.wrap(cx.gpu), |index| Ok(ring.remove(index)))?;
        cx.changed |= shown.swap(&picture, self.stamp) | !self.is_still;
        ring.insert(0, picture);
        ring.truncate(RING);
        Ok(())
    }
}

pub(crate) struct Imported {
    shown: Shown,
    /// The latest first.
    ring: Vec<Target>,
}

impl Pass for Imported {
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        self.shown.draw(pass, cx);
    }

    fn picture(&self) -> Option<&Target> {
        self.shown.picture()
    }
}
