//! The overlay that shows what the physics sees.

use hecs::Entity;
use patchlight_render::{Canvas, Color};

use crate::{Meta, View, Watch, World};

impl World {
    /// Draws the outlines of the colliders in a view, the contacts, and the fields that entities [`Watch`].
    ///
    /// Static colliders are green, kinematic ones blue, dynamic ones orange, sleeping ones grey and triggers yellow.
    pub fn draw_debug(&self, canvas: &mut Canvas, view: &View, fraction: f32) {
        let pixel = view.zoom.recip();
        #[cfg(feature = "physics")]
        draw_physics(self, canvas, view, fraction);
        for (entity, meta, Watch(paths)) in &mut self.query::<(Entity, &Meta, &Watch)>() {
            let Some(place) = self.interpolated(entity, fraction).filter(|_| meta.is_shown()) else {
                continue;
            };
            let line = |path: &String| {
                let value = match path.strip_prefix("self.") {
                    #[cfg(feature = "lua")]
                    Some(name) => self.variable(entity, name),
                    _ => self.value(entity.into(), path),
                };
                value.map_or_else(|error| error.to_string(), |value| format!("{path} = {value:.2}"))
            };
            let text = Vec::from_iter(paths.iter().map(line)).join("\n");
            let (at, size) = (place.position + 24.0 * pixel, canvas.measure(&text, 13.0) * pixel);
            canvas.rect(at - 3.0 * pixel, size + 6.0 * pixel, Color::BLACK.opacity(0.8));
            canvas.text(&text, at, 13.0 * pixel, Color::WHITE);
        }
    }
}

#[cfg(feature = "physics")]
fn draw_physics(world: &World, canvas: &mut Canvas, view: &View, fraction: f32) {
    let pixel = view.zoom.recip();
    crate::systems::physics::outline_colliders(world, view.area(), fraction, |points, color| {
        canvas.polyline(points, 1.5 * pixel, Color::hex(color));
    });
    for contact in world.contacts().filter(|contact| contact.normal != glam::Vec2::ZERO) {
        canvas.line(
            contact.point,
            contact.point + 12.0 * pixel * contact.normal,
            1.5 * pixel,
            Color::hex(0xff3040),
        );
    }
}
