//! A texture or a buffer for every place that a plan names.

use foldhash::HashMap;
use glam::UVec2;
use patchlight_graph::{Class, Diff, Place, Plan, Read, Value};

use crate::Result;
use crate::gpu::{Attachments, Builtin, Gpu, Target};
use crate::target::{Holding, Layout, level_size};

/// Where a value is on the GPU. Clones share it.
#[derive(Clone)]
pub(crate) enum Store {
    Picture(Target),
    Samples(wgpu::TextureView),
    Buffer(wgpu::Buffer),
}

impl Store {
    fn new(gpu: &Gpu, class: Class, frame: UVec2) -> Self {
        use wgpu::BufferUsages as Uses;
        let layout = match Holding::of(class) {
            Holding::Picture(layout) => layout,
            Holding::Buffer(bytes) => {
                let usage = Uses::STORAGE | Uses::COPY_SRC | Uses::VERTEX | Uses::INDIRECT;
                return Self::Buffer(gpu.buffer(bytes as usize, usage));
            }
        };
        let (size, format) = (layout.size.in_pixels(frame), layout.format.to_wgpu());
        let samples = if layout.multisampled { Attachments::SAMPLES } else { 1 };
        let texture = gpu.texture_with(size, format, usage(layout), |texture| {
            texture.sample_count = samples;
            texture.mip_level_count = layout.level_sizes(frame).len() as u32;
        });
        match layout.multisampled {
            true => Self::Samples(texture.create_view(&Default::default())),
            false => Self::Picture(Target::with_levels(gpu, &texture)),
        }
    }

    fn serves(&self, class: Class, frame: UVec2) -> bool {
        match (Holding::of(class), self.view().map(wgpu::TextureView::texture)) {
            (Holding::Picture(layout), Some(texture)) => {
                (self.size(), texture.format(), texture.usage())
                    == (layout.size.in_pixels(frame), layout.format.to_wgpu(), usage(layout))
                    && texture.mip_level_count() as usize == layout.level_sizes(frame).len()
            }
            (Holding::Buffer(bytes), None) => self.bytes() == bytes,
            _ => false,
        }
    }

    pub fn target(&self) -> Option<&Target> {
        if let Self::Picture(target) = self { Some(target) } else { None }
    }

    pub fn buffer(&self) -> Option<&wgpu::Buffer> {
        if let Self::Buffer(buffer) = self { Some(buffer) } else { None }
    }

    /// What a pass draws on, which is the first mip level.
    pub fn view(&self) -> Option<&wgpu::TextureView> {
        match self {
            Self::Picture(target) => Some(&target.each_level()[0].view),
            Self::Samples(view) => Some(view),
            Self::Buffer(_) => None,
        }
    }

    /// What a compute pass writes.
    pub fn written(&self) -> wgpu::BindingResource<'_> {
        self.view().map_or_else(|| self.binding(), wgpu::BindingResource::TextureView)
    }

    /// What a pass reads, with all its levels.
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Picture(Target { view, .. }) | Self::Samples(view) => {
                wgpu::BindingResource::TextureView(view)
            }
            Self::Buffer(buffer) => buffer.as_entire_binding(),
        }
    }

    /// That of a buffer is zero.
    pub fn size(&self) -> UVec2 {
        self.view().map_or(UVec2::ZERO, |view| UVec2::new(view.texture().width(), view.texture().height()))
    }

    pub fn bytes(&self) -> u64 {
        let Some(texture) = self.view().map(wgpu::TextureView::texture) else {
            return self.buffer().map_or(0, wgpu::Buffer::size);
        };
        let pixel = texture.format().block_copy_size(None).unwrap_or(4) * texture.sample_count();
        let sizes = (0..texture.mip_level_count()).map(|level| level_size(self.size(), level));
        sizes.map(|size| size.as_u64vec2().element_product()).sum::<u64>() * u64::from(pixel)
    }

    /// The other has to be of the same class.
    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, other: &Self) {
        match (self, other) {
            (Self::Picture(from), Self::Picture(to)) => {
                let (from, to) = (from.view.texture(), to.view.texture());
                for mip_level in 0..from.mip_level_count() {
                    encoder.copy_texture_to_texture(
                        wgpu::TexelCopyTextureInfo { mip_level, ..from.as_image_copy() },
                        wgpu::TexelCopyTextureInfo { mip_level, ..to.as_image_copy() },
                        from.size().mip_level_size(mip_level, wgpu::TextureDimension::D2),
                    );
                }
            }
            (Self::Buffer(from), Self::Buffer(to)) => encoder.copy_buffer_to_buffer(from, 0, to, 0, None),
            _ => {}
        }
    }

    /// Makes it transparent, or as far as depth goes, or zeros.
    pub fn clear(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, label: &str) {
        match self {
            Self::Picture(target) => {
                for level in target.each_level() {
                    drop(gpu.begin(encoder, label, &level.view));
                }
            }
            Self::Samples(view) => drop(gpu.begin(encoder, label, view)),
            Self::Buffer(buffer) => encoder.clear_buffer(buffer, 0, None),
        }
    }
}

fn usage(layout: Layout) -> wgpu::TextureUsages {
    use wgpu::TextureUsages as Uses;
    let read = Uses::RENDER_ATTACHMENT | Uses::TEXTURE_BINDING | Uses::COPY_SRC | Uses::COPY_DST;
    match layout {
        Layout { multisampled: true, .. } => Uses::RENDER_ATTACHMENT,
        Layout { storage: true, .. } => read | Uses::STORAGE_BINDING,
        _ => read,
    }
}

pub(crate) struct Stores {
    slots: Vec<Store>,
    /// A frame writes one side and reads the other, and then they swap.
    histories: Vec<[Store; 2]>,
    /// Two targets of each class, which the [overlays](super::Overlay) take turns with.
    scratch: Vec<(Class, [Store; 2])>,
    /// By value: what a node that keeps its own picture shows.
    pub external: HashMap<usize, Store>,
    blank: Store,
    /// The side that the next frame writes.
    pub side: usize,
}

impl Stores {
    /// Refuses any one target or buffer that this GPU cannot make.
    pub fn check(gpu: &Gpu, plan: &Plan, frame: UVec2) -> Result<()> {
        plan.values()
            .filter(|value| value.place() != Place::External)
            .try_for_each(|value| check(gpu, value, frame))
    }

    /// For a plan that was [checked](Self::check). Takes over from `old` whatever still fits, without changing it.
    pub fn new(
        gpu: &Gpu,
        plan: &Plan,
        frame: UVec2,
        blank: &Target,
        old: Option<(&Stores, &Plan, &Diff<'_>)>,
    ) -> Result<Self> {
        let mut spare = old.map_or(Vec::new(), |(stores, ..)| stores.slots.iter().map(Some).collect());
        // Where a pass finds its targets and inputs in the same stores as before, it needs no new bind groups.
        let old_slots = old.map_or_else(|| vec![None; plan.slots().len()], |(.., diff)| diff.old_slots());
        let kept = old_slots.into_iter().zip(plan.slots());
        let kept: Vec<_> =
            kept.map(|(slot, &class)| spare[slot?].take_if(|store| store.serves(class, frame))).collect();
        let mut spare: Vec<&Store> = spare.into_iter().flatten().collect();
        let slot = |(kept, &class): (Option<&Store>, &Class)| {
            let other =
                || Some(spare.swap_remove(spare.iter().position(|store| store.serves(class, frame))?));
            kept.or_else(other).map_or_else(|| Store::new(gpu, class, frame), Store::clone)
        };
        let slots = kept.into_iter().zip(plan.slots()).map(slot).collect();

        let mut heirlooms = old.map(|(stores, ..)| stores.histories.iter().map(Some).collect::<Vec<_>>());
        let history = |value: Value<'_>| {
            let kept = old.and_then(|(stores, plan, diff)| {
                let sides = heirlooms.as_mut()?[old_history(value, plan, diff)?].take()?;
                Some([&sides[stores.side], &sides[1 - stores.side]])
            });
            if let Some(sides) = kept.filter(|sides| sides[0].serves(value.class(), frame)) {
                return Ok(sides.map(Store::clone));
            }
            let sides = [0, 1].map(|_| Store::new(gpu, value.class(), frame));
            inherit(gpu, kept.map(|[_, last]| last), &sides[1]).map(|()| sides)
        };
        let histories = plan.histories().map(history).collect::<Result<_>>()?;
        Ok(Self {
            slots,
            histories,
            scratch: Vec::new(),
            external: HashMap::default(),
            blank: Store::Picture(blank.clone()),
            side: 0,
        })
    }

    /// Makes the scratch targets of a class, unless it or `old` has them.
    pub fn add_scratch(&mut self, gpu: &Gpu, class: Class, frame: UVec2, old: Option<&Self>) {
        if self.scratch(class).is_none() {
            let mut pairs = old.into_iter().flat_map(|old| &old.scratch);
            let kept = pairs.find(|(own, pair)| *own == class && pair[0].serves(class, frame)).cloned();
            self.scratch.push(kept.unwrap_or_else(|| (class, [0, 1].map(|_| Store::new(gpu, class, frame)))));
        }
    }

    pub fn scratch(&self, class: Class) -> Option<[&Target; 2]> {
        let (_, [first, second]) = self.scratch.iter().find(|(own, _)| *own == class)?;
        Some([first.target()?, second.target()?])
    }

    /// Where a value is on a frame that writes `side`.
    pub fn of(&self, value: Value<'_>, side: usize) -> &Store {
        match value.place() {
            Place::External => self.external.get(&value.index()).unwrap_or(&self.blank),
            place => self.at(place, side),
        }
    }

    pub fn at(&self, place: Place, side: usize) -> &Store {
        match place {
            Place::Slot(slot) => &self.slots[slot],
            Place::History(history) => &self.histories[history][side],
            Place::External => &self.blank,
        }
    }

    /// What a read sees on a frame that writes `side`.
    pub fn read(&self, read: Read<'_>, side: usize) -> &Store {
        self.of(read.value(), side ^ usize::from(read.is_delayed()))
    }

    pub fn bytes(&self) -> u64 {
        let pairs = self.histories.iter().chain(self.scratch.iter().map(|(_, pair)| pair));
        self.slots.iter().chain(pairs.flatten()).map(Store::bytes).sum()
    }

    /// Clears every previous frame.
    pub fn forget(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        for sides in &self.histories {
            sides[1 - self.side].clear(gpu, encoder, "forgetting a previous frame");
        }
    }
}

fn check(gpu: &Gpu, value: Value<'_>, frame: UVec2) -> Result<()> {
    let node = value.step().node();
    let checked = match Holding::of(value.class()) {
        Holding::Picture(layout) => {
            let what = format_args!("the target of {node}");
            gpu.check_size(what, layout.size.in_pixels(frame)).and(gpu.check_format(
                what,
                layout.format.to_wgpu(),
                usage(layout),
            ))
        }
        Holding::Buffer(bytes) => gpu.check_bytes(format_args!("the buffer of {node}"), bytes),
    };
    checked.map_err(|error| error.or_at(node.location()))
}

/// The history in the old plan that `value` carries on.
///
/// A shared target is remembered at the end of its chain, which moves when a sharer comes or goes. It is still
/// the same target if the chain starts where it did.
fn old_history(value: Value<'_>, old: &Plan, diff: &Diff<'_>) -> Option<usize> {
    fn chain_start(mut value: Value<'_>) -> Value<'_> {
        while let Some(read) = value.continues() {
            value = read.value();
        }
        value
    }
    let position = |index: usize| old.histories().position(|end| end.index() == index);
    diff.old_value(value).and_then(|value| position(value.index())).or_else(|| {
        let start = diff.old_value(chain_start(value))?.index();
        old.histories().position(|end| chain_start(end).index() == start)
    })
}

/// A picture is stretched, and a buffer keeps the bytes that fit.
fn inherit(gpu: &Gpu, from: Option<&Store>, to: &Store) -> Result<()> {
    const LABEL: &str = "carrying over a previous frame";
    let mut encoder = gpu.encoder();
    match (from, to) {
        (Some(Store::Picture(from)), Store::Picture(to)) => {
            let pipeline =
                gpu.builtin(Builtin::Stretch(None), from, &Attachments::only(to.view.texture()))?;
            for level in to.each_level() {
                gpu.cover(&mut gpu.begin(&mut encoder, LABEL, &level.view), &pipeline, &from.group);
            }
        }
        (Some(Store::Buffer(from)), Store::Buffer(to)) => {
            encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size().min(to.size()));
        }
        _ => to.clear(gpu, &mut encoder, LABEL),
    }
    gpu.submit(encoder.finish());
    Ok(())
}
