//! The game's handle to one played sound.

use std::fmt;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use crate::command::{Action, Cue};
use crate::play::{finite_point, frame_of, no_params, not_recorded, point};
use crate::player::{Content, Knob, Order, Parcel, Pause, Progress, Whom};
use crate::sender::finite;
use crate::sound::{self, Clip, Deck, Reel};
use crate::{Amount, Error, Param, PlayState, Result, Sender, Sound, Ticket, ToHandle, When};

/// A sound that was [played](Sender::play). Clone it for other threads. Dropping it does not stop the sound.
///
/// Its commands take effect at once, or at the time given to [`Playback::at`]. Once the sound has ended they do nothing.
///
/// ```
/// # use std::time::Duration;
/// # use patchlight_audio::*;
/// # let theme = Sound::from_samples(&[0.5; 64], 1, 48_000)?;
/// # let (audio, _engine) = Audio::detached(Patch::new(), 48_000)?;
/// let music = audio.at(When::NextBar).play(theme.looped())?;
/// let ending = music.at(When::Beat(32.0)).fade_out(Duration::from_secs(2))?;
/// audio.cancel(ending)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Playback {
    sender: Sender,
    id: u64,
    sound: Sound,
    progress: Arc<Progress>,
    /// Weak, so that a long playlist does not keep all that it has played.
    queued: Arc<Mutex<Vec<Weak<Clip>>>>,
}

impl Playback {
    pub(crate) fn new(sender: &Sender, ticket: Ticket, sound: Sound, progress: Arc<Progress>) -> Self {
        Self { sender: sender.at(When::Now), id: ticket.0, sound, progress, queued: Arc::default() }
    }

    /// A handle whose commands take effect at this time, on the exact sample. They can be [cancelled](Sender::cancel).
    #[must_use]
    pub fn at(&self, when: When) -> Self {
        Self { sender: self.sender.at(when), ..self.clone() }
    }

    /// What it was doing when the engine last ran.
    pub fn state(&self) -> PlayState {
        self.progress.state()
    }

    /// How far it had come when the engine last ran: into the file that is playing, or since the patch started.
    pub fn time(&self) -> Duration {
        Duration::try_from_secs_f64(self.progress.seconds()).unwrap_or_default()
    }

    /// Changes its gain, with a short [glide](crate::GLIDE). At zero it keeps moving, and costs little.
    pub fn set_gain(&self, gain: impl Into<Amount>) -> Result<Ticket> {
        self.turn(Knob::Gain, gain.into(), None)
    }

    /// Moves its gain to `gain` in a straight line over `time`.
    pub fn fade(&self, gain: impl Into<Amount>, time: Duration) -> Result<Ticket> {
        self.turn(Knob::Gain, gain.into(), Some(time))
    }

    /// Changes the speed and pitch of a file, with a short glide.
    pub fn set_speed(&self, speed: impl Into<Amount>) -> Result<Ticket> {
        self.turn(Knob::Speed, speed.into(), None)
    }

    /// Moves the speed of a file to `speed` in a straight line over `time`.
    pub fn ramp_speed(&self, speed: impl Into<Amount>, time: Duration) -> Result<Ticket> {
        self.turn(Knob::Speed, speed.into(), Some(time))
    }

    /// Places it from -1 (left) to 1 (right), and no longer in the world.
    pub fn set_pan(&self, pan: f32) -> Result<Ticket> {
        self.order(Order::Pan(finite("a pan", pan)?))
    }

    /// Moves it in the world: see [`Play::position`](crate::Play::position).
    pub fn move_to<const N: usize>(&self, position: impl Into<[f32; N]>) -> Result<Ticket> {
        self.order(Order::MoveTo(finite_point(point(position))?))
    }

    /// Changes a parameter of a patch, for this playing alone, with a short glide.
    pub fn set(&self, param: impl ToHandle<Param>, value: impl Into<Amount>) -> Result<Ticket> {
        self.turn(self.param(param)?, value.into(), None)
    }

    /// Moves a parameter of a patch to `value` in a straight line over `time`.
    pub fn ramp(
        &self,
        param: impl ToHandle<Param>,
        value: impl Into<Amount>,
        time: Duration,
    ) -> Result<Ticket> {
        self.turn(self.param(param)?, value.into(), Some(time))
    }

    /// Fades it out in 5 ms, and then keeps its place.
    pub fn pause(&self) -> Result<Ticket> {
        self.order(Order::Pause { by: Pause::Own, paused: true })
    }

    /// Goes on from where it was paused.
    pub fn resume(&self) -> Result<Ticket> {
        self.order(Order::Pause { by: Pause::Own, paused: false })
    }

    /// Ends it in 5 ms. One that is still waiting never starts.
    pub fn stop(&self) -> Result<Ticket> {
        self.fade_out(Duration::ZERO)
    }

    /// Fades it out in a straight line, and ends it.
    pub fn fade_out(&self, time: Duration) -> Result<Ticket> {
        self.order(Order::Stop { frames: self.sender.frames(time) })
    }

    /// Says whether what is playing now loops. A file that stops looping plays on through what follows its loop points.
    pub fn set_looping(&self, looping: bool) -> Result<Ticket> {
        self.order(Order::Loop(looping))
    }

    /// Jumps to a place in the file that is playing, without a click. For a stream, it waits until that is decoded.
    pub fn seek(&self, time: Duration) -> Result<Ticket> {
        let address = self.progress.clip.load(Ordering::Relaxed);
        let queued =
            self.queued().iter().find(|clip| clip.as_ptr().addr() == address).and_then(Weak::upgrade);
        let clip = queued.as_ref().unwrap_or(self.clip()?);
        self.post(Content::Seek(Deck::new(Reel::new(clip, false, frame_of(clip, time)?), self.sender.rate())))
    }

    /// Plays another file when those before it have ended, with no gap. A loop ends its round, and gives way.
    ///
    /// It must have the rate and channels of the first, and takes over its gain, speed, place and bus.
    pub fn queue(&self, sound: &Sound) -> Result<Ticket> {
        self.append(sound, false)
    }

    /// The same as [`Playback::queue`] for a file that then loops, as a theme does after its introduction.
    pub fn queue_looped(&self, sound: &Sound) -> Result<Ticket> {
        self.append(sound, true)
    }

    /// Drops the files that are queued and have not started.
    pub fn clear_queue(&self) -> Result<Ticket> {
        self.post(Content::ClearQueue(None))
    }

    fn param(&self, param: impl ToHandle<Param>) -> Result<Knob> {
        let sound::Content::Patch(design) = &self.sound.0 else { return Err(no_params()) };
        design.param(param).map(Knob::Param)
    }

    fn turn(&self, knob: Knob, Amount(value): Amount, time: Option<Duration>) -> Result<Ticket> {
        let value = match knob {
            Knob::Gain => finite("a gain", value),
            Knob::Speed => self.clip().and(crate::play::speed(value)),
            Knob::Param(_) => finite("a parameter", value),
        };
        self.order(Order::Turn { knob, value: value?, frames: time.map(|time| self.sender.frames(time)) })
    }

    fn append(&self, sound: &Sound, looping: bool) -> Result<Ticket> {
        let (first, next) = (self.clip()?, sound.clip()?);
        if (next.channels(), next.rate) != (first.channels(), first.rate) {
            let [next, first] = [next, first]
                .map(|clip| format!("`{}` ({} channels at {} Hz)", clip.name, clip.channels(), clip.rate));
            return Err(Error::Invalid(format!("{next} cannot follow {first}; convert one of them")));
        }
        self.queued().retain(|clip| clip.strong_count() > 0 && clip.as_ptr() != Arc::as_ptr(next));
        self.queued().push(Arc::downgrade(next));
        self.post(Content::Queue(Some(Reel::new(next, looping, 0))))
    }

    fn clip(&self) -> Result<&Arc<Clip>> {
        self.sound.clip().map_err(|_| not_recorded())
    }

    fn queued(&self) -> MutexGuard<'_, Vec<Weak<Clip>>> {
        self.queued.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn order(&self, order: Order) -> Result<Ticket> {
        self.sender.cue(Cue::Order(Whom::One(self.id), order))
    }

    fn post(&self, content: Content) -> Result<Ticket> {
        self.sender.send(Action::Parcel(Box::new(Parcel { id: self.id, content })))
    }
}

impl fmt::Debug for Playback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback")
            .field("sound", &self.sound)
            .field("state", &self.state())
            .finish_non_exhaustive()
    }
}
