//! Pictures from outside the program, and how bright their parts are.

use std::ops::Range;
use std::path::Path;

pub struct Screenshot {
    pub width: usize,
    pub height: usize,
    /// The brightest of each pixel's three parts, by rows from the top.
    levels: Vec<u8>,
}

impl Screenshot {
    /// Reads an X window dump: a header of big-endian words, a colour table, and then the rows.
    pub fn from_xwd(bytes: &[u8]) -> Self {
        let word = |index: usize| u32::from_be_bytes(bytes.as_chunks().0[index]) as usize;
        let (width, height, most_significant_first) = (word(4), word(5), word(7) == 1);
        let (pixel_size, row_size) = (word(11) / 8, word(12));
        assert_eq!(word(3), 24, "the screen has eight bits for each colour");
        let padding = if most_significant_first { pixel_size - 3 } else { 0 };
        let rows = bytes[word(0) + 12 * word(19)..].chunks(row_size).take(height);
        let pixels = rows.flat_map(|row| row.chunks(pixel_size).take(width));
        Self { width, height, levels: pixels.map(|pixel| level(&pixel[padding..])).collect() }
    }

    pub fn from_png(path: &Path) -> Self {
        let image = image::open(path).expect("a PNG file").into_rgba8();
        assert!(image.pixels().all(|pixel| pixel[3] == 255), "the picture is opaque");
        let levels = image.pixels().map(|pixel| level(&pixel.0)).collect();
        Self { width: image.width() as usize, height: image.height() as usize, levels }
    }

    /// The mean level in a box, from 0 to 255.
    pub fn brightness(&self, columns: Range<usize>, rows: Range<usize>) -> usize {
        let area = columns.len() * rows.len();
        let levels = rows.flat_map(|row| &self.levels[row * self.width..][columns.clone()]);
        levels.map(|&level| usize::from(level)).sum::<usize>() / area
    }
}

fn level(pixel: &[u8]) -> u8 {
    pixel[0].max(pixel[1]).max(pixel[2])
}
