//! Many sprites at once.

use glam::Vec2;

use super::Canvas;
use super::quad::Quad;
use super::sprite::pack;
use crate::{Color, Texture};

/// A sprite that is worked out ahead, and has no texture yet. A list of them can be kept and sorted, and is
/// [drawn](Canvas::stamps) at the speed of a copy.
#[derive(Clone, Copy, Debug)]
pub struct Stamp(Quad);

const _: () = assert!(Quad::FLIP_Y == 2 * Quad::FLIP_X);

impl Stamp {
    /// All of a texture around `center`, turned clockwise. A negative side of its size mirrors it.
    #[inline]
    pub fn new(center: Vec2, size: Vec2, rotation: f32, tint: Color) -> Self {
        let flips = size.is_negative_bitmask() * Quad::FLIP_X;
        Self(Quad { detail: Quad::WHOLE, rotation, ..Quad::new(flips, center, size.abs(), tint) })
    }

    /// Shows only a part of the texture, as a [sprite](super::Sprite::region) does. Its size stays.
    #[inline]
    #[must_use]
    pub fn region(self, corner: Vec2, size: Vec2) -> Self {
        Self(Quad { detail: pack(corner, size), ..self.0 })
    }
}

impl Canvas {
    /// Draws each as a sprite of one texture, or with none as a plain rectangle.
    #[inline]
    pub fn stamps(&mut self, texture: Option<&Texture>, stamps: &[Stamp]) {
        match texture {
            Some(texture) => {
                let flags = Quad::SPRITE | self.sprite_flags(texture);
                self.sheet
                    .extend(stamps.iter().map(|Stamp(quad)| Quad { flags: quad.flags | flags, ..*quad }));
            }
            None => self.sheet.extend(stamps.iter().map(|Stamp(quad)| Quad {
                flags: Quad::BOX,
                detail: [0; 2],
                ..*quad
            })),
        }
    }
}
