//! Sorting the sprites of a frame, and putting them on the canvas from the back.

use patchlight_render::{Canvas, Stamp};

use super::Art;
use super::order::Key;
use super::sprites::Look;

/// The sprites that are in sight in one frame. The lists are kept for their memory.
#[derive(Default)]
pub(super) struct Queue {
    /// Each has the index of its stamp.
    keys: Vec<Key>,
    stamps: Vec<Stamp>,
    /// For each stamp.
    looks: Vec<Look>,
    /// How often a key is less than the one before it.
    breaks: usize,
    drawn: usize,
}

impl Queue {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.stamps.clear();
        self.looks.clear();
        self.drawn = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, key: Key, stamp: Stamp, look: Look) {
        self.keys.push(key.with_index(self.stamps.len()));
        self.stamps.push(stamp);
        self.looks.push(look);
    }

    /// The stable sort only merges a few long runs, and the other is quicker where there are none.
    pub fn sort(&mut self) {
        self.breaks = self.keys.windows(2).filter(|pair| pair[0] > pair[1]).count();
        match self.breaks {
            0 => {}
            1..64 => self.keys.sort(),
            _ => self.keys.sort_unstable(),
        }
    }

    /// Draws those that are behind a key, and have not been drawn.
    pub fn draw_up_to(&mut self, front: Key, canvas: &mut Canvas, art: &Art) {
        let (start, end) =
            (self.drawn, self.drawn + self.keys[self.drawn..].partition_point(|&key| key < front));
        let mut draw = |first: usize, count| {
            canvas.stamps(self.looks[first].texture(art), &self.stamps[first..][..count])
        };
        if self.breaks == 0 {
            self.looks[start..end].chunk_by(Look::eq).fold(start, |first, row| {
                draw(first, row.len());
                first + row.len()
            });
        } else {
            let follows = |one: &Key, next: &Key| {
                next.index() == one.index() + 1 && self.looks[one.index()] == self.looks[next.index()]
            };
            self.keys[start..end].chunk_by(follows).for_each(|row| draw(row[0].index(), row.len()));
        }
        self.drawn = end;
    }
}
