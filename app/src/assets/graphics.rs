//! Loaders and placeholders for what is drawn.

use super::{AssetFile, Load, Placeholder};
use crate::Result;
use crate::render::{CanvasMaterial, Color, Font, Lut, Material, MaterialMap, Mesh, Model, Object, Texture};

const PICTURES: &[&str] = &["png", "jpg", "jpeg", "webp", "hdr"];
const MAPS: &[&str] = &["png", "jpg", "jpeg", "webp"];

/// A loader for a texture whose pixels [stay hard](Texture::pixelated).
pub fn pixelated(file: &AssetFile) -> Result<Texture> {
    Ok(Texture::load(file.files(), file.path())?.pixelated())
}

/// A loader for a texture that [does not shimmer](Texture::mipmapped) when it is drawn small.
pub fn mipmapped(file: &AssetFile) -> Result<Texture> {
    Ok(Texture::load(file.files(), file.path())?.mipmapped())
}

/// A loader for a texture that holds [numbers and no colours](Texture::load_data), such as noise.
pub fn as_data(file: &AssetFile) -> Result<Texture> {
    Ok(Texture::load_data(file.files(), file.path())?)
}

/// For the types whose own `load` takes files and a path.
macro_rules! load {
    ($($type:ty: $extensions:expr),*) => {$(
        impl Load for $type {
            const EXTENSIONS: &[&str] = $extensions;

            fn load(file: &AssetFile) -> Result<Self> {
                Ok(Self::load(file.files(), file.path())?)
            }
        }
    )*};
}

load!(Texture: PICTURES, MaterialMap: MAPS, Model: &["gltf", "glb"], Lut: &["cube", "png"]);

/// It is checked, so that a mistake fails the asset and not the frame. One with parameters needs a loader that
/// declares them.
impl Load for CanvasMaterial {
    const EXTENSIONS: &[&str] = &["wgsl"];

    fn load(file: &AssetFile) -> Result<Self> {
        let material = Self::load(file.files(), file.path())?;
        material.check()?;
        Ok(material)
    }
}

/// It joins [`Assets::fonts`](super::Assets::fonts).
impl Load for Font {
    const EXTENSIONS: &[&str] = &["ttf", "otf", "ttc", "otc"];

    fn load(file: &AssetFile) -> Result<Self> {
        Ok(file.fonts().load(file.files(), file.path())?)
    }
}

/// One clear pixel, and a checker of magenta and black, 64 pixels wide.
impl Placeholder for Texture {
    fn loading() -> Self {
        Self::from_pixels(1, 1, &[0; 4]).expect("four bytes are one pixel")
    }

    fn failed() -> Self {
        let lit = |index: u32| if (index / 8 + index / (8 * 64)).is_multiple_of(2) { 255 } else { 0 };
        let pixels: Vec<u8> = (0..64 * 64).flat_map(|index| [lit(index), 0, lit(index), 255]).collect();
        Self::from_pixels(64, 64, &pixels).expect("there are four bytes for each pixel").pixelated()
    }
}

/// White, which leaves a material its own colour, and the checker.
impl Placeholder for MaterialMap {
    fn loading() -> Self {
        Self::from_pixels(1, 1, &[255; 4]).expect("four bytes are one pixel")
    }

    fn failed() -> Self {
        Self::from_texture(&Texture::failed())
    }
}

/// No objects, and a checkered cube of side 1 that needs no light.
impl Placeholder for Model {
    fn loading() -> Self {
        Self::from_objects([])
    }

    fn failed() -> Self {
        let material = Material::new(Color::WHITE).color_map(&MaterialMap::failed()).unlit();
        Self::from_objects([Object::new(&Mesh::cube(1.0), &material)])
    }
}

/// Clear, and magenta.
impl Placeholder for CanvasMaterial {
    fn loading() -> Self {
        Self::from_source("loading", "fn shade(mark: Mark) -> vec4f { return vec4f(0.0); }")
    }

    fn failed() -> Self {
        let wgsl = "fn shade(mark: Mark) -> vec4f { return vec4f(1.0, 0.0, 1.0, 1.0) * mark.color.a; }";
        Self::from_source("failed", wgsl)
    }
}

/// A table that changes nothing.
impl Placeholder for Lut {
    fn loading() -> Self {
        Self::from_fn(2, |color| color)
    }
}

/// The built-in font.
impl Placeholder for Font {
    fn loading() -> Self {
        Self::default()
    }
}
