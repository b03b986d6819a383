//! Content that lasts from frame to frame, for as long as its version does.

use std::mem::swap;

use super::Canvas;
use super::sheet::Sheet;

#[derive(Clone, Debug, Default)]
pub(super) struct Kept {
    phase: Phase,
    /// It trades places with the canvas's own sheet, so that the canvas is empty between frames.
    pub spare: Option<Box<Sheet>>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Phase {
    #[default]
    Unused,
    /// The spare sheet holds this version, sealed.
    Parked(u64),
    /// The canvas's sheet holds this version, and nothing else while it has this extent.
    Shown { version: u64, extent: [usize; 5], is_sealed: bool },
}

impl Canvas {
    /// Shows what `draw` adds, and calls it only if `version` is not the one that the canvas kept in its last frame.
    /// Otherwise the frame takes the same short time however much the canvas holds, and its pass is skipped.
    ///
    /// Call it in every frame. It takes the place of all that was drawn earlier in the frame. What is drawn after it
    /// shows too, and makes the next frame call `draw` again. Cameras and the clear colour can change freely.
    ///
    /// ```
    /// # use patchlight_render::*;
    /// let mut frame = Frame::new();
    /// let map = frame.add(Canvas::new("map"));
    /// let mut drawn = 0;
    /// for version in [1, 1, 1, 2] {
    ///     frame[map].keep(version, |canvas| {
    ///         canvas.circle([8.0, 8.0], 4.0, Color::WHITE);
    ///         drawn += 1;
    ///     });
    ///     frame.skip();
    /// }
    /// assert_eq!(drawn, 2);
    /// ```
    pub fn keep(&mut self, version: u64, draw: impl FnOnce(&mut Canvas)) {
        if !self.recall(version) {
            draw(self);
            self.kept.phase = Phase::Shown { version, extent: self.sheet.extent(), is_sealed: false };
        }
    }

    /// Leaves the sheet with just that version, or else empty.
    fn recall(&mut self, wanted: u64) -> bool {
        if self.kept_version() == Some(wanted) {
            return true;
        }
        let phase = std::mem::take(&mut self.kept.phase);
        if let Phase::Shown { is_sealed: true, .. } = phase {
            self.sheet.forget_before();
        }
        self.sheet.empty();
        let (Phase::Parked(version), Some(spare)) = (phase, &mut self.kept.spare) else { return false };
        swap(&mut self.sheet, spare);
        if version != wanted || self.sheet.mistake.is_some() {
            self.sheet.turn();
            return false;
        }
        self.kept.phase = Phase::Shown { version, extent: self.sheet.extent(), is_sealed: true };
        true
    }

    /// For a caller that is about to replace the sheet's content.
    pub(super) fn forget_shown(&mut self) {
        if let Phase::Shown { .. } = self.kept.phase {
            self.kept.phase = Phase::Unused;
            self.sheet.forget_before();
        }
    }

    /// The version that the sheet holds, unless more has been drawn on it.
    fn kept_version(&self) -> Option<u64> {
        let Phase::Shown { version, extent, .. } = self.kept.phase else { return None };
        (extent == self.sheet.extent() && self.sheet.mistake.is_none()).then_some(version)
    }

    pub(super) fn seal(&mut self) {
        if let Phase::Shown { is_sealed: true, .. } = self.kept.phase {
            if self.kept_version().is_some() {
                return;
            }
            // Its stamp is that of the kept content, and no longer that of the content before.
            self.sheet.forget_before();
        }
        self.sheet.seal();
    }

    pub(super) fn turn(&mut self) {
        let version = self.kept_version();
        if let (Phase::Parked(_), Some(spare)) = (self.kept.phase, &mut self.kept.spare) {
            spare.turn();
        }
        self.kept.phase = version.map_or(Phase::Unused, Phase::Parked);
        match version {
            Some(_) => swap(&mut self.sheet, self.kept.spare.get_or_insert_with(|| Box::new(Sheet::new()))),
            None => self.sheet.turn(),
        }
    }
}
