//! A mesh and a set of maps, made in code.

use std::f32::consts::TAU;

use patchlight::prelude::*;
use patchlight::render::glam::vec3;
use patchlight::render::{Material, MaterialMap, Mesh, Vertex};

const SIDE: u32 = 256;
const TILES: f32 = 4.0;

/// A round floor, whose maps repeat in every unit.
pub fn disc(radius: f32) -> Result<Mesh> {
    const CORNERS: u32 = 48;
    let rim = (0..CORNERS).map(|corner| radius * Vec2::from_angle(TAU * corner as f32 / CORNERS as f32));
    let vertices = rim.map(|point| Vertex::new([point.x, 0.0, point.y]).uv(point));
    Ok(Mesh::new(vertices, (2..CORNERS).flat_map(|corner| [0, corner, corner - 1]))?)
}

/// Polished flagstones with bevelled edges and rough joints.
pub fn paving() -> Result<Material> {
    let colors = paint(|uv| {
        let shade = (0.62 + 0.38 * flagstone(uv).1) * (0.35 + 0.65 * height(uv));
        [0.52 * shade, 0.55 * shade, 0.6 * shade]
    })?;
    let normals = paint(|uv| {
        let slope = |way: Vec2| height(uv + way / SIDE as f32) - height(uv - way / SIDE as f32);
        (0.5 + 0.5 * vec3(-slope(Vec2::X), slope(Vec2::Y), 1.0).normalize()).into()
    })?;
    let finish = paint(|uv| [0.0, 1.0 - height(uv) * (0.5 + 0.2 * flagstone(uv).1), 0.0])?;
    let plain = Material::default().roughness(1.0);
    Ok(plain.color_map(&colors).normal_map(&normals, 0.8).metallic_roughness_map(&finish))
}

/// The place on a stone, and a random number for that stone. Every other row is shifted by half.
fn flagstone(uv: Vec2) -> (Vec2, f32) {
    let place = (TILES * uv + vec2(0.5 * (TILES * uv.y).floor(), 0.0)).rem_euclid(Vec2::splat(TILES));
    let seed = place.x as u64 + 16 * place.y as u64;
    (place.fract(), fastrand::Rng::with_seed(seed).f32())
}

fn height(uv: Vec2) -> f32 {
    let place = flagstone(uv).0;
    (place.min(1.0 - place).min_element() / 0.05).min(1.0)
}

fn paint(pixel: impl Fn(Vec2) -> [f32; 3]) -> Result<MaterialMap> {
    let places = (0..SIDE * SIDE)
        .map(|index| (vec2((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32);
    let parts = places.map(pixel).flat_map(|[red, green, blue]| [red, green, blue, 1.0]);
    let rgba: Vec<u8> = parts.map(|part| (255.0 * part).round() as u8).collect();
    Ok(MaterialMap::from_pixels(SIDE, SIDE, &rgba)?)
}
