use std::f64::consts::TAU;

use super::add_checked;
use super::grid::Grid;
use crate::dsp::{built_in, precompiled};
use crate::replica::{by_serde, portable};
use crate::{
    Beats, Feed, Inlet, Inputs, Key, KeyKind, LaneContext, LaneMath, LaneNode, Lanes, Listing, Mask,
    NodeKeys, NodeTypes, Outputs, Patch, Phase, Result, Signal, SliceNode, Spec,
};

const PHASE: Inlet = Inlet::signal("phase", 0.0).in_units("turns");

/// The wave of an LFO, between -1 and 1. It is not band-limited, so it has no ripple.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum LfoShape {
    /// Starts at 0 and rises.
    #[default]
    Sine,
    /// Starts at 0 and rises.
    Triangle,
    /// Rises from -1 to 1.
    Up,
    /// Falls from 1 to -1.
    Down,
    /// 1 for the first half of the cycle, and then -1.
    Square,
}

impl LfoShape {
    const NAMES: [(&str, Self); 5] = [
        ("sine", Self::Sine),
        ("triangle", Self::Triangle),
        ("up", Self::Up),
        ("down", Self::Down),
        ("square", Self::Square),
    ];

    fn read(settings: &mut NodeKeys<'_>) -> patchlight_files::Result<Self> {
        settings.value("shape")?.choice(&Self::NAMES)
    }

    fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

/// `lfo`: a slow wave of `freq` Hz that keeps its place while it is muted. `phase` is added to its phase, in turns.
///
/// In a voice it starts with each note.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lfo(LfoShape);

impl Lfo {
    /// An LFO of this shape.
    pub fn new(shape: LfoShape) -> Self {
        Self(shape)
    }
}

portable!(Lfo { 0 });

impl LaneNode<2> for Lfo {
    precompiled!();

    const INLETS: [Inlet; 2] = [Inlet::control("freq", 1.0).in_units("Hz").timing(), PHASE];
    type Coefficients<L: Lanes> = Phase<L>;
    type State<L: Lanes> = Phase<L>;

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("lfo").settings(self.0).detail(self.0.name())
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [freq, _]: [L; 2], cx: &LaneContext<L>) -> Phase<L> {
        Phase::step(freq * cx.rate().recip())
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, [_, offset]: [L; 2], &step: &Phase<L>, phase: &mut Phase<L>) -> L {
        let turns = phase.advance(step).turns() + offset;
        let share = turns - turns.floor();
        match self.0 {
            LfoShape::Sine => turns.sin_turns(),
            LfoShape::Triangle => (share - 0.25 - (share - 0.25).round()).abs().mul_add(-4.0, 1.0),
            LfoShape::Up => share.mul_add(2.0, -1.0),
            LfoShape::Down => share.mul_add(-2.0, 1.0),
            LfoShape::Square => share.lt(0.5).select(1.0, -1.0),
        }
    }
}

/// `beat_lfo`: a slow wave whose cycle is so many beats of the transport, from beat 0 on. `phase` is added to its
/// phase, in turns.
#[derive(Clone, Copy, Debug)]
pub struct BeatLfo {
    shape: LfoShape,
    grid: Grid,
}

impl BeatLfo {
    /// A cycle is from 1/128 to 4,096 beats. A simple fraction, such as `1.0 / 3.0`, is taken exactly.
    pub fn new(shape: LfoShape, cycle: Beats) -> Result<Self> {
        Ok(Self { shape, grid: Grid::new(cycle)? })
    }
}

portable!(BeatLfo { shape, grid });

impl SliceNode for BeatLfo {
    built_in!();

    fn spec(&self, _rate: f32) -> Spec {
        let (shape, beats) = (self.shape, self.grid.beats());
        let spec = Spec::new("beat_lfo").inlets([PHASE]).settings((shape, beats.to_bits()));
        spec.detail(format!("{}, {} beats", shape.name(), beats as f32))
    }

    fn reset(&mut self, _seed: u32) {}

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        for (channel, out) in outputs.iter_mut().enumerate() {
            for (frame, (out, &offset)) in out.iter_mut().zip(inputs.get(0, channel)).enumerate() {
                let turns = self.grid.position(inputs, frame) + f64::from(offset);
                let share = turns - turns.floor();
                *out = match self.shape {
                    LfoShape::Sine => (TAU * share).sin(),
                    LfoShape::Triangle => 1.0 - 4.0 * (share - 0.25).abs().min(1.25 - share),
                    LfoShape::Up => 2.0 * share - 1.0,
                    LfoShape::Down => 1.0 - 2.0 * share,
                    LfoShape::Square => 2.0 * f64::from(share < 0.5) - 1.0,
                } as f32;
            }
        }
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let inlets =
        [("freq", 0.0..=20.0, "cycles a second"), ("phase", 0.0..=1.0, "is added to its place in the cycle")];
    let shape = Key::new("shape", KeyKind::choice(&LfoShape::NAMES), "the wave").default("sine");
    let free = Listing::of(Lfo::default(), "a slow wave between -1 and 1, which keeps its place while muted");
    types.add(free.explain(&inlets).key(shape.clone()), |settings| LfoShape::read(settings).map(Lfo));

    let example = BeatLfo { shape: LfoShape::Sine, grid: Grid::BEAT };
    let locked = Listing::of(example, "a slow wave between -1 and 1, locked to the beat")
        .explain(&inlets)
        .key(shape)
        .key(Grid::key("the length of a cycle, such as 4 or \"1/3\"", 1.0));
    types.add(locked, |settings| {
        Ok(BeatLfo { shape: LfoShape::read(settings)?, grid: Grid::read(settings)? })
    });
}

impl Patch {
    /// A slow wave between -1 and 1, with its frequency in Hz. It keeps its place while it is muted.
    pub fn lfo(&self, shape: LfoShape, freq: impl Into<Feed>) -> Signal<'_> {
        self.add(Lfo(shape)).also("freq", freq)
    }

    /// A slow wave between -1 and 1 that is locked to the transport.
    pub fn beat_lfo(&self, shape: LfoShape, cycle: Beats) -> Signal<'_> {
        add_checked(self, BeatLfo::new(shape, cycle))
    }
}

by_serde!(LfoShape);
