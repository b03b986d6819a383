//! NaN and infinity stay in their own pixels, and under whatever covers those.

use patchlight_render::glam::Vec4;
use patchlight_render::*;

use crate::scene::*;

/// Each with the number that takes its place.
const WILD: [(f32, f32); 3] = [(f32::NAN, 0.0), (f32::INFINITY, 1.0), (f32::NEG_INFINITY, 0.0)];
const BLENDS: [Blend; 4] = [Blend::Normal, Blend::Add, Blend::Multiply, Blend::Screen];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
const VEIL: [f32; 4] = [0.0, 0.5, 0.0, 0.5];

const QUAD: &str = "
    struct Colors { @location(0) first: vec4f }
    @vertex fn vertex(quad: Quad) -> Pixel { return Pixel(vec4f(corner(quad), 0.0, 1.0), vec2f()); }
    @fragment fn fragment(pixel: Pixel) -> Colors {
        if pixel.position.x < 2.0 { return Colors(params.color); }
        var colors: Colors;
        colors.first = params.color;
        return/* the same */colors;
    }";
const STORE: &str = "
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
        textureStore(output, array<vec2u, 2>(id.xy, id.xy)[0], vec4f(params.color.xy, params.color.zw),);
    }";

/// Every way to fill the target `wild` with one number.
fn sources(number: f32) -> Vec<(&'static str, Frame)> {
    let (parts, color) = ([number; 4], Color::from_array([number; 4]));
    let material = CanvasMaterial::from_source("m", "fn shade(mark: Mark) -> vec4f { return params.color; }");
    let material = material.param("color", parts);
    let framed = |add: &dyn Fn(&mut Frame)| {
        let mut frame = Frame::new();
        add(&mut frame);
        frame.output("wild");
        frame
    };
    let painted = |material: Option<CanvasMaterial>| {
        Canvas::new("wild").painted(move |canvas, _| match &material {
            Some(material) => _ = canvas.rect([-9.0; 2], [99.0; 2], Color::WHITE).material(material),
            None => _ = canvas.rect([-9.0; 2], [99.0; 2], color),
        })
    };
    vec![
        ("shader", framed(&|it| _ = it.add(solid("wild", parts)))),
        ("quads", framed(&|it| _ = it.add(Quads::from_source("wild", QUAD).count(1).param("color", parts)))),
        ("compute", framed(&|it| _ = it.add(Compute::from_source("wild", STORE).param("color", parts)))),
        ("clear", framed(&|it| _ = it.add(Canvas::new("wild").clear(color)))),
        ("shape", framed(&|it| _ = it.add(painted(None)))),
        ("material", framed(&|it| _ = it.add(painted(Some(material.clone()))))),
    ]
}

#[track_caller]
fn assert_all(renderer: &Renderer, target: &str, want: [f32; 4], case: &str) {
    for got in renderer.read_pixels(target).expect("it was drawn").values() {
        assert!(got.abs_diff_eq(want.into(), 2e-3), "{case}: got {got}, and wanted {want:?}");
    }
}

#[test]
fn every_source_writes_zero_for_nan_and_one_for_infinity() {
    let mut renderer = renderer(4, 4);
    for (wild, tame) in WILD {
        for (source, mut frame) in sources(wild) {
            shoot(&mut renderer, &mut frame);
            assert_all(&renderer, "wild", [tame; 4], &format!("{source} of {wild}"));
        }
    }
}

#[test]
fn a_layer_shows_over_one_that_is_not_finite() {
    let mut renderer = renderer(4, 4);
    for (wild, tame) in WILD {
        for (_, mut game) in sources(wild) {
            let mut banner = Frame::new();
            banner.add(solid("banner", VEIL));
            banner.output("banner");
            renderer.draw_layers([("game", &mut game), ("banner", &mut banner)], 0.0).unwrap();
            let want = Vec4::from(VEIL) + 0.5 * tame;
            assert_pixel(&renderer.screenshot().unwrap(), 1, 1, want.into());
        }
    }
}

#[test]
fn what_is_opaque_covers_any_blend_of_any_numbers_in_one_pass_or_many() {
    let mut renderer = renderer(4, 4);
    for is_optimized in [true, false] {
        renderer.set_optimized(is_optimized);
        for blend in BLENDS {
            for wild in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, -1e30] {
                let mut frame = Frame::new();
                frame.add(solid("base", [wild; 4]));
                frame.add(solid("more", [wild; 4]).onto("base").blend(blend));
                frame.add(solid("top", GREEN).onto("base").order(1));
                frame.output("base");
                shoot(&mut renderer, &mut frame);
                assert_all(&renderer, "base", GREEN, &format!("{blend:?} of {wild}"));
            }
        }
    }
}

#[test]
fn a_shape_covers_those_that_are_not_finite_on_its_own_canvas() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(4, 4));
    let world = frame.add(Canvas::new("world"));
    frame.output("world");
    for blend in BLENDS {
        for wild in [f32::NAN, f32::INFINITY, 1e30, 1e30] {
            frame[world].rect([-9.0; 2], [99.0; 2], Color::linear(wild, wild, wild)).blend(blend);
        }
    }
    frame[world].rect([-9.0; 2], [99.0; 2], Color::from_array(GREEN));
    shoot(&mut renderer, &mut frame);
    assert_all(&renderer, "world", GREEN, "the last shape");
}

#[test]
fn a_history_recovers_after_one_bad_frame() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(4, 4));
    let body = "return mix(textureSample(previous_trail, linear_sampler, pixel.uv), params.color, 0.5);";
    let trail = frame.add(shader("trail", body).reads_previous("trail").param("color", GREEN));
    frame.output("trail");
    for (wild, tame) in WILD {
        for color in [[wild; 4], GREEN] {
            frame[trail].set("color", color).unwrap();
            shoot(&mut renderer, &mut frame);
        }
        assert_all(&renderer, "trail", (0.5 * (Vec4::from(GREEN) + tame)).into(), &wild.to_string());
    }
}

#[test]
fn one_wild_pixel_is_blurred_bloomed_and_stretched_like_a_tame_one() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(16, 16));
    let body = "return select(vec4f(0.5), vec4f(params.level), all(floor(pixel.position.xy) == vec2f(7.0)));";
    let spot = frame.add(shader("spot", body).param("level", 0.0));
    frame.add(Blur::new("blur").reads("spot").radius(2.0));
    frame.add(Bloom::new("bloom").reads("spot"));
    frame.add(Fxaa::new("fxaa").reads("spot"));
    frame.add(Composite::new("large").layer("spot").scale(2.0));
    for reader in ["blur", "bloom", "fxaa", "large"] {
        frame.output(reader);
        for (wild, tame) in WILD {
            let [got, want] = [wild, tame].map(|level| {
                frame[spot].set("level", level).unwrap();
                shoot(&mut renderer, &mut frame);
                renderer.read_pixels(reader).unwrap()
            });
            assert!(got == want, "{reader} of {wild}");
        }
    }
}

#[test]
fn an_effect_with_a_setting_that_is_no_number_keeps_its_input() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(4, 4));
    frame.add(solid("field", GREEN));
    frame.add(Blur::new("blur").reads("field").radius(f32::NAN));
    frame.add(Bloom::new("bloom").reads("blur").strength(f32::NAN));
    frame.add(Vignette::new("edge").reads("bloom").color(Color::from_array([f32::NAN; 4])));
    frame.add(ToneMap::new("tone").reads("edge").curve(ToneCurve::Clamp).exposure(f32::NAN));
    frame.output("tone");
    shoot(&mut renderer, &mut frame);
    assert_all(&renderer, "tone", GREEN, "the effects");
}

#[test]
fn data_in_whole_floats_keeps_its_bits_until_it_is_shown() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(4, 4));
    let data = [f32::NAN, f32::INFINITY, 1e30, 1.0];
    frame.add(Compute::from_source("data", STORE).format(TargetFormat::Rgba32Float).param("color", data));
    let reader =
        "return vec4f(bitcast<vec4u>(textureLoad(data, vec2i(0), 0)) == bitcast<vec4u>(params.want));";
    frame.add(shader("same", reader).reads("data").param("want", data));
    frame.add(solid("top", GREEN));
    frame.add(Composite::new("out").layer("data").layer("top"));
    for (target, want) in [("same", [1.0; 4]), ("out", GREEN)] {
        frame.output(target);
        match renderer.draw(&mut frame, 0.0) {
            // Some GL drivers have no such targets.
            Err(error) if error.message().contains("Rgba32Float") => {
                assert_eq!(error.kind(), ErrorKind::Limit)
            }
            drawn => assert_all(drawn.map(|_| &renderer).unwrap(), target, want, target),
        }
    }
}

#[test]
fn an_imported_nan_is_covered_and_leaves_no_hole_in_a_blur() {
    use raw::wgpu;
    let (mut frame, mut renderer) = (Frame::new(), renderer(32, 1));
    let size = wgpu::Extent3d { width: 32, height: 1, depth_or_array_layers: 1 };
    let texture = raw::device(&renderer).create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba16Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let mut pixels = [[half::f16::ONE.to_bits(); 4]; 32];
    pixels[16] = [half::f16::NAN.to_bits(); 4];
    raw::queue(&renderer).write_texture(
        texture.as_image_copy(),
        bytemuck::cast_slice(&pixels),
        Default::default(),
        size,
    );

    frame.add(raw::Import::new("video", &texture));
    frame.add(Blur::new("blur").reads("video").radius(4.0));
    frame.output("blur");
    shoot(&mut renderer, &mut frame);
    assert!(renderer.read_pixels("blur").unwrap().values().iter().all(|value| value.x > 0.55));
    frame.add(solid("top", GREEN).onto("video"));
    frame.output("video");
    assert_pixel(&shoot(&mut renderer, &mut frame), 16, 0, GREEN);
}

#[test]
fn a_depth_of_nan_hides_nothing() {
    let wall = "struct Wall { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }
        @fragment fn main() -> Wall { return Wall(vec4f(1.0), params.depth); }";
    let (mut frame, mut renderer) = (Frame::new(), renderer(4, 4));
    frame.add(
        Shader::from_source("wall", wall)
            .target("depth", TargetFormat::Depth32Float)
            .param("depth", f32::NAN),
    );
    let halfway = QUAD.replace("corner(quad), 0.0", "corner(quad), 0.5");
    frame.add(Quads::from_source("card", &halfway).count(1).param("color", GREEN).depth().onto("wall"));
    frame.output("wall");
    assert_pixel(&shoot(&mut renderer, &mut frame), 1, 1, GREEN);
}

#[test]
fn a_background_that_is_no_number_spoils_nothing() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    frame.add(solid("top", GREEN));
    frame.output("top");
    renderer.set_background(Color::from_array([f32::NAN; 4]));
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, GREEN);
}

#[test]
fn a_shader_may_use_the_names_of_built_in_functions_for_its_own() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    let own = "fn clamp(color: vec4f) -> vec4f { return color; }";
    let text = format!("{own}\n{}", wgsl("return clamp(textureLoad(select, vec2i(0), 0));"));
    frame.add(solid("select", GREEN));
    frame.add(Shader::from_source("out", &text).reads("select"));
    frame.output("out");
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, GREEN);
}
