//! From files and straight alpha to premultiplied texels, so that filtering leaves no fringes, or to plain numbers.

use std::borrow::Cow;
use std::io::Cursor;
use std::path::Path;

use glam::UVec2;
use half::f16;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbaImage};
use patchlight_files::{Files, Medium};

use super::{Texels, Texture, premultiply};
use crate::color::decode;
use crate::{Error, Result, TargetFormat};

/// A PNG has at least one bit for a pixel, and deflates by 1032 at most. JPEG and Radiance HDR need more.
const MOST_PIXELS_IN_A_BYTE: u64 = 8 * 1032;

/// Many programs start a Radiance HDR file with this, which the decoder does not know.
const OTHER_HDR_SIGNATURE: &[u8] = b"#?RGBE";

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

/// What the parts of a pixel stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Color,
    Data,
}

/// What a picture's file says of it.
pub(crate) struct Header {
    /// Once it is turned upright.
    pub size: UVec2,
    /// 1 or 2 for whole numbers, and 4 for the floats of Radiance HDR.
    bytes_in_a_part: u8,
    orientation: Orientation,
}

impl Header {
    /// Decodes no pixels.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        open(bytes).map(|(header, _)| header)
    }

    /// The memory that it takes after [`Texture::load`].
    pub fn texture_bytes(&self) -> u64 {
        self.size.as_u64vec2().element_product() * if self.bytes_in_a_part > 1 { 8 } else { 4 }
    }

    /// The memory that it takes after [`Texture::load_data`].
    pub fn data_bytes(&self) -> u64 {
        self.texture_bytes() * if self.bytes_in_a_part == 2 { 2 } else { 1 }
    }
}

/// The bytes of a picture's file, unless they or its name show that it has another format.
pub(crate) fn read_picture<'a>(
    files: &'a Files,
    path: &Path,
) -> Result<Cow<'a, [u8]>, patchlight_files::Error> {
    let bytes = files.read(path)?;
    let refusal = if format_of(&bytes).is_some() { None } else { Medium::Picture.refusal(path, &bytes) };
    refusal.map_or(Ok(bytes), Err)
}

fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    use ImageFormat::{Hdr, Jpeg, Png, WebP};
    match image::guess_format(bytes) {
        // Every RIFF file starts as a WebP does.
        Ok(WebP) => (bytes.get(8..12) == Some(b"WEBP")).then_some(WebP),
        Ok(format @ (Png | Jpeg | Hdr)) => Some(format),
        _ => bytes.starts_with(OTHER_HDR_SIGNATURE).then_some(Hdr),
    }
}

fn damaged(error: ImageError) -> String {
    format!("cannot decode this picture: {error}")
}

/// For a format whose decoder is linked only by a cargo feature.
fn not_linked(format: ImageFormat) -> String {
    let (name, feature) = if format == ImageFormat::Hdr { ("Radiance HDR", "hdr") } else { ("WebP", "webp") };
    format!(
        "its format is {name}, which a game in a browser reads only with Patchlight's cargo feature `{feature}`"
    )
}

fn open(bytes: &[u8]) -> Result<(Header, impl ImageDecoder), String> {
    let Some(format) = format_of(bytes) else {
        let unknown = "this is not a PNG or JPEG picture, nor WebP or Radiance HDR";
        return Err(Medium::Picture.refusal("", bytes).map_or(unknown.into(), |it| it.message().into()));
    };
    if !format.reading_enabled() {
        return Err(not_linked(format));
    }
    let signed = match bytes.strip_prefix(OTHER_HDR_SIGNATURE) {
        Some(rest) => Cow::Owned([b"#?RADIANCE", rest].concat()),
        None => Cow::Borrowed(bytes),
    };
    let mut reader = ImageReader::with_format(Cursor::new(signed), format);
    reader.limits(limits());
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let size @ UVec2 { x, y } = decoder.dimensions().into();
    check_size(size)?;
    // A sound WebP of one colour takes a few dozen bytes at any size.
    if format != ImageFormat::WebP
        && size.as_u64vec2().element_product() > MOST_PIXELS_IN_A_BYTE * bytes.len() as u64
    {
        return Err(format!(
            "this picture is cut short or damaged: {} bytes cannot hold {x}x{y} pixels",
            bytes.len()
        ));
    }

    // Cameras store a photograph on its side, and say so.
    use Orientation::{NoTransforms, Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let orientation = if format == ImageFormat::Jpeg {
        decoder.orientation().unwrap_or(NoTransforms)
    } else {
        NoTransforms
    };
    let is_on_side = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
    let size = if is_on_side { UVec2::new(y, x) } else { size };
    let bytes_in_a_part = decoder.color_type().bytes_per_pixel() / decoder.color_type().channel_count();
    Ok((Header { size, bytes_in_a_part, orientation }, decoder))
}

/// For a material's map. A JPEG is not turned as its camera says, since glTF has maps read as they are stored.
pub(crate) fn picture(bytes: &[u8]) -> Result<RgbaImage, String> {
    let (header, decoder) = open(bytes)?;
    if header.bytes_in_a_part == 4 {
        return Err("its format is Radiance HDR, and a map has only 8 bits; export it as PNG or JPEG".into());
    }
    pixels(decoder, Orientation::NoTransforms)
}

fn pixels(decoder: impl ImageDecoder, orientation: Orientation) -> Result<RgbaImage, String> {
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

pub(super) fn file(label: String, bytes: &[u8], meaning: Meaning) -> Result<Texels, String> {
    let (Header { size, bytes_in_a_part, orientation }, decoder) = open(bytes)?;
    let channels = usize::from(decoder.color_type().channel_count());
    let halves = |parts: [f32; 4]| -> [u8; 8] { bytemuck::cast(parts.map(|it| f16::from_f32(it).to_bits())) };
    let (format, bytes) = match (bytes_in_a_part, meaning) {
        (4, _) if ImageFormat::Hdr.reading_enabled() => {
            let light = |pixel: &[u8]| {
                let [red, green, blue] = bytemuck::pod_read_unaligned::<[f32; 3]>(pixel);
                halves([red, green, blue, 1.0].map(|part| part.min(f16::MAX.to_f32())))
            };
            (TargetFormat::Rgba16Float, converted(decoder, light)?)
        }
        (2, Meaning::Color) => {
            let light = |pixel: &[u8]| {
                let [red, green, blue, alpha] = sixteen_bits(pixel, channels);
                halves([decode(red) * alpha, decode(green) * alpha, decode(blue) * alpha, alpha])
            };
            (TargetFormat::Rgba16Float, converted(decoder, light)?)
        }
        (2, Meaning::Data) => {
            let numbers = |pixel: &[u8]| -> [u8; 16] { bytemuck::cast(sixteen_bits(pixel, channels)) };
            (TargetFormat::Rgba32Float, converted(decoder, numbers)?)
        }
        _ => return Ok(eight_bits(label, size, pixels(decoder, orientation)?.into_raw(), meaning)),
    };
    Ok(Texels { label, size, format, bytes })
}

pub(super) fn eight_bits(label: String, size: UVec2, mut bytes: Vec<u8>, meaning: Meaning) -> Texels {
    if meaning == Meaning::Data {
        return Texels { label, size, format: TargetFormat::Rgba8Unorm, bytes };
    }
    premultiply(&mut bytes);
    Texels { label, size, format: TargetFormat::Rgba8UnormSrgb, bytes }
}

/// A grey or coloured pixel, with or without alpha, as four parts from 0 to 1.
fn sixteen_bits(pixel: &[u8], channels: usize) -> [f32; 4] {
    let part = |channel: usize| f32::from(u16::from_ne_bytes(pixel.as_chunks().0[channel])) / 65535.0;
    let [red, green, blue] = if channels < 3 { [0; 3] } else { [0, 1, 2] }.map(part);
    [red, green, blue, if channels.is_multiple_of(2) { part(channels - 1) } else { 1.0 }]
}

/// Decodes the pixels and converts each, in one buffer, since the largest picture takes a gibibyte.
fn converted<const N: usize>(
    decoder: impl ImageDecoder,
    convert: impl Fn(&[u8]) -> [u8; N],
) -> Result<Vec<u8>, String> {
    let (stored, total) =
        (usize::from(decoder.color_type().bytes_per_pixel()), decoder.total_bytes() as usize);
    let count = total / stored;
    let mut bytes = vec![0; count * stored.max(N)];
    decoder.read_image(&mut bytes[..total]).map_err(damaged)?;
    for step in 0..count {
        // Pixels that grow would cover those after them, so they go backwards.
        let pixel = if N > stored { count - 1 - step } else { step };
        let new = convert(&bytes[stored * pixel..][..stored]);
        bytes[N * pixel..][..N].copy_from_slice(&new);
    }
    bytes.truncate(N * count);
    bytes.shrink_to_fit();
    Ok(bytes)
}
