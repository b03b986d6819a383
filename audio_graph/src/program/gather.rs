//! Brings all that feeds an inlet into one operand for each channel: summed, mixed, faded and lined up.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use patchlight_graph::{Fade, Read, Step};

use super::builder::Builder;
use super::wait::Wait;
use super::{FADE_IN, FADE_OUT, ObjectPlan, OpKind, Ports};
use crate::arithmetic::{Gain, Mix, MulAdd};
use crate::dsp::{CHANNEL_LIMIT, Kernel, Operand};
use crate::mixing::weight;

static COPY: LazyLock<Arc<dyn Kernel>> = LazyLock::new(|| <dyn Kernel>::of(Mix));
static MULTIPLY: LazyLock<Arc<dyn Kernel>> = LazyLock::new(|| <dyn Kernel>::of(Gain));
static MULTIPLY_ADD: LazyLock<Arc<dyn Kernel>> = LazyLock::new(|| <dyn Kernel>::of(MulAdd));

/// The channels of one signal.
#[derive(Clone, Copy, Default)]
pub(super) struct Bundle {
    operands: [Operand; CHANNEL_LIMIT],
    len: usize,
}

impl Bundle {
    pub fn channels(&self) -> usize {
        self.len
    }

    /// Mono serves for every channel.
    pub fn channel(&self, channel: usize) -> Operand {
        self.operands[channel.min(self.len - 1)]
    }
}

impl FromIterator<Operand> for Bundle {
    fn from_iter<I: IntoIterator<Item = Operand>>(operands: I) -> Self {
        let mut bundle = Self::default();
        for operand in operands {
            bundle.operands[bundle.len] = operand;
            bundle.len += 1;
        }
        bundle
    }
}

impl IntoIterator for Bundle {
    type Item = Operand;
    type IntoIter = std::iter::Take<std::array::IntoIter<Operand, CHANNEL_LIMIT>>;

    fn into_iter(self) -> Self::IntoIter {
        self.operands.into_iter().take(self.len)
    }
}

/// What the builder keeps for gathering.
#[derive(Default)]
pub(super) struct Glue {
    /// Buffers that are in use only until the current step has run.
    scratch: Vec<u32>,
    pub scratch_in_use: usize,
    pub fades: Option<[Operand; 2]>,
    /// Whether the current step reads a fade.
    pub reads_fade: bool,
    /// Whether the input that is being gathered takes its new edges at once.
    switches: bool,
    /// Whether the operations that are being written are those of a twin, whose every input jumps.
    pub writes_target: bool,
    /// Copies of what a late input reads from outside its loop, by step and value.
    pub kept: HashMap<(u32, usize), Bundle>,
    /// Kept for its capacity.
    pub bundles: Vec<Bundle>,
}

#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub default: Option<f32>,
    /// None keeps the sources' own number. Mono sources stay one operand either way.
    pub channels: Option<usize>,
    /// The node gives back later what it hears now, so if it is new, its input must start gently.
    pub remembers: bool,
}

/// One channel of a sum, so far.
#[derive(Clone, Copy, Default)]
struct Sum {
    total: Option<Operand>,
    buffer: Option<u32>,
}

impl Builder<'_> {
    pub fn gather(&mut self, step: Step<'_>, input: usize, wanted: Wanted) -> Bundle {
        self.gather_into(step, input, wanted, None)
    }

    fn gather_into(&mut self, step: Step<'_>, input: usize, wanted: Wanted, into: Option<Bundle>) -> Bundle {
        let reads = step.reads_at(input);
        let widest = reads.clone().map(|read| read.value().class().0 as usize).max().unwrap_or(1);
        let width = if widest == 1 { 1 } else { wanted.channels.unwrap_or(widest) };
        if let (1, Some(read)) = (reads.len(), reads.clone().next())
            && (width, self.fade_of(step, read), read.wait(), wanted.remembers) == (widest, None, 0, false)
        {
            return self.source(step, read);
        }

        self.glue.switches = self.fading.is_some() && self.jumps(step, input);
        // An inlet that gains its first edge, or loses its last, fades from or to its default.
        let only = [Fade::In, Fade::Out]
            .into_iter()
            .find(|&fade| reads.clone().all(|read| self.fade_of(step, read) == Some(fade)));
        let mut sums = [Sum::default(); CHANNEL_LIMIT];
        sums.iter_mut().zip(into.into_iter().flatten()).for_each(|(sum, out)| sum.buffer = Some(out.buffer));
        for read in reads.clone() {
            let source = self.prepared_source(step, read, wanted.remembers);
            // A new input of an instrument has nothing to fade from. The voice fades to it.
            let is_new_port = read.fade().is_some() && only == Some(Fade::In) && wanted.default.is_none();
            let fade = self.fade_of(step, read).filter(|_| !is_new_port);
            for (to, sum) in sums[..width].iter_mut().enumerate() {
                for (from, term) in source.into_iter().enumerate() {
                    self.add_term(sum, term, weight(from, source.len, to, width), fade);
                }
            }
        }
        if let (Some(only), Some(default)) = (only, wanted.default.filter(|&default| default != 0.0)) {
            let fade = (reads.len() > 0).then_some(if only == Fade::In { Fade::Out } else { Fade::In });
            let default = self.constant(default);
            sums[..width].iter_mut().for_each(|sum| self.add_term(sum, default, 1.0, fade));
        }
        sums[..width].iter().map(|sum| sum.total.unwrap_or_else(|| self.constant(0.0))).collect()
    }

    pub fn constant(&mut self, value: f32) -> Operand {
        if let Some(&known) = self.constants.get(&value.to_bits()) {
            return known;
        }
        let operand = self.wire(0);
        self.program.constants.push((operand.wire, value));
        self.constants.insert(value.to_bits(), operand);
        operand
    }

    /// Sums a step's first input straight into `outs`.
    pub fn sum_into(&mut self, step: Step<'_>, outs: Bundle) {
        let wanted = Wanted { default: Some(0.0), channels: Some(outs.len), remembers: false };
        let sum = self.gather_into(step, 0, wanted, Some(outs).filter(|outs| !outs.channel(0).remembered));
        for channel in 0..outs.len {
            let (from, to) = (sum.channel(channel), outs.channel(channel));
            let copy = OpKind::Lanes { kernel: self.kernel(&COPY), state: 0, channel: 0 };
            self.push_op(
                if from.buffer == to.buffer && !to.remembered { OpKind::Alias } else { copy },
                [from, to],
            );
        }
    }

    /// The whole of a late input is summed when its loop's pass is over. The reads in it that are not late
    /// themselves may have lost their slots by then, so they are copied now.
    pub fn keep_for_later(&mut self, step: Step<'_>) {
        for read in step.reads_at(0).filter(|read| !read.is_late() && !read.is_delayed()) {
            let source = self.bundle_of(read.value());
            let copy = |from| {
                let buffer = self.buffer();
                self.compute(&COPY, &[from], &mut Some(buffer))
            };
            let copies = source.into_iter().map(copy).collect();
            self.glue.kept.insert((self.step, read.value().index()), copies);
        }
    }

    pub fn source(&self, step: Step<'_>, read: Read<'_>) -> Bundle {
        if let Some(target) = self.target_for(step, read) {
            return target;
        }
        if !self.glue.kept.is_empty()
            && !read.is_delayed()
            && let Some(copy) = self.glue.kept.get(&(self.step, read.value().index()))
        {
            return *copy;
        }
        self.bundle_of(read.value())
            .into_iter()
            .map(|now| Operand { delayed: read.is_delayed(), ..now })
            .collect()
    }

    pub fn fade_of(&self, step: Step<'_>, read: Read<'_>) -> Option<Fade> {
        // Fading out and in would take a latched input through its default.
        let is_smooth = |_: &Fade| !self.jumps(step, read.input());
        self.fading.and_then(|fading| read.fade().or(fading.of_edge(read).filter(is_smooth)))
    }

    /// What goes into an empty line comes out after the edit's fade is over, so it has to be faded on the way in.
    fn prepared_source(&mut self, step: Step<'_>, read: Read<'_>, remembers: bool) -> Bundle {
        let (mut source, wait) = (self.source(step, read), self.wait(step, read));
        let fade = self.fading.and_then(|fading| match fading.is_fresh(step) {
            true if remembers || wait > 0 => Some(Fade::In),
            _ => fading.of_edge(read).filter(|_| wait > 0 && !self.glue.switches),
        });
        if fade.is_some() {
            let faded = |term| {
                let mut sum = Sum::default();
                self.add_term(&mut sum, term, 1.0, fade);
                sum.total.unwrap_or(term)
            };
            source = source.into_iter().map(faded).collect();
        }
        if wait == 0 {
            return source;
        }
        let (object, channels) = (self.program.objects.len() as u32, source.len);
        // A number has had its value all along. A trigger has to rise in step with the signals that it latches.
        let is_timing = self.blueprint.inlet(step, read.input()).is_some_and(|inlet| inlet.is_timing);
        let starts_full = self.blueprint.is_dial(read.value().step()) && !is_timing;
        self.program.objects.push(ObjectPlan {
            prototype: Arc::new(Wait::new(wait, starts_full)),
            channels,
            wait,
        });
        let held: Bundle = (0..channels).map(|_| self.scratch(&mut None)).collect();
        let inlets = std::iter::once(0..channels).collect();
        let ports = self.push_ports(Ports { inlets, first_output: channels, channels });
        self.push_op(OpKind::Process { object, ports, late: false }, source.into_iter().chain(held));
        held
    }

    fn add_term(&mut self, sum: &mut Sum, term: Operand, weight: f32, fade: Option<Fade>) {
        if weight == 0.0 || (self.glue.switches && fade == Some(Fade::Out)) {
            return;
        }
        let fade = fade
            .filter(|_| !self.glue.switches)
            .zip(self.glue.fades)
            .map(|(fade, dials)| dials[if fade == Fade::In { FADE_IN } else { FADE_OUT }]);
        self.glue.reads_fade |= fade.is_some();
        let factor = match fade {
            None if weight == 1.0 && sum.total.is_none() => return sum.total = Some(term),
            None => self.constant(weight),
            Some(fade) if weight == 1.0 => fade,
            Some(fade) => {
                let weight = self.constant(weight);
                self.compute(&MULTIPLY, &[fade, weight], &mut None)
            }
        };
        sum.total = Some(match sum.total {
            None => self.compute(&MULTIPLY, &[term, factor], &mut sum.buffer),
            Some(total) => self.compute(&MULTIPLY_ADD, &[term, factor, total], &mut sum.buffer),
        });
    }

    fn compute(&mut self, kernel: &Arc<dyn Kernel>, inputs: &[Operand], buffer: &mut Option<u32>) -> Operand {
        let (kernel, out) = (self.kernel(kernel), self.scratch(buffer));
        self.push_op(OpKind::Lanes { kernel, state: 0, channel: 0 }, inputs.iter().copied().chain([out]));
        out
    }

    /// A new wire on `buffer`, which is taken from the scratch buffers if there is none yet.
    fn scratch(&mut self, buffer: &mut Option<u32>) -> Operand {
        let buffer = *buffer.get_or_insert_with(|| {
            if self.glue.scratch_in_use == self.glue.scratch.len() {
                let fresh = self.buffer();
                self.glue.scratch.push(fresh);
            }
            self.glue.scratch_in_use += 1;
            self.glue.scratch[self.glue.scratch_in_use - 1]
        });
        self.wire(buffer)
    }
}
