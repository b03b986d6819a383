//! Works out how much memory a patch will take once it plays, so that too much is refused before any is allocated.
//!
//! Bytes are counted in 64 bits, since a patch may ask for more than a browser can address.

use foldhash::HashSet;
use patchlight_graph::Step;

use super::blueprint::misplaced;
use super::latches::Response;
use super::wait::Wait;
use super::{Blueprint, buffer_size};
use crate::dsp::Prototype;
use crate::lanes::GROUP;
use crate::machine::{lane_count, memory_of_lanes, memory_of_object};
use crate::unit::{Code, Unit};
use crate::{Patch, Result, Setup};

const NUMBER: u64 = size_of::<f32>() as u64;

/// Where a blueprint runs: once, or in each lane of an instrument.
#[derive(Clone, Copy)]
struct Scope {
    rate: u32,
    in_voice: bool,
    lanes: usize,
}

impl Blueprint {
    /// Refuses the patch if this many `playings` of it at once would take too much. The error is at its largest node.
    pub fn check_memory(&self, rate: u32, playings: usize) -> Result<()> {
        let scope = Scope { rate, in_voice: false, lanes: 1 };
        let (playing, streams) =
            (self.memory(scope).saturating_mul(playings as u64), self.streams_in_voices());
        let loaded = streams.iter().map(|stream| stream.1).fold(0, u64::saturating_add);
        let total = playing.saturating_add(loaded);
        if total <= Patch::MEMORY_LIMIT as u64 {
            return Ok(());
        }
        let stream = streams.into_iter().max_by_key(|stream| stream.1).filter(|_| loaded > playing);
        let Some((step, bytes)) = stream.or_else(|| self.largest(scope)) else { return Ok(()) };
        let mut complaint = format!("takes {} of memory", in_units(bytes));
        if stream.is_some() {
            complaint += ", since a voice cannot stream a sound and loads it whole";
        } else if let Unit::Poly(instrument) = &self.units[step.index()] {
            let scope = Scope { rate, in_voice: true, lanes: lane_count(instrument.voicing) };
            if let Some((inner, bytes)) = self.voices[&step.index()].largest(scope) {
                let (voices, each) = (instrument.voicing.voices(), in_units(bytes / scope.lanes as u64));
                complaint += &format!(" for {voices} voices, with {each} in each for {}", inner.node());
            }
        }
        let whole =
            if playings == 1 { "the patch".into() } else { format!("{playings} playings of the patch") };
        let (total, limit) = (in_units(total), in_units(Patch::MEMORY_LIMIT as u64));
        Err(misplaced(step, &format!("{complaint}; {whole} would need {total}, and the limit is {limit}")))
    }

    /// Each streamed sound that a voice has to load: a node that plays it, and its bytes. All playings share these.
    fn streams_in_voices(&self) -> Vec<(Step<'_>, u64)> {
        let (mut streams, mut seen) = (Vec::new(), HashSet::default());
        let mut voices = Vec::from_iter(&self.voices);
        voices.sort_by_key(|(step, _)| **step);
        for (_, voice) in voices {
            for (step, unit) in voice.plan.steps().zip(&voice.units) {
                if let Unit::Dsp(dsp) = unit
                    && let Some(stream) = dsp.spec.stream
                    && seen.insert(stream.address)
                {
                    streams.push((step, stream.bytes as u64));
                }
            }
        }
        streams
    }

    fn largest(&self, scope: Scope) -> Option<(Step<'_>, u64)> {
        self.plan.steps().rev().map(|step| (step, self.memory_of(step, scope))).max_by_key(|entry| entry.1)
    }

    /// The buffers, which all lanes share, and all that the steps own.
    fn memory(&self, scope: Scope) -> u64 {
        let slots: u64 = self.plan.slots().iter().map(|class| class.0).sum();
        let histories = self.plan.histories().map(|value| value.class().0).sum::<u64>();
        let numbers =
            (slots + histories) * buffer_size(scope.in_voice) as u64 + histories * scope.lanes as u64;
        self.plan.steps().map(|step| self.memory_of(step, scope)).fold(numbers * NUMBER, u64::saturating_add)
    }

    #[inline]
    fn memory_of(&self, step: Step<'_>, scope: Scope) -> u64 {
        let owns_nothing = match &self.units[step.index()] {
            Unit::Dsp(dsp) => matches!(dsp.code, Code::Lanes { words: 0, .. }),
            unit => !matches!(unit, Unit::Poly(_)),
        };
        if owns_nothing && !self.plan.has_latency() && !self.latches().has_twin(step) {
            return 0;
        }
        self.count_memory_of(step, scope)
    }

    fn count_memory_of(&self, step: Step<'_>, scope: Scope) -> u64 {
        let channels = step.outputs().next().map_or(1, |value| value.class().0 as usize);
        let objects = |prototype: &dyn Prototype, channels: usize| {
            let setup = Setup::new(scope.rate, channels, scope.in_voice);
            (memory_of_object(prototype, &setup) as u64).saturating_mul(scope.lanes as u64)
        };
        let own = match &self.units[step.index()] {
            Unit::Dsp(dsp) => match &dsp.code {
                Code::Lanes { words, .. } => {
                    let lanes = if scope.in_voice { scope.lanes.next_multiple_of(GROUP) } else { 1 };
                    (words * channels) as u64 * lanes as u64 * NUMBER
                }
                Code::Slices(prototype) => objects(&**prototype, channels),
            },
            Unit::Poly(instrument) => {
                let lanes = lane_count(instrument.voicing);
                let voice = self.voices[&step.index()].memory(Scope { in_voice: true, lanes, ..scope });
                voice.saturating_add(memory_of_lanes(lanes, channels) as u64)
            }
            _ => 0,
        };
        let (latches, buffer) = (self.latches(), buffer_size(scope.in_voice) as u64 * NUMBER);
        // An early input is held back in a line, which writes to buffers of its own.
        let lines = step.reads().filter(|&read| self.wait(step, read) > 0).map(|read| {
            let channels = read.value().class().0 as usize;
            let line =
                objects(&Wait::new(read.wait(), false), channels).saturating_add(channels as u64 * buffer);
            let has_target = latches.of_input(self, step.index(), read.input()) == Response::Both;
            line.saturating_mul(1 + u64::from(has_target))
        });
        let instance = lines.fold(own, u64::saturating_add);
        match latches.has_twin(step) {
            true => {
                instance.saturating_mul(2).saturating_add((step.outputs().len() * channels) as u64 * buffer)
            }
            false => instance,
        }
    }
}

/// A size for a message.
pub(crate) fn in_units(bytes: u64) -> String {
    let (unit, shift) =
        [("GiB", 30), ("MiB", 20)].into_iter().find(|unit| bytes >> unit.1 > 0).unwrap_or(("KiB", 10));
    format!("{} {unit}", (bytes as f64 / f64::from(1 << shift) * 100.0).ceil() / 100.0)
}
