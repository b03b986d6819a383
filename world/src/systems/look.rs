//! The components that say how an entity looks. They are plain data, so a server has them too.

use std::fmt;
use std::path::Path;

use glam::Vec2;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use crate::{FilePath, World};

pub(super) fn register(world: &mut World) -> crate::Result<()> {
    world.registry.add_built_in::<Sprite>("sprite", None)?;
    world.registry.add_built_in::<Text>("text", None)?;
    world.registry.add_built_in::<Watch>("watch", None)
}

/// A picture, or with none a plain rectangle: the component `sprite`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Sprite {
    /// A PNG or JPEG file.
    pub image: FilePath,
    /// The part of it that shows: x, y, width and height in its pixels.
    pub region: Option<[f32; 4]>,
    /// For a region whose clear edges were cut off: its corner in the whole, and the whole's width and height.
    pub trim: Option<[f32; 4]>,
    /// What it is stretched to. Without this it has the picture's size, or 16 by 16.
    pub size: Option<Vec2>,
    /// Which of its points is at the entity, from `[0, 0]` at the top left to `[1, 1]`.
    pub origin: Vec2,
    /// Multiplies its colour.
    pub tint: Tint,
    /// From 0 to 1.
    pub opacity: f32,
    /// Mirrors it left to right, around its origin.
    pub flip_x: bool,
    /// Mirrors it top to bottom, around its origin.
    pub flip_y: bool,
    /// Higher is in front. Of equal depths, the newer entity is.
    pub depth: f32,
    /// Of equal depths, puts it in front of those that are higher up, as suits a view from above.
    pub sort_by_y: bool,
    /// Blends its pixels when it is stretched.
    pub smooth: bool,
    /// Whether it is drawn and can be picked.
    pub visible: bool,
}

impl Sprite {
    /// All of a picture.
    pub fn new(image: impl AsRef<Path>) -> Self {
        Self { image: FilePath::of(image), ..Self::default() }
    }

    /// A plain rectangle.
    pub fn rectangle(size: impl Into<Vec2>, tint: Tint) -> Self {
        Self { size: Some(size.into()), tint, ..Self::default() }
    }
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            image: FilePath::default(),
            region: None,
            trim: None,
            size: None,
            origin: Vec2::splat(0.5),
            tint: Tint::WHITE,
            opacity: 1.0,
            flip_x: false,
            flip_y: false,
            depth: 0.0,
            sort_by_y: false,
            smooth: false,
            visible: true,
        }
    }
}

/// Words in the world: the component `text`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Text {
    /// What it says.
    pub text: String,
    /// The height of the font.
    pub size: f32,
    /// A font file, in place of the built-in font.
    pub font: FilePath,
    /// The width at which its lines wrap.
    pub wrap: Option<f32>,
    /// Which of its points is at the entity, from `[0, 0]` at the top left to `[1, 1]`. Lines are aligned to that side.
    pub origin: Vec2,
    /// Its colour.
    pub tint: Tint,
    /// From 0 to 1.
    pub opacity: f32,
    /// As a [sprite's](Sprite::depth). It is in front of its own entity's sprite.
    pub depth: f32,
    /// Whether it is drawn and can be picked.
    pub visible: bool,
}

impl Text {
    /// White, and centred on the entity.
    pub fn new(text: impl Into<String>, size: f32) -> Self {
        Self { text: text.into(), size, ..Self::default() }
    }
}

impl Default for Text {
    fn default() -> Self {
        Self {
            text: String::new(),
            size: 16.0,
            font: FilePath::default(),
            wrap: None,
            origin: Vec2::splat(0.5),
            tint: Tint::WHITE,
            opacity: 1.0,
            depth: 0.0,
            visible: true,
        }
    }
}

/// Fields to show beside an entity in the debug overlay, such as `body.velocity` or a script's `self.mood`: the component `watch`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Watch(pub(crate) Vec<String>);

impl Watch {
    /// These fields.
    pub fn new(fields: impl IntoIterator<Item: Into<String>>) -> Self {
        Self(fields.into_iter().map(Into::into).collect())
    }

    /// In their order.
    pub fn fields(&self) -> &[String] {
        &self.0
    }
}

/// Red, green and blue in sRGB, and opacity, each from 0 to 1. Files can write `"#rrggbb"` or `"#rrggbbaa"` too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tint(pub [f32; 4]);

impl Tint {
    /// It changes nothing.
    pub const WHITE: Self = Self([1.0; 4]);

    /// An opaque one, written as `0xRRGGBB`.
    pub fn hex(rgb: u32) -> Self {
        Self::from_bytes((rgb << 8 | 0xff).to_be_bytes())
    }

    pub(crate) fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(bytes.map(|byte| f32::from(byte) / 255.0))
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let digits =
            text.strip_prefix('#').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        match (digits.len(), u32::from_str_radix(digits, 16).ok()?) {
            (6, rgb) => Some(Self::hex(rgb)),
            (8, rgba) => Some(Self::from_bytes(rgba.to_be_bytes())),
            _ => None,
        }
    }
}

impl Default for Tint {
    fn default() -> Self {
        Self::WHITE
    }
}

impl<'de> Deserialize<'de> for Tint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::WHITE)
    }
}

impl<'de> Visitor<'de> for Tint {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a colour, as \"#rrggbb\", \"#rrggbbaa\", or 3 or 4 numbers")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        Self::parse(text).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        let (mut parts, mut count) = ([1.0; 4], 0);
        while let Some(part) = items.next_element()? {
            parts[count.min(3)] = part;
            count += 1;
        }
        if matches!(count, 3 | 4) { Ok(Self(parts)) } else { Err(de::Error::invalid_length(count, &self)) }
    }
}
