//! Sound and picture in one graph. A frame holds a patch, and meters on its sound feed shaders by name.
//!
//! ```
//! use patchlight_audio::Patch;
//! use patchlight_render::{Frame, Renderer, Shader};
//! use patchlight_show::{Level, PatchNode, Soundtrack};
//!
//! const GLOW: &str = "
//!     @fragment
//!     fn main(pixel: Pixel) -> @location(0) vec4f { return vec4f(vec3f(params.amount), 1.0); }";
//!
//! let song = Patch::new();
//! song.output(song.sine(120.0) * song.param("volume", 1.0));
//!
//! let mut frame = Frame::new();
//! frame.param("energy", 0.5);
//! frame.add(PatchNode::from_patch("song", song).param_from("volume", "energy"));
//! frame.add(Level::new("loud", "song"));
//! frame.add(Shader::from_source("glow", GLOW).param_from("amount", "loud"));
//! frame.output("glow");
//!
//! let (_soundtrack, mut engine) = Soundtrack::detached(&mut frame, 48_000)?;
//! let mut renderer = Renderer::headless(8, 8)?;
//! engine.render(800);
//! renderer.draw(&mut frame, 0.0)?;
//! assert_eq!(renderer.read_pixels("glow")?.values()[0].x, 0.5);
//! # Ok::<(), patchlight_render::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | put a patch in a frame | [`PatchNode`] |
//! | give shaders and effects numbers | [`Level`], [`Bands`], [`Control`], [`Beat`] |
//! | give them textures | [`Spectrum`], [`Waveform`] |
//! | read a frame file that has those | [`node_types`] |
//! | play a frame's patches, outside an app | [`Soundtrack`] |
//! | see both as one graph | [`plan`] |

mod frame_sound;
mod joined;
mod link;
mod meter;
mod node_types;
mod patch_node;
mod soundtrack;

pub use frame_sound::patch_of;
pub use joined::plan;
pub use meter::{Bands, Beat, Control, Level, MeterInput, Spectrum, Waveform};
pub use node_types::{node_types, node_types_with};
pub use patch_node::PatchNode;
pub use soundtrack::Soundtrack;

/// A mistake in a frame's sound is one in the frame.
fn refused(error: patchlight_audio::Error) -> patchlight_render::Error {
    match error {
        patchlight_audio::Error::File(located) => located.into(),
        other => patchlight_render::Error::invalid(other.to_string()),
    }
}
