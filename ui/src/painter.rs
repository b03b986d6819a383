use std::any::Any;
use std::fmt;
use std::sync::Arc;

use patchlight_render::glam::Vec2;
use patchlight_render::{Color, Fonts, TextStyle, Texture};

use crate::{Anchor, DrawCommand, Fill, Rect};

/// Draws for one element, after layout: see [`Element::paint`](crate::Element::paint).
///
/// It works in the UI's logical pixels, and applies the element's opacity. Boxes are put on whole pixels of the screen.
pub struct Painter<'a> {
    pub(crate) commands: &'a mut Vec<DrawCommand>,
    pub(crate) fonts: &'a Fonts,
    pub(crate) bounds: Rect,
    pub(crate) scale: f32,
    pub(crate) opacity: f32,
}

impl Painter<'_> {
    /// The element's box.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// How many of the screen's pixels make a logical one.
    pub fn scale_factor(&self) -> f32 {
        self.scale
    }

    /// Fills a box with round corners.
    pub fn rect(&mut self, rect: Rect, radius: f32, fill: impl Into<Fill>) {
        self.fill(rect.snapped(self.scale), [radius; 4], fill.into());
    }

    /// Draws a band inside the edge of a box.
    pub fn border(&mut self, rect: Rect, radius: f32, width: f32, color: Color) {
        self.band(rect.snapped(self.scale), [radius; 4], width, color);
    }

    /// Draws a box with a soft edge.
    pub fn shadow(&mut self, rect: Rect, radius: f32, blur: f32, color: Color) {
        self.commands.push(DrawCommand::Shadow {
            rect,
            radii: [radius; 4],
            blur,
            color: color.opacity(self.opacity),
        });
    }

    /// Fills a disc.
    pub fn circle(&mut self, center: Vec2, radius: f32, fill: impl Into<Fill>) {
        self.fill(Rect { min: center, max: center }.grown(radius), [radius; 4], fill.into());
    }

    /// Draws a line through points, with round ends and joints.
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>, width: f32, color: Color) {
        let (points, color) = (points.into_iter().collect(), color.opacity(self.opacity));
        self.commands.push(DrawCommand::Line { points, width, color });
    }

    /// Fills a polygon of up to some dozens of corners.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vec2>, color: Color) {
        let (corners, color) = (corners.into_iter().collect(), color.opacity(self.opacity));
        self.commands.push(DrawCommand::Polygon { corners, color });
    }

    /// Stretches a texture over a box.
    pub fn image(&mut self, texture: &Texture, rect: Rect, tint: Color) {
        let (texture, rect, tint) = (texture.clone(), rect.snapped(self.scale), tint.opacity(self.opacity));
        self.commands.push(DrawCommand::Image { texture, rect, radii: [0.0; 4], borders: [0.0; 4], tint });
    }

    /// Writes a text with its `anchor` at a point. It is shaped whenever the UI is drawn, so keep it short.
    pub fn text(&mut self, text: &str, at: Vec2, anchor: Anchor, style: impl Into<TextStyle>, color: Color) {
        let block = Arc::new(self.fonts.block(&text.into(), style.into()));
        let corner = at - anchor.0 * block.size();
        self.commands.push(DrawCommand::Text { block, corner, color, opacity: self.opacity });
    }

    pub(crate) fn fill(&mut self, rect: Rect, radii: [f32; 4], fill: Fill) {
        if !rect.is_empty() && fill != Fill::Plain(Color::TRANSPARENT) {
            self.commands.push(DrawCommand::Box { rect, radii, fill: fill.opacity(self.opacity) });
        }
    }

    pub(crate) fn band(&mut self, rect: Rect, radii: [f32; 4], width: f32, color: Color) {
        if !rect.is_empty() && width > 0.0 && color != Color::TRANSPARENT {
            let (width, color) = (self.whole(width), color.opacity(self.opacity));
            self.commands.push(DrawCommand::Border { rect, radii, width, color });
        }
    }

    /// A thin length as whole pixels of the screen, and at least one.
    pub(crate) fn whole(&self, length: f32) -> f32 {
        (length * self.scale + 0.01).floor().max(1.0) / self.scale
    }
}

impl fmt::Debug for Painter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Painter").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}

/// Some data, and the function that draws it.
pub(crate) trait Drawing: Any {
    fn draw(&self, painter: &mut Painter<'_>);
}

impl<T: 'static, F: Fn(&T, &mut Painter<'_>) + 'static> Drawing for (T, F) {
    fn draw(&self, painter: &mut Painter<'_>) {
        self.1(&self.0, painter);
    }
}
