//! The types that run the user's WGSL.

use patchlight_files::{Result, Table, Value};
use patchlight_graph::{Description, Key, KeyKind, Node, Recipe, Registry};

use super::keys::{blend_key, mip_keys, shared_keys, size_of_key, targets_key};
use super::{Keys, Payload, SharedAssets, node, param_value};
use crate::renderable::shader::{
    Setting, check_element, check_input_name, check_name, input_port, param_port,
};
use crate::renderable::{Entry, ONTO};
use crate::{Blend, Compute, Quads, Shader, TargetFormat};

type Read = fn(Keys<'_, '_>) -> Result<Entry>;

const COUNT: KeyKind = KeyKind::Whole(1..=u32::MAX as i64);

pub(super) fn register(registry: &mut Registry<Payload>, assets: &SharedAssets) {
    let types =
        [(describe_shader(), shader as Read), (describe_compute(), compute), (describe_quads(), quads)];
    for (description, read) in types {
        let assets = assets.clone();
        let description = description.keys(shared_keys()).key(size_of_key()).keys(mip_keys()).repeating();
        registry.add(Recipe::new(description, move |keys| {
            let entry = read(keys)?;
            with_code(keys, entry, &assets)
        }));
    }
}

/// With the keys that all three have.
fn describe(name: &str, summary: &'static str) -> Description {
    let source = Key::new("input", KeyKind::Source, "the buffer to read").required();
    let buffers = KeyKind::map(KeyKind::Table(vec![source, element_key()]));
    let wholes = |range| KeyKind::list(KeyKind::Whole(range), 1..=4);
    let whole = KeyKind::Table(vec![
        Key::new("i32", wholes(i32::MIN.into()..=i32::MAX.into()), "an `i32` or a `vecNi`"),
        Key::new("u32", wholes(0..=u32::MAX.into()), "a `u32` or a `vecNu`").excludes("i32"),
    ]);
    let param = KeyKind::Reference.or(KeyKind::list(KeyKind::NUMBER, 1..=16)).or(whole);
    let params = "each becomes `params.NAME`: 1 to 4 numbers, 9 or 16 for a matrix, or a parameter to follow";
    Description::new(name, summary)
        .key(Key::new("path", KeyKind::Path, "a WGSL file").required())
        .key(Key::new(
            "inputs",
            KeyKind::map(KeyKind::Source),
            "each becomes a `texture_2d<f32>` of that name",
        ))
        .key(Key::new("buffers", buffers, "each becomes an `array` of that name"))
        .key(Key::new("params", KeyKind::map(param), params))
}

fn element_key() -> Key {
    Key::new("element", KeyKind::Text, "the type of its elements, as this WGSL names it").required()
}

fn describe_shader() -> Description {
    let reduce = "it draws the smaller mip levels too, and finds the level before at the input of this name";
    describe("shader", "a fragment shader, run once for each pixel")
        .key(targets_key())
        .key(blend_key())
        .key(Key::new("reduce", KeyKind::Text, reduce).excludes(ONTO).excludes("targets"))
}

fn shader(keys: Keys<'_, '_>) -> Result<Entry> {
    let mut shader = Shader::new(keys.name(), "").blend(keys.value("blend")?.choice(Blend::NAMED)?);
    for target in keys.section("targets")? {
        shader = shader.target(&target.key, target.value.choice(TargetFormat::NAMED)?);
    }
    if let Some(input) = keys.get("reduce") {
        shader = shader.reduce(input.text()?);
    }
    Ok(Entry::new(shader))
}

fn describe_quads() -> Description {
    let blend = "how each goes over those before it, and onto a target";
    describe("quads", "one quad for each element of a buffer, placed and coloured by WGSL")
        .key(Key::new("count", COUNT, "how many quads").otherwise("one for each element of the first buffer"))
        .key(targets_key())
        .key(Key::new("blend", KeyKind::choice(Blend::NAMED), blend).default("normal"))
        .key(
            Key::new("solid", KeyKind::Flag, "they write their depth target, and hide what is behind")
                .default(false),
        )
}

fn quads(keys: Keys<'_, '_>) -> Result<Entry> {
    let mut quads = Quads::new(keys.name(), "").blend(keys.value("blend")?.choice(Blend::NAMED)?);
    quads.code.is_solid = keys.value("solid")?.flag()?;
    if let Some(given) = keys.get("count") {
        quads = quads.count(count(given)?);
    }
    for target in keys.section("targets")? {
        quads = quads.target(&target.key, target.value.choice(TargetFormat::NAMED)?);
    }
    Ok(Entry::new(quads))
}

fn describe_compute() -> Description {
    let buffer =
        KeyKind::Table(vec![element_key(), Key::new("count", COUNT, "how many elements").required()]);
    let targets = KeyKind::map(KeyKind::choice(TargetFormat::NAMED).or(buffer.clone()));
    let threads = Key::new("threads", KeyKind::list(COUNT, 1..=3), "how many run along x, y and z");
    describe("compute", "a compute shader, which writes `output`")
        .key(Key::new("buffer", buffer, "makes `output` a buffer").otherwise("a picture"))
        .key(Key::new("targets", targets, "further pictures, each with its format, or buffers"))
        .key(threads.otherwise("one for each pixel or element"))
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
        let along = |axis: usize| threads.items().get(axis).map_or(Ok(1), count);
        compute = compute.threads(along(0)?, along(1)?, along(2)?);
    }
    Ok(Entry::new(compute))
}

fn count(value: &Value) -> Result<u32> {
    Ok(value.number()? as u32)
}

fn element(table: &Table) -> Result<&str> {
    let element = table.require("element")?;
    check_element(element.text()?).map_err(|why| element.error(why))?;
    element.text()
}

fn buffer(table: &Table) -> Result<(&str, u32)> {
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
        let table = input.value.table()?;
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
