//! Bounds on what a font expands to. The crates that read and draw fonts allocate whatever a file claims.

use cosmic_text::skrifa::bitmap::{BitmapData, BitmapStrikes};
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::skrifa::raw::tables::glyf::Glyph;
use cosmic_text::skrifa::{FontRef, GlyphId};
use foldhash::HashSet;
use swash::scale::Scaler;

use crate::budget::Budget;
use crate::gpu::Atlas;

/// The largest collections in use have about 500.
const FACE_LIMIT: u32 = 1024;
/// The most bytes in the names of all faces. Any number of names can share the same bytes of a file.
const NAMES_LIMIT: u64 = 64 << 20;
/// The most outlines that one glyph is put together from, counting the parts of its parts.
const PART_LIMIT: usize = 1024;
/// The same for all glyphs of a file.
const ALL_PARTS_LIMIT: usize = 1 << 24;

/// Refuses a file that is too much to read. Damage is left to the reader.
pub(super) fn check_file(bytes: &[u8]) -> Result<(), String> {
    let faces = match bytes {
        [b't', b't', b'c', b'f', _, _, _, _, a, b, c, d, ..] => u32::from_be_bytes([*a, *b, *c, *d]),
        _ => 1,
    };
    if faces > FACE_LIMIT {
        return Err(format!("this collection claims {faces} fonts, and the limit is {FACE_LIMIT}"));
    }
    let mut names = Budget::new("the font's names", NAMES_LIMIT);
    let (mut all_parts, mut seen) = (0, HashSet::default());
    for face in (0..faces).filter_map(|index| FontRef::from_index(bytes, index).ok()) {
        for record in face.name().iter().flat_map(|table| table.name_record()) {
            names.spend(size_of::<String>() as u64 + u64::from(record.length()))?;
        }
        let (Ok(places), Ok(outlines)) = (face.loca(None), face.glyf()) else { continue };
        // The faces of a collection often share their outlines.
        if !seen.insert(outlines.offset_data().as_bytes().as_ptr()) {
            continue;
        }
        let mut pending = Vec::new();
        for glyph in 0..places.len().min(1 << 16) as u32 {
            let mut parts = 0;
            pending.push(GlyphId::new(glyph));
            while let Some(part) = pending.pop() {
                if let Ok(Some(Glyph::Composite(composite))) = places.get_glyf(part, &outlines) {
                    let before = pending.len();
                    pending.extend(composite.components().map(|component| GlyphId::from(component.glyph)));
                    parts += pending.len() - before;
                }
                if parts > PART_LIMIT || all_parts + parts > ALL_PARTS_LIMIT {
                    let limits = format!("{PART_LIMIT} for a glyph, and {ALL_PARTS_LIMIT} in all");
                    return Err(format!(
                        "glyph {glyph} is made of too many other glyphs; the limit is {limits}"
                    ));
                }
            }
            all_parts += parts;
        }
    }
    Ok(())
}

/// Whether a glyph's picture, at an em of `pixels`, could go on a page of the atlas.
pub(super) fn fits_atlas(
    font: swash::FontRef<'_>,
    face: u32,
    scaler: &mut Scaler<'_>,
    glyph: u16,
    pixels: f32,
) -> bool {
    let fits = |side: f32| side <= Atlas::SIDE as f32;
    let outline = scaler.scale_color_outline(glyph).or_else(|| scaler.scale_outline(glyph));
    if outline.map(|outline| outline.bounds()).is_some_and(|it| !fits(it.width().max(it.height()))) {
        return false;
    }
    let Some(font) = scaler.has_color_bitmaps().then(|| FontRef::from_index(font.data, face).ok()).flatten()
    else {
        return true;
    };
    let strikes = BitmapStrikes::new(&font);
    strikes.iter().filter_map(|strike| strike.get(glyph.into())).all(|bitmap| {
        // The scaler believes a PNG's own header, whatever the font says.
        let side = match bitmap.data {
            BitmapData::Png(png) => png.get(16..24).map_or(0, |size| {
                size.as_chunks::<4>().0.iter().map(|&side| u32::from_be_bytes(side)).fold(0, u32::max)
            }),
            _ => bitmap.width.max(bitmap.height),
        };
        fits(side as f32) && fits(side as f32 * pixels / bitmap.ppem_y)
    })
}
