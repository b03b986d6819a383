//! The things on a canvas, which the caller can adjust right after drawing them.

use glam::{Vec2, Vec4};

use super::quad::Quad;
use super::sheet::Sheet;
use super::trim::{Trim, length};
use crate::Color;

/// The options of every mark. Its quads are those of its `sheet` from `first` on.
macro_rules! mark_options {
    () => {
        /// Sets how it blends with what is under it.
        #[inline]
        pub fn blend(self, blend: $crate::Blend) -> Self {
            use $crate::Blend::{Add, Normal};
            let mut was_sheer = false;
            for quad in &mut self.sheet.content.quads[self.first..] {
                was_sheer = quad.flags & Quad::SHEER != 0;
                quad.set(Quad::ADDS, blend == Add);
                quad.set(Quad::SHEER, blend != Normal);
            }
            if was_sheer || !matches!(blend, Normal | Add) {
                self.sheet
                    .restyle(self.first, |state| state.blend = if blend == Add { Normal } else { blend });
            }
            self
        }

        /// Puts it over all that has a lower depth, and under all that has a higher one. The default is 0.
        ///
        /// Things of one depth stay in the order in which they were drawn.
        #[inline]
        pub fn depth(self, depth: f32) -> Self {
            // Adding zero turns -0 into 0, which would otherwise sort apart.
            self.sheet
                .restyle(self.first, |state| state.depth = if depth.is_nan() { 0.0 } else { depth + 0.0 });
            self
        }

        /// Colours it with a material, as that is now.
        pub fn material(self, material: &$crate::CanvasMaterial) -> Self {
            let (index, values) = (self.sheet.material(material), self.sheet.values(material));
            self.sheet.restyle(self.first, |state| {
                state.material = Some(index);
                state.values = values;
            });
            self
        }
    };
}

pub(super) use mark_options;

/// A rectangle, circle, line or polygon that was just drawn.
#[derive(Debug)]
pub struct Shape<'a> {
    sheet: &'a mut Sheet,
    first: usize,
}

impl<'a> Shape<'a> {
    #[inline]
    pub(super) fn new(sheet: &'a mut Sheet, quad: Quad) -> Self {
        Self { first: sheet.push(quad), sheet }
    }

    #[inline]
    fn quad(&mut self) -> &mut Quad {
        &mut self.sheet.content.quads[self.first]
    }

    /// Rounds its corners, by at most half of its shorter side. Those of a polygon stay sharp.
    #[inline]
    pub fn rounded(mut self, radius: f32) -> Self {
        match self.quad().flags & (Quad::KIND | Quad::TRIMMED) {
            Quad::BOX => self.quad().detail[0] = radius.max(0.0).to_bits(),
            flags if flags == Quad::BOX | Quad::TRIMMED => self.trim().radii = Vec4::splat(length(radius)),
            _ => {}
        }
        self
    }

    /// [Rounds](Self::rounded) each corner by its own radius: top left, top right, bottom right, bottom left.
    #[inline]
    pub fn corners(mut self, radii: [f32; 4]) -> Self {
        if radii == [radii[0]; 4] {
            return self.rounded(radii[0]);
        }
        if self.quad().flags & Quad::KIND == Quad::BOX {
            self.trim().radii = radii.map(length).into();
        }
        self
    }

    /// Fades from its colour to another, over its whole extent in a direction: `[0.0, 1.0]` is top to bottom.
    ///
    /// The direction turns with the shape. Colours are mixed in Oklab, and dithered.
    pub fn gradient(self, to: Color, direction: impl Into<Vec2>) -> Self {
        self.fade(to, direction.into().normalize_or(Vec2::Y), Trim::LINEAR)
    }

    /// A [gradient](Self::gradient) from its colour at the centre to `edge` at the ellipse that touches its sides.
    pub fn radial(self, edge: Color) -> Self {
        self.fade(edge, Vec2::ZERO, Trim::RADIAL)
    }

    /// Softens it into a shadow, as a CSS blur radius does: by a Gaussian whose deviation is half of `radius`.
    ///
    /// It reaches one and a half times `radius` beyond its edge. A polygon stays sharp.
    pub fn blurred(mut self, radius: f32) -> Self {
        if self.quad().flags & Quad::KIND == Quad::BOX {
            self.trim().rest.w = length(radius);
        }
        self
    }

    fn fade(mut self, to: Color, direction: Vec2, kind: f32) -> Self {
        let trim = self.trim();
        (trim.paint, trim.rest) = (to.to_array().into(), direction.extend(kind).extend(trim.rest.w));
        self
    }

    fn trim(&mut self) -> &mut Trim {
        let is_box = self.quad().flags & Quad::KIND == Quad::BOX;
        self.sheet.trim(self.first, |[detail, _]| Trim {
            radii: Vec4::splat(if is_box { length(f32::from_bits(detail)) } else { detail as f32 }),
            paint: Vec4::ZERO,
            rest: Vec4::ZERO,
        })
    }

    /// Keeps only a band of this width, inside its edge.
    #[inline]
    pub fn outline(mut self, width: f32) -> Self {
        self.quad().detail[1] = width.max(0.0).to_bits();
        self.quad().flags |= Quad::OUTLINED;
        self
    }

    /// Turns it clockwise around its centre.
    #[inline]
    pub fn rotation(mut self, radians: f32) -> Self {
        self.quad().rotation += radians;
        self
    }

    mark_options!();
}

/// A line through several points that was just drawn.
#[derive(Debug)]
pub struct Polyline<'a> {
    sheet: &'a mut Sheet,
    first: usize,
}

impl<'a> Polyline<'a> {
    pub(super) fn new(sheet: &'a mut Sheet, first: usize) -> Self {
        Self { sheet, first }
    }

    mark_options!();
}

/// A text that was just drawn.
#[derive(Debug)]
pub struct Label<'a> {
    sheet: &'a mut Sheet,
    first: usize,
    at: Vec2,
    size: Vec2,
    origin: Vec2,
    rotation: f32,
}

impl<'a> Label<'a> {
    pub(super) fn new(sheet: &'a mut Sheet, first: usize, at: Vec2, size: Vec2) -> Self {
        Self { sheet, first, at, size, origin: Vec2::ZERO, rotation: 0.0 }
    }

    /// Sets which point of its box lies at its position, from `[0, 0]` at the top left to `[1, 1]`.
    pub fn origin(self, origin: impl Into<Vec2>) -> Self {
        let origin = origin.into();
        let shift = Vec2::from_angle(self.rotation).rotate((self.origin - origin) * self.size);
        self.sheet.content.quads[self.first..].iter_mut().for_each(|quad| quad.center += shift);
        Self { origin, ..self }
    }

    /// Turns it clockwise around its origin.
    pub fn rotation(self, radians: f32) -> Self {
        let turn = Vec2::from_angle(radians - self.rotation);
        for quad in &mut self.sheet.content.quads[self.first..] {
            (quad.center, quad.rotation) = (self.at + turn.rotate(quad.center - self.at), radians);
        }
        Self { rotation: radians, ..self }
    }

    mark_options!();
}

/// A block of text that was just drawn.
#[derive(Debug)]
pub struct Paragraph<'a> {
    sheet: &'a mut Sheet,
    first: usize,
}

impl<'a> Paragraph<'a> {
    pub(super) fn new(sheet: &'a mut Sheet, first: usize) -> Self {
        Self { sheet, first }
    }

    /// Multiplies the opacity of all of it, whatever its colours, by a factor from 0 to 1.
    pub fn opacity(self, factor: f32) -> Self {
        let factor = if factor > 0.0 { factor.min(1.0) } else { 0.0 };
        for quad in &mut self.sheet.content.quads[self.first..] {
            quad.color = quad.color.map(|part| part * factor);
        }
        self
    }

    mark_options!();
}
