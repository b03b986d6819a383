mod batches;
mod camera;
mod drawing;
mod kept;
mod marks;
mod material;
mod painted;
mod pass;
mod pipeline;
mod quad;
mod sheet;
mod snapshot;
mod sprite;
mod stamp;
mod table;
mod text;
mod trim;
mod unpacked;
mod views;
mod zooming;

use glam::Vec2;
use patchlight_files::Files;
use patchlight_graph::{Input, NodeType};

pub use self::camera::Camera2d;
use self::kept::Kept;
pub use self::marks::{Label, Paragraph, Polyline, Shape};
pub use self::material::CanvasMaterial;
use self::painted::Painter;
use self::pass::CanvasPass;
use self::sheet::{Audience, Sheet, State};
pub use self::snapshot::CanvasSnapshot;
pub use self::sprite::Sprite;
pub use self::stamp::Stamp;
use self::views::Framing;
use self::zooming::Zooms;
use super::declaration::{Declaration, more_settings, sharing_settings, target_settings};
use super::{Kind, renderable};
use crate::pass::{Prepare, Setup};
use crate::target::PICTURE;
pub use crate::text::{Align, Font, Fonts, TextStyle};
use crate::{Color, Result, Source};

/// Sprites, smooth-edged shapes and text, each over the ones before. It is emptied every time its frame is drawn.
///
/// Positions are in logical pixels from the top left, with y down, and angles are in radians, clockwise.
/// Shapes, text and textures share one draw call, and a canvas that is filled as it was is not drawn again.
///
/// ```
/// # use patchlight_render::*;
/// # let ship = Texture::from_pixels(1, 1, &[255; 4])?;
/// let mut frame = Frame::new();
/// let world = frame.add(Canvas::new("world").clear(Color::hex(0x101828)));
/// let canvas = &mut frame[world];
/// canvas.set_camera(Camera2d::new([160.0, 120.0], [1280.0, 720.0]).zoom(3.0));
/// canvas.rect([0.0, 200.0], [320.0, 40.0], Color::hex(0x335544)).rounded(8.0);
/// canvas.sprite(&ship, [160.0, 120.0]).rotation(0.3);
/// canvas.circle([160.0, 140.0], 6.0, Color::hex(0xff8800).brightness(4.0)).blend(Blend::Add);
/// canvas.on_screen(|canvas| {
///     canvas.text("Score", [16.0, 16.0], 24.0, Color::WHITE);
/// });
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Canvas {
    pub(crate) declaration: Declaration,
    framing: Framing,
    zooms: Zooms,
    /// What it can draw as sprites, under the names that were first given.
    reads: Vec<Source>,
    /// Made when text is first needed.
    fonts: Option<Fonts>,
    sheet: Sheet,
    kept: Kept,
    painter: Option<Painter>,
}

renderable!(Canvas, Canvas::new("removed"));

impl Canvas {
    /// An empty, transparent canvas.
    pub fn new(name: &str) -> Self {
        let (declaration, framing) = (Declaration::new(name), Framing::default());
        Self {
            declaration,
            framing,
            zooms: Zooms::default(),
            reads: Vec::new(),
            fonts: None,
            sheet: Sheet::new(),
            kept: Kept::default(),
            painter: None,
        }
    }

    /// The same, with fonts that other canvases can share.
    pub fn with_fonts(name: &str, fonts: &Fonts) -> Self {
        Self { fonts: Some(fonts.clone()), ..Self::new(name) }
    }

    /// Sets the colour that fills the first target before anything is drawn.
    #[must_use]
    pub fn clear(mut self, color: Color) -> Self {
        self.set_clear(color);
        self
    }

    /// Fixes the logical size. That much is shown, as large as fits the target and in its middle.
    #[must_use]
    pub fn view(mut self, size: impl Into<Vec2>) -> Self {
        self.set_view(size);
        self
    }

    /// Keeps pixel art exact: the [view](Self::view) is enlarged by a whole factor, cameras and upright sprites
    /// snap to its pixels, and every texture is [pixelated](crate::Texture::pixelated).
    #[must_use]
    pub fn pixel_perfect(mut self) -> Self {
        self.framing.is_pixel_perfect = true;
        self
    }

    /// Reads a target, for [`sprite_of`](Self::sprite_of) to draw.
    #[must_use]
    pub fn reads(mut self, target: impl Into<Source>) -> Self {
        let target = target.into();
        self.declaration.revise().reads.push((read_port(self.reads.len()), target.clone()));
        self.reads.push(target);
        self
    }

    target_settings!();
    more_settings!();
    sharing_settings!();

    /// Replaces all that it [reads](Self::reads). The same list as before needs no new plan.
    ///
    /// Sprites that are already drawn or [kept](Self::keep) stay with their targets, which must still be listed.
    pub fn set_reads<'a>(&mut self, targets: impl IntoIterator<Item = &'a str>) {
        let reads: Vec<Source> = targets.into_iter().map(Source::from).collect();
        if reads == self.reads {
            return;
        }
        for sheet in [&mut self.sheet].into_iter().chain(self.kept.spare.as_deref_mut()) {
            sheet.follow_reads(&self.reads, &reads);
        }
        self.declaration.revise().reads = (0..).map(read_port).zip(reads.iter().cloned()).collect();
        self.reads = reads;
    }

    /// Changes the [clear colour](Self::clear).
    pub fn set_clear(&mut self, color: Color) {
        self.framing.clear = color;
    }

    /// Changes the [view](Self::view). One with no area shows only the clear colour.
    pub fn set_view(&mut self, size: impl Into<Vec2>) {
        self.framing.view = Some(size.into());
    }

    /// Shows the canvas through a camera, until another is set.
    pub fn set_camera(&mut self, camera: Camera2d) {
        self.set_cameras([camera]);
    }

    /// Those that it is shown through.
    pub fn cameras(&self) -> &[Camera2d] {
        &self.framing.cameras
    }

    /// Shows the canvas through each of the cameras in turn. With none, the world is the screen.
    pub fn set_cameras(&mut self, cameras: impl IntoIterator<Item = Camera2d>) {
        self.framing.cameras.clear();
        self.framing.cameras.extend(cameras);
    }

    /// Whether it would come out transparent: nothing is drawn on it, and it has no clear colour.
    pub fn is_blank(&self) -> bool {
        let mut clears = self.framing.cameras.iter().map(|camera| camera.clear).chain([self.framing.clear]);
        let Sheet { content, mistake, .. } = &self.sheet;
        content.quads.is_empty() && mistake.is_none() && clears.all(|color| color == Color::TRANSPARENT)
    }

    /// Its fonts, to add to or to measure with.
    pub fn fonts(&mut self) -> &Fonts {
        self.fonts.get_or_insert_default()
    }

    /// The size of its screen if it fills a window of this logical size: that of its [view](Self::view), if it has one.
    pub fn screen_size(&self, window: impl Into<Vec2>) -> Vec2 {
        self.framing.view.unwrap_or(window.into())
    }

    /// Where a point of the window, such as the pointer, lies in the [view](Self::view) of a canvas that fills it.
    ///
    /// The point and the window's size are in logical pixels.
    pub fn window_to_screen(
        &self,
        point: impl Into<Vec2>,
        window: impl Into<Vec2>,
        scale_factor: f32,
    ) -> Vec2 {
        let window = window.into();
        let fit = self.framing.fit((window * scale_factor).round(), Some(window));
        (point.into() * scale_factor - fit.corner) / fit.scale
    }

    /// What `draw` adds is placed on the screen, whatever the cameras, and over all of the world.
    ///
    /// Clips around this call do not apply to it.
    pub fn on_screen<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.within(State { audience: Audience::Screen, clip: None, ..self.sheet.scope() }, draw)
    }

    /// What `draw` adds shows only inside a rectangle, and inside those of the calls around this one.
    pub fn clipped<T>(
        &mut self,
        corner: impl Into<Vec2>,
        size: impl Into<Vec2>,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let clip = Some(self.sheet.clip(corner.into(), size.into()));
        self.within(State { clip, ..self.sheet.scope() }, draw)
    }

    /// What `draw` adds is seen only by these [cameras](Self::set_cameras), counted from 0 up to 63.
    pub fn seen_by<T>(
        &mut self,
        cameras: impl IntoIterator<Item = usize>,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let chosen = cameras.into_iter().filter(|&index| index < 64).fold(0, |mask, index| mask | 1 << index);
        let audience = match self.sheet.scope().audience {
            Audience::Cameras(outer) => Audience::Cameras(outer & chosen),
            Audience::Screen => Audience::Screen,
        };
        self.within(State { audience, ..self.sheet.scope() }, draw)
    }

    /// Takes what a frame file says from `new`, and keeps what code gave it: marks, cameras and fonts.
    pub(crate) fn take_settings(&mut self, new: &Self) {
        for sheet in [&mut self.sheet].into_iter().chain(self.kept.spare.as_deref_mut()) {
            sheet.follow_reads(&self.reads, &new.reads);
        }
        self.framing = Framing { cameras: std::mem::take(&mut self.framing.cameras), ..new.framing.clone() };
        (self.declaration, self.reads) = (new.declaration.clone(), new.reads.clone());
    }

    fn within<T>(&mut self, scope: State, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.sheet.scope();
        self.sheet.set_scope(scope);
        let outcome = draw(self);
        self.sheet.set_scope(outer);
        outcome
    }
}

fn read_port(index: usize) -> String {
    format!("sprite {}", index + 1)
}

impl Kind for Canvas {
    type Pass = CanvasPass;

    fn node_type(&mut self, _: &Files) -> Result<NodeType> {
        if self.reads.len() + self.declaration.more.len() + 1 >= NodeType::PORT_LIMIT {
            let limit = NodeType::PORT_LIMIT - 2;
            return Err(self.declaration.error(format!("the limit on reads and further targets is {limit}")));
        }
        let inputs = (0..self.reads.len()).map(|index| Input::new(&read_port(index), PICTURE).auxiliary());
        self.declaration.node_type("canvas", inputs)
    }

    fn setup(&self, cx: &mut Setup<'_>, old: Option<&CanvasPass>) -> Result<CanvasPass> {
        CanvasPass::new(cx, self, old)
    }

    fn prepare(&self, pass: &mut CanvasPass, cx: &mut Prepare<'_>) -> Result<()> {
        pass.prepare(self, cx)
    }

    fn begin_frame(&mut self, time: Option<f32>) {
        time.into_iter().for_each(|time| self.paint(time));
        self.seal();
        // Only text looks different under a zoom, so no other canvas is drawn again when one ends.
        if self.fonts.is_some() {
            let Framing { cameras, zooming, .. } = &mut self.framing;
            zooming.clear();
            zooming.extend(self.zooms.observe(cameras));
        }
    }

    fn end_frame(&mut self) {
        self.turn();
    }
}
