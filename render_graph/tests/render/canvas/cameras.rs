use glam::{Vec2, vec2};

use super::*;

#[test]
fn a_camera_shows_a_point_where_it_says_and_finds_it_again() {
    let camera = Camera2d::new([100.0, 50.0], [16.0, 32.0]).corner([16.0, 0.0]).zoom(2.0).rotation(FRAC_PI_2);
    // Turned clockwise, the camera has what is to its right above it.
    let (point, place) = (vec2(104.0, 51.0), vec2(26.0, 8.0));
    assert!(camera.world_to_screen(point).abs_diff_eq(place, 1e-4));
    assert!(camera.screen_to_world(place).abs_diff_eq(point, 1e-4));
    assert!(camera.contains(place) && !camera.contains([15.0, 8.0]));
    let picture = paint(32, |canvas| {
        canvas.set_camera(camera);
        canvas.rect(point - 0.5, [1.0, 1.0], Color::WHITE);
    });
    assert_pixel(&picture, 25, 7, [1.0; 4]);
    assert_pixel(&picture, 26, 8, [1.0; 4]);
    assert_eq!(area(&picture), 4.0);
}

#[test]
fn cameras_share_a_world_and_the_screen_lies_over_them() {
    let mut scene = Scene::new(Canvas::new("world"), 8, 2);
    let left = Camera2d::new([100.0, 0.0], [4.0, 2.0]);
    let canvas = scene.canvas();
    canvas.set_cameras([left, left.corner([4.0, 0.0]).rotation(PI).clear(Color::hex(0x0000ff))]);
    canvas.on_screen(|canvas| _ = canvas.rect([3.0, 1.0], [2.0, 1.0], Color::WHITE));
    canvas.rect([100.0, -9.0], [50.0, 18.0], Color::hex(0xff0000));
    canvas.seen_by([1], |canvas| _ = canvas.rect([98.0, -9.0], [1.0, 18.0], Color::hex(0x00ff00)));
    let picture = scene.shoot();
    for (x, want) in (0..).zip([NOTHING, NOTHING, RED, RED, RED, RED, BLUE, GREEN]) {
        assert_pixel(&picture, x, 0, want);
        assert_pixel(&picture, x, 1, if (3..5).contains(&x) { [1.0; 4] } else { want });
    }
}

#[test]
fn clips_nest_and_those_outside_the_target_are_harmless() {
    let fill = |canvas: &mut Canvas| _ = canvas.rect([-99.0, -99.0], [999.0, 999.0], Color::WHITE);
    let mut renderer = renderer(16, 16);
    let mut covered =
        |draw: &dyn Fn(&mut Canvas)| area(&paint_with(&mut renderer, Canvas::new("world"), draw));
    assert_eq!(
        covered(&|it| it.clipped([2.0, 2.0], [8.0, 8.0], |it| it.clipped([7.0, -5.0], [50.0, 11.0], fill))),
        12.0
    );
    assert_eq!(
        covered(&|it| it.clipped([2.0, 2.0], [2.0, 2.0], |it| it.clipped([9.0, 9.0], [2.0, 2.0], fill))),
        0.0
    );
    assert_eq!(covered(&|it| it.clipped([12.0, -4.0], [1e30, 6.0], fill)), 8.0);
    assert_eq!(covered(&|it| it.clipped([12.0, 0.0], [f32::INFINITY; 2], fill)), 64.0);
    for outside in [[16.0, 0.0], [-50.0, -50.0], [1e20, 0.0], [f32::NAN, 0.0]] {
        let got = covered(&|it| {
            it.clipped(outside, [8.0, 8.0], fill);
            it.rect([0.0, 0.0], [1.0, 1.0], Color::WHITE);
        });
        assert_eq!(got, 1.0);
    }
}

#[test]
fn a_clip_turns_with_the_camera() {
    let picture = paint(64, |canvas| {
        canvas.set_camera(Camera2d::new([0.0, 0.0], [64.0, 64.0]).rotation(0.6));
        canvas.clipped([-20.0, -10.0], [40.0, 20.0], |it| _ = it.circle([0.0, 0.0], 99.0, Color::WHITE));
    });
    assert!((area(&picture) - 800.0).abs() < 8.0, "{}", area(&picture));
}

#[test]
fn pixel_perfect_art_is_enlarged_by_a_whole_factor_and_snapped() {
    let mut scene = Scene::new(Canvas::new("world").view([4.0, 4.0]).pixel_perfect(), 14, 14);
    scene.canvas().set_camera(Camera2d::new([2.3, 1.8], [4.0, 4.0]));
    scene.canvas().sprite(&quarters(), [2.4, 1.7]);
    assert_eq!(scene.canvas().window_to_screen([2.0, 5.0], [7.0, 7.0], 2.0), Vec2::new(1.0, 3.0));
    let picture = scene.shoot();
    assert_eq!(area(&picture), 36.0);
    for (x, y) in (0..6).flat_map(|x| (0..6).map(move |y| (x, y))) {
        assert_pixel(
            &picture,
            4 + x,
            4 + y,
            [[RED, GREEN], [BLUE, [1.0; 4]]][y as usize / 3][x as usize / 3],
        );
    }
}
