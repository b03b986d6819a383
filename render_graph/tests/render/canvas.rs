mod batching;
mod blocks;
mod cameras;
mod kept;
mod materials;
mod paint;
mod shapes;
mod sprites;
mod text;

use std::f32::consts::{FRAC_PI_2, PI};

use patchlight_render::*;

use crate::scene::*;
use crate::snapshot::assert_snapshot;

const NOTHING: [f32; 4] = [0.0; 4];
const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

/// A frame that shows the canvas `world`, to draw again and again.
struct Scene {
    frame: Frame,
    world: Handle<Canvas>,
    renderer: Renderer,
}

impl Scene {
    fn new(canvas: Canvas, width: u32, height: u32) -> Self {
        let mut frame = Frame::new();
        frame.output("world");
        Self { world: frame.add(canvas), frame, renderer: renderer(width, height) }
    }

    fn canvas(&mut self) -> &mut Canvas {
        &mut self.frame[self.world]
    }

    fn draw(&mut self) -> Stats {
        assert_eq!(self.renderer.draw(&mut self.frame, 0.0), Ok(DrawStatus::Drawn));
        self.renderer.stats()
    }

    fn shoot(&mut self) -> Picture {
        shoot(&mut self.renderer, &mut self.frame)
    }
}

fn flat(side: u32, pixel: [u8; 4]) -> Texture {
    Texture::from_pixels(side, side, &pixel.repeat((side * side) as usize)).expect("the size fits the pixels")
}

fn paint_with(renderer: &mut Renderer, canvas: Canvas, draw: impl FnOnce(&mut Canvas)) -> Picture {
    let mut frame = Frame::new();
    let canvas = frame.add(canvas);
    frame.output("world");
    draw(&mut frame[canvas]);
    shoot(renderer, &mut frame)
}

fn paint(side: u32, draw: impl FnOnce(&mut Canvas)) -> Picture {
    paint_with(&mut renderer(side, side), Canvas::new("world"), draw)
}

fn area(picture: &Picture) -> f32 {
    picture.rgba().chunks(4).map(|pixel| f32::from(pixel[3]) / 255.0).sum()
}

/// Red and green above blue and white.
fn quarters() -> Texture {
    let pixels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    Texture::from_pixels(2, 2, pixels.as_flattened()).expect("the size fits the pixels")
}

#[test]
fn a_rectangle_covers_each_pixel_by_its_share() {
    let picture = paint(8, |canvas| _ = canvas.rect([1.25, 2.0], [3.25, 2.5], Color::WHITE));
    let share = |at: u32, from: f32, to: f32| (to.min(at as f32 + 1.0) - from.max(at as f32)).max(0.0);
    for (x, y) in (0..8).flat_map(|x| (0..8).map(move |y| (x, y))) {
        let want = 255.0 * share(x, 1.25, 4.5) * share(y, 2.0, 4.5);
        assert!((f32::from(picture.pixel(x, y).unwrap()[3]) - want).abs() <= 1.0, "at {x},{y}");
    }
}

#[test]
fn shapes_have_the_area_of_their_formulas() {
    let white = Color::WHITE;
    type Draw<'a> = &'a dyn Fn(&mut Canvas);
    let cases: [(Draw<'_>, f32); 7] = [
        (&|it| _ = it.circle([32.3, 31.0], 20.0, white), PI * 400.0),
        (&|it| _ = it.circle([32.0, 32.0], 20.0, white).outline(3.0), PI * (400.0 - 289.0)),
        (&|it| _ = it.rect([8.0, 8.0], [40.0, 30.0], white).rounded(10.0), 1200.0 - (4.0 - PI) * 100.0),
        (&|it| _ = it.rect([12.0, 17.0], [40.0, 30.0], white).rotation(0.5), 1200.0),
        (&|it| _ = it.rect([8.0, 8.0], [40.0, 30.0], white).outline(2.0), 1200.0 - 36.0 * 26.0),
        (&|it| _ = it.line([10.0, 10.0], [40.0, 50.0], 6.0, white), 50.0 * 6.0 + PI * 9.0),
        (&|it| _ = it.line([10.0, 10.0], [40.0, 50.0], 0.25, white), 50.0 * 0.25),
    ];
    let mut renderer = renderer(64, 64);
    for (draw, want) in cases {
        let got = area(&paint_with(&mut renderer, Canvas::new("world"), draw));
        assert!((got / want - 1.0).abs() < 0.015, "got {got}, and wanted {want}");
    }
}

#[test]
fn a_sprite_stands_upright_and_turns_clockwise() {
    let picture = paint(8, |canvas| {
        canvas.sprite(&quarters(), [1.0, 1.0]);
        canvas.sprite(&quarters(), [5.0, 1.0]).rotation(FRAC_PI_2);
        canvas.sprite(&quarters().pixelated(), [2.0, 6.0]).size([-4.0, 4.0]);
    });
    for (x, y, want) in [(0, 0, RED), (1, 0, GREEN), (0, 1, BLUE), (5, 0, RED), (4, 0, BLUE), (1, 5, GREEN)] {
        assert_pixel(&picture, x, y, want);
    }
}

#[test]
fn a_region_takes_nothing_from_its_neighbours() {
    let picture =
        paint(8, |it| _ = it.sprite(&quarters(), [4.0, 4.0]).size([8.0, 8.0]).region([1.0, 0.0], [1.0, 1.0]));
    assert!(picture.rgba().chunks(4).all(|pixel| pixel == [0, 255, 0, 255]));
}

#[test]
fn the_colour_of_a_transparent_pixel_leaves_no_fringe() {
    let edge = Texture::from_pixels(2, 1, &[255, 0, 0, 255, 0, 255, 0, 0]).unwrap();
    let picture = paint(8, |canvas| _ = canvas.sprite(&edge, [4.0, 4.0]).size([8.0, 8.0]));
    assert_pixel(&picture, 3, 0, [0.625, 0.0, 0.0, 0.625]);
}

#[test]
fn tints_multiply_and_added_light_covers_nothing() {
    let canvas = Canvas::new("world").clear(Color::linear(0.0, 0.0, 0.5));
    let picture = paint_with(&mut renderer(2, 2), canvas, |canvas| {
        canvas.sprite(&quarters(), [1.0, 1.0]).tint(Color::linear(0.5, 0.0, 1.0).opacity(0.5));
        canvas.rect([0.0, 0.0], [1.0, 2.0], Color::linear(0.0, 4.0, 0.0).opacity(0.125)).blend(Blend::Add);
    });
    assert_pixel(&picture, 0, 0, [0.25, 0.5, 0.25, 1.0]);
    assert_pixel(&picture, 1, 1, [0.25, 0.0, 0.75, 1.0]);
}

#[test]
fn sprites_shapes_and_blends_are_one_draw_until_a_second_large_texture() {
    let (first, second, mut frame, mut renderer) =
        (flat(300, [255; 4]), flat(300, [255; 4]), Frame::new(), renderer(100, 50));
    let world = frame.add(Canvas::new("world"));
    frame.output("world");
    for index in 0..5000 {
        let at = [(index % 100) as f32, (index / 100) as f32];
        frame[world].rect(at, [1.0, 1.0], Color::BLACK);
        frame[world].sprite(&first, [-500.0, -5.0]).blend(Blend::Add);
        frame[world].sprite(&quarters(), at);
    }
    frame[world].sprite(&second, [1.0, 1.0]);
    renderer.draw(&mut frame, 0.0).unwrap();
    assert_eq!(renderer.stats().draws, 2);
    assert_eq!(area(&renderer.screenshot().unwrap()), 5000.0);
    assert_eq!(area(&shoot(&mut renderer, &mut frame)), 0.0, "the canvas was not emptied");
}

#[test]
fn logical_pixels_follow_the_scale_factor_and_not_the_targets_scale() {
    let mut renderer = renderer(16, 16);
    renderer.set_scale_factor(2.0);
    for canvas in [Canvas::new("world"), Canvas::new("world").scale(0.5)] {
        let picture =
            paint_with(&mut renderer, canvas, |it| _ = it.rect([2.0, 2.0], [4.0, 2.0], Color::WHITE));
        assert!((area(&picture) - 32.0).abs() < 0.2);
        assert_pixel(&picture, 8, 6, [1.0; 4]);
    }
}

#[test]
fn a_view_is_fitted_centred_and_clipped() {
    let canvas = Canvas::new("world").view([100.0, 100.0]).clear(Color::linear(0.0, 0.0, 1.0));
    let picture = paint_with(&mut renderer(20, 10), canvas, |canvas| {
        canvas.rect([-500.0, 0.0], [1000.0, 50.0], Color::linear(1.0, 0.0, 0.0));
    });
    for (x, y, want) in [(4, 0, BLUE), (5, 0, RED), (14, 4, RED), (15, 4, BLUE), (10, 5, BLUE)] {
        assert_pixel(&picture, x, y, want);
    }
}

#[test]
fn absurd_numbers_are_no_error() {
    let mut renderer = renderer(8, 8);
    for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30, 1e-30] {
        renderer.set_scale_factor(bad);
        for canvas in [Canvas::new("world"), Canvas::new("world").view([bad, 1.0])] {
            paint_with(&mut renderer, canvas.clear(Color::hsv(bad, bad, bad).opacity(bad)), |canvas| {
                canvas.circle([bad, 1.0], bad, Color::WHITE).outline(bad);
                canvas.line([1.0, 1.0], [1.0, 1.0], bad, Color::WHITE);
                canvas.sprite(&quarters(), [1.0, 1.0]).region([bad; 2], [bad; 2]).rotation(bad);
                canvas.set_camera(Camera2d::new([1.0, 1.0], [8.0, bad]).zoom(bad).corner([bad, 0.0]));
                canvas.on_screen(|canvas| _ = canvas.text("Ag", [1.0, 1.0], bad, Color::WHITE).depth(bad));
                canvas.text("A g", [bad, 1.0], TextStyle::new(9.0).wrap(bad).line_height(bad), Color::WHITE);
                canvas.text("", [1.0, 1.0], 9.0, Color::WHITE).blend(Blend::Multiply).depth(1.0);
                canvas.polygon([[bad, 1.0]], Color::WHITE).outline(bad);
                canvas.polyline([[bad, 1.0], [2.0, 2.0]], bad, Color::WHITE);
                canvas.sprite(&quarters(), [1.0, 1.0]).nine_slice([bad; 4]).origin([bad; 2]).scale(bad);
            });
        }
    }
}

#[test]
fn hues_match_their_hex_codes() {
    for (hue, hex) in
        [(0.0, 0xff0000), (60.0, 0xffff00), (180.0, 0x00ffff), (-60.0, 0xff00ff), (600.0, 0x0000ff)]
    {
        assert_eq!(Color::hsv(hue, 1.0, 1.0), Color::hex(hex));
    }
    assert_eq!(Color::hex(0x808080).to_array()[0], light(0x80));
}
