use std::ops::RangeInclusive;

use super::parts::{Part, Parts, Settings, several_passes};
use super::settings::settings;
use super::{Effect, INPUT};
use crate::Frame;
use crate::renderable::Declaration;

/// Its input, with a glow around all that is bright. The glow adds light, and leaves opacity as it was.
///
/// ```
/// # use patchlight_render::*;
/// let mut frame = Frame::new();
/// frame.add(Canvas::new("world"));
/// let glow = frame.add(Bloom::new("glow").reads("world"));
/// frame[glow].set_strength(1.0);
/// frame.check()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bloom {
    declaration: Declaration,
    settings: Settings,
    levels: u32,
    frame: Box<Frame>,
}

several_passes!(Bloom);

impl Bloom {
    pub(crate) const LEVELS: RangeInclusive<u32> = 2..=12;
    pub(crate) const USUAL_LEVELS: u32 = 6;

    /// A bloom that has yet to be told what it [reads](Self::reads).
    pub fn new(name: &str) -> Self {
        let (declaration, settings) = (Declaration::new(name), Settings::new(&Self::default_settings()));
        Self { declaration, settings, levels: Self::USUAL_LEVELS, frame: Box::default() }.with(|_| {})
    }

    settings! {
        strength, set_strength, strength_from: f32 = 0.5, 0.0..=2.0,
            "how much of the light above the threshold is added as glow";
        threshold, set_threshold, threshold_from: f32 = 1.0, 0.0..=2.0,
            "the level above which light glows, where 1 is white";
        knee, set_knee, knee_from: f32 = 0.5, 0.0..=1.0,
            "how far below the threshold the glow fades in";
        spread, set_spread, spread_from: f32 = 0.7, 0.0..=1.0,
            "how wide it is, from 0 for a tight glow to 1 for a haze";
        limit, set_limit, limit_from: f32 = 64.0, 1.0..=128.0,
            "the most that a pixel counts for, so that one glint cannot flood the picture";
    }

    /// How often the picture is halved, from 2 to 12. Each level doubles the glow's reach. The default is 6.
    #[must_use]
    pub fn levels(self, levels: u32) -> Self {
        self.with(|bloom| bloom.levels = levels.clamp(*Self::LEVELS.start(), *Self::LEVELS.end()))
    }

    fn build(&self, frame: &mut Frame) {
        let (own, down) = (&self.declaration, |level: u32| format!("down{level}"));
        let bright = Part::new(&down(1), include_str!("bloom_bright.wgsl"), INPUT, &[]);
        frame.add(bright.follows(&["threshold", "knee", "limit"]).sized(own, 1));
        for level in 2..=self.levels {
            let wgsl = include_str!("bloom_down.wgsl");
            frame.add(Part::new(&down(level), wgsl, &down(level - 1), &[]).sized(own, level));
        }
        // The last pass does the largest step up as well, which saves a texture of half the size.
        let mut wide = down(self.levels);
        for level in (2..self.levels).rev() {
            let name = format!("up{level}");
            let up = Part::new(&name, include_str!("bloom_up.wgsl"), &wide, &[]).follows(&["spread"]);
            frame.add(up.sized(own, level).input("near", down(level)));
            wide = name;
        }
        let add =
            Part::new("add", include_str!("bloom_add.wgsl"), INPUT, &[]).follows(&["spread", "strength"]);
        frame.add(add.last(own).input("near", down(1)).input("wide", wide));
        frame.output("add");
    }
}
