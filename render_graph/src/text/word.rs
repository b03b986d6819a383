//! Shapes a stretch of text that has one face and one direction, and deals its glyphs out to its graphemes.

use std::sync::Arc;

use cosmic_text::{AttrsList, CacheKeyFlags, ShapeGlyph, ShapeWord, Shaping};
use glam::Vec2;
use unicode_bidi::Level;
use unicode_segmentation::UnicodeSegmentation;

use super::Glyph;
use super::faces::Face;
use super::fonts::Library;
use super::raster::THICKENING;

/// All but its characters that the shape of a word depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Manner {
    pub face: Face,
    pub is_emoji: bool,
    pub is_rtl: bool,
}

/// All lengths are in ems.
#[derive(Default)]
pub(super) struct Word {
    /// One for each grapheme, in the order of the text.
    pub letters: Vec<Letter>,
    /// Each with its origin, from the left end of its letter's baseline.
    pub glyphs: Vec<(Glyph, Vec2)>,
}

pub(super) struct Letter {
    pub advance: f32,
    /// How many of the word's glyphs are its own. It has none if it is part of a ligature that an earlier one starts.
    pub glyphs: usize,
}

impl Library {
    pub fn word(&mut self, text: &str, manner: Manner) -> Arc<Word> {
        self.words.get(text, manner).unwrap_or_else(|| {
            let word = self.shape(text, manner);
            self.words.insert(text, manner, word)
        })
    }

    fn shape(&mut self, text: &str, manner: Manner) -> Word {
        let selector = match &self.emoji {
            Some(emoji) if manner.is_emoji => AttrsList::new(&emoji.as_attrs()),
            _ => AttrsList::new(&self.choose(manner.face).selector.as_attrs()),
        };
        let level = if manner.is_rtl { Level::rtl() } else { Level::ltr() };
        let all = 0..text.len();
        let mut shaped =
            ShapeWord::new(&mut self.system, text, &selector, all, level, false, Shaping::Advanced).glyphs;
        let starts: Vec<usize> = text.grapheme_indices(true).map(|(start, _)| start).collect();
        let owner = |glyph: &ShapeGlyph| starts.partition_point(|&start| start <= glyph.start).max(1) - 1;
        // The sort is stable, so the glyphs of one grapheme still run from left to right.
        shaped.sort_by_key(owner);
        let mut word = Word::default();
        let mut clusters = shaped.chunk_by(|one, next| owner(one) == owner(next)).peekable();
        while let Some(cluster) = clusters.next() {
            let end = clusters.peek().map_or(starts.len(), |next| owner(&next[0]));
            self.deal(cluster, end - word.letters.len(), manner, &mut word);
        }
        word.letters.resize_with(starts.len(), || Letter { advance: 0.0, glyphs: 0 });
        word
    }

    /// Adds letters that share a cluster of glyphs, and its width evenly.
    fn deal(&mut self, cluster: &[ShapeGlyph], letters: usize, manner: Manner, word: &mut Word) {
        let (first, mut pen) = (word.glyphs.len(), 0.0);
        for shaped in cluster {
            let (face, weight) = (shaped.font_id, shaped.font_weight);
            let is_thickened = manner.face.is_bold && !manner.is_emoji && !self.is_bold(face, weight);
            let is_slanted = shaped.cache_key_flags.contains(CacheKeyFlags::FAKE_ITALIC);
            let glyph =
                Glyph { fonts: self.stamp, face, index: shaped.glyph_id, weight, is_thickened, is_slanted };
            word.glyphs.push((glyph, Vec2::new(pen + shaped.x_offset, -shaped.y_offset)));
            pen += shaped.x_advance + if is_thickened && shaped.x_advance > 0.0 { THICKENING } else { 0.0 };
        }
        let advance = pen / letters as f32;
        if manner.is_rtl {
            word.glyphs[first..].iter_mut().for_each(|glyph| glyph.1.x -= pen - advance);
        }
        let share = |letter| Letter { advance, glyphs: if letter == 0 { cluster.len() } else { 0 } };
        word.letters.extend((0..letters).map(share));
    }
}
