//! The GPU's copies of textures, made on first use.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use super::{Gpu, Target};
use crate::texture::Texels;
use crate::{Result, Texture};

pub(crate) struct Uploads {
    /// By the address of the texels, which the weak pointer keeps from being used again.
    uploads: HashMap<*const Texels, (Weak<Texels>, [Target; 2])>,
    /// One transparent pixel.
    pub blank: Target,
}

impl Uploads {
    pub fn new(gpu: &Gpu) -> Self {
        let [blank, _] = upload(gpu, &Texture::blank().texels);
        Self { uploads: HashMap::new(), blank }
    }

    pub fn get(&mut self, gpu: &Gpu, texture: &Texture) -> Result<&Target> {
        let Texture { texels, pixelated } = texture;
        let (_, targets) = match self.uploads.entry(Arc::as_ptr(texels)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                gpu.check_size(&texels.label, texels.size)?;
                let targets = gpu.guard(&texels.label, || Ok(upload(gpu, texels)))?;
                place.insert((Arc::downgrade(texels), targets))
            }
        };
        Ok(&targets[usize::from(*pixelated)])
    }

    /// Lets go of the textures that nobody holds any more.
    pub fn sweep(&mut self) {
        self.uploads.retain(|_, (texels, _)| texels.strong_count() > 0);
    }
}

/// One texture, to be read smoothly and pixelated.
fn upload(gpu: &Gpu, texels: &Texels) -> [Target; 2] {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let texture = gpu.texture(texels.size, texels.format.to_wgpu(), usage);
    let bytes_per_row = Some((texels.bytes.len() / texels.size.y as usize) as u32);
    let rows = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
    gpu.queue.write_texture(texture.as_image_copy(), &texels.bytes, rows, texture.size());
    [&gpu.linear, &gpu.nearest].map(|sampler| Target::wrap(gpu, &texture, sampler))
}
