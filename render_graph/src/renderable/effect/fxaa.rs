use patchlight_files::Files;
use patchlight_graph::NodeType;

use super::Effect;
use super::settings::{one_pass, pass, settings};
use crate::Result;
use crate::renderable::declaration::{Declaration, sharing_settings, target_settings};
use crate::renderable::shader::{Code, runs_code};
use crate::renderable::{Kind, renderable};

/// Smooths jagged edges, from the picture alone. It belongs after tone mapping.
///
/// ```
/// # use patchlight_render::*;
/// Fxaa::new("smooth").reads("tone");
/// ```
#[derive(Clone, Debug)]
pub struct Fxaa {
    declaration: Declaration,
    code: Code,
}

renderable!(Fxaa, Fxaa::new("removed"));
one_pass!(Fxaa);

impl Fxaa {
    /// One that has yet to be told what it [reads](Self::reads).
    pub fn new(name: &str) -> Self {
        let params = Self::default_settings();
        Self { declaration: Declaration::new(name), code: pass(name, include_str!("fxaa.wgsl"), &params) }
    }

    settings! {
        threshold, set_threshold, threshold_from: f32 = 0.125, 0.0..=0.5,
            "the least contrast that counts as an edge, as a share of the brighter side";
        softness, set_softness, softness_from: f32 = 0.5, 0.0..=1.0,
            "how much details of one pixel are blended away, from 0 to 1";
    }

    target_settings!();
    sharing_settings!();
}

impl Kind for Fxaa {
    runs_code!();

    fn node_type(&mut self, files: &Files) -> Result<NodeType> {
        self.code.node_type("fxaa", &self.declaration, files)
    }
}
