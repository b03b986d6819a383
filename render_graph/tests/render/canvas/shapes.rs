use glam::Vec2;

use super::*;

#[test]
fn polygons_and_polylines_have_the_area_of_their_formulas() {
    let (white, faint) = (Color::WHITE, Color::WHITE.opacity(0.4));
    let ell = [[8.0, 8.0], [8.0, 48.5], [48.0, 48.5], [48.0, 30.0], [20.0, 30.0], [20.0, 8.0]];
    let ring = |steps: u32| {
        (0..=steps)
            .map(move |step| 32.0 + 20.0 * Vec2::from_angle((step % steps) as f32 * 2.0 * PI / steps as f32))
    };
    type Draw<'a> = &'a dyn Fn(&mut Canvas);
    let cases: [(Draw<'_>, f32); 6] = [
        (&|it| _ = it.triangle([4.0, 5.0], [54.0, 5.0], [20.3, 45.0], white), 50.0 * 40.0 / 2.0),
        (&|it| _ = it.polygon(ell, white).rotation(0.3), 40.0 * 18.5 + 12.0 * 22.0),
        // Its inner circle has a radius of 10, and that of the hole 7.
        (
            &|it| _ = it.triangle([9.0, 9.0], [39.0, 9.0], [9.0, 49.0], white).outline(3.0),
            600.0 * (1.0 - 0.49),
        ),
        (
            &|it| _ = it.polyline([[10.0, 10.0], [40.0, 10.0], [40.0, 10.0], [40.0, 40.0]], 10.0, faint),
            0.4 * (575.0 + 1.25 * PI * 25.0),
        ),
        (&|it| _ = it.polyline(ring(200), 8.0, faint), 0.4 * 2.0 * PI * 20.0 * 8.0),
        (&|it| _ = it.polyline(ring(6), 0.5, white), 120.0 * 0.5),
    ];
    let mut renderer = renderer(64, 64);
    for (draw, want) in cases {
        let got = area(&paint_with(&mut renderer, Canvas::new("world"), draw));
        assert!((got / want - 1.0).abs() < 0.02, "got {got}, and wanted {want}");
    }
}

#[test]
fn shapes_sprites_and_text_together_look_right_in_one_draw() {
    let mut scene = Scene::new(Canvas::new("world").clear(Color::hex(0x182030)), 128, 128);
    let canvas = scene.canvas();
    let star =
        (0..10).map(|step| 32.0 + [28.0, 12.0][step % 2] * Vec2::from_angle((step as f32 - 2.5) * PI / 5.0));
    canvas.polygon(star, Color::hex(0xffcc33));
    canvas.sprite(&quarters().pixelated(), [96.0, 30.0]).scale(16.0).rotation(0.3);
    canvas.text("Turned", [96.0, 64.0], 16.0, Color::WHITE).origin([0.5, 0.5]).rotation(-0.4);
    canvas.rect([8.0, 70.0], [48.0, 20.0], Color::hex(0x66ccff)).rounded(8.0).outline(2.0);
    canvas.text("Score", [32.0, 80.0], 12.0, Color::WHITE).origin([0.5, 0.5]);
    let zigzag = (0..7).map(|step| [10.0 + 18.0 * step as f32, [100.0, 120.0][step % 2]]);
    canvas.polyline(zigzag, 7.0, Color::hex(0xff5588).opacity(0.5));
    assert_eq!(scene.draw().draws, 1);
    assert_snapshot("canvas_marks", &scene.renderer.screenshot().unwrap());
}
