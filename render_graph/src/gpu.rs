//! The device. Objects are made through here, so that they are counted and their errors are caught.

pub(crate) mod answer;
mod cache;
mod download;
mod pipelines;
mod settings;
mod stats;
mod target;
mod uniforms;
mod uploads;

use std::cell::Cell;
use std::fmt::Display;
use std::pin::pin;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::UVec2;

use self::cache::Cache;
pub(crate) use self::download::Download;
use self::pipelines::Builtins;
pub(crate) use self::pipelines::{
    Attachments, Builtin, Recipe, SAMPLER, UNIFORM, layout, picture_bindings, sampled,
};
pub use self::settings::{Backend, GpuSettings};
pub use self::stats::Stats;
pub(crate) use self::target::{Target, is_filterable};
pub(crate) use self::uniforms::{Block, Uniforms};
pub(crate) use self::uploads::{Atlas, Spot, Tile, Uploads};
use crate::platform::CAN_WAIT;
use crate::wgsl::guard_fragment;
use crate::{Error, ErrorKind, Result};

pub(crate) const CLEAR: wgpu::LoadOp<wgpu::Color> = wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT);

pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub linear: wgpu::Sampler,
    pub nearest: wgpu::Sampler,
    pub builtins: Builtins,
    cache: Cache,
    in_flight: Cell<[Option<wgpu::SubmissionIndex>; 2]>,
    stats: Cell<Stats>,
    /// There is none if the device is the user's.
    pub origin: Option<Origin>,
}

/// Where a device came from.
pub(crate) struct Origin {
    pub adapter: wgpu::Adapter,
    pub source: Source,
    /// Why the device was lost.
    lost: Arc<OnceLock<String>>,
    /// A browser's WebGPU tells of a mistake only after the frame. This holds the first that has not been passed on.
    late_error: Option<Arc<Mutex<Option<String>>>>,
}

/// Where to get another device. Unlike an adapter, it holds nothing of a lost one.
#[derive(Clone)]
pub(crate) struct Source {
    pub instance: wgpu::Instance,
    pub settings: GpuSettings,
}

impl Gpu {
    pub async fn open(
        instance: &wgpu::Instance,
        settings: &GpuSettings,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let (adapter, device, queue) = settings.open(instance, surface).await?;
        let late_error =
            (adapter.get_info().backend == wgpu::Backend::BrowserWebGpu).then(Arc::<Mutex<_>>::default);
        if let Some(first) = late_error.clone() {
            device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
                Option::get_or_insert_with(&mut first.lock().unwrap_or_else(PoisonError::into_inner), || {
                    error.to_string()
                });
            }));
        }
        let source = Source { instance: instance.clone(), settings: settings.clone() };
        let origin = Origin { adapter, source, lost: Arc::default(), late_error };
        let lost = origin.lost.clone();
        device.set_device_lost_callback(move |_, why| drop(lost.set(why)));
        Ok(Self { origin: Some(origin), ..Self::borrow(device, queue) })
    }

    /// Leaves the device's handlers as its owner set them.
    pub fn borrow(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let sampler = |filter, mipmap_filter| {
            let (mag_filter, min_filter) = (filter, filter);
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                mipmap_filter,
                ..Default::default()
            })
        };
        Self {
            linear: sampler(wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
            nearest: sampler(wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
            builtins: Builtins::new(&device),
            limits: device.limits(),
            cache: Cache::default(),
            in_flight: Cell::default(),
            stats: Cell::default(),
            origin: None,
            device,
            queue,
        }
    }

    /// Why the device was lost, if it is known to be.
    pub fn loss(&self) -> Option<&str> {
        self.origin.as_ref()?.lost.get().map(String::as_str)
    }

    /// Turns what wgpu reports during `work` into an error about `doing`, in place of the panic that is its default.
    pub fn guard<T>(&self, doing: impl Display, work: impl FnOnce() -> Result<T>) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let (outcome, refusal) = if let Some(late) =
            self.origin.as_ref().and_then(|origin| origin.late_error.as_ref())
        {
            let error = late.lock().unwrap_or_else(PoisonError::into_inner).take();
            (work(), error.map(|error| format!("the GPU refused an earlier frame: {error}")))
        } else {
            // In this order they are also dropped innermost first, if `work` panics.
            let mut scopes =
                [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
            scopes.reverse();
            let outcome = work();
            let [memory, internal, validation] =
                scopes.map(|scope| answer::check(pin!(scope.pop())).flatten());
            (
                outcome,
                memory.or(internal).or(validation).map(|error| format!("the GPU refused {doing}: {error}")),
            )
        };
        if refusal.is_some() {
            // The cause may be a loss that is not known yet.
            self.idle()?;
        }
        let message = match (self.loss(), &refusal) {
            (Some(why), _) => return Err(lost(why)),
            (None, Some(refusal)) if outcome.is_ok() => refusal.trim_end(),
            _ => return outcome,
        };
        Err(Error::new(ErrorKind::Device, message))
    }

    /// For a shader that needs compute passes or buffers, which WebGL2 and old OpenGL lack.
    pub fn check_compute(&self, what: impl Display) -> Result<()> {
        if self.limits.max_compute_invocations_per_workgroup > 0 {
            return Ok(());
        }
        let message = format!(
            "{what} needs compute shaders or their buffers, which {} lacks; they take WebGPU in a browser, and OpenGL 4.3 or newer elsewhere",
            self.name()
        );
        Err(Error::new(ErrorKind::Limit, message))
    }

    pub fn check_size(&self, what: impl Display, size: UVec2) -> Result<()> {
        let (UVec2 { x, y }, limit) = (size, self.limits.max_texture_dimension_2d);
        if size.max_element() <= limit {
            return Ok(());
        }
        let message = format!("{what} is {x}x{y}, and this GPU allows {limit} pixels on a side");
        Err(Error::new(ErrorKind::Limit, message))
    }

    pub fn check_format(
        &self,
        what: impl Display,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Result<()> {
        let mut allowed = format.guaranteed_format_features(self.device.features()).allowed_usages;
        self.origin
            .iter()
            .for_each(|origin| allowed &= origin.adapter.get_texture_format_features(format).allowed_usages);
        if (usage - allowed).contains(wgpu::TextureUsages::STORAGE_BINDING) {
            self.check_compute(&what)?;
        }
        let way = match usage - allowed {
            missing if missing.is_empty() => return Ok(()),
            missing if missing.contains(wgpu::TextureUsages::STORAGE_BINDING) => {
                "write that from a compute pass"
            }
            _ => "draw on that",
        };
        Err(Error::new(ErrorKind::Limit, format!("{what} is {format:?}, and this GPU cannot {way}")))
    }

    /// For a buffer that shaders bind.
    pub fn check_bytes(&self, what: impl Display, bytes: u64) -> Result<()> {
        self.check_compute(&what)?;
        let limit = self.limits.max_buffer_size.min(self.limits.max_storage_buffer_binding_size);
        if bytes <= limit {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Limit, format!("{what} has {bytes} bytes, and this GPU allows {limit}")))
    }

    pub fn stats(&self) -> Stats {
        self.stats.get()
    }

    pub fn count(&self, add: impl FnOnce(&mut Stats)) {
        let mut stats = self.stats.get();
        add(&mut stats);
        self.stats.set(stats);
    }

    /// A transparent texture. Its size must have been checked.
    pub fn texture(
        &self,
        size: UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.texture_with(size, format, usage, |_| {})
    }

    /// The same, with samples, levels or layers.
    pub fn texture_with(
        &self,
        size: UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        adjust: impl FnOnce(&mut wgpu::TextureDescriptor<'_>),
    ) -> wgpu::Texture {
        self.count(|stats| stats.textures += 1);
        let mut descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        adjust(&mut descriptor);
        self.device.create_texture(&descriptor)
    }

    /// A buffer that can be written to.
    pub fn buffer(&self, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.count(|stats| stats.buffers += 1);
        let (size, usage) = (size as u64, usage | wgpu::BufferUsages::COPY_DST);
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Binds the resources in order, from 0.
    pub fn bind_group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        self.count(|stats| stats.bind_groups += 1);
        let entries =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let entries = &entries.collect::<Vec<_>>();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    pub fn module(&self, label: &str, wgsl: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }

    /// A module whose fragment stage, `entry`, puts no NaN or infinity on a target that can be blended or filtered.
    ///
    /// The other formats are for data, and take any bits.
    pub fn drawing_module(
        &self,
        label: &str,
        wgsl: &str,
        entry: &str,
        onto: &Attachments,
    ) -> wgpu::ShaderModule {
        self.module(label, &guard_fragment(wgsl, entry, |location| onto.guard(location, false)))
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
    }

    /// Clears a colour or a depth texture, and starts drawing on it.
    pub fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        label: &str,
        view: &wgpu::TextureView,
    ) -> wgpu::RenderPass<'e> {
        self.count(|stats| stats.passes += 1);
        let (is_depth, store) = (view.texture().format().has_depth_aspect(), wgpu::StoreOp::Store);
        let ops = wgpu::Operations { load: CLEAR, store };
        let color =
            [Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store });
        let depth = wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &color[..usize::from(!is_depth)],
            depth_stencil_attachment: is_depth.then_some(depth),
            ..Default::default()
        })
    }

    /// Draws the one triangle that covers a target.
    pub fn cover(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        group: &wgpu::BindGroup,
    ) {
        self.count(|stats| stats.draws += 1);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.draw(0..3, 0..1);
    }

    /// Records commands, and submits them unless the GPU refuses any.
    pub fn run(
        &self,
        doing: &str,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<()> {
        let commands = self.encode(doing, record)?;
        self.guard(doing, || {
            self.submit(commands);
            Ok(())
        })
    }

    /// The same for work beside the frames, which does not wait for those before it.
    pub fn run_aside(
        &self,
        doing: &str,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<()> {
        let commands = self.encode(doing, record)?;
        self.guard(doing, || Ok(self.queue.submit([commands]))).map(drop)
    }

    fn encode(
        &self,
        doing: &str,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<wgpu::CommandBuffer> {
        self.guard(doing, || {
            let mut encoder = self.encoder();
            record(&mut encoder).map(|()| encoder.finish())
        })
    }

    /// In place of a frame with nothing to do: a device that is never asked does not say that it is lost.
    pub fn idle(&self) -> Result<()> {
        if self.origin.is_some() && CAN_WAIT {
            let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
        }
        self.loss().map_or(Ok(()), |why| Err(lost(why)))
    }

    /// Runs at most two submissions ahead. With no display to wait for, work would pile up without end.
    pub fn submit(&self, commands: wgpu::CommandBuffer) {
        let [oldest, last] = self.in_flight.take();
        let newest = self.queue.submit([commands]);
        // A lost device takes nothing, and says that it is lost only once all its work is done.
        let was_refused = newest.is_none();
        self.in_flight.set([last, newest]);
        if CAN_WAIT && (oldest.is_some() || was_refused) {
            let submission_index = oldest.filter(|_| !was_refused);
            // A wait fails only on a lost device, which its guard reports.
            let _ = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        }
    }
}

fn lost(why: &str) -> Error {
    Error::new(ErrorKind::Device, format!("the GPU was lost{}{why}", if why.is_empty() { "" } else { ": " }))
}
