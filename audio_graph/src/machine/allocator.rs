//! Decides which lane plays which note.

use crate::Voicing;
use crate::lanes::GROUP;

/// A stolen voice fades out in this many seconds, in its own lane, while the new note starts in a spare one.
const STEAL_TIME: f32 = 0.005;
const SPARE_LANE_LIMIT: usize = 64;

/// A note that ends on the sample at which it starts, as when a key is tapped within one frame of the game, would
/// not be heard. It lasts this many seconds instead.
const TAP_TIME: f32 = 0.04;

/// The most keys that a mono instrument remembers as held.
const HELD_LIMIT: usize = 128;

/// MIDI's sixteen, the game's and the gate signal's.
const CHANNELS: usize = 18;
const KEYS: usize = 128;

/// Tells notes apart, so that the right one is released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct NoteId {
    /// A MIDI channel, or one of the two below.
    pub channel: u8,
    pub number: u8,
}

impl NoteId {
    /// The channel of the notes that the game plays.
    pub const GAME: u8 = 16;
    /// The channel of the notes that a gate signal plays.
    pub const SIGNAL: u8 = 17;
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum NoteEvent {
    On {
        id: NoteId,
        pitch: f32,
        velocity: f32,
    },
    /// Ends this many of the notes on a key, the oldest first.
    Off {
        id: NoteId,
        notes: u32,
    },
    Bend {
        channel: u8,
        ratio: f32,
    },
    Sustain {
        channel: u8,
        down: bool,
    },
    /// Releases the notes of one channel or of all, sustained or not.
    ReleaseAll(Option<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    // In the order in which they are given up.
    Free,
    Stolen,
    Released,
    Sustained,
    Held,
}

#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub status: Status,
    id: NoteId,
    pitch: f32,
    /// Counts the notes, and so orders them by age.
    serial: u64,
    pub started: u64,
    /// For a note of no length: when its gate falls.
    release_at: u64,
    /// For how many frames it has been silent with its gate low.
    pub quiet: u64,
    /// How many of those frames were a rest, with sound still to come.
    pub rested: u64,
}

/// The numbers that a group's voices read, by lane.
#[derive(Clone, Default)]
pub(super) struct Group {
    /// Pitch, gate, velocity, and the bits of the seed.
    pub note: [[f32; GROUP]; 4],
    /// 1 for a voice, 0 for a free lane, and on its way there for a stolen voice.
    pub level: [f32; GROUP],
    pub fall: [f32; GROUP],
    /// The greatest magnitude since the last block ended. It is kept only for voices whose gate is low.
    pub peak: [f32; GROUP],
    pub live: u16,
}

impl Group {
    /// Nobody has watched the voice so far, so this block cannot count as silent.
    fn lower_gate(&mut self, at: usize) {
        if std::mem::take(&mut self.note[1][at]) != 0.0 {
            self.peak[at] = f32::MAX;
        }
    }
}

pub(super) struct Allocator {
    voicing: Voicing,
    pub lanes: Vec<Lane>,
    pub groups: Vec<Group>,
    /// For a mono instrument: the keys that are down, oldest first.
    held: Vec<(NoteId, f32, f32)>,
    /// By channel and key: how many notes wait for their note-off, those whose voice was stolen included.
    notes_down: Vec<[u32; KEYS]>,
    bends: [f32; CHANNELS],
    /// A bit for each channel.
    pedals: u32,
    notes_started: u64,
    fall: f32,
    tap_frames: u64,
    /// The frame at which the gate of a note of no length is next due to fall.
    pub next_release: u64,
    /// Whether the instrument's `gate` inlet was high at the last sample.
    pub gate_was_high: bool,
}

/// An instrument's voices, and the spare lanes in which notes start while stolen ones fade.
pub(crate) fn lane_count(voicing: Voicing) -> usize {
    voicing.voices() + voicing.voices().clamp(3, SPARE_LANE_LIMIT)
}

impl Allocator {
    /// In bytes.
    pub fn memory(lanes: usize) -> usize {
        lanes * size_of::<Lane>()
            + lanes.div_ceil(GROUP) * size_of::<Group>()
            + CHANNELS * size_of::<[u32; KEYS]>()
    }

    pub fn new(voicing: Voicing, rate: u32) -> Self {
        let id = NoteId { channel: 0, number: 0 };
        let free = Lane {
            status: Status::Free,
            id,
            pitch: 440.0,
            serial: 0,
            started: 0,
            release_at: 0,
            quiet: 0,
            rested: 0,
        };
        // Free lanes are computed along with the others, so they get a harmless pitch.
        let group = Group { note: [440.0, 0.0, 0.0, 0.0].map(|value| [value; GROUP]), ..Group::default() };
        let count = lane_count(voicing);
        Self {
            voicing,
            lanes: vec![free; count],
            groups: vec![group; count.div_ceil(GROUP)],
            held: Vec::with_capacity(HELD_LIMIT),
            notes_down: vec![[0; KEYS]; CHANNELS],
            bends: [1.0; CHANNELS],
            pedals: 0,
            notes_started: 0,
            fall: 1.0 / (STEAL_TIME * rate as f32),
            tap_frames: (TAP_TIME * rate as f32).round() as u64,
            next_release: u64::MAX,
            gate_was_high: false,
        }
    }

    /// Returns the lane in which a note has started, and its seed. That lane's state must be cleared.
    pub fn play(&mut self, event: NoteEvent, now: u64) -> Option<(usize, u32)> {
        let is_mono = !matches!(self.voicing, Voicing::Poly(_));
        match event {
            NoteEvent::On { id, pitch, velocity } => {
                let down = self.notes_down(id);
                *down = down.saturating_add(1);
                if is_mono {
                    self.held.retain(|key| key.0 != id);
                    self.held.drain(..usize::from(self.held.len() == HELD_LIMIT));
                    self.held.push((id, pitch, velocity));
                } else if self.pedals & 1 << id.channel != 0 {
                    // As on a piano, a key has one string: the new note takes over from any that still sounds.
                    for lane in 0..self.lanes.len() {
                        if self.lanes[lane].status > Status::Stolen && self.lanes[lane].id == id {
                            self.steal(lane);
                        }
                    }
                }
                return self.start(id, pitch, velocity, now);
            }
            NoteEvent::Off { id, notes } => {
                let down = self.notes_down(id);
                *down = down.saturating_sub(notes);
                let left = *down as usize;
                self.keep_newest(id, left.max(1), now);
                if left > 0 {
                    return None;
                }
                let was_sounding = self.held.last().is_some_and(|key| key.0 == id);
                self.held.retain(|key| key.0 != id);
                if let Some(&(id, pitch, velocity)) = self.held.last().filter(|_| was_sounding) {
                    return self.start(id, pitch, velocity, now);
                }
                let next =
                    if self.pedals & 1 << id.channel != 0 { Status::Sustained } else { Status::Released };
                self.let_go(next, now, |lane| lane.status == Status::Held && lane.id == id);
            }
            NoteEvent::Bend { channel, ratio } => {
                self.bends[usize::from(channel)] = ratio;
                (0..self.lanes.len()).for_each(|lane| self.tune(lane));
            }
            NoteEvent::Sustain { channel, down: true } => self.pedals |= 1 << channel,
            NoteEvent::Sustain { channel, down: false } => {
                self.pedals &= !(1 << channel);
                self.let_go(Status::Released, now, |lane| {
                    lane.status == Status::Sustained && lane.id.channel == channel
                });
            }
            NoteEvent::ReleaseAll(channel) => {
                let is_meant = |id: NoteId| channel.is_none_or(|channel| channel == id.channel);
                self.held.retain(|key| !is_meant(key.0));
                match channel {
                    Some(channel) => self.notes_down[usize::from(channel)].fill(0),
                    None => self.notes_down.fill([0; KEYS]),
                }
                self.pedals &= channel.map_or(0, |channel| !(1 << channel));
                self.let_go(Status::Released, now, |lane| {
                    lane.status > Status::Released && is_meant(lane.id)
                });
            }
        }
        None
    }

    /// Lowers the gates of the notes of no length whose time is up.
    pub fn finish_releases(&mut self, now: u64) {
        self.next_release = u64::MAX;
        self.let_go(Status::Released, now, |lane| lane.status == Status::Released);
    }

    pub fn free(&mut self, lane: usize) {
        self.lanes[lane].status = Status::Free;
        let group = &mut self.groups[lane / GROUP];
        (group.level[lane % GROUP], group.live) = (0.0, group.live & !(1 << (lane % GROUP)));
    }

    fn notes_down(&mut self, id: NoteId) -> &mut u32 {
        &mut self.notes_down[usize::from(id.channel)][usize::from(id.number)]
    }

    /// Releases all but the newest of the voices that a key holds. The pedal keeps none, as the key still sounds.
    fn keep_newest(&mut self, id: NoteId, kept: usize, now: u64) {
        let is_held = |lane: &&Lane| lane.status == Status::Held && lane.id == id;
        for _ in kept..self.lanes.iter().filter(is_held).count() {
            let oldest = self.lanes.iter().filter(is_held).map(|lane| lane.serial).min();
            self.let_go(Status::Released, now, |lane| Some(lane.serial) == oldest);
        }
    }

    fn let_go(&mut self, next: Status, now: u64, which: impl Fn(&Lane) -> bool) {
        for (index, lane) in self.lanes.iter_mut().enumerate().filter(|(_, lane)| which(lane)) {
            lane.status = next;
            match next {
                Status::Released if lane.started == now || lane.release_at > now => {
                    lane.release_at = lane.started + self.tap_frames;
                    self.next_release = self.next_release.min(lane.release_at);
                }
                Status::Released => self.groups[index / GROUP].lower_gate(index % GROUP),
                _ => {}
            }
        }
    }

    fn start(&mut self, id: NoteId, pitch: f32, velocity: f32, now: u64) -> Option<(usize, u32)> {
        let is_sounding = |lane: &&Lane| lane.status > Status::Stolen;
        if self.lanes.iter().filter(is_sounding).count() == self.voicing.voices() {
            let oldest = self.first_to_go(Status::Released)?;
            if self.voicing == Voicing::Legato && self.lanes[oldest].status > Status::Released {
                self.lanes[oldest] = Lane { status: Status::Held, id, pitch, ..self.lanes[oldest] };
                self.tune(oldest);
                return None;
            }
            self.steal(oldest);
        }

        // The lowest free lane keeps the voices in few groups.
        let lane = self
            .lanes
            .iter()
            .position(|lane| lane.status == Status::Free)
            .or(self.first_to_go(Status::Stolen))?;
        self.notes_started += 1;
        self.lanes[lane] = Lane {
            status: Status::Held,
            id,
            pitch,
            serial: self.notes_started,
            started: now,
            release_at: 0,
            quiet: 0,
            rested: 0,
        };
        let seed = (self.notes_started.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        let (group, at) = (&mut self.groups[lane / GROUP], lane % GROUP);
        (group.note[1][at], group.note[2][at], group.note[3][at]) = (1.0, velocity, f32::from_bits(seed));
        (group.level[at], group.fall[at], group.peak[at]) = (1.0, 0.0, 0.0);
        group.live |= 1 << at;
        self.tune(lane);
        Some((lane, seed))
    }

    fn steal(&mut self, lane: usize) {
        self.lanes[lane].status = Status::Stolen;
        self.groups[lane / GROUP].fall[lane % GROUP] = self.fall;
    }

    /// Of the lanes with at least this status, the oldest with the lowest.
    fn first_to_go(&self, least: Status) -> Option<usize> {
        let lanes = self.lanes.iter().enumerate().filter(|(_, lane)| lane.status >= least);
        lanes.min_by_key(|(_, lane)| (lane.status, lane.serial)).map(|(index, _)| index)
    }

    fn tune(&mut self, lane: usize) {
        let Lane { id, pitch, .. } = self.lanes[lane];
        self.groups[lane / GROUP].note[0][lane % GROUP] = pitch * self.bends[usize::from(id.channel)];
    }
}
