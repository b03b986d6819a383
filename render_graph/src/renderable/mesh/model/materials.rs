//! From glTF's materials, textures and samplers to ours. A picture is decoded once, and only if it is used.

use foldhash::HashMap;
use glam::Vec4;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};

use super::super::map::Sampling;
use super::super::material::{Coverage, share};
use super::super::{Material, MaterialMap, Wrap};
use super::container::Container;
use super::placement::{Placement, Placements};
use super::{Fallible, look_up};
use crate::Color;

pub(super) struct Materials<'a> {
    container: &'a Container<'a>,
    images: HashMap<usize, MaterialMap>,
}

impl<'a> Materials<'a> {
    pub fn new(container: &'a Container<'a>) -> Self {
        Self { container, images: HashMap::default() }
    }

    pub fn get(&mut self, index: Option<Index<json::Material>>) -> Fallible<(Material, Placements)> {
        let Some(index) = index else { return self.convert(&json::Material::default(), &json::Value::Null) };
        let json = look_up(&self.container.root.materials, index, "material")?;
        let loose = &self.container.loose_materials[index.value()];
        self.convert(json, loose).map_err(|why| format!("material {index}: {why}"))
    }

    fn convert(&mut self, json: &json::Material, loose: &json::Value) -> Fallible<(Material, Placements)> {
        let (pbr, extensions) = (&json.pbr_metallic_roughness, json.extensions.as_ref());
        let strength = extensions.and_then(|all| all.emissive_strength.as_ref());
        let [red, green, blue] = json.emissive_factor.0;
        let mut material =
            Material::default().metallic(pbr.metallic_factor.0).roughness(pbr.roughness_factor.0).emissive(
                Color::linear(red, green, blue).brightness(strength.map_or(1.0, |it| it.emissive_strength.0)),
            );
        material.factors.color = Vec4::from(pbr.base_color_factor.0.map(share));
        material.double_sided = json.double_sided;
        material.unlit = extensions.is_some_and(|all| all.unlit.is_some());
        material = match json.alpha_mode {
            Valid(AlphaMode::Opaque) => Material { coverage: Some(Coverage::Opaque), ..material },
            Valid(AlphaMode::Mask) => material.masked(json.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
            Valid(AlphaMode::Blend) => material.blended(),
            Checked::Invalid => return Err("its `alphaMode` must be OPAQUE, MASK or BLEND".into()),
        };
        let mut placements = Placements::default();
        let mut map =
            |index, set, info: &json::Value| self.map(index, placements.add(Placement::new(set, info)?)?);
        let loose_pbr = &loose["pbrMetallicRoughness"];
        if let Some(info) = &pbr.base_color_texture {
            material = material.color_map(&map(info.index, info.tex_coord, &loose_pbr["baseColorTexture"])?);
        }
        if let Some(info) = &pbr.metallic_roughness_texture {
            let map = map(info.index, info.tex_coord, &loose_pbr["metallicRoughnessTexture"])?;
            material = material.metallic_roughness_map(&map);
        }
        if let Some(info) = &json.normal_texture {
            material =
                material.normal_map(&map(info.index, info.tex_coord, &loose["normalTexture"])?, info.scale);
        }
        if let Some(info) = &json.occlusion_texture {
            let map = map(info.index, info.tex_coord, &loose["occlusionTexture"])?;
            material = material.occlusion_map(&map, info.strength.0);
        }
        if let Some(info) = &json.emissive_texture {
            material = material.emissive_map(&map(info.index, info.tex_coord, &loose["emissiveTexture"])?);
        }
        Ok((material, placements))
    }

    fn map(&mut self, index: Index<json::Texture>, second_uvs: bool) -> Fallible<MaterialMap> {
        let root = &self.container.root;
        let texture = look_up(&root.textures, index, "texture")?;
        let sampler = texture.sampler.map(|index| look_up(&root.samplers, index, "sampler")).transpose()?;
        let sampling = Sampling { second_uvs, ..sampler.map(sampling).unwrap_or_default() };
        let source = texture.source;
        if !self.images.contains_key(&source.value()) {
            let image = look_up(&root.images, source, "image")?;
            let map = self.decode(image, source.value()).map_err(|why| format!("image {source}: {why}"))?;
            self.images.insert(source.value(), map);
        }
        Ok(MaterialMap { sampling, ..self.images[&source.value()].clone() })
    }

    fn decode(&self, image: &json::Image, number: usize) -> Fallible<MaterialMap> {
        let label = format!("image {number} of `{}`", self.container.path.display());
        self.container.image(image, |bytes| MaterialMap::decode(label, bytes))
    }
}

fn sampling(sampler: &Sampler) -> Sampling {
    use MinFilter::{Linear, LinearMipmapNearest, Nearest, NearestMipmapLinear, NearestMipmapNearest};
    let smaller = &sampler.min_filter;
    Sampling {
        wrap: [&sampler.wrap_s, &sampler.wrap_t].map(|wrap| match wrap {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
        nearest_when_larger: matches!(sampler.mag_filter, Some(Valid(MagFilter::Nearest))),
        nearest_when_smaller: matches!(
            smaller,
            Some(Valid(Nearest | NearestMipmapNearest | NearestMipmapLinear))
        ),
        nearest_level: matches!(smaller, Some(Valid(NearestMipmapNearest | LinearMipmapNearest))),
        first_level_only: matches!(smaller, Some(Valid(Nearest | Linear))),
        second_uvs: false,
    }
}
