//! A frame graph on wgpu. You name the passes and what each reads; order, clears, sizes, bindings and the
//! reuse of textures follow from the names.
//!
//! A [`Frame`] holds renderables, each with a target that bears its name. A [`Renderer`] draws it, in a window
//! or with none.
//!
//! ```
//! use patchlight_render::{Canvas, Color, Frame, Renderer, Shader};
//!
//! const TRAILS: &str = "
//!     @fragment
//!     fn main(pixel: Pixel) -> @location(0) vec4f {
//!         let before = textureSample(previous_trails, linear_sampler, pixel.uv);
//!         return max(textureSample(world, linear_sampler, pixel.uv), 0.9 * before);
//!     }";
//!
//! let mut frame = Frame::new();
//! let world = frame.add(Canvas::new("world").clear(Color::BLACK));
//! frame.add(Shader::from_source("trails", TRAILS).reads("world").reads_previous("trails"));
//! frame.output("trails");
//!
//! let mut renderer = Renderer::headless(320, 180)?;
//! for step in 0..30 {
//!     let time = step as f32 / 60.0;
//!     frame[world].circle([40.0 + 480.0 * time, 90.0], 12.0, Color::hex(0xff8800));
//!     renderer.draw(&mut frame, time)?;
//! }
//! let picture = renderer.screenshot()?;
//! assert_eq!(picture.pixel(272, 90), Some([0xff, 0x88, 0x00, 0xff]));
//! # Ok::<(), patchlight_render::Error>(())
//! ```
//!
//! Several renderables can draw on one target, and a running frame can be rewired with no risk:
//!
//! ```
//! # use patchlight_render::*;
//! let mut frame = Frame::new();
//! frame.add(Canvas::new("world"));
//! frame.add(Canvas::new("score").onto("world"));
//! frame.output("world");
//!
//! let missing = frame.edit(|frame| {
//!     frame.output("blurred");
//!     Ok(frame.add(Shader::new("blurred", "nowhere.wgsl").reads("world")))
//! });
//! assert!(missing.is_err() && !frame.contains("blurred"));
//! assert_eq!(frame.plan()?.slots().len(), 1);
//! # Ok::<(), Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | draw sprites, shapes and text | [`Canvas`], [`Texture`], [`Color`], [`Camera2d`] |
//! | draw lit meshes | [`Scene3d`], [`SceneView`], [`ShadowMap`], [`Model`] |
//! | run your own WGSL | [`Shader`], [`Compute`], [`Quads`] |
//! | add an effect | [`Blur`], [`Bloom`], [`ToneMap`], [`Grade`], [`Fxaa`], [`Vignette`] |
//! | show a picture, or stack targets | [`Image`], [`Composite`] |
//! | read last frame's target | [`Shader::reads_previous`], [`Source::previous`] |
//! | run a pass many times, or give it mip levels | [`Shader::repeat`], [`Shader::mips`], [`Shader::reduce`] |
//! | reuse a piece of frame | [`Subframe`] |
//! | draw a menu over a game | [`Renderer::draw_layers`] |
//! | read a frame file | [`Frame::load`] |
//! | see any target, or what a frame cost | [`Renderer::read`], [`Renderer::report`] |
//! | use wgpu itself | [`raw`] |
//! | validate or inspect with no GPU | [`Frame::check`], [`Frame::plan`] |
//!
//! Targets hold linear, premultiplied colour, which is encoded as sRGB once, on the way out.

mod budget;
mod color;
mod error;
mod frame;
mod gpu;
mod pass;
mod picture;
mod platform;
pub mod raw;
mod renderable;
mod renderer;
mod target;
mod text;
mod texture;
mod wgsl;

pub use color::{Blend, Color};
pub use error::{Error, ErrorKind, Result};
pub use frame::{Frame, FrameLayer, Handle, NodeTypes};
pub use gpu::{Backend, GpuSettings, Stats};
pub use patchlight_files::Files;
pub use patchlight_graph::{Catalog, Description, Key, KeyKind, NodeKeys};
pub use picture::Picture;
pub use renderable::canvas::*;
pub use renderable::composite::*;
pub use renderable::effect::*;
pub use renderable::live::{Gives, Live, LiveContext, LiveNode};
pub use renderable::mesh::*;
pub use renderable::param::*;
pub use renderable::shader::*;
pub use renderable::{Image, Renderable, Source, Subframe};
pub use renderer::{DrawStatus, Outcome, PassReport, Pixels, Readback, Renderer, Report, TargetReport};
pub use target::TargetFormat;
pub use text::{RichText, SpanStyle, TextBlock};
pub use texture::Texture;
pub use {glam, raw_window_handle};
pub use {patchlight_files as files, patchlight_graph as graph};
