//! The loop that runs a [`LaneNode`] over a stretch of frames, on whichever lanes suit.

use super::{Call, LaneContext, LaneNode, Memory, Role, Width};
use crate::lanes::{GROUP, OnLanes, Words};
use crate::{Lanes, Mask, State};

/// Shorter stretches are not worth a look at whether the node has come to rest.
const WORTH_PROBING: usize = 8;

pub(super) struct Work<'a, 'm, T, const N: usize> {
    pub node: &'a T,
    pub memory: &'a mut Memory<'m>,
    pub call: &'a Call<'a>,
}

/// A place in the arena, and how far it moves on each time.
#[derive(Clone, Copy)]
struct Track {
    at: usize,
    step: usize,
}

impl Track {
    /// Where it is on the last of `count` times.
    #[inline(always)]
    fn last(self, count: usize) -> u64 {
        (self.step as u64).wrapping_mul(count.saturating_sub(1) as u64).wrapping_add(self.at as u64)
    }
}

impl<T: LaneNode<N>, const N: usize> OnLanes for Work<'_, '_, T, N> {
    /// Whether all that was written is finite.
    type Output = bool;

    #[inline(always)]
    fn run<W: Lanes, Q: Lanes>(mut self) -> bool {
        let (frames, width, output) = (self.memory.frames.clone(), self.memory.width, self.call.operands[N]);
        let mut inputs = [Track { at: 0, step: 0 }; N];
        let mut moving = output.remembered;
        for (input, &operand) in inputs.iter_mut().zip(&self.call.operands[..N]) {
            (input.at, input.step) = self.memory.locate(operand, frames.start);
            moving |= input.step != 0;
        }
        let stateless = T::State::<Q>::WORDS == 0;
        let steady = stateless && !moving;
        self.memory.steady[output.wire as usize] = steady;
        let (at, step) = if steady {
            (output.wire as usize * GROUP, 0)
        } else {
            (output.buffer as usize + frames.start * width.stride(), width.stride())
        };
        let (mut out, mut count) = (Track { at, step }, frames.len());

        // Each loop is inlined once, so the wide one serves several purposes. With no state, sixteen frames are
        // as independent as sixteen voices.
        let (rows, scale) = match width {
            _ if steady => (1, 1),
            Width::Group => (count, 1),
            Width::Single if stateless => (count / GROUP, GROUP),
            _ => (0, 1),
        };
        let mut finite = true;
        if rows > 0 {
            let scaled = |track: Track| Track { step: track.step * scale, ..track };
            finite = self.work::<W, false>(inputs.map(scaled), scaled(out), rows, 0, moving);
            count -= rows * scale;
            if steady || count == 0 {
                return finite;
            }
            inputs.iter_mut().chain([&mut out]).for_each(|track| track.at += track.step * rows * scale);
        }
        match width {
            Width::Quad(lane) => self.work::<Q, false>(inputs, out, count, lane, moving),
            _ => self.work::<Q, true>(inputs, out, count, 0, moving) && finite,
        }
    }
}

impl<T: LaneNode<N>, const N: usize> Work<'_, '_, T, N> {
    /// With `SINGLE`, all lanes hold the same number, and memory has it once.
    #[inline(always)]
    fn work<L: Lanes, const SINGLE: bool>(
        &mut self,
        mut tracks: [Track; N],
        mut out: Track,
        count: usize,
        lane: usize,
        moving: bool,
    ) -> bool {
        let (node, memory) = (self.node, &mut *self.memory);
        let cx = LaneContext::<L> {
            rate: memory.rate,
            channel: self.call.channel,
            seed: L::load(&memory.seeds[lane..]).to_bits(),
        };
        let stride = memory.word_stride;
        let first_word = self.call.state * stride + lane;
        let mut state =
            T::State::<L>::read(&mut Cursor::<SINGLE> { words: memory.state, at: first_word, stride });

        tracks.iter_mut().for_each(|track| track.at += lane);
        out.at += lane;
        let zero = L::from(0.0);
        let (mut inputs, mut controls, mut modulated) = ([zero; N], [zero; N], false);
        for index in 0..N {
            inputs[index] = load::<L, SINGLE>(&memory.arena[tracks[index].at..]);
            if T::INLETS[index].role == Role::Control {
                controls[index] = inputs[index];
                modulated |= tracks[index].step != 0;
            }
        }

        // Infinity and NaN survive a sum, so one look at the end finds them.
        let mut total = zero;
        macro_rules! each_frame {
            ($all_inputs:expr, $coefficients:expr) => {
                let mut frames = Frames::<L, N, SINGLE>::new(memory.arena, tracks, out, count);
                while frames.are_left() {
                    for index in 0..N {
                        let is_control = T::INLETS[index].role == Role::Control;
                        if $all_inputs || !is_control {
                            inputs[index] = frames.read(index);
                            controls[index] = if is_control { inputs[index] } else { zero };
                        }
                    }
                    let sample = node.tick(inputs, $coefficients, &mut state);
                    frames.write_and_advance(sample);
                    total = match T::State::<L>::WORDS {
                        // A sum would be the slowest chain in so short a loop. `x - x` is zero or NaN.
                        0 => L::from_bits(total.to_bits() | std::ops::Sub::sub(sample, sample).to_bits()),
                        _ => total + sample,
                    };
                }
            };
        }
        let only_first_moves = (0..N).all(|index| tracks[index].step == if index == 0 { GROUP } else { 0 });
        if modulated {
            each_frame!(true, &node.prepare(controls, &cx));
        } else if const { N > 0 && T::State::<L>::WORDS == 0 && L::WIDTH == GROUP }
            && only_first_moves
            && count.is_multiple_of(2)
        {
            // The bookkeeping of the general loop would cost a gain more than its work does.
            let (coefficients, by_rows) =
                (node.prepare(controls, &cx), |track| Track { step: GROUP, ..track });
            let mut frames =
                Frames::<L, 1, SINGLE>::new(memory.arena, [by_rows(tracks[0])], by_rows(out), count);
            while frames.left >= 2 {
                let mut pair = [zero; 2];
                for sample in &mut pair {
                    inputs[0] = frames.read(0);
                    *sample = node.tick(inputs, &coefficients, &mut state);
                    frames.write_and_advance(*sample);
                }
                total += pair[0] + pair[1];
            }
        } else {
            let coefficients = node.prepare(controls, &cx);
            let mut next = state;
            let worth_it = T::State::<L>::WORDS > 0 && !moving && count >= WORTH_PROBING;
            let probe = if worth_it { Some(node.tick(inputs, &coefficients, &mut next)) } else { None };
            // If a sample leaves the state as it was, as in an envelope's sustain, so will all that follow.
            if let (Some(sample), false) = (probe, next.differs(state)) {
                let wire = self.call.operands[N].wire as usize;
                let row = &mut memory.arena[wire * GROUP..][..GROUP];
                if SINGLE {
                    row.fill(sample.first())
                } else {
                    sample.store(&mut row[lane..])
                }
                (memory.steady[wire], total) = (true, sample);
            } else {
                each_frame!(false, &coefficients);
            }
        }

        state.write(memory.flush, &mut Cursor::<SINGLE> { words: memory.state, at: first_word, stride });
        !(!total.abs().lt(f32::INFINITY)).any()
    }
}

#[inline(always)]
fn load<L: Lanes, const SINGLE: bool>(from: &[f32]) -> L {
    if SINGLE { L::from(from[0]) } else { L::load(from) }
}

#[inline(always)]
fn store<L: Lanes, const SINGLE: bool>(value: L, to: &mut [f32]) {
    if SINGLE { to[0] = value.first() } else { value.store(to) }
}

/// Walks the arena with its bounds checked once. For a gain, checks at every frame would double the cost.
struct Frames<'a, L, const N: usize, const SINGLE: bool> {
    arena: &'a mut [f32],
    inputs: [Track; N],
    out: Track,
    left: usize,
    lanes: std::marker::PhantomData<L>,
}

#[expect(unsafe_code, reason = "see the safety comments")]
impl<'a, L: Lanes, const N: usize, const SINGLE: bool> Frames<'a, L, N, SINGLE> {
    const WIDTH: usize = if SINGLE { 1 } else { L::WIDTH };

    #[inline(always)]
    fn new(arena: &'a mut [f32], inputs: [Track; N], out: Track, count: usize) -> Self {
        // The bits of all the numbers together bound each one, so that the sums cannot have overflowed.
        let (mut bits, mut last) = (count | out.at | out.step, out.last(count));
        for track in inputs {
            (bits, last) = (bits | track.at | track.step, last.max(track.last(count)));
        }
        assert!(bits < 1 << 31 && last + Self::WIDTH as u64 <= arena.len() as u64);
        Self { arena, inputs, out, left: count, lanes: std::marker::PhantomData }
    }

    #[inline(always)]
    fn are_left(&self) -> bool {
        self.left > 0
    }

    #[inline(always)]
    fn read(&self, input: usize) -> L {
        let at = self.inputs[input].at;
        assert!(self.are_left());
        // SAFETY: with frames left, no track has moved more than `count - 1` steps, which `new` checked.
        load::<L, SINGLE>(unsafe { self.arena.get_unchecked(at..at + Self::WIDTH) })
    }

    #[inline(always)]
    fn write_and_advance(&mut self, sample: L) {
        let at = self.out.at;
        assert!(self.are_left());
        // SAFETY: as in `read`.
        store::<L, SINGLE>(sample, unsafe { self.arena.get_unchecked_mut(at..at + Self::WIDTH) });
        self.inputs
            .iter_mut()
            .chain([&mut self.out])
            .for_each(|track| track.at = track.at.wrapping_add(track.step));
        self.left -= 1;
    }
}

struct Cursor<'a, const SINGLE: bool> {
    words: &'a mut [f32],
    at: usize,
    stride: usize,
}

impl<L: Lanes, const SINGLE: bool> Words<L> for Cursor<'_, SINGLE> {
    #[inline(always)]
    fn take(&mut self) -> L {
        self.at += self.stride;
        load::<L, SINGLE>(&self.words[self.at - self.stride..])
    }

    #[inline(always)]
    fn put(&mut self, word: L) {
        store::<L, SINGLE>(word, &mut self.words[self.at..]);
        self.at += self.stride;
    }
}
