//! Maps from Tiled, which the crate `tiled` parses.

mod budget;
mod collision;
mod grid;
mod ground;
mod layers;
mod objects;
mod properties;
mod survey;
mod template;
mod tiles;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use hecs::Entity;
use patchlight_files::{Files, Location};
use serde::{Deserialize, Serialize};

use self::collision::Outlines;
use self::grid::Grid;
pub(crate) use self::layers::{Content, Layer, Look};
use self::objects::{Figure, Object};
use self::survey::Survey;
pub use self::tiles::Tile;
pub(crate) use self::tiles::Tiles;
#[cfg(feature = "draw")]
pub(crate) use self::{layers::Mixing, tiles::Picture};
use super::physics::Simulation;
use super::transform::Transforms;
use crate::cache::Cache;
use crate::{Error, FilePath, Phase, Result, Shape, Sprite, System, Transform, Value, World};

/// The custom properties of something in Tiled.
pub type Properties = BTreeMap<String, Value>;

/// Draws a Tiled map and makes its ground solid: the component `map`.
///
/// To spawn the map's objects too, use the `.tmx` file as a prefab. Its root has this component.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Map {
    /// The `.tmx` file.
    pub path: FilePath,
    /// Whether its collision shapes count.
    pub solid: bool,
    /// Added to the depths of its layers.
    pub depth: f32,
    /// The classes of the tiles and objects that it leaves out, because they are entities.
    pub(crate) spawned: Vec<String>,
}

impl Map {
    /// All of a map.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { path: FilePath::of(path), ..Self::default() }
    }
}

impl Default for Map {
    fn default() -> Self {
        Self { path: FilePath::default(), solid: true, depth: 0.0, spawned: Vec::new() }
    }
}

/// What Tiled says of an entity that a map spawned: the component `object`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MapObject {
    /// Its class.
    pub class: String,
    /// Its shape, around the entity.
    pub shape: Option<Shape>,
    /// The points of a polyline, from the entity.
    pub points: Vec<Vec2>,
    /// Those of its properties that override nothing.
    pub properties: Properties,
}

/// A Tiled map as it was read. Positions are in its pixels.
pub struct TileMap {
    pub(crate) grid: Grid,
    pub(crate) tiles: Tiles,
    /// From the bottom up, with groups dissolved.
    pub(crate) layers: Vec<Layer>,
    #[cfg_attr(not(feature = "draw"), expect(dead_code))]
    pub(crate) parallax_origin: Vec2,
    pub(crate) location: Location,
    /// About how many corners its ground has, or no fewer.
    pub(crate) ground_size: usize,
    cells: [IVec2; 2],
    properties: Properties,
    warnings: Vec<Error>,
}

impl TileMap {
    /// Reads a `.tmx` file, with its tilesets and templates. Pictures are read when it is drawn.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut survey) = (FilePath::of(path), Survey::new(files));
        // The parser does sums with the file's numbers unchecked.
        let parsed =
            catch_unwind(AssertUnwindSafe(|| tiled::Loader::with_reader(&mut survey).load_tmx_map(&path)));
        let parsed = parsed.map_err(|_| Error::in_file(path.as_str(), "its numbers do not fit together"))?;
        let parsed = parsed.map_err(|error| survey.explain(&path, error))?;
        let location = survey.place_of_root(&path)?;
        let grid = Grid::new(&parsed).map_err(|why| location.error(why))?;
        let mut map = Self {
            grid,
            tiles: Tiles::default(),
            layers: Vec::new(),
            parallax_origin: Vec2::new(parsed.parallax_origin_x, parsed.parallax_origin_y),
            cells: [IVec2::ZERO, IVec2::new(parsed.width as i32, parsed.height as i32)],
            properties: properties::read(&parsed.properties, &location, false),
            location,
            ground_size: 0,
            warnings: Vec::new(),
        };
        map.read_layers(&parsed, &survey, &path)?;
        map.ground_size = map.measure_ground()?;
        if parsed.infinite() {
            let blocks =
                map.layers.iter().filter_map(Layer::extent).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
            map.cells = blocks.unwrap_or([IVec2::ZERO, IVec2::splat(layers::BLOCK)]);
        }
        Ok(map)
    }

    /// Its top left and bottom right. An infinite map covers the blocks of 16 by 16 cells that hold its tiles.
    pub fn bounds(&self) -> [Vec2; 2] {
        self.grid.area(self.cells[0], self.cells[1] - self.cells[0])
    }

    /// Its first cell, and the one past its last column and row.
    pub fn cells(&self) -> [IVec2; 2] {
        self.cells
    }

    /// The size of the box around a cell.
    pub fn cell_size(&self) -> Vec2 {
        self.grid.size
    }

    /// The column and row of the cell at a point.
    pub fn cell_at(&self, point: impl Into<Vec2>) -> IVec2 {
        self.grid.cell_at(point.into())
    }

    /// The middle of a cell.
    pub fn center_of(&self, cell: impl Into<IVec2>) -> Vec2 {
        self.grid.center(cell.into())
    }

    /// The tile in a cell of the first layer of that name.
    pub fn tile(&self, layer: &str, cell: impl Into<IVec2>) -> Option<&Tile> {
        let Content::Tiles(cells) = &self.layer(layer)?.content else {
            return None;
        };
        Some(&self.tiles.all[cells.get(cell.into())?.tile()])
    }

    /// The cells that have a tile in the first layer of that name.
    pub fn tiles(&self, layer: &str) -> impl Iterator<Item = (IVec2, &Tile)> {
        let cells = self
            .layer(layer)
            .and_then(|it| if let Content::Tiles(cells) = &it.content { Some(cells) } else { None });
        cells.into_iter().flat_map(|cells| cells.iter()).map(|(at, cell)| (at, &self.tiles.all[cell.tile()]))
    }

    /// The properties of the first layer of that name, over those of its groups.
    pub fn layer_properties(&self, layer: &str) -> Option<&Properties> {
        self.layer(layer).map(|layer| &layer.properties)
    }

    fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    /// The names of its layers, from the bottom up. Groups are not among them.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.layers.iter().map(|layer| layer.name.as_str())
    }

    /// The map's own properties.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// What was left out, such as a tile that its tileset no longer has.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileMap")
            .field("path", &self.location.path())
            .field("bounds", &self.bounds())
            .finish()
    }
}

impl World {
    /// A map that the world shares with its entities, as of the last [reload](Self::reload).
    pub fn tile_map(&mut self, path: impl AsRef<Path>) -> Result<Arc<TileMap>> {
        self.systems.get_mut::<Maps>().files.get(&self.files, &FilePath::of(path)).cloned()
    }
}

pub(crate) struct Maps {
    pub files: Cache<TileMap>,
    /// The sum for the maps whose ground is in the physics.
    ground_size: usize,
}

impl Default for Maps {
    fn default() -> Self {
        Self { files: Cache::new(|files, path| TileMap::load(files, path)), ground_size: 0 }
    }
}

impl System for Maps {
    const NAME: &str = "maps";
    const PHASES: &[Phase] = &[];

    fn install(world: &mut World) -> Result<()> {
        world.registry.add_built_in::<Map>("map", None)?;
        world.registry.add_built_in::<MapObject>("object", None)?;
        world.registry.checks.paths.insert(TypeId::of::<Map>(), check_pictures);
        world.templates.readers.push(("tmx", template::map_template));
        world.systems.get_mut::<Simulation>().hooks.before_step.push(ground::sync_all_ground);
        world.systems.get_mut::<Transforms>().on_jump.push(ground::sync_ground);
        world.own::<Self, Map>()?;
        world.observe::<Self, Transform>()
    }

    fn changed(world: &mut World, entity: Entity) -> Result<()> {
        ground::sync_ground(world, entity);
        Ok(())
    }

    fn reload(world: &mut World) -> Result<()> {
        let errors = world.systems.get_mut::<Self>().files.refresh(&world.files);
        errors.into_iter().for_each(|error| world.fault(error));
        Ok(())
    }
}

fn check_pictures(world: &mut World, path: &FilePath) -> Result<()> {
    let map = world.tile_map(path)?;
    map.tiles.pictures.iter().try_for_each(|picture| {
        world.check_path(TypeId::of::<Sprite>(), &picture.path).map_err(|error| error.or_at(&map.location))
    })
}

/// The top left and bottom right of an entity's map in the world, if that has been read.
pub(super) fn bounds(world: &World, entity: Entity) -> Option<[Vec2; 2]> {
    let (map, place) =
        (world.systems.get::<Maps>().files.peek(&world.get::<Map>(entity)?.path)?, world.global(entity)?);
    let [one, other] = map.bounds().map(|corner| place.apply(corner));
    Some([one.min(other), one.max(other)])
}
