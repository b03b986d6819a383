//! Commands for the audio thread, from any thread.

mod outbox;

use std::fmt;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub(crate) use self::outbox::Outbox;
use crate::command::{Action, Cue, Status};
use crate::machine::{NoteEvent, NoteId};
use crate::{Amount, Error, MidiRoutes, Note, Param, Poly, Result, Ticket, ToHandle, When};

/// How long a parameter, or a number that an edit changes, takes to reach its new value.
pub const GLIDE: Duration = Duration::from_millis(20);

/// Plays notes and sets parameters. Clone it for other threads; an [`Audio`](crate::Audio) also works as one.
///
/// Each command is refused with [`Error::Full`] when 4,096 are waiting. Letting go of a note or a pedal never is,
/// since its place was reserved when it went down.
///
/// ```
/// # use patchlight_audio::*;
/// # let patch = Patch::new();
/// # let lead = patch.poly("lead", 8, |voice| voice.sine(voice.pitch()) * voice.gate());
/// # patch.output(lead);
/// # let (audio, _engine) = Audio::detached(patch, 48_000)?;
/// audio.note_on(lead, Note::A4, 0.8)?;
/// let ticket = audio.at(When::NextBar).note_off(lead, Note::A4)?;
/// audio.cancel(ticket)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Sender {
    outbox: Arc<Mutex<Outbox>>,
    pub(crate) status: Arc<Status>,
    rate: u32,
    when: When,
    pub(crate) routes: Arc<MidiRoutes>,
}

impl Sender {
    pub(crate) fn new(outbox: Outbox, status: Arc<Status>, rate: u32) -> Self {
        Self { outbox: Arc::new(Mutex::new(outbox)), status, rate, when: When::Now, routes: Arc::default() }
    }

    /// A sender whose commands take effect at this time, on the exact sample.
    #[must_use]
    pub fn at(&self, when: When) -> Self {
        Self { when, ..self.clone() }
    }

    /// Holds back the commands that this thread sends inside `send`, and lets the engine see them all at once.
    ///
    /// So those for one time land on one sample, even if that time is now or the next beat is just passing.
    ///
    /// ```
    /// # use patchlight_audio::*;
    /// # let drums = Sound::from_samples(&[0.5; 64], 1, 48_000)?;
    /// # let strings = drums.clone();
    /// # let (audio, _engine) = Audio::detached(Patch::new(), 48_000)?;
    /// let [drums, strings] = audio.together(|| [drums.looped(), strings.looped().gain(0.0)].map(|stem| audio.play(stem)));
    /// # drums.and(strings)?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn together<T>(&self, send: impl FnOnce() -> T) -> T {
        struct Release<'a>(&'a Sender);

        impl Drop for Release<'_> {
            fn drop(&mut self) {
                self.0.outbox().release_batch();
            }
        }

        let is_outermost = self.outbox().open_batch();
        let _release = is_outermost.then(|| Release(self));
        send()
    }

    /// Starts a note. The velocity is held between 0 and 1.
    pub fn note_on(&self, poly: impl ToHandle<Poly>, note: Note, velocity: f32) -> Result<Ticket> {
        let velocity = finite("a velocity", velocity)?.clamp(0.0, 1.0);
        self.note_event(poly, NoteEvent::On { id: game_note(note), pitch: note.hz(), velocity })
    }

    /// Lets go of a note. One that starts on the same sample is held for 40 ms, so that it is heard.
    ///
    /// Each note-on needs a note-off of its own. Of notes that overlap on one key, this ends the oldest.
    pub fn note_off(&self, poly: impl ToHandle<Poly>, note: Note) -> Result<Ticket> {
        self.note_event(poly, NoteEvent::Off { id: game_note(note), notes: 1 })
    }

    /// Lets go of all of an instrument's notes, and of its pedal.
    pub fn release_all(&self, poly: impl ToHandle<Poly>) -> Result<Ticket> {
        self.note_event(poly, NoteEvent::ReleaseAll(None))
    }

    /// Bends the instrument's notes, sounding and to come, by up to ±96 semitones.
    pub fn bend(&self, poly: impl ToHandle<Poly>, semitones: f32) -> Result<Ticket> {
        let ratio = (finite("a bend", semitones)?.clamp(-96.0, 96.0) / 12.0).exp2();
        self.note_event(poly, NoteEvent::Bend { channel: NoteId::GAME, ratio })
    }

    /// Presses or lifts the sustain pedal. While it is down, notes that are let go stay held, one for each key.
    pub fn sustain(&self, poly: impl ToHandle<Poly>, down: bool) -> Result<Ticket> {
        self.note_event(poly, NoteEvent::Sustain { channel: NoteId::GAME, down })
    }

    /// Changes a parameter, with a short [glide](GLIDE) that keeps it from clicking.
    ///
    /// An instrument's `gate`, `pitch` and `velocity`, and a `hold`, see the new value at once, so that a note that
    /// starts now gets it.
    pub fn set(&self, param: impl ToHandle<Param>, value: impl Into<Amount>) -> Result<Ticket> {
        self.ramp(param, value, GLIDE)
    }

    /// Moves a parameter to `value` in a straight line over `time`. With a time of zero it jumps.
    pub fn ramp(
        &self,
        param: impl ToHandle<Param>,
        value: impl Into<Amount>,
        time: Duration,
    ) -> Result<Ticket> {
        let param = self.outbox().directory.param(param)?;
        self.cue(Cue::Set { param, value: finite("a parameter", value.into().0)?, frames: self.frames(time) })
    }

    /// Multiplies all that the engine makes, played sounds too, with a short [glide](GLIDE). Taps come before it.
    pub fn set_volume(&self, gain: impl Into<Amount>) -> Result<Ticket> {
        self.cue(Cue::Volume(0, volume(gain.into())?))
    }

    /// A second such factor, for the player's setting, so that the game's fades leave that alone.
    pub fn set_master_volume(&self, gain: impl Into<Amount>) -> Result<Ticket> {
        self.cue(Cue::Volume(1, volume(gain.into())?))
    }

    /// Sets the tempo, from 1 to 1,000 beats a minute. Commands that wait for a beat follow it.
    pub fn set_tempo(&self, beats_per_minute: f64) -> Result<Ticket> {
        if !(1.0..=1000.0).contains(&beats_per_minute) {
            return Err(Error::Invalid(format!(
                "a tempo is from 1 to 1000 beats a minute, not {beats_per_minute}"
            )));
        }
        self.cue(Cue::Tempo(beats_per_minute))
    }

    /// Sets the length of the current bar and of those after it. It starts at 4.
    pub fn set_beats_per_bar(&self, beats: u32) -> Result<Ticket> {
        if beats == 0 {
            return Err(Error::Invalid("a bar has at least one beat".into()));
        }
        self.cue(Cue::BeatsPerBar(beats))
    }

    /// Says which beat this is, as 0 for the start of a new song. Bars are counted from beat 0.
    ///
    /// Sequencers and commands for a [stated beat](When::Beat) follow. Those that wait for a next one keep their time.
    pub fn set_beat(&self, beat: f64) -> Result<Ticket> {
        if !(0.0..=1e9).contains(&beat) {
            return Err(Error::Invalid(format!("a beat is from 0 to a billion, not {beat}")));
        }
        self.cue(Cue::Beat(beat))
    }

    /// Stops the beat, and with it clocks, sequencers and the commands that wait for it.
    ///
    /// Music that is paused [together](Sender::together) with it, and resumed so, stays on the bar.
    pub fn pause_beat(&self) -> Result<Ticket> {
        self.cue(Cue::PauseBeat(true))
    }

    /// Lets the beat go on from where it was paused.
    pub fn resume_beat(&self) -> Result<Ticket> {
        self.cue(Cue::PauseBeat(false))
    }

    /// Withdraws a command that is still waiting for its time, or stops a MIDI file. Otherwise nothing happens.
    pub fn cancel(&self, ticket: Ticket) -> Result<()> {
        self.send(Action::Cancel(ticket)).map(drop)
    }

    /// Samples a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// How many frames the engine has made.
    pub fn frame(&self) -> u64 {
        self.status.frame.load(Ordering::Acquire)
    }

    /// How many voices are sounding, those in their release included.
    pub fn voices(&self) -> usize {
        self.status.voices.load(Ordering::Relaxed)
    }

    pub(crate) fn frames(&self, time: Duration) -> u64 {
        (time.as_secs_f64() * f64::from(self.rate)).round() as u64
    }

    /// Only senders take this lock. The audio thread never does.
    pub(crate) fn outbox(&self) -> MutexGuard<'_, Outbox> {
        self.outbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn cue(&self, cue: Cue) -> Result<Ticket> {
        self.send(Action::Cue(cue))
    }

    pub(crate) fn send(&self, action: Action) -> Result<Ticket> {
        match self.when {
            When::Beat(beat) if !beat.is_finite() => Err(Error::Invalid(format!("there is no beat {beat}"))),
            When::NextMultiple(beats) if !(beats.is_finite() && beats > 0.0) => {
                Err(Error::Invalid(format!("cannot wait for a multiple of {beats} beats")))
            }
            when => self.outbox().send(when, action, &self.status),
        }
    }

    fn note_event(&self, poly: impl ToHandle<Poly>, event: NoteEvent) -> Result<Ticket> {
        let poly = self.outbox().directory.poly(poly)?;
        self.cue(Cue::Note(Some(poly), event))
    }
}

fn game_note(note: Note) -> NoteId {
    NoteId { channel: NoteId::GAME, number: note.number() }
}

pub(crate) fn finite(what: &str, number: f32) -> Result<f32> {
    if number.is_finite() { Ok(number) } else { Err(Error::Invalid(format!("{what} cannot be {number}"))) }
}

/// It counts as at most 120 dB, so that both volumes on the loudest mix of played sounds still give finite samples.
fn volume(Amount(gain): Amount) -> Result<f32> {
    Ok(finite("a volume", gain)?.clamp(-1e6, 1e6))
}

impl fmt::Debug for Sender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sender").field("when", &self.when).finish_non_exhaustive()
    }
}
