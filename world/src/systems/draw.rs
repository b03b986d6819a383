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
use self::order::{Order, Thing};
use self::sprites::Painter;
use super::transform::FramePlaces;
use crate::{Tint, View, World};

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
        let (mut faults, mut painter) = (Vec::new(), Painter::default());
        in_order(self, fraction, view.area(), |world, art, things| {
            for thing in things {
                let (entity, outcome) = match thing {
                    Thing::Sprite(sprite) => (sprite.entity, painter.draw(canvas, art, sprite)),
                    Thing::Text(text) => (text.entity, texts::draw(world, art, canvas, text)),
                    #[cfg(feature = "maps")]
                    Thing::Layer(layer) => {
                        (layer.entity, maps::draw(world, art, canvas, layer, view, fraction))
                    }
                };
                if let Err(error) = outcome
                    && faults.last().is_none_or(|(_, last)| *last != error)
                {
                    faults.push((entity, error));
                }
            }
        });
        faults.into_iter().for_each(|(entity, error)| self.fault_of(entity, Err(error)));
    }

    /// The entity at a point of the world: the one whose sprite or text is on top there, or else one whose collider is there.
    ///
    /// A sprite counts as its rectangle, and neither a wholly faded one nor a map counts.
    pub fn pick(&mut self, point: impl Into<Vec2>) -> Option<Entity> {
        let point = point.into();
        let drawn = in_order(self, 1.0, [point; 2], |world, art, things| {
            let under = things.filter_map(|thing| {
                let (entity, place, [from, to]) = match thing {
                    Thing::Sprite(sprite) => (sprite.entity, sprite.place, sprite.area(art)?),
                    Thing::Text(text) => (text.entity, text.place, texts::area(world, art, text)?),
                    #[cfg(feature = "maps")]
                    Thing::Layer(_) => return None,
                };
                (place.undo(point).cmpge(from).all() && place.undo(point).cmplt(to).all()).then_some(entity)
            });
            under.last()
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

/// Goes through all that may show in an area, from the back.
fn in_order<T>(
    world: &mut World,
    fraction: f32,
    area: [Vec2; 2],
    visit: impl FnOnce(&World, &mut Art, order::Things<'_>) -> T,
) -> T {
    let mut art = std::mem::take(world.systems.get_mut::<Art>());
    #[cfg(feature = "maps")]
    maps::load(world, &mut art);
    art.wait();
    let (mut ancestry, mut order) = (std::mem::take(&mut art.ancestry), std::mem::take(&mut art.order));
    let outcome = {
        let (mut places, mut query) = (FramePlaces::new(world, &mut ancestry, fraction), world.ecs.query());
        order.clear();
        let sprites = sprites::gather(world, &mut query, &mut art, &mut places, area, &mut order);
        texts::gather(world, &mut places, &mut order);
        #[cfg(feature = "maps")]
        maps::gather(world, &mut places, area, &mut order);
        visit(world, &mut art, Order::sorted(&mut order, &sprites))
    };
    art.ancestry = ancestry;
    art.order = order;
    *world.systems.get_mut() = art;
    outcome
}
