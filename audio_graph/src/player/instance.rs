//! One playing of a sound, from its wait to its end.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize};

use super::source::bounded;
use super::{Knob, Listener, Order, Pause, Placement, Room, Source};
use crate::CHANNEL_LIMIT;
use crate::handles::Key;
use crate::machine::{Dial, Inflow, Surroundings};
use crate::mixing::{self, device_weight};
use crate::program::BLOCK;
use crate::replica::{Packer, Portable, Unpacker};

/// What a [`Playback`](crate::Playback) is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayState {
    /// Its time has not come, or the engine has not seen it yet.
    Waiting,
    /// It is moving on, heard or not.
    Playing,
    /// It keeps its place.
    Paused,
    /// It ran out, was stopped, or had to make room for another. Nothing starts it again.
    Ended,
}

/// What the audio thread publishes about one sound.
#[derive(Default)]
pub(crate) struct Progress {
    state: AtomicU8,
    seconds: AtomicU64,
    /// The address of the clip that is playing.
    pub clip: AtomicUsize,
}

impl Progress {
    pub fn state(&self) -> PlayState {
        use PlayState::*;
        [Waiting, Playing, Paused, Ended][usize::from(self.state.load(Relaxed))]
    }

    pub fn seconds(&self) -> f64 {
        f64::from_bits(self.seconds.load(Relaxed))
    }
}

/// How a sound is to be played.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Terms {
    pub bus: Option<Key>,
    pub gain: f32,
    pub placement: Placement,
    pub priority: i32,
    pub at_most: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Waiting,
    Playing,
    /// Fading out for good.
    Leaving,
    Over,
}

pub(crate) struct Instance {
    pub id: u64,
    pub source: Source,
    pub terms: Terms,
    pub(super) phase: Phase,
    started: Option<u64>,
    /// The frames that it has played. Its gain and its life go by this, so that a pause holds a fade.
    clock: u64,
    /// The frame at which a pause stops it.
    runs_until: u64,
    /// It started with a position, and is mixed to mono.
    is_point: bool,
    /// In frames.
    fade_in: u64,
    /// By [`Pause`].
    pauses: [bool; 3],
    gain: Dial,
    /// At zero when it is paused.
    presence: Dial,
    /// Rises as it fades in, and falls as it leaves.
    life: Dial,
    sides: [Dial; 3],
    pub progress: Arc<Progress>,
}

/// Room that the sounds take turns to work in.
pub(super) struct Scratch {
    channels: Vec<f32>,
    levels: Vec<f32>,
    work: Vec<f32>,
}

impl Scratch {
    pub fn new() -> Self {
        Self { channels: vec![0.0; CHANNEL_LIMIT * BLOCK], levels: vec![0.0; BLOCK], work: vec![0.0; BLOCK] }
    }
}

impl Instance {
    pub fn new(source: Source, terms: Terms, fade_in: u64) -> Box<Self> {
        let instance = Box::new(Self {
            id: 0,
            source,
            terms,
            phase: Phase::Waiting,
            started: None,
            clock: 0,
            runs_until: u64::MAX,
            is_point: false,
            fade_in,
            pauses: [false; 3],
            gain: Dial::at(bounded(terms.gain)),
            presence: Dial::at(1.0),
            life: Dial::at(0.0),
            sides: [Dial::at(1.0); 3],
            progress: Arc::default(),
        });
        instance.publish();
        instance
    }

    pub(super) fn start(&mut self, now: u64, listener: &Listener) {
        (self.phase, self.started, self.is_point) =
            (Phase::Playing, Some(now), self.terms.placement.at.is_some());
        self.life.glide(0, 1.0, self.fade_in);
        self.place(now, 0, listener);
    }

    pub(super) fn obey(&mut self, order: Order, now: u64, room: &Room) {
        // What has made no sound yet has no click to hide.
        let is_fresh = self.clock == 0;
        let (glide, declick) = if is_fresh { (0, 0) } else { (room.glide, room.declick) };
        match order {
            Order::Turn { knob, value, frames } => match (knob, frames.unwrap_or(glide)) {
                (Knob::Gain, frames) => self.gain.glide(self.clock, bounded(value), frames),
                (Knob::Speed, frames) => self.source.set_speed(value, frames),
                (Knob::Param(param), frames) => self.source.set(param, value, frames),
            },
            Order::Loop(looping) => self.source.set_looping(looping),
            Order::Route(bus) => self.terms.bus = bus,
            Order::Pan(pan) => {
                self.terms.placement = Placement { pan, at: None, ..self.terms.placement };
                self.place(now, glide, &room.listener);
            }
            Order::MoveTo(position) => {
                self.terms.placement.at = Some(position);
                self.place(now, glide, &room.listener);
            }
            Order::Pause { by, paused } => {
                let was_paused = self.is_paused();
                self.pauses[by as usize] = paused;
                if self.is_paused() != was_paused {
                    self.presence.glide(now, f32::from(was_paused), declick);
                    // Sounds that are paused together stay together, even one that has only just started.
                    let run_on = if by == Pause::Own { declick } else { room.declick };
                    self.runs_until = if was_paused { u64::MAX } else { now + run_on };
                }
            }
            Order::Stop { frames } => {
                let frames = frames.max(declick);
                if self.started.is_none() || self.is_paused() && self.presence.left(now) == 0 || frames == 0 {
                    self.phase = Phase::Over;
                } else if self.phase == Phase::Playing
                    || (self.phase == Phase::Leaving && frames < self.life.left(self.clock))
                {
                    self.phase = Phase::Leaving;
                    self.life.glide(self.clock, 0.0, frames);
                }
            }
        }
    }

    pub(super) fn place(&mut self, now: u64, frames: u64, listener: &Listener) {
        for (dial, side) in self.sides.iter_mut().zip(self.terms.placement.sides(listener)) {
            if dial.resting(now) != Some(side) {
                dial.glide(now, side, frames);
            }
        }
    }

    /// Whether it takes one of the places, which one that is all but gone does not.
    pub(super) fn counts(&self, declick: u64) -> bool {
        self.phase == Phase::Playing || (self.phase == Phase::Leaving && self.life.left(self.clock) > declick)
    }

    /// The least is the first to make room.
    pub(super) fn importance(&self) -> impl Ord + use<> {
        let is_in_range = self.sides.iter().any(|side| side.value(u64::MAX) != 0.0);
        (
            self.phase == Phase::Playing,
            self.terms.priority,
            is_in_range,
            self.source.is_lasting(),
            self.started,
            self.id,
        )
    }

    /// With no inflow, it only keeps its place.
    pub(super) fn run(
        &mut self,
        frames: usize,
        inflow: Option<&mut Inflow>,
        scratch: &mut Scratch,
        cx: &mut Surroundings<'_>,
    ) {
        let now = cx.moment.frame;
        let moving = match self.phase {
            Phase::Waiting | Phase::Over => return,
            Phase::Playing => frames as u64,
            Phase::Leaving => self.life.left(self.clock).min(frames as u64),
        };
        let moving = moving.min(self.runs_until.saturating_sub(now));
        if moving > 0 {
            let is_muted = self.gain.resting(self.clock) == Some(0.0)
                || self.sides.iter().all(|side| side.resting(now) == Some(0.0));
            let inflow = inflow.filter(|_| !is_muted);
            self.source.play(
                &mut scratch.channels,
                &mut scratch.work[..moving as usize],
                inflow.is_some(),
                cx,
            );
            if let Some(inflow) = inflow {
                self.mix(now, moving as usize, inflow, scratch);
            }
            self.clock += moving;
        } else {
            self.source.wait();
        }
        if (self.phase == Phase::Leaving && self.life.left(self.clock) == 0) || self.source.is_over() {
            self.phase = Phase::Over;
        }
    }

    fn mix(&self, now: u64, frames: usize, inflow: &mut Inflow, scratch: &mut Scratch) {
        let (levels, work) = (&mut scratch.levels[..frames], &mut scratch.work[..frames]);
        let (sources, targets) = (self.source.channels, inflow.channels());
        for (to, out) in inflow.open().enumerate() {
            // Both ways multiply in one order, so the bits do not depend on where a run ends.
            let dials = [
                (&self.gain, self.clock),
                (&self.life, self.clock),
                (&self.presence, now),
                (&self.sides[to.min(2)], now),
            ];
            let steady = dials.iter().try_fold(1.0, |level, &(dial, time)| Some(level * dial.resting(time)?));
            if steady.is_none() {
                levels.fill(1.0);
                for (dial, time) in dials {
                    dial.fill(time, work);
                    levels.iter_mut().zip(&*work).for_each(|(level, factor)| *level *= factor);
                }
            }
            for (from, samples) in scratch.channels.chunks_exact(BLOCK).take(sources).enumerate() {
                let weight = match self.is_point {
                    true => mixing::weight(from, sources, 0, 1) * device_weight(0, 1, to, targets),
                    false => device_weight(from, sources, to, targets),
                };
                let pairs = out.iter_mut().zip(samples);
                match steady {
                    _ if weight == 0.0 => {}
                    Some(level) => {
                        pairs.take(frames).for_each(|(out, sample)| *out += level * weight * sample)
                    }
                    None => {
                        pairs.zip(&*levels).for_each(|((out, sample), level)| *out += level * weight * sample)
                    }
                }
            }
        }
    }

    pub(super) fn publish(&self) {
        let state = match self.phase {
            Phase::Waiting => PlayState::Waiting,
            Phase::Over => PlayState::Ended,
            _ if self.is_paused() => PlayState::Paused,
            _ => PlayState::Playing,
        };
        let (seconds, clip) = self.source.place();
        self.progress.seconds.store(seconds.to_bits(), Relaxed);
        self.progress.clip.store(clip, Relaxed);
        self.progress.state.store(state as u8, Relaxed);
    }

    fn is_paused(&self) -> bool {
        self.pauses.contains(&true)
    }
}

/// For a sound whose engine is dropped, or that was never sent.
impl Drop for Instance {
    fn drop(&mut self) {
        self.progress.state.store(PlayState::Ended as u8, Relaxed);
    }
}

impl Portable for Instance {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        self.source.pack(out)?;
        out.put(&(self.terms, self.fade_in))
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        Some(*Self::new(Source::unpack(input)?, input.take()?, input.take()?))
    }
}
