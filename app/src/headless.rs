use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;
use std::{fmt, iter};

use crate::game_loop::GameLoop;
use crate::input::{Button, Event, Trace};
use crate::render::Picture;
use crate::render::glam::UVec2;
use crate::time::end_of;
use crate::{Result, Window, audio, sound};

const FRAME_RATE: u32 = 60;

/// A game that runs with no window and no sound device, at exactly 60 frames to its second, for tests and scripts.
///
/// It comes from [`App::headless`](crate::App::headless). The same input gives the same state and sound, and on one
/// GPU the same picture.
///
/// ```
/// # use patchlight::prelude::*;
/// let patch = Patch::new();
/// patch.output(patch.sine(440.0) * 0.5);
/// let mut test = App::new("Tone", ()).size(8, 8).patch(patch).layer("idle", |_: &mut Context| Ok(())).headless()?;
/// test.step(60)?;
/// assert_eq!(test.sound().len(), 2 * 48_000);
/// # Ok::<(), Error>(())
/// ```
pub struct Headless<Game = ()> {
    game_loop: GameLoop<Game>,
    frames: u64,
    /// Oldest first.
    events: VecDeque<Event>,
    sound: Vec<f32>,
}

impl<Game> Headless<Game> {
    pub(crate) fn new(game_loop: GameLoop<Game>) -> Self {
        Self { game_loop, frames: 0, events: VecDeque::new(), sound: Vec::new() }
    }

    /// Runs this many frames, or fewer if the game ends.
    pub fn step(&mut self, frames: u32) -> Result<()> {
        self.run_until(end_of(self.frames + u64::from(frames), FRAME_RATE))
    }

    /// Runs frames until this much time has passed since the start, or the game ends.
    pub fn run_until(&mut self, time: Duration) -> Result<()> {
        while self.is_running() && self.now() < time {
            self.frames += 1;
            let now = self.now();
            self.game_loop
                .frame(now, iter::from_fn(|| self.events.pop_front_if(|event| event.time() < now)))?;
            self.sound.extend_from_slice(self.game_loop.shared.sound.latest());
        }
        Ok(())
    }

    /// The time that the frames so far have covered.
    pub fn now(&self) -> Duration {
        end_of(self.frames, FRAME_RATE)
    }

    /// Whether the game goes on. Once it has quit, failed or popped its last layer, every layer has exited.
    pub fn is_running(&self) -> bool {
        self.game_loop.is_running()
    }

    /// Puts a button down, for the next frame.
    pub fn press(&mut self, button: Button) {
        self.send(Event::down(self.now(), button));
    }

    /// Lets a button go, for the next frame.
    pub fn release(&mut self, button: Button) {
        self.send(Event::up(self.now(), button));
    }

    /// Queues an event for the frame that covers its time since the start, or for the next if that is past.
    pub fn send(&mut self, event: Event) {
        let place = self.events.partition_point(|queued| queued.time() <= event.time());
        self.events.insert(place, event);
    }

    /// [Queues](Self::send) all the events of a trace.
    pub fn replay(&mut self, trace: &Trace) {
        trace.events().iter().for_each(|event| self.send(event.clone()));
    }

    /// Changes the size from the next frame on, as a player would the window's.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        self.game_loop.renderer.resize(width, height)?;
        self.game_loop.shared.window = Window::unseen(UVec2::new(width, height));
        Ok(())
    }

    /// The game's own state.
    pub fn game(&self) -> &Game {
        &self.game_loop.shared.game
    }

    /// The game's own state, to set a scene for a test.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game_loop.shared.game
    }

    /// The last frame, over black as in a window.
    pub fn picture(&mut self) -> Result<Picture> {
        Ok(self.game_loop.renderer.screenshot()?)
    }

    /// All the sound so far: 48,000 frames a second, left and right interleaved.
    ///
    /// What a frame plays starts at the start of that frame's span.
    pub fn sound(&self) -> &[f32] {
        &self.sound
    }

    /// Writes all the sound so far as a WAV file.
    pub fn save_wav(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(audio::save_wav(path, &self.sound, sound::CHANNELS, sound::RATE)?)
    }

    /// Ends the game as closing its window would, and gives back its state. A plain drop calls no `exit`.
    pub fn finish(mut self) -> Result<Game> {
        self.game_loop.stop()?;
        Ok(self.game_loop.shared.game)
    }
}

impl<Game> fmt::Debug for Headless<Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Headless").field("frames", &self.frames).finish_non_exhaustive()
    }
}
