mod depth;
mod names;
mod pass;
mod prelude;
mod program;
mod wording;

use std::path::PathBuf;
use std::sync::Arc;

use patchlight_files::{Files, Text, suggestion};
use patchlight_graph::{Input, NodeType};

pub(crate) use self::names::{check_input_name, check_name, input_port, param_port};
use self::pass::ShaderPass;
pub(crate) use self::prelude::Interface;
pub(crate) use self::program::Program;
use super::declaration::{Declaration, sharing_settings, target_settings};
use super::{Kind, renderable};
use crate::pass::{Prepare, Setup};
use crate::target::{NUMBERS, PICTURE};
use crate::{Blend, ParamValue, Result, Source};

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
    path: PathBuf,
    /// Empty until the file is read.
    pub(crate) text: Option<Text>,
    /// Their names in WGSL.
    pub(crate) inputs: Vec<String>,
    /// One with no value takes it from an edge.
    pub(crate) params: Vec<(String, Option<ParamValue>)>,
    pub(crate) blend: Blend,
    /// The outcome of the last check, which an edit elsewhere need not repeat.
    pub(crate) program: Option<Arc<Program>>,
}

renderable!(Shader, Shader::from_source("removed", ""));

impl Shader {
    /// A shader in a file, which is read through the frame's files when the frame is next checked or drawn.
    pub fn new(name: &str, path: impl Into<PathBuf>) -> Self {
        Self {
            declaration: Declaration::new(name),
            path: path.into(),
            text: None,
            inputs: Vec::new(),
            params: Vec::new(),
            blend: Blend::Normal,
            program: None,
        }
    }

    /// A shader from its text, as `include_str!` gives it. Errors call its file `<name>`.
    pub fn from_source(name: &str, wgsl: &str) -> Self {
        Self { text: Some(Text::new(format!("<{name}>"), wgsl)), ..Self::new(name, "") }
    }

    /// Reads a target, which WGSL knows by the same name. `bloom.glow` becomes `bloom_glow`.
    #[must_use]
    pub fn reads(self, target: &str) -> Self {
        self.input(&target.replace('.', "_"), target)
    }

    /// Reads a target as it was one frame ago, which WGSL knows as `previous_NAME`.
    #[must_use]
    pub fn reads_previous(self, target: &str) -> Self {
        self.input(&format!("previous_{}", target.replace('.', "_")), Source::previous(target))
    }

    /// Reads a target, which WGSL knows as `name`.
    #[must_use]
    pub fn input(mut self, name: &str, source: impl Into<Source>) -> Self {
        self.declaration.revise().reads.push((input_port(name), source.into()));
        self.inputs.push(name.into());
        self
    }

    /// Declares `params.NAME`, with the value that it has until it is [set](Self::set).
    #[must_use]
    pub fn param(mut self, name: &str, value: impl Into<ParamValue>) -> Self {
        self.declaration.revise();
        self.params.push((name.into(), Some(value.into())));
        self
    }

    /// Declares `params.NAME`, which follows a [parameter](crate::Frame::param) or an input of the frame.
    #[must_use]
    pub fn param_from(mut self, name: &str, source: &str) -> Self {
        self.declaration.revise().reads.push((param_port(name), source.into()));
        self.params.push((name.into(), None));
        self
    }

    target_settings!();
    sharing_settings!();

    /// How it blends with the target that it draws [`onto`](Self::onto).
    #[must_use]
    pub fn blend(mut self, blend: Blend) -> Self {
        self.declaration.revise();
        Self { blend, ..self }
    }

    /// Changes a parameter, which must keep its type. Nothing is recompiled.
    pub fn set(&mut self, name: &str, value: impl Into<ParamValue>) -> Result<()> {
        let complaint = match self.params.iter_mut().find(|param| param.0 == name) {
            Some((_, Some(own))) => return own.assign(name, value.into()),
            Some((_, None)) => format!("`{name}` follows a parameter of the frame; use `Frame::set`"),
            None => {
                let hint = suggestion(name, self.params.iter().map(|param| &param.0));
                format!("it has no parameter `{name}`{hint}")
            }
        };
        Err(self.declaration.error(complaint))
    }

    fn check_names(&self) -> Result<(), String> {
        if self.inputs.len() + self.params.len() >= NodeType::PORT_LIMIT {
            return Err(format!("the limit on inputs and parameters is {}", NodeType::PORT_LIMIT - 1));
        }
        for (index, name) in self.inputs.iter().enumerate() {
            check_input_name(name).map_err(|why| why + " with `.input(\"other\", ..)`")?;
            if self.inputs[..index].contains(name) {
                return Err(format!("it has two inputs named `{name}`"));
            }
        }
        for (index, (name, _)) in self.params.iter().enumerate() {
            check_name(name)?;
            if self.params[..index].iter().any(|earlier| earlier.0 == *name) {
                return Err(format!("it has two parameters named `{name}`"));
            }
        }
        Ok(())
    }
}

impl Kind for Shader {
    type Pass = ShaderPass;

    fn node_type(&mut self, files: &Files) -> Result<NodeType> {
        if self.text.is_none() {
            self.text = Some(files.read_text(&self.path)?);
        }
        self.check_names().map_err(|why| self.declaration.error(why))?;
        let pictures = self.inputs.iter().map(|name| Input::new(&input_port(name), PICTURE));
        let followers = self.params.iter().filter(|param| param.1.is_none());
        let numbers = followers.map(|param| Input::new(&param_port(&param.0), NUMBERS));
        self.declaration.node_type("shader", pictures.chain(numbers))
    }

    fn setup(&self, cx: &mut Setup<'_>, _: Option<&ShaderPass>) -> Result<ShaderPass> {
        ShaderPass::new(cx, self)
    }

    fn prepare(&self, pass: &mut ShaderPass, cx: &mut Prepare<'_>) -> Result<()> {
        pass.prepare(self, cx);
        Ok(())
    }
}
