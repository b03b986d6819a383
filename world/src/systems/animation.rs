//! Sprite clips, and tracks on any field.

mod clips;
mod ease;
mod playing;
mod sheet;
mod starts;
mod track;
mod tracks;

use serde::{Deserialize, Serialize};

pub(crate) use self::clips::Clips;
pub use self::clips::{Animation, Clip};
pub use self::ease::Ease;
pub(crate) use self::playing::Tracking;
pub(crate) use self::sheet::Sheet;
pub use self::track::{Keyframe, Track};
pub use self::tracks::Tracks;

/// What a clip or a track does at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Repeat {
    /// It stays there, and its entity gets the event `end:NAME`.
    Once,
    /// It starts again.
    Loop,
    /// It runs backwards, and then forwards again.
    PingPong,
}
