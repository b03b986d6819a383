//! The types that run the user's WGSL.

use patchlight_files::{Result, Table, Value};
use patchlight_graph::{Node, Recipe, Registry};

use super::{Keys, Payload, SharedAssets, blend, node, param_value};
use crate::renderable::Entry;
use crate::renderable::shader::{
    Setting, check_element, check_input_name, check_name, input_port, param_port,
};
use crate::{Compute, Quads, Shader, TargetFormat};

type Read = fn(Keys<'_, '_>) -> Result<Entry>;

pub(super) fn register(registry: &mut Registry<Payload>, assets: &SharedAssets) {
    for (name, read) in [("shader", shader as Read), ("compute", compute), ("quads", quads)] {
        let assets = assets.clone();
        registry.add(Recipe::new(name, move |keys| {
            let entry = read(keys)?;
            with_code(keys, entry, &assets)
        }));
    }
}

fn shader(keys: Keys<'_, '_>) -> Result<Entry> {
    let mut shader = Shader::new(keys.name(), "").blend(blend(keys)?);
    for target in keys.section("targets")? {
        shader = shader.target(&target.key, target.value.choice(TargetFormat::NAMED)?);
    }
    Ok(Entry::new(shader))
}

fn quads(keys: Keys<'_, '_>) -> Result<Entry> {
    let mut quads = Quads::new(keys.name(), "");
    quads.code.blend =
        keys.get("blend").map_or(Ok(Default::default()), |blend| blend.choice(crate::Blend::NAMED))?;
    quads.code.is_solid = keys.get("solid").map_or(Ok(false), Value::flag)?;
    if let Some(given) = keys.get("count") {
        quads = quads.count(count(given)?);
    }
    for target in keys.section("targets")? {
        quads = quads.target(&target.key, target.value.choice(TargetFormat::NAMED)?);
    }
    Ok(Entry::new(quads))
}

fn compute(keys: Keys<'_, '_>) -> Result<Entry> {
    let mut compute = Compute::new(keys.name(), "");
    if let Some(given) = keys.get("buffer") {
        let (element, count) = buffer(given.table()?)?;
        compute = compute.buffer(element, count);
    }
    for target in keys.section("targets")? {
        compute = match target.value.table() {
            Ok(table) => {
                buffer(table).map(|(element, count)| compute.target_buffer(&target.key, element, count))?
            }
            Err(_) => compute.target(&target.key, target.value.choice(TargetFormat::NAMED)?),
        };
    }
    if let Some(threads) = keys.get("threads") {
        if !(1..=3).contains(&threads.items().len()) {
            return Err(threads.expected("a number, or a list of up to three"));
        }
        let along = |axis: usize| threads.items().get(axis).map_or(Ok(1), count);
        compute = compute.threads(along(0)?, along(1)?, along(2)?);
    }
    Ok(Entry::new(compute))
}

fn count(value: &Value) -> Result<u32> {
    Ok(value.whole(1..=u32::MAX.into())? as u32)
}

fn element(table: &Table) -> Result<&str> {
    let element = table.require("element")?;
    check_element(element.text()?).map_err(|why| element.error(why))?;
    element.text()
}

fn buffer(table: &Table) -> Result<(&str, u32)> {
    table.allow_only(&["element", "count"])?;
    Ok((element(table)?, count(table.require("count")?)?))
}

/// Reads the keys that all three have.
fn with_code(keys: Keys<'_, '_>, mut entry: Entry, assets: &SharedAssets) -> Result<Node<Payload>> {
    let (files, path) = (keys.files(), keys.require("path")?);
    let Some(code) = entry.0.wgsl_mut() else { return node(keys, entry) };
    code.text = Some(assets.lock().wgsl(files, path)?);
    for input in keys.section("inputs")? {
        check_input_name(&input.key, code.role).map_err(|why| input.location.error(why))?;
        keys.wire(&input_port(&input.key), &input.value);
        code.inputs.push((input.key.clone(), None));
    }
    for input in keys.section("buffers")? {
        check_input_name(&input.key, code.role).map_err(|why| input.location.error(why))?;
        let table =
            input.value.table().map_err(|_| input.value.expected("`{ input = .., element = .. }`"))?;
        table.allow_only(&["input", "element"])?;
        keys.wire(&input_port(&input.key), table.require("input")?);
        code.inputs.push((input.key.clone(), Some(element(table)?.into())));
    }
    for param in keys.section("params")? {
        check_name(&param.key).map_err(|why| param.location.error(why))?;
        let setting = if param.value.is_text() {
            keys.wire(&param_port(&param.key), &param.value);
            Setting::Follows(None)
        } else {
            Setting::Own(param_value(&param.value)?)
        };
        code.params.push((param.key.clone(), setting));
    }
    Ok(node(keys, entry)?.detail(path.text()?))
}
