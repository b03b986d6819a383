//! The type `image`.

use patchlight_files::Result;
use patchlight_graph::{Description, Key, KeyKind, Node};

use super::keys::{blend_key, mip_keys, shared_keys};
use super::{Keys, Payload, SharedAssets, node};
use crate::renderable::Entry;
use crate::{Blend, Image};

pub(super) fn description() -> Description {
    let data = "reads it as plain numbers: no sRGB, no premultiplying, and 16 bits kept";
    Description::new("image", "a picture, at its own size")
        .key(Key::new("path", KeyKind::Path, "a PNG, JPEG, WebP or Radiance HDR file").required())
        .key(Key::new("data", KeyKind::Flag, data).default(false))
        .key(blend_key())
        .keys(shared_keys())
        .keys(mip_keys())
}

pub(super) fn read(keys: Keys<'_, '_>, assets: &SharedAssets) -> Result<Node<Payload>> {
    let (files, path) = (keys.files(), keys.require("path")?);
    let undecoded = assets.lock().picture(files, path, keys.value("data")?.flag()?)?;
    let image = Image::undecoded(keys.name(), undecoded).blend(keys.value("blend")?.choice(Blend::NAMED)?);
    Ok(node(keys, Entry::new(image))?.detail(path.text()?))
}
