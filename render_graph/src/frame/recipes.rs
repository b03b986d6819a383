//! The node types of a frame file. Each makes the renderable that code would.

mod assets;
mod canvas;
mod code;
mod composite;
mod effects;
mod image;
mod keys;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use patchlight_files::{Result, Value};
use patchlight_graph::{Node, Recipe, Registry};

use self::assets::Assets;
use super::NodeTypes;
use super::payload::{self, Payload};
use crate::renderable::param::{Number, ParamType};
use crate::renderable::{Declaration, Entry, ONTO, Param};
use crate::target::{Layout, Size};
use crate::{ParamValue, TargetFormat};

type Keys<'k, 'a> = &'k mut patchlight_graph::Loading<'a, Payload>;

/// Good for one load. The pictures of its images are left in `assets`, to be decoded once all are known.
pub(super) fn registry(types: &NodeTypes, assets: &SharedAssets) -> Registry<Payload> {
    let pictures = assets.clone();
    let mut registry = Registry::new("render");
    registry.add(Recipe::new(image::description(), move |keys| image::read(keys, &pictures)));
    registry.add(Recipe::new(canvas::description(), canvas::read));
    registry.add(Recipe::new(composite::description(), composite::read));
    code::register(&mut registry, assets);
    effects::register(&mut registry, assets);
    for (mut description, begin) in types.0.iter().cloned() {
        let make = begin();
        description.add_shared_keys(&keys::shared_keys());
        registry.add(Recipe::new(description, move |keys| {
            let entry = make(keys)?;
            added(keys, entry)
        }));
    }
    registry.constants(param);
    registry.parameters(param);
    registry.joints(payload::over_onto);
    registry.repeat_subgraphs();
    registry
}

/// Shared by the recipes of one load.
#[derive(Clone)]
pub(super) struct SharedAssets(Arc<Mutex<Assets>>);

impl SharedAssets {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Assets::new())))
    }

    pub fn lock(&self) -> MutexGuard<'_, Assets> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn param(numbers: &[f64]) -> Result<Node<Payload>, String> {
    let entry = Entry::new(Param::new("", ParamValue::from_list(numbers)?));
    Ok(Node::new(&Param::ports(), Payload::Unplaced(entry)))
}

fn node(keys: Keys<'_, '_>, mut entry: Entry) -> Result<Node<Payload>> {
    declare(keys, entry.declaration_mut())?;
    declare_one_pass(keys, entry.declaration_mut())?;
    let node_type = entry.0.ports(keys.files())?;
    Ok(Node::new(&node_type, Payload::Unplaced(entry)))
}

/// A node of a type from outside keeps the size and format that it was made with, unless its keys say otherwise.
fn added(keys: Keys<'_, '_>, mut entry: Entry) -> Result<Node<Payload>> {
    let declaration = entry.declaration_mut();
    let (size, format) = (declaration.size, declaration.format);
    declare(keys, declaration)?;
    if declaration.onto.is_none() {
        declaration.format = declaration.format.or(format);
        declaration.size = match (declaration.size, size) {
            (Some(asked), Some(Size::Fixed(own))) => Some(Size::Fixed(asked.in_pixels(own))),
            (asked, own) => asked.or(own),
        };
    }
    let node_type = entry.0.ports(keys.files())?;
    Ok(Node::new(&node_type, Payload::Unplaced(entry)))
}

/// Reads the keys that every type has.
fn declare(keys: Keys<'_, '_>, declaration: &mut Declaration) -> Result<()> {
    declaration.size = match (keys.get("scale"), keys.get("size").map(Value::items)) {
        (Some(scale), _) => {
            Some(Size::Scaled(scale.number()? as f32).check().map_err(|why| scale.error(why))?)
        }
        (None, Some([width, height])) => {
            Some(Size::Fixed((width.number()? as u32, height.number()? as u32).into()))
        }
        _ => None,
    };
    declaration.format = keys.get("format").map(|format| format.choice(TargetFormat::NAMED)).transpose()?;
    declaration.onto = keys.get(ONTO).map(|onto| onto.text().map(String::from)).transpose()?;
    Ok(())
}

/// Reads `size_of` and the keys for mip levels, which only a node of one pass can have.
fn declare_one_pass(keys: Keys<'_, '_>, declaration: &mut Declaration) -> Result<()> {
    declaration.size_of = keys.get("size_of").map(|input| input.text().map(String::from)).transpose()?;
    if keys.get("mips").map_or(Ok(false), Value::flag)? {
        declaration.mip_levels = Some(Layout::MOST_LEVELS);
    }
    if let Some(levels) = keys.get("mip_levels") {
        declaration.mip_levels = Some(levels.number()? as u32);
    }
    Ok(())
}

/// A number, a list of them, or whole ones as `{ i32 = .. }` or `{ u32 = .. }`.
fn param_value(value: &Value) -> Result<ParamValue> {
    let Ok(table) = value.table() else {
        let numbers = value.items().iter().map(Value::number).collect::<Result<Vec<_>>>()?;
        return ParamValue::from_list(&numbers).map_err(|why| value.error(why));
    };
    let [entry] = table.entries() else { return Err(value.expected("`{ i32 = .. }` or `{ u32 = .. }`")) };
    let (number, range) = match entry.key.as_str() {
        "i32" => (Number::Signed, i32::MIN.into()..=i32::MAX.into()),
        _ => (Number::Unsigned, 0..=u32::MAX.into()),
    };
    let words = entry.value.items().iter().map(|item| Ok(item.whole(range.clone())? as u32));
    match words.collect::<Result<Vec<_>>>()? {
        words if (1..=4).contains(&words.len()) => {
            Ok(ParamValue::new(ParamType::Vector(number, words.len() as u8), &words))
        }
        _ => Err(entry.value.expected("a whole number, or a list of 2 to 4")),
    }
}
