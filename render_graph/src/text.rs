//! From strings to placed glyphs, and from glyphs to pictures. Nothing here knows of a canvas.
//!
//! cosmic-text shapes one word at a time. Words are remembered, so an edited text costs little to shape again.
//! A [`TextBlock`] holds a cell for each grapheme, and breaks, orders and aligns its lines from those.

mod block;
mod emoji;
mod faces;
mod fallback;
mod fonts;
mod layout;
mod limits;
mod memo;
mod raster;
mod rich;
mod shaping;
mod style;
mod word;

pub use self::block::TextBlock;
pub use self::fonts::{Font, Fonts};
pub(crate) use self::raster::{Fitting, Glyph, GlyphKey};
pub use self::rich::{RichText, SpanStyle};
pub use self::style::{Align, TextStyle};
