use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use glam::{UVec2, Vec2};

use super::batches::{batches, lookups};
use super::pipeline::{Key, Pipeline, Shared};
use super::quad::{Lookup, Quad};
use super::sheet::Picture;
use super::table::Table;
use super::unpacked::{Pair, Unpacked};
use super::views::{Framing, View, ViewBlock};
use super::{Canvas, CanvasMaterial, read_port};
use crate::gpu::{Atlas, Gpu, Target, Uploads};
use crate::pass::{Bindings, Overlay, Pass, Prepare, Recording, Setup};
use crate::renderable::declaration::More;
use crate::target::{Holding, Size};
use crate::{Blend, Color, Error, ErrorKind, Result, TargetFormat, Texture};

const QUAD: usize = size_of::<Quad>();
const FIRST_BYTES: usize = 1 << 14;

pub(crate) struct CanvasPass {
    size: UVec2,
    follows_frame: bool,
    /// Whether there is a picture under it, so that its clear colour has to be drawn.
    continues: bool,
    /// On each side of the histories.
    reads: Vec<[Target; 2]>,
    blank: Bindings,
    key: Key,
    plain: Rc<Pipeline>,
    memory: Memory,
    /// What the rest was made from.
    shown: Option<Shown>,
    table: Table,
    unpacked: Unpacked,
    draws: Vec<Draw>,
    has_lookups: bool,
}

/// What a pass hands on to that of the next plan. It only ever grows.
#[derive(Clone)]
struct Memory {
    /// A backdrop, which is never written, and then the canvas's quads.
    quads: wgpu::Buffer,
    /// The same for their lookups, once any has been written.
    lookups: Option<wgpu::Buffer>,
    /// Of the views.
    blocks: wgpu::Buffer,
    table: wgpu::TextureView,
    layout: Rc<Shared>,
    /// With the blocks, the table and the atlases that it binds.
    group: Option<(wgpu::BindGroup, (wgpu::Buffer, [wgpu::TextureView; 4]))>,
    /// By the textures that they bind.
    material_groups: HashMap<Vec<wgpu::TextureView>, wgpu::BindGroup>,
}

struct Shown {
    stamp: u64,
    framing: Framing,
    logical_size: Option<Vec2>,
    /// The generation of each.
    atlases: [u64; 3],
}

#[derive(Clone)]
struct Draw {
    pipeline: Rc<Pipeline>,
    blend: Blend,
    /// Of the view's block.
    offset: u32,
    /// The picture and the normal map that are in no atlas.
    pictures: [Bindings; 2],
    material: Option<wgpu::BindGroup>,
    scissor: [UVec2; 2],
    quads: Range<u32>,
}

impl CanvasPass {
    pub fn new(cx: &mut Setup<'_>, canvas: &Canvas, old: Option<&Self>) -> Result<Self> {
        let (gpu, declaration) = (cx.gpu, &canvas.declaration);
        let memory = match old {
            Some(old) => old.memory.clone(),
            None => Memory {
                quads: gpu.buffer(FIRST_BYTES, wgpu::BufferUsages::VERTEX),
                lookups: None,
                blocks: gpu.buffer(FIRST_BYTES, wgpu::BufferUsages::UNIFORM),
                table: Table::texture(gpu, 2),
                layout: Shared::get(gpu)?,
                group: None,
                material_groups: HashMap::default(),
            },
        };
        let read = |(index, source): (usize, &crate::Source)| match cx.picture(cx.read(&read_port(index))?)? {
            sides if sides[0].is_filterable() => Ok(sides.map(Target::clone)),
            [Target { format, .. }, _] => {
                Err(declaration.error(format!("`{}` is {format:?}, which a sprite cannot show", source.name)))
            }
        };
        let colors =
            declaration.more.iter().filter(|more| more.1 != More::Picture(TargetFormat::Depth32Float));
        let (attachments, targets) = (cx.attachments.clone(), colors.map(|more| more.0.clone()).collect());
        let key = Key { program: None, blend: Blend::Normal, attachments, targets };
        let layout = Holding::of(cx.step.output(0).class()).layout();
        Ok(Self {
            size: cx.size(),
            follows_frame: layout.is_some_and(|layout| matches!(layout.size, Size::Scaled(_))),
            continues: cx.continues(),
            reads: canvas.reads.iter().enumerate().map(read).collect::<Result<_>>()?,
            blank: both_sides(&cx.uploads.blank),
            plain: Pipeline::get(gpu, &declaration.name, &memory.layout, key.clone())?,
            key,
            memory,
            shown: None,
            table: Table::default(),
            unpacked: Unpacked::default(),
            draws: Vec::new(),
            has_lookups: false,
        })
    }

    pub fn prepare(&mut self, canvas: &Canvas, cx: &mut Prepare<'_>) -> Result<()> {
        let (gpu, name, sheet) = (cx.gpu, &canvas.declaration.name, &canvas.sheet);
        if let Some(mistake) = &sheet.mistake {
            return Err(canvas.declaration.error(mistake));
        }
        let logical_size = self.follows_frame.then_some(cx.moment.logical_size);
        let shown = self.shown.as_ref().filter(|_| !cx.afresh);
        let has_quads = shown.is_some_and(|shown| shown.stamp == sheet.stamp);
        match shown.filter(|it| has_quads && it.framing == canvas.framing && it.logical_size == logical_size)
        {
            Some(shown) if shown.atlases == generations(cx.uploads) => return Ok(()),
            // It moves to the new atlas so that the old one is freed, and looks as it did.
            Some(_) => {}
            None => cx.mark_changed(),
        }
        self.shown = None;
        if sheet.content.slots.len() > Quad::MOST_SLOTS {
            let message = format!("`{name}` shows over {} different pictures and glyphs", Quad::MOST_SLOTS);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        if !has_quads && !sheet.content.quads.is_empty() {
            self.write_quads(gpu, canvas)?;
        }
        let views = canvas.framing.views(&canvas.framing.fit(self.size.as_vec2(), logical_size));
        // Large textures that it no longer shows can then give their room to those that it does.
        self.unpacked = Unpacked::default();
        let unpacked = Unpacked::place(gpu, cx.uploads, sheet)?;
        let starts = self.fill_table(canvas, &unpacked, &views, cx)?;
        let blocks = self.plan_draws(canvas, &unpacked, &views, &starts, cx)?;
        self.unpacked = unpacked;

        let Memory { blocks: buffer, table, layout, group, .. } = &mut self.memory;
        write(gpu, format_args!("the cameras of `{name}`"), buffer, 0, &blocks)?;
        let [small, large, data] = cx.uploads.atlases().map(Atlas::view);
        let bound = (buffer.clone(), [&*table, small, large, data].map(Clone::clone));
        if group.as_ref().is_none_or(|group| group.1 != bound) {
            *group = Some((layout.bind(gpu, buffer, bound.1.each_ref()), bound));
        }
        let (framing, atlases) = (canvas.framing.clone(), generations(cx.uploads));
        self.shown = Some(Shown { stamp: sheet.stamp, framing, logical_size, atlases });
        Ok(())
    }

    fn write_quads(&mut self, gpu: &Gpu, canvas: &Canvas) -> Result<()> {
        let content = &canvas.sheet.content;
        let what = format_args!("the {} things on `{}`", content.quads.len(), canvas.declaration.name);
        write(gpu, what, &mut self.memory.quads, QUAD, bytemuck::cast_slice(&content.quads))?;
        self.has_lookups = content.has_lookups();
        if self.has_lookups {
            let first = || gpu.buffer(FIRST_BYTES, wgpu::BufferUsages::VERTEX);
            let buffer = self.memory.lookups.get_or_insert_with(first);
            write(gpu, what, buffer, size_of::<Lookup>(), bytemuck::cast_slice(&lookups(content)))?;
        }
        Ok(())
    }

    /// Returns where the slots of each view start.
    fn fill_table(
        &mut self,
        canvas: &Canvas,
        unpacked: &Unpacked,
        views: &[View],
        cx: &mut Prepare<'_>,
    ) -> Result<Vec<u32>> {
        let (content, atlas) = (&canvas.sheet.content, &mut cx.uploads.atlas);
        // An atlas that grows starts empty, and then all has to be packed again.
        loop {
            let (generation, mut table, mut starts) =
                (atlas.generation, Table::new(content, unpacked), Vec::new());
            for view in views {
                if !content.runs().any(|(_, state)| view.shows(state.audience)) {
                    starts.push(0);
                    continue;
                }
                starts.push(table.add_slots(cx.gpu, atlas, canvas, (&self.reads, unpacked), view)?);
            }
            if generation == atlas.generation {
                self.table = table;
                return self
                    .table
                    .upload(cx.gpu, &canvas.declaration.name, &mut self.memory.table)
                    .map(|()| starts);
            }
        }
    }

    /// Returns the blocks that the draws point into.
    fn plan_draws(
        &mut self,
        canvas: &Canvas,
        unpacked: &Unpacked,
        views: &[View],
        starts: &[u32],
        cx: &mut Prepare<'_>,
    ) -> Result<Vec<u8>> {
        let (sheet, size) = (&canvas.sheet, self.size);
        let (groups, alike) = self.bind_materials(canvas, cx)?;
        let batches = batches(&sheet.content, unpacked, &alike);
        let plain = Draw {
            pipeline: self.plain.clone(),
            blend: Blend::Normal,
            offset: 0,
            pictures: [self.blank.clone(), self.blank.clone()],
            material: None,
            scissor: Default::default(),
            quads: 0..1,
        };
        let alignment = cx.gpu.limits.min_uniform_buffer_offset_alignment as usize;
        let (mut draws, mut blocks) = (Vec::new(), Vec::new());
        let clear = self.continues.then(|| (View::backdrop(size.as_vec2(), canvas.framing.clear), None));
        for (view, start) in
            clear.into_iter().chain(views.iter().copied().zip(starts.iter().copied().map(Some)))
        {
            let Some(scissor) = view.scissor(size) else { continue };
            blocks.resize(blocks.len().next_multiple_of(alignment), 0);
            let offset = blocks.len() as u32;
            let block = ViewBlock::new(&view, size, start.unwrap_or(0), self.table.sections);
            blocks.extend_from_slice(bytemuck::bytes_of(&block));
            if view.backdrop != Color::TRANSPARENT {
                draws.push(Draw { offset, scissor, ..plain.clone() });
            }
            for batch in batches.iter().filter(|batch| start.is_some() && view.shows(batch.audience)) {
                let material = batch.material.map(|index| &sheet.materials[index]);
                draws.push(Draw {
                    pipeline: self.pipeline(cx.gpu, canvas, material, batch.blend)?,
                    blend: batch.blend,
                    offset,
                    pictures: self.pictures(canvas, batch.bound.map(|pair| unpacked.pairs[pair]), cx)?,
                    material: batch.material.map(|index| groups[index].clone()),
                    scissor,
                    quads: batch.quads.start as u32 + 1..batch.quads.end as u32 + 1,
                });
            }
        }
        self.draws = draws;
        Ok(blocks)
    }

    fn pipeline(
        &self,
        gpu: &Gpu,
        canvas: &Canvas,
        material: Option<&CanvasMaterial>,
        blend: Blend,
    ) -> Result<Rc<Pipeline>> {
        if material.is_none() && blend == Blend::Normal {
            return Ok(self.plain.clone());
        }
        let key =
            Key { program: material.map(CanvasMaterial::program).transpose()?, blend, ..self.key.clone() };
        Pipeline::get(gpu, &canvas.declaration.name, &self.memory.layout, key)
    }

    /// Returns the bind group of each material, and for each the first that has the same group and pipeline.
    fn bind_materials(
        &mut self,
        canvas: &Canvas,
        cx: &mut Prepare<'_>,
    ) -> Result<(Vec<wgpu::BindGroup>, Vec<usize>)> {
        use wgpu::BindingResource::{Sampler, TextureView};
        let (gpu, mut spare) = (cx.gpu, std::mem::take(&mut self.memory.material_groups));
        let (mut groups, mut alike, mut firsts) = (Vec::new(), Vec::new(), HashMap::default());
        for (index, material) in canvas.sheet.materials.iter().enumerate() {
            let pipeline = self.pipeline(gpu, canvas, Some(material), Blend::Normal)?;
            let layout = pipeline.layout.as_ref().expect("the pipeline of a material has a layout for it");
            let views = material.textures.iter().map(|(_, texture)| {
                Ok(filterable(canvas, texture, cx.uploads.get(gpu, texture)?)?.view.clone())
            });
            let group = self.memory.material_groups.entry(views.collect::<Result<_>>()?).or_insert_with_key(
                |views| {
                    let samplers = [&gpu.linear, &gpu.nearest].map(Sampler);
                    let resources = samplers.into_iter().chain(views.iter().map(TextureView));
                    spare.remove(views).unwrap_or_else(|| gpu.bind_group(layout, resources))
                },
            );
            alike.push(*firsts.entry((Rc::as_ptr(&pipeline), group.clone())).or_insert(index));
            groups.push(group.clone());
        }
        Ok((groups, alike))
    }

    fn pictures(&self, canvas: &Canvas, pair: Option<Pair>, cx: &mut Prepare<'_>) -> Result<[Bindings; 2]> {
        let mut bind = |picture| -> Result<Bindings> {
            Ok(match picture {
                None => self.blank.clone(),
                Some(Picture::Read(index)) => {
                    Bindings(self.reads[index].each_ref().map(|side| side.group.clone()))
                }
                Some(Picture::Texture(stamp)) => {
                    let texture = &canvas.sheet.textures[&stamp];
                    both_sides(filterable(canvas, texture, cx.uploads.get_for_sprites(cx.gpu, texture)?)?)
                }
            })
        };
        Ok([
            bind(pair.map(|pair| pair.picture))?,
            bind(pair.and_then(|pair| pair.normals).map(Picture::Texture))?,
        ])
    }
}

fn generations(uploads: &Uploads) -> [u64; 3] {
    uploads.atlases().map(|atlas| atlas.generation)
}

fn filterable<'a>(canvas: &Canvas, texture: &Texture, target: &'a Target) -> Result<&'a Target> {
    if !target.is_filterable() {
        let label = &texture.texels.label;
        let message = format!("{label} is 16-bit data, which this GPU cannot filter; save it with 8 bits");
        return Err(canvas.declaration.error(message));
    }
    Ok(target)
}

fn both_sides(target: &Target) -> Bindings {
    Bindings([target.group.clone(), target.group.clone()])
}

/// Replaces a buffer that is too small with one of zeros.
fn write(
    gpu: &Gpu,
    what: std::fmt::Arguments<'_>,
    buffer: &mut wgpu::Buffer,
    offset: usize,
    bytes: &[u8],
) -> Result<()> {
    let (needed, most) = (offset + bytes.len(), gpu.limits.max_buffer_size.min(1 << 31) as usize);
    if needed > most {
        return Err(Error::new(
            ErrorKind::Limit,
            format!("{what} take {needed} bytes, and this GPU allows {most}"),
        ));
    }
    if needed > buffer.size() as usize {
        let larger = || Ok(gpu.buffer(needed.next_power_of_two().min(most), buffer.usage()));
        *buffer = gpu.guard(format_args!("room for {what}"), larger)?;
    }
    if !bytes.is_empty() {
        gpu.queue.write_buffer(buffer, offset as u64, bytes);
    }
    Ok(())
}

impl Pass for CanvasPass {
    fn clear(&self) -> Color {
        self.shown.as_ref().map_or(Color::TRANSPARENT, |shown| shown.framing.clear)
    }

    fn overlay_blend(&self) -> Option<Blend> {
        Overlay::blend_of(self.draws.iter().map(|draw| draw.blend))
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        let Some((group, _)) = &self.memory.group else { return };
        pass.set_vertex_buffer(0, self.memory.quads.slice(..));
        // Lookups that the shader ignores still need a buffer that is long enough.
        let lookups = self.memory.lookups.as_ref().filter(|_| self.has_lookups);
        pass.set_vertex_buffer(1, lookups.unwrap_or(&self.memory.quads).slice(..));
        for Draw { pipeline, offset, pictures, material, scissor: [corner, size], quads, .. } in &self.draws {
            cx.gpu.count(|stats| stats.draws += 1);
            pass.set_pipeline(&pipeline.pipeline);
            pass.set_bind_group(0, group, &[*offset]);
            pass.set_bind_group(1, cx.group(&pictures[0]), &[]);
            pass.set_bind_group(2, cx.group(&pictures[1]), &[]);
            material.iter().for_each(|material| pass.set_bind_group(3, material, &[]));
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            pass.draw(0..4, quads.clone());
        }
    }
}
