mod marks;
mod pass;

use glam::Vec2;
use patchlight_files::Files;
use patchlight_graph::NodeType;

pub(crate) use self::marks::Quad;
pub use self::marks::{Shape, Sprite};
use self::pass::CanvasPass;
use super::declaration::{Declaration, sharing_settings, target_settings};
use super::{Kind, renderable};
use crate::pass::{Prepare, Setup};
use crate::{Color, Result, Texture};

/// Sprites and smooth-edged shapes, each over the ones before. It is emptied every time its frame is drawn.
///
/// Positions are in logical pixels from the top left, with y down, and angles are in radians, clockwise.
/// Everything is one draw call until a sprite needs another texture.
///
/// ```
/// # use patchlight_render::*;
/// # let ship = Texture::from_pixels(1, 1, &[255; 4])?;
/// let mut frame = Frame::new();
/// let world = frame.add(Canvas::new("world").clear(Color::hex(0x101828)));
/// frame[world].rect([0.0, 200.0], [320.0, 40.0], Color::hex(0x335544)).rounded(8.0);
/// frame[world].sprite(&ship, [160.0, 120.0]).rotation(0.3);
/// frame[world].circle([160.0, 140.0], 6.0, Color::hex(0xff8800).brightness(4.0)).blend(Blend::Add);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Canvas {
    pub(crate) declaration: Declaration,
    pub(crate) clear: Color,
    pub(crate) view: Option<Vec2>,
    pub(crate) quads: Vec<Quad>,
    /// Each texture, with the first quad that uses it. A shape is content with any.
    pub(crate) batches: Vec<(usize, Texture)>,
}

renderable!(Canvas, Canvas::new("removed"));

impl Canvas {
    /// An empty, transparent canvas.
    pub fn new(name: &str) -> Self {
        let declaration = Declaration::new(name);
        Self { declaration, clear: Color::TRANSPARENT, view: None, quads: Vec::new(), batches: Vec::new() }
    }

    /// Sets the colour that fills the target before anything is drawn.
    #[must_use]
    pub fn clear(self, color: Color) -> Self {
        Self { clear: color, ..self }
    }

    /// Fixes the logical size. That much is shown, as large as fits the target and in its middle.
    #[must_use]
    pub fn view(mut self, size: impl Into<Vec2>) -> Self {
        self.set_view(size);
        self
    }

    target_settings!();
    sharing_settings!();

    /// Changes the [clear colour](Self::clear).
    pub fn set_clear(&mut self, color: Color) {
        self.clear = color;
    }

    /// Changes the [view](Self::view). One with no area shows only the clear colour.
    pub fn set_view(&mut self, size: impl Into<Vec2>) {
        self.view = Some(size.into());
    }

    /// Draws a texture around `center`, with one logical pixel for each of its own.
    pub fn sprite(&mut self, texture: &Texture, center: impl Into<Vec2>) -> Sprite<'_> {
        if !self.batches.last().is_some_and(|(_, last)| last.is_same(texture)) {
            self.batches.push((self.quads.len(), texture.clone()));
        }
        Sprite::new(self.quads.push_mut(Quad::sprite(center.into(), texture.size())))
    }

    /// Draws a rectangle from its top left corner.
    pub fn rect(&mut self, corner: impl Into<Vec2>, size: impl Into<Vec2>, color: Color) -> Shape<'_> {
        let size = size.into();
        self.shape(corner.into() + size / 2.0, size.abs(), color)
    }

    /// Draws a disc.
    pub fn circle(&mut self, center: impl Into<Vec2>, radius: f32, color: Color) -> Shape<'_> {
        self.shape(center.into(), Vec2::splat(2.0 * radius.max(0.0)), color).rounded(radius)
    }

    /// Draws a line with round ends.
    pub fn line(
        &mut self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        width: f32,
        color: Color,
    ) -> Shape<'_> {
        let (from, to, width) = (from.into(), to.into(), width.max(0.0));
        let size = Vec2::new(from.distance(to) + width, width);
        self.shape(from.midpoint(to), size, color).rotation((to - from).to_angle()).rounded(width)
    }

    fn shape(&mut self, center: Vec2, size: Vec2, color: Color) -> Shape<'_> {
        Shape::new(self.quads.push_mut(Quad::shape(center, size, color)))
    }
}

impl Kind for Canvas {
    type Pass = CanvasPass;

    fn node_type(&mut self, _: &Files) -> Result<NodeType> {
        self.declaration.node_type("canvas", [])
    }

    fn setup(&self, cx: &mut Setup<'_>, old: Option<&CanvasPass>) -> Result<CanvasPass> {
        CanvasPass::new(cx, old)
    }

    fn prepare(&self, pass: &mut CanvasPass, cx: &mut Prepare<'_>) -> Result<()> {
        pass.prepare(self, cx)
    }

    fn end_frame(&mut self) {
        self.quads.clear();
        self.batches.clear();
    }
}
