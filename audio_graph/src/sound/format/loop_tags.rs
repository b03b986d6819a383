//! Loop points in the comments of Ogg and FLAC files, as game engines have come to read them.

use std::ops::Range;

use symphonia::core::formats::FormatReader;
use symphonia::core::meta::RawValue;

/// `LOOPSTART`, with `LOOPLENGTH` or `LOOPEND`, in any case and with or without `_` or `-`.
pub(super) fn loop_points(reader: &mut impl FormatReader, rate: u32) -> Option<Range<u64>> {
    let (mut start, mut length, mut end) = (None, None, None);
    let mut revisions = reader.metadata();
    loop {
        for tag in revisions.current().into_iter().flat_map(|revision| &revision.media.tags) {
            let RawValue::String(value) = &tag.raw.value else { continue };
            let point = match &*tag.raw.key.to_ascii_uppercase().replace(['_', '-'], "") {
                "LOOPSTART" => &mut start,
                "LOOPLENGTH" => &mut length,
                "LOOPEND" => &mut end,
                _ => continue,
            };
            // What is no number lies beyond the end of any file.
            *point = Some(frames(value.trim(), rate).unwrap_or(u64::MAX));
        }
        if revisions.pop().is_none() {
            break;
        }
    }
    start.or(length).or(end)?;
    // A length or an end of 0 is written to mean the end of the file.
    let (start, length, end) = (start.unwrap_or(0), length.filter(|&n| n > 0), end.filter(|&n| n > 0));
    Some(start..length.map(|length| start.saturating_add(length)).or(end).unwrap_or(u64::MAX))
}

/// A whole number counts frames. `12.5` and `1:02.5` are times.
fn frames(text: &str, rate: u32) -> Option<u64> {
    text.parse().ok().or_else(|| {
        let seconds =
            text.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?))?;
        (seconds >= 0.0).then(|| (seconds * f64::from(rate)).round() as u64)
    })
}
