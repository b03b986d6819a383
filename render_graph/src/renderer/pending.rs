//! A readback that is on its way.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::UVec2;

use crate::gpu::Download;
use crate::{Error, Result};

/// A copy of a target that is on its way from the GPU. Nothing waits for it, so it works in a browser too.
///
/// ```
/// # use patchlight_render::*;
/// let (mut frame, mut renderer) = (Frame::new(), Renderer::headless(8, 8)?);
/// frame.add(Canvas::new("ids").clear(Color::WHITE));
/// frame.output("ids");
/// renderer.draw(&mut frame, 0.0)?;
///
/// let mut pending = renderer.start_read_pixels("ids")?;
/// let pixels = loop {
///     renderer.draw(&mut frame, 0.0)?;
///     if let Some(pixels) = pending.take()? {
///         break pixels;
///     }
/// };
/// assert_eq!(pixels.get(4, 4), Some(glam::Vec4::ONE));
/// # Ok::<(), Error>(())
/// ```
#[must_use = "it gives the copy once that has arrived"]
pub struct Readback<T>(Arc<Mutex<Progress<T>>>);

enum Progress<T> {
    /// Its frame has not been drawn yet.
    Awaited,
    Copying {
        download: Download,
        size: UVec2,
        finish: fn(UVec2, Vec<u8>) -> T,
    },
    Done(Result<T>),
    Taken,
}

impl<T> Readback<T> {
    pub(super) fn new(download: Download, size: UVec2, finish: fn(UVec2, Vec<u8>) -> T) -> Self {
        Self::at(Progress::Copying { download, size, finish })
    }

    /// One for a frame that is still to be drawn, and the function that gives it the real one, or the reason why
    /// there is none. This is for a loop that lends its renderer to nobody.
    pub fn deferred() -> (Self, impl FnOnce(Result<Self>)) {
        let deferred = Self::at(Progress::Awaited);
        let same = Self(deferred.0.clone());
        let fulfil = move |real: Result<Self>| {
            *same.progress() = match real {
                Ok(real) => std::mem::replace(&mut *real.progress(), Progress::Taken),
                Err(error) => Progress::Done(Err(error)),
            };
        };
        (deferred, fulfil)
    }

    /// The copy, once it has arrived, and then nothing again. It usually takes a frame or two.
    pub fn take(&mut self) -> Result<Option<T>> {
        let is_alone = Arc::strong_count(&self.0) == 1;
        let progress = &mut *self.progress();
        if is_alone && matches!(progress, Progress::Awaited) {
            *progress = Progress::Done(Err(Error::invalid("the frame of this readback was never drawn")));
        }
        if let Progress::Copying { download, size, finish } = progress
            && let Some(arrived) = download.poll().transpose()
        {
            *progress = Progress::Done(arrived.map(|bytes| finish(*size, bytes)));
        }
        match std::mem::replace(progress, Progress::Taken) {
            Progress::Done(outcome) => outcome.map(Some),
            waiting => {
                *progress = waiting;
                Ok(None)
            }
        }
    }

    /// Waits for the GPU, so that the next [`take`](Self::take) gives the copy. A browser refuses that.
    pub fn block_until_ready(&mut self) {
        let progress = &mut *self.progress();
        if let Progress::Copying { download, size, finish } = progress {
            *progress = Progress::Done(download.wait().map(|bytes| finish(*size, bytes)));
        }
    }

    /// Waits for the GPU, and gives the copy. A browser refuses that.
    pub fn wait(mut self) -> Result<T> {
        self.block_until_ready();
        self.take()?
            .ok_or_else(|| Error::invalid("the readback has been taken, or its frame is still to be drawn"))
    }

    fn at(progress: Progress<T>) -> Self {
        Self(Arc::new(Mutex::new(progress)))
    }

    fn progress(&self) -> MutexGuard<'_, Progress<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> fmt::Debug for Readback<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Readback")
    }
}
