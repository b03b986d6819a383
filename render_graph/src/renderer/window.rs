//! A window's surface, and the window that has to outlive it.
//!
//! wgpu's safe way in wants a window that is `Send` and `Sync`, which SDL's is not. So this module lends wgpu
//! the raw handles, and answers for their lifetime by giving wgpu's instance a share of the window.
#![allow(unsafe_code)]

use std::rc::Rc;
use std::sync::Arc;
use std::thread::{self, ThreadId};

use glam::UVec2;
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, RawDisplayHandle};
use wgpu::CurrentSurfaceTexture as Next;
use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgb10a2Unorm, Rgba8Unorm, Rgba8UnormSrgb};

use crate::gpu::Gpu;
use crate::{Error, ErrorKind, GpuSettings, Result};

/// The formats that a screen takes to be sRGB, the best first.
const FORMATS: [wgpu::TextureFormat; 5] =
    [Bgra8UnormSrgb, Rgba8UnormSrgb, Bgra8Unorm, Rgba8Unorm, Rgb10a2Unorm];

pub(super) trait Handles: HasWindowHandle + HasDisplayHandle {}

impl<W: HasWindowHandle + HasDisplayHandle> Handles for W {}

pub(super) struct Window {
    /// Empty from when it is lost until another is made.
    surface: Option<Arc<wgpu::Surface<'static>>>,
    instance: wgpu::Instance,
    /// The size that the surface is set up for, unless it needs setting up again.
    configured: Option<UVec2>,
    vsync: bool,
    /// Last, so that it is dropped last. It is never replaced or lent out.
    handles: Rc<dyn Handles>,
}

/// The window's display, without which GL finds no adapter.
///
/// wgpu keeps this for as long as anything lives that came from the instance, such as a game's clone of the device.
struct Display {
    raw: RawDisplayHandle,
    /// It keeps the display open. It is taken only by `drop`.
    window: Option<Rc<dyn Handles>>,
    /// The one thread that may touch `window`.
    thread: ThreadId,
}

// SAFETY: `window` is touched only by `drop`, and only on its own thread. The displays of X11 and Wayland may be used from
// any thread, and those of other systems are empty.
unsafe impl Send for Display {}
// SAFETY: a shared reference gives only a copy of `raw`.
unsafe impl Sync for Display {}

impl HasDisplayHandle for Display {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        // SAFETY: it came from `self.window`, which lives at least as long as `self`.
        Ok(unsafe { DisplayHandle::borrow_raw(self.raw) })
    }
}

impl Drop for Display {
    /// If the last of the GPU's objects ends on another thread, the window stays until the process ends.
    fn drop(&mut self) {
        if thread::current().id() != self.thread {
            std::mem::forget(self.window.take());
        }
    }
}

impl std::fmt::Debug for Display {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.raw.fmt(f)
    }
}

fn unusable(why: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::NoDevice, format!("cannot draw in this window: {why}"))
}

impl Window {
    pub async fn open(handles: Rc<dyn Handles>, settings: &GpuSettings) -> Result<(Self, Gpu)> {
        let raw = handles.display_handle().map_err(unusable)?.as_raw();
        let display =
            Box::new(Display { raw, window: Some(handles.clone()), thread: thread::current().id() });
        let instance = settings.instance(Some(display)).await;
        let mut window = Self { surface: None, instance, configured: None, vsync: true, handles };
        window.surface = Some(window.create_surface()?);
        let gpu = Gpu::open(&window.instance, settings, window.surface.as_deref()).await?;
        Ok((window, gpu))
    }

    /// A surface belongs to the device that it was set up for, so a new device gets a new one.
    pub fn renew_surface(&mut self) -> Result<Arc<wgpu::Surface<'static>>> {
        (self.surface, self.configured) = (None, None);
        Ok(Arc::clone(self.surface.insert(self.create_surface()?)))
    }

    fn create_surface(&self) -> Result<Arc<wgpu::Surface<'static>>> {
        let raw_display_handle = Some(self.handles.display_handle().map_err(unusable)?.as_raw());
        let raw_window_handle = self.handles.window_handle().map_err(unusable)?.as_raw();
        let target = wgpu::SurfaceTargetUnsafe::RawHandle { raw_display_handle, raw_window_handle };
        // SAFETY: the handles are valid for as long as `self.handles`, and the surface is dropped before that.
        unsafe { self.instance.create_surface_unsafe(target) }.map(Arc::new).map_err(unusable)
    }

    pub fn set_vsync(&mut self, vsync: bool) {
        if std::mem::replace(&mut self.vsync, vsync) != vsync {
            self.configured = None;
        }
    }

    /// Whether its surface can stay as it is set up.
    pub fn is_up_to_date(&self) -> bool {
        self.configured.is_some()
    }

    /// The picture to draw on next, unless the window cannot take one just now.
    pub fn acquire(&mut self, gpu: &Gpu, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>> {
        // A surface that fails again right after its repair is in the middle of a change. That can wait a frame.
        for _ in 0..2 {
            let surface = match self.surface.take() {
                Some(surface) => self.surface.insert(surface),
                None => self.surface.insert(self.create_surface()?),
            };
            if self.configured != Some(size) {
                self.configured = None;
                configure(surface, gpu, size, self.vsync)?;
            }
            // After an error, the surface is set up again.
            self.configured = None;
            let next = gpu.guard("the window's next picture", || Ok(surface.get_current_texture()))?;
            self.configured = Some(size);
            match next {
                Next::Success(texture) => return Ok(Some(texture)),
                Next::Suboptimal(texture) => {
                    self.configured = None;
                    return Ok(Some(texture));
                }
                Next::Timeout | Next::Occluded => break,
                Next::Outdated | Next::Validation => self.configured = None,
                Next::Lost => (self.surface, self.configured) = (None, None),
            }
        }
        Ok(None)
    }
}

fn configure(surface: &wgpu::Surface<'_>, gpu: &Gpu, size: UVec2, vsync: bool) -> Result<()> {
    let adapter = &gpu.origin.as_ref().ok_or_else(|| unusable("the device is not its own"))?.adapter;
    let offered = surface.get_capabilities(adapter).formats;
    let format = FORMATS.into_iter().find(|format| offered.contains(format));
    let (Some(format), Some(usual)) = (format, surface.get_default_config(adapter, size.x, size.y)) else {
        return Err(unusable(format_args!("it offers the formats {offered:?}")));
    };
    let present_mode = if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
    gpu.guard("the window's surface", || {
        surface.configure(&gpu.device, &wgpu::SurfaceConfiguration { format, present_mode, ..usual });
        // That fails in silence on a device whose loss is not known yet, and wgpu would then panic at the next picture.
        gpu.idle()
    })
}
