//! The pipelines of a canvas: one for each material and blend that it uses.

use std::fmt::Write;
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;

use super::material::Program;
use super::quad::{Lookup, Quad};
use super::views::ViewBlock;
use crate::gpu::{Attachments, Gpu, Recipe, SAMPLER, layout, sampled};
use crate::{Blend, Result};

pub(super) const CANVAS_WGSL: &str =
    concat!(include_str!("vertex.wgsl"), include_str!("fragment.wgsl"), include_str!("paint.wgsl"));

/// The target that gets the normals of sprites.
const NORMAL: &str = "normal";

/// All that a pipeline is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub program: Option<Arc<Program>>,
    pub blend: Blend,
    pub attachments: Attachments,
    /// The names of the colour targets after the first.
    pub targets: Vec<String>,
}

pub(super) struct Pipeline {
    pub pipeline: wgpu::RenderPipeline,
    /// Of a material's samplers and textures.
    pub layout: Option<wgpu::BindGroupLayout>,
}

/// The layout of the first group: the view, the table, the three atlases and their sampler.
pub(super) struct Shared(pub wgpu::BindGroupLayout);

impl Shared {
    pub fn get(gpu: &Gpu) -> Result<Rc<Self>> {
        gpu.cached((), "a canvas's layout", |()| {
            let ty = wgpu::BufferBindingType::Uniform;
            let block = wgpu::BindingType::Buffer { ty, has_dynamic_offset: true, min_binding_size: None };
            let atlas = wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: true },
                view_dimension: wgpu::TextureViewDimension::D2Array,
                multisampled: false,
            };
            let table = wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Uint,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            };
            let bindings = [block, table, atlas, atlas, atlas, SAMPLER];
            Ok(Self(layout(&gpu.device, wgpu::ShaderStages::VERTEX_FRAGMENT, bindings)))
        })
    }

    pub fn bind(&self, gpu: &Gpu, blocks: &wgpu::Buffer, views: [&wgpu::TextureView; 4]) -> wgpu::BindGroup {
        use wgpu::BindingResource::{Buffer, Sampler, TextureView};
        let size = NonZero::new(size_of::<ViewBlock>() as u64);
        let block = Buffer(wgpu::BufferBinding { buffer: blocks, offset: 0, size });
        let [table, small, large, data] = views.map(TextureView);
        gpu.bind_group(&self.0, [block, table, small, large, data, Sampler(&gpu.linear)])
    }
}

impl Pipeline {
    pub fn get(gpu: &Gpu, name: &str, shared: &Shared, key: Key) -> Result<Rc<Self>> {
        gpu.cached(key, format_args!("a pipeline of the canvas `{name}`"), |key| {
            let program = key.program.as_deref();
            let own = program.map_or("", |program| &program.wgsl);
            // Parameters are the same all over a mark, so code that branches on them may still sample a texture.
            // A browser cannot see that, and would refuse it.
            let is_unsaid = program.is_some() && !own.contains("derivative_uniformity");
            let directive = if is_unsaid { "diagnostic(off, derivative_uniformity);\n" } else { "" };
            let wgsl = format!("{directive}{own}{CANVAS_WGSL}{}", entry_point(program, &key.targets));
            let module = gpu.drawing_module("canvas", &wgsl, "canvas_fragment", &key.attachments);
            let layout = program.map(|program| {
                let bindings =
                    [SAMPLER; 2].into_iter().chain(std::iter::repeat_n(sampled(true), program.textures));
                layout(&gpu.device, wgpu::ShaderStages::FRAGMENT, bindings)
            });
            let picture = Some(gpu.builtins.picture(true));
            let groups = [Some(&shared.0), picture, picture, layout.as_ref()];
            let quad = wgpu::vertex_attr_array![
                0 => Float32x4, 1 => Float32x4, 2 => Uint32x2, 3 => Float32, 4 => Uint32
            ];
            let lookup = wgpu::vertex_attr_array![5 => Uint32x2];
            let instances = |stride: usize, attributes| {
                let step_mode = wgpu::VertexStepMode::Instance;
                Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
            };
            let pipeline = gpu.pipeline(&Recipe {
                groups: Some(&groups[..3 + usize::from(layout.is_some())]),
                vertex: (&module, "canvas_vertex"),
                buffers: &[
                    instances(size_of::<Quad>(), &quad[..]),
                    instances(size_of::<Lookup>(), &lookup[..]),
                ],
                fragment: Some((&module, "canvas_fragment")),
                blend: Some(key.blend),
                ..Recipe::new("canvas", &key.attachments, &module)
            });
            Ok(Self { pipeline, layout })
        })
    }
}

/// The fragment stage, which writes the first target and the further `targets`.
pub(super) fn entry_point(program: Option<&Program>, targets: &[String]) -> String {
    let first = if program.is_some() { "shade(mark)" } else { "mark.color" };
    let load = if program.is_some() { "canvas_load_params();" } else { "" };
    let (mut fields, mut values) = (String::new(), String::new());
    for (location, name) in (1..).zip(targets) {
        let value = match program {
            Some(program) if program.targets.contains(name) => &format!("shade_{name}(mark)"),
            _ if name == NORMAL => "vec4f(0.5 + 0.5 * mark.normal, 1.0) * color.a",
            _ => "vec4f(0.0, 0.0, 0.0, color.a)",
        };
        // Writing to a string cannot fail.
        _ = write!(fields, " @location({location}) target_{location}: vec4f,");
        _ = write!(values, ", select({value} * covered, vec4f(0.0), canvas_has(CANVAS_SHEER))");
    }
    format!(
        "struct CanvasTargets {{ @location(0) color: vec4f,{fields} }}
        @fragment
        fn canvas_fragment(in: CanvasFragment) -> CanvasTargets {{
            canvas_in = in;
            {load}
            let mark = canvas_mark();
            let covered = canvas_coverage(mark.world);
            let color = {first};
            return CanvasTargets(canvas_finish(color * covered){values});
        }}"
    )
}
