//! Finds the damage in a Radiance HDR file on which the `image` crate's decoder overflows.
//!
//! In the old run-length coding, the pixel `1, 1, 1, n` repeats the one before it, and each further such pixel in a
//! row counts 256 times as much. The decoder multiplies unchecked, and in a browser its panic could not be caught.

use glam::UVec2;

/// These count to 16 million pixels. One more overflows the 32 bits that a browser has.
const MOST_REPEATS_IN_A_ROW: u32 = 3;

/// For a file whose header is sound. Any other damage is left for the decoder to report.
pub(super) fn check_runs(file: &[u8], size: UVec2) -> Result<(), String> {
    match first_overflowing_row(file, size) {
        Some(row) => Err(format!("cannot decode this picture: row {row} has too many repeat marks in a row")),
        None => Ok(()),
    }
}

/// Counted from 1. It has to walk the rows, since in the newer coding the same bytes are harmless.
fn first_overflowing_row(file: &[u8], size: UVec2) -> Option<u32> {
    // An empty line ends the header, and a line with the size follows.
    let header = file.windows(2).position(|pair| pair == b"\n\n")? + 2;
    let mut rest = file[header..].splitn(2, |&byte| byte == b'\n').nth(1)?;
    for row in 1..=size.y {
        if let [2, 2, ..128, _] = rest.split_off(..4)? {
            (0..4).try_for_each(|_| skip_channel(&mut rest, size.x))?;
            continue;
        }
        let (mut pixels, mut repeats) = (1, 0);
        while pixels < size.x {
            (pixels, repeats) = match *rest.split_off(..4)? {
                [1, 1, 1, _] if repeats == MOST_REPEATS_IN_A_ROW => return Some(row),
                [1, 1, 1, count] => (pixels + (u32::from(count) << (8 * repeats)), repeats + 1),
                _ => (pixels + 1, 0),
            };
        }
    }
    None
}

/// In the newer coding, a count over 128 repeats one byte, and any other is followed by so many bytes.
fn skip_channel(rest: &mut &[u8], width: u32) -> Option<()> {
    let mut pixels = 0;
    while pixels < width {
        let count = *rest.split_off_first()?;
        let (covered, stored) = if count > 128 { (count - 128, 1) } else { (count, count) };
        rest.split_off(..usize::from(stored))?;
        pixels += u32::from(covered);
    }
    Some(())
}
