//! Choosing a GPU.

use super::answer::at_once;
use crate::platform::HOW_TO_GET_A_GPU;
use crate::{Error, ErrorKind, Result};

/// A graphics interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Linux, Windows and Android.
    Vulkan,
    /// OpenGL 3.3, OpenGL ES 3 or WebGL2. Compute passes and arrays need 4.3 or 3.1.
    Gl,
    /// Apple's.
    Metal,
    /// Windows.
    Dx12,
    /// Browsers.
    WebGpu,
}

/// Which GPU a [`Renderer`](crate::Renderer) opens. What is not said here follows `WGPU_BACKEND` and
/// `WGPU_POWER_PREF`, or else is the fastest.
///
/// ```
/// # use patchlight_render::*;
/// let settings = GpuSettings::new().backend(Backend::Gl);
/// let renderer = Renderer::headless_with(&settings.clone().adapter(&settings.adapters()[0]), 64, 64)?;
/// assert!(renderer.adapter().ends_with("(Gl)"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GpuSettings {
    backend: Option<Backend>,
    adapter: Option<String>,
    low_power: bool,
}

impl GpuSettings {
    /// No wishes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this backend and no other.
    #[must_use]
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// Uses the first of the [adapters](Self::adapters) whose name has this text in it, in any letter case.
    #[must_use]
    pub fn adapter(self, name: &str) -> Self {
        Self { adapter: Some(name.into()), ..self }
    }

    /// Prefers a GPU that saves the battery.
    #[must_use]
    pub fn low_power(self) -> Self {
        Self { low_power: true, ..self }
    }

    /// The names of this machine's GPUs, on the backend if one was chosen.
    pub fn adapters(&self) -> Vec<String> {
        let all = at_once(async { Ok(usable(&self.instance(None).await, None).await) });
        all.iter().flatten().map(|adapter| describe(&adapter.get_info())).collect()
    }

    pub(crate) async fn instance(
        &self,
        display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>,
    ) -> wgpu::Instance {
        let usual = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let backends = self.backend.map_or(usual.backends, |backend| match backend {
            Backend::Vulkan => wgpu::Backends::VULKAN,
            Backend::Gl => wgpu::Backends::GL,
            Backend::Metal => wgpu::Backends::METAL,
            Backend::Dx12 => wgpu::Backends::DX12,
            Backend::WebGpu => wgpu::Backends::BROWSER_WEBGPU,
        });
        wgpu::util::new_instance_with_webgpu_detection(wgpu::InstanceDescriptor {
            backends,
            display,
            ..usual
        })
        .await
    }

    /// A driver may offer a GPU that it then cannot open, as Wine's DX12 does. Unless one was named, the others are tried too.
    pub(super) async fn open(
        &self,
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<(wgpu::Adapter, wgpu::Device, wgpu::Queue)> {
        let error = match open(self.choose(instance, surface).await?).await {
            Ok(opened) => return Ok(opened),
            Err(error) => error,
        };
        let others = if self.adapter.is_none() { usable(instance, surface).await } else { Vec::new() };
        for adapter in others {
            if let Ok(opened) = open(adapter).await {
                return Ok(opened);
            }
        }
        Err(Error::new(ErrorKind::NoDevice, format!("cannot open the GPU: {error}")))
    }

    async fn choose(
        &self,
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<wgpu::Adapter> {
        if let Some(wanted) = &self.adapter {
            let mut adapters = usable(instance, surface).await;
            let names: Vec<_> = adapters.iter().map(|adapter| describe(&adapter.get_info())).collect();
            let found = names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase()));
            let missing = || {
                Error::new(ErrorKind::NoDevice, format!("no GPU is named `{wanted}`; there are {names:?}"))
            };
            return Ok(adapters.swap_remove(found.ok_or_else(missing)?));
        }
        let usual = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let power_preference = if self.low_power { wgpu::PowerPreference::LowPower } else { usual };
        let options = wgpu::RequestAdapterOptions {
            power_preference,
            compatible_surface: surface,
            ..Default::default()
        };
        instance
            .request_adapter(&options)
            .await
            .map_err(|error| Error::new(ErrorKind::NoDevice, format!("{error}\n  {HOW_TO_GET_A_GPU}")))
    }
}

async fn usable(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Vec<wgpu::Adapter> {
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    adapters
}

async fn open(
    adapter: wgpu::Adapter,
) -> Result<(wgpu::Adapter, wgpu::Device, wgpu::Queue), wgpu::RequestDeviceError> {
    let wanted = wgpu::DeviceDescriptor {
        required_limits: adapter.limits(),
        required_features: adapter.features()
            & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::FLOAT32_FILTERABLE),
        ..Default::default()
    };
    let (device, queue) = adapter.request_device(&wanted).await?;
    Ok((adapter, device, queue))
}

fn describe(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({:?})", info.name, info.backend)
}

impl super::Gpu {
    pub fn name(&self) -> String {
        describe(&self.device.adapter_info())
    }
}
