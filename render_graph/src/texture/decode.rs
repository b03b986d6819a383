//! From files and straight alpha to premultiplied texels, so that filtering leaves no fringes, or to plain numbers.

use std::borrow::Cow;
use std::io::Cursor;
use std::path::Path;

use glam::UVec2;
use half::f16;
use image::codecs::png::PngDecoder;
use image::metadata::Orientation;
use image::{ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, Limits};
use patchlight_files::{Files, Medium};

use super::upright::{upright, upright_size};
use super::{Texels, Texture, premultiply, radiance};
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
#[derive(Clone, Copy)]
pub(crate) struct Header {
    /// Once it is turned upright.
    pub size: UVec2,
    /// 1 or 2 for whole numbers, and 4 for the floats of Radiance HDR.
    bytes_in_a_part: usize,
    /// Grey or red, green and blue, and perhaps alpha.
    channels: usize,
    orientation: Orientation,
}

/// A file whose header has been read.
///
/// Every game links this, so it stays clear of `DynamicImage`, which brings each operation for ten kinds of pixel.
struct Opened<'a> {
    header: Header,
    stored_size: UVec2,
    read: Box<ReadPixels<'a>>,
}

type ReadPixels<'a> = dyn FnOnce(&mut [u8]) -> ImageResult<()> + 'a;

impl Header {
    /// Decodes no pixels.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        open(bytes).map(|opened| opened.header)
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
    let (name, feature) = match format {
        ImageFormat::Jpeg => ("JPEG", "jpeg"),
        ImageFormat::Hdr => ("Radiance HDR", "hdr"),
        _ => ("WebP", "webp"),
    };
    format!(
        "its format is {name}, which a game in a browser reads only with Patchlight's cargo feature `{feature}`"
    )
}

fn open(bytes: &[u8]) -> Result<Opened<'_>, String> {
    let Some(format) = format_of(bytes) else {
        let unknown = "this is not a PNG or JPEG picture, nor WebP or Radiance HDR";
        return Err(Medium::Picture.refusal("", bytes).map_or(unknown.into(), |it| it.message().into()));
    };
    let opened = match format {
        ImageFormat::Png => PngDecoder::with_limits(Cursor::new(bytes), limits())
            .map(|it| Opened::new(it, Orientation::NoTransforms)),
        // Where a feature is off, its test is a constant, and nothing behind it is linked.
        ImageFormat::Jpeg if ImageFormat::Jpeg.reading_enabled() => open_optional(bytes.into(), format),
        ImageFormat::WebP if ImageFormat::WebP.reading_enabled() => open_optional(bytes.into(), format),
        ImageFormat::Hdr if ImageFormat::Hdr.reading_enabled() => {
            match bytes.strip_prefix(OTHER_HDR_SIGNATURE) {
                Some(rest) => open_optional([b"#?RADIANCE", rest].concat().into(), format),
                None => open_optional(bytes.into(), format),
            }
        }
        _ => return Err(not_linked(format)),
    };
    let opened = opened.map_err(damaged)?;
    let size @ UVec2 { x, y } = opened.stored_size;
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
    Ok(opened)
}

/// The types of these decoders exist only with their features, and the reader picks among those that do.
fn open_optional(bytes: Cow<'_, [u8]>, format: ImageFormat) -> ImageResult<Opened<'_>> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits());
    let mut decoder = reader.into_decoder()?;
    // Cameras store a photograph on its side, and say so.
    let orientation = (format == ImageFormat::Jpeg).then(|| decoder.orientation().ok()).flatten();
    Ok(Opened::new(decoder, orientation.unwrap_or(Orientation::NoTransforms)))
}

/// The size and the 8-bit pixels, for a material's map. A JPEG is not turned, since glTF has maps read as stored.
pub(crate) fn picture(bytes: &[u8]) -> Result<(UVec2, Vec<u8>), String> {
    let opened = open(bytes)?;
    let size = opened.stored_size;
    let rounded = |pixel: &[u8]| sixteen_bits(pixel).map(|part| (255.0 * part + 0.5) as u8);
    let rgba = match opened.header.bytes_in_a_part {
        1 => opened.rgba()?,
        2 => opened.converted(rounded)?,
        _ => {
            return Err(
                "its format is Radiance HDR, and a map has only 8 bits; export it as PNG or JPEG".into()
            );
        }
    };
    Ok((size, rgba))
}

pub(super) fn file(label: String, bytes: &[u8], meaning: Meaning) -> Result<Texels, String> {
    let opened = open(bytes)?;
    let (Header { size, bytes_in_a_part, orientation, .. }, stored_size) =
        (opened.header, opened.stored_size);
    let halves = |parts: [f32; 4]| -> [u8; 8] { bytemuck::cast(parts.map(|it| f16::from_f32(it).to_bits())) };
    let (format, bytes) = match (bytes_in_a_part, meaning) {
        (4, _) if ImageFormat::Hdr.reading_enabled() => {
            radiance::check_runs(bytes, stored_size)?;
            let light = |pixel: &[u8]| {
                let [red, green, blue] = bytemuck::pod_read_unaligned::<[f32; 3]>(pixel);
                halves([red, green, blue, 1.0].map(|part| part.min(f16::MAX.to_f32())))
            };
            (TargetFormat::Rgba16Float, opened.converted(light)?)
        }
        (2, Meaning::Color) => {
            let light = |pixel: &[u8]| {
                let [red, green, blue, alpha] = sixteen_bits(pixel);
                halves([decode(red) * alpha, decode(green) * alpha, decode(blue) * alpha, alpha])
            };
            (TargetFormat::Rgba16Float, opened.converted(light)?)
        }
        (2, Meaning::Data) => {
            let numbers = |pixel: &[u8]| -> [u8; 16] { bytemuck::cast(sixteen_bits(pixel)) };
            (TargetFormat::Rgba32Float, opened.converted(numbers)?)
        }
        _ => return Ok(eight_bits(label, size, upright(opened.rgba()?, stored_size, orientation), meaning)),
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

/// A grey or coloured pixel, with or without alpha, as red, green, blue and alpha.
#[inline]
fn four_parts<T: Copy>(pixel: &[T], opaque: T) -> [T; 4] {
    match *pixel {
        [grey] => [grey, grey, grey, opaque],
        [grey, alpha] => [grey, grey, grey, alpha],
        [red, green, blue] => [red, green, blue, opaque],
        _ => [pixel[0], pixel[1], pixel[2], pixel[3]],
    }
}

/// From 0 to 1.
fn sixteen_bits(pixel: &[u8]) -> [f32; 4] {
    four_parts(pixel.as_chunks().0, [u8::MAX; 2]).map(|part| f32::from(u16::from_ne_bytes(part)) / 65535.0)
}

impl<'a> Opened<'a> {
    fn new(decoder: impl ImageDecoder + 'a, orientation: Orientation) -> Self {
        let (stored_size, color) = (decoder.dimensions().into(), decoder.color_type());
        let channels = usize::from(color.channel_count());
        let bytes_in_a_part = usize::from(color.bytes_per_pixel()) / channels;
        let header =
            Header { size: upright_size(stored_size, orientation), bytes_in_a_part, channels, orientation };
        Self { header, stored_size, read: Box::new(|bytes| decoder.read_image(bytes)) }
    }

    /// The stored pixels, at the start of a buffer with at least this many bytes for each.
    fn decode(self, room: usize) -> Result<Vec<u8>, String> {
        let (count, stored) = self.pixels_and_bytes_in_each();
        let mut bytes = vec![0; count * stored.max(room)];
        (self.read)(&mut bytes[..count * stored]).map_err(damaged)?;
        Ok(bytes)
    }

    fn pixels_and_bytes_in_each(&self) -> (usize, usize) {
        (self.stored_size.element_product() as usize, self.header.channels * self.header.bytes_in_a_part)
    }

    /// For a file of 8-bit parts.
    fn rgba(self) -> Result<Vec<u8>, String> {
        match self.header.channels {
            4 => self.decode(4),
            _ => self.converted(|pixel| four_parts(pixel, u8::MAX)),
        }
    }

    /// Converts each pixel within one buffer, since the largest picture takes a gibibyte.
    fn converted<const N: usize>(self, convert: impl Fn(&[u8]) -> [u8; N]) -> Result<Vec<u8>, String> {
        let (count, stored) = self.pixels_and_bytes_in_each();
        let mut bytes = self.decode(N)?;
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
}
