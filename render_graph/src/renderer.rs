//! Runs frames on a GPU.

mod drawing;
mod job;
mod output;
mod pending;
mod readback;
mod recovery;
mod report;
mod skipping;
mod stage;
mod stillness;
mod timer;
mod window;

use std::fmt;
use std::rc::Rc;

use glam::{UVec2, Vec2};
use patchlight_graph::Plan;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use self::drawing::Current;
pub use self::drawing::DrawStatus;
use self::output::Output;
pub use self::pending::Readback;
pub use self::readback::Pixels;
use self::recovery::Recovery;
pub use self::report::{Outcome, PassReport, Report, TargetReport};
use self::stage::Stage;
use self::timer::Timer;
use self::window::Window;
use crate::frame::Stack;
use crate::gpu::answer::at_once;
use crate::gpu::{Gpu, Target, Uploads};
use crate::pass::{Pointer, Store};
use crate::{Color, Error, Frame, FrameLayer, GpuSettings, Result, Stats};

/// Draws frames on a GPU, in a window or with none.
///
/// It compiles a plan when the wiring or the size has changed, and keeps the pipelines and previous frames of the
/// renderables that are still there. Passes that would draw the same again are skipped. A lost device is replaced.
pub struct Renderer {
    current: Option<Current>,
    /// Whether the passes still hold the data of the last frame that was drawn.
    is_replayable: bool,
    optimized: bool,
    timer: Option<Timer>,
    uploads: Uploads,
    output: Output,
    size: UVec2,
    scale_factor: f32,
    background: Color,
    /// How many frames have been drawn since the start or the last reset.
    index: u64,
    /// That of the last frame.
    time: f32,
    pointer: Pointer,
    idles: bool,
    /// The background under the last frame, if the window still shows that frame.
    presented: Option<Color>,
    pub(crate) gpu: Gpu,
    /// It is there from the loss of a GPU until another is open.
    recovery: Option<Recovery>,
    window: Option<Window>,
}

impl Renderer {
    /// A renderer with no window, for [screenshots](Self::screenshot) of this size. It needs no display.
    pub fn headless(width: u32, height: u32) -> Result<Self> {
        Self::headless_with(&GpuSettings::new(), width, height)
    }

    /// The same as [`Renderer::headless`], with a choice of GPU.
    pub fn headless_with(settings: &GpuSettings, width: u32, height: u32) -> Result<Self> {
        let gpu = at_once(async { Gpu::open(&settings.instance(None).await, settings, None).await })?;
        Self::new(None, gpu, width, height)
    }

    /// A renderer for a window whose inside has this many physical pixels.
    ///
    /// It keeps `window` until it is dropped, and with it all that you have cloned through [`raw`](crate::raw). To go on
    /// using the window, pass a clone or an `Rc`.
    pub fn windowed(
        window: impl HasWindowHandle + HasDisplayHandle + 'static,
        width: u32,
        height: u32,
    ) -> Result<Self> {
        Self::windowed_with(&GpuSettings::new(), window, width, height)
    }

    /// The same as [`Renderer::windowed`], with a choice of GPU.
    pub fn windowed_with(
        settings: &GpuSettings,
        window: impl HasWindowHandle + HasDisplayHandle + 'static,
        width: u32,
        height: u32,
    ) -> Result<Self> {
        at_once(Self::windowed_async(settings, window, width, height))
    }

    /// The same as [`Renderer::windowed_with`], in the form that also works in a browser.
    pub async fn windowed_async(
        settings: &GpuSettings,
        window: impl HasWindowHandle + HasDisplayHandle + 'static,
        width: u32,
        height: u32,
    ) -> Result<Self> {
        let (window, gpu) = Window::open(Rc::new(window), settings).await?;
        Self::new(Some(window), gpu, width, height)
    }

    pub(crate) fn on(gpu: Gpu, width: u32, height: u32) -> Result<Self> {
        Self::new(None, gpu, width, height)
    }

    fn new(window: Option<Window>, gpu: Gpu, width: u32, height: u32) -> Result<Self> {
        let mut renderer = Self {
            current: None,
            is_replayable: false,
            optimized: true,
            timer: None,
            uploads: Uploads::new(&gpu),
            output: Output::new(&gpu),
            size: UVec2::ZERO,
            scale_factor: 1.0,
            background: if window.is_some() { Color::BLACK } else { Color::TRANSPARENT },
            index: 0,
            time: 0.0,
            pointer: Pointer::AT_REST,
            idles: false,
            presented: None,
            gpu,
            recovery: None,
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
        let color = color.finite();
        self.background = if self.window.is_some() { color.over_black() } else { color };
    }

    /// Sets whether drawing waits for the display, as it does at first.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.window.iter_mut().for_each(|window| window.set_vsync(vsync));
    }

    /// With `true`, a frame that the window already shows is not presented again, and gives [`DrawStatus::Unchanged`].
    ///
    /// The loop then has to keep its own pace, and to call [`repaint`](Self::repaint) when the system asks for that.
    pub fn set_idling(&mut self, idles: bool) {
        self.idles = idles;
    }

    /// Has the next frame presented even if nothing in it has changed, as when the window was covered.
    pub fn repaint(&mut self) {
        self.presented = None;
    }

    /// Sets what shaders see as `frame.pointer`, from 0 at the top left to 1, and as `frame.pressed`.
    pub fn set_pointer(&mut self, place: impl Into<Vec2>, is_pressed: bool) {
        self.pointer = Pointer::new(place.into(), is_pressed);
    }

    /// Draws a frame, with `time` in seconds as its shaders' `frame.time`, and empties its canvases.
    ///
    /// After a mistake in the frame, the last picture and all previous frames are as they were.
    pub fn draw(&mut self, frame: &mut Frame, time: f32) -> Result<DrawStatus> {
        self.draw_stack(Stack(&mut [FrameLayer::alone(frame)]), time)
    }

    /// [Draws](Self::draw) named frames as one plan, from the bottom up.
    ///
    /// Each has its own names, and can read all that lies under it as `below`. Its output, if it has one, goes
    /// over that. A layer that keeps its name keeps its previous frames, however the others come and go.
    /// A [`FrameLayer`] can have a clock of its own.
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
        layers: impl IntoIterator<Item: Into<FrameLayer<'a>>>,
        time: f32,
    ) -> Result<DrawStatus> {
        self.draw_stack(Stack(&mut Vec::from_iter(layers.into_iter().map(Into::into))), time)
    }

    /// With `false`, every pass runs in every frame, on its own and on textures of its own. The picture is the same,
    /// unless a custom pass has failed to say that it changed.
    pub fn set_optimized(&mut self, optimized: bool) {
        self.optimized = optimized;
    }

    /// Makes the next frame a first one: `frame.index` is 0, and all previous frames are transparent.
    pub fn reset(&mut self) {
        self.index = 0;
    }

    /// The plan of the last frame that was drawn.
    pub fn plan(&self) -> Option<&Plan> {
        self.current.as_ref().map(|current| &current.stage.compiled.plan)
    }

    /// How much work there has been.
    pub fn stats(&self) -> Stats {
        self.gpu.stats()
    }

    /// The GPU's name and backend, for people to read.
    pub fn adapter(&self) -> String {
        self.gpu.name()
    }

    pub(crate) fn show(&self, onto: &wgpu::Texture) -> Result<()> {
        self.gpu.run("the output", |encoder| {
            self.output.record(&self.gpu, encoder, self.shown()?, onto, self.background)
        })
    }

    pub(crate) fn exported(&self, target: &str) -> Result<&Store> {
        let stage = self.last_stage()?;
        let value = stage.compiled.target(target)?;
        if stage.compiled.exported().all(|export| export.index() != value.index()) {
            return Err(Error::invalid(format!(
                "`{target}` shares its memory with other targets; `export` it first"
            )));
        }
        Ok(stage.last(value))
    }

    fn last_stage(&self) -> Result<&Stage> {
        self.current
            .as_ref()
            .map(|current| &current.stage)
            .ok_or_else(|| Error::invalid("no frame has been drawn yet"))
    }

    fn shown(&self) -> Result<&Target> {
        let stage = self.last_stage()?;
        Ok(stage.shown(1 - stage.stores.side).unwrap_or(&self.uploads.blank))
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("adapter", &self.adapter()).field("size", &self.size).finish()
    }
}
