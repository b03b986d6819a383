use super::add_checked;
use super::grid::{Grid, LENGTH, Pulse, SWING};
use crate::dsp::built_in;
use crate::replica::portable;
use crate::{Beats, Feed, Inputs, Listing, NodeTypes, Outputs, Patch, Result, Signal, SliceNode, Spec};

/// `clock`: a gate that rises every so many beats of the transport, from beat 0 on.
///
/// It is 1 for `length` of each step: for at least one sample, and at most all but one. Every second step is late
/// by `swing` of a step, from 0 to 0.9; a third gives a triplet feel.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    grid: Grid,
    pulse: Pulse,
}

impl Clock {
    /// A step is from 1/128 to 4,096 beats. A simple fraction, such as `1.0 / 3.0`, is taken exactly.
    pub fn new(step: Beats) -> Result<Self> {
        Grid::new(step).map(Self::on)
    }

    fn on(grid: Grid) -> Self {
        Self { grid, pulse: Pulse::default() }
    }
}

portable!(Clock { grid, pulse });

impl SliceNode for Clock {
    built_in!();

    fn spec(&self, _rate: f32) -> Spec {
        let spec = Spec::new("clock").inlets([LENGTH, SWING]).channels(1).length(f64::INFINITY);
        spec.settings(self.grid.beats().to_bits()).detail(format!("{} beats", self.grid.beats() as f32))
    }

    fn reset(&mut self, _seed: u32) {
        self.pulse = Pulse::default();
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        let (lengths, swings) = (inputs.get(0, 0), inputs.get(1, 0));
        for (frame, out) in outputs.get(0, 0).iter_mut().enumerate() {
            *out = self.pulse.tick(self.grid, inputs, frame, lengths[frame], swings[frame]).is_high.into();
        }
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let description = Listing::of(Clock::on(Grid::BEAT), "a gate that rises every so many beats")
        .explain(super::grid::STEP_HELP)
        .key(Grid::key("the length of a step, such as 0.25 or \"1/3\"", 1.0));
    types.add(description, |settings| Grid::read(settings).map(Clock::on));
}

impl Patch {
    /// A gate that rises at every step of the transport: `clock(Beats(0.25))` for sixteenth notes.
    pub fn clock(&self, step: Beats) -> Signal<'_> {
        add_checked(self, Clock::new(step))
    }
}

impl Signal<'_> {
    /// Makes every second step of this clock or sequencer late by this share of a step.
    pub fn swing(self, share: impl Into<Feed>) -> Self {
        self.with("swing", share)
    }

    /// Sets the share of each step for which the gate of this clock or sequencer is high.
    pub fn gate_length(self, share: impl Into<Feed>) -> Self {
        self.with("length", share)
    }
}
