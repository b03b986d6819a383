//! The GPU's copies of textures, made on first use.

mod atlas;

use std::rc::Rc;
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use glam::{UVec2, UVec3};

pub(crate) use self::atlas::{Atlas, Spot, Tile};
use super::{Gpu, Target};
use crate::texture::Texels;
use crate::{Result, Texture};

pub(crate) struct Uploads {
    /// By the texture's stamp.
    uploads: HashMap<u64, Upload>,
    /// One transparent pixel.
    pub blank: Target,
    /// For glyphs and small textures.
    pub atlas: Atlas,
    /// For the larger or mipmapped textures that a canvas keeps switching between. Glyphs never make it grow.
    large_atlas: Atlas,
    /// For their normal maps that are data, which must be filtered as they are stored, with no sRGB decoded first.
    data_atlas: Atlas,
}

struct Upload {
    texels: Weak<Texels>,
    lineage: u64,
    /// Frames for which it outlives its texels, for the next pixels of a texture that changes.
    grace: u8,
    /// Nothing has asked for it that could not use an atlas instead.
    is_only_for_sprites: bool,
    /// To be read smoothly and pixelated.
    targets: [Target; 2],
}

impl Uploads {
    pub fn new(gpu: &Gpu) -> Self {
        let [blank, _] = upload(gpu, &Texture::blank(), None);
        let (color, data) = (wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Rgba8Unorm);
        let [atlas, large_atlas, data_atlas] = Atlas::empty(gpu, [color, color, data]);
        Self { uploads: HashMap::default(), blank, atlas, large_atlas, data_atlas }
    }

    /// That of small pictures, that of large ones, and that of data.
    pub fn atlases(&self) -> [&Atlas; 3] {
        [&self.atlas, &self.large_atlas, &self.data_atlas]
    }

    /// Whether it is in the atlas of large pictures or in that of data.
    pub fn has_moved(&self, texture: &Texture) -> bool {
        self.large_atlas.holds(texture) || self.data_atlas.holds(texture)
    }

    /// Puts some different [large textures](Atlas::large_textures) into those atlases, and gives the spots of
    /// those that fit, by their stamps.
    pub fn move_to_atlases(&mut self, gpu: &Gpu, textures: &[&Texture]) -> Result<HashMap<u64, Rc<Spot>>> {
        let mut spots = HashMap::default();
        for (atlas, is_data) in [(&mut self.large_atlas, false), (&mut self.data_atlas, true)] {
            let own = Vec::from_iter(textures.iter().copied().filter(|it| it.texels.is_data() == is_data));
            // One that is uploaded again after its move is needed in both places, and is left alone.
            let arriving = Vec::from_iter(own.iter().filter(|texture| !atlas.holds(texture)));
            let found = own.iter().zip(atlas.large_textures(gpu, &own)?);
            spots.extend(found.filter_map(|(texture, spot)| Some((texture.stamp, spot?))));
            for Texture { stamp, .. } in arriving {
                if spots.contains_key(stamp)
                    && self.uploads.get(stamp).is_some_and(|it| it.is_only_for_sprites)
                {
                    self.uploads.remove(stamp);
                }
            }
        }
        Ok(spots)
    }

    pub fn get(&mut self, gpu: &Gpu, texture: &Texture) -> Result<&Target> {
        let upload = self.find(gpu, texture)?;
        upload.is_only_for_sprites = false;
        Ok(&upload.targets[usize::from(texture.pixelated)])
    }

    /// A copy that is freed if the texture moves to an atlas. It is smooth, since a canvas pixelates by itself.
    pub fn get_for_sprites(&mut self, gpu: &Gpu, texture: &Texture) -> Result<&Target> {
        Ok(&self.find(gpu, texture)?.targets[0])
    }

    fn find(&mut self, gpu: &Gpu, texture: &Texture) -> Result<&mut Upload> {
        let Texture { ref texels, stamp, lineage, .. } = *texture;
        if !self.uploads.contains_key(&stamp) {
            gpu.check_size(&texels.label, texels.size)?;
            let changes = stamp != lineage;
            let is_spare = |_: &u64, old: &mut Upload| {
                (old.lineage, old.texels.strong_count(), old.targets[0].format)
                    == (lineage, 0, texels.format.to_wgpu())
            };
            let spare = changes.then(|| self.uploads.extract_if(is_spare).next()).flatten();
            let targets =
                gpu.guard(&texels.label, || Ok(upload(gpu, texture, spare.map(|(_, old)| old.targets))))?;
            let (texels, grace) = (Arc::downgrade(texels), u8::from(changes));
            self.uploads.insert(stamp, Upload { texels, lineage, grace, is_only_for_sprites: true, targets });
        }
        Ok(self.uploads.get_mut(&stamp).expect("it was there, or has just been made"))
    }

    /// Lets go of the textures that nobody holds any more.
    pub fn sweep(&mut self) {
        self.uploads.retain(|_, old| old.texels.strong_count() > 0 || std::mem::take(&mut old.grace) > 0);
        self.atlas.sweep();
        self.large_atlas.sweep();
        self.data_atlas.sweep();
    }
}

fn upload(gpu: &Gpu, texture: &Texture, spare: Option<[Target; 2]>) -> [Target; 2] {
    let texels = &texture.texels;
    let smaller = if texture.mipmapped { texels.smaller_levels() } else { Vec::new() };
    let targets = spare.unwrap_or_else(|| {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let own = gpu.texture_with(texels.size, texels.format.to_wgpu(), usage, |own| {
            own.mip_level_count += smaller.len() as u32;
        });
        [&gpu.linear, &gpu.nearest].map(|sampler| Target::wrap(gpu, &own, sampler))
    });
    for (level, (size, bytes)) in
        (0..).zip([(texels.size, &texels.bytes)].into_iter().chain(smaller.iter().map(|it| (it.0, &it.1))))
    {
        gpu.write_pixels(targets[0].view.texture(), level, UVec3::ZERO, size, bytes);
    }
    targets
}

impl Gpu {
    /// Fills a rectangle of one level with unpadded rows. The corner's `z` is the layer.
    pub fn write_pixels(
        &self,
        texture: &wgpu::Texture,
        level: u32,
        corner: UVec3,
        size: UVec2,
        bytes: &[u8],
    ) {
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: corner.z };
        let place = wgpu::TexelCopyTextureInfo { mip_level: level, origin, ..texture.as_image_copy() };
        let bytes_per_row = Some((bytes.len() / size.y as usize) as u32);
        let rows = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        let extent = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
        self.queue.write_texture(place, bytes, rows, extent);
    }
}
