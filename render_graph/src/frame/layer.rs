use glam::Vec2;

use super::Frame;
use crate::pass::{Moment, Pointer};

/// A frame with its name in a [stack](crate::Renderer::draw_layers). A name and a frame convert into a plain one.
#[derive(Debug)]
pub struct FrameLayer<'a> {
    /// A frame that is drawn on its own has none, and its names get no prefix.
    pub(crate) name: Option<&'a str>,
    pub(crate) frame: &'a mut Frame,
    /// Its `frame.time` and `frame.index`, if they are not the renderer's.
    pub(crate) clock: Option<(f32, u32)>,
    delta: Option<f32>,
    pointer: Option<Pointer>,
    pub(crate) is_held: bool,
}

impl<'a> FrameLayer<'a> {
    /// A layer on the renderer's clock.
    pub fn new(name: &'a str, frame: &'a mut Frame) -> Self {
        Self { name: Some(name), ..Self::alone(frame) }
    }

    /// A frame that is the only layer, whose names get no prefix.
    pub fn alone(frame: &'a mut Frame) -> Self {
        Self { name: None, frame, clock: None, delta: None, pointer: None, is_held: false }
    }

    /// Gives its shaders a `frame.time` and a `frame.index` of their own.
    #[must_use]
    pub fn clock(self, time: f32, index: u32) -> Self {
        Self { clock: Some((time, index)), ..self }
    }

    /// Gives its shaders a `frame.delta` of their own, in seconds.
    #[must_use]
    pub fn delta(self, seconds: f32) -> Self {
        Self { delta: Some(seconds), ..self }
    }

    /// Gives its shaders a [pointer](crate::Renderer::set_pointer) of their own.
    #[must_use]
    pub fn pointer(self, place: impl Into<Vec2>, is_pressed: bool) -> Self {
        Self { pointer: Some(Pointer::new(place.into(), is_pressed)), ..self }
    }

    /// The renderer's moment, with all that this layer has of its own.
    pub(crate) fn moment(&self, shared: Moment) -> Moment {
        let (time, index) = self.clock.unwrap_or((shared.time, shared.index));
        let delta = self.delta.unwrap_or(if self.is_held { 0.0 } else { shared.delta });
        Moment { time, index, delta, pointer: self.pointer.unwrap_or(shared.pointer), ..shared }
    }

    /// Says whether its previous frames stand still, as its trails and particles should in a pause.
    #[must_use]
    pub fn held(self, is_held: bool) -> Self {
        Self { is_held, ..self }
    }
}

impl<'a> From<(&'a str, &'a mut Frame)> for FrameLayer<'a> {
    fn from((name, frame): (&'a str, &'a mut Frame)) -> Self {
        Self::new(name, frame)
    }
}
