//! What quads look up: the points of polygons, the trims, and where each slot's pictures are on this GPU.
//!
//! It is a texture, since not every GL can read a buffer from a vertex shader.

use std::rc::Rc;

use glam::{UVec2, UVec3, Vec4};

use super::Canvas;
use super::sheet::{Content, Look, Picture, Slot};
use super::views::View;
use crate::Result;
use crate::gpu::{Atlas, Gpu, Spot, Target};
use crate::text::GlyphKey;

const WIDTH: usize = 256;
/// For a sprite: its picture's rectangle, its normal map's, the pages of both, and its borders.
/// For a glyph: its first cell, its offset, stretch and phases, and its page and whether it is a mask.
const TEXELS_IN_A_SLOT: usize = 4;

#[derive(Default)]
pub(super) struct Table {
    texels: Vec<Vec4>,
    /// What the texels point at, which the atlas therefore leaves in place.
    spots: Vec<Rc<Spot>>,
}

impl Table {
    /// The trims start where the points end.
    pub fn new(content: &Content) -> Self {
        let points = content.points.iter().map(|point| Vec4::new(point.x, point.y, 0.0, 0.0));
        let trims = bytemuck::cast_slice::<_, Vec4>(&content.trims).iter().copied();
        Self { texels: points.chain(trims).collect(), spots: Vec::new() }
    }

    /// Adds the slots for one view, whose glyphs have its density, and returns where they start.
    pub fn add_slots(
        &mut self,
        gpu: &Gpu,
        atlas: &mut Atlas,
        canvas: &Canvas,
        reads: &[[Target; 2]],
        view: &View,
    ) -> Result<u32> {
        let start = self.texels.len() as u32;
        for slot in &canvas.sheet.content.slots {
            let texels: [Vec4; TEXELS_IN_A_SLOT] = match (*slot, &canvas.fonts) {
                (Slot::Look(look), _) => self.look(gpu, atlas, canvas, reads, look)?,
                (Slot::Glyph(glyph, size, audience), Some(fonts)) if view.shows(audience) => {
                    let (key, stretch) = GlyphKey::new(glyph, f32::from_bits(size) * view.density);
                    let spot = self.spots.push_mut(atlas.glyph(gpu, key, || fonts.rasterise(key))?);
                    [
                        rectangle(spot.corner, spot.size / UVec2::new(key.phases(), 1)),
                        Vec4::new(spot.offset.x, spot.offset.y, stretch, key.phases() as f32),
                        Vec4::new(spot.corner.z as f32, spot.is_mask.into(), 0.0, 0.0),
                        Vec4::ZERO,
                    ]
                }
                _ => Default::default(),
            };
            self.texels.extend(texels);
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
    ) -> Result<[Vec4; TEXELS_IN_A_SLOT]> {
        let mut find = |picture| -> Result<(UVec3, UVec2)> {
            Ok(match picture {
                Picture::Read(index) => (UVec3::ZERO, reads[index][0].size),
                Picture::Texture(stamp) if look.is_packed => {
                    let spot = self.spots.push_mut(atlas.texture(gpu, &canvas.sheet.textures[&stamp])?);
                    (spot.corner, spot.size)
                }
                Picture::Texture(stamp) => (UVec3::ZERO, canvas.sheet.textures[&stamp].texels.size),
            })
        };
        let picture = find(look.picture)?;
        let normals = look.normals.map(Picture::Texture).map(find).transpose()?.unwrap_or_default();
        Ok([
            rectangle(picture.0, picture.1),
            rectangle(normals.0, normals.1),
            Vec4::new(picture.0.z as f32, normals.0.z as f32, 0.0, 0.0),
            look.borders.map(f32::from).into(),
        ])
    }

    /// Writes it into `view`, which is replaced if it is too small.
    pub fn upload(&mut self, gpu: &Gpu, name: &str, view: &mut wgpu::TextureView) -> Result<()> {
        let rows = self.texels.len().div_ceil(WIDTH) as u32;
        let size = UVec2::new(WIDTH as u32, rows);
        if rows > view.texture().height() {
            gpu.check_size(format_args!("the table of the pictures and points on `{name}`"), size)?;
            *view = Self::texture(gpu, rows.next_power_of_two().min(gpu.limits.max_texture_dimension_2d));
        }
        if rows > 0 {
            self.texels.resize(rows as usize * WIDTH, Vec4::ZERO);
            gpu.write_pixels(view.texture(), 0, UVec3::ZERO, size, bytemuck::cast_slice(&self.texels));
        }
        Ok(())
    }

    pub fn texture(gpu: &Gpu, rows: u32) -> wgpu::TextureView {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = gpu.texture(UVec2::new(WIDTH as u32, rows), wgpu::TextureFormat::Rgba32Float, usage);
        texture.create_view(&Default::default())
    }
}

fn rectangle(corner: UVec3, size: UVec2) -> Vec4 {
    Vec4::new(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32)
}
