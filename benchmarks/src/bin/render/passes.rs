//! Rows of passes: 50 whose parameters change in every frame, and 1,000 of which one is rewired.

use patchlight_benchmarks::race;
use patchlight_render::{Frame, Handle, Picture, Renderer, Result, Shader};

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

/// `p0`, `p1` and so on, each reading the one before.
fn row(passes: usize) -> (Frame, Vec<Handle<Shader>>) {
    let mut frame = Frame::new();
    let shader = |pass: usize| match pass {
        0 => Shader::from_source("p0", &wgsl(FIRST)),
        _ => Shader::from_source(&format!("p{pass}"), &wgsl(NEXT)).input("source", format!("p{}", pass - 1)),
    };
    let handles = (0..passes).map(|pass| frame.add(shader(pass).param("by", 0.0))).collect();
    frame.output(&format!("p{}", passes - 1));
    (frame, handles)
}

/// Returns a function that draws a frame, with the parameters of a tick. With `true`, it gives the picture.
fn ours(gpu: &Gpu) -> Result<impl FnMut(usize, bool) -> Option<Picture> + use<>> {
    let ((mut frame, handles), mut renderer) = (row(PASSES), gpu.renderer()?);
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

/// A long row whose first pass changes in every frame, so that all of them run.
struct LongRow {
    frame: Frame,
    first: Handle<Shader>,
    renderer: Renderer,
    tick: usize,
    rewires: usize,
}

impl LongRow {
    const PASSES: usize = 1000;

    fn new(gpu: &Gpu) -> Result<Self> {
        let (frame, handles) = row(Self::PASSES);
        Ok(Self { frame, first: handles[0], renderer: gpu.renderer()?, tick: 0, rewires: 0 })
    }

    /// Makes a pass skip the one before it, and the next time read it again. Then it is another pass's turn.
    ///
    /// This is the hard case: two textures take turns along the row, so a gap puts all the passes after it out of step.
    fn rewire(&mut self) -> Result<()> {
        let pass = 2 + (self.rewires / 2 * 383 + Self::PASSES / 2) % (Self::PASSES - 2);
        let source = pass - 2 + self.rewires % 2;
        self.rewires += 1;
        self.frame.feed(&format!("p{pass}"), "source", format!("p{source}"))
    }

    fn draw(&mut self) -> Result<()> {
        self.tick += 1;
        self.frame[self.first].set("by", value(0, self.tick))?;
        let before = self.renderer.stats().passes;
        self.renderer.draw(&mut self.frame, 0.0)?;
        let ran = (self.renderer.stats().passes - before) as usize;
        assert_eq!(ran, Self::PASSES - self.rewires % 2, "a pass was skipped");
        Ok(())
    }
}

pub fn rewire_over_steady() -> Result<f64> {
    let real = Gpu::real([8, 8])?;
    let (mut edited, mut fresh) = (LongRow::new(&real)?, LongRow::new(&real)?);
    for _ in 0..3 {
        edited.draw()?;
        edited.rewire()?;
        fresh.rewire()?;
    }
    fresh.tick = edited.tick;
    edited.draw()?;
    fresh.draw()?;
    assert!(edited.renderer.screenshot()? == fresh.renderer.screenshot()?, "rewiring has left a trace");

    let gpu = Gpu::noop();
    let (mut rewired, mut steady) = (LongRow::new(&gpu)?, LongRow::new(&gpu)?);
    // Several frames a turn, so that the steady side finds its own data in the cache, as it would in a game.
    let [rewired, steady] = race(
        51,
        [
            &mut || {
                (0..FRAMES).try_for_each(|_| rewired.rewire().and_then(|()| rewired.draw())).expect("sound")
            },
            &mut || (0..FRAMES).try_for_each(|_| steady.draw()).expect("sound"),
        ],
    );
    eprintln!(
        "{} passes: {:.0} µs a frame with a rewire, {:.0} µs without",
        LongRow::PASSES,
        rewired * 1e6 / FRAMES as f64,
        steady * 1e6 / FRAMES as f64
    );
    Ok(rewired / steady)
}
