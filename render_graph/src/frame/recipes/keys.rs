//! The keys, and the kinds of value, that several types have.

use patchlight_graph::{Key, KeyKind};

use crate::TargetFormat;
use crate::target::Size;

/// Those that every type has.
pub(super) fn shared_keys() -> [Key; 3] {
    let scale = "a multiple of the frame's size, or of a picture's own, rounded up";
    let size = KeyKind::list(KeyKind::Whole(1..=Size::LONGEST.into()), 2..=2);
    let format = KeyKind::choice(TargetFormat::NAMED);
    [
        Key::new("scale", KeyKind::POSITIVE, scale).default(1).usual(0.1..=2.0),
        Key::new("size", size, "a fixed `[width, height]`").unit("pixels").excludes("scale"),
        Key::new("format", format, "how the target stores its colour")
            .otherwise("`Rgba16Float` in most types"),
    ]
}
