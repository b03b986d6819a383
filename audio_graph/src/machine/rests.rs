//! Tells a rest from the end of a sound, so that a silent voice is kept while it has more to play.
//!
//! Some nodes know that they have sound to come: a sample that has not run out, an envelope that is still falling.
//! That knowledge is followed along the edges to the output, unless a gain that has closed is in the way.

use patchlight_graph::{Read, Step};

use super::{Health, Machine};
use crate::dsp::{EnvelopeWords, Rest, Role};
use crate::lanes::GROUP;
use crate::program::BLOCK;
use crate::unit::{NOTE_GATE, Unit};

/// In seconds, beyond the stated lengths of its nodes. A longer silence is an end whatever they say, since a sample
/// at speed 0 would have more to play for ever.
const REST_LIMIT: f32 = 60.0;

/// What is known about the future of a signal. Only `Coming` keeps a voice, so a wrong `Over` cannot cut one that
/// is heard.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Prospect {
    /// It rests at exactly zero, as a parameter that turns a layer off does.
    Zero,
    Over,
    Unknown,
    Coming,
}

/// One voice, or the patch outside.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub lane: usize,
    /// The frames since it started.
    pub age: u64,
    pub is_released: bool,
}

impl Machine {
    /// The frame from which a patch's silence counts towards its end: the later of `quiet_since` and the last `now`
    /// at which it was only in a rest.
    pub fn silent_since(&mut self, quiet_since: u64, now: u64) -> u64 {
        let (quiet, subject) =
            (now.saturating_sub(quiet_since), Subject { lane: 0, age: now, is_released: false });
        if quiet >= BLOCK as u64 && self.is_in_rest(subject, quiet, now) {
            self.last_rest = now;
        }
        quiet_since.max(self.last_rest)
    }

    /// Whether sound is to come after a silence of `quiet` frames so far.
    pub(super) fn is_in_rest(&mut self, subject: Subject, quiet: u64, now: u64) -> bool {
        let length = Some(self.program.length).filter(|length| length.is_finite()).unwrap_or(0.0);
        if quiet > self.program.frames(REST_LIMIT).saturating_add(length as u64) {
            return false;
        }
        let program = self.program.clone();
        let plan = &program.blueprint.plan;
        self.prospects.fill(Prospect::Over);
        // A loop reads steps that come later, and gets their prospects in a second pass.
        for _ in 0..1 + usize::from(program.tasks.iter().any(|task| task.stride != u32::MAX)) {
            for step in plan.steps() {
                self.prospects[step.index()] = match self.knows_of_more(step, subject, quiet, now) {
                    true => Prospect::Coming,
                    false => self.prospect_from_inputs(step, subject),
                };
            }
        }
        plan.roots().next().is_some_and(|output| self.prospects[output.index()] == Prospect::Coming)
    }

    fn knows_of_more(&mut self, step: Step<'_>, subject: Subject, quiet: u64, now: u64) -> bool {
        let part = self.program.steps[step.index()].part.map(|part| part as usize);
        match (&self.program.blueprint.units[step.index()], part) {
            _ if self.health[step.index()] == Health::Panicked => false,
            (Unit::Poly(_), Some(poly)) => self.instruments[poly].has_voice_in_rest(quiet, now),
            (Unit::Dsp(dsp), object) => {
                let length = dsp.spec.length * f64::from(self.program.rate);
                object
                    .and_then(|object| self.objects.all[object][subject.lane].has_sound_to_come())
                    .unwrap_or(length.is_finite() && length > subject.age as f64)
            }
            _ => false,
        }
    }

    fn prospect_from_inputs(&self, step: Step<'_>, subject: Subject) -> Prospect {
        let units = &self.program.blueprint.units;
        let of_read = |read: Read<'_>| {
            let (source, output) = (read.value().step().index(), read.value().output());
            let is_gate = matches!(units[source], Unit::Note) && output == NOTE_GATE;
            if is_gate && subject.is_released { Prospect::Over } else { self.prospects[source] }
        };
        let unit = &units[step.index()];
        if matches!(unit, Unit::Number(_) | Unit::Param(_) | Unit::Import) && self.rests_at_zero(step) {
            return Prospect::Zero;
        }
        // Most nodes can turn a zero into something else, as `range` does.
        let keeps_zero = matches!(unit, Unit::Dsp(dsp) if matches!(dsp.spec.rest, Rest::AfterTail(_)));
        let of_inlet = |inlet: usize| match step.reads_at(inlet).map(of_read).max() {
            Some(Prospect::Zero) if !keeps_zero => Some(Prospect::Unknown),
            prospect => prospect,
        };
        if let Unit::Dsp(dsp) = unit {
            if let Some(words) = dsp.spec.envelope {
                return self.prospect_of_envelope(step, words, of_inlet(0), subject.lane);
            }
            if dsp.spec.is_product {
                let [a, b] = [0, 1].map(|inlet| of_inlet(inlet).unwrap_or(Prospect::Unknown));
                return if a.min(b) <= Prospect::Over { a.min(b) } else { a.max(b) };
            }
        }
        // A node that works on sound follows that sound. A source may sound by itself, or be struck by an input.
        let sound_inlets = unit.inlets().iter().enumerate().filter(|(_, inlet)| inlet.role == Role::Sound);
        let of_sound = sound_inlets.filter_map(|(inlet, _)| of_inlet(inlet)).max();
        of_sound.unwrap_or_else(|| step.reads().map(of_read).fold(Prospect::Unknown, Prospect::max))
    }

    fn rests_at_zero(&self, step: Step<'_>) -> bool {
        let mut wires = self
            .program
            .operands(&self.program.steps[step.index()].outputs)
            .iter()
            .map(|out| out.wire as usize);
        wires.all(|wire| self.steady[wire] && self.arena[wire].0[0] == 0.0)
    }

    /// An envelope with no `gate` runs once. One that a clock opens again and again promises nothing.
    fn prospect_of_envelope(
        &self,
        step: Step<'_>,
        words: EnvelopeWords,
        gate: Option<Prospect>,
        lane: usize,
    ) -> Prospect {
        let state: &[f32] = bytemuck::cast_slice(&self.state);
        let first = lane / GROUP * self.program.words + self.program.steps[step.index()].state.0 as usize;
        let is_above_zero = |word: usize| state[(first + word) * self.program.stride() + lane % GROUP] > 0.0;
        match gate.unwrap_or(Prospect::Over) {
            Prospect::Over if !is_above_zero(words.level) => Prospect::Over,
            Prospect::Over if is_above_zero(words.left) => Prospect::Coming,
            gate => gate.max(Prospect::Unknown),
        }
    }
}
