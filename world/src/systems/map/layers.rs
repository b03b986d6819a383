//! A map's layers, with what their groups add.

use glam::{IVec2, Vec2, ivec2, vec2};
use tiled::{LayerTileData, LayerType, TileLayer};

use super::objects::Object;
use super::survey::Survey;
use super::tiles::Cell;
use super::{Properties, TileMap, properties};
use crate::{FilePath, Result, Tint, Value};

/// The side of a chunk, in cells.
pub(super) const BLOCK: i32 = 16;

pub(crate) struct Layer {
    pub name: String,
    pub content: Content,
    pub look: Look,
    /// Its own, over those of its groups.
    pub(super) properties: Properties,
    pub(super) collides: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub offset: Vec2,
    pub parallax: Vec2,
    /// With its opacity.
    pub tint: Tint,
    pub is_visible: bool,
    pub depth: Option<f32>,
    pub sorts_by_y: bool,
    pub(crate) blend: Mixing,
}

#[derive(Clone, Copy)]
pub(crate) enum Mixing {
    Normal,
    Add,
    Multiply,
    Screen,
}

pub(crate) enum Content {
    Tiles(Cells),
    /// In the order of drawing.
    Objects(Vec<Object>),
    #[cfg_attr(not(feature = "draw"), expect(dead_code))]
    Image {
        picture: usize,
        repeats: [bool; 2],
    },
}

#[derive(Default)]
pub(crate) struct Cells {
    chunks: foldhash::HashMap<IVec2, Box<[u32; (BLOCK * BLOCK) as usize]>>,
    /// The first cell of its chunks, and the one past the last.
    pub extent: Option<[IVec2; 2]>,
}

fn split(cell: IVec2) -> (IVec2, usize) {
    (cell >> BLOCK.ilog2(), (cell & (BLOCK - 1)).dot(ivec2(1, BLOCK)) as usize)
}

impl Cells {
    pub fn get(&self, cell: IVec2) -> Option<Cell> {
        let (chunk, index) = split(cell);
        Some(Cell(self.chunks.get(&chunk)?[index])).filter(|cell| cell.0 != 0)
    }

    fn set(&mut self, at: IVec2, cell: Cell) {
        let (chunk, index) = split(at);
        self.chunks.entry(chunk).or_insert_with(|| Box::new([0; _]))[index] = cell.0;
        let own = [chunk * BLOCK, (chunk + 1) * BLOCK];
        self.extent = Some(self.extent.map_or(own, |[first, end]| [first.min(own[0]), end.max(own[1])]));
    }

    /// How many cells its chunks have room for.
    pub fn capacity(&self) -> usize {
        self.chunks.len() * (BLOCK * BLOCK) as usize
    }

    /// Visits at least the filled cells that may show in an area, in the order of drawing.
    #[cfg(feature = "draw")]
    pub fn visit(&self, grid: &super::Grid, area: [Vec2; 2], visit: impl FnMut(IVec2)) {
        let extent = self.extent.unwrap_or_default();
        let in_sight = ((area[1] - area[0]) / grid.size).min((extent[1] - extent[0]).as_vec2());
        // Between chunks that lie far apart, a wide view has billions of empty cells.
        if in_sight.element_product() > (16 * self.capacity()).max(1 << 16) as f32 {
            let mut filled = Vec::from_iter(self.iter().map(|(at, _)| at));
            filled.sort_by_key(|&at| grid.order(at));
            filled.into_iter().for_each(visit);
        } else {
            grid.visit(area, extent, visit);
        }
    }

    /// Chunk by chunk, and in each row by row.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, Cell)> {
        let mut chunks = Vec::from_iter(&self.chunks);
        chunks.sort_by_key(|(at, _)| (at.y, at.x));
        chunks.into_iter().flat_map(|(chunk, cells)| {
            let filled = (0..).zip(cells.iter()).filter(|(_, cell)| **cell != 0);
            filled
                .map(move |(index, cell)| (chunk * BLOCK + ivec2(index % BLOCK, index / BLOCK), Cell(*cell)))
        })
    }
}

impl Layer {
    pub(super) fn extent(&self) -> Option<[IVec2; 2]> {
        if let Content::Tiles(cells) = &self.content { cells.extent } else { None }
    }
}

impl Look {
    fn then(self, layer: &tiled::Layer<'_>, properties: &Properties) -> Result<Self> {
        let own = layer.tint_color.map_or(Tint::WHITE, properties::tint).0;
        let factors = [1.0, 1.0, 1.0, layer.opacity];
        Ok(Self {
            offset: self.offset + vec2(layer.offset_x, layer.offset_y),
            parallax: self.parallax * vec2(layer.parallax_x, layer.parallax_y),
            tint: Tint(std::array::from_fn(|part| self.tint.0[part] * own[part] * factors[part])),
            is_visible: self.is_visible && layer.visible,
            depth: properties::get(properties, "depth")?,
            sorts_by_y: properties::get(properties, "sort_by_y")?.unwrap_or(false),
            blend: match layer.blend_mode.as_str() {
                "add" => Mixing::Add,
                "multiply" => Mixing::Multiply,
                "screen" => Mixing::Screen,
                _ => self.blend,
            },
        })
    }
}

impl TileMap {
    pub(super) fn read_layers(
        &mut self,
        map: &tiled::Map,
        survey: &Survey<'_>,
        path: &FilePath,
    ) -> Result<()> {
        let plain = Look {
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            tint: Tint::WHITE,
            is_visible: true,
            depth: None,
            sorts_by_y: false,
            blend: Mixing::Normal,
        };
        let mut waiting = Vec::from_iter(map.layers().map(|layer| (layer, plain, Properties::new())));
        waiting.reverse();
        while let Some((layer, above, mut properties)) = waiting.pop() {
            let location = survey.place_of(path, "layer", layer.id())?;
            properties.extend(properties::read(&layer.properties, &location, false));
            let look = above.then(&layer, &properties)?;
            let content = match layer.layer_type() {
                LayerType::Group(group) => {
                    let each = Value::size_of_entries(&properties);
                    survey.budget.spend(group.layers().len(), each).map_err(|why| location.error(why))?;
                    waiting.extend(
                        Vec::from_iter(group.layers())
                            .into_iter()
                            .rev()
                            .map(|layer| (layer, look, properties.clone())),
                    );
                    continue;
                }
                LayerType::Image(image) => {
                    let Some(source) = &image.image else { continue };
                    Content::Image {
                        picture: self.tiles.picture(source),
                        repeats: [image.repeat_x, image.repeat_y],
                    }
                }
                LayerType::Objects(objects) => Content::Objects(self.read_objects(objects, survey, path)?),
                LayerType::Tiles(tiles) => {
                    let (cells, lost) = self.read_cells(map, &tiles, survey, path)?;
                    let lost = lost.map(|at| {
                        format!("the tile at {}, {} of `{}` is in no tileset", at.x, at.y, layer.name)
                    });
                    self.warnings.extend(lost.map(|message| location.error(message)));
                    Content::Tiles(cells)
                }
            };
            let collides = properties::get(&properties, "solid")?.unwrap_or(look.parallax == Vec2::ONE);
            let layer = Layer { name: layer.name.clone(), content, look, properties, collides };
            survey.budget.spend(1, self.size_of_solids(&layer)).map_err(|why| location.error(why))?;
            self.solids_of(&layer)?;
            self.layers.push(layer);
        }
        Ok(())
    }

    /// Also gives the first cell whose tile does not exist.
    fn read_cells(
        &mut self,
        map: &tiled::Map,
        layer: &TileLayer<'_>,
        survey: &Survey<'_>,
        path: &FilePath,
    ) -> Result<(Cells, Option<IVec2>)> {
        let (mut cells, mut lost, first_gids) = (Cells::default(), None, survey.first_gids(path));
        let mut add = |at: IVec2, data: &LayerTileData| {
            // The parser takes the flag of a hexagon's third of a turn for a part of the number.
            let gid = data.id() + first_gids.get(data.tileset_index()).unwrap_or(&0);
            let (turn, gid) = (gid & Cell::THIRD_TURN, gid & !Cell::THIRD_TURN);
            let set = first_gids.iter().zip(map.tilesets()).rfind(|(first, _)| **first <= gid);
            let flips =
                [(data.flip_h, Cell::FLIP_X), (data.flip_v, Cell::FLIP_Y), (data.flip_d, Cell::DIAGONAL)];
            let flags = flips.iter().fold(turn, |flags, (is_set, flag)| flags | (flag * u32::from(*is_set)));
            match set
                .map(|(first, set)| self.tiles.find(set, gid - first, &self.grid, survey))
                .transpose()?
                .flatten()
            {
                Some(tile) => cells.set(at, Cell(flags | (tile as u32 + 1))),
                None => lost = lost.or(Some(at)),
            }
            Ok::<(), crate::Error>(())
        };
        let all =
            |width: i32, height: i32| (0..height).flat_map(move |y| (0..width).map(move |x| ivec2(x, y)));
        match layer {
            TileLayer::Finite(layer) => {
                for at in all(layer.width() as i32, layer.height() as i32) {
                    layer.get_tile_data(at.x, at.y).map(|data| add(at, data)).transpose()?;
                }
            }
            TileLayer::Infinite(layer) => {
                let mut chunks = Vec::from_iter(layer.chunk_data());
                chunks.sort_by_key(|((x, y), _)| (*y, *x));
                for ((x, y), chunk) in chunks {
                    for at in all(BLOCK, BLOCK) {
                        chunk
                            .get_tile_data(at.x, at.y)
                            .map(|data| add(ivec2(x, y) * BLOCK + at, data))
                            .transpose()?;
                    }
                }
            }
        }
        Ok((cells, lost))
    }
}
