//! A map as a node of a frame file.

use patchlight_render::{Canvas, Description, Key, KeyKind, NodeKeys, NodeTypes};

use super::Art;
use super::maps::{Showing, texture_of};
use crate::{Result, TileMap, Transform};

/// The node type `tilemap`, for [`Frame::load_with`](patchlight_render::Frame::load_with).
///
/// Its key `path` names a Tiled map, and its target shows all of that at the map's own size.
pub fn node_types() -> NodeTypes {
    let description = Description::new("tilemap", "the visible layers of a Tiled map, at its own size")
        .key(Key::new("path", KeyKind::Path, "a map that Tiled has saved").required());
    NodeTypes::new().with(description, tilemap)
}

fn tilemap(keys: &mut NodeKeys<'_>) -> Result<Canvas> {
    let (files, path, mut art) = (keys.files(), keys.require("path")?, Art::default());
    let map = TileMap::load(files, path.path()?).map_err(|error| error.or_at(path.location()))?;
    let textures = map
        .tiles
        .pictures
        .iter()
        .map(|picture| texture_of(&mut art, files, picture).map_err(|error| error.or_at(&map.location)));
    let textures = textures.collect::<Result<Vec<_>>>()?;
    map.warnings().iter().for_each(|warning| patchlight_files::report!(warn, "{warning}"));
    let (area, is_still) = (map.bounds(), map.tiles.all.iter().all(|tile| tile.frames.is_empty()));
    let size = (area[1] - area[0]).floor().max(glam::Vec2::ONE);
    let canvas = Canvas::new(keys.name()).size(size.x as u32, size.y as u32).view(size);
    Ok(canvas.painted(move |canvas, time| {
        canvas.keep(if is_still { 0 } else { time.to_bits().into() }, |canvas| {
            let (texture, place) =
                (&mut |picture: usize| textures.get(picture).cloned(), Transform::at(-area[0]));
            let mut showing = Showing {
                map: &map,
                texture,
                left_out: &[],
                place,
                area,
                eye: map.parallax_origin,
                time: time.into(),
            };
            map.layers.iter().for_each(|layer| showing.draw(canvas, layer, None));
        });
    }))
}
