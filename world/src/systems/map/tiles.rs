//! The tiles that a map uses.

use std::collections::HashMap;

use glam::{Vec2, vec2};
use tiled::{FillMode, TileRenderSize, Tileset};

use super::collision::{self, Part};
use super::grid::Grid;
use super::survey::Survey;
use super::{Properties, properties};
use crate::{FilePath, Result, Transform};

/// One tile of a tileset.
#[derive(Debug)]
pub struct Tile {
    id: u32,
    class: String,
    properties: Properties,
    pub(crate) picture: usize,
    pub(crate) corner: Vec2,
    pub(crate) size: Vec2,
    pub(super) offset: Vec2,
    /// How it is stretched in a cell.
    stretch: Vec2,
    /// The room that it takes there.
    room: Vec2,
    /// Each tile of its animation, with the millisecond at which that frame ends.
    pub(crate) frames: Vec<(usize, u64)>,
    pub(super) parts: Vec<Part>,
}

impl Tile {
    /// Its number in its tileset.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its class, which may be empty.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Its properties.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Picture {
    pub path: FilePath,
    /// The colour that counts as clear.
    pub key: Option<[u8; 3]>,
}

/// A tile, with Tiled's four flags in the highest bits.
#[derive(Clone, Copy)]
pub(crate) struct Cell(pub(super) u32);

impl Cell {
    pub const FLIP_X: u32 = 1 << 31;
    pub const FLIP_Y: u32 = 1 << 30;
    pub const DIAGONAL: u32 = 1 << 29;
    pub const THIRD_TURN: u32 = 1 << 28;

    pub fn tile(self) -> usize {
        (self.0 % Self::THIRD_TURN) as usize - 1
    }
}

#[derive(Default)]
pub(crate) struct Tiles {
    pub all: Vec<Tile>,
    pub pictures: indexmap::IndexSet<Picture>,
    /// By the address of a tileset, and an id.
    known: HashMap<(usize, u32), Option<usize>, foldhash::fast::FixedState>,
    /// How far a tile can reach out of its cell.
    pub overhang: f32,
}

impl Tiles {
    pub(super) fn picture(&mut self, image: &tiled::Image) -> usize {
        let key = image.transparent_colour.map(|color| [color.red, color.green, color.blue]);
        self.pictures.insert_full(Picture { path: FilePath::of(&image.source), key }).0
    }

    /// The index of a tile, unless its tileset lacks it.
    pub(super) fn find(
        &mut self,
        set: &Tileset,
        id: u32,
        grid: &Grid,
        survey: &Survey<'_>,
    ) -> Result<Option<usize>> {
        let Some(index) = self.find_still(set, id, grid, survey)? else { return Ok(None) };
        if self.all[index].frames.is_empty()
            && let Some(frames) = set.get_tile(id).and_then(|tile| tile.animation.clone())
        {
            let mut end = 0;
            for frame in frames {
                end += u64::from(frame.duration);
                let shown = self.find_still(set, frame.tile_id, grid, survey)?;
                self.all[index].frames.push((shown.unwrap_or(index), end));
            }
        }
        Ok(Some(index))
    }

    fn find_still(
        &mut self,
        set: &Tileset,
        id: u32,
        grid: &Grid,
        survey: &Survey<'_>,
    ) -> Result<Option<usize>> {
        let key = (std::ptr::from_ref(set).addr(), id);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let index = self.read(set, id, grid, survey)?.map(|tile| {
            self.overhang =
                self.overhang.max(tile.room.length() - grid.size.min_element() + tile.offset.length());
            self.all.push(tile);
            self.all.len() - 1
        });
        self.known.insert(key, index);
        Ok(index)
    }

    fn read(&mut self, set: &Tileset, id: u32, grid: &Grid, survey: &Survey<'_>) -> Result<Option<Tile>> {
        let Some(tile) = set.get_tile(id) else { return Ok(None) };
        let (image, corner, size) = match (&tile.image, &set.image, &tile.image_rect) {
            (Some(image), _, Some(part)) if part.width > 0 => {
                (image, vec2(part.x as f32, part.y as f32), vec2(part.width as f32, part.height as f32))
            }
            (Some(image), ..) => (image, Vec2::ZERO, vec2(image.width as f32, image.height as f32)),
            (None, Some(image), _) if set.columns > 0 => {
                let (size, place) = (
                    vec2(set.tile_width as f32, set.tile_height as f32),
                    vec2((id % set.columns) as f32, (id / set.columns) as f32),
                );
                (image, set.margin as f32 + place * (size + set.spacing as f32), size)
            }
            _ => return Ok(None),
        };
        let size = size.max(Vec2::ONE);
        let room = if set.tile_render_size == TileRenderSize::Grid { grid.size } else { size };
        let stretch = if set.fill_mode == FillMode::Stretch {
            room / size
        } else {
            Vec2::splat((room / size).min_element())
        };
        let location = survey.place_of(&FilePath::of(&set.source), "tile", id)?;
        let (offset, properties) = (
            vec2(set.offset_x as f32, set.offset_y as f32),
            properties::read(&tile.properties, &location, false),
        );
        Ok(Some(Tile {
            id,
            class: tile.user_type.clone(),
            parts: collision::parts_of_tile(&tile, size, &properties, &location)?,
            properties,
            picture: self.picture(image),
            corner,
            size,
            offset,
            stretch,
            room,
            frames: Vec::new(),
        }))
    }

    /// The tile that shows in its place at a time.
    #[cfg(feature = "draw")]
    pub fn frame(&self, tile: usize, seconds: f64) -> usize {
        let frames = &self.all[tile].frames;
        let now =
            frames.last().and_then(|(_, length)| ((seconds * 1000.0).round() as u64).checked_rem(*length));
        now.and_then(|now| frames.iter().find(|(_, end)| now < *end)).map_or(tile, |(shown, _)| *shown)
    }

    /// From the pixels of a tile, counted from its middle, to those of a layer. A tile stands on its cell's bottom left.
    pub fn place(&self, tile: usize, cell: Cell, at: glam::IVec2, grid: &Grid) -> Transform {
        let (tile, has) = (&self.all[tile], |flag: u32| cell.0 & flag != 0);
        let (mut flips, mut room, mut degrees) = ([has(Cell::FLIP_X), has(Cell::FLIP_Y)], tile.room, 0.0_f32);
        if grid.is_hexagonal() {
            degrees = 60.0 * f32::from(has(Cell::DIAGONAL)) + 120.0 * f32::from(has(Cell::THIRD_TURN));
        } else if has(Cell::DIAGONAL) {
            (flips, room, degrees) = ([flips[1], !flips[0]], vec2(room.y, room.x), 90.0);
        }
        let middle =
            grid.corner(at) + vec2(room.x / 2.0, grid.size.y - room.y / 2.0) + tile.offset * tile.stretch;
        Transform::at(middle).rotated(degrees.to_radians()).scaled(tile.stretch * signs(flips))
    }
}

pub(super) fn signs(flips: [bool; 2]) -> Vec2 {
    flips.map(|is_flipped| if is_flipped { -1.0 } else { 1.0 }).into()
}
