//! The effects that ship. Each is WGSL that a user could have written, behind typed settings.

mod bloom;
mod blur;
mod fxaa;
mod grade;
mod lut;
mod parts;
mod settings;
mod tone_map;
mod vignette;

pub use self::bloom::Bloom;
pub use self::blur::Blur;
pub use self::fxaa::Fxaa;
pub use self::grade::Grade;
pub use self::lut::Lut;
pub(crate) use self::parts::Parts;
pub(crate) use self::settings::{Effect, INPUT};
pub use self::tone_map::{ToneCurve, ToneMap};
pub use self::vignette::Vignette;
