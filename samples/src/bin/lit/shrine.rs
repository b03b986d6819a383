//! All that stands still. It is added to the scene once.

use std::f32::consts::TAU;

use patchlight::prelude::*;
use patchlight::render::glam::{Quat, Vec3, vec3};
use patchlight::render::{Light, Material, Mesh, Object, Scene3d};

use crate::stone;

/// The height of each column. One that is missing leaves a gap to look through.
const COLUMNS: [f32; 12] = [0.0, 0.7, 1.7, 3.9, 3.9, 3.9, 2.6, 3.9, 3.9, 3.9, 2.2, 0.5];
const FULL_HEIGHT: f32 = 3.9;
const CIRCLE: f32 = 5.6;

pub fn build(scene: &mut Scene3d) -> Result<()> {
    scene.set_ambient(Color::linear(0.06, 0.09, 0.2), Color::linear(0.03, 0.02, 0.03));
    scene.add_light(Light::directional([0.8, -0.55, 0.3], Color::hex(0xffc898).brightness(2.4)));
    island(scene)?;
    colonnade(scene);
    altar(scene);
    Ok(())
}

fn island(scene: &mut Scene3d) -> Result<()> {
    let marble = Material::new(Color::hex(0x68687a)).roughness(0.7);
    scene.add(Object::new(&Mesh::cylinder(6.6, 0.3), &marble).at([0.0, -0.16, 0.0]));
    scene.add(Object::new(&Mesh::cylinder(7.0, 0.3), &marble).at([0.0, -0.4, 0.0]));
    scene.add(Object::new(&stone::disc(6.35)?, &stone::paving()?.tiling([0.25; 2])).shadowless());

    // All the rocks, each with a colour of its own, are one draw call.
    let (block, mut random) = (Mesh::cube(1.0), fastrand::Rng::with_seed(7));
    for index in 0..150 {
        let (turn, out) = (Quat::from_rotation_y(TAU * random.f32()), 7.0 + 4.0 * random.f32().powi(2));
        let (width, top) = (0.8 + 0.6 * random.f32(), -0.55 - 0.5 * (out - 6.4) - 0.6 * random.f32());
        let tint = Color::hex(0x3c3850).mix(Color::hex(0x6a5a66), random.f32());
        let pillar = Object::new(&block, &Material::new(tint).roughness(0.85)).scaled([width, 2.4, width]);
        scene.add(pillar.rotated(Quat::from_rotation_y(index as f32)).at(turn * vec3(out, top - 1.2, 0.0)));
    }
    Ok(())
}

fn colonnade(scene: &mut Scene3d) {
    let (drum, block) = (Mesh::cylinder(1.0, 1.0), Mesh::cube(1.0));
    let marble = Material::new(Color::hex(0xd8d0c8)).roughness(0.55);
    let bronze = Material::new(Color::hex(0xe0a060)).metallic(1.0).roughness(0.4);
    let step = TAU / COLUMNS.len() as f32;
    for (index, height) in COLUMNS.into_iter().enumerate().filter(|&(_, height)| height > 0.0) {
        let mut place = |mesh: &Mesh, material: &Material, size: [f32; 3], level: f32, aside: f32| {
            let turn = Quat::from_rotation_y(step * (index as f32 + aside));
            let center = turn * vec3(0.0, level, CIRCLE * (step * aside).cos());
            scene.add(Object::new(mesh, material).scaled(size).rotated(turn).at(center));
        };
        place(&block, &marble, [0.9, 0.22, 0.9], 0.11, 0.0);
        place(&drum, &bronze, [0.38, 0.1, 0.38], 0.27, 0.0);
        place(&drum, &marble, [0.3, height, 0.3], height / 2.0, 0.0);
        if height == FULL_HEIGHT {
            place(&drum, &bronze, [0.38, 0.1, 0.38], height - 0.05, 0.0);
            place(&block, &marble, [0.9, 0.18, 0.9], height + 0.09, 0.0);
            if COLUMNS.get(index + 1) == Some(&FULL_HEIGHT) {
                let depth = 0.4 + 0.02 * (index % 2) as f32;
                place(&block, &marble, [3.2, depth, 0.62], height + 0.18 + depth / 2.0, 0.5);
            }
        }
    }
}

fn altar(scene: &mut Scene3d) {
    let basalt = Material::new(Color::hex(0x484450)).roughness(0.3);
    for (radius, height) in [(1.7, 0.2), (1.3, 0.4), (0.55, 1.0)] {
        scene.add(Object::new(&Mesh::cylinder(radius, height), &basalt).at(height / 2.0 * Vec3::Y));
    }
    let rune = Material::new(Color::BLACK).emissive(Color::hex(0x30c0ff).brightness(5.0));
    scene.add(Object::new(&Mesh::torus(1.78, 0.03), &rune).at([0.0, 0.03, 0.0]));
    scene.add(Object::new(&Mesh::torus(0.56, 0.025), &rune).at([0.0, 0.85, 0.0]));

    let ball = Mesh::sphere(0.45);
    let offerings = [
        Material::new(Color::hex(0xc01828)).roughness(0.2),
        Material::new(Color::hex(0xf4f4f8)).metallic(1.0).roughness(0.25),
        Material::new(Color::hex(0x109888)).roughness(0.3),
        Material::new(Color::hex(0xffa070)).metallic(1.0).roughness(0.4),
        Material::new(Color::hex(0xe8e0d0)).roughness(0.9),
        Material::new(Color::hex(0x2848c8)).roughness(0.2),
        Material::new(Color::hex(0xffd060)).metallic(1.0).roughness(0.3),
    ];
    for (index, material) in offerings.iter().enumerate() {
        let turn = Quat::from_rotation_y(TAU * (index as f32 + 0.5) / offerings.len() as f32);
        scene.add(Object::new(&ball, material).at(turn * vec3(0.0, 0.45, 2.8)));
    }
}
