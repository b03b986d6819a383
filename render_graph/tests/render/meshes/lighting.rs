//! Light on surfaces, against appendix B of the glTF specification.

use std::f32::consts::PI;

use patchlight_render::glam::{Quat, vec3};

use super::*;

const PAINT: Vec3 = vec3(0.8, 0.4, 0.2);

fn material(metallic: f32, roughness: f32) -> Material {
    Material::new(Color::linear(PAINT.x, PAINT.y, PAINT.z)).metallic(metallic).roughness(roughness)
}

/// What leaves toward `v` from a light of strength pi along `l`.
fn brdf(n: Vec3, v: Vec3, l: Vec3, metallic: f32, roughness: f32) -> Vec3 {
    let (h, a2) = ((l + v).normalize(), roughness.powi(4));
    let (nl, nv) = (n.dot(l).max(0.0), n.dot(v).abs());
    let d = a2 / (PI * (n.dot(h).powi(2) * (a2 - 1.0) + 1.0).powi(2));
    let visibility =
        0.5 / (nl * (nv * nv * (1.0 - a2) + a2).sqrt() + nv * (nl * nl * (1.0 - a2) + a2).sqrt());
    let schlick = |f0: Vec3| f0 + (1.0 - f0) * (1.0 - v.dot(h)).powi(5);
    let dielectric = (PAINT / PI).lerp(Vec3::splat(d * visibility), schlick(Vec3::splat(0.04)).x);
    PI * nl * dielectric.lerp(schlick(PAINT) * d * visibility, metallic)
}

#[track_caller]
fn assert_close(pixel: Vec2, got: Vec4, want: Vec3, share: f32) {
    assert!(
        got.truncate().abs_diff_eq(want, share * (0.3 + want.x)),
        "at {pixel}: got {got}, and wanted {want}"
    );
}

fn on_card(pixel: Vec2) -> Vec3 {
    vec3(pixel.x / 32.0 - 1.0, 1.0 - pixel.y / 32.0, 0.0)
}

#[test]
fn point_and_directional_lights_add_up_by_the_brdf() {
    let (eye, lamp, sun) = (2.0 * Vec3::Z, vec3(0.4, 0.3, 0.7), vec3(-2.0, 1.0, 2.0) / 3.0);
    let mut studio = Studio::new(Camera3d::perspective(2.0 * 0.5_f32.atan()).look_at(eye, Vec3::ZERO));
    studio.scene().add_light(Light::point(lamp, Color::linear(0.5, 1.0, 2.0)).range(1.6));
    studio.scene().add_light(Light::directional(-5.0 * sun, Color::WHITE.brightness(0.7)));
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.3), (1.0, 0.4), (0.5, 0.6)] {
        studio.scene().draw(Object::new(&card(), &material(metallic, roughness)));
        for (pixel, got) in each(&studio.shoot("view")) {
            let point = on_card(pixel);
            let lit = |l| brdf(Vec3::Z, (eye - point).normalize(), l, metallic, roughness);
            let distance = lamp.distance(point);
            let falloff = (1.0 - (distance / 1.6).powi(4)).max(0.0).powi(2) / distance.powi(2);
            let want = 0.7 * lit(sun) + vec3(0.5, 1.0, 2.0) * falloff * lit((lamp - point) / distance);
            assert_close(pixel, got, want, 0.01);
        }
    }
}

#[test]
fn a_stretched_and_mirrored_ball_is_lit_as_the_ellipsoid_that_it_is() {
    let (sun, turn) = (vec3(2.0, 1.0, 2.0) / 3.0, Quat::from_rotation_z(0.5));
    let mut studio = Studio::flat();
    studio.scene().add_light(Light::directional(-sun, Color::WHITE));
    for stretch in [vec3(1.0, 0.5, 0.7), vec3(-1.0, 0.5, 0.7), vec3(-0.6, -1.0, 0.4)] {
        studio
            .scene()
            .draw(Object::new(&Mesh::sphere(1.0), &material(0.0, 0.9)).scaled(stretch).rotated(turn));
        for (pixel, got) in each(&studio.shoot("view")) {
            let flat = (turn.inverse() * on_card(pixel) / stretch).truncate();
            if flat.length() < 0.9 {
                let normal = turn * (flat.extend((1.0 - flat.length_squared()).sqrt()) / stretch).normalize();
                assert_close(pixel, got, brdf(normal, Vec3::Z, sun, 0.0, 0.9), 0.04);
            }
        }
    }
}

#[test]
fn a_normal_map_tilts_to_its_right_and_its_top_even_on_a_mirrored_object() {
    let (sun, bytes) = (vec3(2.0, 1.0, 2.0) / 3.0, [190, 170, 230, 255]);
    let tilt = vec3(190.0, 170.0, 230.0) / 127.5 - 1.0;
    let bumpy = material(0.0, 0.8).normal_map(&MaterialMap::from_pixels(1, 1, &bytes).unwrap(), 0.5);
    let mut studio = Studio::flat();
    studio.scene().add_light(Light::directional(-sun, Color::WHITE));
    for mirror in [Vec3::ONE, vec3(-1.0, 1.0, 1.0), vec3(1.0, -1.0, 1.0)] {
        studio.scene().draw(Object::new(&card(), &bumpy).scaled(mirror));
        let want = brdf((tilt * mirror * vec3(0.5, 0.5, 1.0)).normalize(), Vec3::Z, sun, 0.0, 0.8);
        each(&studio.shoot("view")).for_each(|(pixel, got)| assert_close(pixel, got, want, 0.01));
    }
}

#[test]
fn data_maps_are_plain_numbers_and_the_emissive_one_is_srgb() {
    let map = MaterialMap::from_pixels(1, 1, &[51, 153, 102, 0]).unwrap();
    let mut studio = Studio::flat();
    studio.scene().set_ambient(Color::WHITE, Color::WHITE);
    studio.scene().draw(Object::new(&card(), &material(0.4, 0.6)));
    let ambient = studio.shoot("view").values()[0].truncate();

    let mapped = material(1.0, 1.0).metallic_roughness_map(&map).occlusion_map(&map, 0.5);
    studio
        .scene()
        .draw(Object::new(&card(), &mapped.emissive(Color::WHITE.brightness(2.0)).emissive_map(&map)));
    studio.scene().draw_light(Light::directional(Vec3::NEG_Z, Color::WHITE));
    let glow = 2.0 * Vec3::from([51, 153, 102].map(crate::scene::light));
    let want = 0.6 * ambient + glow + brdf(Vec3::Z, Vec3::Z, Vec3::Z, 0.4, 0.6);
    each(&studio.shoot("view")).for_each(|(pixel, got)| assert_close(pixel, got, want, 0.01));
}

#[test]
fn white_surfaces_vanish_in_even_light_and_a_metal_mirrors_sky_and_ground() {
    let mut studio = Studio::new(Camera3d::orthographic(1.2));
    studio.scene().set_ambient(Color::WHITE, Color::WHITE);
    for (metallic, roughness) in [(0.0, 0.1), (0.0, 1.0), (1.0, 0.1), (1.0, 1.0)] {
        let white = Material::default().metallic(metallic).roughness(roughness);
        studio.scene().draw(Object::new(&Mesh::sphere(1.0), &white));
        each(&studio.shoot("view")).for_each(|(pixel, got)| assert_close(pixel, got, Vec3::ONE, 0.005));
    }
    studio.scene().set_ambient(Color::linear(0.0, 0.0, 1.0), Color::linear(1.0, 0.0, 0.0));
    studio.scene().draw(Object::new(&Mesh::sphere(1.0), &material(1.0, 0.1)));
    let pixels = studio.shoot("view");
    assert_color(&pixels, 32, 20, [0.0, 0.0, PAINT.z, 1.0]);
    assert_color(&pixels, 32, 44, [PAINT.x, 0.0, 0.0, 1.0]);
}

#[test]
fn a_back_is_drawn_only_if_double_sided_and_is_lit_as_a_front() {
    let mut studio = Studio::flat();
    studio.scene().add_light(Light::directional(Vec3::NEG_Z, Color::WHITE));
    let front = brdf(Vec3::Z, Vec3::Z, Vec3::Z, 0.0, 1.0).extend(1.0).to_array();
    for (material, want) in [(material(0.0, 1.0), [0.0; 4]), (material(0.0, 1.0).double_sided(), front)] {
        for turn in [vec3(-1.0, 1.0, -1.0), vec3(1.0, 1.0, -1.0)] {
            studio.scene().draw(Object::new(&card(), &material).scaled(turn));
            assert_color(&studio.shoot("view"), 20, 30, want);
        }
    }
}

#[test]
fn beyond_the_limit_a_view_keeps_the_sun_and_the_nearest_lights() {
    let mut studio = Studio::flat();
    studio.scene().add(Object::new(&card(), &Material::default().roughness(1.0)));
    for (z, color) in [(1.0, Color::linear(1.0, 0.0, 0.0)), (2.0, Color::linear(0.0, 0.01, 0.0))] {
        (0..Light::LIMIT)
            .for_each(|_| _ = studio.scene().add_light(Light::point(z * Vec3::Z, color).range(1e3)));
    }
    studio.scene().add_light(Light::directional(Vec3::NEG_Z, Color::linear(0.0, 0.0, 1.0)));
    // Head on, a rough dielectric scatters 0.96 and mirrors a quarter of 0.04.
    let green = 0.97 * (Light::LIMIT - 1) as f32 * 0.01 / 4.0;
    assert_color(&studio.shoot("view"), 32, 32, [0.0, green, 0.97, 1.0]);
}
