use patchlight_files::Files;
use patchlight_graph::NodeType;

use super::Effect;
use super::settings::{one_pass, pass, settings};
use crate::renderable::declaration::{Declaration, sharing_settings, target_settings};
use crate::renderable::shader::{Code, runs_code};
use crate::renderable::{Kind, renderable};
use crate::{Color, Result};

/// Fades the picture towards its corners, and leaves its opacity as it was.
///
/// ```
/// # use patchlight_render::*;
/// Vignette::new("hurt").reads("world").color(Color::hex(0x800000)).strength(0.8);
/// ```
#[derive(Clone, Debug)]
pub struct Vignette {
    declaration: Declaration,
    code: Code,
}

renderable!(Vignette, Vignette::new("removed"));
one_pass!(Vignette);

impl Vignette {
    /// One that has yet to be told what it [reads](Self::reads).
    pub fn new(name: &str) -> Self {
        let params = Self::default_settings();
        Self { declaration: Declaration::new(name), code: pass(name, include_str!("vignette.wgsl"), &params) }
    }

    settings! {
        strength, set_strength, strength_from: f32 = 0.6, 0.0..=1.0,
            "how far the colour takes over at most, from 0 to 1";
        radius, set_radius, radius_from: f32 = 0.4, 0.0..=1.0,
            "where the fade starts, from 0 at the centre to 1 in the corners";
        softness, set_softness, softness_from: f32 = 0.6, 0.0..=1.0,
            "how much further out the fade is complete";
        color, set_color, color_from: Color = Color::BLACK, 0.0..=1.0,
            "what it fades to; in a file, linear and premultiplied";
    }

    target_settings!();
    sharing_settings!();
}

impl Kind for Vignette {
    runs_code!();

    fn node_type(&mut self, files: &Files) -> Result<NodeType> {
        self.code.node_type("vignette", &self.declaration, files)
    }
}
