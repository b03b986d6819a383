//! What sliders and knobs have in common: a number in a range.

use std::ops::RangeInclusive;

/// A number that a slider or a knob can set.
pub trait Number: Copy + PartialEq {
    /// Whether it has only whole values.
    const IS_WHOLE: bool;

    /// Its value.
    fn to_f64(self) -> f64;

    /// The nearest to a value.
    fn from_f64(value: f64) -> Self;
}

macro_rules! numbers {
    ($is_whole:literal: $($type:ty)*) => {$(
        impl Number for $type {
            const IS_WHOLE: bool = $is_whole;

            fn to_f64(self) -> f64 {
                self as f64
            }

            fn from_f64(value: f64) -> Self {
                (if $is_whole { value.round() } else { value }) as Self
            }
        }
    )*};
}

numbers!(false: f32 f64);
numbers!(true: u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

/// How many presses of a key cross a range that has no step.
const NUDGES: f64 = 20.0;

pub(super) struct Dial<'a, T> {
    value: &'a mut T,
    before: T,
    ends: [f64; 2],
    pub step: Option<f64>,
    pub is_logarithmic: bool,
    pub format: Option<Box<dyn Fn(T) -> String + 'a>>,
}

impl<'a, T: Number> Dial<'a, T> {
    pub fn new(value: &'a mut T, range: RangeInclusive<T>) -> Self {
        let ends = [range.start(), range.end()].map(|end| end.to_f64().clamp(-1e300, 1e300));
        Self { before: *value, value, ends, step: None, is_logarithmic: false, format: None }
    }

    /// From 0 to 1. A value outside the range is left as it is until the player moves it.
    pub fn share(&self) -> f32 {
        let [value, start, end] =
            [self.value.to_f64(), self.ends[0], self.ends[1]].map(|number| self.warp(number));
        let share = (value - start) / (end - start);
        if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) as f32 }
    }

    pub fn set_share(&mut self, share: f32) {
        let ([start, end], share) = (self.ends.map(|end| self.warp(end)), f64::from(share).clamp(0.0, 1.0));
        let warped = start + share * (end - start);
        self.set(match share {
            0.0 => self.ends[0],
            1.0 => self.ends[1],
            _ if self.warps() => self.round(warped.exp()),
            _ => self.round(warped),
        });
    }

    /// One step, or to the next twentieth of the way if that is further and no step was asked for.
    pub fn nudge(&mut self, sign: f32) {
        let (before, way) = (*self.value, f64::from(sign) * (self.ends[1] - self.ends[0]).signum());
        if self.step.is_none() || self.warps() {
            self.set_share((((f64::from(self.share()) * NUDGES).round() + f64::from(sign)) / NUDGES) as f32);
        }
        if let Some(step) = self.grain().filter(|_| *self.value == before) {
            self.set(self.round(before.to_f64() + way * step));
        }
    }

    /// The widget shows its value in this way. A range from 0 to 1 is in percent.
    pub fn text(&self) -> String {
        let (value, span) = (self.value.to_f64(), (self.ends[1] - self.ends[0]).abs());
        let finest = self.grain().unwrap_or(if self.warps() { value.abs() } else { span } / 100.0);
        match &self.format {
            Some(format) => format(*self.value),
            None if self.ends == [0.0, 1.0] && !T::IS_WHOLE => format!("{:.0}%", 100.0 * value),
            None => {
                let is_enough = |&digits: &usize| {
                    let scaled = finest * 10_f64.powi(digits as i32);
                    scaled > 0.999 && (self.step.is_none() || (scaled - scaled.round()).abs() < 1e-3)
                };
                format!("{value:.*}", (0..6).find(is_enough).unwrap_or(6))
            }
        }
    }

    pub fn has_changed(&self) -> bool {
        self.value.to_f64().to_bits() != self.before.to_f64().to_bits()
    }

    fn set(&mut self, value: f64) {
        if !value.is_nan() {
            *self.value =
                T::from_f64(value.max(self.ends[0].min(self.ends[1])).min(self.ends[0].max(self.ends[1])));
        }
    }

    fn grain(&self) -> Option<f64> {
        let step = self.step.filter(|step| *step > 0.0 && step.is_finite());
        step.or(T::IS_WHOLE.then_some(1.0))
    }

    fn round(&self, value: f64) -> f64 {
        self.grain().map_or(value, |step| self.ends[0] + ((value - self.ends[0]) / step).round() * step)
    }

    fn warps(&self) -> bool {
        self.is_logarithmic && self.ends.iter().all(|&end| end > 0.0)
    }

    fn warp(&self, number: f64) -> f64 {
        if self.warps() { number.ln() } else { number }
    }
}

/// The options of a widget with a field `dial`.
macro_rules! dial_options {
    () => {
        /// Keeps the value a whole number of these steps from the start. A key then moves it by one.
        #[must_use]
        pub fn step(mut self, step: T) -> Self {
            self.dial.step = Some(step.to_f64());
            self
        }

        /// Gives each doubling the same room, as suits a frequency. The range has to be above 0.
        #[must_use]
        pub fn logarithmic(mut self) -> Self {
            self.dial.is_logarithmic = true;
            self
        }

        /// Shows the value in your own way. Otherwise a range from 0 to 1 is in percent, and any other is a number.
        #[must_use]
        pub fn format(mut self, format: impl Fn(T) -> String + 'a) -> Self {
            self.dial.format = Some(Box::new(format));
            self
        }
    };
}

pub(super) use dial_options;
