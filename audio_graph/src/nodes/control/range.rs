use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneMath, LaneNode, Lanes, Mask, Signal, Spec};

const fn inlets(low: f32, high: f32) -> [Inlet; 5] {
    [
        Inlet::sound("input"),
        Inlet::control("low", low),
        Inlet::control("high", high),
        Inlet::control("input_low", -1.0),
        Inlet::control("input_high", 1.0),
    ]
}

/// A straight line between two points, which is level beyond them.
#[derive(Clone, Copy)]
pub struct Line<L> {
    start: L,
    /// One over the width of the input's range.
    scale: L,
    ends: [L; 2],
}

impl<L: Lanes> Line<L> {
    #[inline(always)]
    fn new(ends: [L; 2], start: L, end: L) -> Self {
        let width = end - start;
        Self { start, scale: L::from(1.0) / width.abs().lt(1e-20).select(1e-20, width), ends }
    }

    #[inline(always)]
    fn at(&self, input: L) -> L {
        let share = ((input - self.start) * self.scale).clamp(0.0, 1.0);
        share.mul_add(self.ends[1], (L::from(1.0) - share) * self.ends[0])
    }
}

/// `range`: maps `input_low` to `low` and `input_high` to `high`, in a straight line, and goes no further.
#[derive(Clone, Copy, Debug, Default)]
pub struct Range;

portable!(Range);

impl LaneNode<5> for Range {
    precompiled!();

    const INLETS: [Inlet; 5] = inlets(0.0, 1.0);
    type Coefficients<L: Lanes> = Line<L>;
    type State<L: Lanes> = ();

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("range")
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [_, low, high, start, end]: [L; 5], _: &LaneContext<L>) -> Line<L> {
        Line::new([low, high], start, end)
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input, ..]: [L; 5], line: &Line<L>, _: &mut ()) -> L {
        line.at(input)
    }
}

/// `exp_range`: as [`Range`], but by equal ratios, as suits a frequency or a time.
///
/// `low` and `high` are held at a millionth or above.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExpRange;

portable!(ExpRange);

impl LaneNode<5> for ExpRange {
    precompiled!();

    const INLETS: [Inlet; 5] = inlets(20.0, 20_000.0);
    type Coefficients<L: Lanes> = Line<L>;
    type State<L: Lanes> = ();

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("exp_range")
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [_, low, high, start, end]: [L; 5], _: &LaneContext<L>) -> Line<L> {
        Line::new([low.max(1e-6).log2(), high.max(1e-6).log2()], start, end)
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input, ..]: [L; 5], line: &Line<L>, _: &mut ()) -> L {
        line.at(input).exp2()
    }
}

impl Signal<'_> {
    /// Maps -1 to `low` and 1 to `high`, in a straight line.
    #[must_use]
    pub fn range(self, low: impl Into<Feed>, high: impl Into<Feed>) -> Self {
        self.through(Range).also("low", low).also("high", high)
    }

    /// Maps -1 to `low` and 1 to `high`, by equal ratios. Both are above zero.
    #[must_use]
    pub fn exp_range(self, low: impl Into<Feed>, high: impl Into<Feed>) -> Self {
        self.through(ExpRange).also("low", low).also("high", high)
    }

    /// Says what this range maps from, in place of -1 to 1: `envelope.exp_range(200.0, 8000.0).over(0.0, 1.0)`.
    pub fn over(self, input_low: impl Into<Feed>, input_high: impl Into<Feed>) -> Self {
        self.with("input_low", input_low).with("input_high", input_high)
    }
}
