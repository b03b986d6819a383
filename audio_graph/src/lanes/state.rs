use super::{Lanes, Mask};

/// What a [`LaneNode`](crate::LaneNode) remembers between samples: lanes, a [`Phase`], `()`, or arrays and tuples
/// of those.
///
/// The engine keeps it. It starts as zeros for each voice, survives edits, and is rounded to zero long before it
/// could decay into the slow subnormal numbers.
pub trait State<L: Lanes>: Copy {
    #[doc(hidden)]
    const WORDS: usize;

    #[doc(hidden)]
    fn read(words: &mut impl Words<L>) -> Self;

    #[doc(hidden)]
    fn write(self, flush: bool, words: &mut impl Words<L>);

    #[doc(hidden)]
    fn differs(self, other: Self) -> bool;
}

/// The place in memory of one node's state. A closure would do, if it could be made to inline.
pub trait Words<L> {
    fn take(&mut self) -> L;
    fn put(&mut self, word: L);
}

struct Zeros;

impl<L: Lanes> Words<L> for Zeros {
    #[inline(always)]
    fn take(&mut self) -> L {
        L::from(0.0)
    }

    fn put(&mut self, _: L) {}
}

/// State below this is flushed to zero: 400 dB under full scale.
const NEGLIGIBLE: f32 = 1e-20;

impl<L: Lanes> State<L> for L {
    const WORDS: usize = 1;

    #[inline(always)]
    fn read(words: &mut impl Words<L>) -> Self {
        words.take()
    }

    #[inline(always)]
    fn write(self, flush: bool, words: &mut impl Words<L>) {
        words.put(if flush { self.abs().lt(NEGLIGIBLE).select(0.0, self) } else { self });
    }

    #[inline(always)]
    fn differs(self, other: Self) -> bool {
        (!self.eq(other)).any()
    }
}

impl<L: Lanes, S: State<L>, const N: usize> State<L> for [S; N] {
    const WORDS: usize = N * S::WORDS;

    #[inline(always)]
    fn read(words: &mut impl Words<L>) -> Self {
        let mut items = [S::read(&mut Zeros); N];
        for item in &mut items {
            *item = S::read(words);
        }
        items
    }

    #[inline(always)]
    fn write(self, flush: bool, words: &mut impl Words<L>) {
        for item in self {
            item.write(flush, words);
        }
    }

    #[inline(always)]
    fn differs(self, other: Self) -> bool {
        let mut differs = false;
        for index in 0..N {
            differs |= self[index].differs(other[index]);
        }
        differs
    }
}

macro_rules! tuple_state {
    ($($part:ident $index:tt),*) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        impl<L: Lanes, $($part: State<L>),*> State<L> for ($($part,)*) {
            const WORDS: usize = 0 $(+ $part::WORDS)*;

            #[inline(always)]
            fn read(words: &mut impl Words<L>) -> Self {
                ($($part::read(words),)*)
            }

            #[inline(always)]
            fn write(self, flush: bool, words: &mut impl Words<L>) {
                $(self.$index.write(flush, words);)*
            }

            #[inline(always)]
            fn differs(self, other: Self) -> bool {
                false $(| self.$index.differs(other.$index))*
            }
        }
    };
}

tuple_state!();
tuple_state!(A 0, B 1);
tuple_state!(A 0, B 1, C 2);
tuple_state!(A 0, B 1, C 2, D 3);

/// A position in a cycle, in 2³² steps. Unlike a float it wraps by itself and never drifts.
///
/// The bits can also serve as a counter.
#[derive(Clone, Copy)]
pub struct Phase<L: Lanes>(pub L::Bits);

impl<L: Lanes> Phase<L> {
    pub(crate) const STEPS: f32 = 4_294_967_296.0;
    /// The greatest `f32` under one half.
    const HALF: f32 = 0.5_f32.next_down();

    /// The phase of any angle in turns.
    #[inline(always)]
    pub fn from_turns(turns: L) -> Self {
        Self::step(turns - turns.round())
    }

    /// How far an oscillator moves in a sample, given its cycles per sample. It is held within ±½.
    #[inline(always)]
    pub fn step(cycles: L) -> Self {
        Self((cycles.clamp(-Self::HALF, Self::HALF) * Self::STEPS).round().to_int())
    }

    /// The angle, from -½ to ½ turn.
    #[inline(always)]
    pub fn turns(self) -> L {
        L::from_int(self.0) * (1.0 / Self::STEPS)
    }

    /// Moves on by `step`, and returns the phase from before.
    #[inline(always)]
    pub fn advance(&mut self, step: Self) -> Self {
        std::mem::replace(self, *self + step)
    }
}

impl<L: Lanes> std::ops::Add for Phase<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl<L: Lanes> State<L> for Phase<L> {
    const WORDS: usize = 1;

    #[inline(always)]
    fn read(words: &mut impl Words<L>) -> Self {
        Self(words.take().to_bits())
    }

    #[inline(always)]
    fn write(self, _flush: bool, words: &mut impl Words<L>) {
        words.put(L::from_bits(self.0));
    }

    #[inline(always)]
    fn differs(self, other: Self) -> bool {
        L::from_int(self.0 - other.0).differs(L::from(0.0))
    }
}
