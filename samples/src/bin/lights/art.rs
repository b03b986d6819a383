//! Sprites with normal maps, made from formulas for their height.

use patchlight::prelude::*;

pub struct Relief {
    pub color: Texture,
    pub normals: Texture,
}

/// `surface` gives the height in pixels and the sRGB colour, with opacity, at a pixel.
fn relief(side: u32, surface: impl Fn(Vec2) -> (f32, [f32; 4])) -> Result<Relief> {
    let (mut color, mut normals) = (Vec::new(), Vec::new());
    for at in (0..side * side).map(|index| vec2((index % side) as f32, (index / side) as f32) + 0.5) {
        let slope = |way: Vec2| surface(at + way / 2.0).0 - surface(at - way / 2.0).0;
        // A normal map's green points up the picture.
        let normal = vec2(-slope(Vec2::X), slope(Vec2::Y)).extend(1.0).normalize();
        color.extend(surface(at).1.map(|part| (255.0 * part) as u8));
        normals.extend((0.5 + 0.5 * normal).extend(1.0).to_array().map(|part| (255.0 * part).round() as u8));
    }
    Ok(Relief {
        color: Texture::from_pixels(side, side, &color)?,
        normals: Texture::from_pixels(side, side, &normals)?,
    })
}

/// Rounded stones that tile: each pixel belongs to the nearest of some scattered points.
pub fn cobbles(side: u32) -> Result<Relief> {
    const ACROSS: i32 = 5;
    let cell = side as f32 / ACROSS as f32;
    relief(side, |at| {
        let home = (at / cell).floor().as_ivec2();
        let mut stones: [(f32, f32); 9] = std::array::from_fn(|index| {
            let (x, y) = (home.x + index as i32 % 3 - 1, home.y + index as i32 / 3 - 1);
            let mut random =
                fastrand::Rng::with_seed((x.rem_euclid(ACROSS) * ACROSS + y.rem_euclid(ACROSS)) as u64);
            let point = cell * (vec2(x as f32, y as f32) + 0.15 + 0.7 * vec2(random.f32(), random.f32()));
            (point.distance(at), random.f32())
        });
        stones.sort_by(|a, b| a.0.total_cmp(&b.0));
        let rise = 1.0 - (-(stones[1].0 - stones[0].0) / 5.0).exp();
        let grey = (0.55 + 0.2 * stones[0].1) * (0.55 + 0.45 * rise);
        (2.2 * rise, [grey, 0.97 * grey, 0.93 * grey, 1.0])
    })
}

/// A fluted dome, seen from above.
pub fn pillar(side: u32) -> Result<Relief> {
    let radius = side as f32 / 2.0;
    relief(side, |at| {
        let out = (at - radius) / radius;
        let flutes = 0.05 * out.length_squared() * (12.0 * out.to_angle()).cos();
        let height = radius * (0.9 * (1.1 - out.length_squared()).max(0.0).sqrt() + flutes);
        (height, [0.85, 0.82, 0.76, (radius * (1.0 - out.length())).clamp(0.0, 1.0)])
    })
}
