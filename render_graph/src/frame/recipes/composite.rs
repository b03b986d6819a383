//! The type `composite`, whose layers are references or tables.

use glam::Vec2;
use patchlight_files::{Result, Table, Value};
use patchlight_graph::Node;

use super::{Keys, Payload, node};
use crate::renderable::Entry;
use crate::renderable::composite::Look;
use crate::{Blend, Composite, Filter};

pub(super) fn read(keys: Keys<'_, '_>) -> Result<Node<Payload>> {
    let (layers, blends) = (keys.require("layers")?.items(), keys.get("blends"));
    if let Some(blends) = blends.filter(|blends| blends.items().len() != layers.len()) {
        return Err(blends.error(format!("`blends` needs one entry for each of the {} layers", layers.len())));
    }
    let mut composite = Composite::new(keys.name());
    for (index, layer) in layers.iter().enumerate() {
        let blend = blends.map_or(Ok(Blend::Normal), |blends| blends.items()[index].choice(Blend::NAMED))?;
        let (mut look, mut source, mut opacity) = (Look { blend, ..Look::PLAIN }, layer, None);
        if let Some(table) = layer.table().ok().filter(|table| table.get("previous").is_none()) {
            read_look(table, &mut look)?;
            (source, opacity) = (table.require("input")?, table.get("opacity").filter(|_| look.follows));
        }
        let (picture_input, opacity_input) = composite.next_inputs(look);
        keys.wire(&picture_input, source);
        opacity.into_iter().for_each(|opacity| keys.wire(&opacity_input, opacity));
    }
    node(keys, Entry::new(composite))
}

fn read_look(table: &Table, look: &mut Look) -> Result<()> {
    table.allow_only(&["input", "previous", "blend", "opacity", "rect", "area", "filter"])?;
    look.blend = table.get("blend").map_or(Ok(look.blend), |blend| blend.choice(Blend::NAMED))?;
    look.filter = table.get("filter").map(|filter| filter.choice(Filter::NAMED)).transpose()?;
    match table.get("opacity") {
        Some(opacity) if opacity.is_text() => look.follows = true,
        Some(opacity) if (0.0..=1.0).contains(&opacity.number()?) => look.opacity = opacity.number()? as f32,
        Some(opacity) => return Err(opacity.error("an opacity runs from 0 to 1")),
        None => {}
    }
    let (place, is_logical) = match (table.get("rect"), table.get("area")) {
        (Some(_), Some(area)) => return Err(area.error("a layer has `rect` or `area`, not both")),
        (Some(rect), None) => (rect, true),
        (None, Some(area)) => (area, false),
        (None, None) => return Ok(()),
    };
    let [x, y, width, height] = place.items() else {
        return Err(place.error("expected `[x, y, width, height]`"));
    };
    let pair =
        |x: &Value, y: &Value| -> Result<Vec2> { Ok(Vec2::new(x.number()? as f32, y.number()? as f32)) };
    look.place(pair(x, y)?, pair(width, height)?, is_logical);
    Ok(())
}
