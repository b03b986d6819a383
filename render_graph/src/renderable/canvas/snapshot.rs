//! What is drawn on a canvas, set aside to be shown again in later frames.

use super::Canvas;
use super::sheet::Sheet;
use crate::Source;

/// All that was on a canvas at one moment: see [`Canvas::snapshot`].
#[derive(Clone, Debug)]
pub struct CanvasSnapshot {
    sheet: Sheet,
    reads: Vec<Source>,
}

impl Canvas {
    /// A copy of what has been drawn since the last frame, unless that is nothing. Cameras and settings are no part of it.
    pub fn snapshot(&self) -> Option<CanvasSnapshot> {
        let is_empty = self.sheet.content.quads.is_empty();
        (!is_empty).then(|| CanvasSnapshot { sheet: self.sheet.clone(), reads: self.reads.clone() })
    }

    /// Replaces all that has been drawn since the last frame by a snapshot of this canvas, or by nothing.
    pub fn restore(&mut self, snapshot: Option<&CanvasSnapshot>) {
        self.forget_shown();
        match snapshot {
            Some(CanvasSnapshot { sheet, reads }) => {
                self.sheet.refill(sheet);
                self.sheet.follow_reads(reads, &self.reads);
            }
            None => self.sheet.empty(),
        }
    }
}
