use std::sync::LazyLock;

use glam::{Vec3, Vec4};

/// A colour and its opacity, held as linear, premultiplied light. It may be brighter than white.
///
/// ```
/// # use patchlight_render::Color;
/// assert_eq!(Color::hex(0xff0000), Color::hsv(0.0, 1.0, 1.0));
/// assert_eq!(Color::WHITE.brightness(4.0).opacity(0.5).to_array(), [2.0, 2.0, 2.0, 0.5]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Color(Vec4);

impl Color {
    /// Nothing at all. This is the default.
    pub const TRANSPARENT: Self = Self(Vec4::ZERO);
    /// Opaque black.
    pub const BLACK: Self = Self::linear(0.0, 0.0, 0.0);
    /// Opaque white.
    pub const WHITE: Self = Self::linear(1.0, 1.0, 1.0);

    /// An opaque colour from amounts of light, where 1 is the screen's brightest.
    pub const fn linear(red: f32, green: f32, blue: f32) -> Self {
        Self(Vec4::new(red, green, blue, 1.0))
    }

    /// An opaque colour as a paint program gives it, with each part from 0 to 1.
    pub fn srgb(red: f32, green: f32, blue: f32) -> Self {
        Self::linear(decode(red), decode(green), decode(blue))
    }

    /// An opaque sRGB colour written as `0xRRGGBB`.
    pub fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
        Self::srgb(red, green, blue)
    }

    /// An opaque sRGB colour from a hue in degrees, which wraps, and a saturation and value from 0 to 1.
    pub fn hsv(hue: f32, saturation: f32, value: f32) -> Self {
        let part = |sector: f32| {
            let turned = (sector + hue / 60.0).rem_euclid(6.0);
            value * (1.0 - saturation * turned.min(4.0 - turned).clamp(0.0, 1.0))
        };
        Self::srgb(part(5.0), part(3.0), part(1.0))
    }

    /// Multiplies the opacity by `factor`, from 0 to 1.
    #[must_use]
    #[inline]
    pub fn opacity(self, factor: f32) -> Self {
        Self(self.0 * factor.clamp(0.0, 1.0))
    }

    /// Multiplies the light by `factor`, and keeps the opacity.
    #[must_use]
    pub fn brightness(self, factor: f32) -> Self {
        Self(self.0 * Vec3::splat(factor).extend(1.0))
    }

    /// The colour `share` of the way to `other`, mixed as light.
    #[must_use]
    pub fn mix(self, other: Self, share: f32) -> Self {
        Self(self.0.lerp(other.0, share))
    }

    /// Red, green, blue and alpha as a shader sees them: linear and premultiplied.
    #[inline]
    pub fn to_array(self) -> [f32; 4] {
        self.0.to_array()
    }

    /// The reverse of [`to_array`](Self::to_array).
    pub const fn from_array(parts: [f32; 4]) -> Self {
        Self(Vec4::from_array(parts))
    }

    /// With no part that a half float cannot hold, by the rule of `finite.wgsl`.
    pub(crate) fn finite(self) -> Self {
        let brightest = half::f16::MAX.to_f32();
        Self(self.0.map(|part| match part.is_finite() {
            true => part.clamp(-brightest, brightest),
            false => f32::from(part > 0.0),
        }))
    }

    pub(crate) fn over_black(self) -> Self {
        Self(self.0.with_w(1.0))
    }
}

/// From sRGB to linear light.
pub(crate) fn decode(encoded: f32) -> f32 {
    fn curve(encoded: f32) -> f32 {
        if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
    }
    /// Most colours were bytes once.
    static OF_BYTES: LazyLock<[[f32; 2]; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| byte as f32 / 255.0).map(|it| [it, curve(it)]));
    match OF_BYTES[usize::from((encoded * 255.0 + 0.5) as u8)] {
        [known, linear] if known == encoded => linear,
        _ => curve(encoded),
    }
}

/// From linear light to sRGB.
pub(crate) fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// How something is drawn over what is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// It covers what is there, by its opacity.
    #[default]
    Normal,
    /// It adds its light and covers nothing, so the opacity of the target stays as it was.
    Add,
    /// It darkens what is there by its colour, as a stained glass or a light map does. The opacity stays as it was.
    Multiply,
    /// It lightens what is there, and never beyond white.
    Screen,
}

impl Blend {
    pub(crate) const NAMED: &[(&str, Self)] = &[
        ("normal", Self::Normal),
        ("add", Self::Add),
        ("multiply", Self::Multiply),
        ("screen", Self::Screen),
    ];
}
