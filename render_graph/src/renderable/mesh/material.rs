use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use super::MaterialMap;
use super::light::amount;
use crate::Color;

/// How a surface meets light: the metallic-roughness model of glTF. Each map multiplies its number or colour.
///
/// It is a plain value, and cheap to make or change in every frame. Objects with one mesh are one draw call even if
/// their colours and numbers differ.
///
/// ```
/// # use patchlight_render::*;
/// let gold = Material::new(Color::hex(0xffc356)).metallic(1.0).roughness(0.3);
/// let glass = Material::new(Color::WHITE.opacity(0.2)).roughness(0.05);
/// let ember = Material::new(Color::BLACK).emissive(Color::hex(0xff5500).brightness(8.0));
/// ```
#[derive(Clone, Debug)]
pub struct Material {
    pub(super) factors: Factors,
    pub(super) maps: Option<Arc<Maps>>,
    /// With none, the colour's opacity chooses.
    pub(super) coverage: Option<Coverage>,
    pub(super) double_sided: bool,
    pub(super) unlit: bool,
}

/// In the order of [`Slot`].
pub(super) type Maps = [Option<MaterialMap>; 5];

#[derive(Clone, Copy)]
pub(super) enum Slot {
    Color,
    Normal,
    MetallicRoughness,
    Occlusion,
    Emissive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Coverage {
    Opaque,
    Masked,
    Blended,
}

/// These travel with each instance, so that they never split a draw or need a GPU object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Factors {
    /// With straight alpha.
    pub color: Vec4,
    emissive: Vec3,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    bumpiness: f32,
    occlusion: f32,
    tiling: Vec2,
    shift: Vec2,
}

/// White, not metal, and half rough.
impl Default for Material {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl Material {
    /// A surface of this colour, not metal, and half rough. It is [blended](Self::blended) unless the colour is opaque.
    pub fn new(color: Color) -> Self {
        let factors = Factors { roughness: 0.5, tiling: Vec2::ONE, ..Factors::zeroed() };
        Self { factors, maps: None, coverage: None, double_sided: false, unlit: false }.color(color)
    }

    /// Changes the base colour.
    #[must_use]
    pub fn color(mut self, color: Color) -> Self {
        self.factors.color = straight(color);
        self
    }

    /// From 0, as for paint or stone, to 1 for bare metal.
    #[must_use]
    pub fn metallic(mut self, metallic: f32) -> Self {
        self.factors.metallic = share(metallic);
        self
    }

    /// From 0, polished, to 1, matt.
    #[must_use]
    pub fn roughness(mut self, roughness: f32) -> Self {
        self.factors.roughness = share(roughness);
        self
    }

    /// The light that it gives off. It lights nothing else.
    #[must_use]
    pub fn emissive(mut self, color: Color) -> Self {
        self.factors.emissive = amount(color);
        self
    }

    /// Multiplies the colour. Its alpha counts only if the material is masked or blended.
    #[must_use]
    pub fn color_map(self, map: &MaterialMap) -> Self {
        self.map(Slot::Color, map)
    }

    /// Tilts the surface, with red to the map's right and green to its top. A `strength` of 1 takes it as it is.
    #[must_use]
    pub fn normal_map(mut self, map: &MaterialMap, strength: f32) -> Self {
        self.factors.bumpiness = if strength.is_finite() { strength } else { 0.0 };
        self.map(Slot::Normal, map)
    }

    /// Green multiplies the roughness, and blue how metallic it is.
    #[must_use]
    pub fn metallic_roughness_map(self, map: &MaterialMap) -> Self {
        self.map(Slot::MetallicRoughness, map)
    }

    /// Red multiplies the ambient light, by a `strength` from 0 to 1.
    #[must_use]
    pub fn occlusion_map(mut self, map: &MaterialMap, strength: f32) -> Self {
        self.factors.occlusion = share(strength);
        self.map(Slot::Occlusion, map)
    }

    /// Multiplies the [emissive](Self::emissive) colour, which starts as black.
    #[must_use]
    pub fn emissive_map(self, map: &MaterialMap) -> Self {
        self.map(Slot::Emissive, map)
    }

    /// Repeats the maps this many times across and down.
    #[must_use]
    pub fn tiling(mut self, times: impl Into<Vec2>) -> Self {
        self.factors.tiling = Some(times.into()).filter(|times| times.is_finite()).unwrap_or(Vec2::ONE);
        self
    }

    /// Adds to every `uv`, after the tiling, as for flowing water.
    #[must_use]
    pub fn shift(mut self, shift: impl Into<Vec2>) -> Self {
        self.factors.shift = Some(shift.into()).filter(|shift| shift.is_finite()).unwrap_or_default();
        self
    }

    /// Cuts holes, in it and in its shadow, wherever alpha is below `cutoff`. The rest is opaque.
    #[must_use]
    pub fn masked(mut self, cutoff: f32) -> Self {
        self.factors.cutoff = cutoff;
        Self { coverage: Some(Coverage::Masked), ..self }
    }

    /// Lets what is behind show through, by alpha. Such objects are drawn last, from far to near, and cast no shadow.
    #[must_use]
    pub fn blended(self) -> Self {
        Self { coverage: Some(Coverage::Blended), ..self }
    }

    /// Draws the backs of triangles too.
    #[must_use]
    pub fn double_sided(self) -> Self {
        Self { double_sided: true, ..self }
    }

    /// Shows the base colour as it is, whatever the lights.
    #[must_use]
    pub fn unlit(self) -> Self {
        Self { unlit: true, ..self }
    }

    fn map(mut self, slot: Slot, map: &MaterialMap) -> Self {
        Arc::make_mut(self.maps.get_or_insert_default())[slot as usize] = Some(map.clone());
        self
    }

    pub(super) fn coverage(&self) -> Coverage {
        self.coverage.unwrap_or(if self.factors.color.w < 1.0 { Coverage::Blended } else { Coverage::Opaque })
    }

    pub(super) fn map_in(&self, slot: Slot) -> Option<&MaterialMap> {
        self.maps.as_ref()?[slot as usize].as_ref()
    }
}

/// From 0 to 1, even for NaN.
pub(super) fn share(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

pub(super) fn straight(color: Color) -> Vec4 {
    let alpha = share(color.to_array()[3]);
    (amount(color) / alpha.max(1e-6)).extend(alpha)
}
