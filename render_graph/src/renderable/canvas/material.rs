use std::fmt::Write;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use naga::valid::{Capabilities, ValidationFlags, Validator};
use patchlight_files::{Files, Text, suggestion};

use super::pipeline::{CANVAS_WGSL, entry_point};
use crate::renderable::fresh_stamp;
use crate::renderable::param::ParamType;
use crate::wgsl::{check_inlined, check_source, in_own_file, own_offset, with_includes};
use crate::{Error, ParamValue, Result, Texture};

const MOST_TEXTURES: usize = 8;
const PARAMS_SIZE: usize = 256;

/// Your own WGSL for the colour of sprites, shapes and text. Clones are cheap, and have values of their own.
///
/// The text holds `fn shade(mark: Mark) -> vec4f`, and may hold `shade_NAME` for each further target of the canvas.
/// A `Mark` has `color` (what it would be with no material), `tint`, `uv` (0 to 1 over the sprite or shape),
/// `world`, `pixel` and `normal`. `picture_at(uv)` reads the sprite's own region. Parameters are `params.NAME`,
/// and each texture is declared by its name, beside `linear_sampler` and `nearest_sampler`.
///
/// ```
/// # use patchlight_render::*;
/// # let (mut canvas, ship) = (Canvas::new("world"), Texture::from_pixels(1, 1, &[255; 4])?);
/// const FLASH: &str = "
///     fn shade(mark: Mark) -> vec4f {
///         return mix(mark.color, vec4f(mark.color.a), params.amount);
///     }";
/// let mut flash = CanvasMaterial::from_source("flash", FLASH).param("amount", 0.0);
/// flash.check()?;
/// flash.set("amount", 0.8)?;
/// canvas.sprite(&ship, [40.0, 40.0]).material(&flash);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CanvasMaterial {
    text: Arc<Text>,
    params: Vec<(Arc<str>, ParamValue)>,
    /// Where each parameter starts among the values, in bytes, and where the last one ends.
    offsets: Arc<(Vec<usize>, usize)>,
    pub(super) textures: Vec<(Arc<str>, Texture)>,
    /// Changes with what is declared, and not with the values.
    stamp: u64,
    program: Arc<OnceLock<Result<Arc<Program>>>>,
}

/// A material's text with its declarations, known to be valid.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Program {
    pub wgsl: String,
    pub textures: usize,
    /// The further targets that it has a function for.
    pub targets: Vec<String>,
}

impl CanvasMaterial {
    /// Reads a material from a file. It is [checked](Self::check) when it is first drawn.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(with_includes(files, files.read_text(path)?)?))
    }

    /// A material from its text, as `include_str!` gives it. Errors call its file `<name>`.
    pub fn from_source(name: &str, wgsl: &str) -> Self {
        Self::new(Text::new(format!("<{name}>"), wgsl))
    }

    fn new(text: Text) -> Self {
        let (params, offsets, textures) = Default::default();
        Self {
            text: Arc::new(text),
            params,
            offsets,
            textures,
            stamp: fresh_stamp(),
            program: Arc::default(),
        }
    }

    /// Declares `params.NAME`, with the value that it has until it is [set](Self::set). They can take 256 bytes in all.
    #[must_use]
    pub fn param(mut self, name: &str, value: impl Into<ParamValue>) -> Self {
        self.params.push((name.into(), value.into()));
        let offsets = Arc::new(ParamType::offsets(self.params.iter().map(|param| param.1.ty())));
        Self { offsets, stamp: fresh_stamp(), program: Arc::default(), ..self }
    }

    /// Declares a `texture_2d<f32>` with this name. There can be 8.
    #[must_use]
    pub fn texture(mut self, name: &str, texture: &Texture) -> Self {
        self.textures.push((name.into(), texture.clone()));
        Self { stamp: fresh_stamp(), program: Arc::default(), ..self }
    }

    /// Changes a parameter for what is drawn from now on. It must keep its type.
    ///
    /// Nothing is recompiled, and marks that differ only in their values share a draw call.
    pub fn set(&mut self, name: &str, value: impl Into<ParamValue>) -> Result<()> {
        find(&mut self.params, name, "parameter", &self.text)?.assign(name, value.into())
    }

    /// Changes a texture for what is drawn from now on.
    pub fn set_texture(&mut self, name: &str, texture: &Texture) -> Result<()> {
        find(&mut self.textures, name, "texture", &self.text).map(|own| own.clone_from(texture))
    }

    /// Validates it with no GPU. A mistake is reported at its line of your text.
    pub fn check(&self) -> Result<()> {
        self.program().map(drop)
    }

    /// The same for two materials that differ at most in the values of their parameters.
    pub(super) fn identity(&self) -> impl Iterator<Item = u64> {
        [self.stamp].into_iter().chain(self.textures.iter().map(|texture| texture.1.stamp))
    }

    /// Adds its parameters as texels of the table, where `canvas_load_params` finds them.
    pub(super) fn append_values(&self, texels: &mut Vec<[u32; 4]>) {
        let (start, (offsets, end)) = (texels.len(), &*self.offsets);
        texels.resize(start + end.div_ceil(16), [0; 4]);
        let words = texels[start..].as_flattened_mut();
        for ((_, value), offset) in self.params.iter().zip(offsets) {
            words[offset / 4..][..value.words().len()].copy_from_slice(value.words());
        }
    }

    pub(super) fn program(&self) -> Result<Arc<Program>> {
        let located = |error: Error| in_own_file(&self.text, error.into()).into();
        self.program.get_or_init(|| self.compile().map(Arc::new).map_err(located)).clone()
    }

    fn compile(&self) -> Result<Program> {
        let (text, own) = (&self.text, self.text.as_str());
        check_source(text)?;
        // WGSL takes declarations in any order. With ours last, every offset is one in the user's file.
        let wgsl = format!("{own}\n{}", self.declarations().map_err(|why| error(text, why))?);
        let own_offset = |span| own_offset(text, span);
        let parse = |ending: &str| {
            naga::front::wgsl::parse_str(&format!("{wgsl}{CANVAS_WGSL}{ending}")).map_err(|error| {
                let Some(offset) = error.labels().find_map(|(span, _)| own_offset(span)) else {
                    // Something was left open and ran on into our text, unless one of the declared names is at fault.
                    let alone = naga::front::wgsl::parse_str(own).err();
                    let alone = alone.filter(|alone| !alone.message().starts_with("no definition"));
                    return text
                        .locate(own.trim_end().len())
                        .error(alone.as_ref().unwrap_or(&error).message());
                };
                text.locate(offset).error(error.message())
            })
        };
        let module = parse(&entry_point(None, &[]))?;
        let bound = module.global_variables.iter().filter(|(_, global)| global.binding.is_some());
        if let Some(offset) =
            bound.filter_map(|(it, _)| own_offset(module.global_variables.get_span(it))).next()
        {
            let message = "textures, samplers and parameters are declared for you; remove this binding";
            return Err(text.locate(offset).error(message).into());
        }
        let info = Validator::new(ValidationFlags::all(), Capabilities::default())
            .validate(&module)
            .map_err(|error| {
                let offset = error.spans().filter_map(|(span, _)| own_offset(*span)).last();
                let causes =
                    std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |it| it.source());
                text.locate(offset.unwrap_or(0))
                    .error(causes.last().map(ToString::to_string).unwrap_or_default())
            })?;
        check_inlined(text, &module, &info)?;
        let targets = shaded_targets(text, &module)?;
        Ok(Program { wgsl, textures: self.textures.len(), targets })
    }

    fn declarations(&self) -> Result<String, String> {
        if self.offsets.1 > PARAMS_SIZE || self.textures.len() > MOST_TEXTURES {
            return Err(format!(
                "a material can have {PARAMS_SIZE} bytes of parameters and {MOST_TEXTURES} textures"
            ));
        }
        let names = || self.params.iter().map(|it| &it.0).chain(self.textures.iter().map(|it| &it.0));
        for (index, name) in names().enumerate() {
            let is_word = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            if !is_word || naga::front::wgsl::parse_str(&format!("const {name} = 0;")).is_err() {
                return Err(format!("`{name}` cannot be a name in WGSL; choose another"));
            }
            if names().take(index).any(|earlier| earlier == name) {
                return Err(format!("`{name}` is declared twice"));
            }
        }
        // Writing to a string cannot fail.
        let mut wgsl = String::from("@group(3) @binding(0) var linear_sampler: sampler;\n");
        wgsl += "@group(3) @binding(1) var nearest_sampler: sampler;\n";
        for (index, (name, _)) in (2..).zip(&self.textures) {
            _ = writeln!(wgsl, "@group(3) @binding({index}) var {name}: texture_2d<f32>;");
        }
        let (mut fields, mut loads) = (String::new(), String::new());
        for ((name, value), &offset) in self.params.iter().zip(&self.offsets.0) {
            _ = writeln!(fields, "    {name}: {},", value.ty());
            _ = writeln!(loads, "    params.{name} = {};", load(value.ty(), offset));
        }
        if !self.params.is_empty() {
            _ = writeln!(wgsl, "var<private> params: CanvasParams;\nstruct CanvasParams {{\n{fields}}}");
        }
        _ = writeln!(wgsl, "fn canvas_load_params() {{\n{loads}}}");
        Ok(wgsl)
    }
}

/// The WGSL that reads a value from the table, `offset` bytes into those of the mark.
fn load(ty: ParamType, offset: usize) -> String {
    let vector = |column: usize, width: usize| {
        let parts = &"xyzw"[offset % 16 / 4..][..width];
        format!("canvas_words(canvas_in.values + {}u).{parts}", offset / 16 + column)
    };
    match ty {
        ParamType::Matrix(side) => {
            let column = |column| format!("bitcast<vec{side}f>({}),", vector(column, side.into()));
            format!("{ty}({})", String::from_iter((0..side.into()).map(column)))
        }
        // A camera has been refused for its size.
        _ => format!("bitcast<{ty}>({})", vector(0, ty.words())),
    }
}

/// Checks `shade` and each `shade_NAME`, and returns those names.
fn shaded_targets(text: &Text, module: &naga::Module) -> Result<Vec<String>> {
    let color = naga::TypeInner::Vector { size: naga::VectorSize::Quad, scalar: naga::Scalar::F32 };
    let (mut has_first, mut targets) = (false, Vec::new());
    for (_, function) in module.functions.iter() {
        let takes_a_mark = matches!(&function.arguments[..], [only] if module.types[only.ty].name.as_deref() == Some("Mark"));
        if takes_a_mark
            && function.result.as_ref().is_some_and(|result| module.types[result.ty].inner == color)
        {
            let name = function.name.as_deref().unwrap_or_default();
            has_first |= name == "shade";
            targets.extend(name.strip_prefix("shade_").map(String::from));
        }
    }
    let place = text.locate(text.as_str().find("fn shade").unwrap_or(0));
    if has_first {
        Ok(targets)
    } else {
        Err(place.error("a material needs `fn shade(mark: Mark) -> vec4f`").into())
    }
}

fn find<'a, T>(all: &'a mut [(Arc<str>, T)], name: &str, kind: &str, text: &Text) -> Result<&'a mut T> {
    match all.iter().position(|own| &*own.0 == name) {
        Some(index) => Ok(&mut all[index].1),
        None => {
            let hint = suggestion(name, all.iter().map(|own| &own.0));
            Err(error(text, format!("this material has no {kind} `{name}`{hint}")))
        }
    }
}

fn error(text: &Text, message: String) -> Error {
    patchlight_files::Error::in_file(text.path(), message).into()
}
