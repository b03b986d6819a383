//! Everything that touches the GPU.

mod gpu;
mod output;
mod pass;
mod pipelines;
mod stage;
mod stats;
mod targets;
mod uniforms;
mod uploads;
mod window;

use std::fmt;

use glam::{UVec2, Vec2};
use patchlight_graph::Plan;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use self::gpu::Gpu;
use self::output::Output;
use self::pass::Moment;
use self::stage::Stage;
pub use self::stats::Stats;
use self::uploads::Uploads;
use self::window::Window;
use crate::frame::{Layer, Stack};
use crate::{Color, Error, Frame, Picture, Result};

/// Draws frames on a GPU, in a window or with none.
///
/// It compiles a plan when the wiring or the size has changed, and keeps the pipelines and previous frames of the
/// renderables that are still there. `WGPU_BACKEND` (`vulkan`, `gl`, `metal`, `dx12`) picks the backend.
pub struct Renderer {
    /// With the fingerprint of the stack that it was compiled from.
    stage: Option<(u64, Stage)>,
    uploads: Uploads,
    output: Output,
    size: UVec2,
    scale_factor: f32,
    background: Color,
    /// How many frames have been drawn since the start or the last reset.
    index: u64,
    gpu: Gpu,
    /// Last, because the fields are dropped in order and all of the above may use the window's display.
    window: Option<Window>,
}

impl Renderer {
    /// A renderer with no window, for [screenshots](Self::screenshot) of this size. It needs no display.
    pub fn headless(width: u32, height: u32) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Self::new(None, Gpu::open(&instance, None)?, width, height)
    }

    /// A renderer for a window whose inside has this many physical pixels.
    ///
    /// It keeps `window` until it has let go of the surface. To go on using the window, pass a clone or an `Rc`.
    pub fn windowed(
        window: impl HasWindowHandle + HasDisplayHandle + 'static,
        width: u32,
        height: u32,
    ) -> Result<Self> {
        let (window, gpu) = Window::open(Box::new(window))?;
        Self::new(Some(window), gpu, width, height)
    }

    fn new(window: Option<Window>, gpu: Gpu, width: u32, height: u32) -> Result<Self> {
        let mut renderer = Self {
            stage: None,
            uploads: Uploads::new(&gpu),
            output: Output::new(&gpu),
            size: UVec2::ZERO,
            scale_factor: 1.0,
            background: if window.is_some() { Color::BLACK } else { Color::TRANSPARENT },
            index: 0,
            gpu,
            window,
        };
        renderer.resize(width, height)?;
        Ok(renderer)
    }

    /// Sets the frame's size in physical pixels. Previous frames are stretched to fit.
    ///
    /// A window may have no area, as when it is minimised. Nothing is drawn until it has some again.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        let size = UVec2::new(width, height);
        if size.min_element() == 0 && self.window.is_none() {
            return Err(Error::invalid(format!("a picture of {width}x{height} has no pixels")));
        }
        self.gpu.check_size("the frame", size)?;
        self.size = size;
        Ok(())
    }

    /// The frame's size in physical pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Sets how many physical pixels make a logical one. It starts at 1, and ignores what is not above 0.
    pub fn set_scale_factor(&mut self, factor: f32) {
        if factor > 0.0 && factor.is_finite() {
            self.scale_factor = factor;
        }
    }

    /// The frame's size as a canvas measures it.
    pub fn logical_size(&self) -> Vec2 {
        self.size.as_vec2() / self.scale_factor
    }

    /// Sets what shows where the output is transparent. At first that is black in a window, and else nothing.
    pub fn set_background(&mut self, color: Color) {
        self.background = if self.window.is_some() { color.over_black() } else { color };
    }

    /// Sets whether drawing waits for the display, as it does at first.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.window.iter_mut().for_each(|window| window.set_vsync(vsync));
    }

    /// Draws a frame, with `time` in seconds as its shaders' `frame.time`, and empties its canvases.
    ///
    /// Returns `false` if the window cannot be seen just now, so that nothing was drawn and nothing waited for
    /// the display. After a mistake in the frame, the last picture and all previous frames are as they were.
    pub fn draw(&mut self, frame: &mut Frame, time: f32) -> Result<bool> {
        self.draw_stack(Stack(&mut [Layer { name: None, frame }]), time)
    }

    /// [Draws](Self::draw) named frames as one plan, from the bottom up.
    ///
    /// Each has its own names, and can read all that lies under it as `below`. Its output, if it has one, goes
    /// over that. A layer that keeps its name keeps its previous frames, however the others come and go.
    ///
    /// ```
    /// # use patchlight_render::*;
    /// let (mut game, mut menu) = (Frame::new(), Frame::new());
    /// game.add(Canvas::new("world").clear(Color::WHITE));
    /// game.output("world");
    /// menu.add(Canvas::new("veil").clear(Color::BLACK.opacity(0.75)));
    /// menu.output("veil");
    ///
    /// let mut renderer = Renderer::headless(8, 8)?;
    /// renderer.draw_layers([("game", &mut game), ("menu", &mut menu)], 0.0)?;
    /// assert_eq!(renderer.screenshot()?.pixel(0, 0), Some([137, 137, 137, 255]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn draw_layers<'a>(
        &mut self,
        layers: impl IntoIterator<Item = (&'a str, &'a mut Frame)>,
        time: f32,
    ) -> Result<bool> {
        self.draw_stack(Stack(&mut Layer::list(layers)), time)
    }

    /// The last frame that was drawn, at the size that it had then. This waits for the GPU.
    pub fn screenshot(&mut self) -> Result<Picture> {
        let (_, stage) = self.stage.as_ref().ok_or_else(|| Error::invalid("no frame has been drawn yet"))?;
        self.output.read(&self.gpu, stage.shown(), stage.size(), self.background)
    }

    /// Makes the next frame a first one: `frame.index` is 0, and all previous frames are transparent.
    pub fn reset(&mut self) {
        self.index = 0;
    }

    /// The plan of the last frame that was drawn.
    pub fn plan(&self) -> Option<&Plan> {
        self.stage.as_ref().map(|(_, stage)| &stage.compiled().plan)
    }

    /// How much work there has been.
    pub fn stats(&self) -> Stats {
        self.gpu.stats()
    }

    /// The GPU's name and backend, for people to read.
    pub fn adapter(&self) -> String {
        let info = self.gpu.adapter.get_info();
        format!("{} ({:?})", info.name, info.backend)
    }

    fn draw_stack(&mut self, mut stack: Stack<'_, '_>, time: f32) -> Result<bool> {
        let drawn = self.run(&mut stack, time);
        let finished = stack.finish();
        self.uploads.sweep();
        drawn.and_then(|drawn| finished.map(|()| drawn))
    }

    fn run(&mut self, stack: &mut Stack<'_, '_>, time: f32) -> Result<bool> {
        if self.size.min_element() == 0 {
            return Ok(false);
        }
        let mut fresh = self.restage(stack)?;
        let Self { stage, uploads, output, gpu, window, size, .. } = self;
        let Some((_, next)) = fresh.as_mut().or(stage.as_mut()) else { return Ok(false) };
        let moment =
            Moment { time, index: self.index as u32, logical_size: size.as_vec2() / self.scale_factor };
        next.prepare(gpu, uploads, stack, moment)?;

        // As late as can be, since a surface's picture cannot be handed back unused on every backend.
        let surface = match window.as_mut().map(|window| window.acquire(gpu, *size)).transpose()? {
            Some(None) => return Ok(false),
            surface => surface.flatten(),
        };
        let mut encoder = gpu.encoder();
        if self.index == 0 {
            next.forget(gpu, &mut encoder);
        }
        let shown = next.record(gpu, &mut encoder);
        if let Some(surface) = &surface {
            output.record(gpu, &mut encoder, shown, &surface.texture, self.background);
        }
        gpu.submit(encoder);
        surface.into_iter().for_each(|surface| gpu.queue.present(surface));
        if fresh.is_some() {
            *stage = fresh;
        }
        self.index += 1;
        gpu.check("drawing the frame").map(|()| true)
    }

    /// A new stage, if the wiring or the size has changed. The old one stays whole, in case the new one fails.
    fn restage(&mut self, stack: &mut Stack<'_, '_>) -> Result<Option<(u64, Stage)>> {
        let fingerprint = stack.fingerprint();
        if self.stage.as_ref().is_some_and(|(old, stage)| *old == fingerprint && stage.size() == self.size) {
            return Ok(None);
        }
        // Also for a mere resize: compiling is what leaves the frames' files read and their shaders checked.
        let compiled = stack.compile_to_draw()?;
        self.gpu.count(|stats| stats.plans += 1);
        let old = self.stage.as_ref().map(|(_, stage)| stage);
        Ok(Some((fingerprint, Stage::new(&self.gpu, &mut self.uploads, stack, compiled, self.size, old)?)))
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("adapter", &self.adapter()).field("size", &self.size).finish()
    }
}
