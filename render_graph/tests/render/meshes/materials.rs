//! Maps, and the shapes that ship.

use patchlight_render::glam::{Quat, vec3};

use super::*;
use crate::scene::{light, renderer, shoot};
use crate::snapshot::assert_snapshot;

fn seen(material: Material) -> Pixels {
    let mut studio = Studio::flat();
    studio.scene().add(Object::new(&card(), &material.unlit()));
    studio.shoot("view")
}

#[test]
fn a_map_repeats_mirrors_or_clamps() {
    let map = MaterialMap::from_pixels(2, 1, &[0, 0, 0, 255, 128, 128, 128, 255]).unwrap().pixelated();
    for (wrap, stripes) in
        [(Wrap::Repeat, [0, 1, 0, 1]), (Wrap::Mirror, [0, 1, 1, 0]), (Wrap::Clamp, [0, 1, 1, 1])]
    {
        let pixels =
            seen(Material::default().color_map(&map.clone().wrap(wrap, Wrap::Repeat)).tiling([2.0, 1.0]));
        for (x, grey) in (1..).step_by(16).zip(stripes.map(|stripe| light(128 * stripe))) {
            assert_color(&pixels, x, 30, [grey, grey, grey, 1.0]);
        }
    }
}

#[test]
fn from_afar_a_map_is_the_mean_of_its_light_with_none_from_unseen_pixels() {
    let map = MaterialMap::from_pixels(3, 1, &[255, 0, 0, 255, 0, 255, 0, 0, 0, 0, 255, 255]).unwrap();
    let (far, third) = (Material::default().color_map(&map).tiling([500.0; 2]), 1.0 / 3.0);
    assert_color(&seen(far.clone()), 10, 10, [third, third, third, 1.0]);
    assert_color(&seen(far.blended()), 10, 10, [third, 0.0, third, 2.0 * third]);
}

#[test]
fn a_mask_cuts_holes_and_a_texture_can_be_the_map() {
    let texture = Texture::from_pixels(2, 1, &[255, 128, 0, 100, 255, 128, 0, 160]).unwrap().pixelated();
    let pixels = seen(Material::default().color_map(&MaterialMap::from_texture(&texture)).masked(0.5));
    assert_color(&pixels, 30, 30, [0.0; 4]);
    assert_color(&pixels, 34, 30, [1.0, light(128), 0.0, 1.0]);
}

#[test]
fn the_closed_shapes_face_out_and_hold_the_volume_of_their_formulas() {
    use std::f32::consts::PI;
    for (mesh, want) in [
        (Mesh::cuboid([1.0, 2.0, 3.0]), 6.0),
        (Mesh::sphere(2.0), 32.0 * PI / 3.0),
        (Mesh::cylinder(2.0, 3.0).faceted(), 12.0 * PI),
        (Mesh::cone(2.0, 3.0), 4.0 * PI),
        (Mesh::torus(2.0, 0.5), PI * PI),
    ] {
        let volume: f32 = mesh.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!((volume / want - 1.0).abs() < 0.02, "{mesh:?} holds {volume}, not {want}");
    }
}

#[test]
fn the_shapes_look_as_they_did() {
    let mut frame = Frame::new();
    let scene = frame.add(Scene3d::new("scene"));
    let camera = Camera3d::perspective(0.6).look_at([0.0, 4.0, 5.5], [0.0, 0.2, 0.0]);
    frame.add(ShadowMap::new("shadow", "scene").resolution(256));
    frame.add(SceneView::new("view", "scene").camera(camera).shadow("shadow").clear(Color::hex(0x203040)));
    frame.output("view");
    let scene = &mut frame[scene];
    scene.add_light(Light::directional([1.0, -1.5, 0.8], Color::WHITE));
    scene.add_light(Light::point([1.0, 0.6, 1.8], Color::hex(0xff6020).brightness(0.5)));
    scene.add(Object::new(&Mesh::plane(6.0, 4.5), &Material::new(Color::hex(0x909090))).shadowless());
    let quarters = [[255, 60, 60, 255], [60, 255, 60, 255], [60, 60, 255, 255], [255; 4]];
    let mapped = Material::default()
        .color_map(&MaterialMap::from_pixels(2, 2, quarters.as_flattened()).unwrap().pixelated());
    let gold = Material::new(Color::hex(0xffc356)).metallic(1.0).roughness(0.4);
    let objects = [
        Object::new(&Mesh::cube(1.0), &mapped).rotated(Quat::from_rotation_y(0.5)),
        Object::new(&Mesh::cylinder(0.5, 1.0), &Material::new(Color::hex(0x40a0ff))),
        Object::new(&Mesh::cone(0.5, 1.0), &Material::new(Color::hex(0xe0e040))),
        Object::new(&Mesh::sphere(0.5), &gold),
        Object::new(&Mesh::torus(0.4, 0.15), &Material::new(Color::hex(0xe04080)).roughness(0.3)),
        Object::new(&Mesh::sphere(0.5), &Material::new(Color::hex(0x80ffc0).opacity(0.5))),
    ];
    for (index, object) in objects.into_iter().enumerate() {
        scene.add(object.at(vec3(1.6 * (index % 3) as f32 - 1.6, 0.5, 1.8 * (index / 3) as f32 - 0.9)));
    }
    assert_snapshot("meshes-shapes", &shoot(&mut renderer(192, 128), &mut frame));
}
