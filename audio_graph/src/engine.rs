//! The audio thread's side.

mod change;
mod link;
mod schedule;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use web_time::Instant;

use self::change::Changer;
pub(crate) use self::change::{CHANGE_LIMIT, Change, Stage};
use self::link::Link;
pub(crate) use self::link::{GameEnds, Litter};
use self::schedule::{Entry, Schedule};
use crate::command::{Action, Cue, QUEUE_SIZE};
use crate::dsp::Moment;
use crate::handles::Key;
use crate::heard::Heard;
use crate::lanes::Isa;
use crate::machine::{Dial, Machine, Samples, Surroundings};
use crate::mixing::device_weight;
use crate::player::Player;
use crate::program::{BLOCK, Carry, Program};
use crate::tap::Ring;
use crate::{Ticket, Transport, When};

/// Makes the samples of an [`Audio`](crate::Audio) that has no device: for a file, a test, or a callback of your own.
///
/// [`Engine::fill`] never allocates, frees or locks, nor waits [in real time](Engine::set_real_time), and its output does not depend on how many frames are
/// asked for at a time.
pub struct Engine {
    machine: Machine,
    player: Player,
    pub(crate) link: Link,
    schedule: Schedule,
    changer: Changer,
    pub(crate) taps: Vec<Arc<Ring>>,
    transport: Transport,
    /// The game's and the player's.
    volumes: [Dial; 2],
    now: u64,
    channels: usize,
    isa: Isa,
    real_time: bool,
}

impl Engine {
    pub(crate) fn new(program: &Arc<Program>) -> (Self, GameEnds) {
        let (machine, (link, ends)) = (Machine::new(program, &Carry::default()), Link::new());
        let engine = Self {
            transport: Transport::new(machine.program().rate),
            channels: machine.program().output.len(),
            player: Player::new(machine.program().rate, QUEUE_SIZE),
            machine,
            link,
            schedule: Schedule::new(),
            changer: Changer::default(),
            taps: Vec::new(),
            volumes: [Dial::at(1.0); 2],
            now: 0,
            isa: Isa::detect(),
            real_time: false,
        };
        (engine, ends)
    }

    /// Gives an engine that has not run yet new queues, in place of those whose other ends are gone.
    pub(crate) fn connect(&mut self) -> GameEnds {
        let (link, ends) = Link::new();
        self.link = link;
        ends
    }

    pub(crate) fn program(&self) -> &Arc<Program> {
        self.machine.program()
    }

    /// Samples a second.
    pub fn rate(&self) -> u32 {
        self.machine.program().rate
    }

    /// How many frames it has made.
    pub fn frame(&self) -> u64 {
        self.now
    }

    /// Samples in each frame. At first, as many as the patch's output has.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Mixes the patch's output up or down to this many channels from now on.
    pub fn set_channels(&mut self, channels: usize) {
        self.channels = channels.max(1);
    }

    /// Says whether a device is waiting for the samples. Turn it on in a callback of your own.
    ///
    /// While it is off, as at first, the engine waits for streamed sounds to be decoded, so that every run gives the
    /// same samples. While it is on, a stream that is late is silent and reported.
    pub fn set_real_time(&mut self, real_time: bool) {
        self.real_time = real_time;
    }

    /// Fills `samples` with the next frames, with the channels interleaved. A partial frame at the end is zeroed.
    pub fn fill(&mut self, mut samples: &mut [f32]) {
        samples.fill(0.0);
        self.receive();
        while samples.len() >= self.channels {
            let next_change = self.advance_changes();
            let next_entry = self.act_on_due_entries();
            let block_end = (self.now / BLOCK as u64 + 1) * BLOCK as u64;
            let frames = (block_end.min(next_change).min(next_entry) - self.now) as usize;
            let frames = frames.min(samples.len() / self.channels);
            let (chunk, rest) = samples.split_at_mut(frames * self.channels);
            self.run(frames, chunk);
            samples = rest;
            self.now += frames as u64;
        }
        self.settle_sounds();
        self.link.status.voices.store(self.machine.voices(), Ordering::Relaxed);
        self.link.status.frame.store(self.now, Ordering::Release);
    }

    /// The next `frames` frames, with the channels interleaved.
    pub fn render(&mut self, frames: usize) -> Vec<f32> {
        let mut samples = vec![0.0; frames * self.channels];
        self.fill(&mut samples);
        samples
    }

    /// Says that the next frame will be heard `wait` seconds after `now`, as the first of `span` seconds of sound.
    pub(crate) fn will_be_heard(&self, now: Instant, wait: f64, span: f64) {
        self.link.status.heard.set_time(self.now as f64 / f64::from(self.rate()), now, wait, span);
    }

    pub(crate) fn heard(&self) -> &Heard {
        &self.link.status.heard
    }

    /// Does what is due now, and lets no time pass.
    pub(crate) fn obey_at_rest(&mut self) {
        self.receive();
        self.advance_changes();
        self.act_on_due_entries();
        self.settle_sounds();
    }

    /// The frame until which something is known to be coming, and for how long after it silence proves nothing.
    pub(crate) fn outlook(&self) -> (f64, u64) {
        let program = self.machine.program();
        // What waits for a beat that is paused never comes.
        let horizon = Some(self.schedule.horizon())
            .filter(|&last| last < u64::MAX)
            .map_or(f64::INFINITY, |last| last as f64);
        let ends = self.player.outlook().map(|(id, seconds)| {
            self.schedule.frame_of(Ticket(id)).unwrap_or(self.now) as f64 + seconds * f64::from(program.rate)
        });
        (ends.fold(program.length.max(horizon), f64::max), program.tail)
    }

    /// The frame from which a silence that began at `quiet_since` has been no mere rest.
    pub(crate) fn silent_since(&mut self, quiet_since: u64) -> u64 {
        self.machine.silent_since(quiet_since, self.now)
    }

    fn run(&mut self, frames: usize, chunk: &mut [f32]) {
        let moment = Moment { frame: self.now, transport: self.transport, real_time: self.real_time };
        let surroundings = &mut Surroundings { moment, isa: self.isa, reporter: &mut self.link.reporter };
        self.player.run(frames, self.channels, &mut self.machine, surroundings);
        self.machine.run(frames, surroundings);
        for (number, channels) in self.machine.taps(self.now, frames) {
            // The follower of a browser's engine has none, since nobody could read them.
            if let Some(ring) = self.taps.get(number) {
                ring.write(self.now, frames, channels.map(|samples| move |frame| samples.get(frame)));
            }
        }

        interleave(self.machine.output(self.now, frames), chunk, self.channels);
        interleave(self.player.direct.signal(frames), chunk, self.channels);
        if let Some(ring) = self.link.status.mix.get() {
            let (chunk, count) = (&*chunk, self.channels);
            let channel = |channel| move |frame: usize| chunk[frame * count + channel];
            ring.write(self.now, frames, (0..count.min(crate::CHANNEL_LIMIT)).map(channel));
        }
        for volume in self.volumes.iter().filter(|volume| volume.resting(self.now) != Some(1.0)) {
            for (now, frame) in (self.now..).zip(chunk.chunks_exact_mut(self.channels)) {
                frame.iter_mut().for_each(|sample| *sample *= volume.value(now));
            }
        }
    }

    fn settle_sounds(&mut self) {
        let (Self { player, schedule, link, .. }, mut have_ended) = (self, false);
        player.settle(|instance| {
            have_ended = true;
            link.throw_back(instance);
        });
        if have_ended {
            let is_orphan =
                |entry: &Entry| entry.action.addressee(entry.ticket).is_some_and(|id| !player.has(id));
            schedule.remove_where(is_orphan, |entry| link.finish(entry));
        }
        link.status.sounds.store(player.sounding(), Ordering::Relaxed);
    }

    pub(crate) fn receive(&mut self) {
        while let Ok(mut command) = self.link.commands.pop() {
            if let Action::Play(instance) = command.action {
                self.player.admit(command.ticket.0, instance);
                command.action = Action::Cue(Cue::Start);
            }
            if command.action.addressee(command.ticket).is_some_and(|id| !self.player.has(id)) {
                command.when = When::Now;
            }
            self.schedule.add(command, self.now, &self.transport);
        }
    }

    /// Returns the frame of the next entry.
    fn act_on_due_entries(&mut self) -> u64 {
        while let Some(mut entry) = self.schedule.pop_due(self.now) {
            match &mut entry.action {
                Action::Cue(cue) => {
                    // What it names may come with an edit that is still waiting for the one before to finish.
                    let to_come = self.changer.edition + 1..=entry.edition;
                    let is_early = match cue {
                        Cue::Note(..) => {
                            to_come.contains(&self.link.status.newest_instrument.load(Ordering::Acquire))
                        }
                        Cue::Start => {
                            !to_come.is_empty()
                                && self
                                    .player
                                    .bus_of(entry.ticket.0)
                                    .is_some_and(|bus| !self.machine.has_bus(bus))
                        }
                        _ => false,
                    };
                    if is_early || !(self.cue(*cue, entry.ticket, entry.edition) || to_come.is_empty()) {
                        self.schedule.postpone(entry, self.changer.busy_until.max(self.now + 1));
                        continue;
                    }
                }
                Action::Score(score) => {
                    let start = *score.started.get_or_insert(self.now);
                    while let Some(&(_, cue)) =
                        score.cues.get(score.next).filter(|cue| cue.0 <= self.now - start)
                    {
                        self.cue(cue, entry.ticket, entry.edition);
                        score.next += 1;
                    }
                    if let Some(&(offset, _)) = score.cues.get(score.next) {
                        self.schedule.postpone(entry, start.saturating_add(offset));
                        continue;
                    }
                }
                Action::Parcel(parcel) => self.player.deliver(parcel),
                Action::Play(_) => {}
                Action::Cancel(ticket) => self.cancel(*ticket),
            }
            self.link.finish(entry);
        }
        self.schedule.next_frame()
    }

    fn cancel(&mut self, ticket: Ticket) {
        let Some(entry) = self.schedule.remove(ticket) else { return };
        if let Action::Score(score) = &entry.action
            && score.started.is_some()
        {
            for &cue in &score.silencers {
                self.cue(cue, entry.ticket, entry.edition);
            }
        }
        self.link.finish(entry);
    }

    /// Returns whether the patch has what the cue names.
    fn cue(&mut self, cue: Cue, ticket: Ticket, edition: u64) -> bool {
        let now = self.now;
        match cue {
            Cue::Note(poly, event) => return self.machine.play(poly, event, now),
            Cue::Set { param, value, frames } => {
                return self.machine.turn_dials(param, &mut |dial| {
                    dial.glide(now, value, frames);
                    dial.edition = edition;
                });
            }
            Cue::Tempo(tempo) => {
                self.transport.set_tempo(now, tempo);
                self.follow_transport(0.0);
                self.set_beat_length(self.machine.program().frames(crate::GLIDE.as_secs_f32()));
            }
            Cue::BeatsPerBar(beats) => self.transport.set_beats_per_bar(now, beats),
            Cue::Beat(beat) => {
                let jump = beat - self.transport.beat_at(now);
                self.transport.set_beat(now, beat);
                self.follow_transport(jump);
            }
            Cue::PauseBeat(paused) => {
                // A sound that is paused with it runs on while it fades.
                if paused {
                    self.transport.pause(now + self.player.room.declick)
                } else {
                    self.transport.resume(now)
                }
                self.follow_transport(0.0);
            }
            Cue::Start => self.player.start(ticket.0, now),
            Cue::Order(whom, order) => self.player.obey(whom, order, ticket.0, now),
            Cue::Listener(listener) => self.player.set_listener(listener, now),
            Cue::SoundLimit(limit) => self.player.set_limit(limit, now),
            // Before the first sample there is no click to hide.
            Cue::Volume(which, gain) => {
                self.volumes[which].glide(now, gain, if now == 0 { 0 } else { self.player.room.glide })
            }
        }
        true
    }

    fn set_beat_length(&mut self, glide: u64) {
        let (now, seconds) = (self.now, (60.0 / self.transport.tempo()) as f32);
        self.machine.turn_dials(Key::TEMPO, &mut |dial| dial.glide(now, seconds, glide));
    }

    fn follow_transport(&mut self, jump: f64) {
        self.link.status.heard.follow(self.now, &self.transport, jump != 0.0);
        self.schedule.follow(&self.transport, self.now, jump);
    }
}

/// Adds a signal to interleaved frames, mixed to their number of channels.
fn interleave<'a>(
    signal: impl ExactSizeIterator<Item = Samples<'a>> + Clone,
    chunk: &mut [f32],
    channels: usize,
) {
    let sources = signal.len();
    if let (1 | 2, 2, Some(Samples::Moving(left)), Some(Samples::Moving(right))) =
        (sources, channels, signal.clone().next(), signal.clone().last())
    {
        for ((frame, left), right) in chunk.as_chunks_mut::<2>().0.iter_mut().zip(left).zip(right) {
            *frame = [frame[0] + left, frame[1] + right];
        }
        return;
    }
    for (from, samples) in signal.enumerate() {
        for to in 0..channels {
            let (weight, frames) =
                (device_weight(from, sources, to, channels), chunk.chunks_exact_mut(channels));
            match samples {
                _ if weight == 0.0 => {}
                Samples::Steady(0.0) => {}
                Samples::Steady(sample) => frames.for_each(|frame| frame[to] += weight * sample),
                Samples::Moving(samples) => {
                    frames.zip(samples).for_each(|(frame, sample)| frame[to] += weight * sample)
                }
            }
        }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("frame", &self.now)
            .field("channels", &self.channels)
            .finish_non_exhaustive()
    }
}
