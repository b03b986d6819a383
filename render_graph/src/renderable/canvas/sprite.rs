use glam::{Vec2, Vec4, Vec4Swizzles};

use super::marks::mark_options;
use super::quad::Quad;
use super::sheet::{Look, Sheet, Slot};
use super::trim::{Trim, length};
use crate::{Color, Texture};

/// A sprite that was just drawn. Its options can come in any order.
#[derive(Debug)]
pub struct Sprite<'a> {
    sheet: &'a mut Sheet,
    first: usize,
    at: Vec2,
    /// From the centre, as a share of the size.
    origin: Option<Vec2>,
    /// Before scaling.
    size: Vec2,
    scale: f32,
    /// Until then, the size follows the region.
    is_sized: bool,
    /// The size of its area, once it has a trim.
    share: Option<Vec2>,
}

impl<'a> Sprite<'a> {
    #[inline]
    pub(super) fn new(sheet: &'a mut Sheet, flags: u32, at: Vec2, size: Vec2) -> Self {
        let quad = Quad { detail: Quad::WHOLE, ..Quad::new(Quad::SPRITE | flags, at, size, Color::WHITE) };
        Self {
            first: sheet.push(quad),
            sheet,
            at,
            origin: None,
            size,
            scale: 1.0,
            is_sized: false,
            share: None,
        }
    }

    #[inline]
    fn quad(&mut self) -> &mut Quad {
        &mut self.sheet.content.quads[self.first]
    }

    #[inline]
    fn place(mut self) -> Self {
        let size = self.share.filter(|_| !self.is_sized).map_or(self.size, |share| share * self.size);
        let size = size * self.scale;
        self.quad().size = size;
        if let Some(origin) = self.origin {
            self.quad().center = self.at - Vec2::from_angle(self.quad().rotation).rotate(origin * size);
        }
        self
    }

    /// Stretches it to a size in logical pixels. A negative side mirrors it around its origin.
    #[inline]
    pub fn size(self, size: impl Into<Vec2>) -> Self {
        Self { size: size.into(), is_sized: true, ..self }.place()
    }

    /// Multiplies its size.
    #[inline]
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }.place()
    }

    /// Shows only a part of the texture, given in its whole pixels. Nothing bleeds in from around that part.
    #[inline]
    pub fn region(mut self, corner: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let detail = pack(corner.into(), size.into());
        match self.share {
            None => self.quad().detail = detail,
            Some(_) => self.trim().rest = unpack(detail),
        }
        if !self.is_sized {
            self.size = unpack(detail).zw();
        }
        self.place()
    }

    /// Shows only a part of its picture or region, given in shares of that from 0 to 1.
    ///
    /// It is filtered with the pixels around it, and beyond the picture it shows those of the edge.
    pub fn area(mut self, corner: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let (corner, size) = (corner.into(), size.into());
        let area = Vec4::new(corner.x, corner.y, size.x, size.y);
        let area = if area.is_finite() { area } else { Vec4::ZERO };
        self.trim().paint = area;
        Self { share: Some(Vec2::new(area.z, area.w).abs()), ..self }.place()
    }

    /// Rounds its corners, by at most half of its shorter side, and makes its edge smooth.
    pub fn rounded(self, radius: f32) -> Self {
        self.corners([radius; 4])
    }

    /// [Rounds](Self::rounded) each corner by its own radius: top left, top right, bottom right, bottom left.
    pub fn corners(mut self, radii: [f32; 4]) -> Self {
        if self.share.is_some() || radii != [0.0; 4] {
            self.trim().radii = radii.map(length).into();
        }
        self
    }

    #[inline]
    fn trim(&mut self) -> &mut Trim {
        self.share.get_or_insert(Vec2::ONE);
        let paint = Vec4::new(0.0, 0.0, 1.0, 1.0);
        self.sheet.trim(self.first, |detail| Trim { radii: Vec4::ZERO, paint, rest: unpack(detail) })
    }

    /// Sets which of its points lies at its position, from `[0, 0]` at the top left to `[1, 1]`, instead of the centre.
    #[inline]
    pub fn origin(self, origin: impl Into<Vec2>) -> Self {
        Self { origin: Some(origin.into() - 0.5), ..self }.place()
    }

    /// Turns it clockwise around its origin.
    #[inline]
    pub fn rotation(mut self, radians: f32) -> Self {
        self.quad().rotation = radians;
        self.place()
    }

    /// Swaps left and right, in the place where it is.
    #[inline]
    pub fn flip_x(mut self, is_flipped: bool) -> Self {
        self.quad().set(Quad::FLIP_X, is_flipped);
        self
    }

    /// Swaps top and bottom, in the place where it is.
    #[inline]
    pub fn flip_y(mut self, is_flipped: bool) -> Self {
        self.quad().set(Quad::FLIP_Y, is_flipped);
        self
    }

    /// Multiplies its colour and opacity.
    #[inline]
    pub fn tint(mut self, color: Color) -> Self {
        self.quad().color = color.to_array();
        self
    }

    /// Keeps borders of so many pixels at their own size, and stretches only what lies between: left, top, right, bottom.
    pub fn nine_slice(self, borders: [f32; 4]) -> Self {
        self.change_look(None, |look| look.borders = borders.map(|border| (border + 0.5) as u16))
    }

    /// Gives it a normal map, laid out like its texture, with red to the right and green up. It may be loaded as
    /// colour or as [data](Texture::load_data).
    ///
    /// A canvas with a [target](super::Canvas::target) named `normal` writes them there, turned with the sprite.
    pub fn normals(self, map: &Texture) -> Self {
        self.change_look(Some(map), |look| {
            (look.normals, look.is_packed) = (Some(map.stamp), look.is_packed && map.is_packed);
        })
    }

    fn change_look(mut self, texture: Option<&Texture>, change: impl FnOnce(&mut Look)) -> Self {
        let slot = self.quad().slot() as usize;
        if let Some(&Slot::Look(mut look)) = self.sheet.content.slots.get(slot) {
            change(&mut look);
            let slot = self.sheet.slot(Slot::Look(look), texture);
            self.quad().set_slot(slot);
            self.quad().set(Quad::UNPACKED, !look.is_packed);
        }
        self
    }

    mark_options!();
}

/// A region in whole pixels, as a quad holds it.
#[inline]
pub(super) fn pack(corner: Vec2, size: Vec2) -> [u32; 2] {
    [corner, size]
        .map(|pair| (pair + 0.5).as_u16vec2())
        .map(|pair| u32::from(pair.x) | u32::from(pair.y) << 16)
}

/// The corner and the size of a region.
#[inline]
fn unpack([corner, size]: [u32; 2]) -> Vec4 {
    [corner & 0xffff, corner >> 16, size & 0xffff, size >> 16].map(|part| part as f32).into()
}
