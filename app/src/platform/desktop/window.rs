//! SDL's window, and what the game asks of it.

use std::fmt::Display;
use std::rc::Rc;
use std::time::Duration;

use sdl3::clipboard::ClipboardUtil;
use sdl3::event::{Event as SdlEvent, WindowEvent};
use sdl3::rect::Rect;
use sdl3::video::{FullscreenType, WindowPos};
use sdl3::{EventPump, Sdl, VideoSubsystem};

use super::pace::Pace;
use super::pads::Pads;
use super::placement::Room;
use super::{events, keyboard, text};
use crate::config::WindowSettings;
use crate::input::{Devices, Event};
use crate::render::Renderer;
use crate::render::glam::{IVec2, UVec2, Vec2};
use crate::window::{Clipboard, Cursor, Shape, SharedClipboard, Window, Wish};
use crate::{Error, Result};

/// The video drivers whose windows wgpu can draw in. With no display, SDL falls back to others, which show nothing.
const DRIVERS: [&str; 6] = ["wayland", "x11", "windows", "cocoa", "uikit", "android"];

/// It keeps the scale factor among those that a game can have.
const LEAST_ZOOM: f32 = 0.125;

/// Tells whether there is a display to open a window on, and if not, gives [`Error::NoDisplay`].
///
/// Call it from the main thread.
pub fn check_display() -> Result<()> {
    connect().map(drop)
}

fn connect() -> Result<(Sdl, VideoSubsystem)> {
    // `input` makes a pointer of the first finger by itself.
    sdl3::hint::set("SDL_TOUCH_MOUSE_EVENTS", "0");
    // Layers draw the text that is being composed. The system still shows the candidates.
    sdl3::hint::set("SDL_IME_IMPLEMENTED_UI", "composition");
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

pub(crate) struct SystemWindow {
    pads: Pads,
    window: sdl3::video::Window,
    video: VideoSubsystem,
    sdl: Sdl,
    pace: Pace,
    /// Dated by the wall, from the start of the clock.
    pub events: Vec<Event>,
    /// The system has lost some of the picture, as when the window was covered.
    is_exposed: bool,
    cursor: Cursor,
    /// Where the text is being typed, in SDL's units, while it is.
    typing: Option<Option<Rect>>,
    /// Below 1 if the size that the game asked for would not fit the screen. It is drawn smaller then, and keeps its layout.
    zoom: f32,
}

impl SystemWindow {
    pub fn open(title: &str, settings: &WindowSettings) -> Result<(Self, EventPump)> {
        let ((sdl, video), [width, height]) = (connect()?, settings.size);
        let mut builder = video.window(&title.replace('\0', ""), width, height);
        // Its scale is known only once it exists.
        builder.position_centered().hidden();
        if settings.resizable {
            builder.resizable();
        }
        if settings.high_dpi {
            builder.high_pixel_density();
        }
        let (window, pump) = (builder.build().map_err(refused)?, sdl.event_pump().map_err(refused)?);
        let (pads, events) = (Pads::new(&sdl), vec![keyboard::layout(Duration::ZERO)]);
        let mut this = Self {
            pads,
            window,
            video,
            sdl,
            pace: Pace::new(),
            events,
            is_exposed: false,
            cursor: Cursor::Free,
            typing: None,
            zoom: 1.0,
        };
        let size = UVec2::new(width, height);
        this.resize(size, |room, _, size| room.center(size)).map_err(refused)?;
        let zoom = this.zoom;
        this.window.show();
        this.window.sync();
        // X11 tells the size of a window's frame, and Wayland its screen, only once it shows.
        if this.zoom_for(size) != zoom {
            this.resize(size, |room, _, size| room.center(size)).map_err(refused)?;
        }
        if settings.fullscreen {
            this.grant(&Wish::Fullscreen(true));
        }
        this.window.sync();
        Ok((this, pump))
    }

    /// The renderer holds a share of the window, so the surface goes first whichever of the two is dropped first.
    pub fn renderer(&self) -> Result<Renderer> {
        let (width, height) = self.window.size_in_pixels();
        Ok(Renderer::windowed(self.window.clone(), width, height)?)
    }

    pub fn clipboard(&self) -> SharedClipboard {
        SharedClipboard(Rc::new(self.video.clipboard()))
    }

    pub fn shape(&self) -> Shape {
        let mut shape = Shape {
            pixels: UVec2::ONE,
            scale_factor: Shape::check_scale_factor(self.window.display_scale() * self.zoom).unwrap_or(1.0),
            is_fullscreen: self.window.fullscreen_state() != FullscreenType::Off,
            is_minimized: self.window.is_minimized(),
            is_focused: self.window.has_input_focus(),
        };
        shape.set_pixels(self.window.size_in_pixels().into());
        shape
    }

    /// Makes this moment the start, so that loading does not count as time in the game.
    pub fn start_clock(&mut self) {
        self.pace = Pace::new();
    }

    /// How long it is until the next frame is due.
    pub(super) fn time_left(&self) -> Duration {
        self.pace.time_left()
    }

    /// Adds to the events of the next frame.
    pub(super) fn take(&mut self, event: SdlEvent) {
        let time = self.pace.date(event.get_timestamp());
        self.is_exposed |= matches!(event, SdlEvent::Window { win_event: WindowEvent::Exposed, .. });
        self.events.extend(self.pads.translate(&event, time));
        events::translate(event, time, self.stretch(), self.window.size().into(), &mut self.events);
    }

    /// Waits until the next frame is due, and returns the time.
    pub(super) fn begin_frame(&mut self, window: &Window) -> Duration {
        let mode = self.window.get_display().and_then(|display| display.get_mode());
        let follows_display = window.vsync() || window.is_minimized() || window.is_idle;
        self.pace.begin_frame(
            follows_display.then(|| mode.map_or(0.0, |mode| mode.refresh_rate)),
            window.frame_cap(),
            window.is_idle,
        )
    }

    /// Passes on what the layers have asked for in this frame.
    pub fn obey(&mut self, window: &mut Window, devices: &mut Devices, renderer: &mut Renderer) {
        window.wishes.drain(..).for_each(|wish| self.grant(&wish));
        renderer.set_vsync(window.vsync());
        if std::mem::take(&mut self.is_exposed) {
            renderer.repaint();
        }
        devices.take_rumbles().for_each(|(pad, rumble)| self.pads.rumble(pad, rumble));

        if std::mem::replace(&mut self.cursor, window.cursor()) != window.cursor() {
            self.sdl.mouse().set_relative_mouse_mode(&self.window, self.cursor == Cursor::Captured);
            self.sdl.mouse().show_cursor(self.cursor != Cursor::Hidden);
            self.window.set_mouse_grab(self.cursor == Cursor::Confined);
        }

        let place = |corner: Vec2, size: Vec2| {
            let (corner, size) = ((corner * self.stretch()).as_ivec2(), (size * self.stretch()).as_uvec2());
            Rect::new(corner.x, corner.y, size.x, size.y)
        };
        let typing =
            devices.is_typing().then(|| devices.caret().map(|caret| place(caret.position(), caret.size())));
        let (before, text_input) = (std::mem::replace(&mut self.typing, typing), self.video.text_input());
        if let Some(Some(caret)) = typing.filter(|_| typing != before) {
            text_input.set_rect(&self.window, caret, 0);
        }
        match (before, typing) {
            (None, Some(_)) => text_input.start(&self.window),
            (Some(_), None) => text_input.stop(&self.window),
            _ => {}
        }
    }

    /// A system may refuse, and the game goes on with the window as it is.
    pub fn grant(&mut self, wish: &Wish) {
        let outcome = match *wish {
            Wish::Title(ref title) => self.window.set_title(title).map_err(|error| error.to_string()),
            Wish::Size(size) => self.resize(size, Room::confine),
            Wish::Fullscreen(fullscreen) => {
                self.window.set_fullscreen(fullscreen).map_err(|error| error.to_string())
            }
            Wish::Minimized(minimized) => {
                let is_done = if minimized { self.window.minimize() } else { self.window.restore() };
                if is_done { Ok(()) } else { Err(sdl3::get_error().to_string()) }
            }
        };
        outcome.unwrap_or_else(|why| crate::logs::warn!("the window was not changed: {why}"));
    }

    /// `size` is in logical pixels. `place` gives the new corner from the old one and the new size.
    fn resize(&mut self, size: UVec2, place: fn(Room, IVec2, UVec2) -> IVec2) -> Result<(), String> {
        self.zoom = self.zoom_for(size);
        let size = (size.as_vec2() * self.stretch()).round().as_uvec2().max(UVec2::ONE);
        let old = IVec2::from(self.window.position());
        let new = Room::of(&self.window).map_or(old, |room| place(room, old, size));
        self.window.set_size(size.x, size.y).map_err(|error| error.to_string())?;
        if new != old {
            // Wayland refuses, and places the window by itself.
            self.window.set_position(WindowPos::Positioned(new.x), WindowPos::Positioned(new.y));
        }
        Ok(())
    }

    fn zoom_for(&self, size: UVec2) -> f32 {
        let zoom =
            Room::of(&self.window).map_or(1.0, |room| room.zoom_for(size.as_vec2() * self.system_stretch()));
        zoom.max(LEAST_ZOOM)
    }

    /// SDL's units to a logical pixel.
    fn stretch(&self) -> f32 {
        self.system_stretch() * self.zoom
    }

    /// The same without the zoom. X11 and Windows measure in the screen's pixels, and the others in logical ones.
    fn system_stretch(&self) -> f32 {
        Shape::check_scale_factor(self.window.display_scale() / self.window.pixel_density()).unwrap_or(1.0)
    }
}

impl Clipboard for ClipboardUtil {
    fn text(&self) -> String {
        text::of_clipboard(self)
    }

    fn set_text(&self, text: &str) -> Result<(), String> {
        self.set_clipboard_text(&text.replace('\0', "")).map_err(|error| error.to_string())
    }
}
