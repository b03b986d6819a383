//! Pixel art, made in code.

use patchlight::prelude::*;

/// Two steps of a walk, side by side.
const WALKER: [&str; 12] = [
    "   ####      ####   ",
    "  #cccc#    #cccc#  ",
    " #cccccc#  #cccccc# ",
    " #cccccccc##cccccccc",
    " #ssosos#  #ssosos# ",
    " #ssssss#  #ssssss# ",
    "  #cccc#    #cccc#  ",
    " #sccccs#  #csccc#  ",
    " #sccccs#  #csccc#  ",
    "  #oooo#    #oooo#  ",
    "  #o##o#     #oo#   ",
    "  ##  ##     ####   ",
];
pub const WALKER_SIZE: Vec2 = vec2(10.0, 12.0);

const GEM: [&str; 7] = [" ##### ", "#wwccc#", "#wcccc#", "#ccccc#", " #ccc# ", "  #c#  ", "   #   "];
const FLOWER: [&str; 5] = [" c ", "cwc", " c ", " g ", "gg "];
const TUFT: [&str; 3] = ["  g  ", "g g g", " ggg "];

pub struct Art {
    pub walkers: [Texture; 2],
    pub trees: [Texture; 3],
    pub plants: [Texture; 4],
    pub gem: Texture,
    pub panel: Texture,
}

impl Art {
    pub fn new(players: [u32; 2]) -> Result<Self> {
        Ok(Self {
            walkers: [drawing(&WALKER, players[0])?, drawing(&WALKER, players[1])?],
            trees: [
                tree([0x1f5c46, 0x2f7d4a, 0x55a84f])?,
                tree([0x1b4f4a, 0x256b52, 0x3c8f5c])?,
                tree([0xa8483a, 0xd9763b, 0xf2ab4b])?,
            ],
            plants: [
                drawing(&TUFT, 0)?,
                drawing(&TUFT, 0)?,
                drawing(&FLOWER, 0xff9ec7)?,
                drawing(&FLOWER, 0xffe07a)?,
            ],
            gem: drawing(&GEM, 0xc77dff)?,
            panel: painting(24, 24, |at| {
                match (at - 12.0).abs().max(Vec2::splat(4.0)).distance(Vec2::splat(4.0)) {
                    ..5.5 => Some(0x1c2338),
                    ..8.0 => Some(0xf4ead2),
                    _ => None,
                }
            })?,
        })
    }
}

fn painting(width: u32, height: u32, color: impl Fn(Vec2) -> Option<u32>) -> Result<Texture> {
    let pixel = |at: u32| {
        color(vec2((at % width) as f32, (at / width) as f32) + 0.5).map_or(0, |rgb| rgb << 8 | 0xff)
    };
    let pixels: Vec<u8> = (0..width * height).map(pixel).flat_map(u32::to_be_bytes).collect();
    Ok(Texture::from_pixels(width, height, &pixels)?.pixelated())
}

fn drawing(rows: &[&str], color: u32) -> Result<Texture> {
    painting(rows[0].len() as u32, rows.len() as u32, |at| {
        match rows[at.y as usize].as_bytes()[at.x as usize] {
            b'#' | b'o' => Some(0x1c2338),
            b'c' => Some(color),
            b's' => Some(0xffd5ae),
            b'w' => Some(0xffffff),
            b'g' => Some(0x3f8f4a),
            _ => None,
        }
    })
}

/// Round boughs, each lit from the top left, in three shades from dark to light.
fn tree(shades: [u32; 3]) -> Result<Texture> {
    let boughs =
        [(vec2(14.0, 8.0), 7.5), (vec2(7.0, 16.0), 6.5), (vec2(21.0, 16.0), 6.5), (vec2(14.0, 17.0), 8.0)];
    painting(28, 32, |at| match boughs.iter().find(|(center, radius)| at.distance(*center) < *radius) {
        Some((center, radius)) => {
            let dither = 0.1 * ((at.x + at.y) % 2.0);
            let shadow = at.distance(*center - vec2(2.5, 3.0)) / radius + dither;
            Some(shades[2 - usize::from(shadow > 0.65) - usize::from(shadow > 1.1)])
        }
        None if at.y > 20.0 && (at.x - 14.0).abs() < 2.0 + (at.y - 30.0).max(0.0) => {
            Some(if at.x < 14.0 { 0x7a5238 } else { 0x57392c })
        }
        None => None,
    })
}
