//! Arithmetic on several voices at once.

mod isa;
mod math;
mod pack;
mod state;

use std::ops::{
    Add, AddAssign, BitAnd, BitOr, BitXor, Div, DivAssign, Mul, MulAssign, Neg, Not, Shl, Shr, Sub, SubAssign,
};

pub(crate) use self::isa::{Isa, OnLanes};
pub use self::math::LaneMath;
pub(crate) use self::state::Words;
pub use self::state::{Phase, State};

/// How many voices make a group. Sixteen hide the latency of a filter's recursion behind each other.
pub(crate) const GROUP: usize = 16;

/// Some `f32`s that are worked on together, one for each voice. How many is the engine's business.
///
/// Write the maths for one voice, and use [`Mask::select`] where you would branch. The right side of an operator
/// may be a plain number.
pub trait Lanes:
    sealed::Memory
    + Copy
    + From<f32>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
    + AddAssign
    + AddAssign<f32>
    + SubAssign
    + SubAssign<f32>
    + MulAssign
    + MulAssign<f32>
    + DivAssign
    + DivAssign<f32>
{
    /// The result of a comparison.
    type Mask: Mask<Self>;
    /// As many `u32`s.
    type Bits: Bits;

    /// `self * factor + term`, fused where the processor can.
    fn mul_add(self, factor: impl Into<Self>, term: impl Into<Self>) -> Self;
    /// The lesser of the two, or `other` if either is NaN.
    fn min(self, other: impl Into<Self>) -> Self;
    /// The greater of the two, or `other` if either is NaN.
    fn max(self, other: impl Into<Self>) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// This magnitude with the sign of `sign`.
    fn copysign(self, sign: Self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The whole number at or below.
    fn floor(self) -> Self;
    /// The nearest whole number; of two, the even one.
    fn round(self) -> Self;
    /// Where this is less than `other`.
    fn lt(self, other: impl Into<Self>) -> Self::Mask;
    /// Where this is at most `other`.
    #[inline(always)]
    fn le(self, other: impl Into<Self>) -> Self::Mask {
        let other = other.into();
        self.lt(other) | self.eq(other)
    }
    /// Where this is at least `other`.
    #[inline(always)]
    fn ge(self, other: impl Into<Self>) -> Self::Mask {
        other.into().le(self)
    }
    /// Where this is greater than `other`.
    fn gt(self, other: impl Into<Self>) -> Self::Mask;
    /// Where this equals `other`.
    fn eq(self, other: impl Into<Self>) -> Self::Mask;
    /// The bit pattern.
    fn to_bits(self) -> Self::Bits;
    /// The numbers with this bit pattern.
    fn from_bits(bits: Self::Bits) -> Self;
    /// The whole part as a signed integer. It must fit an `i32`.
    fn to_int(self) -> Self::Bits;
    /// The value of a signed integer.
    fn from_int(int: Self::Bits) -> Self;

    /// The value, held between `low` and `high`. NaN becomes `low`.
    #[inline(always)]
    fn clamp(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.max(low).min(high)
    }
}

/// A truth value for each lane.
pub trait Mask<L>:
    sealed::Sealed
    + Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    /// `yes` in the lanes where this holds, and `no` in the others.
    fn select(self, yes: impl Into<L>, no: impl Into<L>) -> L;

    /// Whether it holds in any lane. Use it only to skip work that would change no lane, since which voices share
    /// their lanes is not defined.
    fn any(self) -> bool;
}

/// A `u32` for each lane. Arithmetic wraps.
pub trait Bits:
    sealed::Sealed
    + Copy
    + From<u32>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

pub(crate) mod sealed {
    pub trait Sealed {}

    /// What only the engine does with lanes.
    pub trait Memory: Sized {
        const WIDTH: usize;
        /// Reads the first `WIDTH` numbers.
        fn load(from: &[f32]) -> Self;
        /// Writes the first `WIDTH` numbers.
        fn store(self, to: &mut [f32]);
        fn first(self) -> f32;
        /// Adds up by fours, so that a lone four and a whole group with twelve zeros give the same bits.
        fn sum(self) -> f32;
    }
}
