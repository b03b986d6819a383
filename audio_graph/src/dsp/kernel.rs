//! Runs a [`LaneNode`] over a stretch of frames, on whichever lanes suit.

use std::marker::PhantomData;
use std::ops::Range;

use super::{LaneContext, LaneNode, Role, Spec};
use crate::lanes::{GROUP, Isa, OnLanes, Words};
use crate::{Lanes, Mask, State};

/// One channel of a value.
///
/// While it is *steady* it is one row of [`GROUP`] numbers, at `wire * GROUP` in the arena. Otherwise it has a row
/// for each frame (inside a voice) or a number for each frame (outside), from `buffer` on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Operand {
    pub buffer: u32,
    pub wire: u32,
    /// A delayed edge reads this buffer, so it must always be written in full.
    pub remembered: bool,
}

/// Which lanes are at work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Width {
    /// Outside any voice.
    Single,
    /// Four voices of a group, from this lane on.
    Quad(usize),
    Group,
}

/// All that a kernel works on.
pub(crate) struct Memory<'a> {
    pub arena: &'a mut [f32],
    /// By wire.
    pub steady: &'a mut [bool],
    pub state: &'a mut [f32],
    pub seeds: &'a [f32; GROUP],
    /// Positions in the buffers.
    pub frames: Range<usize>,
    pub width: Width,
    pub rate: f32,
    pub isa: Isa,
    /// Whether these frames end a block, when tiny state is flushed.
    pub flush: bool,
}

/// One use of a kernel.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub inputs: &'a [Operand],
    pub output: Operand,
    /// The index of the first word.
    pub state: usize,
    pub channel: usize,
}

pub(crate) trait Kernel: Send + Sync {
    fn describe(&self, rate: f32) -> Spec;
    fn words(&self) -> usize;
    /// Returns whether all that it wrote is finite.
    fn run(&self, memory: &mut Memory<'_>, call: Call<'_>) -> bool;
}

impl Width {
    /// How many numbers each frame of a buffer, and each word of state, takes up.
    pub fn stride(self) -> usize {
        if self == Self::Single { 1 } else { GROUP }
    }

    pub fn lanes(self) -> Range<usize> {
        match self {
            Self::Single => 0..1,
            Self::Quad(first) => first..first + 4,
            Self::Group => 0..GROUP,
        }
    }
}

impl Memory<'_> {
    /// Where an operand's first lane is at `frame`, and how far on it is at the next.
    #[inline(always)]
    pub fn locate(&self, operand: Operand, frame: usize) -> (usize, usize) {
        match self.steady[operand.wire as usize] {
            true => (operand.wire as usize * GROUP, 0),
            false => (operand.buffer as usize + frame * self.width.stride(), self.width.stride()),
        }
    }

    /// The part of an operand's buffer that holds the current frames. The operand is no longer steady.
    pub fn overwrite(&mut self, operand: Operand) -> &mut [f32] {
        self.steady[operand.wire as usize] = false;
        let stride = self.width.stride();
        &mut self.arena[operand.buffer as usize..][self.frames.start * stride..self.frames.end * stride]
    }

    /// Gives an operand one row for all the current frames.
    pub fn hold(&mut self, operand: Operand, row: &[f32; GROUP]) {
        if operand.remembered {
            let stride = self.width.stride();
            self.overwrite(operand)
                .chunks_exact_mut(stride)
                .for_each(|frame| frame.copy_from_slice(&row[..stride]));
        } else {
            self.steady[operand.wire as usize] = true;
            self.arena[operand.wire as usize * GROUP..][..GROUP].copy_from_slice(row);
        }
    }
}

impl dyn Kernel {
    pub fn of<T: LaneNode<N>, const N: usize>(node: T) -> std::sync::Arc<Self> {
        std::sync::Arc::new(Wrapped(node, PhantomData::<[(); N]>))
    }
}

struct Wrapped<T, const N: usize>(T, PhantomData<[(); N]>);

impl<T: LaneNode<N>, const N: usize> Kernel for Wrapped<T, N> {
    fn describe(&self, rate: f32) -> Spec {
        Spec {
            inlets: (&const { T::INLETS }[..]).into(),
            outlets: &["out"],
            least_delay: 0,
            ..self.0.spec(rate)
        }
    }

    fn words(&self) -> usize {
        struct Count<T, const N: usize>(PhantomData<T>);
        impl<T: LaneNode<N>, const N: usize> OnLanes for Count<T, N> {
            type Output = usize;
            fn run<W: Lanes, Q: Lanes>(self) -> usize {
                T::State::<Q>::WORDS
            }
        }
        Isa::detect().run(Count::<T, N>(PhantomData))
    }

    fn run(&self, memory: &mut Memory<'_>, call: Call<'_>) -> bool {
        memory.isa.run(Work { node: &self.0, memory, call })
    }
}

struct Work<'a, 'm, T, const N: usize> {
    node: &'a T,
    memory: &'a mut Memory<'m>,
    call: Call<'a>,
}

/// A stretch of work: `count` times, each input and the output move on by their step.
struct Stretch<const N: usize> {
    inputs: [(usize, usize); N],
    output: (usize, usize),
    count: usize,
}

impl<T: LaneNode<N>, const N: usize> OnLanes for Work<'_, '_, T, N> {
    type Output = bool;

    #[inline(always)]
    fn run<W: Lanes, Q: Lanes>(mut self) -> bool {
        let (frames, width, output) = (self.memory.frames.clone(), self.memory.width, self.call.output);
        let mut stretch = Stretch { inputs: [(0, 0); N], output: (0, 0), count: frames.len() };
        let mut moving = false;
        for index in 0..N {
            stretch.inputs[index] = self.memory.locate(self.call.inputs[index], frames.start);
            moving |= stretch.inputs[index].1 != 0;
        }
        let stateless = T::State::<Q>::WORDS == 0;
        let steady = stateless && !moving && !output.remembered;
        self.memory.steady[output.wire as usize] = steady;
        stretch.output = self.memory.locate(output, frames.start);

        // The three loops below are each inlined once, so the wide one serves several purposes.
        let mut finite = true;
        let mut wide = match width {
            _ if steady => Stretch { count: 1, ..stretch },
            Width::Group => Stretch { ..stretch },
            // With no state, sixteen frames are as independent as sixteen voices.
            Width::Single if stateless => stretch.scaled(GROUP),
            _ => Stretch { count: 0, ..stretch },
        };
        if wide.count > 0 {
            let done = wide.count * if width == Width::Single { GROUP } else { 1 };
            finite = self.work::<W, false>(&mut wide, 0);
            if steady || done == stretch.count {
                return finite;
            }
            stretch.skip(done);
        }
        match width {
            Width::Quad(lane) => self.work::<Q, false>(&mut stretch, lane),
            _ => self.work::<Q, true>(&mut stretch, 0) && finite,
        }
    }
}

impl<const N: usize> Stretch<N> {
    #[inline(always)]
    fn scaled(&self, factor: usize) -> Self {
        let mut inputs = self.inputs;
        inputs.iter_mut().for_each(|input| input.1 *= factor);
        Self { inputs, output: (self.output.0, self.output.1 * factor), count: self.count / factor }
    }

    #[inline(always)]
    fn skip(&mut self, count: usize) {
        self.inputs.iter_mut().chain([&mut self.output]).for_each(|(at, step)| *at += *step * count);
        self.count -= count;
    }
}

#[inline(always)]
fn load<L: Lanes, const SINGLE: bool>(from: &[f32], at: usize) -> L {
    let at = at as u32 as usize;
    if SINGLE { L::from(from[at]) } else { L::load(&from[at..at + L::WIDTH]) }
}

#[inline(always)]
fn store<L: Lanes, const SINGLE: bool>(value: L, to: &mut [f32], at: usize) {
    let at = at as u32 as usize;
    if SINGLE { to[at] = value.first() } else { value.store(&mut to[at..at + L::WIDTH]) }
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
        load::<L, SINGLE>(self.words, self.at - self.stride)
    }

    #[inline(always)]
    fn put(&mut self, word: L) {
        store::<L, SINGLE>(word, self.words, self.at);
        self.at += self.stride;
    }
}

impl<T: LaneNode<N>, const N: usize> Work<'_, '_, T, N> {
    /// With `SINGLE`, all lanes hold the same number, and memory has it once.
    #[inline(always)]
    fn work<L: Lanes, const SINGLE: bool>(&mut self, stretch: &mut Stretch<N>, lane: usize) -> bool {
        let (node, Memory { arena, state: words, seeds, rate, width, flush, .. }) =
            (self.node, &mut *self.memory);
        let arena = &mut **arena;
        let cx = LaneContext::<L> {
            rate: *rate,
            channel: self.call.channel,
            seed: L::load(&seeds[lane..]).to_bits(),
        };
        let (stride, first_word) = (width.stride(), self.call.state * width.stride() + lane);
        let mut state = T::State::<L>::read(&mut Cursor::<SINGLE> { words, at: first_word, stride });

        let zero = L::from(0.0);
        let (mut inputs, mut controls, mut modulated) = ([zero; N], [zero; N], false);
        for index in 0..N {
            stretch.inputs[index].0 += lane;
            if T::INLETS[index].role == Role::Control {
                controls[index] = load::<L, SINGLE>(arena, stretch.inputs[index].0);
                inputs[index] = controls[index];
                modulated |= stretch.inputs[index].1 != 0;
            }
        }
        let (mut sources, (mut out, out_step)) = (stretch.inputs, stretch.output);
        // Infinity and NaN survive a sum, so one look at the end finds them.
        let mut total = zero;
        macro_rules! each_frame {
            ($wanted:expr, $coefficients:expr) => {
                for _ in 0..stretch.count {
                    for index in 0..N {
                        let is_control = T::INLETS[index].role == Role::Control;
                        if $wanted || !is_control {
                            inputs[index] = load::<L, SINGLE>(arena, sources[index].0);
                            sources[index].0 += sources[index].1;
                            controls[index] = if is_control { inputs[index] } else { zero };
                        }
                    }
                    let sample = node.tick(inputs, $coefficients, &mut state);
                    store::<L, SINGLE>(sample, arena, out + lane);
                    total = total + sample;
                    out += out_step;
                }
            };
        }
        if modulated {
            each_frame!(true, &node.prepare(controls, &cx));
        } else {
            let coefficients = node.prepare(controls, &cx);
            each_frame!(false, &coefficients);
        }

        state.write(*flush, &mut Cursor::<SINGLE> { words, at: first_word, stride });
        !(!total.abs().lt(f32::INFINITY)).any()
    }
}
