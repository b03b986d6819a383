//! The layers of a map. Only the cells in sight are looked at.

use foldhash::HashMap;
use glam::{IVec2, Vec2};
use hecs::Entity;
use patchlight_files::Files;
use patchlight_render::{Blend, Canvas, Color, Texture};

use super::Art;
use super::order::{Key, Kind, Other};
use super::sprites::missing;
use crate::systems::map::{Content, Layer, Maps, Mixing, Picture};
use crate::systems::transform::FramePlaces;
use crate::{Error, Map, Meta, Result, TileMap, Transform, View, World};

/// Sprites of depth 0 go over the first object layer, and under the layers after that.
fn depths(map: &TileMap) -> impl Iterator<Item = f32> {
    const APART: f32 = 1000.0;
    let middle = map.layers.iter().position(|layer| matches!(layer.content, Content::Objects(_)));
    let default =
        move |index: usize| if middle.is_some_and(|middle| index > middle) { APART } else { -APART };
    map.layers.iter().enumerate().map(move |(index, layer)| {
        layer.look.depth.unwrap_or(if layer.look.sorts_by_y { 0.0 } else { default(index) })
    })
}

/// A cell, or the index of an object and a zero.
pub(super) type Piece = [i32; 2];

/// The box around an area of the world, in the pixels of a map that stands at `place`.
fn local(place: &Transform, [from, to]: [Vec2; 2]) -> Option<[Vec2; 2]> {
    let corners = [from, to, from.with_x(to.x), to.with_x(from.x)].map(|corner| place.undo(corner));
    let area = [Vec2::min, Vec2::max].map(|end| corners.into_iter().fold(corners[0], end));
    corners.iter().all(|corner| corner.is_finite()).then_some(area)
}

/// Visits the tiles of a layer that may show in an area, each with the point by which it is sorted.
fn pieces(map: &TileMap, layer: &Layer, area: [Vec2; 2], mut visit: impl FnMut(Piece, Vec2)) {
    let [from, to] = area.map(|corner| corner - layer.look.offset);
    match &layer.content {
        Content::Tiles(cells) => {
            let area = [from - map.tiles.overhang, to + map.tiles.overhang];
            cells.visit(&map.grid, area, |at| {
                cells
                    .get(at)
                    .into_iter()
                    .for_each(|_| visit(at.into(), map.grid.center(at) + layer.look.offset));
            });
        }
        Content::Objects(objects) => {
            for (index, object) in (0..).zip(objects) {
                let Some(tile) = object.tile else { continue };
                let (at, half) =
                    (object.transform.position, map.tiles.all[tile].size * object.transform.scale / 2.0);
                if (at + half.length()).cmpge(from).all() && (at - half.length()).cmple(to).all() {
                    visit([index, 0], at + half.abs().with_x(0.0) + layer.look.offset);
                }
            }
        }
        Content::Image { .. } => visit([0, 0], layer.look.offset),
    }
}

/// One drawing of a map.
pub(super) struct Showing<'a> {
    pub map: &'a TileMap,
    /// Gives the texture of one of the map's pictures.
    pub texture: &'a mut dyn FnMut(usize) -> Option<Texture>,
    pub left_out: &'a [String],
    pub place: Transform,
    /// In the map's pixels.
    pub area: [Vec2; 2],
    /// What parallax counts from.
    pub eye: Vec2,
    pub time: f64,
}

impl Showing<'_> {
    pub fn draw(&mut self, canvas: &mut Canvas, layer: &Layer, only: Option<Piece>) {
        let (map, look) = (self.map, &layer.look);
        let shift = look.offset + (1.0 - look.parallax) * (self.eye - map.parallax_origin);
        let (place, [from, to]) =
            (self.place.then(&Transform::at(shift)), self.area.map(|corner| corner - shift));
        let blend = match look.blend {
            Mixing::Normal => Blend::Normal,
            Mixing::Add => Blend::Add,
            Mixing::Multiply => Blend::Multiply,
            Mixing::Screen => Blend::Screen,
        };
        let (color, mut last) = (Color::from(look.tint), None);
        let mut put = |picture: usize, region: Option<[Vec2; 2]>, own: &Transform, opacity: f32| {
            if last.as_ref().is_none_or(|(known, _)| *known != picture) {
                last = Some((picture, (self.texture)(picture)));
            }
            match last.as_ref().and_then(|(_, texture)| texture.as_ref()).zip(region) {
                Some((texture, region)) => drop(
                    stamp(canvas, texture, region, &place.then(own))
                        .tint(color.opacity(opacity))
                        .blend(blend),
                ),
                None => drop(canvas.circle(
                    place.apply(own.position),
                    map.grid.size.min_element() / 2.0,
                    missing(),
                )),
            }
        };
        let is_left_out = |class: &str| self.left_out.iter().any(|other| other == class);
        match &layer.content {
            _ if !look.is_visible => {}
            Content::Tiles(cells) => {
                let area = [from - map.tiles.overhang, to + map.tiles.overhang];
                let mut show = |at| {
                    if let Some(cell) =
                        cells.get(at).filter(|cell| !is_left_out(map.tiles.all[cell.tile()].class()))
                    {
                        let index = map.tiles.frame(cell.tile(), self.time);
                        let tile = &map.tiles.all[index];
                        put(
                            tile.picture,
                            Some([tile.corner, tile.size]),
                            &map.tiles.place(index, cell, at, &map.grid),
                            1.0,
                        );
                    }
                };
                match only {
                    Some(at) => show(IVec2::from(at)),
                    None => cells.visit(&map.grid, area, show),
                }
            }
            Content::Objects(objects) => {
                let objects = only.map_or(&objects[..], |[index, _]| &objects[index as usize..][..1]);
                for object in objects.iter().filter(|object| object.is_visible && !is_left_out(&object.class))
                {
                    let Some(own) = object.tile else { continue };
                    let (tile, size) = (
                        &map.tiles.all[map.tiles.frame(own, self.time)],
                        map.tiles.all[own].size * object.transform.scale,
                    );
                    let (at, reach) = (object.transform.position, size.length() / 2.0);
                    if (at + reach).cmpge(from).all() && (at - reach).cmple(to).all() {
                        put(
                            tile.picture,
                            Some([tile.corner, tile.size]),
                            &object.transform.scaled(size / tile.size),
                            object.opacity,
                        );
                    }
                }
            }
            Content::Image { picture, repeats } => {
                /// A tiny picture under a wide view.
                const MOST_COPIES: usize = 300;
                let Some(texture) = (self.texture)(*picture) else { return };
                let size = texture.size();
                let span = |axis: usize| match repeats[axis] {
                    true => (from[axis] / size[axis]).floor() as i32..=(to[axis] / size[axis]).floor() as i32,
                    false => 0..=0,
                };
                for copy in span(1)
                    .take(MOST_COPIES)
                    .flat_map(|y| span(0).take(MOST_COPIES).map(move |x| glam::ivec2(x, y)))
                {
                    let own = Transform::at((copy.as_vec2() + 0.5) * size);
                    stamp(canvas, &texture, [Vec2::ZERO, size], &place.then(&own)).tint(color).blend(blend);
                }
            }
        }
    }
}

/// Draws a region of a texture, whose pixels count from its middle, at `place`.
fn stamp<'a>(
    canvas: &'a mut Canvas,
    texture: &Texture,
    [corner, size]: [Vec2; 2],
    place: &Transform,
) -> patchlight_render::Sprite<'a> {
    let sprite = canvas.sprite(texture, place.position).region(corner, size).size(size * place.scale.abs());
    sprite.rotation(place.rotation).flip_x(place.scale.x < 0.0).flip_y(place.scale.y < 0.0)
}

/// A layer that may be in sight, or one of its pieces.
pub(super) struct SeenLayer {
    pub entity: Entity,
    place: Transform,
    index: usize,
    only: Option<Piece>,
}

/// Reads the maps that show, and asks for the pictures of those that are new.
pub(super) fn load(world: &mut World, art: &mut Art) {
    let maps = &mut world.systems.get_mut::<Maps>().files;
    for (_, map) in world.ecs.query_mut::<(&Meta, &Map)>().into_iter().filter(|(meta, _)| meta.is_shown()) {
        let pictures = maps.get(&world.files, &map.path).into_iter().flat_map(|map| &map.tiles.pictures);
        // A collection of many pictures is read as its tiles come into sight.
        for picture in pictures.take(16) {
            art.request(&world.files, &picture.path);
        }
    }
}

pub(super) fn gather(
    world: &World,
    places: &mut FramePlaces<'_>,
    area: [Vec2; 2],
    others: &mut Vec<(Key, Other)>,
) {
    for (entity, meta, own, map) in &mut world.ecs.query::<(Entity, &Meta, &Transform, &Map)>() {
        let Some(tiles) = world.systems.get::<Maps>().files.peek(&map.path).filter(|_| meta.is_shown())
        else {
            continue;
        };
        let place = places.of(entity, meta, own);
        for (index, (layer, depth)) in tiles.layers.iter().zip(depths(tiles)).enumerate() {
            let mut add = |height, only| {
                let key = Key::new(map.depth + depth, height, meta.serial, Kind::Layer, 0);
                others.push((key, Other::Layer(SeenLayer { entity, place, index, only })));
            };
            let sorts = layer.look.sorts_by_y && layer.look.parallax == Vec2::ONE;
            match local(&place, area).filter(|_| sorts) {
                Some(area) => {
                    pieces(tiles, layer, area, |piece, at| add(Some(place.apply(at).y), Some(piece)))
                }
                None => add(None, None),
            }
        }
    }
}

pub(super) fn draw(
    world: &World,
    art: &mut Art,
    canvas: &mut Canvas,
    seen: &SeenLayer,
    view: &View,
    fraction: f32,
) -> Result<()> {
    let (Some(own), mut outcome) = (world.get::<Map>(seen.entity), Ok(())) else { return Ok(()) };
    let Some(map) = world.systems.get::<Maps>().files.peek(&own.path) else { return Ok(()) };
    let texture = &mut |index: usize| {
        let texture = texture_of(art, &world.files, &map.tiles.pictures[index]);
        texture.map_err(|error| outcome = Err(error.or_at(&map.location))).ok()
    };
    if let Some(area) = local(&seen.place, view.area()) {
        let (place, eye, time) = (seen.place, seen.place.undo(view.position), world.time_at(fraction));
        let mut showing = Showing { map, texture, left_out: &own.spawned, place, area, eye, time };
        showing.draw(canvas, &map.layers[seen.index], seen.only);
    }
    outcome
}

/// Pictures with a colour made clear, each with the texture that it was made from.
pub(super) type Keyed = HashMap<Picture, (Texture, Result<Texture>)>;

pub(super) fn texture_of(art: &mut Art, files: &Files, picture: &Picture) -> Result<Texture> {
    let plain = art.texture(files, &picture.path)?;
    let Some(key) = picture.key else { return Ok(plain) };
    if art.keyed.get(picture).is_none_or(|(source, _)| *source != plain) {
        art.keyed.insert(picture.clone(), (plain, keyed(files, picture, key)));
    }
    art.keyed[picture].1.clone()
}

/// The file has been loaded as a texture, so its size is within the limit.
fn keyed(files: &Files, Picture { path, .. }: &Picture, key: [u8; 3]) -> Result<Texture> {
    let decoded = image::load_from_memory(&files.read(path)?);
    let mut pixels = decoded.map_err(|error| Error::in_file(path.as_str(), error.to_string()))?.into_rgba8();
    pixels.pixels_mut().filter(|pixel| pixel.0[..3] == key).for_each(|pixel| pixel.0 = [0; 4]);
    Ok(Texture::from_pixels(pixels.width(), pixels.height(), &pixels)?.pixelated())
}
