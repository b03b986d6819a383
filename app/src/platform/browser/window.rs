//! The page's canvas, and what the game asks of it.

use std::rc::Rc;
use std::time::Duration;

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WebWindowHandle, WindowHandle,
};
use wasm_bindgen::prelude::*;

use super::events::{self, PageEvent};
use crate::Result;
use crate::config::WindowSettings;
use crate::input::{Devices, Event};
use crate::render::glam::uvec2;
use crate::render::{GpuSettings, Renderer};
use crate::window::{Clipboard, Cursor, Shape, SharedClipboard, Window, Wish};

#[wasm_bindgen(module = "/src/platform/browser/screen.js")]
extern "C" {
    type Screen;

    #[wasm_bindgen(constructor)]
    fn new(handle: u32, width: u32, height: u32, is_resizable: bool, is_high_dpi: bool) -> Screen;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Screen) -> u32;
    #[wasm_bindgen(method, getter)]
    fn height(this: &Screen) -> u32;
    #[wasm_bindgen(method, getter)]
    fn scale(this: &Screen) -> f32;
    #[wasm_bindgen(method, getter, js_name = isFullscreen)]
    fn is_fullscreen(this: &Screen) -> bool;
    #[wasm_bindgen(method, getter, js_name = isFocused)]
    fn is_focused(this: &Screen) -> bool;
    #[wasm_bindgen(method, js_name = setTitle)]
    fn set_title(this: &Screen, title: &str);
    #[wasm_bindgen(method, js_name = setSize)]
    fn set_size(this: &Screen, width: u32, height: u32);
    #[wasm_bindgen(method, js_name = setFullscreen)]
    fn set_fullscreen(this: &Screen, is_fullscreen: bool);
    #[wasm_bindgen(method, js_name = setCursor)]
    fn set_cursor(this: &Screen, is_shown: bool, is_locked: bool);
    #[wasm_bindgen(method, js_name = startClock)]
    fn start_clock(this: &Screen);
    /// Gives the milliseconds on the clock. A cap of 0 is none.
    #[wasm_bindgen(method, js_name = nextFrame)]
    async fn next_frame(this: &Screen, cap: u32) -> JsValue;
}

#[wasm_bindgen(module = "/src/platform/browser/input.js")]
extern "C" {
    #[derive(Clone)]
    type Input;

    #[wasm_bindgen(constructor)]
    fn new(screen: &Screen) -> Input;
    #[wasm_bindgen(method, js_name = takeEvents)]
    fn take_events(this: &Input) -> Vec<PageEvent>;
    #[wasm_bindgen(method, js_name = setTyping)]
    fn set_typing(this: &Input, is_typing: bool, x: f32, y: f32, height: f32);
    #[wasm_bindgen(method)]
    fn rumble(this: &Input, pad: u32, low: f32, high: f32, milliseconds: f64);
    #[wasm_bindgen(method, getter)]
    fn clipboard(this: &Input) -> String;
    #[wasm_bindgen(method)]
    fn copy(this: &Input, text: &str);
}

/// The number by which wgpu finds the canvas in the page.
const HANDLE: u32 = 1;

struct Canvas;

impl HasWindowHandle for Canvas {
    #[expect(unsafe_code, reason = "see the safety comment")]
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: this kind of handle is a number to look for, and points to nothing.
        Ok(unsafe { WindowHandle::borrow_raw(WebWindowHandle::new(HANDLE).into()) })
    }
}

impl HasDisplayHandle for Canvas {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(DisplayHandle::web())
    }
}

pub(crate) struct SystemWindow {
    screen: Screen,
    input: Input,
    /// Dated from the start of the clock.
    pub events: Vec<Event>,
}

impl SystemWindow {
    pub(super) fn open(title: &str, settings: &WindowSettings) -> Self {
        let [width, height] = settings.size;
        let screen = Screen::new(HANDLE, width, height, settings.resizable, settings.high_dpi);
        screen.set_title(title);
        screen.set_fullscreen(settings.fullscreen);
        Self { input: Input::new(&screen), screen, events: Vec::new() }
    }

    pub(super) async fn renderer(&self) -> Result<Renderer> {
        let size = self.shape().pixels;
        Ok(Renderer::windowed_async(&GpuSettings::new(), Canvas, size.x, size.y).await?)
    }

    pub fn clipboard(&self) -> SharedClipboard {
        SharedClipboard(Rc::new(self.input.clone()))
    }

    pub fn shape(&self) -> Shape {
        let mut shape = Shape {
            scale_factor: Shape::check_scale_factor(self.screen.scale()).unwrap_or(1.0),
            is_fullscreen: self.screen.is_fullscreen(),
            is_focused: self.screen.is_focused(),
            ..Shape::plain(uvec2(1, 1))
        };
        shape.set_pixels(uvec2(self.screen.width(), self.screen.height()));
        shape
    }

    /// Makes this moment the start, so that loading does not count as time in the game.
    pub(super) fn start_clock(&mut self) {
        self.screen.start_clock();
    }

    /// Gathers events until the browser wants the next frame, and returns the time. That stands still in a hidden tab.
    /// There is none once the player leaves the page.
    pub(super) async fn await_frame(&mut self, window: &Window) -> Option<Duration> {
        let now = self.screen.next_frame(window.frame_cap().unwrap_or(0)).await;
        self.events.extend(self.input.take_events().iter().filter_map(events::translate));
        now.as_f64().map(events::duration)
    }

    /// Passes on what the layers have asked for in this frame. A browser always waits for the display.
    pub fn obey(&mut self, window: &mut Window, devices: &mut Devices, _: &mut Renderer) {
        for wish in window.wishes.drain(..) {
            self.grant(&wish);
        }
        for (pad, rumble) in devices.take_rumbles() {
            self.input.rumble(pad.0, rumble.low(), rumble.high(), rumble.duration().as_secs_f64() * 1e3);
        }
        self.screen.set_cursor(window.cursor() != Cursor::Hidden, window.cursor() == Cursor::Captured);
        let (corner, size) =
            devices.caret().map(|caret| (caret.position(), caret.size())).unwrap_or_default();
        self.input.set_typing(devices.is_typing(), corner.x, corner.y, size.y);
    }

    pub fn grant(&mut self, wish: &Wish) {
        match *wish {
            Wish::Title(ref title) => self.screen.set_title(title),
            Wish::Size(size) => self.screen.set_size(size.x, size.y),
            Wish::Fullscreen(fullscreen) => self.screen.set_fullscreen(fullscreen),
            Wish::Minimized(true) => {
                crate::logs::warn!("the window was not changed: a page cannot be minimised")
            }
            Wish::Minimized(false) => {}
        }
    }
}

/// A page may read the clipboard only as the player pastes, so it has what was last pasted or copied.
impl Clipboard for Input {
    fn text(&self) -> String {
        self.clipboard()
    }

    fn set_text(&self, text: &str) -> Result<(), String> {
        self.copy(text);
        Ok(())
    }
}
