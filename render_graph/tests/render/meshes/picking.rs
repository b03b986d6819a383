//! Rays and ids.

use patchlight_render::glam::{Quat, vec3};

use super::*;

#[test]
fn a_ray_through_a_pixel_finds_the_object_that_was_drawn_there() {
    let mut random = fastrand::Rng::with_seed(3);
    let meshes = [Mesh::cube(1.0), Mesh::cone(0.6, 1.2), Mesh::torus(0.6, 0.2), card()];
    for camera in [Camera3d::perspective(0.8), Camera3d::orthographic(5.0)] {
        let (camera, size) = (camera.look_at([3.0, 2.0, 5.0], Vec3::ZERO).clip(1.0, 20.0), vec2(48.0, 32.0));
        let mut studio = Studio::with(SceneView::new("view", "scene").camera(camera).size(48, 32));
        let mut ids = Vec::new();
        for (number, mesh) in meshes.iter().cycle().take(16).enumerate() {
            let mut any = || vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
            let paint = Material::new(Color::linear(number as f32 + 1.0, 0.0, 0.0)).unlit();
            let stretch = any().map(|part| part + 0.5 * part.signum());
            let mut object =
                Object::new(mesh, &paint).scaled(stretch).rotated(Quat::from_scaled_axis(3.0 * any()));
            object.visible = number != 4;
            ids.push(studio.scene().add(object.at(2.0 * any())));
        }
        let (mut wrong, mut hits) = (0, 0);
        for (pixel, color) in each(&studio.shoot("view")) {
            let ray = camera.ray(pixel, size);
            let found = studio.scene().cast(ray);
            let drawn = (color.x.round() as usize).checked_sub(1).map(|number| ids[number]);
            wrong += usize::from(found.map(|(id, _)| id) != drawn);
            if let Some((_, hit)) = found {
                assert!(camera.world_to_screen(hit.point, size).unwrap().distance(pixel) < 0.01);
                assert!(hit.normal.dot(ray.direction()) <= 0.0);
                hits += 1;
            }
        }
        assert!(hits > 200 && wrong <= 4, "{wrong} of {hits} are wrong");
    }
}

#[test]
fn a_hit_tells_its_distance_normal_and_triangle() {
    let wall = Object::new(&card(), &Material::default()).scaled([2.0, 2.0, 0.0]).at([0.0, 0.0, -1.0]);
    let hit = wall.cast(Ray::new([-2.0, 1.0, 3.0], [3.0, 0.0, -4.0])).unwrap();
    assert!((hit.distance - 5.0).abs() < 1e-5 && hit.point.abs_diff_eq(vec3(1.0, 1.0, -1.0), 1e-5));
    assert_eq!((hit.normal, hit.triangle), (Vec3::Z, 1));
    for way in [Vec3::Z, Vec3::X, Vec3::ZERO, Vec3::NAN] {
        assert_eq!(wall.cast(Ray::new(Vec3::ZERO, way)), None);
    }
    assert_eq!(Camera3d::default().world_to_screen([0.0, 0.0, 6.0], [64.0; 2]), None);
}

#[test]
fn a_stale_or_foreign_id_leads_nowhere_even_once_its_place_is_taken() {
    let (mut scene, mut other) = (Scene3d::new("scene"), Scene3d::new("other"));
    let object = Object::new(&card(), &Material::default());
    let (old, foreign) = (scene.add(object.clone()), other.add(object.clone()));
    let copy = scene.clone();
    assert!(scene.remove(old).is_some());
    let new = scene.add(object);
    for id in [old, foreign] {
        assert!(scene.get(id).is_none() && scene.get_mut(id).is_none() && scene.remove(id).is_none());
    }
    assert_eq!(Vec::from_iter(scene.objects().map(|(id, _)| id)), [new]);
    assert!(copy.get(old).is_some() && copy.get(new).is_none());

    let light = scene.add_light(Light::point(Vec3::ZERO, Color::WHITE));
    assert!(scene.light_mut(light).is_some() && scene.remove_light(light).is_some());
    assert!(scene.light_mut(light).is_none());
}
