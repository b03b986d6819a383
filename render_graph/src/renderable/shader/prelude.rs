//! The declarations that a shader gets for free.

use std::fmt::{self, Write};
use std::ops::RangeInclusive;

use crate::renderable::param::ParamType;

/// All that the prelude declares or depends on, which an input would therefore hide.
pub(super) const NAMES: &[&str] = &[
    "main",
    "frame",
    "params",
    "linear_sampler",
    "nearest_sampler",
    "linear_repeat_sampler",
    "nearest_repeat_sampler",
    "Pixel",
    "PatchlightFrame",
    "PatchlightParams",
    "PatchlightCamera",
    "f32",
    "u32",
    "vec2f",
    "vec3f",
    "vec4f",
    "sampler",
    "texture_2d",
    "uniform",
];
/// The same, for quads only.
pub(super) const QUAD_NAMES: &[&str] = &["vertex", "fragment", "Quad", "corner", "to_clip"];

/// What every shader can name, beside its own inputs and parameters.
pub(super) const GLOBALS: &[&str] = &[
    "frame",
    "params",
    "linear_sampler",
    "nearest_sampler",
    "linear_repeat_sampler",
    "nearest_repeat_sampler",
    "Pixel",
];
pub(super) const FRAME_FIELDS: &[&str] =
    &["size", "time", "index", "logical_size", "pointer", "pressed", "delta", "turn", "turns", "level"];
pub(super) const PIXEL_FIELDS: &[&str] = &["position", "uv"];

pub(super) const TYPES: &str = "
struct Pixel { @builtin(position) position: vec4f, @location(0) uv: vec2f }
struct PatchlightFrame {
    @align(16) size: vec2f, time: f32, index: u32, logical_size: vec2f, pointer: vec2f, pressed: f32, delta: f32,
    turn: u32, turns: u32, level: u32, patchlight_threshold: u32,
}
";

const QUADS: &str = "
struct Quad { @builtin(instance_index) index: u32, @builtin(vertex_index) vertex: u32 }
fn corner(quad: Quad) -> vec2f { return 2.0 * vec2f(f32(quad.vertex & 1u), f32(quad.vertex >> 1u)) - 1.0; }
fn to_clip(at: vec2f) -> vec4f { return vec4f((2.0 * at / frame.logical_size - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0); }
";

/// What WGSL is run for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Pixels,
    Compute,
    Quads,
}

/// A name in WGSL: that of a buffer, with the type of its elements, or else that of a picture.
pub(crate) type Global = (String, Option<String>);

/// What a shader is given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interface {
    pub role: Role,
    pub inputs: Vec<Global>,
    pub targets: Vec<Global>,
    pub arrays: Vec<Global>,
    pub params: Vec<(String, ParamType)>,
    /// How many colours its fragment stage may return.
    pub colors: RangeInclusive<usize>,
    /// Whether it gets the samplers that repeat.
    pub repeats: bool,
}

impl Interface {
    /// Where each parameter starts, in bytes, and where the last one ends.
    pub fn param_offsets(&self) -> (Vec<usize>, usize) {
        ParamType::offsets(self.params.iter().map(|param| param.1))
    }

    pub fn globals(&self) -> impl Iterator<Item = &Global> + Clone {
        self.inputs.iter().chain(&self.targets).chain(&self.arrays)
    }

    /// The user's text and then the prelude. WGSL takes declarations in any order, and this way every offset is
    /// one in the user's file.
    ///
    /// `formats` are those of the pictures among the targets. Any will do for a check.
    pub fn complete(&self, text: &str, formats: &[wgpu::TextureFormat]) -> String {
        let mut wgsl = format!("{text}{TYPES}");
        // Writing to a string cannot fail.
        let _ = self.declare(&mut wgsl, formats);
        wgsl
    }

    fn declare(&self, f: &mut String, formats: &[wgpu::TextureFormat]) -> fmt::Result {
        // The pipeline lays out its bind groups in the same order.
        let bound = |index: usize| format!("@group(0) @binding({index}) var");
        writeln!(f, "{}<uniform> frame: PatchlightFrame;", bound(0))?;
        let samplers = &GLOBALS[2..if self.repeats { 6 } else { 4 }];
        for (index, name) in (2..).zip(samplers) {
            writeln!(f, "{} {name}: sampler;", bound(index))?;
        }
        let mut next = (2 + samplers.len()..).map(bound);
        for ((name, element), var) in self.inputs.iter().zip(&mut next) {
            match element {
                Some(element) => writeln!(f, "{var}<storage> {name}: array<{element}>;")?,
                None => writeln!(f, "{var} {name}: texture_2d<f32>;")?,
            }
        }
        let mut formats = formats.iter().map(|format| format!("{format:?}").to_lowercase());
        for ((name, element), var) in self.targets.iter().zip(next) {
            match element {
                Some(element) => writeln!(f, "{var}<storage, read_write> {name}: array<{element}>;")?,
                None => {
                    let format = formats.next().unwrap_or("rgba16float".into());
                    writeln!(f, "{var} {name}: texture_storage_2d<{format}, write>;")?;
                }
            }
        }
        for (index, (name, element)) in self.arrays.iter().enumerate() {
            let element = element.as_deref().unwrap_or_default();
            writeln!(f, "@group(1) @binding({index}) var<storage> {name}: array<{element}>;")?;
        }
        if self.params.iter().any(|param| param.1 == ParamType::Camera) {
            let matrices = ParamType::CAMERA_MATRICES.join(": mat4x4f, ");
            writeln!(f, "struct {} {{ {matrices}: mat4x4f, position: vec3f }}", ParamType::Camera)?;
        }
        if !self.params.is_empty() {
            // WebGL2 takes only uniforms whose size is a multiple of 16.
            writeln!(f, "struct PatchlightParams {{ @align(16)")?;
            self.params.iter().try_for_each(|(name, ty)| writeln!(f, "    {name}: {ty},"))?;
            writeln!(f, "}}\n{}<uniform> params: PatchlightParams;", bound(1))?;
        }
        f.write_str(if self.role == Role::Quads { QUADS } else { "" })
    }
}
