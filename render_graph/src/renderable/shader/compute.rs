use std::path::PathBuf;

use patchlight_files::Files;
use patchlight_graph::NodeType;

use super::{Code, Role, code_settings, elements, runs_code};
use crate::pass::Work;
use crate::renderable::declaration::{Declaration, More, sharing_settings, target_settings};
use crate::renderable::{Kind, renderable};
use crate::{Result, TargetFormat};

/// What WGSL calls the first target.
const OUTPUT: &str = "output";

/// A WGSL compute shader, with one thread for each pixel or element of its target.
///
/// It is given all that a [`Shader`](crate::Shader) is, and writes `output`: a storage texture, or a
/// [buffer](Self::buffer). That starts every frame as zeros, so state lives in its previous frame. Threads come in
/// whole workgroups, and those beyond `frame.size` should return.
///
/// ```
/// # use patchlight_render::*;
/// const FALL: &str = "
///     struct Drop { height: f32, speed: f32 }
///
///     @compute @workgroup_size(64)
///     fn main(@builtin(global_invocation_id) id: vec3u) {
///         if id.x >= arrayLength(&output) { return; }
///         let old = previous_rain[id.x];
///         output[id.x] = Drop(old.height - old.speed, old.speed + params.gravity);
///     }";
/// let mut frame = Frame::new();
/// let rain = Compute::from_source("rain", FALL).buffer("Drop", 1000).param("gravity", 0.1);
/// frame.add(rain.reads_buffer(Source::previous("rain"), "Drop"));
/// frame.check()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Compute {
    pub(crate) declaration: Declaration,
    pub(crate) code: Code,
    /// By target: how many elements it has, if it is a buffer.
    counts: Vec<u32>,
}

renderable!(Compute, Compute::from_source("removed", ""));

impl Compute {
    /// A shader in a file, which is read through the frame's files when the frame is next checked or drawn.
    pub fn new(name: &str, path: impl Into<PathBuf>) -> Self {
        let mut code = Code::new(Role::Compute, path.into());
        code.targets.push((OUTPUT.into(), None));
        Self {
            declaration: Declaration { work: Work::Records, ..Declaration::new(name) },
            code,
            counts: vec![0],
        }
    }

    code_settings!();
    target_settings!();
    sharing_settings!();

    /// Makes `output` a buffer of `count` elements, in place of a picture. `element` is a type in this WGSL.
    #[must_use]
    pub fn buffer(mut self, element: &str, count: u32) -> Self {
        self.declaration.revise();
        (self.code.targets[0].1, self.counts[0]) = (Some(element.into()), count);
        self
    }

    /// Adds a storage texture, which WGSL knows as `name` and others read as `"node.name"`.
    #[must_use]
    pub fn target(self, name: &str, format: TargetFormat) -> Self {
        self.with_more(name, More::Picture(format), None, 0)
    }

    /// Adds a buffer of `count` elements, which WGSL knows as `name` and others read as `"node.name"`.
    #[must_use]
    pub fn target_buffer(self, name: &str, element: &str, count: u32) -> Self {
        self.with_more(name, More::Buffer(0), Some(element.into()), count)
    }

    /// Runs this many threads along x, y and z, rounded up to whole workgroups, whatever the size of `output`.
    #[must_use]
    pub fn threads(mut self, x: u32, y: u32, z: u32) -> Self {
        self.declaration.revise();
        self.code.count = Some((x, y, z).into());
        self
    }

    fn with_more(mut self, name: &str, more: More, element: Option<String>, count: u32) -> Self {
        self.declaration.revise().more.push((name.into(), more));
        self.code.targets.push((name.into(), element));
        self.counts.push(count);
        self
    }
}

impl Kind for Compute {
    runs_code!();

    fn node_type(&mut self, files: &Files) -> Result<NodeType> {
        use TargetFormat::{R32Float, Rgba8Unorm, Rgba16Float, Rgba32Float};
        let text = self.code.load(&self.declaration, files)?.clone();
        for (index, ((_, element), &count)) in self.code.targets.iter().zip(&self.counts).enumerate() {
            let Some(element) = element else { continue };
            let bytes = elements::stride(&text, element)? as u64 * u64::from(count);
            match index.checked_sub(1) {
                Some(more) => self.declaration.more[more].1 = More::Buffer(bytes),
                None => self.declaration.bytes = Some(bytes),
            }
        }
        let declared = &self.declaration;
        if declared.bytes.is_some() && declared.format.is_some() {
            return Err(declared.error("its target is a buffer, which has no format"));
        }
        for target in declared.more.iter().map(|more| more.1).chain(declared.format.map(More::Picture)) {
            if let More::Picture(format) = target
                && ![Rgba16Float, Rgba8Unorm, Rgba32Float, R32Float].contains(&format)
            {
                let choices = "`Rgba16Float`, `Rgba8Unorm`, `Rgba32Float` or `R32Float`";
                return Err(
                    declared.error(format!("a compute shader cannot write `{format:?}`; use {choices}"))
                );
            }
        }
        self.code.node_type("compute", declared, files)
    }
}
