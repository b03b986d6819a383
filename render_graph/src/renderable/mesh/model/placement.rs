//! Which `uv`s a material's maps take, with `KHR_texture_transform`. The transform is baked into the vertices.

use glam::{Affine2, Vec2};
use gltf::json::Value;

use super::Fallible;

pub(super) const EXTENSION: &str = "KHR_texture_transform";

/// One of a primitive's `TEXCOORD`s, transformed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placement {
    pub set: u32,
    pub transform: Affine2,
}

impl Placement {
    pub const PLAIN: Self = Self { set: 0, transform: Affine2::IDENTITY };

    /// `info` is the JSON that names the texture, or null.
    pub fn new(set: u32, info: &Value) -> Fallible<Self> {
        let json = &info["extensions"][EXTENSION];
        let wrong = |key: &str| format!("the `{key}` of its {EXTENSION} is not valid");
        let given = |key: &str| Some(&json[key]).filter(|value| !value.is_null());
        let number =
            |value: &Value| value.as_f64().map(|number| number as f32).filter(|number| number.is_finite());
        let pair = |key: &str, default: Vec2| {
            let read = |value: &Value| Some(Vec2::new(number(&value[0])?, number(&value[1])?));
            given(key).map_or(Some(default), read).ok_or_else(|| wrong(key))
        };
        let rotation = given("rotation").map_or(Some(0.0), number).ok_or_else(|| wrong("rotation"))?;
        let set = given("texCoord").map_or(Some(set), |set| set.as_u64()?.try_into().ok());
        // The angle is anticlockwise as the picture is seen, and v runs down.
        let transform = Affine2::from_scale_angle_translation(
            pair("scale", Vec2::ONE)?,
            -rotation,
            pair("offset", Vec2::ZERO)?,
        );
        Ok(Self { set: set.ok_or_else(|| wrong("texCoord"))?, transform })
    }
}

/// What fills the two `uvs` of a vertex.
#[derive(Default)]
pub(super) struct Placements(pub Vec<Placement>);

impl Placements {
    /// Returns whether it goes in the second.
    pub fn add(&mut self, placement: Placement) -> Fallible<bool> {
        if !self.0.contains(&placement) {
            self.0.push(placement);
        }
        if self.0.len() > 2 {
            return Err(
                "its maps differ in `texCoord` or transform in three ways, and the limit is two".into()
            );
        }
        Ok(self.0[0] != placement)
    }
}
