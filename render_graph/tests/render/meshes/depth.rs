//! What covers what.

use patchlight_render::glam::{Quat, vec3};

use super::*;
use crate::scene::assert_says;

#[test]
fn depth_is_that_of_a_ray_tracer_through_either_lens() {
    let (eye, near, far) = (vec3(2.0, 3.0, 4.0), 2.0, 12.0);
    let forward = -eye.normalize();
    let right = forward.cross(Vec3::Y).normalize();
    for (camera, is_flat) in [(Camera3d::perspective(0.9), false), (Camera3d::orthographic(5.0), true)] {
        let view = SceneView::new("view", "scene").size(96, 64);
        let mut studio = Studio::with(view.camera(camera.look_at(eye, Vec3::ZERO).clip(near, far)));
        let (stretch, center) = (vec3(1.5, 0.8, -1.0), vec3(0.3, 0.4, 0.0));
        studio.scene().add(Object::new(&Mesh::sphere(1.0), &Material::default()).scaled(stretch).at(center));
        studio.scene().add(Object::new(&Mesh::plane(4.0, 3.0), &Material::default()));

        let (mut wrong, mut seen) = (0, 0);
        for (pixel, depth) in each(&studio.shoot("view.depth")) {
            let aside = (pixel.x - 48.0) / 32.0 * right + (32.0 - pixel.y) / 32.0 * right.cross(forward);
            let (origin, way) =
                if is_flat { (eye + 2.5 * aside, forward) } else { (eye, forward + 0.45_f32.tan() * aside) };
            let floor = Some(-origin.y / way.y)
                .filter(|&t| (origin + t * way).abs().cmplt(vec3(2.0, 1.0, 1.5)).all());
            let ball = ball_distance((origin - center) / stretch, way / stretch);
            let z = floor.into_iter().chain(ball).fold(far, f32::min);
            let want = (z - near) / (far - near) * if is_flat { 1.0 } else { far / z };
            wrong += usize::from((depth.x - want).abs() > 0.003);
            seen += usize::from(z < far);
        }
        // The ball's facets fall short of its outline.
        assert!(seen > 1000 && wrong < 30, "{wrong} of {seen} pixels are wrong");
    }
}

#[test]
fn blended_objects_are_sorted_and_hidden_by_solid_ones() {
    let (mut studio, card) = (Studio::flat(), card());
    let layers = [([1.0, 0.0, 0.0], 2.0), ([0.0, 0.0, 1.0], -1.0), ([0.0, 1.0, 0.0], 1.0)];
    for ([red, green, blue], z) in layers {
        let glass = Material::new(Color::linear(red, green, blue).opacity(0.5)).unlit();
        studio.scene().add(Object::new(&card, &glass).at([0.0, 0.0, z]));
    }
    studio.scene().add(Object::new(&card, &Material::new(Color::BLACK)).at([1.0, 0.0, 0.0]));
    let pixels = studio.shoot("view");
    assert_color(&pixels, 16, 32, [0.5, 0.25, 0.125, 0.875]);
    assert_color(&pixels, 48, 32, [0.5, 0.25, 0.0, 1.0]);
}

#[test]
fn a_view_that_goes_onto_another_shares_its_depth() {
    let mut studio =
        Studio::with(SceneView::new("view", "scene").camera(Camera3d::orthographic(2.0)).clear(Color::WHITE));
    let paint = |color| Object::new(&card(), &Material::new(color).unlit());
    studio.scene().add(paint(Color::BLACK).at([1.0, 0.0, 1.0]));
    let other = studio.frame.add(Scene3d::new("other"));
    studio.frame[other].add(paint(Color::linear(1.0, 0.0, 0.0)).at([0.0, 1.0, 0.0]));
    studio.frame.add(SceneView::new("more", "other").camera(Camera3d::orthographic(2.0)).onto("view"));
    let pixels = studio.shoot("more");
    assert_color(&pixels, 16, 16, [1.0, 0.0, 0.0, 1.0]);
    assert_color(&pixels, 48, 16, [0.0, 0.0, 0.0, 1.0]);
    assert_color(&pixels, 16, 48, [1.0; 4]);
}

#[test]
fn multisampling_covers_a_share_of_the_pixels_along_an_edge() {
    let mut studio =
        Studio::with(SceneView::new("view", "scene").camera(Camera3d::orthographic(2.0)).multisampled());
    studio.scene().add(Object::new(&card(), &Material::default().unlit()).at([1.0 + 1.0 / 64.0, 0.0, 0.0]));
    let pixels = studio.shoot("view");
    [0.0, 0.5, 1.0].into_iter().zip(31..).for_each(|(share, x)| assert_color(&pixels, x, 20, [share; 4]));
}

#[test]
fn nonsense_in_a_scene_spoils_nothing_else() {
    let mut studio = Studio::flat();
    let (scene, nan) = (studio.scene(), f32::NAN);
    scene.add(Object::new(&card(), &Material::default().roughness(nan).metallic(nan).tiling([nan; 2])));
    scene.add_light(Light::directional(Vec3::NEG_Z, Color::WHITE));
    let before = studio.shoot("view");
    let scene = studio.scene();
    for mesh in
        [Mesh::sphere(nan), Mesh::cube(0.0), Mesh::cone(f32::INFINITY, 1.0), Mesh::new([], []).unwrap()]
    {
        scene.add(Object::new(&mesh, &Material::default()));
    }
    let cube = Object::new(&Mesh::cube(1.0), &Material::default());
    scene.add(cube.clone().at([nan; 3]));
    scene.add(cube.clone().scaled([0.0; 3]));
    scene.add(cube.rotated(Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)));
    scene.add_light(Light::directional(Vec3::ZERO, Color::WHITE));
    scene.add_light(Light::point([nan; 3], Color::WHITE));
    scene.add_light(Light::point(Vec3::Z, Color::linear(nan, -1.0, 0.0)).range(5.0));
    scene.add_light(Light::point(Vec3::Z, Color::WHITE).range(nan));
    assert_eq!(studio.shoot("view"), before);
}

#[test]
fn mistakes_are_named() {
    let corners = [Vec3::X, Vec3::Y, Vec3::Z].map(Vertex::new);
    assert_says(Mesh::new(corners, [0, 1]), &["2 indices"]);
    assert_says(Mesh::new(corners, [0, 1, 3]), &["index 2 is 3", "3 vertices"]);
    assert_says(Mesh::new([corners[0], Vertex::new(Vec3::NAN)], []), &["vertex 1", "finite"]);
    assert_says(MaterialMap::from_pixels(2, 2, &[0; 4]), &["16 bytes"]);
    assert_says(MaterialMap::from_pixels(0, 2, &[]), &["0x2"]);

    let mut studio = Studio::new(Camera3d::perspective(60.0));
    assert_says(studio.draw(), &["`view`", "60", "radians"]);
    studio.frame[studio.view].set_camera(Camera3d::default().clip(0.0, 1.0));
    assert_says(studio.draw(), &["`view`", "near"]);
    studio.frame[studio.view].set_camera(Camera3d::default());
    let width = raw::device(&studio.renderer).limits().max_texture_dimension_2d + 1;
    let wide = MaterialMap::from_pixels(width, 1, &vec![0; 4 * width as usize]).unwrap();
    studio.scene().draw(Object::new(&card(), &Material::default().color_map(&wide)));
    assert_says(studio.draw(), &["a map", "this GPU allows"]);
    assert_eq!(studio.draw(), Ok(DrawStatus::Drawn));

    studio.frame.add(Canvas::new("canvas"));
    studio.frame.replace(SceneView::new("view", "scene").shadow("canvas")).unwrap();
    assert_says(studio.draw(), &["canvas", "ShadowMap"]);
    assert_says(
        studio.frame.replace(SceneView::new("view", "canvas")).and_then(|_| studio.draw()),
        &["a scene"],
    );
}

#[test]
fn showing_a_scene_with_no_view_is_refused() {
    let mut studio = Studio::flat();
    studio.frame.output("scene");
    assert_says(studio.draw(), &["`scene`", "a picture"]);
}
