//! WGSL and all that it is given, which fragment shaders, compute shaders, quads and effects have in common.

use std::path::PathBuf;
use std::sync::Arc;

use glam::UVec3;
use patchlight_files::{Files, Text, suggestion};
use patchlight_graph::{Input, NodeType, Step};

use super::prelude::Global;
use super::{Interface, Program, Role, check_element, check_input_name, check_name, input_port, param_port};
use crate::renderable::Declaration;
use crate::renderable::declaration::More;
use crate::renderable::param::{Array, Contents, ParamType};
use crate::target::{BUFFER, NUMBERS, PICTURE};
use crate::wgsl::{has_includes, with_includes};
use crate::{Blend, Error, ParamValue, Result, TargetFormat, Texture};

#[derive(Clone, Debug)]
pub(crate) enum Setting {
    Own(ParamValue),
    /// It takes its value from an edge, which may have to bring a certain type.
    Follows(Option<ParamType>),
}

#[derive(Clone, Debug)]
pub(crate) struct Code {
    pub role: Role,
    path: PathBuf,
    /// A text that was given in place of a path, if it includes files.
    given: Option<Text>,
    /// With all that it includes. Empty until the files are read.
    pub text: Option<Text>,
    /// What it reads along edges.
    pub inputs: Vec<Global>,
    pub textures: Vec<(String, Texture)>,
    /// What a compute shader writes, in the order of its outputs.
    pub targets: Vec<Global>,
    pub params: Vec<(String, Setting)>,
    pub arrays: Vec<Array>,
    pub blend: Blend,
    /// How many threads run or quads are drawn, if that is stated.
    pub count: Option<UVec3>,
    /// Whether quads write depth.
    pub is_solid: bool,
    /// The outcome of the last check, which an edit elsewhere need not repeat.
    pub program: Option<Arc<Program>>,
}

impl Code {
    pub fn new(role: Role, path: PathBuf) -> Self {
        Self {
            role,
            path,
            given: None,
            text: None,
            inputs: Vec::new(),
            textures: Vec::new(),
            targets: Vec::new(),
            params: Vec::new(),
            arrays: Vec::new(),
            blend: Blend::Normal,
            count: None,
            is_solid: false,
            program: None,
        }
    }

    #[inline]
    pub fn own_mut(&mut self, name: &str) -> Option<&mut ParamValue> {
        match self.params.iter_mut().find(|param| param.0 == name) {
            Some((_, Setting::Own(own))) => Some(own),
            _ => None,
        }
    }

    #[cold]
    pub fn why_not_set(&self, name: &str) -> String {
        if self.params.iter().any(|param| param.0 == name) {
            return format!("`{name}` follows a parameter of the frame; use `Frame::set`");
        }
        format!("it has no parameter `{name}`{}", suggestion(name, self.params.iter().map(|param| &param.0)))
    }

    pub fn add_array(&mut self, name: &str, element: &str) {
        self.arrays.push(Array {
            name: name.into(),
            element: element.into(),
            contents: Contents::empty().into(),
        });
    }

    pub fn set_array(&mut self, name: &str, contents: Contents) -> Result<(), String> {
        let Some(index) = self.arrays.iter().position(|array| array.name == name) else {
            let hint = suggestion(name, self.arrays.iter().map(|array| &array.name));
            return Err(format!("it has no array `{name}`{hint}"));
        };
        let array = &mut self.arrays[index];
        if !array.contents.is_like(&contents) {
            if let Some(layout) = self.program.as_ref().and_then(|program| program.layout(name)) {
                layout.check(array, &contents.types)?;
            }
            array.contents = contents.into();
        }
        Ok(())
    }

    /// Refuses to filter depth. Whether 32-bit floats can be filtered is up to the device.
    pub fn check_formats(&self, step: Step<'_>) -> Result<()> {
        for name in self.program.iter().flat_map(|program| &program.smoothed) {
            let input = step.node().node_type().input_index(&input_port(name));
            let Some(value) = input.and_then(|input| step.reads_at(input).next()).map(|read| read.value())
            else {
                continue;
            };
            if let Some(format) =
                TargetFormat::of(value).filter(|&format| format == TargetFormat::Depth32Float)
            {
                let (node, source) = (step.node(), value.step().node());
                return Err(Error::invalid(format!(
                    "{node} blends the pixels of `{name}`, and {source} gives {format:?}, which cannot be blended; \
                    use another format, or in your own WGSL `nearest_sampler` or `textureLoad`"
                )));
            }
        }
        Ok(())
    }

    pub fn set_source(&mut self, text: Text) {
        if has_includes(&text) {
            self.given = Some(text);
        } else {
            self.text = Some(text);
        }
    }

    /// Text that was given in code stays.
    pub fn forget_file(&mut self) {
        if self.given.is_some() || !self.path.as_os_str().is_empty() {
            (self.text, self.program) = (None, None);
        }
    }

    /// Reads the files if they are still unread, and checks the names.
    pub fn load(&mut self, declaration: &Declaration, files: &Files) -> Result<&Text> {
        self.check_names().map_err(|why| declaration.error(why))?;
        let text = match (self.text.take(), self.given.clone()) {
            (Some(text), _) => text,
            (None, Some(given)) => with_includes(files, given)?,
            (None, None) => with_includes(files, files.read_text(&self.path)?)?,
        };
        Ok(self.text.insert(text))
    }

    pub fn node_type(&mut self, name: &str, declaration: &Declaration, files: &Files) -> Result<NodeType> {
        self.load(declaration, files)?;
        let read = |(name, element): &Global| {
            Input::new(&input_port(name), if element.is_some() { BUFFER } else { PICTURE })
        };
        let followers = self.params.iter().filter(|param| matches!(param.1, Setting::Follows(_)));
        let numbers = followers.map(|param| Input::new(&param_port(&param.0), NUMBERS));
        declaration.node_type(name, self.inputs.iter().map(read).chain(numbers))
    }

    /// `types` has one for each parameter.
    pub fn interface(
        &self,
        declaration: &Declaration,
        types: impl IntoIterator<Item = ParamType>,
    ) -> Interface {
        let params = self.params.iter().map(|param| param.0.clone()).zip(types);
        let counts = self.arrays.iter().map(|array| (count_name(&array.name), ParamType::U32));
        let textures = self.textures.iter().map(|texture| (texture.0.clone(), None));
        let first = More::Picture(declaration.format.unwrap_or_default());
        let targets = declaration.more.iter().map(|more| more.1).chain([first]);
        let colors = targets.filter(|&target| target != More::Picture(TargetFormat::Depth32Float)).count();
        Interface {
            role: self.role,
            inputs: self.inputs.iter().cloned().chain(textures).collect(),
            targets: self.targets.clone(),
            arrays: self
                .arrays
                .iter()
                .map(|array| (array.name.clone(), Some(array.element.clone())))
                .collect(),
            params: params.chain(counts).collect(),
            colors: if declaration.onto.is_some() { colors.min(1) } else { colors }..=colors,
            repeats: self.text.as_ref().is_some_and(|text| text.as_str().contains("repeat_sampler")),
        }
    }

    fn check_names(&self) -> Result<(), String> {
        if self.inputs.len() + self.params.len() + self.targets.len() >= NodeType::PORT_LIMIT {
            return Err(format!("the limit on inputs and parameters is {}", NodeType::PORT_LIMIT - 1));
        }
        let wired = self.inputs.iter().chain(&self.targets);
        let elements = wired.clone().filter_map(|global| global.1.as_ref());
        elements
            .chain(self.arrays.iter().map(|array| &array.element))
            .try_for_each(|name| check_element(name))?;

        let arrays = self.arrays.iter().map(|array| &array.name);
        let textures = self.textures.iter().map(|texture| &texture.0);
        let globals: Vec<_> = wired.map(|global| &global.0).chain(textures).chain(arrays.clone()).collect();
        for (index, name) in globals.iter().enumerate() {
            let advice = if index < self.inputs.len() { " with `.input(\"other\", ..)`" } else { "" };
            check_input_name(name, self.role).map_err(|why| why + advice)?;
            if globals[..index].contains(name) {
                return Err(format!("it has two inputs or targets named `{name}`"));
            }
        }
        let params = self.params.iter().map(|param| param.0.clone());
        let params: Vec<_> = params.chain(arrays.map(|name| count_name(name))).collect();
        for (index, name) in params.iter().enumerate() {
            check_name(name)?;
            if params[..index].contains(name) {
                return Err(format!("it has two parameters named `{name}`"));
            }
        }
        Ok(())
    }
}

pub(super) fn count_name(array: &str) -> String {
    format!("{array}_count")
}

/// The methods of a [`Kind`](crate::renderable::Kind) whose field `code` is its pass.
macro_rules! runs_code {
    () => {
        type Pass = $crate::renderable::shader::ShaderPass;

        fn setup(
            &self,
            cx: &mut $crate::pass::Setup<'_>,
            _: Option<&Self::Pass>,
        ) -> $crate::Result<Self::Pass> {
            $crate::renderable::shader::ShaderPass::new(cx, &self.declaration, &self.code)
        }

        fn prepare(&self, pass: &mut Self::Pass, cx: &mut $crate::pass::Prepare<'_>) -> $crate::Result<()> {
            pass.prepare(&self.code, cx)
        }

        fn code(&self) -> Option<&$crate::renderable::shader::Code> {
            Some(&self.code)
        }

        fn code_mut(&mut self) -> Option<&mut $crate::renderable::shader::Code> {
            Some(&mut self.code)
        }
    };
}

pub(crate) use runs_code;
