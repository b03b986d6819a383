use std::f32::consts::{FRAC_PI_2, TAU};

use serde::{Deserialize, Serialize};

/// How a value goes from one key to the next. `In` shapes the start of the way, and `Out` its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "these are the usual names")]
pub enum Ease {
    #[default]
    Linear,
    /// It stays until the key, and jumps there.
    Step,
    SineIn,
    SineOut,
    SineInOut,
    QuadIn,
    QuadOut,
    QuadInOut,
    CubicIn,
    CubicOut,
    CubicInOut,
    BackIn,
    BackOut,
    BackInOut,
    ElasticIn,
    ElasticOut,
    BounceIn,
    BounceOut,
}

impl Ease {
    /// The share of the way that is covered after a share of the time, which is held between 0 and 1.
    #[inline]
    pub fn apply(self, share: f32) -> f32 {
        let out = |curve: fn(f32) -> f32, t: f32| 1.0 - curve(1.0 - t);
        let both = |curve: fn(f32) -> f32, t: f32| {
            if t < 0.5 { curve(2.0 * t) / 2.0 } else { 1.0 - curve(2.0 - 2.0 * t) / 2.0 }
        };
        match self {
            _ if share <= 0.0 => 0.0,
            _ if share >= 1.0 => 1.0,
            Self::Linear => share,
            Self::Step => 0.0,
            Self::SineIn => sine(share),
            Self::SineOut => out(sine, share),
            Self::SineInOut => both(sine, share),
            Self::QuadIn => quad(share),
            Self::QuadOut => out(quad, share),
            Self::QuadInOut => both(quad, share),
            Self::CubicIn => cubic(share),
            Self::CubicOut => out(cubic, share),
            Self::CubicInOut => both(cubic, share),
            Self::BackIn => back(share),
            Self::BackOut => out(back, share),
            Self::BackInOut => both(back, share),
            Self::ElasticIn => elastic(share),
            Self::ElasticOut => out(elastic, share),
            Self::BounceIn => bounce(share),
            Self::BounceOut => out(bounce, share),
        }
    }
}

fn sine(t: f32) -> f32 {
    1.0 - (t * FRAC_PI_2).cos()
}

fn quad(t: f32) -> f32 {
    t * t
}

fn cubic(t: f32) -> f32 {
    t * t * t
}

/// It draws back by a tenth.
fn back(t: f32) -> f32 {
    t * t * (t + 1.70158 * (t - 1.0))
}

fn elastic(t: f32) -> f32 {
    (10.0 * (t - 1.0)).exp2() * (TAU * (t - 1.0) / 0.3).cos()
}

/// Arcs that each last twice as long as the one before, the last of them cut at its top.
fn bounce(t: f32) -> f32 {
    let arc = |(middle, half): (f32, f32)| half * half - (2.75 * t - middle).powi(2);
    [(0.125, 0.125), (0.5, 0.25), (1.25, 0.5), (2.75, 1.0)].map(arc).into_iter().fold(0.0, f32::max)
}
