//! Corners, gradients and shadows.

use glam::{Vec2, Vec3, vec2, vec3};

use super::*;

const SIDE: u32 = 64;

fn pixels(draw: impl FnOnce(&mut Canvas)) -> Pixels {
    let mut renderer = renderer(SIDE, SIDE);
    paint_with(&mut renderer, Canvas::new("world"), draw);
    renderer.read_pixels("world").expect("it was drawn")
}

fn places() -> impl Iterator<Item = (u32, u32, Vec2)> {
    (0..SIDE).flat_map(|x| (0..SIDE).map(move |y| (x, y, vec2(x as f32, y as f32) + 0.5)))
}

/// Whether a point lies in the box from `least` to `most`, less what each corner's circle cuts off.
fn is_inside(point: Vec2, least: Vec2, most: Vec2, radii: [f32; 4]) -> bool {
    let corners = [least, vec2(most.x, least.y), most, vec2(least.x, most.y)];
    let is_cut = corners.into_iter().zip(radii).any(|(corner, radius)| {
        let inwards = (point - corner).abs();
        inwards.max_element() < radius && inwards.distance(Vec2::splat(radius)) > radius
    });
    point.cmpge(least).all() && point.cmple(most).all() && !is_cut
}

/// The share of a pixel's 16 by 16 samples that lie inside.
fn share(middle: Vec2, inside: impl Fn(Vec2) -> bool) -> f32 {
    let samples =
        (0..256).map(|index| middle + (vec2((index % 16) as f32, (index / 16) as f32) - 7.5) / 16.0);
    samples.filter(|&sample| inside(sample)).count() as f32 / 256.0
}

#[test]
fn each_corner_has_its_own_radius_on_a_box_an_outline_and_a_sprite() {
    let (least, size, radii) = (vec2(6.5, 10.25), vec2(50.0, 42.0), [20.0, 0.0, 6.0, 12.0]);
    let outer = |point| is_inside(point, least, least + size, radii);
    let hole = |point| is_inside(point, least + 4.0, least + size - 4.0, radii.map(|radius| radius - 4.0));
    let white = flat(2, [255; 4]);
    let drawn = [
        pixels(|it| _ = it.rect(least, size, Color::WHITE).corners(radii)),
        pixels(|it| _ = it.sprite(&white, least).origin([0.0; 2]).corners(radii).size(size).flip_x(true)),
        pixels(|it| _ = it.rect(least, size, Color::WHITE).outline(4.0).corners(radii)),
    ];
    for (case, drawn) in drawn.iter().enumerate() {
        for (x, y, middle) in places() {
            let want = share(middle, |point| outer(point) && !(case == 2 && hole(point)));
            let got = drawn.get(x, y).unwrap().w;
            assert!((got - want).abs() < 0.08, "case {case} at {x},{y}: got {got}, and wanted {want}");
        }
    }
}

#[test]
fn a_blurred_box_is_the_box_under_a_gaussian_of_half_the_radius() {
    let (least, size) = (vec2(14.0, 18.0), vec2(36.0, 28.0));
    for (radii, blur) in [([0.0; 4], 8.0), ([14.0; 4], 3.0), ([14.0, 0.0, 4.0, 9.0], 8.0), ([14.0; 4], 30.0)]
    {
        let drawn = pixels(|it| _ = it.rect(least, size, Color::WHITE).blurred(blur).corners(radii));
        let covered =
            places().map(|(.., at)| (at, share(at, |point| is_inside(point, least, least + size, radii))));
        let covered: Vec<_> = covered.filter(|(_, share)| *share > 0.0).collect();
        let variance = blur * blur / 4.0;
        for (x, y, middle) in places() {
            let weigh =
                |&(at, share): &(Vec2, f32)| share * (-middle.distance_squared(at) / 2.0 / variance).exp();
            let want = covered.iter().map(weigh).sum::<f32>() / (2.0 * PI * variance);
            let got = drawn.get(x, y).unwrap().w;
            assert!((got - want).abs() < 0.012, "{radii:?}, {blur} at {x},{y}: got {got}, and wanted {want}");
        }
    }
}

#[test]
fn a_gradient_of_greys_is_even_in_the_cube_root_of_light() {
    type Case<'a> = (&'a dyn Fn(&mut Canvas), fn(Vec2) -> f32);
    let (black, white, whole) = (Color::BLACK, Color::WHITE, [64.0; 2]);
    let cases: [Case<'_>; 4] = [
        (&|it| _ = it.rect([0.0; 2], whole, black).gradient(white, [0.0, 3.0]), |at| at.y / 64.0),
        (&|it| _ = it.rect([0.0; 2], whole, black).gradient(white, [-1.0, 1.0]), |at| {
            (64.0 - at.x + at.y) / 128.0
        }),
        (&|it| _ = it.rect([0.0, -32.0], [64.0, 128.0], black).radial(white), |at| {
            ((at - 32.0) / vec2(32.0, 64.0)).length().min(1.0)
        }),
        (
            &|it| _ = it.triangle([0.0, -99.0], [200.0, 32.0], [0.0, 199.0], black).gradient(white, Vec2::X),
            |at| at.x / 200.0,
        ),
    ];
    for (case, (draw, share)) in cases.into_iter().enumerate() {
        let drawn = pixels(draw);
        for (x, y, middle) in places() {
            let (got, want) = (drawn.get(x, y).unwrap().y, share(middle).powi(3));
            assert!(
                (got - want).abs() < 0.0004 + 0.006 * want.sqrt(),
                "{case} at {x},{y}: {got}, not {want}"
            );
        }
    }
}

#[test]
fn a_gradient_mixes_hues_in_oklab_and_fades_out_without_darkening() {
    let (red, blue) = (Color::hex(0xff0000), Color::hex(0x0000ff));
    let drawn = pixels(|canvas| {
        canvas.rect([0.0, 0.0], [63.0, 8.0], red).gradient(blue, Vec2::X);
        canvas.rect([0.0, 8.0], [63.0, 8.0], red).gradient(Color::TRANSPARENT, Vec2::X);
    });
    // CSS gives color-mix(in oklab, red, blue) as #8c53a2.
    let want = Vec3::from([0x8c, 0x53, 0xa2].map(light));
    assert!(drawn.get(31, 4).unwrap().truncate().abs_diff_eq(want, 0.007));
    assert!(drawn.get(31, 12).unwrap().abs_diff_eq(vec3(0.5, 0.0, 0.0).extend(0.5), 0.007));
}

#[test]
fn a_gradient_over_two_levels_has_no_bands() {
    let (from, to) = (Color::hex(0x202020), Color::hex(0x222222));
    let picture = paint(SIDE, |it| _ = it.rect([0.0; 2], [64.0; 2], from).gradient(to, Vec2::X));
    for x in 0..SIDE {
        let mean = (0..SIDE).map(|y| f32::from(picture.pixel(x, y).unwrap()[1])).sum::<f32>() / 64.0;
        assert!((mean - 32.0 - (x as f32 + 0.5) / 32.0).abs() < 0.15, "column {x} has {mean}");
    }
}

#[test]
fn an_area_shows_just_what_lies_behind_it_in_a_target_of_any_size() {
    let mut scene = Scene::new(Canvas::new("world").reads("ramp"), SIDE, SIDE);
    scene.frame.add(shader("ramp", "return vec4f(pixel.uv, 0.0, 1.0);").size(7, 5));
    let (corner, size) = (vec2(10.0, 20.0), vec2(33.0, 21.0));
    scene.canvas().sprite_of("ramp", corner + size / 2.0, size).area(corner / 64.0, size / 64.0);
    let picture = scene.shoot();
    for (x, y) in [(10, 20), (42, 20), (25, 31), (42, 40)] {
        assert_pixel(&picture, x, y, [(x as f32 + 0.5) / 64.0, (y as f32 + 0.5) / 64.0, 0.0, 1.0]);
    }
}

#[test]
fn an_area_is_a_share_of_the_region_and_sets_the_size() {
    let (texture, half) = (quarters().pixelated(), [0.5, 1.0]);
    let picture = paint(8, |canvas| {
        canvas.sprite(&texture, [2.0, 2.0]).scale(4.0).area([0.5, 0.0], half).region([0.0, 0.0], [2.0, 1.0]);
        canvas.sprite(&texture, [6.0, 6.0]).scale(4.0).region([0.0, 1.0], [2.0, 1.0]).area([0.0; 2], half);
    });
    assert_pixel(&picture, 0, 0, GREEN);
    assert_pixel(&picture, 7, 7, BLUE);
    assert_eq!(area(&picture), 32.0);
}

#[test]
fn nonsense_leaves_a_plain_box() {
    for bad in [f32::NAN, -3.0, f32::NEG_INFINITY] {
        let white = Color::WHITE;
        let picture = paint(8, |canvas| {
            canvas
                .rect([0.0; 2], [4.0; 2], white)
                .corners([bad, 0.0, bad, bad])
                .blurred(bad)
                .gradient(white, [bad, 0.0]);
            canvas.sprite(&quarters(), [6.0; 2]).corners([bad; 4]);
            canvas.sprite(&quarters(), [6.0, 2.0]).area([f32::NAN; 2], [bad; 2]);
        });
        assert_eq!(area(&picture), 20.0);
    }
}

#[test]
fn a_painted_card_looks_right_in_one_draw_at_a_fractional_scale() {
    let mut scene = Scene::new(Canvas::new("world").clear(Color::hex(0xdde2ea)), 200, 150);
    scene.renderer.set_scale_factor(1.25);
    let (canvas, radii) = (scene.canvas(), [24.0, 6.0, 24.0, 6.0]);
    canvas.rect([16.0, 20.0], [128.0, 84.0], Color::BLACK.opacity(0.7)).corners(radii).blurred(12.0);
    canvas
        .rect([16.0, 14.0], [128.0, 84.0], Color::hex(0x3050e0))
        .corners(radii)
        .gradient(Color::hex(0xff7060), [1.0, 1.0]);
    canvas
        .rect([16.0, 14.0], [128.0, 84.0], Color::WHITE)
        .corners(radii)
        .outline(2.0)
        .gradient(Color::TRANSPARENT, Vec2::Y);
    canvas.circle([48.0, 56.0], 22.0, Color::WHITE).radial(Color::hex(0xffaa00));
    canvas.sprite(&quarters(), [106.0, 56.0]).scale(20.0).corners([12.0, 12.0, 12.0, 0.0]).rotation(0.2);
    assert_eq!(scene.draw().draws, 1);
    assert_snapshot("canvas_paint", &scene.renderer.screenshot().unwrap());
}
