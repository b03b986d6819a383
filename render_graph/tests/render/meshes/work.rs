//! What is drawn, skipped, uploaded and freed.

use super::*;

/// Long enough for the renderer to keep what has stopped changing.
const SETTLING: usize = 40;

fn shaded() -> (Studio, ObjectId) {
    let camera = Camera3d::default().look_at([2.0, 3.0, 4.0], Vec3::ZERO);
    let mut studio = Studio::with(SceneView::new("view", "scene").camera(camera).shadow("shadow"));
    studio.frame.add(ShadowMap::new("shadow", "scene").resolution(64));
    studio.scene().add_light(Light::directional([1.0, -2.0, 0.0], Color::WHITE));
    let map =
        MaterialMap::from_pixels(2, 1, &[255, 0, 0, 255, 0, 255, 0, 255]).expect("these are two pixels");
    studio.scene().add(Object::new(&Mesh::plane(4.0, 4.0), &Material::default().color_map(&map)));
    let cube = studio.scene().add(Object::new(&Mesh::cube(1.0), &Material::default()).at(Vec3::Y));
    (studio, cube)
}

/// The passes that a frame takes once `change` has been made in every frame for a while.
fn steady_passes(studio: &mut Studio, mut change: impl FnMut(&mut Studio, f32)) -> u64 {
    let mut step = |studio: &mut Studio, index: usize| {
        change(studio, 0.01 * index as f32);
        studio.cost().0
    };
    (0..SETTLING).for_each(|index| _ = step(studio, index));
    let made =
        |stats: Stats| [stats.plans, stats.pipelines, stats.textures, stats.buffers, stats.bind_groups];
    let before = made(studio.renderer.stats());
    let passes = step(studio, SETTLING);
    assert_eq!(made(studio.renderer.stats()), before, "a steady frame creates nothing");
    passes
}

#[test]
fn objects_of_one_mesh_are_one_draw_and_those_out_of_sight_are_none() {
    let (mut studio, cube, cone) = (Studio::flat(), Mesh::cube(1.0 / 16.0), Mesh::cone(0.01, 0.01));
    for index in 0..1024 {
        let place = (vec2((index % 32) as f32, (index / 32) as f32) - 15.5) / 16.0;
        let paint = Material::new(Color::linear(index as f32, 0.0, 0.0)).unlit();
        studio.scene().add(Object::new(&cube, &paint).at([place.x, -place.y, 0.0]));
        studio.scene().add(Object::new(&cone, &paint).at(Vec3::NEG_Z));
    }
    for way in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, 4.0 * Vec3::Z, 700.0 * Vec3::NEG_Z] {
        studio.scene().add(Object::new(&Mesh::cube(1.0), &Material::default()).at(1.51 * way));
    }
    assert_eq!(studio.cost(), (1, 2));
    for (pixel, color) in each(&studio.shoot("view")) {
        assert_eq!(color.x, (pixel / 2.0).floor().dot(vec2(1.0, 32.0)));
    }
    studio.scene().add(Object::new(&Mesh::cube(1.0), &Material::default()).at(1.49 * Vec3::X));
    assert_eq!(studio.cost(), (1, 3));
}

#[test]
fn only_the_passes_that_can_see_a_change_are_drawn() {
    let ((mut studio, cube), ball) = (shaded(), Mesh::sphere(0.3));
    let ball = |place: Vec3| Object::new(&ball, &Material::default()).at(place);
    let orbit = |studio: &mut Studio, step| {
        studio.frame[studio.view].set_camera(Camera3d::default().look_at([step, 3.0, 4.0], Vec3::ZERO));
    };
    assert_eq!(steady_passes(&mut studio, |_, _| {}), 0);
    assert_eq!(steady_passes(&mut studio, orbit), 1);
    assert_eq!(
        steady_passes(&mut studio, |it, step| it.scene().draw_light(Light::point([step; 3], Color::WHITE))),
        1
    );
    assert_eq!(
        steady_passes(&mut studio, |it, step| it.scene().get_mut(cube).unwrap().set_position([step; 3])),
        2
    );
    assert_eq!(steady_passes(&mut studio, |it, _| it.scene().draw(ball(Vec3::X))), 0);
    assert_eq!(
        steady_passes(&mut studio, |it, step| it.scene().draw(ball(step + 99.0 * Vec3::X).shadowless())),
        0
    );
}

#[test]
fn random_changes_give_the_pixels_of_a_renderer_that_skips_nothing() {
    let ((mut studio, cube), mut random) = (shaded(), fastrand::Rng::with_seed(5));
    let (mut plain, meshes) = (crate::scene::renderer(SIDE, SIDE), [Mesh::cube(1.0), Mesh::cone(0.5, 1.0)]);
    for step in 0..150 {
        let (any, mesh) = (random.f32(), &meshes[random.usize(..2)]);
        let (scene, color) = (&mut studio.frame[studio.scene], Color::hsv(360.0 * any, 1.0, 1.0));
        match random.usize(..24) {
            0 => scene.get_mut(cube).unwrap().mesh = mesh.clone(),
            1 => scene.get_mut(cube).unwrap().material = Material::new(color),
            2 => scene.get_mut(cube).unwrap().casts_shadow ^= true,
            3 => scene.draw(Object::new(mesh, &Material::default()).at([any; 3])),
            4 => scene.draw_light(Light::point(Vec3::ONE, color)),
            5 => scene.set_ambient(color, color),
            6 => studio.frame[studio.view].set_clear(color),
            7 => {
                studio.frame[studio.view].set_camera(Camera3d::default().look_at([any, 3.0, 4.0], Vec3::ZERO))
            }
            _ => {}
        }
        // It also forgets all that it has sent.
        plain.reset();
        let want = crate::scene::shoot(&mut plain, &mut studio.frame.clone());
        assert!(
            crate::scene::shoot(&mut studio.renderer, &mut studio.frame).rgba() == want.rgba(),
            "at {step}"
        );
    }
}

#[test]
fn what_is_drawn_for_a_frame_is_gone_in_the_next() {
    let mut studio = Studio::flat();
    studio.scene().draw(Object::new(&card(), &Material::default().unlit()));
    assert_color(&studio.shoot("view"), 5, 5, [1.0; 4]);
    assert_color(&studio.shoot("view"), 5, 5, [0.0; 4]);
}

#[test]
fn a_mesh_is_uploaded_once_for_all_views_and_plans() {
    let (mut studio, _) = shaded();
    studio.frame.add(SceneView::new("map", "scene").shadow("shadow").scale(0.5));
    studio.frame.add(Composite::new("both").layer("view").layer("map"));
    studio.frame.output("both");
    studio.cost();
    let buffers_for = |studio: &mut Studio, side| {
        let before = studio.renderer.stats().buffers;
        studio.renderer.resize(side, side).unwrap();
        studio.cost();
        studio.renderer.stats().buffers - before
    };
    assert_eq!(buffers_for(&mut studio, 32), 0, "a new plan keeps the pages of uniforms");
    studio.scene().add(Object::new(&Mesh::sphere(1.0), &Material::default()));
    assert_eq!(buffers_for(&mut studio, 32), 2, "vertices and indices");
}

#[test]
fn meshes_and_maps_are_freed_with_their_last_clone() {
    const MIB: u64 = 1 << 20;
    let (mut studio, _) = shaded();
    let mut used = |object: Option<Object>| {
        object.into_iter().for_each(|object| studio.scene().draw(object));
        (0..3).for_each(|_| drop(studio.shoot("view")));
        raw::device(&studio.renderer).generate_allocator_report().map(|report| report.total_allocated_bytes)
    };
    // GL does not tell.
    let Some(before) = used(None) else { return };
    let mesh = Mesh::new(vec![Vertex::new(Vec3::ZERO); 1 << 16], [0, 1, 2]).unwrap();
    let map = MaterialMap::from_pixels(1024, 1024, &vec![0; 4 << 20]).unwrap();
    assert!(used(Some(Object::new(&mesh, &Material::default().color_map(&map)))).unwrap() > before + 9 * MIB);
    drop((mesh, map));
    assert!(used(None).unwrap() < before + MIB);
}

#[test]
fn a_lost_device_gets_its_meshes_and_maps_again() {
    let (mut studio, _) = shaded();
    let before = studio.shoot("view");
    assert!(each(&before).any(|(_, color)| color.x > color.y + 0.3));
    studio.frame[studio.view].set_clear(Color::WHITE);
    assert_ne!(studio.shoot("view"), before);
    raw::device(&studio.renderer).destroy();
    studio.frame[studio.view].set_clear(Color::TRANSPARENT);
    assert_eq!(studio.shoot("view"), before);
    assert_eq!(studio.renderer.stats().recoveries, 1);
}
