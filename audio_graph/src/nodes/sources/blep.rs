//! Band-limited steps with no table, so that sixteen voices can take them at once.

use crate::{LaneMath, Lanes, Mask, Phase};

/// How many samples a step is spread over on each side.
pub(super) const REACH: f32 = 7.0;

/// The step from -1 to 1 over -1 ≤ x ≤ 1 is x times this polynomial in x² - ½, which is well conditioned in `f32`.
///
/// It is a minimax fit by linear programming, for 44.1 kHz; higher rates only gain. The response is within 0.1 dB
/// up to 8 kHz and 0.7 dB up to 15 kHz, and from 24.1 kHz on it holds the harmonics of an 8 kHz saw 92 dB down.
const STEP: [f32; 14] = [
    1.387_741_9,
    -1.592_685_5,
    4.343_026_6,
    -8.415_841,
    -6.652_3,
    78.608_31,
    -181.842_3,
    64.471_275,
    737.067_2,
    -1_942.364_3,
    2_378.739_3,
    -3_696.756_8,
    7_039.882,
    -5_328.508_3,
];

/// The integral of the step, as a polynomial in x² - ½. It meets |x| at ±1.
const CORNER: [f32; 15] = {
    let (mut corner, mut power, mut at_one, mut half_power) = ([0.0; 15], 1, 0.0, 1.0);
    while power < corner.len() {
        corner[power] = STEP[power - 1] / (2 * power) as f32;
        half_power *= 0.5;
        at_one += corner[power] as f64 * half_power;
        power += 1;
    }
    corner[0] = (1.0 - at_one) as f32;
    corner
};

/// A band-limited step from -1 to 1, at a distance from it in units of its reach. Beyond that it is wrong.
#[inline(always)]
pub(super) fn step<L: Lanes>(x: L) -> L {
    x * x.mul_add(x, -0.5).polynomial(STEP)
}

/// What follows from an oscillator's frequency.
#[derive(Clone, Copy)]
pub struct Pace<L: Lanes> {
    pub(super) step: Phase<L>,
    /// A turn of phase, in units of a step's reach.
    pub(super) scale: L,
    /// Falls to zero as the fundamental nears half the sample rate.
    pub(super) gain: L,
    /// Whether in some lane more than the nearest edge is within reach.
    crowded: bool,
}

impl<L: Lanes> Pace<L> {
    #[inline(always)]
    pub(super) fn new(freq: L, rate: f32) -> Self {
        let cycles = freq * rate.recip();
        let speed = cycles.abs().clamp(1e-9, 0.5);
        let scale = L::from(1.0 / REACH) / speed;
        let gain = ((L::from(0.5) - speed) * 32.0).min(1.0);
        Self { step: Phase::step(cycles), scale, gain, crowded: scale.lt(2.0).any() }
    }

    /// A saw that falls from 1 to -1 where `phase` is zero.
    #[inline(always)]
    pub(super) fn saw(&self, phase: Phase<L>) -> L {
        // The phase stays in its own unit, whose size is folded into the factors.
        let (units, unit) = (L::from_int(phase.0), 1.0 / Phase::<L>::STEPS);
        let (distance, mut edge) = (units * (self.scale * unit), L::from(1.0).copysign(units));
        // The step needs this square anyway.
        let in_reach = distance.mul_add(distance, -0.5).lt(0.5);
        if in_reach.any() {
            edge = in_reach.select(step(distance), edge);
        }
        let mut saw = units.mul_add(2.0 * unit, -edge);
        if !self.crowded {
            return saw;
        }
        std::hint::cold_path();
        let turns = phase.turns();
        // Further edges lie by turns on the far side and on the near side, each one further than the last.
        let mut side = -L::from(1.0).copysign(turns);
        for edge in 2_u8.. {
            let distance = side.mul_add(turns, f32::from(edge / 2)) * self.scale;
            let in_reach = distance.lt(1.0);
            if !in_reach.any() {
                break;
            }
            saw = in_reach.select(side.mul_add(L::from(1.0) - step(distance), saw), saw);
            side = -side;
        }
        saw * self.gain
    }

    /// A triangle that peaks where `phase` is zero. `reach` is a step's reach in turns.
    #[inline(always)]
    pub(super) fn triangle(&self, phase: Phase<L>, reach: L) -> L {
        let turns = phase.turns().abs();
        let nearest = turns.min(L::from(0.5) - turns);
        // By distance, the corners are the nearest, then two of the other kind, two of the same, and so on.
        let mut rounding = L::from(0.0);
        for corner in 1_u8.. {
            let side = if corner % 2 == 0 { -1.0 } else { 1.0 };
            let distance = nearest.mul_add(side, 0.5 * f32::from(corner / 2)) * self.scale;
            let in_reach = distance.lt(1.0);
            if !in_reach.any() {
                break;
            }
            let excess = distance.mul_add(distance, -0.5).polynomial(CORNER) - distance;
            let kind = if corner / 2 % 2 == 0 { 1.0 } else { -1.0 };
            rounding = in_reach.select(excess.mul_add(kind, rounding), rounding);
        }
        let height = rounding.mul_add(reach, nearest).mul_add(-4.0, 1.0) * self.gain;
        turns.lt(0.25).select(height, -height)
    }
}
