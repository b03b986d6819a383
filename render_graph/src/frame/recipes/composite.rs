//! The type `composite`, whose layers are references or tables.

use glam::Vec2;
use patchlight_files::{Result, Table, Value};
use patchlight_graph::{Description, Key, KeyKind, Node};

use super::keys::{mip_keys, shared_keys, size_of_key};
use super::{Keys, Payload, node};
use crate::renderable::Entry;
use crate::renderable::composite::Look;
use crate::{Blend, Composite, Filter};

pub(super) fn description() -> Description {
    let (blend, place) = (KeyKind::choice(Blend::NAMED), KeyKind::list(KeyKind::NUMBER, 4..=4));
    let opacity = KeyKind::Number(0.0..=1.0).or(KeyKind::Reference);
    let rect = "`[x, y, width, height]` in logical pixels, or in pixels if the composite has a fixed `size`";
    let layer = KeyKind::Source.or(KeyKind::Table(vec![
        Key::new("input", KeyKind::Source, "the target to show").required(),
        Key::new("blend", blend.clone(), "how it goes over what is under it").otherwise("as in `blends`"),
        Key::new("opacity", opacity, "fixed, or a parameter to follow").default(1),
        Key::new("rect", place.clone(), rect),
        Key::new("area", place, "the same in shares of the target").otherwise("all of it").excludes("rect"),
        Key::new("filter", KeyKind::choice(Filter::NAMED), "how it is stretched")
            .otherwise("`linear`, but a pixelated image stays so"),
    ]));
    Description::new("composite", "layers, each over the one before")
        .key(Key::new("layers", KeyKind::list(layer, 0..=usize::MAX), "lowest first").required())
        .key(
            Key::new("blends", KeyKind::list(blend, 0..=usize::MAX), "one for each layer")
                .otherwise("`normal`"),
        )
        .keys(shared_keys())
        .key(size_of_key())
        .keys(mip_keys())
}

pub(super) fn read(keys: Keys<'_, '_>) -> Result<Node<Payload>> {
    let (layers, blends) = (keys.require("layers")?.items(), keys.get("blends"));
    if let Some(blends) = blends.filter(|blends| blends.items().len() != layers.len()) {
        return Err(blends.error(format!("`blends` needs one entry for each of the {} layers", layers.len())));
    }
    let mut composite = Composite::new(keys.name());
    for (index, layer) in layers.iter().enumerate() {
        let blend = blends.map_or(Ok(Blend::Normal), |blends| blends.items()[index].choice(Blend::NAMED))?;
        let (mut look, mut source, mut opacity) = (Look { blend, ..Look::PLAIN }, layer, None);
        if let Some(table) = layer.table().ok().filter(|table| table.get("input").is_some()) {
            let given = keys.inner_value("layers", table, "opacity")?;
            read_look(table, given, &mut look)?;
            (source, opacity) = (table.require("input")?, look.follows.then_some(given));
        }
        let (picture_input, opacity_input) = composite.next_inputs(look);
        keys.wire(&picture_input, source);
        opacity.into_iter().for_each(|opacity| keys.wire(&opacity_input, opacity));
    }
    node(keys, Entry::new(composite))
}

fn read_look(table: &Table, opacity: &Value, look: &mut Look) -> Result<()> {
    look.blend = table.get("blend").map_or(Ok(look.blend), |blend| blend.choice(Blend::NAMED))?;
    look.filter = table.get("filter").map(|filter| filter.choice(Filter::NAMED)).transpose()?;
    match opacity.is_text() {
        true => look.follows = true,
        false => look.opacity = opacity.number()? as f32,
    }
    let is_logical = table.get("rect").is_some();
    let Some([x, y, width, height]) = table.get("rect").or(table.get("area")).map(Value::items) else {
        return Ok(());
    };
    let pair =
        |x: &Value, y: &Value| -> Result<Vec2> { Ok(Vec2::new(x.number()? as f32, y.number()? as f32)) };
    look.place(pair(x, y)?, pair(width, height)?, is_logical);
    Ok(())
}
