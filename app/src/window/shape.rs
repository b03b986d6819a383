use std::fmt;

use super::Wish;
use crate::render::glam::{UVec2, Vec2};
use crate::{Error, Result};

const SIDES: std::ops::RangeInclusive<u32> = 1..=16_384;

/// What the system has made of the window. It reaches the layers as a mark among the events, so it is recorded too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    pub pixels: UVec2,
    pub scale_factor: f32,
    pub is_fullscreen: bool,
    pub is_minimized: bool,
    pub is_focused: bool,
}

impl Shape {
    pub const FORM: &str = "window WIDTH HEIGHT [SCALE] [fullscreen] [minimized] [unfocused]";

    pub fn plain(pixels: UVec2) -> Self {
        Self { pixels, scale_factor: 1.0, is_fullscreen: false, is_minimized: false, is_focused: true }
    }

    pub fn check_size(width: u32, height: u32) -> Result<UVec2> {
        if SIDES.contains(&width) && SIDES.contains(&height) {
            return Ok(UVec2::new(width, height));
        }
        Err(Error::Invalid(format!(
            "a window's sides are from 1 to {} pixels, not {width}x{height}",
            SIDES.end()
        )))
    }

    pub fn check_scale_factor(factor: f32) -> Result<f32> {
        if (0.1..=16.0).contains(&factor) {
            return Ok(factor);
        }
        Err(Error::Invalid(format!("a scale factor is from 0.1 to 16, not {factor}")))
    }

    pub fn logical_size(&self) -> Vec2 {
        self.pixels.as_vec2() / self.scale_factor
    }

    /// What a system would do that grants every wish.
    pub fn grant(&mut self, wish: &Wish) {
        match *wish {
            Wish::Title(_) => {}
            Wish::Size(size) => self.set_logical_size(size.as_vec2()),
            Wish::Fullscreen(fullscreen) => self.is_fullscreen = fullscreen,
            Wish::Minimized(minimized) => self.is_minimized = minimized,
        }
    }

    pub fn set_logical_size(&mut self, size: Vec2) {
        self.set_pixels((size * self.scale_factor).round().as_uvec2());
    }

    pub fn set_pixels(&mut self, pixels: UVec2) {
        self.pixels = pixels.clamp(UVec2::splat(*SIDES.start()), UVec2::splat(*SIDES.end()));
    }

    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        let mut shape =
            Self::plain(Self::check_size(words.next()?.parse().ok()?, words.next()?.parse().ok()?).ok()?);
        for word in words {
            match word.to_ascii_lowercase().as_str() {
                "fullscreen" => shape.is_fullscreen = true,
                "minimized" => shape.is_minimized = true,
                "unfocused" => shape.is_focused = false,
                number => shape.scale_factor = Self::check_scale_factor(number.parse().ok()?).ok()?,
            }
        }
        Some(shape)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.pixels.x, self.pixels.y, self.scale_factor)?;
        let flags = [
            (self.is_fullscreen, "fullscreen"),
            (self.is_minimized, "minimized"),
            (!self.is_focused, "unfocused"),
        ];
        flags.iter().filter(|flag| flag.0).try_for_each(|flag| write!(f, " {}", flag.1))
    }
}
