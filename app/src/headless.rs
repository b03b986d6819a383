mod video;
#[cfg(feature = "ui")]
mod widgets;

use std::fmt;
use std::time::Duration;

pub(crate) use self::video::VideoRecorder;
use crate::clock::end_of;
use crate::files::SaveSlots;
use crate::game_loop::{GameLoop, Mark};
use crate::input::{Button, Devices, Event, PadId, Rumble, Trace};
use crate::render::glam::Vec2;
use crate::render::{Picture, Renderer};
use crate::window::{Shape, Wish};
use crate::{Error, Layer, Result, Services, Window};

/// A game that runs with no window and no sound device, at an exact frame rate, for tests and scripts.
///
/// It comes from [`App::headless`](crate::App::headless). The same input gives the same state and sound, and on one
/// GPU the same picture. Loads are complete at once.
///
/// ```
/// # use patchlight::prelude::*;
/// let count = |cx: &mut Context<u32>| Ok(*cx.game += u32::from(cx.input.went_down(Button::SPACE)));
/// let mut test = App::new("Count", 0).size(8, 8).layer("count", count).headless()?;
/// test.tap(Button::SPACE);
/// test.step(60)?;
/// assert_eq!(*test.game(), 1);
/// # Ok::<(), Error>(())
/// ```
pub struct Headless<Game: 'static = ()> {
    pub(crate) game_loop: GameLoop<Game>,
    pub(crate) recorder: Option<VideoRecorder>,
    frame_rate: u32,
    /// The time at which the frame rate was set, and the frames since.
    start: Duration,
    frames: u64,
    /// The window as the next frame will have it, if that differs.
    next_shape: Option<Shape>,
    rumbles: Vec<(PadId, Rumble)>,
}

impl<Game> Headless<Game> {
    pub(crate) fn new(game_loop: GameLoop<Game>, recorder: Option<VideoRecorder>) -> Self {
        Self {
            game_loop,
            recorder,
            frame_rate: 60,
            start: Duration::ZERO,
            frames: 0,
            next_shape: None,
            rumbles: Vec::new(),
        }
    }

    /// Runs this many frames, or fewer if the game ends.
    pub fn step(&mut self, frames: u32) -> Result<()> {
        self.run_until(self.start + end_of(self.frames + u64::from(frames), self.frame_rate))
    }

    /// Runs frames until this much time has passed since the start, or the game ends.
    pub fn run_until(&mut self, time: Duration) -> Result<()> {
        while self.is_running() && self.now() < time {
            self.play_the_system();
            self.frames += 1;
            self.frame()?;
            self.rumbles.extend(self.game_loop.shared.devices.take_rumbles());
        }
        Ok(())
    }

    /// The same, with the last frame cut short, so that no tick runs beyond that time.
    pub(crate) fn run_to(&mut self, time: Duration) -> Result<()> {
        while self.is_running() && self.start + end_of(self.frames + 1, self.frame_rate) <= time {
            self.step(1)?;
        }
        if self.is_running() && self.now() < time {
            (self.start, self.frames) = (time, 0);
            self.frame()?;
        }
        Ok(())
    }

    /// Sets how many frames make a second from now on, from 1 to 10,000. At first 60 do.
    pub fn set_frame_rate(&mut self, frame_rate: u32) -> Result<()> {
        if !(1..=10_000).contains(&frame_rate) {
            return Err(Error::Invalid(format!(
                "a frame rate is from 1 to 10000 a second, not {frame_rate}"
            )));
        }
        (self.start, self.frames, self.frame_rate) = (self.now(), 0, frame_rate);
        Ok(())
    }

    /// The time that the frames so far have covered.
    pub fn now(&self) -> Duration {
        self.start + end_of(self.frames, self.frame_rate)
    }

    /// Whether the game goes on. Once it has quit, failed or closed its last scene, every layer has exited.
    pub fn is_running(&self) -> bool {
        self.game_loop.is_running()
    }

    /// Puts a button down, for the next frame. One of the wheel's turns it by a notch.
    pub fn press(&mut self, button: Button) {
        let now = self.now();
        self.send(notch(button).map_or_else(|| Event::down(now, button), |turn| Event::wheel(now, turn)));
    }

    /// Lets a button go, for the next frame.
    pub fn release(&mut self, button: Button) {
        if notch(button).is_none() {
            self.send(Event::up(self.now(), button));
        }
    }

    /// Does both.
    pub fn tap(&mut self, button: Button) {
        self.press(button);
        self.release(button);
    }

    /// Moves the pointer to a place in the window, in logical pixels.
    pub fn point_at(&mut self, position: impl Into<Vec2>) {
        self.send(Event::pointer(self.now(), position.into()));
    }

    /// Gives text to the layer that is listening for it.
    pub fn type_text(&mut self, text: &str) {
        self.send(Event::text(self.now(), text));
    }

    /// Queues any event for the tick and the frame that cover its time, or for the next if that is past.
    pub fn send(&mut self, event: Event) {
        self.game_loop.feed.send(event);
    }

    /// [Queues](Self::send) all the events of a trace.
    pub fn replay(&mut self, trace: &Trace) {
        self.game_loop.feed.replay(trace);
    }

    /// Changes the logical size from the next frame on, as a player would the window's.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        let size = Shape::check_size(width, height)?;
        self.next_shape().grant(&Wish::Size(size));
        Ok(())
    }

    /// Moves the window to a display with this many pixels to a logical one. Its logical size stays.
    pub fn set_scale_factor(&mut self, factor: f32) -> Result<()> {
        let (factor, shape) = (Shape::check_scale_factor(factor)?, self.next_shape());
        let size = shape.logical_size();
        shape.scale_factor = factor;
        shape.set_logical_size(size);
        Ok(())
    }

    /// Closes the window as a player would, which a layer [may refuse](crate::Layer::may_quit).
    pub fn request_quit(&mut self) {
        self.send(Mark::Quit.at(self.now()));
    }

    /// The game's own state.
    pub fn game(&self) -> &Game {
        &self.game_loop.shared.game
    }

    /// The game's own state, to set a scene for a test.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game_loop.shared.game
    }

    /// The names of the open scenes, from the bottom up.
    pub fn scenes(&self) -> Vec<&str> {
        self.game_loop.shared.scenes.names().collect()
    }

    /// An open layer, [by its type](crate::Scenes::layer_mut).
    pub fn layer<T: Layer<Game>>(&mut self) -> Result<&mut T> {
        self.game_loop.shared.scenes.layer_mut()
    }

    /// The game's save slots, which are in memory unless [the app](crate::App::saves) has others.
    pub fn saves(&self) -> &SaveSlots {
        &self.game_loop.shared.saves
    }

    /// The game's services.
    pub fn services(&mut self) -> &mut Services {
        &mut self.game_loop.shared.services
    }

    /// The pads and players.
    pub fn devices(&self) -> &Devices {
        &self.game_loop.shared.devices
    }

    /// What stands for the window. It grants all that the game asks of it, by the next frame.
    pub fn window(&mut self) -> &mut Window {
        &mut self.game_loop.shared.window
    }

    /// Every rumble so far.
    pub fn rumbles(&self) -> &[(PadId, Rumble)] {
        &self.rumbles
    }

    /// The last frame, over black as in a window.
    pub fn screenshot(&self) -> Result<Picture> {
        Ok(self.renderer().screenshot()?)
    }

    /// The renderer, to read any target of the last frame as `"layer/target"`, or what the frame cost.
    pub fn renderer(&self) -> &Renderer {
        &self.game_loop.renderer
    }

    /// All the sound so far: 48,000 frames a second, left and right interleaved.
    ///
    /// What a tick or a frame plays starts at its end.
    #[cfg(feature = "audio")]
    pub fn sound(&self) -> &[f32] {
        &self.game_loop.shared.mixer.tape
    }

    /// Takes the [sound](Self::sound) so far, which otherwise grows by 23 MB a minute.
    #[cfg(feature = "audio")]
    pub fn take_sound(&mut self) -> Vec<f32> {
        self.recorder.iter_mut().for_each(VideoRecorder::rewind);
        std::mem::take(&mut self.game_loop.shared.mixer.tape)
    }

    /// Writes all the sound so far as a WAV file.
    #[cfg(feature = "audio")]
    pub fn save_wav(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        self.game_loop.shared.mixer.save_wav(path.as_ref())
    }

    /// Exits every layer, and gives back the game's state. A plain drop calls no `exit`.
    pub fn finish(mut self) -> Result<Game> {
        self.game_loop.stop()?;
        self.recorder.map(VideoRecorder::finish).transpose()?;
        Ok(self.game_loop.shared.game)
    }

    fn frame(&mut self) -> Result<()> {
        let now = self.now();
        self.game_loop.frame(now, None)?;
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.add_frame(&mut self.game_loop, now))
    }

    fn next_shape(&mut self) -> &mut Shape {
        self.next_shape.get_or_insert(self.game_loop.shared.window.shape)
    }

    /// Grants the window's wishes, unless a recording says what became of them.
    fn play_the_system(&mut self) {
        for wish in std::mem::take(&mut self.window().wishes) {
            if !self.game_loop.feed.is_replaying_a_recording() {
                self.next_shape().grant(&wish);
            }
        }
        if let Some(shape) = self.next_shape.take().filter(|&shape| shape != self.window().shape) {
            self.send(Mark::Window(shape).at(self.now()));
        }
    }
}

impl<Game> fmt::Debug for Headless<Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Headless").field("now", &self.now()).finish_non_exhaustive()
    }
}

fn notch(button: Button) -> Option<Vec2> {
    match button {
        Button::WHEEL_UP => Some(Vec2::NEG_Y),
        Button::WHEEL_DOWN => Some(Vec2::Y),
        Button::WHEEL_LEFT => Some(Vec2::NEG_X),
        Button::WHEEL_RIGHT => Some(Vec2::X),
        _ => None,
    }
}
