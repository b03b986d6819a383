use std::path::PathBuf;

use glam::UVec2;
use patchlight_files::Files;
use patchlight_graph::{NodeType, Output, Place};

use super::composite::Stretches;
use super::declaration::{Declaration, sharing_settings, target_settings};
use super::{Kind, renderable};
use crate::gpu::Target;
use crate::pass::{Overlay, Pass, Prepare, Recording, Setup};
use crate::target::{Layout, PICTURE, Size};
use crate::{Blend, Result, TargetFormat, Texture};

/// A picture as a target, at its own size.
#[derive(Clone, Debug)]
pub struct Image {
    pub(crate) declaration: Declaration,
    path: PathBuf,
    is_data: bool,
    /// Empty until the file is read.
    pub(crate) texture: Option<Texture>,
    /// While a frame file loads.
    undecoded: Option<Undecoded>,
    pub(crate) blend: Blend,
    /// Its texture changes, so its readers get a copy, which stays in one place.
    is_live: bool,
}

/// A picture of a frame file, before it is decoded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Undecoded {
    pub index: usize,
    pub size: UVec2,
    /// Whether it is 16-bit data, which half floats cannot hold.
    pub is_deep: bool,
}

renderable!(Image, Image::from_texture("removed", &Texture::blank()));

impl Image {
    /// A [picture's file](Texture::load), which is read through the frame's files when the frame is next checked or drawn.
    pub fn new(name: &str, path: impl Into<PathBuf>) -> Self {
        Self {
            declaration: Declaration::new(name),
            path: path.into(),
            is_data: false,
            texture: None,
            undecoded: None,
            blend: Blend::Normal,
            is_live: false,
        }
    }

    /// A picture that is already in memory.
    pub fn from_texture(name: &str, texture: &Texture) -> Self {
        Self { texture: Some(texture.clone()), ..Self::new(name, "") }
    }

    /// Reads its file as [plain numbers](Texture::load_data), for noise or a flow map. A texture stays as it was made.
    ///
    /// With a size or mip levels it is copied to a target. For 16-bit data that is of `Rgba32Float`, unless it is given a
    /// [format](Self::format), and is scaled with no filtering.
    #[must_use]
    pub fn data(mut self) -> Self {
        self.declaration.revise();
        self.forget_files();
        Self { is_data: true, ..self }
    }

    pub(crate) fn undecoded(name: &str, picture: Undecoded) -> Self {
        Self { undecoded: Some(picture), ..Self::new(name, "") }
    }

    /// `textures` are the pictures of its frame file.
    pub(crate) fn take_decoded(&mut self, textures: &[Texture]) {
        if let Some(Undecoded { index, .. }) = self.undecoded.take() {
            self.texture = textures.get(index).cloned();
        }
    }

    /// Shows another texture, or new [pixels](Texture::set_pixels). Only the first time, or a new size, costs a plan.
    pub fn set_texture(&mut self, texture: &Texture) {
        if !self.is_live || self.texture.as_ref().is_none_or(|old| old.size() != texture.size()) {
            self.declaration.revise();
        }
        (self.texture, self.path, self.is_live) = (Some(texture.clone()), PathBuf::new(), true);
    }

    target_settings!();
    sharing_settings!();

    /// How it blends with the target that it draws [`onto`](Self::onto).
    #[must_use]
    pub fn blend(mut self, blend: Blend) -> Self {
        self.declaration.revise();
        Self { blend, ..self }
    }
}

impl Kind for Image {
    type Pass = Shown;

    fn node_type(&mut self, files: &Files) -> Result<NodeType> {
        let own = match (&self.texture, self.undecoded) {
            (Some(texture), _) => texture.texels.size,
            (None, Some(picture)) => picture.size,
            (None, None) => {
                let load = if self.is_data { Texture::load_data } else { Texture::load };
                self.texture.insert(load(files, &self.path)?).texels.size
            }
        };
        let declared = &self.declaration;
        let size = declared.size.map(Size::check).transpose().map_err(|why| declared.error(why))?;
        match (size, declared.format, &declared.onto) {
            // Readers can have the uploaded texture itself, so it takes no slot and no pass.
            (None, None, None)
                if !self.is_live && declared.mip_levels.is_none() && declared.size_of.is_none() =>
            {
                let size = Size::Fixed(own).check().map_err(|why| declared.error(why))?;
                let class = Layout { size, ..Layout::FRAME }.class();
                Ok(NodeType::new("image", [], [Output::new("out", PICTURE).class(class).external()]))
            }
            (_, _, None) => {
                let size = Some(Size::Fixed(size.map_or(own, |size| size.in_pixels(own))));
                let is_deep = match &self.texture {
                    Some(texture) => texture.texels.format == TargetFormat::Rgba32Float,
                    None => self.undecoded.is_some_and(|picture| picture.is_deep),
                };
                let format = declared.format.or(is_deep.then_some(TargetFormat::Rgba32Float));
                Declaration { size, format, ..declared.clone() }.node_type("image", [])
            }
            _ => declared.node_type("image", []),
        }
    }

    fn forget_files(&mut self) {
        self.texture.take_if(|_| !self.path.as_os_str().is_empty());
    }

    fn setup(&self, cx: &mut Setup<'_>, _: Option<&Shown>) -> Result<Shown> {
        let texture = self.texture.as_ref().ok_or_else(|| self.declaration.error("its file is unread"))?;
        let picture = cx.uploads.get(cx.gpu, texture)?.clone();
        Shown::new(cx, picture, if cx.continues() { self.blend } else { Blend::Normal })
    }

    fn prepare(&self, shown: &mut Shown, cx: &mut Prepare<'_>) -> Result<()> {
        if let Some(texture) = self.texture.as_ref().filter(|_| self.is_live) {
            cx.changed |= shown.swap(cx.uploads.get(cx.gpu, texture)?, texture.stamp);
        }
        Ok(())
    }
}

/// A picture that its readers see as it is, unless the plan needs it in a target.
pub(crate) struct Shown {
    picture: Target,
    stamp: u64,
    stretches: Stretches,
    blend: Blend,
}

impl Shown {
    pub fn new(cx: &Setup<'_>, picture: Target, blend: Blend) -> Result<Self> {
        let mut stretches = Stretches::default();
        if cx.step.output(0).place() != Place::External {
            stretches.push(cx, [&picture; 2], blend)?;
        }
        Ok(Self { picture, stamp: 0, stretches, blend })
    }

    /// Draws another picture, which is as filterable. `stamp` stands for its pixels. Returns whether that is a change.
    pub fn swap(&mut self, picture: &Target, stamp: u64) -> bool {
        let is_new = (&self.picture.group, self.stamp) != (&picture.group, stamp);
        if is_new {
            (self.picture, self.stamp) = (picture.clone(), stamp);
            self.stretches.rebind(picture);
        }
        is_new
    }
}

impl Pass for Shown {
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        self.stretches.draw(pass, cx);
    }

    fn overlay_blend(&self) -> Option<Blend> {
        Overlay::blend_of([self.blend])
    }

    fn picture(&self) -> Option<&Target> {
        Some(&self.picture)
    }
}
