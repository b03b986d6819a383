use std::path::Path;

use crate::{Error, Result, Text};

/// Reads UTF-8, or UTF-16 in either byte order, with or without a byte order mark.
pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<Text> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] => {
            Err(Error::in_file(path, "this is UTF-32, or not text at all; save it as UTF-8"))
        }
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(path, bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, _, ..] => utf16(path, bytes, u16::from_be_bytes),
        _ => match bytes.utf8_chunks().next() {
            Some(chunk) if !chunk.invalid().is_empty() => Err(broken_after(path, chunk.valid(), "UTF-8")),
            chunk => Ok(Text::new(path, chunk.map_or("", |chunk| chunk.valid()))),
        },
    }
}

fn utf16(path: &Path, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Text> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| broken_after(path, &text, "UTF-16"))?);
    }
    if odd.is_empty() { Ok(Text::new(path, &text)) } else { Err(broken_after(path, &text, "UTF-16")) }
}

fn broken_after(path: &Path, good: &str, encoding: &str) -> Error {
    let message = format!("the bytes here are not {encoding} text; save the file as UTF-8");
    Text::new(path, good).locate(usize::MAX).error(message)
}
