//! The layers of a map. Only the cells in sight are looked at.

use glam::{IVec2, Vec2};
use hecs::Entity;
use patchlight_render::{Blend, Canvas, Color, Texture};

use super::things::{missing, stamp};
use crate::map::{Content, Layer, Mixing};
use crate::{Map, Result, TileMap, Transform, View, World};

/// Sprites of depth 0 go over the first object layer, and under the layers after that.
pub(super) fn depths(map: &TileMap) -> impl Iterator<Item = f32> {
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
pub(super) fn local(place: &Transform, [from, to]: [Vec2; 2]) -> Option<[Vec2; 2]> {
    let corners = [from, to, from.with_x(to.x), to.with_x(from.x)].map(|corner| place.undo(corner));
    let area = [Vec2::min, Vec2::max].map(|end| corners.into_iter().fold(corners[0], end));
    corners.iter().all(|corner| corner.is_finite()).then_some(area)
}

/// Visits the tiles of a layer that may show in an area, each with the point by which it is sorted.
pub(super) fn pieces(map: &TileMap, layer: &Layer, area: [Vec2; 2], mut visit: impl FnMut(Piece, Vec2)) {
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

impl World {
    pub(super) fn draw_layer(
        &mut self,
        canvas: &mut Canvas,
        (entity, index, only): (Entity, usize, Option<Piece>),
        place: &Transform,
        view: &View,
        time: f64,
    ) -> Result<()> {
        let Ok(own) = self.ecs.query_one_mut::<&Map>(entity) else { return Ok(()) };
        let (map, mut outcome) = (self.maps.get(&self.files, &own.path)?, Ok(()));
        let texture = &mut |picture: usize| {
            let texture = self.art.picture(&self.files, &map.tiles.pictures[picture]);
            texture.map_err(|error| outcome = Err(error.or_at(&map.location))).ok()
        };
        if let Some(area) = local(place, view.area()) {
            let mut showing = Showing {
                map,
                texture,
                left_out: &own.spawned,
                place: *place,
                area,
                eye: place.undo(view.position),
                time,
            };
            showing.draw(canvas, &map.layers[index], only);
        }
        outcome
    }
}
