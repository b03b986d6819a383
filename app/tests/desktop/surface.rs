//! A real window's surface on a bad day, on both backends.

use patchlight::prelude::*;
use patchlight::render::{Backend, GpuSettings, Renderer, raw};

use crate::samples::{desktop, process};

pub fn a_surface_outlives_minimising_resizing_and_a_lost_device() -> Result<()> {
    let sdl = sdl3::init().map_err(Error::game)?;
    let (video, mut pump) = (sdl.video().map_err(Error::game)?, sdl.event_pump().map_err(Error::game)?);
    for backend in [Backend::Vulkan, Backend::Gl] {
        let mut window = video.window("Surface", 64, 64).resizable().build().map_err(Error::game)?;
        let mut renderer =
            Renderer::windowed_with(&GpuSettings::new().backend(backend), window.clone(), 64, 64)?;
        let (mut frame, white) = (Frame::new(), Texture::from_pixels(1, 1, &[255; 4])?);
        let canvas = frame.add(Canvas::new("world"));
        frame.output("world");
        let mut await_grey = |renderer: &mut Renderer, level: u8, side: usize| {
            process::eventually(&format!("{backend:?} shows {level}"), || {
                pump.pump_events();
                frame[canvas]
                    .sprite(&white, [0.0; 2])
                    .size([999.0; 2])
                    .tint(Color::hex(0x010101 * u32::from(level)));
                renderer.draw(&mut frame, 0.0).expect("nothing here is an error");
                let shot = desktop::screenshot_of("-name Surface")?;
                let seen = (shot.width, shot.brightness(0..shot.width, 0..shot.height));
                process::require(seen.0 == side && seen.1.abs_diff(level.into()) <= 1, seen)
            });
        };
        await_grey(&mut renderer, 50, 64);

        renderer.resize(0, 0)?;
        assert_eq!(
            renderer.draw(&mut Frame::new(), 0.0)?,
            patchlight::render::DrawStatus::Hidden,
            "a minimised window takes no picture"
        );
        renderer.resize(64, 64)?;
        await_grey(&mut renderer, 100, 64);

        // The surface is out of date before the renderer hears of the new size.
        window.set_size(96, 96).map_err(Error::game)?;
        window.sync();
        renderer.draw(&mut Frame::new(), 0.0)?;
        renderer.resize(96, 96)?;
        await_grey(&mut renderer, 150, 96);

        raw::device(&renderer).destroy();
        await_grey(&mut renderer, 200, 96);
        assert_eq!(renderer.stats().recoveries, 1);
    }
    Ok(())
}
