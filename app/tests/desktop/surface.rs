//! A real window's surface on a bad day, on both backends.

use std::cell::Cell;
use std::rc::Rc;

use patchlight::prelude::*;
use patchlight::render::raw::wgpu::rwh::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle,
};
use patchlight::render::{Backend, DrawStatus, GpuSettings, Renderer, raw};

use crate::samples::{desktop, process};
use crate::watched::play;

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
            DrawStatus::Hidden,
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

/// A window that can refuse its handle, so that no surface can be made for it.
struct Unreliable {
    window: sdl3::video::Window,
    refuses: Cell<bool>,
}

impl Unreliable {
    fn open() -> Result<Rc<Self>> {
        let video = sdl3::init().and_then(|sdl| sdl.video()).map_err(Error::game)?;
        let window = video.window("Unreliable", 64, 64).build().map_err(Error::game)?;
        Ok(Rc::new(Self { window, refuses: Cell::new(false) }))
    }
}

impl HasWindowHandle for Unreliable {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        if self.refuses.get() { Err(HandleError::Unavailable) } else { self.window.window_handle() }
    }
}

impl HasDisplayHandle for Unreliable {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.window.display_handle()
    }
}

pub fn a_window_waits_for_a_gpu_that_does_not_come_back_at_once() -> Result<()> {
    let (window, mut frame) = (Unreliable::open()?, Frame::new());
    let mut renderer = Renderer::windowed(window.clone(), 64, 64)?;
    window.refuses.set(true);
    raw::device(&renderer).destroy();
    for _ in 0..100 {
        renderer.resize(64, 64)?;
        assert_eq!(renderer.draw(&mut frame, 0.0)?, DrawStatus::Hidden);
    }
    window.refuses.set(false);
    assert!((0..100).any(|_| renderer.draw(&mut frame, 0.0) == Ok(DrawStatus::Drawn)));
    assert_eq!(renderer.stats().recoveries, 1);
    Ok(())
}

pub fn a_clone_of_the_device_keeps_the_window_open() -> Result<()> {
    for backend in [Backend::Vulkan, Backend::Gl] {
        let window = Unreliable::open()?;
        let watched = Rc::downgrade(&window);
        let renderer = Renderer::windowed_with(&GpuSettings::new().backend(backend), window, 64, 64)?;
        let device = raw::device(&renderer).clone();
        drop(renderer);
        assert!(watched.upgrade().is_some(), "{backend:?} may still use the display");
        drop(device.create_sampler(&Default::default()));
        drop(device);
        assert!(watched.upgrade().is_none(), "{backend:?} has let go of it");
    }
    Ok(())
}

pub fn an_idle_window_is_presented_only_after_a_change_or_a_repaint() -> Result<()> {
    let (mut renderer, mut frame) = (Renderer::windowed(Unreliable::open()?, 64, 64)?, Frame::new());
    let canvas = frame.add(Canvas::new("world"));
    frame.output("world");
    let mut presented = |renderer: &mut Renderer, radius: f32| -> Result<usize> {
        let statuses = (0..20).map(|_| {
            frame[canvas].circle([32.0; 2], radius, Color::WHITE);
            Ok(usize::from(renderer.draw(&mut frame, 0.0)? == DrawStatus::Drawn))
        });
        statuses.sum()
    };
    assert_eq!(presented(&mut renderer, 8.0)?, 20, "a loop that has not asked may count on vsync");
    renderer.set_idling(true);
    assert_eq!([presented(&mut renderer, 8.0)?, presented(&mut renderer, 9.0)?], [0, 1]);
    renderer.repaint();
    assert_eq!(presented(&mut renderer, 9.0)?, 1);
    renderer.set_background(Color::WHITE);
    assert_eq!(presented(&mut renderer, 9.0)?, 1);
    Ok(())
}

pub fn a_still_game_comes_back_from_under_another_window() -> Result<()> {
    play(|hand| {
        for _ in 0..2 {
            hand.await_next_frames();
            hand.xdotool("windowunmap --sync WINDOW windowmap --sync WINDOW");
            process::eventually("the window is white", || {
                let brightness = desktop::screenshot_of("-name Watched")?.brightness(0..160, 0..120);
                process::require(brightness == 255, brightness)
            });
        }
    })
}
