use std::sync::Arc;

use patchlight_render::glam::Vec2;
use patchlight_render::{RichText, TextBlock};
use taffy::AvailableSpace;

/// An element's text, and its shape.
#[derive(Default)]
pub(crate) struct Text {
    pub rich: RichText,
    /// There is none from when the text changes until it is shaped. Draw commands share it.
    pub block: Option<Arc<TextBlock>>,
    /// Where it is on the screen.
    pub corner: Vec2,
    /// The width that the block is laid out in.
    width: Option<f32>,
    /// Its size there.
    size: Vec2,
}

impl Text {
    pub fn shape(&mut self, block: TextBlock) {
        (self.block, self.width) = (Some(Arc::new(block)), None);
    }

    pub fn measure(&mut self, wraps: bool, known: Option<f32>, room: AvailableSpace) -> Vec2 {
        let Some(block) = self.block.as_mut().map(Arc::make_mut) else { return Vec2::ZERO };
        let natural = block.natural_width();
        let width = known.unwrap_or_else(|| match room {
            AvailableSpace::MinContent if wraps => block.least_width(),
            AvailableSpace::Definite(room) if wraps => natural.min(room.max(0.0)),
            _ => natural,
        });
        // A known width comes with the padding, and the room without.
        let inner = if wraps { room.into_option().unwrap_or(width) } else { f32::INFINITY };
        self.width = None;
        Vec2::new(width, block.height_at(inner + SLACK))
    }

    /// Returns its size there.
    pub fn fit(&mut self, width: f32) -> Vec2 {
        let Some(block) = &mut self.block else { return Vec2::ZERO };
        if self.width.replace(width) != Some(width) {
            Arc::make_mut(block).set_width(width + SLACK);
            self.size = block.size();
        }
        self.size
    }
}

/// Layout's sums can leave a box a hair narrower than the text that it was measured for.
const SLACK: f32 = 0.01;
