//! The way in to wgpu: passes of your own, a device of your own, and textures that come and go.
//!
//! Only this module names wgpu's types. It follows the version of wgpu that it [re-exports](wgpu).
//!
//! ```
//! use patchlight_render::raw::{self, Custom, Recording, Setup, wgpu};
//! use patchlight_render::{Frame, Renderer, Result};
//!
//! const WGSL: &str = "
//!     @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
//!         return vec4f(f32(index) - 1.0, f32(index % 2u) * 2.0 - 1.0, 0.0, 1.0);
//!     }
//!     @fragment fn fragment() -> @location(0) vec4f { return vec4f(1.0, 0.0, 0.0, 1.0); }";
//!
//! #[derive(Clone)]
//! struct Triangle;
//!
//! impl raw::Pass for Triangle {
//!     type State = wgpu::RenderPipeline;
//!
//!     fn setup(&self, cx: &mut Setup, _old: Option<&Self::State>) -> Result<Self::State> {
//!         cx.pipeline(WGSL)
//!     }
//!
//!     fn draw(pipeline: &Self::State, pass: &mut wgpu::RenderPass, _: &Recording) {
//!         pass.set_pipeline(pipeline);
//!         pass.draw(0..3, 0..1);
//!     }
//! }
//!
//! let mut frame = Frame::new();
//! frame.add(Custom::new("triangle", Triangle).multisampled());
//! frame.output("triangle");
//! let mut renderer = Renderer::headless(64, 64)?;
//! renderer.draw(&mut frame, 0.0)?;
//! assert_eq!(renderer.screenshot()?.pixel(32, 32), Some([255, 0, 0, 255]));
//! # Ok::<(), patchlight_render::Error>(())
//! ```

mod custom;
mod import;

pub use wgpu;

pub use self::custom::{Custom, Pass};
pub use self::import::Import;
use crate::gpu::Gpu;
use crate::pass::Store;
pub use crate::pass::{Binding, Bindings, Prepare, Recording, Setup};
use crate::{Error, Renderer, Result};

/// A renderer on your own device, for a frame of this size. Get its picture with [`show`] or [`texture`].
///
/// The device keeps its own handlers. If it is lost, make another renderer; frames and textures carry over.
pub fn renderer(device: &wgpu::Device, queue: &wgpu::Queue, width: u32, height: u32) -> Result<Renderer> {
    Renderer::on(Gpu::borrow(device.clone(), queue.clone()), width, height)
}

/// The renderer's device. After a [recovery](crate::Stats::recoveries) it is another.
pub fn device(renderer: &Renderer) -> &wgpu::Device {
    &renderer.gpu.device
}

/// The renderer's queue.
pub fn queue(renderer: &Renderer) -> &wgpu::Queue {
    &renderer.gpu.queue
}

/// Stretches the last frame over a texture, such as that of your own surface, as sRGB whatever its format says.
pub fn show(renderer: &Renderer, onto: &wgpu::Texture) -> Result<()> {
    renderer.show(onto)
}

/// The texture of an [exported](crate::Frame::export) target, as the last frame left it. Ask again after each draw.
pub fn texture<'a>(renderer: &'a Renderer, target: &str) -> Result<&'a wgpu::Texture> {
    let view = renderer.exported(target)?.view();
    view.map(wgpu::TextureView::texture).ok_or_else(|| Error::invalid(format!("`{target}` is a buffer")))
}

/// The same as [`texture`], for a buffer.
pub fn buffer<'a>(renderer: &'a Renderer, target: &str) -> Result<&'a wgpu::Buffer> {
    renderer
        .exported(target)
        .map(Store::buffer)?
        .ok_or_else(|| Error::invalid(format!("`{target}` is not a buffer")))
}
