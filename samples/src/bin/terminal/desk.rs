//! The desk, and the terminal on it.

use std::f32::consts::FRAC_PI_2;

use patchlight::render::glam::{Mat4, Quat, vec3};
use patchlight::render::*;

use crate::program::PHOSPHOR;
use crate::slab::slab;

/// Returns the glass of the terminal.
pub fn build(scene: &mut Scene3d) -> Result<Object> {
    let place = Mat4::from_rotation_translation(Quat::from_rotation_y(0.34), vec3(-0.62, 0.8, 0.0));
    let paint = |color, roughness| Material::new(Color::hex(color)).roughness(roughness);
    let (shell, dark) = (paint(0xa9a596, 0.45), paint(0x17181c, 0.5));
    let mut add = |object: Object| scene.add(object.transformed(place));

    add(Object::new(&slab([2.3, 0.08, 1.8], 0.02)?, &paint(0x3d4654, 0.4)).at([-0.3, -0.04, 0.15]));
    add(Object::new(&slab([0.7, 0.1, 0.5], 0.03)?, &dark).at([0.0, 0.04, -0.25]));
    add(Object::new(&slab([1.4, 1.14, 0.7], 0.06)?, &shell).at([0.0, 0.65, -0.3]));
    add(Object::new(&slab([1.27, 0.97, 0.08], 0.035)?, &dark).at([0.0, 0.68, 0.02]));
    let lamp = Material::new(Color::hex(0x60ff90).brightness(4.0)).unlit();
    add(Object::new(&Mesh::sphere(0.011), &lamp).at([0.57, 0.16, 0.05]));
    let vent = Mesh::cuboid([0.012, 0.035, 0.004]);
    (0..12)
        .for_each(|index| _ = add(Object::new(&vent, &dark).at([0.025 * index as f32 - 0.58, 0.16, 0.05])));

    add(Object::new(&slab([1.06, 0.05, 0.36], 0.02)?, &shell).at([0.0, 0.02, 0.42]));
    let (key, caps) = (slab([0.058, 0.04, 0.058], 0.01)?, [paint(0x34363d, 0.5), paint(0xc8602c, 0.5)]);
    for (row, column) in (0..4).flat_map(|row| (0..14).map(move |column| (row, column))) {
        let at = vec3(0.07 * (column as f32 - 6.5), 0.058 - 0.004 * row as f32, 0.315 + 0.07 * row as f32);
        add(Object::new(&key, &caps[usize::from([(0, 0), (2, 13)].contains(&(row, column)))]).at(at));
    }

    let picture = MaterialMap::target("tube");
    let glass = paint(0x050505, 0.25).emissive(Color::WHITE.brightness(1.3)).emissive_map(&picture);
    let upright = Object::new(&Mesh::plane(1.22, 0.915), &glass).rotated(Quat::from_rotation_x(FRAC_PI_2));
    let glass = upright.at([0.0, 0.68, 0.062]).transformed(place);
    scene.add(glass.clone());

    // A surface that glows lights nothing, so a lamp stands in for it, just behind the glass.
    let spill = place.transform_point3(vec3(0.0, 0.6, 0.06));
    scene.add_light(Light::point(spill, Color::hex(PHOSPHOR).brightness(0.12)).range(1.5));
    Ok(glass)
}
