//! From files and straight alpha to premultiplied texels, so that filtering leaves no fringes.

use std::borrow::Cow;
use std::io::Cursor;
use std::path::Path;

use glam::UVec2;
use half::f16;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use patchlight_files::{Files, Medium};

use super::{Texels, Texture};
use crate::color::{decode, encode};
use crate::{Error, Result, TargetFormat};

/// A PNG has at least one bit for a pixel, and deflates by 1032 at most. A JPEG needs more.
const MOST_PIXELS_IN_A_BYTE: u64 = 8 * 1032;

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

/// What a picture's file says of it.
pub(crate) struct Header {
    /// Once it is turned upright.
    pub size: UVec2,
    is_deep: bool,
    orientation: Orientation,
}

impl Header {
    /// Decodes no pixels.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        open(bytes).map(|(header, _)| header)
    }

    /// The memory that it takes as a [`Texture`].
    pub fn texture_bytes(&self) -> u64 {
        self.size.as_u64vec2().element_product() * if self.is_deep { 8 } else { 4 }
    }
}

/// The bytes of a picture's file, unless they or its name show that it has another format.
pub(crate) fn read_picture<'a>(
    files: &'a Files,
    path: &Path,
) -> Result<Cow<'a, [u8]>, patchlight_files::Error> {
    let bytes = files.read(path)?;
    let is_known = matches!(image::guess_format(&bytes), Ok(ImageFormat::Png | ImageFormat::Jpeg));
    let refusal = if is_known { None } else { Medium::Picture.refusal(path, &bytes) };
    refusal.map_or(Ok(bytes), Err)
}

fn damaged(error: ImageError) -> String {
    format!("cannot decode this picture: {error}")
}

fn open(bytes: &[u8]) -> Result<(Header, impl ImageDecoder), String> {
    let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) = image::guess_format(bytes) else {
        let refusal = Medium::Picture.refusal("", bytes);
        return Err(refusal.map_or("this is not a PNG or JPEG picture".into(), |it| it.message().into()));
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits());
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let size @ UVec2 { x, y } = decoder.dimensions().into();
    check_size(size)?;
    if size.as_u64vec2().element_product() > MOST_PIXELS_IN_A_BYTE * bytes.len() as u64 {
        return Err(format!(
            "this picture is cut short or damaged: {} bytes cannot hold {x}x{y} pixels",
            bytes.len()
        ));
    }

    // Cameras store a photograph on its side, and say so.
    use Orientation::{NoTransforms, Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let orientation =
        decoder.orientation().ok().filter(|_| format == ImageFormat::Jpeg).unwrap_or(NoTransforms);
    let is_on_side = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
    let is_deep = decoder.color_type().bytes_per_pixel() > decoder.color_type().channel_count();
    Ok((Header { size: if is_on_side { UVec2::new(y, x) } else { size }, is_deep, orientation }, decoder))
}

/// A JPEG is turned as its camera says only if `upright`: glTF has maps read as they are stored.
pub(crate) fn picture(bytes: &[u8], upright: bool) -> Result<DynamicImage, String> {
    let (header, decoder) = open(bytes)?;
    pixels(decoder, if upright { header.orientation } else { Orientation::NoTransforms })
}

fn pixels(decoder: impl ImageDecoder, orientation: Orientation) -> Result<DynamicImage, String> {
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

pub(super) fn file(label: String, bytes: &[u8]) -> Result<Texels, String> {
    let (header, decoder) = open(bytes)?;
    if header.is_deep {
        return sixteen_bits(label, &header, decoder);
    }
    Ok(eight_bits(label, header.size, pixels(decoder, header.orientation)?.into_rgba8().into_raw()))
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

/// Works in one buffer, since the largest picture would take a gibibyte if it were held twice.
fn sixteen_bits(label: String, header: &Header, decoder: impl ImageDecoder) -> Result<Texels, String> {
    let (channels, stored) =
        (usize::from(decoder.color_type().channel_count()), decoder.total_bytes() as usize);
    let mut bytes = vec![0; header.texture_bytes() as usize];
    decoder.read_image(&mut bytes[..stored]).map_err(damaged)?;
    let parts = bytes.as_chunks_mut::<2>().0;
    // Backwards, because a pixel may grow over those after it.
    for pixel in (0..parts.len() / 4).rev() {
        let part =
            |channel: usize| f32::from(u16::from_ne_bytes(parts[channels * pixel + channel])) / 65535.0;
        let alpha = if channels.is_multiple_of(2) { part(channels - 1) } else { 1.0 };
        let color = if channels < 3 { [0; 3] } else { [0, 1, 2] };
        let [red, green, blue] = color.map(|channel| decode(part(channel)) * alpha);
        let halves = [red, green, blue, alpha].map(|part| f16::from_f32(part).to_le_bytes());
        parts[4 * pixel..][..4].copy_from_slice(&halves);
    }
    Ok(Texels { label, size: header.size, format: TargetFormat::Rgba16Float, bytes })
}
