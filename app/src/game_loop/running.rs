use std::mem::swap;

use super::Shared;
use crate::clock::{Clock, LayerClock};
use crate::events::Owner;
use crate::input::{Button, Input, Span};
use crate::interface::LayerUi;
use crate::readbacks::Request;
use crate::render::glam::Vec2;
use crate::render::{Canvas, CanvasSnapshot, Frame, FrameLayer, Handle, Shader};
use crate::sound::LayerSound;
use crate::{LayerCamera, Result};

/// The name by which a layer's passes read its canvas.
const CANVAS: &str = "canvas";

/// A broken frame is read again after so many frames.
const RETRY: u32 = 20;

/// A layer that has entered, with the parts of a context that are its own.
pub(super) struct Running {
    pub id: Owner,
    /// Its name in the plan, which no other layer has.
    pub label: String,
    pub clock: LayerClock,
    pub input: Input,
    pub frame: Frame,
    /// What is drawn in its place while its files are missing or broken, and the frames since that began.
    placeholder: Option<(Frame, u32)>,
    pub camera: LayerCamera,
    pub sound: LayerSound,
    pub ui: LayerUi,
    pub readbacks: Vec<Request>,
    /// Where its shaders last saw the pointer, from 0 to 1.
    pointer: Vec2,
    /// It is outside the frame while the layer runs, so that both can be borrowed at once.
    pub canvas: Canvas,
    /// What the last tick drew. It is shown until the next tick, since not every frame has one.
    drawn_by_tick: Option<CanvasSnapshot>,
    lent_to: Option<Handle<Canvas>>,
    /// A canvas costs no pass until something is drawn on it.
    has_used_canvas: bool,
    has_used_camera: bool,
    /// Whether the input was enabled when a pause switched it off.
    input_was_enabled: Option<bool>,
    pub is_shown: bool,
    was_drawn: bool,
    pub has_updated: bool,
}

impl Running {
    pub fn new<Game>(id: Owner, label: String, shared: &Shared<Game>) -> Result<Self> {
        let mut frame = Frame::with_files(&shared.assets.files());
        frame.add(Canvas::new(CANVAS));
        let mut input = Input::new();
        shared.bindings.apply_to(&mut input);
        Ok(Self {
            id,
            label,
            clock: LayerClock::new(&shared.clock),
            input,
            ui: LayerUi::new(&mut frame, shared.assets.fonts(), &shared.window),
            frame,
            placeholder: None,
            camera: LayerCamera::new(shared.window.size()),
            sound: shared.mixer.add_layer()?,
            canvas: Canvas::with_fonts(CANVAS, shared.assets.fonts()),
            readbacks: Vec::new(),
            pointer: Vec2::splat(0.5),
            drawn_by_tick: None,
            lent_to: None,
            has_used_canvas: false,
            has_used_camera: false,
            input_was_enabled: None,
            is_shown: true,
            was_drawn: false,
            has_updated: false,
        })
    }

    /// That of its UI, and then its own.
    pub fn inputs(&mut self) -> impl Iterator<Item = &mut Input> {
        self.ui.input().into_iter().chain([&mut self.input])
    }

    pub fn begin_tick(&mut self) {
        self.clock.begin_tick();
        if self.drawn_by_tick.take().is_some() {
            self.canvas.restore(None);
        }
    }

    pub fn end_tick(&mut self) {
        self.input.clear(Span::Tick);
        self.drawn_by_tick = self.canvas.snapshot();
    }

    pub fn switch_input(&mut self, is_paused: bool) {
        self.ui.input().into_iter().for_each(|input| input.set_enabled(!is_paused));
        if is_paused {
            self.input_was_enabled.get_or_insert(self.input.is_enabled());
            self.input.set_enabled(false);
        } else if let Some(was_enabled) = self.input_was_enabled.take() {
            self.input.set_enabled(was_enabled);
        }
    }

    /// Puts the canvas and the UI into the frame, and plays its patches.
    pub fn compose(&mut self, is_paused: bool, window: Vec2) -> Result<()> {
        self.pointer = self.input.pointer().map_or(self.pointer, |point| point / window);
        self.lend_canvas()?;
        self.ui.finish(&self.label, is_paused, &mut self.frame)?;
        self.sound.follow_frame(&mut self.frame)
    }

    /// It is taken back by [`Running::end_frame`].
    fn lend_canvas(&mut self) -> Result<()> {
        if !self.has_used_canvas {
            if self.canvas.is_blank() {
                return Ok(());
            }
            self.has_used_canvas = true;
            self.ui.raise(&mut self.frame);
        }
        // Otherwise the layer may have given the canvas cameras of its own.
        self.has_used_camera |= !self.camera.is_untouched();
        if self.has_used_camera {
            self.canvas.set_camera(self.camera.to_camera2d());
        }
        // The layer may have put another frame in place of its own.
        let handle = match self.frame.contains(CANVAS) {
            true => self.frame.find(CANVAS)?,
            false => self.frame.add(Canvas::new(CANVAS)),
        };
        self.frame.overlay(CANVAS);
        swap(&mut self.frame[handle], &mut self.canvas);
        self.lent_to = Some(handle);
        Ok(())
    }

    /// If its frame comes from files and cannot be drawn, logs why, and shows a placeholder until it can.
    pub fn stand_in_if_broken(&mut self) -> bool {
        let is_suspect = self.is_shown && self.placeholder.is_none() && !self.frame.files().list().is_empty();
        let Some(Err(error)) = is_suspect.then(|| self.frame.check()) else { return false };
        crate::logs::error!("{error}\n  the layer `{}` shows a placeholder", self.label);
        let mut frame = Frame::new();
        frame.add(Shader::from_source("placeholder", include_str!("placeholder.wgsl")));
        frame.output("placeholder");
        self.placeholder = Some((frame, 0));
        true
    }

    pub fn show(&mut self, clock: &Clock) -> Option<FrameLayer<'_>> {
        self.was_drawn = self.is_shown && self.placeholder.is_none();
        let frame = self.placeholder.as_mut().map_or(&mut self.frame, |placeholder| &mut placeholder.0);
        let time = self.clock.frame_time(clock);
        let layer = FrameLayer::new(&self.label, frame)
            .clock(time.seconds(), self.clock.frame_index())
            .delta(time.delta())
            .held(self.clock.is_stopped())
            .pointer(self.pointer, self.input.is_down(Button::MOUSE_LEFT));
        self.is_shown.then_some(layer)
    }

    pub fn end_frame(&mut self, clock: &Clock) {
        if !std::mem::take(&mut self.was_drawn) {
            self.frame.skip();
        }
        if let Some(handle) = self.lent_to.take() {
            swap(&mut self.frame[handle], &mut self.canvas);
        }
        if self.drawn_by_tick.is_some() {
            self.canvas.restore(self.drawn_by_tick.as_ref());
        }
        if std::mem::take(&mut self.has_updated) {
            self.input.clear(Span::Frame);
        } else {
            self.input.clear_unread(Span::Frame);
        }
        self.placeholder.take_if(|(_, frames)| {
            *frames += 1;
            frames.is_multiple_of(RETRY) && self.frame.reload().is_ok()
        });
        self.clock.end_frame(clock);
        self.sound.report_faults(&self.label);
    }
}
