//! All that takes a UI to the GPU.

use patchlight_render::{Canvas, Color, Frame, Renderer, raw};
use patchlight_ui::Ui;

use crate::{Result, SCREEN};

pub struct Stage {
    frame: Frame,
    pub renderer: Renderer,
}

impl Stage {
    pub fn real() -> Result<Self> {
        Self::on(Renderer::headless(SCREEN[0] as u32, SCREEN[1] as u32)?)
    }

    pub fn noop() -> Result<Self> {
        let (device, queue) = wgpu::Device::noop(&Default::default());
        Self::on(raw::renderer(&device, &queue, SCREEN[0] as u32, SCREEN[1] as u32)?)
    }

    /// One empty frame makes the plan, the target and the pipeline. The atlas stays empty.
    fn on(mut renderer: Renderer) -> Result<Self> {
        let mut frame = Frame::new();
        frame.add(Canvas::new("ui").clear(Color::BLACK));
        frame.output("ui");
        renderer.draw(&mut frame, 0.0)?;
        Ok(Self { frame, renderer })
    }

    pub fn show(&mut self, ui: &mut Ui, declare: impl FnOnce(&mut Ui)) {
        ui.begin(SCREEN, 1.0, 1.0 / 60.0);
        declare(ui);
        ui.finish().expect("the UI is sound");
        ui.draw(&mut self.frame, "ui").expect("`ui` is a canvas");
        assert_eq!(self.renderer.draw(&mut self.frame, 0.0), Ok(patchlight_render::DrawStatus::Drawn));
    }
}
