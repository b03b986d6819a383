//! 100,000 moving, tinted sprites.

use patchlight_benchmarks::race;
use patchlight_benchmarks::works::{self, SIDE, SPRITES, linear, movers};
use patchlight_render::{Canvas, Color, Frame, Picture, Result};

use crate::device::{FORMAT, Gpu, assert_same_picture, begin};

/// Few enough for a software GPU, and for every one to show.
pub const FEW: usize = 300;

const FLOOR: &str = "
    struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f, @location(1) tint: vec4f }
    @group(0) @binding(0) var picture: texture_2d<f32>;
    @group(0) @binding(1) var picture_sampler: sampler;
    @vertex fn vertex(@builtin(vertex_index) index: u32,
            @location(0) bounds: vec4f, @location(1) region: vec4f, @location(2) tint: vec4f) -> Corner {
        let unit = vec2f(f32(index & 1u), f32(index >> 1u));
        let clip = 2.0 * (bounds.xy + (unit - 0.5) * bounds.zw) / SIZE - 1.0;
        return Corner(vec4f(clip.x, -clip.y, 0.0, 1.0), region.xy + unit * region.zw, tint);
    }
    @fragment fn fragment(in: Corner) -> @location(0) vec4f {
        return textureSample(picture, picture_sampler, in.uv) * in.tint;
    }";

/// Returns a function that moves the sprites and draws them. With `true`, it gives the picture.
pub fn ours(gpu: &Gpu, count: usize) -> Result<impl FnMut(bool) -> Option<Picture> + use<>> {
    let (mut frame, mut renderer) = (Frame::new(), gpu.renderer()?);
    let mut draw = works::sprites(count, gpu.size)?;
    let world = frame.add(Canvas::new("world").clear(Color::BLACK));
    frame.output("world");
    Ok(move |look: bool| {
        draw(&mut frame[world]);
        renderer.draw(&mut frame, 0.0).expect("the frame is sound");
        look.then(|| renderer.screenshot().expect("it was drawn"))
    })
}

/// One instanced draw, of 48 bytes a sprite.
fn floor(gpu: &Gpu, count: usize) -> (impl FnMut() + use<>, wgpu::TextureView) {
    let (gpu, target) = (gpu.clone(), gpu.texture(gpu.size, FORMAT));
    let picture = gpu.texture([SIDE; 2], wgpu::TextureFormat::Rgba8UnormSrgb);
    let rows = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * SIDE), rows_per_image: None };
    gpu.queue.write_texture(
        picture.texture().as_image_copy(),
        &[255; (4 * SIDE * SIDE) as usize],
        rows,
        picture.texture().size(),
    );

    let attributes = &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4];
    let layout =
        wgpu::VertexBufferLayout { array_stride: 48, step_mode: wgpu::VertexStepMode::Instance, attributes };
    let wgsl = format!("const SIZE = vec2f({}.0, {}.0); {FLOOR}", gpu.size[0], gpu.size[1]);
    let pipeline = gpu.pipeline(&wgsl, &[Some(layout)], Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING));
    let group = gpu.group(
        &pipeline,
        [wgpu::BindingResource::TextureView(&picture), wgpu::BindingResource::Sampler(&gpu.sampler())],
    );
    let (buffer, mut instances) =
        (gpu.buffer(48 * count, wgpu::BufferUsages::VERTEX), Vec::<[[f32; 4]; 3]>::new());
    let (mut movers, shown) = (movers(count, gpu.size, |tint| linear(tint).to_array()), target.clone());
    let draw = move || {
        instances.clear();
        instances.extend(movers.iter_mut().map(|mover| {
            mover.at += mover.velocity;
            [[mover.at.x, mover.at.y, SIDE as f32, SIDE as f32], [0.0, 0.0, 1.0, 1.0], mover.tint]
        }));
        gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&instances));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = begin(&mut encoder, &target);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.draw(0..4, 0..count as u32);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    };
    (draw, shown)
}

pub fn over_floor() -> Result<f64> {
    let real = Gpu::real([320, 200])?;
    let (mut draw, target) = floor(&real, FEW);
    draw();
    assert_same_picture(
        ours(&real, FEW)?(true).expect("it was asked for").rgba(),
        real.picture(&target)?.rgba(),
    );

    let gpu = Gpu::noop();
    let (mut ours, (mut floor, _)) = (ours(&gpu, SPRITES)?, floor(&gpu, SPRITES));
    let [ours, floor] = race(200, [&mut || drop(ours(false)), &mut floor]);
    eprintln!("{SPRITES} sprites: {:.2} ms a frame, by hand {:.2} ms", ours * 1e3, floor * 1e3);
    Ok(ours / floor)
}
