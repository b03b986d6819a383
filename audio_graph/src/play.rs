//! Playing sounds: how each is to be played, and the commands for all of them.

use std::time::Duration;

use crate::command::{Action, COMMAND_LIMIT, Cue};
use crate::handles::Name;
use crate::player::{Instance, Listener, Order, Pause, Placement, Source, Terms, Whom};
use crate::sender::finite;
use crate::sound::{Clip, Content, DECLICK, Deck, Reel};
use crate::{Amount, Bus, Error, Param, Playback, Result, Sender, Sound, Ticket, ToHandle, When};

/// A [`Sound`] with the way in which to [play](Sender::play) it. [`Sound::once`] and [`Sound::looped`] make one.
///
/// ```
/// # use patchlight_audio::*;
/// # let laser = Sound::from_samples(&[0.5; 64], 1, 48_000)?;
/// let patch = Patch::new();
/// let effects = patch.bus("effects");
/// patch.output(patch.signal(effects).reverb(0.2));
/// let (audio, _engine) = Audio::detached(patch, 48_000)?;
///
/// let shot = audio.play(laser.once().on(effects).position([320.0, 200.0]).speed(1.1))?;
/// shot.move_to([340.0, 200.0])?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing sounds until it is given to `play`"]
pub struct Play {
    sound: Sound,
    looping: bool,
    bus: Option<Name<Bus>>,
    terms: Terms,
    speed: f32,
    params: Vec<(Name<Param>, f32)>,
    fade_in: Option<Duration>,
    from: Duration,
}

impl Sound {
    /// To be played to its end. A patch ends once it has been silent for 0.1 s more than its nodes' tails.
    pub fn once(&self) -> Play {
        let placement = Placement::default();
        Play {
            sound: self.clone(),
            looping: false,
            bus: None,
            terms: Terms { bus: None, gain: 1.0, placement, priority: 0, at_most: usize::MAX },
            speed: 1.0,
            params: Vec::new(),
            fade_in: None,
            from: Duration::ZERO,
        }
    }

    /// To be played until it is stopped: a file again and again with no gap, a patch through any silence.
    ///
    /// A file with loop points plays from its start, and then repeats the part between them.
    pub fn looped(&self) -> Play {
        Play { looping: true, ..self.once() }
    }
}

impl From<&Sound> for Play {
    fn from(sound: &Sound) -> Self {
        sound.once()
    }
}

impl From<&Play> for Play {
    fn from(play: &Play) -> Self {
        play.clone()
    }
}

impl Play {
    /// Plays it into a [bus](crate::Patch::bus) of the patch. With none, it is added to the patch's output.
    pub fn on(self, bus: impl ToHandle<Bus>) -> Self {
        Self { bus: Some(Name::of(bus)), ..self }
    }

    /// Multiplies it by this. It takes [`Db`](crate::Db) too.
    pub fn gain(mut self, gain: impl Into<Amount>) -> Self {
        self.terms.gain = gain.into().0;
        self
    }

    /// Places it from -1 (left) to 1 (right) at equal power. In the centre it is unchanged, and at a side 3 dB up.
    pub fn pan(mut self, pan: f32) -> Self {
        self.terms.placement = Placement { pan, at: None, ..self.terms.placement };
        self
    }

    /// Places it in the world, in two or three dimensions, to be heard from the [listener](Sender::set_listener) by
    /// the law of the [`Position`](crate::nodes::Position) node. It is mixed to mono, and has its own level at the listener.
    pub fn position<const N: usize>(mut self, position: impl Into<[f32; N]>) -> Self {
        self.terms.placement.at = Some(point(position));
        self
    }

    /// The distance within which it has its full level, at first 100, and that beyond which it is silent.
    pub fn range(mut self, near: f32, far: f32) -> Self {
        self.terms.placement = Placement { near, far, ..self.terms.placement };
        self
    }

    /// How fast it falls with distance. At 1, as at first, it loses 6 dB as the distance doubles.
    pub fn rolloff(mut self, rolloff: f32) -> Self {
        self.terms.placement.rolloff = rolloff;
        self
    }

    /// Plays a file this many times as fast and as high, up to [`Sound::SPEED_LIMIT`]. At 0 it is silent, and keeps its place.
    pub fn speed(self, speed: impl Into<Amount>) -> Self {
        Self { speed: speed.into().0, ..self }
    }

    /// Gives a parameter of a patch its own value for this playing.
    pub fn with(mut self, param: impl ToHandle<Param>, value: impl Into<Amount>) -> Self {
        self.params.push((Name::of(param), value.into().0));
        self
    }

    /// Rises from silence in a straight line.
    pub fn fade_in(self, time: Duration) -> Self {
        Self { fade_in: Some(time), ..self }
    }

    /// Starts this far into a file, with a fade of 5 ms unless [another](Play::fade_in) is given.
    pub fn skip(self, time: Duration) -> Self {
        Self { from: time, ..self }
    }

    /// When there are [too many](Sender::set_sound_limit) sounds, those of lower priority go first. It starts at 0.
    pub fn priority(mut self, priority: i32) -> Self {
        self.terms.priority = priority;
        self
    }

    /// Stops the oldest playings of this sound, if there would be more than `count` of them.
    pub fn at_most(mut self, count: usize) -> Self {
        self.terms.at_most = count;
        self
    }

    fn source(&self, rate: u32) -> Result<Source> {
        match &self.sound.0 {
            Content::Clip(_) if !self.params.is_empty() => Err(no_params()),
            Content::Clip(clip) => {
                let reel = Reel::new(clip, self.looping, frame_of(clip, self.from)?);
                Ok(Source::recorded(Deck::new(reel, rate), speed(self.speed)?))
            }
            Content::Patch(_) if self.speed != 1.0 || !self.from.is_zero() => Err(not_recorded()),
            Content::Patch(design) => {
                let program = design.program(rate)?;
                // The design holds the program, and so does each playing, this one included.
                program.blueprint.check_memory(rate, std::sync::Arc::strong_count(&program) - 1)?;
                let params = self
                    .params
                    .iter()
                    .map(|(param, value)| Ok((design.param(param)?, finite("a parameter", *value)?)));
                Ok(Source::synthesised(&program, self.looping, params.collect::<Result<_>>()?))
            }
        }
    }
}

impl Sender {
    /// Plays a file or a patch, and returns a handle to it. The sound goes on if the handle is dropped.
    ///
    /// It takes `&sound`, or a [`Play`] that says more. No plan is compiled for it.
    pub fn play(&self, play: impl Into<Play>) -> Result<Playback> {
        let play: Play = play.into();
        let Placement { pan, at, near, far, rolloff } = play.terms.placement;
        finite("a gain", play.terms.gain)?;
        finite("a pan", pan)?;
        finite("a rolloff", rolloff)?;
        finite_point(at.unwrap_or_default())?;
        if !(near > 0.0 && near.is_finite() && far >= near) {
            return Err(Error::Invalid(format!("a range needs 0 < near <= far, not {near} and {far}")));
        }
        let bus = play.bus.as_ref().map(|bus| self.outbox().directory.bus(bus)).transpose()?;
        let usual_fade = Duration::from_secs_f32(if play.from.is_zero() { 0.0 } else { DECLICK });
        let fade_in = self.frames(play.fade_in.unwrap_or(usual_fade));
        // Playings that have ended must not count against the memory of this one.
        self.outbox().collect();
        let instance = Instance::new(play.source(self.rate())?, Terms { bus, ..play.terms }, fade_in);
        let progress = instance.progress.clone();
        Ok(Playback::new(self, self.send(Action::Play(instance))?, play.sound, progress))
    }

    /// Says from where sounds with a [position](Play::position) are heard. It starts at the origin.
    ///
    /// `heading` is in radians, clockwise from up the screen. At 0, greater x is on the right.
    pub fn set_listener<const N: usize>(
        &self,
        position: impl Into<[f32; N]>,
        heading: f32,
    ) -> Result<Ticket> {
        let (at, heading) = (finite_point(point(position))?, finite("a heading", heading)?);
        self.cue(Cue::Listener(Listener { at, heading }))
    }

    /// Sets how many sounds may play at once, up to 2,048. It starts at 256.
    ///
    /// One more ends another in 5 ms: one that is fading out, or else that with the lowest priority, which may be
    /// itself. Among equals, what is out of range goes first, what is looped or streamed last, and else the oldest.
    pub fn set_sound_limit(&self, limit: usize) -> Result<Ticket> {
        const MOST: usize = COMMAND_LIMIT / 2;
        if limit > MOST {
            return Err(Error::Invalid(format!("at most {MOST} sounds can play at once, not {limit}")));
        }
        self.cue(Cue::SoundLimit(limit))
    }

    /// How many played sounds have started and not ended.
    pub fn sound_count(&self) -> usize {
        self.status.sounds.load(std::sync::atomic::Ordering::Relaxed)
    }

    /// All the sounds that have been played so far, to pause or stop at once.
    pub fn all_sounds(&self) -> SoundGroup {
        SoundGroup { sender: self.clone(), whom: Whom::All, by: Pause::All }
    }

    /// The same for those on one bus.
    pub fn sounds_on(&self, bus: impl ToHandle<Bus>) -> Result<SoundGroup> {
        let bus = self.outbox().directory.bus(bus)?;
        Ok(SoundGroup { sender: self.clone(), whom: Whom::Bus(bus), by: Pause::Bus })
    }
}

/// Many played sounds. Each command reaches those that were played before it was sent, waiting ones included.
#[derive(Clone, Debug)]
pub struct SoundGroup {
    sender: Sender,
    whom: Whom,
    by: Pause,
}

impl SoundGroup {
    /// The same sounds, for commands that take effect at this time.
    #[must_use]
    pub fn at(&self, when: When) -> Self {
        Self { sender: self.sender.at(when), ..*self }
    }

    /// Pauses them on one sample.
    pub fn pause(&self) -> Result<Ticket> {
        self.order(Order::Pause { by: self.by, paused: true })
    }

    /// Undoes [`SoundGroup::pause`]. One that was also paused on its own stays so.
    pub fn resume(&self) -> Result<Ticket> {
        self.order(Order::Pause { by: self.by, paused: false })
    }

    /// Ends them in 5 ms.
    pub fn stop(&self) -> Result<Ticket> {
        self.fade_out(Duration::ZERO)
    }

    /// Fades them out in a straight line, and ends them.
    pub fn fade_out(&self, time: Duration) -> Result<Ticket> {
        self.order(Order::Stop { frames: self.sender.frames(time) })
    }

    fn order(&self, order: Order) -> Result<Ticket> {
        self.sender.cue(Cue::Order(self.whom, order))
    }
}

pub(crate) fn point<const N: usize>(position: impl Into<[f32; N]>) -> [f32; 3] {
    const { assert!(N == 2 || N == 3, "a position has two or three numbers") };
    let position = position.into();
    std::array::from_fn(|axis| position.get(axis).copied().unwrap_or(0.0))
}

pub(crate) fn finite_point(point: [f32; 3]) -> Result<[f32; 3]> {
    point.iter().try_for_each(|&number| finite("a position", number).map(drop)).map(|()| point)
}

pub(crate) fn speed(speed: f32) -> Result<f32> {
    if (0.0..=Sound::SPEED_LIMIT).contains(&speed) {
        return Ok(speed);
    }
    Err(Error::Invalid(format!("a speed is from 0 to {}, not {speed}", Sound::SPEED_LIMIT)))
}

pub(crate) fn frame_of(clip: &Clip, time: Duration) -> Result<u64> {
    let frame = (time.as_secs_f64() * f64::from(clip.rate)).round() as u64;
    if frame > clip.frames {
        let (name, length) = (&clip.name, clip.seconds());
        return Err(Error::Invalid(format!("`{name}` lasts {length:.3} s, and has no place at {time:?}")));
    }
    Ok(frame)
}

pub(crate) fn no_params() -> Error {
    Error::Invalid("a sound file has no parameters; only a patch has".into())
}

pub(crate) fn not_recorded() -> Error {
    Error::Invalid("a patch has no speed, place or queue, as a sound file has; give it a parameter".into())
}
