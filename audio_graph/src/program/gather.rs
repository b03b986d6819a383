//! Brings all that feeds an inlet into one operand for each channel: summed, mixed, faded and lined up.

use std::sync::{Arc, LazyLock};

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
    pub fading: bool,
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
        let reads = step.reads_at(input);
        let widest = reads.clone().map(|read| read.value().class().0 as usize).max().unwrap_or(1);
        let width = if widest == 1 { 1 } else { wanted.channels.unwrap_or(widest) };
        if let (1, Some(read)) = (reads.len(), reads.clone().next())
            && (width, read.fade(), read.wait(), wanted.remembers) == (widest, None, 0, false)
        {
            return self.source(read);
        }

        // An inlet that gains its first edge, or loses its last, fades from or to its default.
        let only = [Fade::In, Fade::Out]
            .into_iter()
            .find(|&fade| reads.clone().all(|read| read.fade() == Some(fade)));
        let mut sums = [Sum::default(); CHANNEL_LIMIT];
        for read in reads.clone() {
            let source = self.prepared_source(step, read, wanted.remembers);
            let fade = read.fade().filter(|_| only != Some(Fade::In) || wanted.default.is_some());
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

    pub fn copy(&mut self, from: Operand, to: Operand) {
        self.push_op(OpKind::Lanes { kernel: COPY.clone(), state: 0, channel: 0 }, [from, to]);
    }

    /// A delayed read is the same buffer, one frame back.
    pub fn source(&self, read: Read<'_>) -> Bundle {
        let back = self.program.stride() as u32 * u32::from(read.is_delayed());
        self.bundle_of(read.value())
            .into_iter()
            .map(|now| Operand { buffer: now.buffer - back, ..now })
            .collect()
    }

    fn prepared_source(&mut self, step: Step<'_>, read: Read<'_>, remembers: bool) -> Bundle {
        let (mut source, from) = (self.source(read), read.value().step().index());
        let wait = if self.is_dial(from) { 0 } else { read.wait() };
        let is_new = |step: usize| self.lineage.is_some_and(|lineage| lineage.old_step[step].is_none());
        if (remembers || wait > 0) && is_new(step.index()) {
            let fade_in = |term| {
                let mut sum = Sum::default();
                self.add_term(&mut sum, term, 1.0, Some(Fade::In));
                sum.total.unwrap_or(term)
            };
            source = source.into_iter().map(fade_in).collect();
        }
        if wait == 0 {
            return source;
        }
        let (object, channels) = (self.program.objects.len() as u32, source.len);
        self.program.objects.push(ObjectPlan { prototype: Arc::new(Wait::new(wait)), channels, wait });
        let held: Bundle = (0..channels).map(|_| self.scratch(&mut None)).collect();
        let ports = Box::new(Ports {
            inlets: std::iter::once(0..channels).collect(),
            first_output: channels,
            channels,
        });
        self.push_op(OpKind::Process { object, ports, late: false }, source.into_iter().chain(held));
        held
    }

    fn add_term(&mut self, sum: &mut Sum, term: Operand, weight: f32, fade: Option<Fade>) {
        if weight == 0.0 {
            return;
        }
        let fade = fade
            .zip(self.glue.fades)
            .map(|(fade, dials)| dials[if fade == Fade::In { FADE_IN } else { FADE_OUT }]);
        self.glue.fading |= fade.is_some();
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
        let out = self.scratch(buffer);
        self.push_op(
            OpKind::Lanes { kernel: kernel.clone(), state: 0, channel: 0 },
            inputs.iter().copied().chain([out]),
        );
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
