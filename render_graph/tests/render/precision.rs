//! Feedback in half floats, and filtering of whole ones.

use patchlight_render::raw::wgpu;
use patchlight_render::*;

use crate::scene::*;

/// From one half float to the next, between 0.5 and 1.
const STEP: f32 = 1.0 / 2048.0;
const APPROACH: &str = "mix(textureLoad(before, vec2i(0), 0), vec4f(0.8, -0.8, 0.00003, 0.5), 0.01)";

/// Holds every frame to the formula, and the last to its limit.
fn assert_approaches(frame: &mut Frame, turns: i32) -> Result<()> {
    let mut renderer = renderer(1, 1);
    frame.output("a");
    for frames in 1..=1500 / turns {
        renderer.draw(frame, 0.0)?;
        if frames * turns % 250 == 0 {
            let (got, share) = (renderer.read_pixels("a")?.values()[0], 1.0 - 0.99_f32.powi(frames * turns));
            let slack = if frames * turns == 1500 { 1.0 } else { 4.0 };
            assert!((got.x - 0.8 * share).abs() <= slack * STEP, "{got} after {frames} frames");
            assert!((got.y + 0.8 * share).abs() <= slack * STEP, "{got} after {frames} frames");
            assert!(
                (got.z - 0.00003 * share).abs() <= slack / (1 << 24) as f32,
                "{got} after {frames} frames"
            );
        }
    }
    Ok(())
}

fn approach(before: impl Into<Source>) -> Shader {
    shader("a", &format!("return {APPROACH};")).input("before", before)
}

#[test]
fn a_history_in_the_default_format_reaches_its_limit() -> Result<()> {
    let mut frame = Frame::new();
    frame.add(approach(Source::previous("a")));
    assert_approaches(&mut frame, 1)
}

#[test]
fn so_does_one_that_runs_through_other_passes_or_turns_or_a_compute_shader() -> Result<()> {
    let mut frame = Frame::new();
    frame.add(Composite::new("copy").layer(Source::previous("a")));
    frame.add(approach("copy"));
    assert_approaches(&mut frame, 1)?;

    let mut frame = Frame::new();
    frame.add(approach(Source::previous("a")).repeat(50));
    assert_approaches(&mut frame, 50)?;

    let store =
        format!("@compute @workgroup_size(1) fn main() {{ textureStore(output, vec2i(0), {APPROACH}); }}");
    let mut frame = Frame::new();
    frame.add(Compute::from_source("a", &store).input("before", Source::previous("a")));
    assert_approaches(&mut frame, 1)
}

#[test]
fn so_does_one_that_is_read_through_its_last_mip_level() -> Result<()> {
    let mut frame = Frame::new();
    let body = APPROACH.replace(
        "textureLoad(before, vec2i(0), 0)",
        "textureSampleLevel(before, nearest_sampler, pixel.uv, 9.0)",
    );
    frame.add(
        shader("a", &format!("return {body};")).input("before", Source::previous("a")).size(40, 22).mips(),
    );
    assert_approaches(&mut frame, 1)
}

#[test]
fn data_of_16_bits_keeps_them_when_it_is_scaled_or_given_levels() -> Result<()> {
    let mut png = std::io::Cursor::new(Vec::new());
    let grey = image::ImageBuffer::from_pixel(2, 2, image::Luma([40_001_u16]));
    grey.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let text = "kind = 'render'\noutput = 'a'\nnodes.a = { type = 'image', path = 'a.png', data = true, mips = true }";
    let files = Files::embedded([("a.toml", Vec::from(text)), ("a.png", png.into_inner())]);
    let mut from_code = Frame::with_files(&files);
    from_code.add(Image::new("a", "a.png").data().scale(2.0));
    from_code.output("a");
    for mut frame in [from_code, Frame::load(&files, "a.toml")?] {
        let mut renderer = renderer(1, 1);
        match renderer.draw(&mut frame, 0.0) {
            // Some GL drivers have no such targets.
            Err(error) => {
                assert!(error.message().contains("Rgba32Float, and this GPU cannot draw"), "{error}")
            }
            Ok(_) => assert_eq!((65535.0 * renderer.read_pixels("a")?.values()[0].x).round(), 40_001.0),
        }
    }
    Ok(())
}

#[test]
fn so_does_a_composite_that_puts_a_faint_layer_over_its_previous_frame() -> Result<()> {
    let mut frame = Frame::new();
    frame.add(solid("goal", [0.8, -0.8, 0.00003, 1.0]));
    frame.add(
        Composite::new("a").layer(Source::previous("a")).layer(CompositeLayer::new("goal").opacity(0.01)),
    );
    assert_approaches(&mut frame, 1)
}

#[test]
fn a_composite_in_a_loop_blends_and_places_its_layers_as_the_gpu_does() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(16, 16));
    frame.add(shader("slope", "return vec4f(pixel.uv, 0.25, 1.0) * 0.75;").size(5, 3));
    let stripes = Texture::from_pixels(2, 1, &[255, 0, 0, 255, 0, 0, 255, 128])?;
    frame.add(Image::from_texture("stripes", &stripes.pixelated()));
    for (name, unseen) in [("looped", Source::previous("looped")), ("plain", "slope".into())] {
        let layer = |source: &str, blend| CompositeLayer::new(source).blend(blend);
        let composite = Composite::new(name)
            .layer("slope")
            .layer(CompositeLayer::new(unseen).opacity(0.0))
            .layer(layer("stripes", Blend::Normal).rect([2.0, 3.0], [9.0, 6.0]).opacity(0.5))
            .layer(layer("slope", Blend::Add).rect([12.0, 1.0], [-8.0, 4.0]).filter(Filter::Nearest))
            .layer(layer("stripes", Blend::Multiply).area([0.0, 0.5], [2.0, 0.25]).filter(Filter::Linear))
            .layer(layer("slope", Blend::Screen).area([0.5, 0.25], [0.5, 0.75]));
        frame.add(composite);
        frame.export(name);
    }
    renderer.draw(&mut frame, 0.0)?;
    assert_eq!(renderer.stats().draws, 1 + 1 + 5);
    let (looped, plain) = (renderer.read_pixels("looped")?, renderer.read_pixels("plain")?);
    for (index, (looped, plain)) in looped.values().iter().zip(plain.values()).enumerate() {
        assert!(looped.abs_diff_eq(*plain, 0.004), "pixel {index} is {looped}, not {plain}");
    }
    Ok(())
}

#[test]
fn a_loop_keeps_whole_numbers_exact_and_equal_pixels_equal() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(4, 4));
    let body = "return textureSample(previous_a, linear_sampler, pixel.uv) + vec4f(9.0, 0.001, 0.0, 0.0);";
    frame.add(shader("a", body).reads_previous("a"));
    frame.output("a");
    for _ in 0..200 {
        renderer.draw(&mut frame, 0.0)?;
    }
    let pixels = renderer.read_pixels("a")?;
    assert!(pixels.values().iter().all(|pixel| pixel.x == 1800.0 && *pixel == pixels.values()[0]));
    Ok(())
}

/// Reads a quarter of the way between two whole floats, which differ by less than half floats can.
fn filter_whole_floats(renderer: &mut Renderer) -> Result<f32> {
    let size = wgpu::Extent3d { width: 2, height: 1, depth_or_array_layers: 1 };
    let texture = raw::device(renderer).create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::R32Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let bytes = [100_000_f32, 100_004.0].map(f32::to_le_bytes).concat();
    raw::queue(renderer).write_texture(texture.as_image_copy(), &bytes, Default::default(), size);
    let mut frame = Frame::new();
    frame.add(raw::Import::new("data", &texture));
    frame.add(
        shader("smooth", "return textureSample(data, linear_sampler, vec2f(0.375)) - 100000.0;")
            .reads("data"),
    );
    frame.output("smooth");
    renderer.draw(&mut frame, 0.0)?;
    Ok(renderer.read_pixels("smooth")?.values()[0].x)
}

#[test]
fn whole_floats_are_filtered_where_the_device_can_and_refused_by_name_elsewhere() -> Result<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = at_once(instance.request_adapter(&Default::default())).unwrap();
    let filtered = filter_whole_floats(&mut renderer(1, 1));
    if adapter.features().contains(wgpu::Features::FLOAT32_FILTERABLE) {
        assert_eq!(filtered?, 1.0);
    } else {
        assert_says(filtered, &["`smooth`", "cannot filter R32Float"]);
    }

    let plain = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = at_once(adapter.request_device(&plain)).unwrap();
    let refused = filter_whole_floats(&mut raw::renderer(&device, &queue, 1, 1)?);
    assert_says(refused, &["`smooth`", "`data`", "cannot filter R32Float", "`nearest_sampler`"]);
    Ok(())
}

/// wgpu's futures are ready from the start, outside a browser.
fn at_once<T>(future: impl Future<Output = T>) -> T {
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    let std::task::Poll::Ready(outcome) = std::pin::pin!(future).poll(&mut context) else {
        panic!("it waits")
    };
    outcome
}
