//! The device. Objects are made through here, so that they are counted and their errors are caught.

use std::cell::Cell;
use std::sync::{Arc, Mutex, PoisonError};

use glam::UVec2;

use super::Stats;
use super::pipelines::Pipelines;
use crate::{Error, ErrorKind, Result, TargetFormat};

pub(super) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub linear: wgpu::Sampler,
    pub nearest: wgpu::Sampler,
    pub pipelines: Pipelines,
    trouble: Arc<Mutex<Trouble>>,
    in_flight: Cell<[Option<wgpu::SubmissionIndex>; 2]>,
    stats: Cell<Stats>,
}

/// What wgpu has reported, in place of the panic that is its default.
#[derive(Default)]
struct Trouble {
    /// The first since the last check. The rest follow from it.
    error: Option<String>,
    lost: Option<String>,
}

impl Gpu {
    pub fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|error| {
            let fix = "install a graphics driver (Mesa's needs no GPU), or change WGPU_BACKEND";
            Error::new(ErrorKind::NoDevice, format!("{error}\n  {fix}"))
        })?;
        let limits = adapter.limits();
        let wanted = wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))
            .map_err(|error| Error::new(ErrorKind::NoDevice, format!("cannot open the GPU: {error}")))?;

        let trouble = Arc::new(Mutex::new(Trouble::default()));
        let (on_error, on_loss) = (trouble.clone(), trouble.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.lock().unwrap_or_else(PoisonError::into_inner).error.get_or_insert(error.to_string());
        }));
        device.set_device_lost_callback(move |_, why| {
            on_loss.lock().unwrap_or_else(PoisonError::into_inner).lost = Some(why);
        });

        let sampler = |filter| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            })
        };
        Ok(Self {
            linear: sampler(wgpu::FilterMode::Linear),
            nearest: sampler(wgpu::FilterMode::Nearest),
            pipelines: Pipelines::new(&device),
            in_flight: Cell::default(),
            stats: Cell::default(),
            adapter,
            device,
            queue,
            limits,
            trouble,
        })
    }

    /// Returns what has gone wrong since the last check, as something that happened while `doing`.
    pub fn check(&self, doing: impl std::fmt::Display) -> Result<()> {
        let mut trouble = self.trouble.lock().unwrap_or_else(PoisonError::into_inner);
        let message = match (trouble.error.take(), &trouble.lost) {
            (_, Some(why)) => format!("the GPU was lost, and a new renderer is needed: {why}"),
            (Some(error), _) => format!("the GPU refused {doing}: {}", error.trim_end()),
            (None, None) => return Ok(()),
        };
        Err(Error::new(ErrorKind::Device, message))
    }

    pub fn check_size(&self, what: impl std::fmt::Display, size: UVec2) -> Result<()> {
        let (UVec2 { x, y }, limit) = (size, self.limits.max_texture_dimension_2d);
        if size.max_element() <= limit {
            return Ok(());
        }
        let message = format!("{what} is {x}x{y}, and this GPU allows {limit} pixels on a side");
        Err(Error::new(ErrorKind::Limit, message))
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
    pub fn texture(&self, size: UVec2, format: TargetFormat, usage: wgpu::TextureUsages) -> wgpu::Texture {
        self.count(|stats| stats.textures += 1);
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: texture_format(format),
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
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

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
    }

    /// Starts drawing on `view`. The label is what wgpu calls the pass in its errors.
    pub fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        label: &str,
        view: &wgpu::TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
    ) -> wgpu::RenderPass<'e> {
        self.count(|stats| stats.passes += 1);
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let target = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(target)],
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

    /// Runs at most two submissions ahead. With no display to wait for, work would pile up without end.
    pub fn submit(&self, encoder: wgpu::CommandEncoder) {
        let [oldest, last] = self.in_flight.take();
        self.in_flight.set([last, self.queue.submit([encoder.finish()])]);
        if oldest.is_some() {
            // A wait fails only on a lost device, which the next check reports.
            let _ = self.device.poll(wgpu::PollType::Wait { submission_index: oldest, timeout: None });
        }
    }
}

pub(super) const CLEAR: wgpu::LoadOp<wgpu::Color> = wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT);

pub(super) fn texture_format(format: TargetFormat) -> wgpu::TextureFormat {
    match format {
        TargetFormat::Rgba16Float => wgpu::TextureFormat::Rgba16Float,
        TargetFormat::Rgba8UnormSrgb => wgpu::TextureFormat::Rgba8UnormSrgb,
        TargetFormat::Rgba8Unorm => wgpu::TextureFormat::Rgba8Unorm,
    }
}
