use super::Frame;

/// A frame with its place in a [stack](crate::Renderer::draw_layers). A name and a frame convert into a plain one.
#[derive(Debug)]
pub struct FrameLayer<'a> {
    /// A frame that is drawn on its own has none, and its names get no prefix.
    pub(crate) name: Option<&'a str>,
    pub(crate) frame: &'a mut Frame,
    /// Its `frame.time` and `frame.index`, if they are not the renderer's.
    pub(crate) clock: Option<(f32, u32)>,
    pub(crate) is_held: bool,
    /// Inputs, each with the number of layers whose picture it gets.
    pub(super) feeds: Vec<(&'a str, usize)>,
}

impl<'a> FrameLayer<'a> {
    /// A layer that goes over the one before it, on the renderer's clock.
    pub fn new(name: &'a str, frame: &'a mut Frame) -> Self {
        Self { name: Some(name), ..Self::alone(frame) }
    }

    pub(crate) fn alone(frame: &'a mut Frame) -> Self {
        Self { name: None, frame, clock: None, is_held: false, feeds: Vec::new() }
    }

    /// Gives its shaders a `frame.time` and a `frame.index` of their own.
    #[must_use]
    pub fn clock(self, time: f32, index: u32) -> Self {
        Self { clock: Some((time, index)), ..self }
    }

    /// Says whether its previous frames stand still, as its trails and particles should in a pause.
    #[must_use]
    pub fn held(self, is_held: bool) -> Self {
        Self { is_held, ..self }
    }

    /// Feeds one of its [inputs](Frame::input) with the picture as it was after the first `layers` layers.
    ///
    /// Feeding `below` also sets what the layer goes over. So `feed("below", 0)` starts a second picture, and a later
    /// layer can read both.
    #[must_use]
    pub fn feed(mut self, input: &'a str, layers: usize) -> Self {
        self.feeds.retain(|feed| feed.0 != input);
        self.feeds.push((input, layers));
        self
    }
}

impl<'a> From<(&'a str, &'a mut Frame)> for FrameLayer<'a> {
    fn from((name, frame): (&'a str, &'a mut Frame)) -> Self {
        Self::new(name, frame)
    }
}
