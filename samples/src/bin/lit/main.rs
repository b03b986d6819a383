//! A shrine at dusk: lit and shadowed meshes, an orbiting camera, and wisps that carry point lights.

mod passes;
mod shrine;
mod stone;

use std::f32::consts::TAU;

use patchlight::prelude::*;
use patchlight::render::glam::{Quat, Vec3, vec3};
use patchlight::render::{Camera3d, Light, Material, Mesh, Object, Scene3d, SceneView};

const WISPS: [u32; 4] = [0x20c8ff, 0xff3c8c, 0x50ff90, 0x9060ff];

fn app() -> App {
    App::new("Lit", ()).layer("shrine", Lit::new())
}

fn main() -> Result<()> {
    app().run()
}

/// The meshes of the things that move.
struct Lit {
    ball: Mesh,
    rings: [Mesh; 3],
}

impl Lit {
    fn new() -> Self {
        Self { ball: Mesh::sphere(1.0), rings: [1.45, 1.2, 0.95].map(|radius| Mesh::torus(radius, 0.06)) }
    }

    fn draw_orrery(&self, scene: &mut Scene3d, time: f32) {
        let (heart, fire) = (vec3(0.0, 2.75 + 0.08 * time.sin(), 0.0), Color::hex(0xff9838));
        let core = Material::new(Color::BLACK).emissive(fire.brightness(9.0));
        scene.draw(Object::new(&self.ball, &core).scaled([0.42; 3]).at(heart));
        scene.draw_light(Light::point(heart, fire.brightness(7.0)).range(9.0));

        let (gold, mut turn) =
            (Material::new(Color::hex(0xffc860)).metallic(1.0).roughness(0.35), Quat::IDENTITY);
        for (ring, speed) in self.rings.iter().zip([0.3, -0.5, 0.8]) {
            turn *= Quat::from_rotation_y(speed * time + 0.5) * Quat::from_rotation_x(1.05);
            scene.draw(Object::new(ring, &gold).rotated(turn).at(heart));
        }
    }

    fn draw_wisps(&self, scene: &mut Scene3d, time: f32) {
        for (index, color) in WISPS.map(Color::hex).into_iter().enumerate() {
            let place = |time: f32| {
                let angle = 0.45 * time + TAU * index as f32 / WISPS.len() as f32;
                Quat::from_rotation_y(angle) * vec3(3.9, 1.1 + 0.3 * (3.0 * angle + time).sin(), 0.0)
            };
            scene.draw_light(Light::point(place(time), color.brightness(2.6)).range(5.0));
            let glow = Material::new(color.brightness(7.0)).unlit();
            for step in 0..7 {
                let (size, then) = (0.11 * 0.72_f32.powi(step), time - 0.13 * (step as f32).powf(0.8));
                scene.draw(Object::new(&self.ball, &glow).scaled([size; 3]).at(place(then)).shadowless());
            }
        }
    }
}

impl Layer for Lit {
    fn enter(&mut self, cx: &mut Context) -> Result<()> {
        passes::build(cx.frame);
        let scene = cx.frame.find::<Scene3d>("scene")?;
        shrine::build(&mut cx.frame[scene])
    }

    fn draw(&mut self, cx: &mut Context) -> Result<()> {
        let (scene, view) = (cx.frame.find::<Scene3d>("scene")?, cx.frame.find::<SceneView>("view")?);
        let time = cx.time.seconds();
        self.draw_orrery(&mut cx.frame[scene], time);
        self.draw_wisps(&mut cx.frame[scene], time);
        let eye = Quat::from_rotation_y(0.1 * time + 0.2) * vec3(0.0, 6.0, 16.0);
        cx.frame[view].set_camera(Camera3d::perspective(0.62).look_at(eye, 0.9 * Vec3::Y));
        Ok(())
    }
}

#[cfg(all(test, feature = "inspector"))]
#[path = "../../../tests/monkey/mod.rs"]
mod monkey;
