use patchlight_files::Files;
use patchlight_graph::NodeType;

use super::Effect;
use super::settings::{one_pass, pass, settings};
use crate::Result;
use crate::renderable::declaration::{Declaration, sharing_settings, target_settings};
use crate::renderable::shader::{Code, runs_code};
use crate::renderable::{Kind, renderable};

/// Brings light of any brightness into the range of a screen. It belongs after bloom, and before grading and FXAA.
///
/// ```
/// # use patchlight_render::*;
/// ToneMap::new("tone").reads("glow").curve(ToneCurve::Neutral).exposure(0.5);
/// ```
#[derive(Clone, Debug)]
pub struct ToneMap {
    declaration: Declaration,
    code: Code,
}

/// How a [`ToneMap`] compresses light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToneCurve {
    /// Narkowicz's fit to the ACES film curve: strong contrast, and highlights that turn white.
    #[default]
    Aces,
    /// Khronos PBR Neutral: colours stay as they were made up to 0.8, and only highlights are compressed.
    Neutral,
    /// Hable's filmic curve, with white at 11.2: a long, soft shoulder.
    Hable,
    /// `x / (1 + x)` for each of red, green and blue.
    Reinhard,
    /// Cuts off at white, for exposure alone.
    Clamp,
}

impl ToneCurve {
    pub(crate) const NAMED: &[(&str, Self)] = &[
        ("aces", Self::Aces),
        ("neutral", Self::Neutral),
        ("hable", Self::Hable),
        ("reinhard", Self::Reinhard),
        ("clamp", Self::Clamp),
    ];
}

renderable!(ToneMap, ToneMap::new("removed"));
one_pass!(ToneMap);

impl ToneMap {
    /// A tone map that has yet to be told what it [reads](Self::reads).
    pub fn new(name: &str) -> Self {
        let mut params = Self::default_settings();
        params.push(("curve", (ToneCurve::default() as u32).into()));
        Self { declaration: Declaration::new(name), code: pass(name, include_str!("tone_map.wgsl"), &params) }
    }

    settings! {
        exposure, set_exposure, exposure_from: f32 = 0.0, -4.0..=4.0,
            "the exposure in stops, each of which doubles the light before the curve";
    }

    /// Chooses the curve.
    #[must_use]
    pub fn curve(mut self, curve: ToneCurve) -> Self {
        self.set_curve(curve);
        self
    }

    /// Changes the curve with no new plan.
    pub fn set_curve(&mut self, curve: ToneCurve) {
        self.put("curve", (curve as u32).into());
    }

    target_settings!();
    sharing_settings!();
}

impl Kind for ToneMap {
    runs_code!();

    fn node_type(&mut self, files: &Files) -> Result<NodeType> {
        self.code.node_type("tonemap", &self.declaration, files)
    }
}
