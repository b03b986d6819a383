//! The reactor as it is seen, and the hall that it stands in.

use std::f32::consts::TAU;

use patchlight::render::glam::{Quat, Vec3, vec3};
use patchlight::render::*;

use crate::reactor::Reactor;
use crate::slab::slab;

const HEART: Vec3 = vec3(1.5, 1.35, -3.4);

/// The meshes of the things that change.
pub struct Hall {
    ball: Mesh,
    rings: [Mesh; 3],
    halo: Mesh,
}

impl Hall {
    /// Adds what never changes.
    pub fn build(scene: &mut Scene3d) -> Result<Self> {
        let paint = |color| Material::new(Color::hex(color)).roughness(0.45).metallic(0.2);
        let tile = slab([0.98, 0.1, 0.98], 0.02)?;
        for (x, z) in (-6..7).flat_map(|x| (-8..2).map(move |z| (x, z))) {
            scene.add(Object::new(&tile, &paint(0x3a404c)).at([x as f32, -0.05, z as f32]).shadowless());
        }
        let (panel, rib) = (slab([1.3, 6.0, 0.1], 0.03)?, slab([0.25, 6.0, 0.4], 0.04)?);
        for (mesh, radius, shift, color) in [(&panel, 4.65, 0.5, 0x3c4454), (&rib, 4.5, 0.0, 0x555e70)] {
            for (at, turn) in around(radius, shift) {
                scene.add(Object::new(mesh, &paint(color)).rotated(turn).at(at.with_y(3.0)).shadowless());
            }
        }
        let discs =
            [(1.25, 0.16, 0.08), (1.0, 0.16, 0.24), (0.7, 0.1, 0.36), (0.7, 0.1, 2.34), (1.0, 2.0, 3.38)];
        for (radius, thickness, height) in discs {
            scene.add(
                Object::new(&Mesh::cylinder(radius, thickness), &paint(0x666e80)).at(HEART.with_y(height)),
            );
        }
        Ok(Self {
            ball: Mesh::sphere(1.0),
            rings: [0.78, 0.65, 0.52].map(|radius| Mesh::torus(radius, 0.03)),
            halo: Mesh::torus(0.8, 0.015),
        })
    }

    pub fn draw(&self, reactor: &Reactor, scene: &mut Scene3d) {
        let (light, size) = (reactor.color.brightness(0.05 + reactor.output), 0.12 + 0.22 * reactor.output);
        let glow = |brightness| Material::new(light.brightness(brightness)).unlit();
        scene.draw(Object::new(&self.ball, &glow(22.0)).scaled([size; 3]).at(HEART).shadowless());
        scene.draw_light(Light::point(HEART, light.brightness(12.0)).range(14.0));
        for height in [0.35, 2.35] {
            scene.draw(Object::new(&self.halo, &glow(7.0)).at(HEART.with_y(height)));
        }

        let (steel, mut turn) =
            (Material::new(Color::hex(0xd8dce4)).metallic(0.7).roughness(0.4), Quat::IDENTITY);
        for (ring, speed) in self.rings.iter().zip([0.5, -0.4, 0.7]) {
            turn *= Quat::from_rotation_y(speed * reactor.angle) * Quat::from_rotation_x(1.1);
            scene.draw(Object::new(ring, &steel).rotated(turn).at(HEART));
        }

        if reactor.lamps_shine {
            let lamp = Color::hex(0xffe2b8);
            scene.draw_light(Light::directional([-1.6, -3.0, -1.4], lamp.brightness(0.55)));
        }
    }
}

/// Places on the far side of a circle around the reactor, each with the turn that faces it.
fn around(radius: f32, shift: f32) -> impl Iterator<Item = (Vec3, Quat)> {
    (-6..9).map(move |step| {
        let turn = Quat::from_rotation_y((step as f32 + shift) * TAU / 24.0);
        (HEART + turn * vec3(0.0, 0.0, -radius), turn)
    })
}
