//! A world on a canvas.

mod art;
mod debug;
mod maps;
mod node;
mod things;

use glam::Vec2;
use hecs::Entity;
use patchlight_render::{Camera2d, Canvas, Color};

pub(crate) use self::art::Art;
pub use self::node::node_types;
use crate::{ColliderFilter, Map, Meta, Sprite, Text, Tint, Transform, View, World};

/// One thing to draw, in the order of the fields.
struct Item {
    depth: f32,
    y: f32,
    serial: u64,
    part: Part,
    entity: Entity,
    place: Transform,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    /// All of it, or one of its pieces with its place in the layer's order.
    Layer(usize, Option<(usize, maps::Piece)>),
    Sprite,
    Text,
}

impl From<Tint> for Color {
    fn from(Tint([red, green, blue, alpha]): Tint) -> Self {
        Self::srgb(red, green, blue).opacity(alpha)
    }
}

impl View {
    /// The canvas's camera that shows it.
    pub fn camera(&self) -> Camera2d {
        Camera2d::new(self.position, self.size).zoom(self.zoom).rotation(self.rotation)
    }
}

impl World {
    /// Draws the maps, sprites and texts that a view can see, at a [fraction](Self::interpolated) of a tick.
    ///
    /// It leaves the canvas's camera as it is: see [`View::camera`]. A picture that cannot be read is a
    /// [fault](Self::take_faults), and shows in magenta.
    pub fn draw(&mut self, canvas: &mut Canvas, view: &View, fraction: f32) {
        let _span = tracing::debug_span!("draw world").entered();
        let [from, to] = view.area();
        if let Some(background) = view.background {
            canvas.rect(from - (to - from), 3.0 * (to - from), background.into());
        }
        for item in self.items(fraction, view.area()) {
            let outcome = match item.part {
                Part::Layer(index, only) => self.draw_layer(
                    canvas,
                    (item.entity, index, only.map(|only| only.1)),
                    &item.place,
                    view,
                    self.time_at(fraction),
                ),
                Part::Sprite => self.draw_sprite(canvas, item.entity, &item.place),
                Part::Text => self.draw_text(canvas, item.entity, &item.place),
            };
            self.fault_of(item.entity, outcome);
        }
    }

    /// The entity at a point of the world: the one whose sprite or text is on top there, or else one whose collider is there.
    ///
    /// A sprite counts as its rectangle, and neither a wholly faded one nor a map counts.
    pub fn pick(&mut self, point: impl Into<Vec2>) -> Option<Entity> {
        let point = point.into();
        let drawn = self.items(1.0, [point; 2]).into_iter().rev().find(|item| {
            let area = match item.part {
                Part::Layer(..) => None,
                Part::Sprite => self
                    .get::<Sprite>(item.entity)
                    .filter(|it| it.opacity > 0.0)
                    .map(|sprite| self.art.layout(&sprite).area()),
                Part::Text => self.text_area(item.entity),
            };
            area.is_some_and(|[from, to]| {
                item.place.undo(point).cmpge(from).all() && item.place.undo(point).cmplt(to).all()
            })
        });
        let solid =
            || self.at_point(point, &ColliderFilter::new().triggers()).into_iter().map(|found| found.entity);
        drawn.map(|item| item.entity).or_else(|| solid().rfind(|&entity| !self.ecs.satisfies::<&Map>(entity)))
    }

    /// All that may show in an area, from the back.
    fn items(&mut self, fraction: f32, [from, to]: [Vec2; 2]) -> Vec<Item> {
        let mut items = Vec::new();
        for (meta, sprite) in self.ecs.query_mut::<(&Meta, &Sprite)>() {
            if meta.is_shown() && !sprite.image.is_empty() {
                self.art.textures.get(&self.files, &sprite.image).ok();
            }
        }
        for (meta, map) in self.ecs.query_mut::<(&Meta, &Map)>() {
            meta.is_shown().then(|| self.maps.get(&self.files, &map.path).ok());
        }
        let item = |entity, meta: &Meta, part, depth| {
            let place = self.interpolated(entity, fraction).filter(|_| meta.is_shown())?;
            Some(Item { depth, y: f32::NEG_INFINITY, serial: meta.serial, part, entity, place })
        };
        for (entity, meta, map) in &mut self.ecs.query::<(Entity, &Meta, &Map)>() {
            let Some(tiles) = self.maps.peek(&map.path) else { continue };
            for (index, (layer, depth)) in tiles.layers.iter().zip(maps::depths(tiles)).enumerate() {
                let Some(whole) = item(entity, meta, Part::Layer(index, None), map.depth + depth) else {
                    continue;
                };
                let sorts = layer.look.sorts_by_y && layer.look.parallax == Vec2::ONE;
                match maps::local(&whole.place, [from, to]).filter(|_| sorts) {
                    Some(area) => maps::pieces(tiles, layer, area, |piece, at| {
                        let part = Part::Layer(index, Some((items.len(), piece)));
                        items.push(Item { y: whole.place.apply(at).y, part, ..whole });
                    }),
                    None => items.push(whole),
                }
            }
        }
        for (entity, meta, sprite) in &mut self.ecs.query::<(Entity, &Meta, &Sprite)>() {
            if let Some(item) = item(entity, meta, Part::Sprite, sprite.depth).filter(|_| sprite.visible) {
                let ([one, other], at) = (self.art.layout(sprite).area(), item.place.position);
                let reach = (one.abs().max(other.abs()) * item.place.scale).length();
                if (at + reach).cmpge(from).all() && (at - reach).cmple(to).all() {
                    items.push(Item { y: if sprite.sort_by_y { at.y } else { item.y }, ..item });
                }
            }
        }
        for (entity, meta, text, sprite) in &mut self.ecs.query::<(Entity, &Meta, &Text, Option<&Sprite>)>() {
            let item = item(entity, meta, Part::Text, text.depth).filter(|_| text.visible);
            items.extend(item.map(|item| Item {
                y: if sprite.is_some_and(|it| it.sort_by_y) { item.place.position.y } else { item.y },
                ..item
            }));
        }
        // Adding zero turns -0 into 0, which would otherwise sort apart.
        items.sort_unstable_by(|a, b| {
            (a.depth + 0.0)
                .total_cmp(&(b.depth + 0.0))
                .then(a.y.total_cmp(&b.y))
                .then((a.serial, a.part).cmp(&(b.serial, b.part)))
        });
        items
    }
}
