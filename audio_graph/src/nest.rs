//! A patch that plays inside another, on a clock of its own.

use std::fmt;
use std::time::Duration;

use crate::command::{Action, Cue};
use crate::player::{Instance, Knob, Order, Pause, Placement, Source, Terms, Whom};
use crate::sender::finite;
use crate::{Amount, Audio, Bus, Outlet, Patch, Result, Sender, Ticket, ToHandle, When};

/// The hold on a patch that was [nested](Sender::nest) in another. Dropping it ends that patch in 5 ms.
pub struct Nest {
    outer: Sender,
    id: u64,
    is_leaving: bool,
}

impl Sender {
    /// Starts a patch with its own names, sounds, beat and clock, whose stereo output is added to this one's.
    ///
    /// Pausing the [`Nest`] holds all of it: notes, tails, played sounds and waiting commands. No plan of the outer
    /// patch changes, and its limit on sounds and its groups of sounds leave the nest alone.
    ///
    /// ```
    /// # use patchlight_audio::*;
    /// # let (audio, _engine) = Audio::detached(Patch::new(), 48_000)?;
    /// # let laser = Sound::from_samples(&[0.5; 64], 1, 48_000)?;
    /// let (world, nest) = audio.nest(Patch::new())?;
    /// world.play(&laser)?;
    /// nest.set_speed(0.5)?; // slow motion
    /// nest.set_paused(true)?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn nest(&self, patch: Patch) -> Result<(Audio, Nest)> {
        self.nest_with(patch, &[])
    }

    /// The same as [`Sender::nest`], with [taps](Audio::tap) that are there from the first sample.
    pub fn nest_with(&self, patch: Patch, taps: &[Outlet]) -> Result<(Audio, Nest)> {
        let (audio, engine) = Audio::detached_with(patch, self.rate(), taps)?;
        audio.status.heard.outer.get_or_init(|| self.status.clone());
        let terms =
            Terms { bus: None, gain: 1.0, placement: Placement::default(), priority: 0, at_most: usize::MAX };
        let Ticket(id) = self.send(Action::Play(Instance::new(Source::nested(engine), terms, 0)))?;
        Ok((audio, Nest { outer: self.at(When::Now), id, is_leaving: false }))
    }
}

impl Nest {
    /// Sends it to a bus of the outer patch, in place of the output. It jumps there, so do it while it is quiet.
    pub fn set_bus(&self, bus: impl ToHandle<Bus>) -> Result<Ticket> {
        let bus = self.outer.outbox().directory.bus(bus)?;
        self.order(Order::Route(Some(bus)))
    }

    /// Sends it to the output again.
    pub fn unset_bus(&self) -> Result<Ticket> {
        self.order(Order::Route(None))
    }

    /// Changes its gain, with a short [glide](crate::GLIDE).
    pub fn set_gain(&self, gain: impl Into<Amount>) -> Result<Ticket> {
        self.order(Order::Turn { knob: Knob::Gain, value: finite("a gain", gain.into().0)?, frames: None })
    }

    /// Runs its clock this many times as fast, up to [`Sound::SPEED_LIMIT`](crate::Sound::SPEED_LIMIT), with a short
    /// glide. The pitch follows, as on a tape.
    pub fn set_speed(&self, speed: f32) -> Result<Ticket> {
        self.order(Order::Turn { knob: Knob::Speed, value: crate::play::speed(speed)?, frames: None })
    }

    /// Fades it out in 5 ms and stops its clock, or goes on from there. It still takes commands meanwhile.
    pub fn set_paused(&self, paused: bool) -> Result<Ticket> {
        self.order(Order::Pause { by: Pause::Own, paused })
    }

    /// Fades it out in a straight line, and ends it. One that is paused ends at once.
    pub fn fade_out(mut self, time: Duration) -> Result<Ticket> {
        self.is_leaving = true;
        self.order(Order::Stop { frames: self.outer.frames(time) })
    }

    fn order(&self, order: Order) -> Result<Ticket> {
        self.outer.cue(Cue::Order(Whom::One(self.id), order))
    }
}

impl Drop for Nest {
    fn drop(&mut self) {
        if !self.is_leaving {
            // A stop may use the queue's reserve, so it is refused only when the engine has stopped taking commands.
            self.order(Order::Stop { frames: 0 }).ok();
        }
    }
}

impl fmt::Debug for Nest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Nest").field(&self.id).finish()
    }
}
