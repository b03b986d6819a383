//! Replacing a lost device. Textures and meshes are sent again as they are next used.

use std::pin::Pin;

use super::Renderer;
use super::output::Output;
use super::timer::Timer;
use super::window::Window;
use crate::gpu::{Gpu, Source, Uploads, answer};
use crate::{Result, platform};

/// A driver takes seconds to restart, so after a failed try a window lets this many frames pass.
const FRAMES_BETWEEN_TRIES: u32 = 30;

pub(super) struct Recovery {
    source: Source,
    /// A device that is on its way.
    opening: Option<Pin<Box<dyn Future<Output = Result<Gpu>>>>>,
    frames_to_wait: u32,
    has_failed: bool,
}

impl Renderer {
    /// Opens another device if this one was lost. If that fails, a window keeps trying, and any other renderer says why.
    pub(super) fn recover(&mut self) -> Result<()> {
        if self.recovery.is_none() && self.gpu.loss().is_some() {
            self.give_up_device();
        }
        let Some(recovery) = &mut self.recovery else { return Ok(()) };
        match recovery.advance(self.window.as_mut()) {
            Ok(None) => {}
            Ok(Some(gpu)) => {
                self.recovery = None;
                self.move_to(gpu);
                self.gpu.count(|stats| stats.recoveries += 1);
            }
            Err(error) if self.window.is_none() => return Err(error),
            Err(error) => {
                recovery.frames_to_wait = FRAMES_BETWEEN_TRIES;
                if !std::mem::replace(&mut recovery.has_failed, true) {
                    patchlight_files::report!(
                        warn,
                        "the GPU was lost, and nothing is drawn until it is back: {error}"
                    );
                }
            }
        }
        Ok(())
    }

    /// DX12 opens no device on an adapter while anything of a removed one is held.
    fn give_up_device(&mut self) {
        let Some(source) = self.gpu.origin.as_ref().map(|origin| origin.source.clone()) else { return };
        self.recovery = Some(Recovery { source, opening: None, frames_to_wait: 0, has_failed: false });
        self.current = None;
        if let Some((device, queue)) = platform::null_device(&self.gpu.device) {
            self.move_to(Gpu::borrow(device, queue));
        }
    }

    fn move_to(&mut self, gpu: Gpu) {
        self.uploads = Uploads::new(&gpu);
        self.output = Output::new(&gpu);
        self.timer = self.timer.take().and_then(|_| Timer::new(&gpu));
        self.index = 0;
        gpu.count(|stats| *stats = self.gpu.stats());
        self.gpu = gpu;
    }
}

impl Recovery {
    /// The new device, once it is there.
    fn advance(&mut self, window: Option<&mut Window>) -> Result<Option<Gpu>> {
        if self.frames_to_wait > 0 {
            self.frames_to_wait -= 1;
            return Ok(None);
        }
        let mut opening = match self.opening.take() {
            Some(opening) => opening,
            None => {
                let (source, surface) = (self.source.clone(), window.map(Window::renew_surface).transpose()?);
                Box::pin(
                    async move { Gpu::open(&source.instance, &source.settings, surface.as_deref()).await },
                )
            }
        };
        let opened = answer::check(opening.as_mut());
        self.opening = opened.is_none().then_some(opening);
        opened.transpose()
    }
}

#[cfg(test)]
mod tests {
    use crate::{Canvas, Frame, GpuSettings, Renderer};

    #[test]
    fn a_lost_device_is_let_go_before_another_is_opened_and_a_failed_try_is_not_the_last() {
        let (mut frame, mut renderer) = (Frame::new(), Renderer::headless(4, 4).unwrap());
        frame.add(Canvas::new("world"));
        frame.output("world");
        renderer.gpu.origin.as_mut().unwrap().source.settings = GpuSettings::new().adapter("unplugged");
        renderer.gpu.device.destroy();
        let error = renderer.draw(&mut frame, 0.0).unwrap_err();
        assert!(error.message().contains("`unplugged`"), "{error}");
        assert_eq!(renderer.gpu.device.adapter_info().backend, wgpu::Backend::Noop);

        renderer.recovery.as_mut().unwrap().source.settings = GpuSettings::new();
        renderer.draw(&mut frame, 0.0).unwrap();
        assert_eq!(renderer.stats().recoveries, 1);
    }
}
