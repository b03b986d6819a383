//! Sums the voices: lane by lane across the groups, and only then across the lanes, once for each frame.

use std::ops::Range;

use super::allocator::Group;
use super::{Machine, Row, rows};
use crate::dsp::Width;
use crate::lanes::{GROUP, Isa, OnLanes};
use crate::program::VOICE_BLOCK;
use crate::{Lanes, Mask};

pub(super) struct Mixdown {
    /// A block of rows for each channel. It is all zeros between uses.
    sums: Vec<Row>,
}

impl Mixdown {
    pub fn new(channels: usize) -> Self {
        Self { sums: rows(channels * VOICE_BLOCK * GROUP) }
    }

    /// Adds the output of the group that `voice` has just run, and notes the peaks if any of its voices may end.
    pub fn add(&mut self, voice: &Machine, group: &mut Group, frames: Range<usize>, width: Width, isa: Isa) {
        isa.run(Add { sums: &mut self.sums, voice, group, frames, width });
    }

    /// Writes the sum of the lanes in `width` to the buffers that start at `outputs`.
    pub fn drain(
        &mut self,
        arena: &mut [f32],
        outputs: impl Iterator<Item = usize>,
        frames: Range<usize>,
        width: Width,
        isa: Isa,
    ) {
        let mut channels = self.sums.chunks_exact_mut(VOICE_BLOCK);
        let mut last = None;
        for output in outputs {
            match (channels.next(), last) {
                (Some(sums), _) => {
                    isa.run(Drain {
                        sums: &mut sums[frames.clone()],
                        out: &mut arena[output + frames.start..],
                        width,
                    });
                    last = Some(output);
                }
                (None, Some(last)) => {
                    arena.copy_within(last + frames.start..last + frames.end, output + frames.start)
                }
                (None, None) => {}
            }
        }
        channels.flatten().for_each(|row| row.0 = [0.0; GROUP]);
    }
}

struct Add<'a> {
    sums: &'a mut [Row],
    voice: &'a Machine,
    group: &'a mut Group,
    frames: Range<usize>,
    width: Width,
}

impl OnLanes for Add<'_> {
    type Output = ();

    #[inline(always)]
    fn run<W: Lanes, Q: Lanes>(self) {
        match self.width {
            Width::Quad(lane) => self.add::<Q>(lane & 12),
            _ => self.add::<W>(0),
        }
    }
}

impl Add<'_> {
    #[inline(always)]
    fn add<L: Lanes>(self, lane: usize) {
        let Self { voice, group, frames, .. } = self;
        let (mut peak, mut level) = (L::load(&group.peak[lane..]), L::from(0.0));
        let (fall, gate) = (L::load(&group.fall[lane..]), L::load(&group.note[1][lane..]));
        let any_wanes = ((gate.eq(0.0) | fall.gt(0.0)) & L::load(&group.level[lane..]).gt(0.0)).any();
        for (out, sums) in
            voice.program.operands(&voice.program.output).iter().zip(self.sums.chunks_exact_mut(VOICE_BLOCK))
        {
            let (first, step) = match voice.steady[out.wire as usize] {
                true => (out.wire as usize, 0),
                false => (out.buffer as usize / GROUP + frames.start, 1),
            };
            let arena = &voice.arena[first..];
            level = L::load(&group.level[lane..]);
            let sums = &mut sums[frames.clone()];
            if !any_wanes && step == 1 {
                for (sum, row) in sums.iter_mut().zip(arena) {
                    L::load(&row.0[lane..]).mul_add(level, L::load(&sum.0[lane..])).store(&mut sum.0[lane..]);
                }
                continue;
            }
            for (frame, sum) in sums.iter_mut().enumerate() {
                let sample = L::load(&arena[frame * step].0[lane..]);
                level = (level - fall).max(0.0);
                peak = peak.max(sample.abs());
                sample.mul_add(level, L::load(&sum.0[lane..])).store(&mut sum.0[lane..]);
            }
        }
        peak.store(&mut group.peak[lane..]);
        level.store(&mut group.level[lane..]);
    }
}

struct Drain<'a> {
    sums: &'a mut [Row],
    out: &'a mut [f32],
    width: Width,
}

impl OnLanes for Drain<'_> {
    type Output = ();

    #[inline(always)]
    fn run<W: Lanes, Q: Lanes>(self) {
        match self.width {
            Width::Quad(lane) => self.drain::<Q>(lane & 12),
            _ => self.drain::<W>(0),
        }
    }
}

impl Drain<'_> {
    #[inline(always)]
    fn drain<L: Lanes>(self, lane: usize) {
        for (sum, out) in self.sums.iter_mut().zip(self.out) {
            *out = L::load(&sum.0[lane..]).sum();
            L::from(0.0).store(&mut sum.0[lane..]);
        }
    }
}
