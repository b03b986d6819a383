use std::f32::consts::{LN_2, LOG2_E, TAU};

use super::Lanes;

/// Elementary functions on [`Lanes`]. One scalar `tanh` in a voice would cost more than all the rest of it.
pub trait LaneMath: Lanes {
    /// The polynomial with these coefficients, lowest power first.
    #[inline(always)]
    fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        // One long chain of multiply-adds would keep the processor waiting, so a long polynomial runs as two.
        // More would not fit the registers.
        if N < 8 {
            return horner(self, &coefficients, 0, 1);
        }
        let square = self * self;
        horner(square, &coefficients, 1, 2).mul_add(self, horner(square, &coefficients, 0, 2))
    }

    /// The sine of an angle in turns, within 3e-7.
    #[inline(always)]
    fn sin_turns(self) -> Self {
        let turns = self - self.round();
        let quarter = turns.abs().min(Self::from(0.5) - turns.abs()).copysign(turns);
        // A minimax fit over a quarter turn.
        quarter * (quarter * quarter).polynomial([TAU, -41.341_656, 81.601, -76.549_76, 39.536_526])
    }

    /// The tangent of an angle from 0 to π/2 radians, as a numerator and a denominator.
    ///
    /// They are apart so that a filter can fold them into the one division that it has anyway. The angle of which
    /// the quotient is the true tangent is off by less than 2e-5.
    #[inline(always)]
    fn tan_fraction(self) -> (Self, Self) {
        // The [5/4] Padé approximant.
        let square = self * self;
        (
            self * square.polynomial([1.0, -1.0 / 9.0, 1.0 / 945.0]),
            square.polynomial([1.0, -4.0 / 9.0, 1.0 / 63.0]),
        )
    }

    /// Two to this power, within a relative 2e-7. Powers beyond ±126 are held there.
    #[inline(always)]
    fn exp2(self) -> Self {
        let power = self.clamp(-126.0, 126.0);
        let whole = power.round();
        let scale = Self::from_bits((whole.to_int() + 127.into()) << 23);
        scale
            * (power - whole).polynomial([
                1.0,
                LN_2,
                0.240_226_5,
                0.055_503_57,
                0.009_618_056,
                0.001_339_096,
                0.000_154_615,
            ])
    }

    /// e to this power.
    #[inline(always)]
    fn exp(self) -> Self {
        (self * LOG2_E).exp2()
    }

    /// The logarithm to base two of a positive number, within 1e-6 for results up to ±8.
    #[inline(always)]
    fn log2(self) -> Self {
        // Splits off the exponent so that the rest lies between √½ and √2, where the series for artanh is short.
        let root_half: Self::Bits = std::f32::consts::FRAC_1_SQRT_2.to_bits().into();
        let shifted = self.max(f32::MIN_POSITIVE).to_bits() - root_half;
        let exponent = Self::from_int(shifted & 0xff80_0000.into()) * (1.0 / (1 << 23) as f32);
        let rest = Self::from_bits((shifted & 0x007f_ffff.into()) + root_half);
        let ratio = (rest - 1.0) / (rest + 1.0);
        (ratio * (2.0 * LOG2_E))
            .mul_add((ratio * ratio).polynomial([1.0, 1.0 / 3.0, 0.2, 1.0 / 7.0]), exponent)
    }

    /// The hyperbolic tangent, within 2e-7.
    #[inline(always)]
    fn tanh(self) -> Self {
        let grown = (self.clamp(-10.0, 10.0) * (2.0 * LOG2_E)).exp2();
        (grown - 1.0) / (grown + 1.0)
    }
}

impl<L: Lanes> LaneMath for L {}

/// The polynomial whose coefficients are every `step`th from `first` on.
#[inline(always)]
fn horner<L: Lanes, const N: usize>(x: L, coefficients: &[f32; N], first: usize, step: usize) -> L {
    let count = (N - first).div_ceil(step);
    let mut sum = L::from(coefficients[first + (count - 1) * step]);
    for power in (0..count - 1).rev() {
        sum = sum.mul_add(x, coefficients[first + power * step]);
    }
    sum
}
