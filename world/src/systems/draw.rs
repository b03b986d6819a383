//! A world on a canvas.

mod art;
mod debug;
#[cfg(feature = "maps")]
mod maps;
#[cfg(feature = "maps")]
mod node;
mod order;
mod sprites;
mod texts;

use glam::Vec2;
use hecs::Entity;
use patchlight_render::{Camera2d, Canvas, Color};

pub(crate) use self::art::Art;
#[cfg(feature = "maps")]
pub use self::node::node_types;
use self::order::Other;
use super::transform::FramePlaces;
use crate::{Tint, Transform, View, World};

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
        let faults = with_art(self, fraction, |world, art, places| {
            let (mut sprites, mut others, mut drawn) = (std::mem::take(&mut art.sprites), Vec::new(), 0);
            sprites.gather(world, art, places, [from, to]);
            texts::gather(world, places, [from, to], &mut others);
            #[cfg(feature = "maps")]
            maps::gather(world, places, [from, to], &mut others);
            others.sort_by_key(|&(key, _)| key);
            let mut faults = std::mem::take(&mut sprites.faults);
            for (key, other) in &others {
                let behind = drawn + sprites.keys[drawn..].partition_point(|sprite| sprite < key);
                sprites.draw(canvas, art, std::mem::replace(&mut drawn, behind)..behind);
                let (entity, outcome) = match other {
                    Other::Text(text) => (text.entity, texts::draw(world, art, canvas, text)),
                    #[cfg(feature = "maps")]
                    Other::Layer(layer) => {
                        (layer.entity, maps::draw(world, art, canvas, layer, view, fraction))
                    }
                };
                faults.extend(outcome.err().map(|error| (entity, error)));
            }
            sprites.draw(canvas, art, drawn..sprites.keys.len());
            art.sprites = sprites;
            faults
        });
        faults.into_iter().for_each(|(entity, error)| self.fault_of(entity, Err(error)));
    }

    /// The entity at a point of the world: the one whose sprite or text is on top there, or else one whose collider is there.
    ///
    /// A sprite counts as its rectangle, and neither a wholly faded one nor a map counts.
    pub fn pick(&mut self, point: impl Into<Vec2>) -> Option<Entity> {
        let point = point.into();
        let drawn = with_art(self, 1.0, |world, art, places| {
            let (sprite, mut texts) = (sprites::pick(world, art, places, point), Vec::new());
            texts::gather(world, places, [point; 2], &mut texts);
            let under = texts.iter().filter_map(|(key, text)| match text {
                Other::Text(text) => {
                    holds(&text.place, texts::area(world, art, text)?, point).then_some((*key, text.entity))
                }
                #[cfg(feature = "maps")]
                Other::Layer(_) => None,
            });
            under.chain(sprite).max().map(|(_, entity)| entity)
        });
        #[cfg(feature = "physics")]
        let drawn = drawn.or_else(|| {
            let solid = self
                .at_point(point, &crate::ColliderFilter::new().triggers())
                .into_iter()
                .map(|it| it.entity);
            #[cfg(feature = "maps")]
            let solid = solid.filter(|&entity| !self.ecs.satisfies::<&crate::Map>(entity));
            solid.into_iter().next_back()
        });
        drawn
    }
}

/// Whether a rectangle in an entity's space holds a point of the world.
fn holds(place: &Transform, [from, to]: [Vec2; 2], point: Vec2) -> bool {
    let own = place.undo(point);
    own.cmpge(from).all() && own.cmplt(to).all()
}

/// Lends out the art, so that it can load and remember while the world is read.
fn with_art<T>(
    world: &mut World,
    fraction: f32,
    work: impl FnOnce(&World, &mut Art, &mut FramePlaces<'_>) -> T,
) -> T {
    let mut art = std::mem::take(world.systems.get_mut::<Art>());
    #[cfg(feature = "maps")]
    maps::load(world, &mut art);
    art.wait();
    let mut ancestry = std::mem::take(&mut art.ancestry);
    let outcome = work(world, &mut art, &mut FramePlaces::new(world, &mut ancestry, fraction));
    art.ancestry = ancestry;
    *world.systems.get_mut() = art;
    outcome
}
