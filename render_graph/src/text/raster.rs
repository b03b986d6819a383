//! Draws a glyph at the size that it has in the target's own pixels, which keeps it sharp at any scale.

use cosmic_text::{SwashContent, SwashImage, fontdb};
use glam::{IVec2, UVec2};
use swash::scale::{Render, Source, StrikeWith};
use swash::zeno::{Angle, Transform, Vector};

use super::faces::WEIGHT_AXIS;
use super::fonts::{Fonts, Library};
use super::limits::fits_atlas;
use crate::gpu::{Atlas, Tile};
use crate::texture::premultiply;

/// In pixels to the em. Larger glyphs are stretched from this size.
const LARGEST: f32 = 384.0;
/// Up to this size a glyph is drawn at several fractions of a pixel, so that its spacing is even.
const LARGEST_PHASED: f32 = 40.0;
const STEPS_IN_A_PIXEL: f32 = 4.0;
/// Under a zoom, a glyph is drawn at only this many sizes as it doubles.
const ZOOMING_SIZES_IN_AN_OCTAVE: f32 = 3.0;
/// In ems: how much wider the strokes get where a font has no bold face.
pub(super) const THICKENING: f32 = 0.04;
/// How far a font with no italic face leans.
const SLANT_DEGREES: f32 = 12.0;

/// An outline or a picture in some font, of no particular size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Glyph {
    /// The stamp of the fonts that have the face.
    pub(super) fonts: u64,
    pub(super) face: fontdb::ID,
    pub(super) index: u16,
    pub(super) weight: fontdb::Weight,
    pub(super) is_thickened: bool,
    pub(super) is_slanted: bool,
}

impl Glyph {
    /// A number that is cheap to get, and that few glyphs of one text share.
    pub fn hint(&self) -> usize {
        self.index.into()
    }
}

/// All that the picture of a glyph depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct GlyphKey {
    glyph: Glyph,
    steps: u16,
    pub fitting: Fitting,
}

/// How closely the picture of a glyph follows the pixels of its target.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Fitting {
    /// Its heights are rounded to whole pixels, which is crispest, but changes the ink of small text by up to a fifth.
    Hinted,
    /// It has its exact size and its true shape, and so the weight that it has when it is scalable.
    Exact,
    /// For an em that is about to change: the next larger of a few sizes, to be shrunk.
    Scalable,
}

impl GlyphKey {
    /// For an em of `pixels`. The second number is how much the picture has to be stretched.
    pub fn new(glyph: Glyph, pixels: f32, fitting: Fitting) -> (Self, f32) {
        let key = |pixels: f32| Self {
            glyph,
            steps: (pixels.clamp(0.0, LARGEST) * STEPS_IN_A_PIXEL).round() as u16,
            fitting,
        };
        if fitting != Fitting::Scalable {
            return (key(pixels), (pixels / LARGEST).max(1.0));
        }
        let rung = (pixels.max(1.0).log2() * ZOOMING_SIZES_IN_AN_OCTAVE).ceil();
        let key = key((rung / ZOOMING_SIZES_IN_AN_OCTAVE).exp2());
        (key, pixels / key.pixels())
    }

    /// How many cells its picture has, side by side. Each is shifted right by one more such part of a pixel.
    pub fn phases(self) -> u32 {
        if self.pixels() <= LARGEST_PHASED && self.fitting != Fitting::Scalable { 4 } else { 1 }
    }

    fn pixels(self) -> f32 {
        f32::from(self.steps) / STEPS_IN_A_PIXEL
    }
}

impl Fonts {
    pub(crate) fn rasterise(&self, key: GlyphKey) -> Tile<'static> {
        self.lock_if_made().map_or_else(Tile::default, |mut library| (library.rasterise)(&mut library, key))
    }
}

impl Library {
    /// Each cell has a clear border, so that a turned glyph has smooth edges.
    pub fn draw_glyph(&mut self, key: GlyphKey) -> Tile<'static> {
        let glyph = key.glyph;
        // To the scaler, a size of zero means the font's own units.
        let is_drawable = key.steps > 0 && glyph.fonts == self.stamp;
        let Some(font) = self.system.get_font(glyph.face, glyph.weight).filter(|_| is_drawable) else {
            return Tile::default();
        };
        let (font, weight) = (font.as_swash(), (WEIGHT_AXIS, f32::from(glyph.weight.0)));
        let scaler = self.scaler.builder(font).size(key.pixels()).hint(key.fitting == Fitting::Hinted);
        let mut scaler = scaler.normalized_coords(font.variations().normalized_coords([weight])).build();
        let face = self.system.db().face(glyph.face).map_or(0, |face| face.index);
        if !fits_atlas(font, face, &mut scaler, glyph.index, key.pixels()) {
            return Tile::default();
        }
        let sources = [Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline];
        let slant = Transform::skew(Angle::from_degrees(SLANT_DEGREES), Angle::ZERO);
        let mut render = Render::new(&sources);
        render.transform(glyph.is_slanted.then_some(slant));
        render.embolden(if glyph.is_thickened { key.pixels() * THICKENING / 2.0 } else { 0.0 });
        let draw = |phase: u32| {
            render.offset(Vector::new(phase as f32 / key.phases() as f32, 0.0));
            render.render(&mut scaler, glyph.index).filter(|image| !image.data.is_empty())
        };
        let images: Option<Vec<_>> = (0..key.phases()).map(draw).collect();
        images.and_then(|images| side_by_side(&images)).unwrap_or_default()
    }
}

fn side_by_side(images: &[SwashImage]) -> Option<Tile<'static>> {
    let corner = |image: &SwashImage| IVec2::new(image.placement.left, -image.placement.top);
    let extent = |image: &SwashImage| UVec2::new(image.placement.width, image.placement.height);
    let least = images.iter().map(corner).reduce(IVec2::min)? - 1;
    let most = images.iter().map(|image| corner(image) + extent(image).as_ivec2()).reduce(IVec2::max)? + 1;
    let cell = (most - least).as_uvec2();
    let size = cell.saturating_mul(UVec2::new(images.len() as u32, 1));
    if size.max_element() > Atlas::SIDE {
        return None;
    }
    let is_mask = images[0].content == SwashContent::Mask;
    let mut pixels = vec![[0; 4]; size.element_product() as usize];
    for (phase, image) in (0..).zip(images) {
        let (start, extent) = ((corner(image) - least).as_uvec2() + UVec2::X * phase * cell.x, extent(image));
        for (at, own) in
            (0..extent.element_product()).zip(image.data.chunks_exact(if is_mask { 1 } else { 4 }))
        {
            let place = start + UVec2::new(at % extent.x, at / extent.x);
            pixels[(place.y * size.x + place.x) as usize][4 - own.len()..].copy_from_slice(own);
        }
    }
    let mut bytes = pixels.into_flattened();
    if !is_mask {
        premultiply(&mut bytes);
    }
    Some(Tile { size, bytes: bytes.into(), offset: least.as_vec2(), is_mask })
}
