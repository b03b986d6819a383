//! Copies of a layer's targets, which it asks for before its frame is drawn.

use crate::Context;
use crate::render::{self, Picture, Pixels, Readback, Renderer};

/// It is given the renderer, the layer's name in the plan, and whether to wait for the GPU.
pub(crate) type Request = Box<dyn FnOnce(&Renderer, &str, bool)>;

/// Each of these is a copy of the frame that is about to be drawn. [Take](Readback::take) it in a later one: the next
/// in a headless run or a replay, and otherwise whichever the GPU has finished it by. If the frame is not drawn, as
/// in a minimised window, that gives an error.
impl<Game> Context<'_, Game> {
    /// The whole window, with all its layers.
    pub fn screenshot(&mut self) -> Readback<Picture> {
        self.request("", |renderer, _| renderer.start_screenshot())
    }

    /// A target of this layer's frame, as a picture.
    pub fn read(&mut self, target: &str) -> Readback<Picture> {
        self.request(target, Renderer::start_read)
    }

    /// A target of this layer's frame, as numbers.
    pub fn read_pixels(&mut self, target: &str) -> Readback<Pixels> {
        self.request(target, Renderer::start_read_pixels)
    }

    /// A buffer of this layer's frame, as bytes.
    pub fn read_buffer(&mut self, target: &str) -> Readback<Vec<u8>> {
        self.request(target, Renderer::start_read_buffer)
    }

    fn request<T: 'static>(
        &mut self,
        target: &str,
        start: fn(&Renderer, &str) -> render::Result<Readback<T>>,
    ) -> Readback<T> {
        let ((deferred, fulfil), target) = (Readback::deferred(), target.to_owned());
        self.readbacks.push(Box::new(move |renderer, layer, waits| {
            let mut started = start(renderer, &format!("{layer}/{target}"));
            if let (Ok(readback), true) = (&mut started, waits) {
                readback.block_until_ready();
            }
            fulfil(started);
        }));
        deferred
    }
}
