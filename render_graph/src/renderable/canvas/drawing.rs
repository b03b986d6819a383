//! The calls that put something on a canvas.

use glam::Vec2;
use patchlight_files::suggestion;

use super::quad::Quad;
use super::sheet::{Look, Picture, Slot};
use super::{Canvas, Label, Polyline, Shape, Sprite, TextStyle};
use crate::{Color, Source, Texture};

impl Canvas {
    /// Draws a texture around `center`, with one logical pixel for each of its own.
    #[inline]
    pub fn sprite(&mut self, texture: &Texture, center: impl Into<Vec2>) -> Sprite<'_> {
        let flags = self.sprite_flags(texture);
        Sprite::new(&mut self.sheet, flags, center.into(), texture.size())
    }

    #[inline]
    pub(super) fn sprite_flags(&mut self, texture: &Texture) -> u32 {
        self.sheet.texture_slot(texture) << Quad::SLOT_SHIFT
            | (Quad::PIXELATED * u32::from(texture.pixelated))
            | (Quad::UNPACKED * u32::from(!texture.is_packed))
    }

    /// Draws a target around `center`. Unless the canvas [reads](Self::reads) it, the next draw returns an error.
    pub fn sprite_of(
        &mut self,
        target: impl Into<Source>,
        center: impl Into<Vec2>,
        size: impl Into<Vec2>,
    ) -> Sprite<'_> {
        let target = target.into();
        let read = self.reads.iter().position(|read| *read == target).unwrap_or_else(|| {
            let name = &target.name;
            let hint = match target.previous {
                true => format!("; add `.reads(Source::previous({name:?}))`"),
                false if self.reads.iter().all(|read| read.previous) => format!("; add `.reads({name:?})`"),
                false => {
                    suggestion(name, self.reads.iter().filter(|read| !read.previous).map(|read| &read.name))
                }
            };
            self.sheet.mistake.get_or_insert(format!("it draws `{name}`, which it does not read{hint}"));
            0
        });
        let slot = self.sheet.slot(Slot::Look(Look::plain(Picture::Read(read), false)), None);
        let size = size.into();
        Sprite::new(&mut self.sheet, slot << Quad::SLOT_SHIFT | Quad::UNPACKED, center.into(), size)
            .size(size)
    }

    /// Draws a rectangle from its top left corner.
    #[inline]
    pub fn rect(&mut self, corner: impl Into<Vec2>, size: impl Into<Vec2>, color: Color) -> Shape<'_> {
        let size = size.into();
        self.shape(corner.into() + size / 2.0, size.abs(), color)
    }

    /// Draws a disc.
    #[inline]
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

    #[inline]
    fn shape(&mut self, center: Vec2, size: Vec2, color: Color) -> Shape<'_> {
        Shape::new(&mut self.sheet, Quad::new(Quad::BOX, center, size, color))
    }

    /// Draws a triangle.
    pub fn triangle<P: Into<Vec2>>(&mut self, a: P, b: P, c: P, color: Color) -> Shape<'_> {
        self.polygon([a, b, c], color)
    }

    /// Fills a polygon, which need not be convex. Each pixel of its bounds visits every corner, so it suits up to some dozens.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item: Into<Vec2>>, color: Color) -> Shape<'_> {
        let points = &mut self.sheet.content.points;
        let start = points.len();
        points.push(Vec2::ZERO);
        points.extend(corners.into_iter().map(Into::into).filter(|point| point.is_finite()));
        let corners = &mut points[start + 1..];
        let least = corners.iter().copied().reduce(Vec2::min).unwrap_or_default();
        let most = corners.iter().copied().fold(least, Vec2::max);
        corners.iter_mut().for_each(|corner| *corner -= least.midpoint(most));
        points[start].x = corners.len() as f32;
        let quad = Quad::new(Quad::POLYGON, least.midpoint(most), most - least, color);
        Shape::new(&mut self.sheet, Quad { detail: [start as u32, 0], ..quad })
    }

    /// Draws a line through points, with round ends and joints. If it ends where it starts, it is a loop.
    ///
    /// A translucent one is no darker at its joints.
    pub fn polyline(
        &mut self,
        points: impl IntoIterator<Item: Into<Vec2>>,
        width: f32,
        color: Color,
    ) -> Polyline<'_> {
        let (first, all) = (self.sheet.content.quads.len(), &mut self.sheet.content.points);
        let start = all.len();
        for point in points.into_iter().map(Into::into).filter(|point| point.is_finite()) {
            if all[start..].last() != Some(&point) {
                all.push(point);
            }
        }
        // One more point at each end gives every segment two neighbours. At an open end it repeats the last.
        if let [head, .., tail] = all[start..] {
            let is_loop = head == tail && all.len() - start > 3;
            let (before, after) = if is_loop { (all[all.len() - 2], all[start + 1]) } else { (head, tail) };
            all.insert(start, before);
            all.push(after);
        }
        let quad = Quad::new(Quad::SEGMENT, Vec2::ZERO, Vec2::new(width.max(0.0), 0.0), color);
        for index in start..all.len().saturating_sub(3) {
            self.sheet.push(Quad { detail: [index as u32, 0], ..quad });
        }
        Polyline::new(&mut self.sheet, first)
    }

    /// Writes a text from its top left corner. `style` is a size in logical pixels, or a [`TextStyle`].
    ///
    /// ```
    /// # use patchlight_render::*;
    /// # let mut canvas = Canvas::new("hud");
    /// canvas.text(format!("Score {}", 120), [16.0, 16.0], 24.0, Color::WHITE);
    /// let style = TextStyle::new(18.0).wrap(300.0).align(Align::Center);
    /// canvas.text("Press any key to go on", [640.0, 360.0], style, Color::WHITE).origin([0.5, 0.5]);
    /// ```
    pub fn text(
        &mut self,
        text: impl AsRef<str>,
        at: impl Into<Vec2>,
        style: impl Into<TextStyle>,
        color: Color,
    ) -> Label<'_> {
        let (at, style, first) = (at.into(), style.into(), self.sheet.content.quads.len());
        let layout = self.fonts().layout(text.as_ref(), style);
        for &(glyph, origin) in layout.iter().flat_map(|layout| &layout.glyphs) {
            let slot =
                self.sheet.slot(Slot::Glyph(glyph, style.size.to_bits(), self.sheet.scope().audience), None);
            let flags = Quad::GLYPH | slot << Quad::SLOT_SHIFT;
            self.sheet.push(Quad::new(flags, at + origin * style.size, Vec2::ZERO, color));
        }
        Label::new(&mut self.sheet, first, at, layout.map_or(Vec2::ZERO, |layout| layout.size * style.size))
    }

    /// The size that a text would have, as [`Fonts::measure`](super::Fonts::measure) gives it.
    pub fn measure(&mut self, text: impl AsRef<str>, style: impl Into<TextStyle>) -> Vec2 {
        self.fonts().measure(text.as_ref(), style)
    }
}
