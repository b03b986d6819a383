//! Shadows, against the geometry that casts them.

use patchlight_render::glam::vec3;

use super::*;
use crate::scene::assert_says;

/// Looks straight down on a floor from -4 to 4.
fn yard(map: ShadowMap, sun: Vec3) -> Studio {
    let camera = Camera3d::orthographic(8.0).look_at(20.0 * Vec3::Y, Vec3::ZERO);
    let mut studio = Studio::with(SceneView::new("view", "scene").camera(camera).shadow("shadow"));
    studio.frame.add(map);
    studio.scene().add_light(Light::directional(-sun, Color::WHITE));
    studio
}

fn map(texels: u32) -> ShadowMap {
    ShadowMap::new("shadow", "scene").resolution(texels)
}

fn matt(mesh: &Mesh) -> Object {
    Object::new(mesh, &Material::default().roughness(1.0))
}

/// For each pixel: the point of the floor under it, and its light with the shadow map on and off.
fn on_and_off(studio: &mut Studio) -> Vec<(Vec3, f32, f32)> {
    let on = studio.shoot("view");
    studio.frame.set_enabled("shadow", false).expect("the yard has a shadow map");
    let off = studio.shoot("view");
    let under = |pixel: Vec2| vec3(pixel.x / 8.0 - 4.0, 0.0, pixel.y / 8.0 - 4.0);
    each(&on).zip(off.values()).map(|((pixel, on), off)| (under(pixel), on.x, off.x)).collect()
}

#[test]
fn a_ball_shades_just_the_floor_that_it_hides_from_the_sun() {
    let center = vec3(1.5, 1.6, -1.0);
    let cases = [
        (vec3(1.0, 1.0, -0.5), map(512), true),
        (vec3(0.3, 1.0, -1.0), map(256), false),
        (vec3(2.0, 0.9, -1.0), map(512).area(Vec3::ZERO, 5.0), true),
    ];
    for (sun, map, floor_casts) in cases {
        let mut studio = yard(map, sun);
        let mut floor = matt(&Mesh::plane(8.0, 8.0));
        floor.casts_shadow = floor_casts;
        studio.scene().add(floor);
        studio.scene().add(matt(&Mesh::sphere(1.0)).at(center));
        let mut dark = 0;
        for (point, on, off) in on_and_off(&mut studio) {
            let miss = (center - point).reject_from(sun).length();
            if (center - point).with_y(0.0).length() > 1.05 && (miss - 1.0).abs() > 0.1 {
                assert!(
                    off > 0.3 && (on - if miss < 1.0 { 0.0 } else { off }).abs() < 0.01,
                    "{on} at {point}"
                );
                dark += usize::from(miss < 1.0);
            }
        }
        assert!(dark > 150, "only {dark} pixels are in the shadow");
    }
}

#[test]
fn a_surface_does_not_shade_itself_at_any_angle() {
    for (mesh, height) in [0.05, 0.3, 1.0, 1e6]
        .map(|height| (Mesh::plane(8.0, 8.0), height))
        .into_iter()
        .chain([(Mesh::sphere(3.9), 0.7)])
    {
        let mut studio = yard(map(256), vec3(1.0, height, 0.6));
        studio.scene().add(matt(&mesh));
        let pixels = on_and_off(&mut studio);
        assert!(pixels.iter().filter(|pixel| pixel.2 > 0.03).count() > 1500);
        pixels
            .iter()
            .for_each(|(point, on, off)| assert!((on - off).abs() < 0.01, "{on} for {off} at {point}"));
    }
}

#[test]
fn edges_are_soft_and_stay_still_while_the_area_moves() {
    let mut studio = yard(map(64), vec3(1.0, 1.0, 0.3));
    let handle = studio.frame.find::<ShadowMap>("shadow").unwrap();
    studio.scene().add(matt(&Mesh::plane(8.0, 8.0)).shadowless());
    studio.scene().add(matt(&Mesh::cube(1.5)).at([1.0, 2.0, 0.0]));
    let [first, rest @ ..] = [0.0, 0.07, 0.31, 1.13].map(|step| {
        studio.frame[handle].set_area([step, 0.0, -step], 6.0);
        studio.shoot("view")
    });
    assert!(each(&first).filter(|(_, color)| (0.1..0.55).contains(&color.x)).count() > 30);
    for other in rest {
        assert!(first.values().iter().zip(other.values()).all(|(a, b)| a.abs_diff_eq(*b, 0.02)));
    }
    studio.frame[handle].set_area(Vec3::ZERO, 0.0);
    assert_says(studio.draw(), &["`shadow`", "radius"]);
}

#[test]
fn light_passes_holes_glass_and_the_shadowless_but_not_what_is_out_of_sight() {
    let half = MaterialMap::from_pixels(2, 1, &[0, 0, 0, 0, 0, 0, 0, 255]).unwrap().pixelated();
    let roof = |material: Material| Object::new(&Mesh::plane(20.0, 20.0), &material).at(30.0 * Vec3::Y);
    for (roof, lit) in [
        (roof(Material::default()), [false, false]),
        (roof(Material::default().color_map(&half).masked(0.5)), [true, false]),
        (roof(Material::default().blended()), [true, true]),
        (roof(Material::default()).shadowless(), [true, true]),
    ] {
        let mut studio = yard(map(64), Vec3::Y);
        studio.scene().add(matt(&Mesh::plane(8.0, 8.0)));
        studio.scene().add(roof);
        let pixels = studio.shoot("view");
        assert_eq!([10, 54].map(|x| pixels.get(x, 32).unwrap().x > 0.5), lit);
    }
}
