//! A canvas that fills itself.

use std::fmt;
use std::sync::Arc;

use super::Canvas;

type Paint = dyn Fn(&mut Canvas, f32) + Send + Sync;

#[derive(Clone)]
pub(super) struct Painter(Arc<Paint>);

impl fmt::Debug for Painter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Painter")
    }
}

impl Canvas {
    /// Has `paint` fill it at the start of every draw. It is given the time that the frame's shaders see.
    #[must_use]
    pub fn painted(self, paint: impl Fn(&mut Canvas, f32) + Send + Sync + 'static) -> Self {
        Self { painter: Some(Painter(Arc::new(paint))), ..self }
    }

    pub(super) fn paint(&mut self, time: f32) {
        if let Some(Painter(paint)) = self.painter.clone() {
            paint(self, time);
        }
    }
}
