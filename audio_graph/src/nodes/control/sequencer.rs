use super::add_checked;
use super::grid::{Grid, LENGTH, Pulse, SWING, Tick};
use super::steps::{Step, Steps, Tune};
use crate::dsp::{built_in, fingerprint};
use crate::replica::{Packer, Portable, Unpacker};
use crate::{
    Beats, Inlet, Inputs, Key, KeyKind, NodeKeys, NodeTypes, Outputs, Patch, Poly, Result, Signal, SliceNode,
    Spec,
};

const OUTLETS: &[&str] = &["pitch", "gate", "velocity"];

/// A spec knows no tempo, so a length is stated at the one that an engine starts with.
const SECONDS_A_BEAT: f64 = 0.5;

/// `sequencer`: plays [`Steps`] at its outlets `pitch` (Hz), `gate` and `velocity`. Pitch and velocity hold through
/// rests.
///
/// On the transport it has a [`Clock`](super::Clock)'s inlets `length` and `swing`, and waits for the start of a
/// step. A loop is locked to beat 0, so it keeps its place through any edit; steps that play once start from their
/// first.
///
/// An edit of the steps lets the sounding note go on, and is heard from the next step.
///
/// On a signal it has the inlets `clock` and `reset`. It takes a step whenever `clock` rises above zero, with a gate
/// as long as the clock's. After `reset` rises, the next step is the first.
///
/// ```
/// # use patchlight_audio::*;
/// let patch = Patch::new();
/// let bass = patch.poly("bass", 4, |voice| voice.saw(voice.pitch()) * voice.adsr(0.002, 0.1, 0.5, 0.05));
/// patch.output(patch.sequencer("A1 . A2 A1 | C2 _ . G1", Beats(0.25)).swing(0.2).plays(bass));
/// # patch.plan()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sequencer {
    tune: Tune,
    /// There is none if a signal drives it.
    grid: Option<Grid>,
    place: Place,
}

#[derive(Clone, Copy, Debug, Default)]
struct Place {
    pulse: Pulse,
    /// The step of the grid that was last played.
    on_grid: Option<u64>,
    /// Whether `clock` and `reset` were high.
    were_high: [bool; 2],
    /// The number of the step that comes next.
    next: u64,
    pitch: f32,
    velocity: f32,
    sounding: bool,
    /// The next step is a tie, so the gate stays high.
    tied: bool,
    /// An edit has taken away the tie, so the note lasts to the end of its step.
    fills_step: bool,
    /// After an edit of the grid, until the first step on the new one: where the sounding note began.
    old_step: Option<OldStep>,
    /// The gate at the last sample.
    gate: bool,
    /// A note is due while the gate is still high. The gate is low for this sample, so that it can rise again.
    gap: bool,
}

#[derive(Clone, Copy, Debug)]
struct OldStep {
    grid: Grid,
    pulse: Pulse,
    step: u64,
}

impl Sequencer {
    /// A sequencer on the transport. A step is from 1/128 to 4,096 beats.
    pub fn new(steps: impl Into<Steps>, step: Beats) -> Result<Self> {
        Ok(Self { grid: Some(Grid::new(step)?), ..Self::clocked(steps)? })
    }

    /// A sequencer that its inlet `clock` drives.
    pub fn clocked(steps: impl Into<Steps>) -> Result<Self> {
        Ok(Self { tune: steps.into().check()?, grid: None, place: Place::default() })
    }

    fn read(settings: &mut NodeKeys<'_>) -> patchlight_files::Result<Self> {
        let grid = settings.get("clock").is_none().then(|| Grid::read(settings)).transpose()?;
        Ok(Self { tune: Tune::read(settings)?, grid, place: Place::default() })
    }

    fn take_step(&mut self) {
        let place = &mut self.place;
        match self.tune.step(place.next) {
            Step::Note { pitch, velocity } => {
                (place.pitch, place.velocity, place.sounding) = (pitch, velocity, true);
                place.gap = place.gate;
            }
            Step::Rest => place.sounding = false,
            Step::Tie => {}
        }
        place.next += 1;
        place.fills_step = false;
        place.old_step = None;
        place.tied = self.tune.step(place.next) == Step::Tie;
    }

    /// Returns whether the step's own gate is high, as the next one does.
    fn follow_transport(
        &mut self,
        grid: Grid,
        inputs: &Inputs<'_>,
        frame: usize,
        [length, swing]: [f32; 2],
    ) -> bool {
        let tick = self.place.pulse.tick(grid, inputs, frame, length, swing);
        if self.place.on_grid.map_or(tick.is_first_sample, |step| step != tick.step) {
            self.place.on_grid = Some(tick.step);
            if self.tune.loops {
                self.place.next = tick.step;
            }
            self.take_step();
        }
        let place = &mut self.place;
        let is_high = |tick: &Tick| if place.fills_step { tick.can_be_high } else { tick.is_high };
        let Some(old) = &mut place.old_step else { return is_high(&tick) };
        // The note lasts as it would have on the old grid, unless a step of the new one comes first.
        let old_tick = old.pulse.tick(old.grid, inputs, frame, length, swing);
        place.sounding &= old_tick.step == old.step && is_high(&old_tick) && tick.can_be_high;
        place.sounding
    }

    fn follow_clock(&mut self, clock_and_reset: [f32; 2]) -> bool {
        let [clock, reset] = clock_and_reset.map(|signal| signal > 0.0);
        let [clock_was, reset_was] = std::mem::replace(&mut self.place.were_high, [clock, reset]);
        if reset && !reset_was {
            (self.place.next, self.place.tied, self.place.fills_step) = (0, false, false);
        }
        if clock && !clock_was {
            self.take_step();
        }
        clock || self.place.fills_step
    }
}

impl SliceNode for Sequencer {
    built_in!();

    fn spec(&self, _rate: f32) -> Spec {
        let (count, beats) = (self.tune.steps.len(), self.grid.map(Grid::beats));
        let clocked = [Inlet::signal("clock", 0.0).timing(), Inlet::signal("reset", 0.0).timing()];
        // How long a signal takes over the steps is for that signal to say.
        let once = count as f64 * beats.unwrap_or(0.0) * SECONDS_A_BEAT;
        let revision = fingerprint((&self.tune, beats.map(f64::to_bits)));
        Spec { revision, ..Spec::new("sequencer") }
            .inlets(if beats.is_some() { [LENGTH, SWING] } else { clocked })
            .outlets(OUTLETS)
            .channels(1)
            .length(if self.tune.loops { f64::INFINITY } else { once })
            .settings(beats.is_some())
            // A rebuilt patch tells unnamed nodes apart by their details.
            .detail(format!("{count} steps, tune {:04x}", revision as u16))
    }

    fn reset(&mut self, _seed: u32) {
        let first_note = self.tune.steps.iter().find_map(|step| match *step {
            Step::Note { pitch, velocity } => Some((pitch, velocity)),
            _ => None,
        });
        let (pitch, velocity) = first_note.unwrap_or((440.0, 0.0));
        self.place = Place { pitch, velocity, ..Place::default() };
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        let ([pitch, gate, velocity], inlets) = (outputs.split(), [inputs.get(0, 0), inputs.get(1, 0)]);
        for frame in 0..inputs.frames() {
            let values = inlets.map(|inlet| inlet[frame]);
            let follows_gap = std::mem::take(&mut self.place.gap);
            let is_high = match self.grid {
                Some(grid) => self.follow_transport(grid, inputs, frame, values),
                None => self.follow_clock(values),
            };
            (pitch[frame], velocity[frame]) = (self.place.pitch, self.place.velocity);
            self.place.gate =
                self.place.sounding && !self.place.gap && (is_high || self.place.tied || follows_gap);
            gate[frame] = self.place.gate.into();
        }
    }

    fn has_sound_to_come(&self) -> Option<bool> {
        Some(!self.tune.loops && self.place.next <= self.tune.steps.len() as u64)
    }

    fn take_over(&mut self, old: &Self) {
        // A note that has ended must not start again because the next step has become a tie.
        let mut place = Place { sounding: old.place.gate || old.place.gap, ..old.place };
        place.fills_step |= old.place.tied;
        if self.grid.map(Grid::beats) != old.grid.map(Grid::beats) {
            // The old count of steps means nothing on the new grid, so it waits for the start of a step there.
            if let (Some(grid), Some(step)) = (old.grid, place.on_grid.take()) {
                place.old_step = Some(OldStep { grid, pulse: place.pulse, step });
            }
            place.pulse = Pulse::default();
        }
        if !self.tune.loops {
            place.next = 0;
        }
        place.tied = place.old_step.is_none() && self.tune.step(place.next) == Step::Tie;
        self.place = place;
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let clock = "takes a step when it rises, in place of the beat";
    let description = Spec::new("sequencer")
        .inlets([LENGTH, SWING])
        .outlets(OUTLETS)
        .describe("plays steps; its outlets suit the inlets of a `poly`")
        .explain(super::grid::STEP_HELP)
        .keys(Tune::keys())
        .key(Grid::key("the length of a step, such as 0.5 or \"1/3\"", 0.25))
        .key(Key::new("clock", KeyKind::Feed, clock).excludes("beats").excludes("length").excludes("swing"))
        .key(Key::new("reset", KeyKind::Feed, "makes the next step the first when it rises").needs("clock"));
    types.add(description, Sequencer::read);
}

impl Patch {
    /// A step sequencer on the transport. The signal is its pitch; see [`Signal::plays`] and [`Signal::outlet`].
    pub fn sequencer(&self, steps: impl Into<Steps>, step: Beats) -> Signal<'_> {
        add_checked(self, Sequencer::new(steps, step))
    }
}

impl Signal<'_> {
    /// A step sequencer that takes a step whenever this signal rises above zero.
    #[must_use]
    pub fn sequencer(self, steps: impl Into<Steps>) -> Self {
        add_checked(self.patch(), Sequencer::clocked(steps)).also("clock", self)
    }

    /// Lets this sequencer play an instrument, in place of any that did, and returns the instrument's sound.
    pub fn plays(self, poly: impl crate::ToHandle<Poly>) -> Self {
        let poly = poly.handle();
        OUTLETS.iter().fold(self.patch().signal(poly), |poly, port| poly.with(port, self.outlet(port)))
    }
}

impl Portable for Sequencer {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        self.tune.pack(out)?;
        self.grid.pack(out)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        Some(Self { tune: Tune::unpack(input)?, grid: Portable::unpack(input)?, place: Place::default() })
    }
}
