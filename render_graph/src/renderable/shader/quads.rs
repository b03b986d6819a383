use std::path::PathBuf;

use patchlight_files::Files;
use patchlight_graph::{NodeType, Step};

use super::{Code, Role, code_settings, runs_code};
use crate::renderable::declaration::is_multisampled;
use crate::renderable::declaration::{Declaration, more_settings, sharing_settings, target_settings};
use crate::renderable::{Kind, renderable};
use crate::{Blend, Result, TargetFormat};

/// One quad for each element of a buffer or an array, placed and coloured by your own WGSL, in one draw.
///
/// It is given all that a [`Shader`](crate::Shader) is. `quad.index` is the element, `corner(quad)` runs from -1
/// to 1 each way, and `to_clip` takes logical pixels to clip space.
///
/// ```
/// # use patchlight_render::*;
/// const DOTS: &str = "
///     struct Dot { center: vec2f, radius: f32 }
///
///     @vertex
///     fn vertex(quad: Quad) -> Pixel {
///         let dot = dots[quad.index];
///         return Pixel(to_clip(dot.center + dot.radius * corner(quad)), corner(quad));
///     }
///
///     @fragment
///     fn fragment(pixel: Pixel) -> @location(0) vec4f {
///         return vec4f(saturate(1.0 - length(pixel.uv)));
///     }";
/// let mut frame = Frame::new();
/// let dots = frame.add(Quads::from_source("dots", DOTS).array("dots", "Dot"));
/// frame[dots].set_array("dots", [([40.0, 30.0], 8.0), ([90.0, 50.0], 12.0)])?;
/// frame.check()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Quads {
    pub(crate) declaration: Declaration,
    pub(crate) code: Code,
}

renderable!(Quads, Quads::from_source("removed", ""));

impl Quads {
    /// WGSL in a file, which is read through the frame's files when the frame is next checked or drawn.
    pub fn new(name: &str, path: impl Into<PathBuf>) -> Self {
        Self { declaration: Declaration::new(name), code: Code::new(Role::Quads, path.into()) }
    }

    code_settings!();
    target_settings!();
    more_settings!();
    sharing_settings!();

    /// How each quad blends with those before it, and with the target that they go [`onto`](Self::onto).
    #[must_use]
    pub fn blend(mut self, blend: Blend) -> Self {
        self.declaration.revise();
        self.code.blend = blend;
        self
    }

    /// Draws this many, in place of one for each element of its first buffer, or else of its first array.
    #[must_use]
    pub fn count(mut self, count: u32) -> Self {
        self.declaration.revise();
        self.code.count = Some((count, 1, 1).into());
        self
    }

    /// Adds the target `depth`, which is that of what it goes [`onto`](Self::onto) if that has one.
    #[must_use]
    pub fn depth(self) -> Self {
        self.target("depth", TargetFormat::Depth32Float)
    }

    /// Writes its [depth](Self::depth). Without this, quads are hidden by what is nearer, and hide nothing.
    #[must_use]
    pub fn solid(mut self) -> Self {
        self.declaration.revise();
        self.code.is_solid = true;
        self
    }
}

impl Kind for Quads {
    runs_code!();

    fn check(&self, step: Step<'_>) -> Result<()> {
        let start = step.output(0).chain_start().step().node();
        if step.node().node_type().output_index("depth").is_some() && is_multisampled(start.node_type()) {
            return Err(self.declaration.error(format!(
                "it cannot share the depth of {start}, which is multisampled; use `Fxaa` in its place"
            )));
        }
        self.code.check_formats(step)
    }

    fn node_type(&mut self, files: &Files) -> Result<NodeType> {
        let Code { count, arrays, inputs, .. } = &self.code;
        if count.is_none() && arrays.is_empty() && inputs.iter().all(|input| input.1.is_none()) {
            return Err(self
                .declaration
                .error("it needs a buffer, an array or a `count` to say how many quads"));
        }
        self.declaration.only_tests_depth = !self.code.is_solid;
        self.code.node_type("quads", &self.declaration, files)
    }
}
