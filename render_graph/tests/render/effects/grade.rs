use std::io::Cursor;

use patchlight_files::Files;
use patchlight_render::glam::{UVec3, Vec3, Vec3Swizzles};

use super::*;

/// Colours all over the cube, at two opacities.
const COLORS: &str = "vec4f(fract(at.x * vec3f(0.13, 0.29, 0.71)), 1.0) * (1.0 - 0.5 * at.y)";

fn encode(light: f32) -> f32 {
    if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

fn decode(part: f32) -> f32 {
    if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) }
}

/// It bends each axis and mixes them, so that no mistake in the order of entries goes unseen.
fn look(color: Vec3) -> Vec3 {
    Vec3::new(color.y * color.y, 1.0 - color.z, 0.5 * color.x + 0.5 * color.x * color.z)
}

fn entries(side: u32) -> impl Iterator<Item = UVec3> {
    (0..side).flat_map(move |z| (0..side).flat_map(move |y| (0..side).map(move |x| UVec3::new(x, y, z))))
}

fn cube(side: u32, grade: impl Fn(Vec3) -> Vec3) -> String {
    let colors = entries(side).map(|at| grade(at.as_vec3() / (side - 1) as f32));
    colors.map(|color| format!("{} {}\t{:e}\n", color.x, color.y, color.z)).collect()
}

fn strip(is_row: bool) -> Vec<u8> {
    let mut picture = if is_row { image::RgbImage::new(256, 16) } else { image::RgbImage::new(16, 256) };
    for at in entries(16) {
        let (x, y) = if is_row { (at.x + 16 * at.z, at.y) } else { (at.x, at.y + 16 * at.z) };
        picture[(x, y)].0 = (255.0 * look(at.as_vec3() / 15.0)).round().to_array().map(|part| part as u8);
    }
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).expect("memory takes it");
    bytes.into_inner()
}

#[track_caller]
fn assert_grades(file: impl Into<Vec<u8>>, strength: f32, model: impl Fn(Vec3) -> Vec3) {
    let files = Files::embedded([("look", file.into())]);
    let (mut frame, mut renderer) = (Frame::with_files(&files), renderer(64, 2));
    frame.add(shader("source", &format!("let at = floor(pixel.position.xy);\nreturn {COLORS};")));
    frame.add(Grade::new("graded", "look").reads("source").strength(strength));
    let (graded, source) =
        (pixels(&mut renderer, &mut frame, "graded"), renderer.read_pixels("source").expect("it was drawn"));
    assert_model(&graded, 0.006, |at| {
        let color = source.get(at.x as u32, at.y as u32).expect("the sizes agree");
        let before = (color.truncate() / color.w).map(encode);
        (before.lerp(model(before), strength).map(decode) * color.w).extend(color.w)
    });
    assert_eq!(files.list().len(), 1);
}

#[test]
fn cubes_and_strips_grade_as_the_function_that_they_were_made_from() {
    let text =
        format!("\u{feff}# made by a test\r\nTITLE \"A # look\"\r\n\r\nlut_3d_size 17\r\n{}", cube(17, look));
    assert_grades(text.clone(), 1.0, look);
    assert_grades(text, 0.3, look);
    assert_grades(strip(true), 1.0, look);
    assert_grades(strip(false), 1.0, look);
}

#[test]
fn a_cube_file_may_have_a_domain_and_curves() {
    let turn = cube(2, Vec3::zxy);
    assert_grades(format!("LUT_3D_SIZE 2\nDOMAIN_MIN 0 -1 0\nDOMAIN_MAX 2 1 0.5\n{turn}"), 1.0, |color| {
        Vec3::new(color.x / 2.0, (color.y + 1.0) / 2.0, (color.z * 2.0).min(1.0)).zxy()
    });
    let (curves, bent) = ("0 1 0\n1 0.5 0.25\n0 0 0.5\n", |c: Vec3| {
        Vec3::new(1.0 - (2.0 * c.x - 1.0).abs(), 1.0 - c.y, c.z / 2.0)
    });
    assert_grades(format!("LUT_1D_SIZE 3\n{curves}"), 1.0, bent);
    assert_grades(format!("LUT_1D_SIZE 3\nLUT_3D_SIZE 2\n{curves}{turn}"), 1.0, |color| bent(color).zxy());
}

#[test]
fn a_broken_table_is_refused_at_its_line() {
    let load = |file: &[u8]| Lut::load(&Files::embedded([("a.cube", file.to_vec())]), "a.cube");
    assert_says(load(b""), &["a.cube:1:1", "LUT_3D_SIZE"]);
    assert_says(load(b"LUT_3D_SIZE 4000000"), &["a.cube:1:1", "2 to 129"]);
    assert_says(load(b"LUT_3D_SIZE 2\n0 0 0\n"), &["a.cube:2:", "1 of its 8"]);
    assert_says(load(b"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1"), &["a.cube:4:1", "more than"]);
    assert_says(load(b"LUT_1D_SIZE 2\n 0,5 0 0"), &["a.cube:2:2", "`0,5`"]);
    assert_says(load(b"LUT_1D_SIZE 2\n0 nan 0"), &["a.cube:2:1", "`nan`"]);
    assert_says(load(b"LUT_1D_SIZE 2\n0 0"), &["a.cube:2:1", "3 numbers"]);
    assert_says(load(b"LUT3D_SIZE 2"), &["mean `LUT_3D_SIZE`"]);
    assert_says(load(b"LUT_1D_SIZE 2\nDOMAIN_MAX 0 1 1\n0 0 0\n1 1 1"), &["domain"]);
    assert_says(load(&strip(true)[..99]), &["a.cube", "cannot decode"]);
}

#[test]
fn every_tone_curve_follows_its_formula_on_straight_colour() {
    let hable = |x: f32| {
        let [a, b, c, d, e, f] = [0.15, 0.5, 0.1, 0.2, 0.02, 0.3];
        (x * (a * x + c * b) + d * e) / (x * (a * x + b) + d * f) - e / f
    };
    let neutral = |light: Vec3| {
        let least = light.min_element();
        let color = light - if least <= 0.08 { least - least * least / 0.16 } else { 0.04 };
        let peak = color.max_element();
        let squeezed = 1.0 - 0.24 * 0.24 / (peak - 0.52);
        let kept = 1.0 / (0.15 * (peak - squeezed) + 1.0);
        if peak <= 0.76 { color } else { color * squeezed / peak * kept + squeezed * (1.0 - kept) }
    };
    let mut frame =
        frame_with("vec4f(vec3f(1.0, 0.5, 0.1) * exp2(at.x / 3.0 - 6.0), 1.0) * (1.0 - 0.5 * at.y)");
    let (tone, mut renderer) = (frame.add(ToneMap::new("tone").reads("source")), renderer(36, 2));
    for (curve, stops) in
        [ToneCurve::Aces, ToneCurve::Neutral, ToneCurve::Hable, ToneCurve::Reinhard, ToneCurve::Clamp]
            .into_iter()
            .zip(-2..)
    {
        frame[tone].set_curve(curve);
        frame[tone].set_exposure(stops as f32);
        assert_model(&pixels(&mut renderer, &mut frame, "tone"), 0.003, |at| {
            let x = Vec3::new(1.0, 0.5, 0.1) * (at.x / 3.0 - 6.0 + stops as f32).exp2();
            let mapped = match curve {
                ToneCurve::Aces => (2.51 * x * x + 0.03 * x) / (2.43 * x * x + 0.59 * x + 0.14),
                ToneCurve::Neutral => neutral(x),
                ToneCurve::Hable => (2.0 * x).map(hable) / hable(11.2),
                ToneCurve::Reinhard => 1.0 - 1.0 / (1.0 + x),
                _ => x,
            };
            mapped.min(Vec3::ONE).extend(1.0) * (1.0 - 0.5 * at.y)
        });
    }
}
