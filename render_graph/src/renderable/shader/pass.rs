use std::rc::Rc;
use std::sync::Arc;

use glam::{UVec2, UVec3, Vec2};

use super::arrays::Arrays;
use super::pipeline::{Key, Pipeline, Runs, repeat_samplers, storage, written};
use super::{Code, Program, Role, Setting, input_port};
use crate::gpu::{Block, sampled};
use crate::pass::{Binding, Bindings, Pass, Prepare, Recording, Setup, Store};
use crate::renderable::param;
use crate::target::NUMBERS;
use crate::{Error, ErrorKind, Result};

/// The size of the prelude's `frame`.
const FRAME_SIZE: usize = 40;

pub(crate) struct ShaderPass {
    program: Arc<Program>,
    pipeline: Rc<Pipeline>,
    bindings: Bindings,
    arrays: Arrays,
    size: Vec2,
    frame: Block,
    params: Block,
    offsets: Vec<usize>,
    work: Amount,
}

#[derive(Clone, Copy)]
enum Amount {
    Cover,
    Quads(u32),
    /// One for each element of the first array, of which there are now this many.
    ArrayQuads(u32),
    Workgroups(UVec3),
}

impl ShaderPass {
    pub fn new(cx: &mut Setup<'_>, code: &Code) -> Result<Self> {
        let node = cx.step.node();
        let program =
            code.program.clone().ok_or_else(|| Error::invalid(format!("{node}: an input is not fed")))?;
        let ports: Vec<String> = code.inputs.iter().map(|input| input_port(&input.0)).collect();
        let textures = code
            .textures
            .iter()
            .map(|(_, texture)| Ok(Store::Picture(cx.uploads.get(cx.gpu, texture)?.clone())));
        let textures = textures.collect::<Result<Vec<_>>>()?;
        let inputs = ports.iter().map(|port| Ok(cx.stores.read(cx.read(port)?, 0)));
        let inputs = inputs.chain(textures.iter().map(Ok)).collect::<Result<Vec<_>>>()?;
        let outputs = || cx.step.outputs().take(code.targets.len());
        let targets: Vec<&Store> = outputs().map(|value| cx.stores.of(value, 0)).collect();
        let names: Vec<&str> = outputs().map(|value| value.port().name()).collect();

        let first = targets.first().zip(code.targets.first());
        let elements = first.and_then(|(store, target)| count(&program, &target.0, store));
        let size = elements.map_or(cx.size(), |count| UVec2::new(count, 1));
        let work = match code.role {
            Role::Pixels => Amount::Cover,
            Role::Compute => {
                Amount::Workgroups(workgroups(cx, &program, code.count.unwrap_or(size.extend(1)))?)
            }
            Role::Quads => {
                let mut counts = code
                    .inputs
                    .iter()
                    .zip(&inputs)
                    .filter_map(|(input, store)| count(&program, &input.0, store));
                code.count.map(|count| count.x).or(counts.next()).map_or(Amount::ArrayQuads(0), Amount::Quads)
            }
        };

        let key = Key {
            bindings: binding_types(cx, &program, &inputs, &targets)?,
            program: program.clone(),
            attachments: cx.attachments.clone(),
            blend: (cx.continues() || code.role == Role::Quads).then_some(code.blend),
            is_solid: code.is_solid,
        };
        let is_storage = |binding: &wgpu::BindingType| [storage(true), storage(false)].contains(binding);
        if !program.interface.arrays.is_empty() || key.bindings.iter().any(is_storage) {
            cx.gpu.check_compute(node)?;
        }
        let pipeline = cx.gpu.cached(key, node, |key| Ok(Pipeline::new(cx.gpu, &node.to_string(), key)))?;

        let (offsets, params_size) = program.interface.param_offsets();
        let (frame, params) = (cx.reserve(FRAME_SIZE), cx.reserve(params_size));
        let repeating = program.interface.repeats.then(|| repeat_samplers(cx.gpu)).transpose()?;
        let repeating = repeating.iter().flat_map(|both| both.iter()).map(wgpu::BindingResource::Sampler);
        let mut entries =
            vec![cx.block(frame), cx.block(params), Binding::LinearSampler, Binding::NearestSampler];
        entries.extend(repeating.map(Binding::Resource));
        entries.extend(ports.iter().map(|port| Binding::Input(port)));
        entries.extend(textures.iter().map(|texture| Binding::Resource(texture.binding())));
        entries.extend(names.into_iter().map(Binding::Target));
        let (bindings, arrays) = (cx.bind(&pipeline.layout, &entries)?, Arrays::default());
        Ok(Self { program, pipeline, bindings, arrays, size: size.as_vec2(), frame, params, offsets, work })
    }

    pub fn prepare(&mut self, code: &Code, cx: &mut Prepare<'_>) -> Result<()> {
        let program = &*self.program;
        if cx.afresh {
            cx.write(self.frame, 0, &[self.size]);
        }
        if program.reads_time {
            cx.write(self.frame, 8, &[cx.time()]);
        }
        if program.reads_index {
            cx.write(self.frame, 12, &[cx.index()]);
        }
        if program.reads_logical_size {
            cx.write(self.frame, 16, &[cx.moment.logical_size]);
        }
        if program.reads_pointer {
            cx.write(self.frame, 24, &[cx.moment.pointer.place]);
            cx.write(self.frame, 32, &[f32::from(cx.moment.pointer.is_pressed)]);
        }
        if program.reads_delta {
            cx.write(self.frame, 36, &[cx.delta()]);
        }
        // The parameters that follow an edge have their ports in the same order.
        let step = cx.step;
        let mut edges =
            step.reads().filter(|read| step.node().node_type().inputs()[read.input()].port_type() == NUMBERS);
        for ((_, setting), &offset) in code.params.iter().zip(&self.offsets) {
            let value = match setting {
                Setting::Own(value) => value,
                Setting::Follows(_) => match edges.next().and_then(|edge| param::followed(cx, edge)) {
                    Some(value) => &{ value },
                    None => continue,
                },
            };
            value.lay_out(|words| cx.write(self.params, offset, words));
        }
        let Some(group) = &self.pipeline.arrays else { return Ok(()) };
        self.arrays.send(&code.arrays, program, group, cx)?;
        for (array, &offset) in code.arrays.iter().zip(self.offsets.iter().skip(code.params.len())) {
            cx.write(self.params, offset, &[array.contents.count as u32]);
        }
        if let (Amount::ArrayQuads(count), Some(array)) = (&mut self.work, code.arrays.first()) {
            *count = array.contents.count as u32;
        }
        Ok(())
    }
}

/// How many elements the buffer that WGSL knows as `name` has.
fn count(program: &Program, name: &str, store: &Store) -> Option<u32> {
    Some((store.buffer()?.size() / program.layout(name)?.stride as u64).try_into().unwrap_or(u32::MAX))
}

fn binding_types(
    cx: &Setup<'_>,
    program: &Program,
    inputs: &[&Store],
    targets: &[&Store],
) -> Result<Vec<wgpu::BindingType>> {
    let node = cx.step.node();
    let input = |(store, (name, _)): (&&Store, &(String, _))| match store.target() {
        Some(picture) if !picture.is_filterable() && program.smoothed.contains(name) => {
            let cause = format!("{node} reads `{name}` smoothly, and {:?} cannot be", picture.format);
            Err(Error::invalid(format!("{cause}; use `nearest_sampler`, `textureLoad` or another format")))
        }
        Some(picture) => Ok(sampled(picture.is_filterable())),
        None if count(program, name, store) == Some(0) => Err(Error::invalid(format!(
            "{node} reads `{name}`, whose {} bytes are less than one element",
            store.bytes()
        ))),
        None => Ok(storage(true)),
    };
    let target =
        |store: &&Store| Ok(store.target().map_or(storage(false), |picture| written(picture.format)));
    inputs.iter().zip(&program.interface.inputs).map(input).chain(targets.iter().map(target)).collect()
}

fn workgroups(cx: &Setup<'_>, program: &Program, threads: UVec3) -> Result<UVec3> {
    let (node, limits, size) = (cx.step.node(), &cx.gpu.limits, UVec3::from(program.entries.workgroup));
    cx.gpu.check_compute(node)?;
    let largest = UVec3::new(
        limits.max_compute_workgroup_size_x,
        limits.max_compute_workgroup_size_y,
        limits.max_compute_workgroup_size_z,
    );
    let (in_all, most) =
        (limits.max_compute_invocations_per_workgroup, limits.max_compute_workgroups_per_dimension);
    let groups = UVec3::from([0, 1, 2].map(|axis| threads[axis].div_ceil(size[axis].max(1))));
    let message = if size.cmpgt(largest).any() || size.as_u64vec3().element_product() > in_all.into() {
        format!(
            "{node} has workgroups of {size}, and this GPU allows {largest}, with {in_all} threads in all"
        )
    } else if groups.max_element() > most {
        format!(
            "{node} needs {groups} workgroups, and this GPU allows {most} each way; raise `@workgroup_size`"
        )
    } else {
        return Ok(groups);
    };
    Err(Error::new(ErrorKind::Limit, message))
}

impl Pass for ShaderPass {
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        let Runs::Render(pipeline) = &self.pipeline.runs else { return };
        if let Some(arrays) = &self.arrays.group {
            pass.set_bind_group(1, arrays, &[]);
        }
        match self.work {
            Amount::Quads(0) | Amount::ArrayQuads(0) => {}
            Amount::Quads(count) | Amount::ArrayQuads(count) => {
                cx.gpu.count(|stats| stats.draws += 1);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, cx.group(&self.bindings), &[]);
                pass.draw(0..4, 0..count);
            }
            _ => cx.gpu.cover(pass, pipeline, cx.group(&self.bindings)),
        }
    }

    fn record(&self, encoder: &mut wgpu::CommandEncoder, cx: &Recording<'_>) {
        let (Runs::Compute(pipeline), Amount::Workgroups(groups)) = (&self.pipeline.runs, self.work) else {
            return;
        };
        cx.gpu.count(|stats| stats.passes += 1);
        let label = cx.step.node().name();
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, ..Default::default() });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, cx.group(&self.bindings), &[]);
        if let Some(arrays) = &self.arrays.group {
            pass.set_bind_group(1, arrays, &[]);
        }
        pass.dispatch_workgroups(groups.x, groups.y, groups.z);
    }
}
