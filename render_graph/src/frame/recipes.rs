//! The node types of a frame file. Each makes the renderable that code would.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use patchlight_files::{Result, Text, Value};
use patchlight_graph::{Node, Recipe, Registry};

use super::payload::{self, Payload};
use crate::renderable::shader::{check_input_name, check_name, input_port, param_port};
use crate::renderable::{Entry, ONTO, Param};
use crate::target::Size;
use crate::{Blend, Composite, Image, ParamValue, Shader, TargetFormat, Texture};

type Keys<'k, 'a> = &'k mut patchlight_graph::Keys<'a, Payload>;

/// Good for one load, since it remembers the files that it has read.
pub(super) fn registry() -> Registry<Payload> {
    let (textures, texts) = (Shared::default(), Shared::default());
    let mut registry = Registry::new("render");
    registry.add(Recipe::new("image", move |keys| image(keys, &textures)));
    registry.add(Recipe::new("shader", move |keys| shader(keys, &texts)));
    registry.add(Recipe::new("composite", composite));
    registry.constants(param);
    registry.parameters(param);
    registry.joints(payload::over_onto);
    registry
}

/// What was made of each file, so that many nodes can name one.
struct Shared<T>(Mutex<HashMap<PathBuf, T>>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Shared<T> {
    fn read(&self, key: &Value, make: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let (path, mut known) = (key.path()?, self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(made) = known.get(&path) {
            return Ok(made.clone());
        }
        let made = make(&path).map_err(|error| error.or_at(key.location()))?;
        Ok(known.entry(path).or_insert(made).clone())
    }
}

fn param(numbers: &[f64]) -> Result<Node<Payload>, String> {
    let entry = Entry::new(Param::new("", ParamValue::from_list(numbers)?));
    Ok(Node::new(&Param::ports(), Payload::Unplaced(entry)))
}

fn image(keys: Keys<'_, '_>, textures: &Shared<Texture>) -> Result<Node<Payload>> {
    let (files, path) = (keys.files(), keys.require("path")?);
    let texture = textures.read(path, |path| Ok(Texture::load(files, path)?))?;
    let image = Image::from_texture(keys.name(), texture).blend(blend(keys)?);
    Ok(node(keys, Entry::new(image))?.detail(path.text()?))
}

fn shader(keys: Keys<'_, '_>, texts: &Shared<Text>) -> Result<Node<Payload>> {
    let (files, path) = (keys.files(), keys.require("path")?);
    let mut shader = Shader::new(keys.name(), "").blend(blend(keys)?);
    shader.text = Some(texts.read(path, |path| files.read_text(path))?);
    for input in keys.section("inputs")? {
        check_input_name(&input.key).map_err(|why| input.location.error(why))?;
        keys.wire(&input_port(&input.key), &input.value);
        shader.inputs.push(input.key.clone());
    }
    for param in keys.section("params")? {
        check_name(&param.key).map_err(|why| param.location.error(why))?;
        let own = if param.value.is_text() {
            keys.wire(&param_port(&param.key), &param.value);
            None
        } else {
            let numbers = param.value.items().iter().map(Value::number).collect::<Result<Vec<_>>>()?;
            Some(ParamValue::from_list(&numbers).map_err(|why| param.value.error(why))?)
        };
        shader.params.push((param.key.clone(), own));
    }
    Ok(node(keys, Entry::new(shader))?.detail(path.text()?))
}

fn composite(keys: Keys<'_, '_>) -> Result<Node<Payload>> {
    let layers = keys.require("layers")?.items();
    let blends = match keys.get("blends") {
        Some(blends) if blends.items().len() != layers.len() => {
            return Err(
                blends.error(format!("`blends` needs one entry for each of the {} layers", layers.len()))
            );
        }
        Some(blends) => {
            blends.items().iter().map(|blend| blend.choice(Blend::NAMED)).collect::<Result<_>>()?
        }
        None => vec![Blend::Normal; layers.len()],
    };
    let mut composite = Composite::new(keys.name());
    for (layer, blend) in layers.iter().zip(blends) {
        keys.wire(&composite.next_input(blend), layer);
    }
    node(keys, Entry::new(composite))
}

fn blend(keys: Keys<'_, '_>) -> Result<Blend> {
    match keys.get("blend") {
        Some(blend) if keys.get(ONTO).is_none() => {
            Err(blend.error("`blend` has a meaning only beside `onto`"))
        }
        Some(blend) => blend.choice(Blend::NAMED),
        None => Ok(Blend::Normal),
    }
}

/// Reads the keys that every type has.
fn node(keys: Keys<'_, '_>, mut entry: Entry) -> Result<Node<Payload>> {
    let declaration = entry.declaration_mut();
    declaration.size = match (keys.get("scale"), keys.get("size")) {
        (Some(_), Some(size)) => return Err(size.error("a node has `scale` or `size`, not both")),
        (Some(scale), None) => {
            Some(Size::Scaled(scale.number()? as f32).check().map_err(|why| scale.error(why))?)
        }
        (None, Some(size)) => {
            let [width, height] = size.items() else { return Err(size.error("expected `[width, height]`")) };
            let side = |side: &Value| side.whole(1..=Size::LONGEST.into()).map(|side| side as u32);
            Some(Size::Fixed((side(width)?, side(height)?).into()))
        }
        (None, None) => None,
    };
    declaration.format = keys.get("format").map(|format| format.choice(TargetFormat::NAMED)).transpose()?;
    declaration.onto = keys.get(ONTO).map(|onto| onto.text().map(String::from)).transpose()?;
    let node_type = entry.0.ports(keys.files())?;
    Ok(Node::new(&node_type, Payload::Unplaced(entry)))
}
