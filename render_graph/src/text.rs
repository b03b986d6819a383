//! From strings to placed glyphs, and from glyphs to pictures. Nothing here knows of a canvas.

mod emoji;
mod fonts;
mod raster;
mod shaping;
mod style;

pub use self::fonts::{Font, Fonts};
pub(crate) use self::raster::GlyphKey;
pub(crate) use self::shaping::Glyph;
pub use self::style::{Align, TextStyle};
