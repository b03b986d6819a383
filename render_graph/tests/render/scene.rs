//! Small frames to draw, and ways to look at the result.

use patchlight_render::{DrawStatus, Frame, Picture, Renderer, Shader};

pub fn wgsl(body: &str) -> String {
    format!("@fragment\nfn main(pixel: Pixel) -> @location(0) vec4f {{\n{body}\n}}\n")
}

pub fn shader(name: &str, body: &str) -> Shader {
    Shader::from_source(name, &wgsl(body))
}

pub fn solid(name: &str, color: [f32; 4]) -> Shader {
    shader(name, "return params.color;").param("color", color)
}

/// Its red grows by a sixteenth each frame, so it tells how long its history has lasted.
pub fn counter(name: &str) -> Shader {
    shader(name, "return vec4f(textureSample(last, linear_sampler, pixel.uv).r + 0.0625, 0.0, 0.0, 1.0);")
        .input("last", patchlight_render::Source::previous(name))
}

pub fn count(picture: &Picture) -> u32 {
    (16.0 * light(picture.rgba()[0])).round() as u32
}

pub fn renderer(width: u32, height: u32) -> Renderer {
    Renderer::headless(width, height).expect("these tests need a GPU, and Mesa's software one will do")
}

pub fn shoot(renderer: &mut Renderer, frame: &mut Frame) -> Picture {
    assert_eq!(renderer.draw(frame, 0.0), Ok(DrawStatus::Drawn));
    renderer.screenshot().expect("a frame was drawn")
}

pub fn light(byte: u8) -> f32 {
    let encoded = f32::from(byte) / 255.0;
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// Holds a pixel to linear, premultiplied colour.
#[track_caller]
pub fn assert_pixel(picture: &Picture, x: u32, y: u32, [red, green, blue, alpha]: [f32; 4]) {
    let encode = |light: f32| match (light / alpha.max(1e-9)).min(1.0) {
        light if light <= 0.003_130_8 => 12.92 * light,
        light => 1.055 * light.powf(1.0 / 2.4) - 0.055,
    };
    let want = [encode(red), encode(green), encode(blue), alpha].map(|part| 255.0 * part);
    let got = picture.pixel(x, y).expect("the pixel lies inside");
    let close = got.iter().zip(want).all(|(&got, want)| (f32::from(got) - want).abs() <= 1.5);
    assert!(close, "at {x},{y}: got {got:?}, and wanted {want:?}");
}

#[track_caller]
pub fn assert_says<T>(outcome: patchlight_render::Result<T>, words: &[&str]) {
    let Err(error) = outcome else { panic!("it was accepted, and should have said {words:?}") };
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{words:?} are not all in: {error}");
}
