//! Keeps feedback from stalling in half floats.
//!
//! A GPU rounds each result in the same way, so a change of less than one step is lost again and again:
//! `mix(previous, 0.8, 0.01)` would stop as far off as 0.751. A shader that reads its own results therefore rounds them
//! itself, by a threshold that moves from frame to frame. A change of a tenth of a step is then taken one time in ten.
//!
//! All pixels share the threshold, so equal numbers stay equal and flat areas get no grain. Unlike whole floats, this
//! works on every device and takes no more memory.

/// Declares `patchlight_half`.
pub(crate) const HALF: &str = include_str!("half.wgsl");

/// Declares that and `patchlight_rounded`, which needs the shaders' `frame`.
pub(crate) const ROUNDING: &str = concat!(include_str!("half.wgsl"), include_str!("rounding.wgsl"));

/// What is added to the 13 bits that a half float drops, the `count`-th time. At 0 it rounds to the nearest.
pub(crate) fn threshold(count: u32) -> u32 {
    const STEP: u64 = 1 << 13;
    /// What is this near a half float is taken as that, so an error in a number's last bits never grows to a step.
    const MARGIN: u64 = 8;
    /// Multiples of the golden ratio spread more evenly than random numbers, so the error stays near one step.
    const GOLDEN: u32 = 0x9e37_79b9;
    let share = u64::from(count.wrapping_mul(GOLDEN).wrapping_add(1 << 31));
    (MARGIN + ((share * (STEP - 2 * MARGIN)) >> 32)) as u32
}
