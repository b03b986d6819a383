//! A table as a PNG picture.

use std::io::Cursor;

use glam::{UVec2, Vec3};
use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, ImageError};

use super::Lut;
use crate::texture::limits;

pub(super) fn read(bytes: &[u8]) -> Result<Lut, String> {
    let damaged = |error: ImageError| format!("cannot decode this picture: {error}");
    let decoder = PngDecoder::with_limits(Cursor::new(bytes), limits()).map_err(damaged)?;
    let size = UVec2::from(decoder.dimensions());
    let (side, limit) = (size.min_element(), Lut::SIDE_LIMIT);
    if !(2..=limit).contains(&side) || size.max_element() != side * side {
        let UVec2 { x, y } = size;
        return Err(format!(
            "a strip is N squares of N pixels a side, as 256x16, with N up to {limit}; this is {x}x{y}"
        ));
    }
    let picture = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgb16();
    let next_square = if size.x > size.y { UVec2::X } else { UVec2::Y } * side;
    Ok(Lut::tabulate(side, |entry| {
        let at = entry.truncate() + entry.z * next_square;
        Vec3::from(picture.get_pixel(at.x, at.y).0.map(f32::from)) / 65535.0
    }))
}
