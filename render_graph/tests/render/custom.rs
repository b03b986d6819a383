//! Passes in wgpu's own terms, and with them depth, samples, several targets and buffers.

use patchlight_render::glam::Vec4;
use patchlight_render::raw::{self, Binding, Bindings, Custom, Import, Prepare, Recording, Setup, wgpu};
use patchlight_render::*;

use crate::scene::*;

/// One triangle. Its corners are in clip space, and it writes `color` to each target, doubled each time.
#[derive(Clone)]
pub struct Triangle {
    pub corners: [[f32; 3]; 3],
    pub color: [f32; 4],
}

impl Triangle {
    /// Covers the whole target, at a depth that goes from `left` to `right`.
    pub fn wall(left: f32, right: f32, color: [f32; 4]) -> Self {
        Self { corners: [[-1.0, -1.0, left], [3.0, -1.0, 2.0 * right - left], [-1.0, 3.0, left]], color }
    }
}

impl raw::Pass for Triangle {
    type State = wgpu::RenderPipeline;

    fn setup(&self, cx: &mut Setup, _: Option<&Self::State>) -> Result<Self::State> {
        let list = |numbers: &[f32]| {
            numbers.iter().map(|number| format!("{number:?}")).collect::<Vec<_>>().join(", ")
        };
        let corners = self.corners.map(|corner| format!("vec4f({}, 1.0)", list(&corner))).join(", ");
        let targets = 0..cx.color_formats().len();
        let fields: String =
            targets.clone().map(|at| format!("@location({at}) color{at}: vec4f, ")).collect();
        let values: String =
            targets.map(|at| format!("vec4f({}) * {}.0, ", list(&self.color), 1 << at)).collect();
        cx.pipeline(&format!(
            "struct Out {{ {fields} }}
            @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
                var corners = array({corners});
                return corners[index];
            }}
            @fragment fn fragment() -> Out {{ return Out({values}); }}"
        ))
    }

    fn prepare(&self, _: &mut Self::State, _: &mut Prepare) -> Result<()> {
        Ok(())
    }

    fn draw(pipeline: &Self::State, pass: &mut wgpu::RenderPass, _: &Recording) {
        pass.set_pipeline(pipeline);
        pass.draw(0..3, 0..1);
    }
}

/// One workgroup of a compute shader, whose bindings are these inputs and then these targets.
#[derive(Clone)]
pub struct Kernel {
    pub wgsl: &'static str,
    pub inputs: &'static [&'static str],
    pub targets: &'static [&'static str],
}

impl raw::Pass for Kernel {
    type State = (wgpu::ComputePipeline, Bindings);

    fn setup(&self, cx: &mut Setup, old: Option<&Self::State>) -> Result<Self::State> {
        let make = || {
            let source = wgpu::ShaderSource::Wgsl(self.wgsl.into());
            let module =
                &cx.device().create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            let (label, layout, entry_point, compilation_options, cache) = Default::default();
            let descriptor = wgpu::ComputePipelineDescriptor {
                label,
                layout,
                module,
                entry_point,
                compilation_options,
                cache,
            };
            cx.device().create_compute_pipeline(&descriptor)
        };
        let pipeline = old.map_or_else(make, |old| old.0.clone());
        let entries = self
            .inputs
            .iter()
            .copied()
            .map(Binding::Input)
            .chain(self.targets.iter().copied().map(Binding::Target));
        let bindings = cx.bind(&pipeline.get_bind_group_layout(0), &entries.collect::<Vec<_>>())?;
        Ok((pipeline, bindings))
    }

    fn record((pipeline, bindings): &Self::State, encoder: &mut wgpu::CommandEncoder, cx: &Recording) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, cx.group(bindings), &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }
}

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[test]
fn passes_on_one_target_share_its_depth_and_one_render_pass() -> Result<()> {
    for optimised in [true, false] {
        let (mut frame, mut renderer) = (Frame::new(), renderer(16, 4));
        renderer.set_optimized(optimised);
        frame.add(Custom::new("later", Triangle::wall(0.25, 0.25, BLUE)).depth().onto("scene"));
        frame.add(Custom::new("scene", Triangle::wall(0.0, 0.5, RED)).depth());
        frame.add(
            shader("fog", "return vec4f(textureLoad(scene_depth, vec2i(pixel.position.xy), 0).r);")
                .reads("scene.depth"),
        );
        frame.add(Composite::new("both").layer("fog").layer("scene"));
        frame.output("both");
        renderer.draw(&mut frame, 0.0)?;
        assert!(!optimised || renderer.stats().passes == 3, "{:?}", renderer.stats());
        let (picture, depth, fog) =
            (renderer.screenshot()?, renderer.read_pixels("scene.depth")?, renderer.read_pixels("fog")?);
        for x in 0..16 {
            let slope = (x as f32 + 0.5) / 32.0;
            assert_pixel(&picture, x, 2, if slope < 0.25 { RED } else { BLUE });
            assert!(
                [&depth, &fog]
                    .iter()
                    .all(|read| (read.values()[x as usize].x - slope.min(0.25)).abs() < 1e-3),
                "{x}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_pass_writes_several_targets_at_the_size_of_the_one_that_it_goes_onto() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(8, 8));
    frame.add(solid("base", BLUE).size(3, 5));
    let pass = Custom::new("pair", Triangle::wall(0.0, 0.0, [0.25, 0.0, 0.0, 0.25]));
    frame.add(pass.target("twice", TargetFormat::Rgba16Float).onto("base"));
    frame.output("base");
    renderer.draw(&mut frame, 0.0)?;
    assert_eq!(renderer.read_pixels("base")?.values(), [Vec4::new(0.25, 0.0, 0.75, 1.0); 15]);
    assert_eq!(renderer.read_pixels("pair.twice")?.values(), [Vec4::new(0.5, 0.0, 0.0, 0.5); 15]);
    Ok(())
}

#[test]
fn samples_are_resolved_to_the_share_that_is_covered() -> Result<()> {
    let half = Triangle { corners: [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, 1.0, 0.0]], color: RED };
    let (mut frame, mut renderer) = (Frame::new(), renderer(8, 8));
    frame.add(solid("base", BLUE));
    frame.add(Custom::new("smooth", half).depth().multisampled().onto("base"));
    frame.output("base");
    let picture = shoot(&mut renderer, &mut frame);
    [(2, 5, RED), (4, 4, [0.5, 0.0, 0.5, 1.0]), (5, 2, BLUE)]
        .iter()
        .for_each(|&(x, y, color)| assert_pixel(&picture, x, y, color));
    frame.output("smooth.depth");
    assert_says(frame.check(), &["no output `depth`", "multisampled"]);
    Ok(())
}

const COUNT: Kernel = Kernel {
    wgsl: "@group(0) @binding(0) var<storage> before: array<u32>;
        @group(0) @binding(1) var<storage, read_write> now: array<u32>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) at: u32) { now[at] += before[at] + at; }",
    inputs: &["previous_count"],
    targets: &["out"],
};

#[test]
fn a_buffer_starts_cleared_and_carries_on_through_its_previous_frame() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(8, 8));
    frame.add(Custom::recording("count", COUNT).reads_previous("count").buffer(16));
    frame.export("count");
    (0..5).try_for_each(|_| renderer.draw(&mut frame, 0.0).map(drop))?;
    assert_eq!(words(&renderer.read_buffer("count")?), [0, 5, 10, 15]);
    assert_eq!(raw::buffer(&renderer, "count")?.size(), 16);

    frame.replace(Custom::recording("count", COUNT).reads_previous("count").buffer(20))?;
    renderer.draw(&mut frame, 0.0)?;
    assert_eq!(words(&renderer.read_buffer("count")?), [0, 6, 12, 18, 0]);
    renderer.reset();
    renderer.draw(&mut frame, 0.0)?;
    assert_eq!(words(&renderer.read_buffer("count")?), [0, 1, 2, 3, 0]);
    Ok(())
}

#[test]
fn a_storage_texture_starts_as_what_it_goes_onto() {
    const DOT: Kernel = Kernel {
        wgsl: "@group(0) @binding(0) var dots: texture_storage_2d<rgba16float, write>;
            @compute @workgroup_size(1) fn main() { textureStore(dots, vec2(1, 2), vec4f(1.0, 0.0, 0.0, 1.0)); }",
        inputs: &[],
        targets: &["out"],
    };
    let mut frame = Frame::new();
    frame.add(solid("base", BLUE));
    frame.add(Custom::recording("dot", DOT).onto("base"));
    frame.output("base");
    let picture = shoot(&mut renderer(4, 4), &mut frame);
    assert_pixel(&picture, 1, 2, RED);
    assert_pixel(&picture, 2, 1, BLUE);
}

#[test]
fn one_renderer_feeds_another_on_a_borrowed_device() -> Result<()> {
    let (mut source, mut owner) = (Frame::new(), renderer(4, 4));
    let paint = source.add(solid("paint", RED));
    source.add(solid("other", BLUE));
    source.output("other");
    source.export("paint");
    owner.draw(&mut source, 0.0)?;
    assert_says(raw::texture(&owner, "other"), &["`other`", "export"]);

    let (mut frame, mut guest) =
        (Frame::new(), raw::renderer(raw::device(&owner), raw::queue(&owner), 2, 2)?);
    let video = frame.add(Import::new("video", raw::texture(&owner, "paint")?));
    frame.add(Composite::new("screen").layer("video"));
    frame.output("screen");
    assert_pixel(&shoot(&mut guest, &mut frame), 0, 0, RED);
    source[paint].set("color", BLUE)?;
    owner.draw(&mut source, 0.0)?;
    assert_pixel(&shoot(&mut guest, &mut frame), 0, 0, BLUE);
    frame[video].set_still(true);
    guest.draw(&mut frame, 0.0)?;
    assert_eq!(guest.report()?.passes[0].outcome, Outcome::Skipped);
    Ok(())
}

#[test]
fn colour_is_encoded_once_on_srgb_and_plain_surfaces() -> Result<()> {
    let ramp: Vec<u8> = (0..=255).flat_map(|level| [level, 255 - level, 0, 255]).collect();
    let (mut frame, mut renderer) = (Frame::new(), renderer(256, 1));
    frame.add(Image::from_texture("ramp", &Texture::from_pixels(256, 1, &ramp)?));
    frame.output("ramp");
    for format in [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Rgba8UnormSrgb] {
        let surface = raw::device(&renderer).create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 256, height: 1, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        renderer.draw(&mut frame, 0.0)?;
        raw::show(&renderer, &surface)?;

        let mut look = Frame::new();
        look.add(Import::new("surface", &surface));
        look.output("surface");
        renderer.draw(&mut look, 0.0)?;
        for (level, pixel) in (0..=255).zip(renderer.read_pixels("surface")?.values()) {
            let wanted = if format.has_srgb_suffix() { light(level) } else { f32::from(level) / 255.0 };
            assert!((pixel.x - wanted).abs() < 0.01, "{format:?} has {pixel} at {level}");
        }
    }
    Ok(())
}

#[test]
fn quads_test_against_depth_that_they_and_the_fog_before_them_read() -> Result<()> {
    const WALL: &str = "
        @vertex fn vertex(quad: Quad) -> Pixel { return Pixel(vec4f(corner(quad), 0.25, 1.0), vec2f(0.0)); }
        @fragment fn fragment(pixel: Pixel) -> @location(0) vec4f {
            return vec4f(0.0, textureLoad(scene_depth, vec2i(pixel.position.xy), 0).r, 0.0, 1.0);
        }";
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 1));
    frame.add(Custom::new("scene", Triangle::wall(0.0, 0.5, RED)).depth());
    let fog = shader(
        "fog",
        "return vec4f(0.0, 0.0, textureLoad(scene_depth, vec2i(pixel.position.xy), 0).r, 0.0);",
    );
    frame.add(fog.reads("scene.depth").onto("scene"));
    frame.add(Quads::from_source("sparks", WALL).count(1).depth().reads("scene.depth").onto("scene"));
    frame.output("scene");
    let picture = shoot(&mut renderer, &mut frame);
    assert_pixel(&picture, 0, 0, [1.0, 0.0, 0.125, 1.0]);
    assert_pixel(&picture, 1, 0, [0.0, 0.375, 0.0, 1.0]);

    frame.remove("fog")?;
    frame.rewire("sparks", "scene.depth", Source::previous("scene"))?;
    frame.replace(Custom::new("scene", Triangle::wall(0.0, 0.5, RED)).depth().multisampled())?;
    assert_says(frame.check(), &["`sparks`", "`scene`", "multisampled"]);
    Ok(())
}

#[test]
fn pictures_that_change_in_every_frame_cost_no_plan() -> Result<()> {
    let (mut source, mut owner) = (Frame::new(), renderer(1, 1));
    for (name, color) in [("red", RED), ("blue", BLUE)] {
        source.add(solid(name, color));
        source.export(name);
    }
    owner.draw(&mut source, 0.0)?;
    let (mut frame, mut renderer) =
        (Frame::new(), raw::renderer(raw::device(&owner), raw::queue(&owner), 1, 1)?);
    let mut pixels = Texture::from_pixels(1, 1, &[0; 4])?;
    let (video, photo) = (
        frame.add(Import::new("video", raw::texture(&owner, "blue")?)),
        frame.add(Image::from_texture("photo", &pixels)),
    );
    frame.add(Composite::new("both").layer("video").layer(CompositeLayer::new("photo").blend(Blend::Add)));
    frame.output("both");
    let mut groups = Vec::new();
    for step in 0..12 {
        let (name, [red, _, blue, _]) = [("red", RED), ("blue", BLUE)][usize::from(step % 2)];
        frame[video].set_texture(raw::texture(&owner, name)?);
        pixels.set_pixels(&[0, 20 * step, 0, 255])?;
        frame[photo].set_texture(&pixels);
        assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [red, light(20 * step), blue, 1.0]);
        groups.push(renderer.stats().bind_groups);
    }
    assert_eq!((renderer.stats().plans, groups[3]), (1, groups[11]));
    Ok(())
}
