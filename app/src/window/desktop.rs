//! SDL's window, its events and the pace of its frames.

use std::fmt::Display;
use std::time::{Duration, Instant};

use sdl3::event::Event as SdlEvent;
use sdl3::{EventPump, Sdl, VideoSubsystem};

use super::{Window, events};
use crate::input::Event;
use crate::render::Renderer;
use crate::render::glam::UVec2;
use crate::{Error, Result};

/// The video drivers whose windows wgpu can draw in. With no display, SDL falls back to others, which show nothing.
const DRIVERS: [&str; 6] = ["wayland", "x11", "windows", "cocoa", "uikit", "android"];

/// Vsync does not hold back every display, so frames are capped too: at this much over the display's rate, which
/// leaves the pace to vsync where it works.
const CAP_OVER_REFRESH_RATE: f32 = 1.05;

/// Tells whether there is a display to open a window on, and if not, gives [`Error::NoDisplay`].
///
/// Call it from the main thread.
pub fn check_display() -> Result<()> {
    connect().map(drop)
}

fn connect() -> Result<(Sdl, VideoSubsystem)> {
    let sdl = sdl3::init().map_err(refused)?;
    let video = sdl.video().map_err(|error| Error::NoDisplay(error.to_string()))?;
    match video.current_video_driver() {
        driver if DRIVERS.contains(&driver) => Ok((sdl, video)),
        driver => Err(Error::NoDisplay(format!("SDL has only its `{driver}` video driver"))),
    }
}

fn refused(why: impl Display) -> Error {
    Error::Window(why.to_string())
}

pub(crate) struct Desktop {
    window: sdl3::video::Window,
    pump: EventPump,
    events: Vec<Event>,
    start: Instant,
    /// The same moment, on the clock that stamps SDL's events.
    sdl_start: Duration,
    next_frame: Instant,
}

impl Desktop {
    pub fn open(title: &str, size: UVec2) -> Result<Self> {
        let (sdl, video) = connect()?;
        let mut builder = video.window(title, size.x, size.y);
        let mut window =
            builder.position_centered().resizable().high_pixel_density().build().map_err(refused)?;
        // X11 and Windows measure a window in the screen's pixels, where the others measure it in logical ones.
        let stretch = window.display_scale() / window.pixel_density();
        if stretch.is_finite() && stretch > 1.0 {
            let size = (size.as_vec2() * stretch).round().as_uvec2();
            window.set_size(size.x, size.y).map_err(refused)?;
        }
        let (pump, now) = (sdl.event_pump().map_err(refused)?, Instant::now());
        Ok(Self { window, pump, events: Vec::new(), start: now, sdl_start: Duration::ZERO, next_frame: now })
    }

    /// The renderer holds a share of the window, so the surface goes first whichever of the two is dropped first.
    pub fn renderer(&self) -> Result<Renderer> {
        let (width, height) = self.window.size_in_pixels();
        Ok(Renderer::windowed(self.window.clone(), width, height)?)
    }

    pub fn window(&self) -> Window {
        let scale_factor = Some(self.window.display_scale()).filter(|&scale| scale > 0.0).unwrap_or(1.0);
        Window {
            pixels: self.window.size_in_pixels().into(),
            scale_factor,
            minimized: self.window.is_minimized(),
        }
    }

    /// Makes this moment the start, so that loading does not count as time in the game.
    pub fn start_clock(&mut self) {
        (self.start, self.sdl_start) = (Instant::now(), Duration::from_millis(sdl3::timer::ticks()));
    }

    /// Gathers events until the next frame is due, and returns the time. `None` if the player wants to quit.
    pub fn await_frame(&mut self) -> Option<Duration> {
        loop {
            // Waiting on the queue, and not sleeping, gives events true times where SDL stamps them on arrival.
            let wait = self.next_frame.saturating_duration_since(Instant::now());
            match self.pump.wait_event_timeout(wait) {
                Some(SdlEvent::Quit { .. }) => return None,
                Some(event) => {
                    let time = Duration::from_nanos(event.get_timestamp()).saturating_sub(self.sdl_start);
                    self.events.extend(events::translate(&event, time.min(self.start.elapsed())));
                }
                None => break,
            }
        }
        // SDL waits in whole milliseconds.
        std::thread::sleep(self.next_frame.saturating_duration_since(Instant::now()));
        self.next_frame = Instant::now() + self.shortest_frame();
        Some(self.start.elapsed())
    }

    /// Hands over the events that were gathered, oldest first.
    pub fn events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }

    fn shortest_frame(&self) -> Duration {
        let mode = self.window.get_display().and_then(|display| display.get_mode());
        let rate = mode.ok().map(|mode| mode.refresh_rate).filter(|&rate| rate >= 20.0).unwrap_or(60.0);
        Duration::from_secs_f32(1.0 / (rate * CAP_OVER_REFRESH_RATE))
    }
}
