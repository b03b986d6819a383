//! A row of 50 passes, each with a parameter that changes in every frame.

use patchlight_benchmarks::race;
use patchlight_render::{Frame, Picture, Result, Shader};

use crate::device::{FORMAT, Gpu, assert_same_picture, begin};

const PASSES: usize = 50;

/// Frames in one turn.
const FRAMES: usize = 20;

const FIRST: &str = "return vec4f(pixel.uv * params.by, 0.0, 1.0);";
const NEXT: &str =
    "return textureSample(source, linear_sampler, pixel.uv).brga + vec4f(0.01 * params.by, 0.0, 0.0, 0.0);";

/// What the library declares for a shader, written out.
const FLOOR_PRELUDE: &str = "
    struct Pixel { @builtin(position) position: vec4f, @location(0) uv: vec2f }
    struct Params { by: f32 }
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var source: texture_2d<f32>;
    @group(0) @binding(2) var linear_sampler: sampler;
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
        let uv = 2.0 * vec2f(f32(index & 1u), f32(index >> 1u));
        return Pixel(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
    }";

fn wgsl(body: &str) -> String {
    format!("@fragment fn main(pixel: Pixel) -> @location(0) vec4f {{ {body} }}")
}

fn value(pass: usize, tick: usize) -> f32 {
    ((pass + tick) % 16 + 1) as f32 / 16.0
}

/// Returns a function that draws a frame, with the parameters of a tick. With `true`, it gives the picture.
fn ours(gpu: &Gpu) -> Result<impl FnMut(usize, bool) -> Option<Picture> + use<>> {
    let (mut frame, mut renderer) = (Frame::new(), gpu.renderer()?);
    let shader = |pass: usize| match pass {
        0 => Shader::from_source("p0", &wgsl(FIRST)),
        _ => Shader::from_source(&format!("p{pass}"), &wgsl(NEXT)).input("source", format!("p{}", pass - 1)),
    };
    let handles: Vec<_> = (0..PASSES).map(|pass| frame.add(shader(pass).param("by", 0.0))).collect();
    frame.output(&format!("p{}", PASSES - 1));
    Ok(move |tick, look: bool| {
        for (pass, &handle) in handles.iter().enumerate() {
            frame[handle].set("by", value(pass, tick)).expect("it has the parameter");
        }
        renderer.draw(&mut frame, tick as f32).expect("the frame is sound");
        look.then(|| renderer.screenshot().expect("it was drawn"))
    })
}

/// Two textures take turns, the bind groups are made once, and all parameters go up in one write.
fn floor(gpu: &Gpu) -> (impl FnMut(usize) + use<>, wgpu::TextureView) {
    const STRIDE: usize = 256;
    let (gpu, sampler, targets) =
        (gpu.clone(), gpu.sampler(), [(); 2].map(|()| gpu.texture(gpu.size, FORMAT)));
    let [first, next] = [FIRST, NEXT].map(|body| gpu.pipeline(&(wgsl(body) + FLOOR_PRELUDE), &[], None));
    let (uniforms, mut bytes) =
        (gpu.buffer(PASSES * STRIDE, wgpu::BufferUsages::UNIFORM), vec![0; PASSES * STRIDE]);
    let group = |pass: usize| {
        let block = wgpu::BufferBinding {
            buffer: &uniforms,
            offset: (pass * STRIDE) as u64,
            size: std::num::NonZero::new(16),
        };
        let (block, source) = (
            wgpu::BindingResource::Buffer(block),
            wgpu::BindingResource::TextureView(&targets[1 - pass % 2]),
        );
        if pass == 0 {
            gpu.group(&first, [block])
        } else {
            gpu.group(&next, [block, source, wgpu::BindingResource::Sampler(&sampler)])
        }
    };
    let (groups, last) = ((0..PASSES).map(group).collect::<Vec<_>>(), targets[(PASSES - 1) % 2].clone());
    let draw = move |tick| {
        for (pass, block) in bytes.chunks_mut(STRIDE).enumerate() {
            block[..4].copy_from_slice(&value(pass, tick).to_ne_bytes());
        }
        gpu.queue.write_buffer(&uniforms, 0, &bytes);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for (index, group) in groups.iter().enumerate() {
            let mut pass = begin(&mut encoder, &targets[index % 2]);
            pass.set_pipeline(if index == 0 { &first } else { &next });
            pass.set_bind_group(0, group, &[]);
            pass.draw(0..3, 0..1);
        }
        gpu.queue.submit([encoder.finish()]);
    };
    (draw, last)
}

pub fn over_floor() -> Result<f64> {
    let real = Gpu::real([64, 64])?;
    let (mut draw, last) = floor(&real);
    draw(3);
    assert_same_picture(ours(&real)?(3, true).expect("it was asked for").rgba(), real.picture(&last)?.rgba());

    let gpu = Gpu::noop();
    let (mut ours, (mut floor, _)) = (ours(&gpu)?, floor(&gpu));
    let [ours, floor] = race(
        200,
        [&mut || (0..FRAMES).for_each(|tick| drop(ours(tick, false))), &mut || {
            (0..FRAMES).for_each(&mut floor)
        }],
    );
    eprintln!(
        "{PASSES} passes: {:.1} µs a frame, by hand {:.1} µs",
        ours * 1e6 / FRAMES as f64,
        floor * 1e6 / FRAMES as f64
    );
    Ok(ours / floor)
}

/// The still side sets its parameters too, to what they were.
pub fn still_share() -> Result<f64> {
    let real = Gpu::real([64, 64])?;
    let (mut settled, mut fresh) = (ours(&real)?, ours(&real)?);
    (0..FRAMES).for_each(|_| drop(settled(3, false)));
    assert!(settled(3, true) == fresh(3, true), "skipping has changed the picture");

    let gpu = Gpu::noop();
    let (mut still, mut busy) = (ours(&gpu)?, ours(&gpu)?);
    let [still, busy] = race(
        200,
        [&mut || (0..FRAMES).for_each(|_| drop(still(0, false))), &mut || {
            (0..FRAMES).for_each(|tick| drop(busy(tick, false)))
        }],
    );
    eprintln!("{PASSES} still passes: {:.1} µs a frame", still * 1e6 / FRAMES as f64);
    Ok(still / busy)
}
