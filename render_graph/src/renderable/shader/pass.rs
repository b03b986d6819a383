use std::rc::Rc;
use std::sync::Arc;

use glam::{UVec2, UVec3};

use super::arrays::Arrays;
use super::frame_values::FrameValues;
use super::pipeline::{Key, Pipeline, Runs, repeat_samplers, storage, written};
use super::{Code, Program, Role, Setting, input_port};
use crate::gpu::{Block, Target, sampled};
use crate::pass::{Binding, Bindings, Overlay, Pass, Prepare, Recording, Setup, Store};
use crate::renderable::{Declaration, param};
use crate::target::NUMBERS;
use crate::{Blend, Error, ErrorKind, Result};

pub(crate) struct ShaderPass {
    program: Arc<Program>,
    pipeline: Rc<Pipeline>,
    bindings: Bindings,
    frame: FrameValues,
    /// The same two for each further mip level that it draws.
    levels: Vec<(Bindings, FrameValues)>,
    rounds: bool,
    blend: Blend,
    arrays: Arrays,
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
    pub fn new(cx: &mut Setup<'_>, declaration: &Declaration, code: &Code) -> Result<Self> {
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

        let (stores, step, rounds) = (cx.stores, cx.step, cx.rounds());
        let reduced = ports.iter().position(|port| declaration.reduces.as_ref() == Some(port));
        let mut bindings = binding_types(cx, &program, &inputs, &targets)?;
        if let Some(input) = reduced.filter(|&input| bindings[input] == sampled(true)) {
            // One binding serves both what the input brings and the target's own levels.
            let mut inputs = inputs.clone();
            inputs[input] = stores.of(step.output(0), 0);
            bindings = binding_types(cx, &program, &inputs, &targets)?;
        }
        let key = Key {
            bindings,
            rounds,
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
        let params = cx.reserve(params_size);
        let repeating = program.interface.repeats.then(|| repeat_samplers(cx.gpu)).transpose()?;
        let bind = |cx: &Setup<'_>, frame: &FrameValues, finer: Option<&Target>| {
            let repeating = repeating.iter().flat_map(|both| both.iter()).map(wgpu::BindingResource::Sampler);
            let mut entries = vec![
                cx.block(frame.block),
                cx.block(params),
                Binding::LinearSampler,
                Binding::NearestSampler,
            ];
            entries.extend(repeating.map(Binding::Resource));
            entries.extend(ports.iter().enumerate().map(|(index, port)| match finer {
                Some(finer) if reduced == Some(index) => {
                    Binding::Resource(wgpu::BindingResource::TextureView(&finer.view))
                }
                _ => Binding::Input(port),
            }));
            entries.extend(textures.iter().map(|texture| Binding::Resource(texture.binding())));
            entries.extend(names.iter().copied().map(Binding::Target));
            cx.bind(&pipeline.layout, &entries)
        };
        let frame = FrameValues::new(cx, size, 0);
        let bindings = bind(cx, &frame, None)?;

        let mut levels = Vec::new();
        if reduced.is_some()
            && let [Some(even), Some(odd)] = [0, 1].map(|side| stores.of(step.output(0), side).target())
        {
            for level in 1..even.levels.len() {
                let frame = FrameValues::new(cx, even.levels[level].size, level as u32);
                let Bindings([for_even, _]) = bind(cx, &frame, Some(&even.levels[level - 1]))?;
                let Bindings([_, for_odd]) = bind(cx, &frame, Some(&odd.levels[level - 1]))?;
                levels.push((Bindings([for_even, for_odd]), frame));
            }
        }
        let (arrays, blend) = (Arrays::default(), code.blend);
        Ok(Self { program, pipeline, bindings, frame, levels, rounds, blend, arrays, params, offsets, work })
    }

    pub fn prepare(&mut self, code: &Code, cx: &mut Prepare<'_>) -> Result<()> {
        let program = &*self.program;
        for frame in self.levels.iter().map(|level| &level.1).chain([&self.frame]) {
            frame.prepare(program, self.rounds, cx);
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
            let (gpu, format) = (cx.gpu.name(), picture.format);
            let message = format!(
                "{node} blends the pixels of `{name}`, and {gpu} cannot filter {format:?}; \
                use another format, or in your own WGSL `nearest_sampler` or `textureLoad`"
            );
            Err(Error::new(ErrorKind::Limit, message))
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
        self.draw_level(0, pass, cx);
    }

    fn overlay_blend(&self) -> Option<Blend> {
        Overlay::blend_of([self.blend])
    }

    fn draw_level(&self, level: usize, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        let bindings = level.checked_sub(1).map_or(&self.bindings, |further| &self.levels[further].0);
        let Runs::Render(pipeline) = &self.pipeline.runs else { return };
        if let Some(arrays) = &self.arrays.group {
            pass.set_bind_group(1, arrays, &[]);
        }
        match self.work {
            Amount::Quads(0) | Amount::ArrayQuads(0) => {}
            Amount::Quads(count) | Amount::ArrayQuads(count) => {
                cx.gpu.count(|stats| stats.draws += 1);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, cx.group(bindings), &[]);
                pass.draw(0..4, 0..count);
            }
            _ => cx.gpu.cover(pass, pipeline, cx.group(bindings)),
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
