//! The keys, and the kinds of value, that several types have.

use patchlight_graph::{Key, KeyKind};

use crate::renderable::ONTO;
use crate::target::{Layout, Size};
use crate::{Blend, TargetFormat};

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

/// Those of a type that makes its target in one pass.
pub(super) fn mip_keys() -> [Key; 2] {
    let mips = "gives the target mip levels down to one pixel, each the average of the one before";
    let levels = KeyKind::Whole(1..=Layout::MOST_LEVELS.into());
    [
        Key::new("mips", KeyKind::Flag, mips).default(false).excludes(ONTO),
        Key::new("mip_levels", levels, "the same, with at most this many levels")
            .excludes(ONTO)
            .excludes("mips"),
    ]
}

/// For a type of one pass whose inputs have names.
pub(super) fn size_of_key() -> Key {
    let help = "the name of an input, whose size then stands in for the frame's";
    Key::new("size_of", KeyKind::Text, help).excludes("size").excludes(ONTO)
}

pub(super) fn blend_key() -> Key {
    Key::new("blend", KeyKind::choice(Blend::NAMED), "how it goes onto a target")
        .default("normal")
        .needs(ONTO)
}

/// For a type that draws on further pictures.
pub(super) fn targets_key() -> Key {
    let help = "further targets of the same size, each with its format; others read `\"node.name\"`";
    Key::new("targets", KeyKind::map(KeyKind::choice(TargetFormat::NAMED)), help)
}
