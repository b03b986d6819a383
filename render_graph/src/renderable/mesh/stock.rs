//! The GPU's copies of meshes and maps, made on first use and shared by every scene.

use std::cell::RefCell;
use std::rc::{self, Rc};
use std::sync::{Arc, Weak};

use foldhash::HashMap;

use super::geometry::Geometry;
use super::map::{MapTexels, Raster, Sampling};
use super::material::{Coverage, Slot};
use super::mipmaps::{self, Meaning};
use super::pipelines::Layouts;
use super::screens::Screen;
use super::{Material, Mesh, Wrap};
use crate::gpu::Gpu;
use crate::{Error, ErrorKind, Result};

#[derive(Clone, PartialEq)]
pub(crate) struct Buffers {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub count: u32,
}

/// All that the bind group of a material depends on. A raster goes by its stamp.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct MapsKey(Option<[Option<(u64, Meaning, Sampling)>; 5]>);

impl MapsKey {
    pub fn of(material: &Material) -> Self {
        Self(material.maps.as_ref().map(|maps| {
            std::array::from_fn(|slot| {
                maps[slot].as_ref().map(|map| (map.stamp(), meaning(material, slot), map.sampling))
            })
        }))
    }
}

fn meaning(material: &Material, slot: usize) -> Meaning {
    match (slot == Slot::Color as usize, slot == Slot::Emissive as usize) {
        (true, _) if material.coverage() != Coverage::Opaque => Meaning::Cutout,
        (false, false) => Meaning::Data,
        _ => Meaning::Color,
    }
}

/// By the stamp of a raster, and how it is read.
type Views = HashMap<(u64, Meaning), (Weak<Raster>, wgpu::TextureView)>;

pub(super) struct Stock {
    layouts: Rc<Layouts>,
    meshes: RefCell<HashMap<u64, (Weak<Geometry>, Buffers)>>,
    views: RefCell<Views>,
    groups: RefCell<HashMap<MapsKey, wgpu::BindGroup>>,
}

impl Stock {
    /// The GPU only knows where it is, so that it goes with the last scene.
    pub fn shared(gpu: &Gpu) -> Result<Rc<Self>> {
        let layouts = Layouts::shared(gpu)?;
        let known = layouts.stock.borrow().upgrade();
        Ok(known.unwrap_or_else(|| {
            Rc::new_cyclic(|stock: &rc::Weak<Self>| {
                layouts.stock.replace(stock.clone());
                let (meshes, views, groups) = Default::default();
                Self { layouts: layouts.clone(), meshes, views, groups }
            })
        }))
    }

    /// Lets go of what nobody holds any more.
    pub fn sweep(&self) {
        self.meshes.borrow_mut().retain(|_, (geometry, _)| geometry.strong_count() > 0);
        let mut views = self.views.borrow_mut();
        if views.extract_if(|_, (raster, _)| raster.strong_count() == 0).count() > 0 {
            self.groups.borrow_mut().retain(|key, _| {
                key.0
                    .iter()
                    .flatten()
                    .flatten()
                    .all(|&(stamp, meaning, _)| views.contains_key(&(stamp, meaning)))
            });
        }
    }

    pub fn buffers(&self, gpu: &Gpu, mesh: &Mesh, scene: &str) -> Result<Buffers> {
        let Geometry { stamp, vertices, indices, .. } = &*mesh.0;
        if let Some((_, buffers)) = self.meshes.borrow().get(stamp) {
            return Ok(buffers.clone());
        }
        let what = format!("a mesh of {} vertices in `{scene}`", vertices.len());
        check_buffer(gpu, &what, size_of_val(&**vertices).max(size_of_val(&**indices)))?;
        let fill = |bytes: &[u8], usage| {
            let buffer = gpu.buffer(bytes.len(), usage);
            gpu.queue.write_buffer(&buffer, 0, bytes);
            buffer
        };
        let buffers = gpu.guard(what, || {
            Ok(Buffers {
                vertices: fill(
                    bytemuck::cast_slice(&Vec::from_iter(vertices.iter().map(super::Vertex::packed))),
                    wgpu::BufferUsages::VERTEX,
                ),
                indices: fill(bytemuck::cast_slice(indices), wgpu::BufferUsages::INDEX),
                count: indices.len() as u32,
            })
        })?;
        self.meshes.borrow_mut().insert(*stamp, (Arc::downgrade(&mesh.0), buffers.clone()));
        Ok(buffers)
    }

    pub fn maps(&self, gpu: &Gpu, material: &Material) -> Result<wgpu::BindGroup> {
        let key = MapsKey::of(material);
        if let Some(group) = self.groups.borrow().get(&key) {
            return Ok(group.clone());
        }
        let slots = self.slots(gpu, material)?.slots;
        let group = self.bind(gpu, slots.iter().map(|(_, view, sampler)| (view, sampler)))?;
        self.groups.borrow_mut().insert(key, group.clone());
        Ok(group)
    }

    /// What each slot binds. A blank stands in for a target.
    pub fn slots(&self, gpu: &Gpu, material: &Material) -> Result<Screen> {
        let maps = material.maps.as_deref().cloned().unwrap_or_default();
        let slots = maps.iter().enumerate().map(|(slot, map)| {
            let Some(map) = map else { return Ok((None, self.layouts.no_map.clone(), gpu.linear.clone())) };
            let view = match &map.texels {
                MapTexels::Own(raster) => self.view(gpu, raster, meaning(material, slot))?,
                MapTexels::Target(..) => self.layouts.no_map.clone(),
            };
            Ok((map.target_name().cloned(), view, sampler(gpu, map.sampling)?))
        });
        Ok(Screen { key: MapsKey::of(material), slots: slots.collect::<Result<_>>()? })
    }

    pub fn bind<'a>(
        &self,
        gpu: &Gpu,
        pairs: impl IntoIterator<Item = (&'a wgpu::TextureView, &'a wgpu::Sampler)>,
    ) -> Result<wgpu::BindGroup> {
        let resources = pairs.into_iter().flat_map(|(view, sampler)| {
            [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
        });
        gpu.guard("a material", || Ok(gpu.bind_group(&self.layouts.maps, resources)))
    }

    fn view(&self, gpu: &Gpu, raster: &Arc<Raster>, meaning: Meaning) -> Result<wgpu::TextureView> {
        let mut views = self.views.borrow_mut();
        if let Some((_, view)) = views.get(&(raster.stamp, meaning)) {
            return Ok(view.clone());
        }
        gpu.check_size(&raster.label, raster.size)?;
        let view = gpu.guard(&raster.label, || Ok(mipmaps::upload(gpu, raster, meaning)))?;
        views.insert((raster.stamp, meaning), (Arc::downgrade(raster), view.clone()));
        Ok(view)
    }
}

/// The most bytes in a buffer of vertices, indices or instances.
pub(super) fn buffer_limit(gpu: &Gpu) -> usize {
    gpu.limits.max_buffer_size.min(u32::MAX.into()) as usize
}

pub(super) fn check_buffer(gpu: &Gpu, what: &str, bytes: usize) -> Result<()> {
    let limit = buffer_limit(gpu);
    if bytes <= limit {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Limit, format!("{what} takes {bytes} bytes, and this GPU allows {limit}")))
}

fn sampler(gpu: &Gpu, sampling: Sampling) -> Result<wgpu::Sampler> {
    let filter = |nearest| if nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
    let [address_mode_u, address_mode_v] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let sampler = gpu.cached(sampling, "a map's sampler", |_| {
        Ok(gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: filter(sampling.nearest_when_larger),
            min_filter: filter(sampling.nearest_when_smaller),
            mipmap_filter: match sampling.nearest_level || sampling.first_level_only {
                true => wgpu::MipmapFilterMode::Nearest,
                false => wgpu::MipmapFilterMode::Linear,
            },
            // At 0, a map would never count as shrunk, and would get the wrong filter.
            lod_max_clamp: if sampling.first_level_only { 0.25 } else { 32.0 },
            ..Default::default()
        }))
    })?;
    Ok(wgpu::Sampler::clone(&sampler))
}
