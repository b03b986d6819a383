//! What quads look up: the points of polygons, the trims, the clips, the values of materials, and where each slot's
//! pictures are on this GPU.
//!
//! It is a texture, since not every GL can read a buffer from a vertex shader. It holds bits, so that whole numbers
//! pass unchanged.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use glam::{UVec2, UVec3, Vec2, Vec4};

use super::Canvas;
use super::sheet::{Content, Look, Picture, Slot};
use super::unpacked::Unpacked;
use super::views::View;
use crate::Result;
use crate::gpu::{Atlas, Gpu, Spot, Target};
use crate::text::{Fitting, GlyphKey};

const WIDTH: usize = 1024;
/// For a sprite: its picture's rectangle, its normal map's, the pages of both and two flags, and its borders.
/// In the atlas of large pictures, the start of a picture's mip levels in the table takes the place of its page.
/// For a glyph: its first cell, its offset, stretch and phases, and its page and whether it is a mask.
const TEXELS_IN_A_SLOT: usize = 4;
/// Stands for the side of a clip that has no end, since a GPU need not know infinity.
const FAR: Vec2 = Vec2::splat(1e30);

#[derive(Default)]
pub(super) struct Table {
    texels: Vec<[u32; 4]>,
    pub sections: Sections,
    /// Where the mip levels of each texture in the atlas of large ones start, by its stamp.
    levels: HashMap<u64, u32>,
    /// What the texels point at, which the atlas of small pictures therefore leaves in place.
    spots: Vec<Rc<Spot>>,
}

/// Where each list starts, as `CanvasView` has it. The points are first.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sections {
    trims: u32,
    clips: u32,
    values: u32,
    /// 1 if the quads' lookups were written.
    has_lookups: u32,
}

impl Table {
    pub fn new(content: &Content, unpacked: &Unpacked) -> Self {
        let mut table = Self::default();
        table.add(content.points.iter().map(|&point| bytemuck::cast([point, Vec2::ZERO])));
        let clip = |clip: &[Vec2; 2]| bytemuck::cast(clip.map(|corner| corner.clamp(-FAR, FAR)));
        table.sections = Sections {
            trims: table.add(bytemuck::cast_slice(&content.trims).iter().copied()),
            clips: table.add(content.clips.iter().map(clip)),
            values: table.add(content.values.iter().copied()),
            has_lookups: content.has_lookups().into(),
        };
        for (stamp, spot) in unpacked.spots() {
            let levels = [(spot.corner, spot.size)].into_iter().chain(spot.smaller.iter().copied());
            let last = spot.smaller.len() as u32;
            let start =
                table.add(levels.map(|(at, size)| [at.x | at.y << 16, size.x | size.y << 16, at.z, last]));
            table.levels.insert(stamp, start);
        }
        table
    }

    /// Returns where they start.
    fn add(&mut self, texels: impl IntoIterator<Item = [u32; 4]>) -> u32 {
        let start = self.texels.len() as u32;
        self.texels.extend(texels);
        start
    }

    /// Adds the slots for one view, whose glyphs have its density, and returns where they start.
    pub fn add_slots(
        &mut self,
        gpu: &Gpu,
        atlas: &mut Atlas,
        canvas: &Canvas,
        (reads, unpacked): (&[[Target; 2]], &Unpacked),
        view: &View,
    ) -> Result<u32> {
        let start = self.texels.len() as u32;
        for (index, slot) in canvas.sheet.content.slots.iter().enumerate() {
            let texels: [Vec4; TEXELS_IN_A_SLOT] = match (*slot, &canvas.fonts) {
                (Slot::Look(look), _) => {
                    self.look(gpu, atlas, canvas, reads, look, unpacked.is_in_atlas(index))?
                }
                (Slot::Glyph(glyph, size, audience), Some(fonts)) if view.shows(audience) => {
                    let (key, stretch) =
                        GlyphKey::new(glyph, f32::from_bits(size) * view.density, view.fitting);
                    let spot = self.spots.push_mut(atlas.glyph(gpu, key, || fonts.rasterise(key))?);
                    // With no phases it does not snap to pixels, which would make it shake as it grows.
                    let phases = if key.fitting == Fitting::Scalable { 0.0 } else { key.phases() as f32 };
                    [
                        rectangle(spot.corner, spot.size / UVec2::new(key.phases(), 1)),
                        Vec4::new(spot.offset.x, spot.offset.y, stretch, phases),
                        Vec4::new(spot.corner.z as f32, spot.is_mask.into(), 0.0, 0.0),
                        Vec4::ZERO,
                    ]
                }
                _ => Default::default(),
            };
            self.add(texels.map(bytemuck::cast));
        }
        Ok(start)
    }

    fn look(
        &mut self,
        gpu: &Gpu,
        atlas: &mut Atlas,
        canvas: &Canvas,
        reads: &[[Target; 2]],
        look: Look,
        is_in_large_atlas: bool,
    ) -> Result<[Vec4; TEXELS_IN_A_SLOT]> {
        let textures = &canvas.sheet.textures;
        let mut find = |picture| -> Result<(UVec3, UVec2)> {
            Ok(match picture {
                Picture::Read(index) => (UVec3::ZERO, reads[index][0].size),
                Picture::Texture(stamp) if look.is_packed => {
                    let spot = self.spots.push_mut(atlas.texture(gpu, &textures[&stamp])?);
                    (spot.corner, spot.size)
                }
                Picture::Texture(stamp) => {
                    let levels = if is_in_large_atlas { self.levels[&stamp] } else { 0 };
                    (UVec3::new(0, 0, levels), textures[&stamp].texels.size)
                }
            })
        };
        let picture = find(look.picture)?;
        let normals = look.normals.map(Picture::Texture).map(find).transpose()?.unwrap_or_default();
        let has_data_normals = look.normals.is_some_and(|stamp| textures[&stamp].texels.is_data());
        Ok([
            rectangle(picture.0, picture.1),
            rectangle(normals.0, normals.1),
            bytemuck::cast([picture.0.z, normals.0.z, is_in_large_atlas.into(), has_data_normals.into()]),
            look.borders.map(f32::from).into(),
        ])
    }

    /// Writes it into `view`, which is replaced if it is too small.
    pub fn upload(&mut self, gpu: &Gpu, name: &str, view: &mut wgpu::TextureView) -> Result<()> {
        let rows = self.texels.len().div_ceil(WIDTH) as u32;
        let size = UVec2::new(self.texels.len().min(WIDTH) as u32, rows);
        if rows > view.texture().height() {
            gpu.check_size(format_args!("the table of the pictures, points and values on `{name}`"), size)?;
            *view = Self::texture(gpu, rows.next_power_of_two().min(gpu.limits.max_texture_dimension_2d));
        }
        if rows > 0 {
            self.texels.resize(size.element_product() as usize, [0; 4]);
            gpu.write_pixels(view.texture(), 0, UVec3::ZERO, size, bytemuck::cast_slice(&self.texels));
        }
        Ok(())
    }

    pub fn texture(gpu: &Gpu, rows: u32) -> wgpu::TextureView {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = gpu.texture(UVec2::new(WIDTH as u32, rows), wgpu::TextureFormat::Rgba32Uint, usage);
        texture.create_view(&Default::default())
    }
}

fn rectangle(corner: UVec3, size: UVec2) -> Vec4 {
    Vec4::new(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32)
}
