//! The declarations that a shader gets for free.

use std::fmt;

use crate::renderable::param::wgsl_type;

/// All that the prelude declares or depends on, which an input would therefore hide.
pub(super) const NAMES: &[&str] = &[
    "main",
    "frame",
    "params",
    "linear_sampler",
    "nearest_sampler",
    "Pixel",
    "PatchlightFrame",
    "PatchlightParams",
    "f32",
    "u32",
    "vec2f",
    "vec3f",
    "vec4f",
    "sampler",
    "texture_2d",
    "uniform",
];

/// What every shader can name, beside its own inputs and parameters.
pub(super) const GLOBALS: &[&str] = &["frame", "params", "linear_sampler", "nearest_sampler", "Pixel"];
pub(super) const FRAME_FIELDS: &[&str] = &["size", "time", "index"];
pub(super) const PIXEL_FIELDS: &[&str] = &["position", "uv"];

/// What a shader is given. It prints as the WGSL that declares it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interface {
    pub inputs: Vec<String>,
    /// Each with how many numbers it has.
    pub params: Vec<(String, usize)>,
}

impl Interface {
    /// Where each parameter starts, in bytes, and where the last one ends.
    ///
    /// This is WGSL's own layout, since `@align` does not survive the translation to GLSL.
    pub fn param_offsets(&self) -> (Vec<usize>, usize) {
        let mut end = 0_usize;
        let place = |&(_, width): &(String, usize)| {
            let start = end.next_multiple_of(4 * width.next_power_of_two());
            end = start + 4 * width;
            start
        };
        (self.params.iter().map(place).collect(), end)
    }
}

impl fmt::Display for Interface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The shader's pass lays out its bind group in the same order.
        let bound = |index: u32| format!("@group(0) @binding({index}) var");
        writeln!(f, "struct Pixel {{ @builtin(position) position: vec4f, @location(0) uv: vec2f }}")?;
        writeln!(f, "struct PatchlightFrame {{ size: vec2f, time: f32, index: u32 }}")?;
        writeln!(f, "{}<uniform> frame: PatchlightFrame;", bound(0))?;
        writeln!(f, "{} linear_sampler: sampler;", bound(2))?;
        writeln!(f, "{} nearest_sampler: sampler;", bound(3))?;
        for (index, name) in (4..).zip(&self.inputs) {
            writeln!(f, "{} {name}: texture_2d<f32>;", bound(index))?;
        }
        if !self.params.is_empty() {
            writeln!(f, "struct PatchlightParams {{")?;
            for (name, width) in &self.params {
                writeln!(f, "    {name}: {},", wgsl_type(*width))?;
            }
            writeln!(f, "}}\n{}<uniform> params: PatchlightParams;", bound(1))?;
        }
        Ok(())
    }
}
