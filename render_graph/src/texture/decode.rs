//! From files and straight alpha to premultiplied texels, so that filtering leaves no fringes.

use std::io::Cursor;

use glam::UVec2;
use half::f16;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::{Texels, Texture};
use crate::color::{decode, encode};
use crate::{Error, Result, TargetFormat};

pub(crate) fn check_pixels(width: u32, height: u32, rgba: &[u8]) -> Result<UVec2> {
    let size = UVec2::new(width, height);
    check_size(size).map_err(Error::invalid)?;
    let (needed, given) = (4 * size.element_product() as usize, rgba.len());
    if needed != given {
        return Err(Error::invalid(format!("{width}x{height} pixels take {needed} bytes, not {given}")));
    }
    Ok(size)
}

fn check_size(size: UVec2) -> Result<(), String> {
    let (UVec2 { x, y }, limit) = (size, Texture::PIXEL_LIMIT);
    match u64::from(x) * u64::from(y) {
        0 => Err(format!("a picture of {x}x{y} has no pixels")),
        pixels if pixels > limit => Err(format!("a picture of {x}x{y} is over the limit of {limit} pixels")),
        _ => Ok(()),
    }
}

/// Bounds what a decoder holds beside the pixels. A PNG's colour profile can inflate a thousand times.
pub(crate) fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.max_alloc = Some(128 << 20);
    limits
}

/// A JPEG is turned as its camera says only if `upright`: glTF has maps read as they are stored.
pub(crate) fn picture(bytes: &[u8], upright: bool) -> Result<DynamicImage, String> {
    let damaged = |error: ImageError| format!("cannot decode this picture: {error}");
    let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) = image::guess_format(bytes) else {
        return Err("this is not a PNG or JPEG picture".into());
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits());
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    check_size(decoder.dimensions().into())?;

    // Cameras store a photograph on its side, and say so.
    let orientation = decoder.orientation().ok().filter(|_| upright && format == ImageFormat::Jpeg);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    if let Some(orientation) = orientation {
        picture.apply_orientation(orientation);
    }
    Ok(picture)
}

pub(super) fn file(label: String, bytes: &[u8]) -> Result<Texels, String> {
    let picture = picture(bytes, true)?;
    let size = UVec2::new(picture.width(), picture.height());
    Ok(match picture.color().bytes_per_pixel() / picture.color().channel_count() {
        1 => eight_bits(label, size, picture.into_rgba8().into_raw()),
        _ => sixteen_bits(label, size, &picture.into_rgba16()),
    })
}

pub(super) fn eight_bits(label: String, size: UVec2, mut bytes: Vec<u8>) -> Texels {
    premultiply(&mut bytes);
    Texels { label, size, format: TargetFormat::Rgba8UnormSrgb, bytes }
}

/// Multiplies sRGB pixels by their alpha, as light.
pub(crate) fn premultiply(bytes: &mut [u8]) {
    let linear: [f32; 256] = std::array::from_fn(|byte| decode(byte as f32 / 255.0));
    for [colour @ .., alpha] in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 255) {
        let alpha = f32::from(*alpha) / 255.0;
        *colour = colour.map(|part| (encode(linear[usize::from(part)] * alpha) * 255.0).round() as u8);
    }
}

fn sixteen_bits(label: String, size: UVec2, parts: &[u16]) -> Texels {
    let mut bytes = Vec::with_capacity(2 * parts.len());
    for pixel in parts.as_chunks::<4>().0 {
        let [red, green, blue, alpha] = pixel.map(|part| f32::from(part) / 65535.0);
        let light = [red, green, blue].map(|part| decode(part) * alpha);
        bytes.extend(light.into_iter().chain([alpha]).flat_map(|part| f16::from_f32(part).to_le_bytes()));
    }
    Texels { label, size, format: TargetFormat::Rgba16Float, bytes }
}
