mod arrays;
mod code;
mod compute;
mod elements;
mod entries;
mod frame_values;
mod names;
mod pass;
mod pipeline;
mod prelude;
mod program;
mod quads;
mod settings;
mod wording;

use std::path::PathBuf;

use patchlight_files::Files;
use patchlight_graph::NodeType;

pub(crate) use self::code::{Code, Setting, runs_code};
pub use self::compute::Compute;
pub(crate) use self::names::{check_element, check_input_name, check_name, input_port, param_port};
pub(crate) use self::pass::ShaderPass;
pub(crate) use self::prelude::{Interface, Role};
pub(crate) use self::program::Program;
pub use self::quads::Quads;
use self::settings::code_settings;
use super::declaration::{Declaration, more_settings, sharing_settings, target_settings};
use super::{Kind, renderable};
use crate::{Blend, Result};

/// A WGSL fragment shader, run once for each pixel of its target.
///
/// The text holds only `main` and what it calls. Each input is declared for it as a `texture_2d<f32>`, beside
/// `linear_sampler`, `nearest_sampler`, `params.NAME`, `frame.size`, `frame.time` and `frame.index`.
///
/// ```
/// # use patchlight_render::*;
/// const TRAILS: &str = "
///     @fragment
///     fn main(pixel: Pixel) -> @location(0) vec4f {
///         let before = textureSample(previous_trails, linear_sampler, pixel.uv);
///         return max(textureSample(world, linear_sampler, pixel.uv), before * params.fade);
///     }";
/// let mut frame = Frame::new();
/// frame.add(Canvas::new("world"));
/// let trails = Shader::from_source("trails", TRAILS).reads("world").reads_previous("trails");
/// let trails = frame.add(trails.param("fade", 0.9));
/// frame[trails].set("fade", 0.95)?;
/// frame.check()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) declaration: Declaration,
    pub(crate) code: Code,
}

renderable!(Shader, Shader::from_source("removed", ""));

impl Shader {
    /// A shader in a file, which is read through the frame's files when the frame is next checked or drawn.
    pub fn new(name: &str, path: impl Into<PathBuf>) -> Self {
        Self { declaration: Declaration::new(name), code: Code::new(Role::Pixels, path.into()) }
    }

    code_settings!();
    target_settings!();
    more_settings!();
    sharing_settings!();

    /// Gives the target [mip levels](Self::mips), and draws the smaller ones too, in place of averaging them.
    ///
    /// For those, `input` holds the level before, and `frame.level` and `frame.size` are the one's that is drawn.
    #[must_use]
    pub fn reduce(mut self, input: &str) -> Self {
        self.declaration.revise().reduces = Some(input_port(input));
        self
    }

    /// How it blends with the target that it draws [`onto`](Self::onto).
    #[must_use]
    pub fn blend(mut self, blend: Blend) -> Self {
        self.declaration.revise();
        self.code.blend = blend;
        self
    }
}

impl Kind for Shader {
    runs_code!();

    fn node_type(&mut self, files: &Files) -> Result<NodeType> {
        self.code.node_type("shader", &self.declaration, files)
    }
}
