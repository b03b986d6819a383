//! The type `canvas`, which the file declares and code fills.

use patchlight_files::{Result, Value};
use patchlight_graph::{Description, Key, KeyKind, Node};

use super::keys::{mip_keys, shared_keys, targets_key};
use super::{Keys, Payload, node};
use crate::renderable::Entry;
use crate::{Canvas, Color, Source, TargetFormat};

pub(super) fn description() -> Description {
    let clear = "the colour that it starts as: `\"#rrggbb\"`, `\"#rrggbbaa\"`, or 3 or 4 linear numbers";
    let view = "a fixed logical `[width, height]`, shown as large as fits the target";
    let exact = "enlarges the view by a whole factor, and snaps to its pixels";
    let reads = KeyKind::list(KeyKind::Source, 0..=usize::MAX);
    Description::new("canvas", "sprites, shapes and text, which code draws")
        .key(
            Key::new("clear", KeyKind::Text.or(KeyKind::list(KeyKind::NUMBER, 3..=4)), clear)
                .otherwise("transparent"),
        )
        .key(Key::new("view", KeyKind::list(KeyKind::POSITIVE, 2..=2), view))
        .key(Key::new("pixel_perfect", KeyKind::Flag, exact).default(false))
        .key(Key::new("reads", reads, "the targets that it can draw as sprites"))
        .key(targets_key())
        .keys(shared_keys())
        .keys(mip_keys())
}

pub(super) fn read(keys: Keys<'_, '_>) -> Result<Node<Payload>> {
    let mut canvas = Canvas::new(keys.name());
    canvas.declaration.is_filled_by_code = true;
    if let Some(clear) = keys.get("clear") {
        canvas = canvas.clear(color(clear)?);
    }
    if let Some([width, height]) = keys.get("view").map(Value::items) {
        canvas = canvas.view([width.number()? as f32, height.number()? as f32]);
    }
    if keys.value("pixel_perfect")?.flag()? {
        canvas = canvas.pixel_perfect();
    }
    for target in keys.section("targets")? {
        canvas = canvas.target(&target.key, target.value.choice(TargetFormat::NAMED)?);
    }
    for reference in keys.get("reads").map_or(&[][..], Value::items) {
        canvas = canvas.reads(match reference.table() {
            Ok(table) => Source::previous(table.require("previous")?.text()?),
            Err(_) => reference.text()?.into(),
        });
        // The loader makes the edge, in place of the frame.
        for (input, _) in canvas.declaration.reads.drain(..) {
            keys.wire(&input, reference);
        }
    }
    node(keys, Entry::new(canvas))
}

/// sRGB as text, or else numbers as a shader's parameter has them: linear and premultiplied.
fn color(value: &Value) -> Result<Color> {
    let expected = || value.error("write a colour as \"#rrggbb\", \"#rrggbbaa\", or 3 or 4 linear numbers");
    if let Ok(text) = value.text() {
        let digits = text.strip_prefix('#').filter(|digits| !digits.starts_with('+')).ok_or_else(expected)?;
        return match (digits.len(), u32::from_str_radix(digits, 16)) {
            (6, Ok(rgb)) => Ok(Color::hex(rgb)),
            (8, Ok(rgba)) => Ok(Color::hex(rgba >> 8).opacity((rgba & 0xff) as f32 / 255.0)),
            _ => Err(expected()),
        };
    }
    let parts = value.items().iter().map(|part| Ok(part.number()? as f32)).collect::<Result<Vec<_>>>()?;
    match parts[..] {
        [red, green, blue] => Ok(Color::linear(red, green, blue)),
        [red, green, blue, alpha] => Ok(Color::from_array([red, green, blue, alpha])),
        _ => Err(expected()),
    }
}
