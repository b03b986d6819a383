//! Tells a camera that is zooming from one at rest.
//!
//! Text is sharpest when its glyphs are drawn for its exact size, but under a zoom that size lasts for one frame.

use super::Camera2d;

/// A camera that moves only in ticks is still in some frames, so a rest takes more than one.
const FRAMES_TO_REST: u8 = 4;
/// The least change in a frame that counts, as a share. An eased zoom creeps on long after it seems to have ended.
const CREEP: f32 = 0.0002;
/// A larger change is a cut to another view.
const CUT: f32 = 0.25;

/// For each camera.
#[derive(Clone, Debug, Default)]
pub(super) struct Zooms(Vec<Zoom>);

#[derive(Clone, Copy, Debug)]
struct Zoom {
    magnification: f32,
    still_for: u8,
    is_zooming: bool,
}

impl Zooms {
    /// Takes the cameras of the next frame, and says of each whether it is zooming. A single change is no zoom.
    pub fn observe(&mut self, cameras: &[Camera2d]) -> impl Iterator<Item = bool> {
        self.0
            .resize(cameras.len(), Zoom { magnification: 0.0, still_for: FRAMES_TO_REST, is_zooming: false });
        self.0.iter_mut().zip(cameras).map(|(zoom, camera)| zoom.observe(camera.magnification()))
    }
}

impl Zoom {
    fn observe(&mut self, magnification: f32) -> bool {
        let change = (magnification / self.magnification).max(self.magnification / magnification) - 1.0;
        self.magnification = magnification;
        if change < CREEP {
            self.still_for = FRAMES_TO_REST.min(self.still_for + 1);
            self.is_zooming &= self.still_for < FRAMES_TO_REST;
        } else if change < CUT {
            self.is_zooming = self.still_for < FRAMES_TO_REST;
            self.still_for = 0;
        } else {
            self.is_zooming = false;
            self.still_for = FRAMES_TO_REST;
        }
        self.is_zooming
    }
}
