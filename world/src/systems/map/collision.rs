//! From the collision shapes of tiles to the outlines of a map's ground.

use glam::{Vec2, vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use patchlight_files::Location;

use super::objects::Figure;
use super::{Content, Layer, Map, Properties, TileMap, properties};
use crate::shape::solid::{is_sane, winding};
use crate::value::Kind;
use crate::{Collider, Error, Result, Shape, Transform, Value};

/// A name, and a collider whose shape means nothing.
type Material = (String, Collider);

/// One collision shape of a tile, from the tile's middle.
pub(super) struct Part {
    figure: Figure,
    name: String,
    properties: Properties,
}

impl std::fmt::Debug for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.name.fmt(f)
    }
}

/// All of a map that is made of one material.
pub(crate) struct Outlines {
    pub name: String,
    pub material: Collider,
    /// Each goes from the x axis towards the y axis.
    pub closed: Vec<Vec<Vec2>>,
    pub open: Vec<Vec<Vec2>>,
}

/// Later properties win.
pub(super) fn collider(sources: &[&Properties]) -> Result<Collider> {
    const KEYS: [&str; 8] =
        ["friction", "bounce", "trigger", "event", "one_way", "groups", "meets", "ignores"];
    let chosen = sources.iter().copied().flatten().filter(|(key, _)| KEYS.contains(&key.as_str()));
    let mut collider: Collider =
        Value::from(Kind::Table(chosen.map(|(key, value)| (key.clone(), value.clone())).collect())).to()?;
    for names in [&mut collider.groups, &mut collider.meets, &mut collider.ignores] {
        *names = names.iter().flat_map(|it| it.split(',')).map(|name| name.trim().into()).collect();
    }
    Ok(collider)
}

/// The last word on the property `solid`.
pub(super) fn solidity(sources: &[&Properties]) -> Result<Option<bool>> {
    sources.iter().try_fold(None, |before, it| Ok(properties::get(it, "solid")?.or(before)))
}

pub(super) fn parts_of_tile(
    tile: &tiled::Tile<'_>,
    size: Vec2,
    own: &Properties,
    location: &Location,
) -> Result<Vec<Part>> {
    /// Shapes that are drawn by hand miss the tile's edge by a little, which would leave a crack.
    const SNAP: f32 = 0.5;
    let objects = tile.collision.as_ref().map_or(&[][..], |layer| layer.object_data());
    if solidity(&[own])? == Some(true) && objects.is_empty() {
        collider(&[own])?;
        let figure = Figure::Closed(Shape::Box(size));
        return Ok(vec![Part { figure, name: String::new(), properties: Properties::new() }]);
    }
    let part = |object: &tiled::ObjectData| {
        let ((figure, middle), half) = (Figure::of(object), size / 2.0);
        let place = Transform::at(vec2(object.x, object.y) - half).rotated(object.rotation.to_radians());
        let figure = figure.mapped(|point| {
            let point = place.apply(point + middle);
            Vec2::select((point.abs() - half).abs().cmple(Vec2::splat(SNAP)), half.copysign(point), point)
        });
        let properties = properties::read(&object.properties, location, false);
        collider(&[own, &properties])?;
        Ok(Part { figure, name: object.name.clone(), properties })
    };
    objects.iter().map(part).collect()
}

struct Gathered {
    all: Vec<Outlines>,
    scale: Vec2,
    /// The corners that it has kept.
    corners: usize,
}

/// For one map, once the boxes in a row are joined. That is enough for the largest map, filled with solid tiles,
/// or for a round tree on every third cell of 1024 by 1024.
const MOST_CORNERS: usize = 1 << 23;
/// Before they are joined.
const MOST_CORNERS_OF_TILES: usize = 1 << 27;

impl Figure {
    fn corners(&self) -> usize {
        match self {
            Self::Closed(Shape::Point) => 1,
            Self::Closed(Shape::Box(_)) => 4,
            Self::Closed(Shape::Polygon(points)) | Self::Open(points) => points.len().max(1),
            Self::Closed(shape) => shape.outline().len(),
        }
    }
}

impl Gathered {
    fn add(&mut self, figure: &Figure, (name, material): &Material, place: &Transform) {
        let known = self.all.iter().position(|it| it.name == *name && it.material == *material);
        let outlines = match known {
            Some(index) => &mut self.all[index],
            None => self.all.push_mut(Outlines {
                name: name.clone(),
                material: material.clone(),
                closed: Vec::new(),
                open: Vec::new(),
            }),
        };
        // A quarter turn leaves errors, which would keep equal edges from cancelling.
        let put = |point: Vec2| (place.apply(point) * 256.0).round() / 256.0 * self.scale;
        let (placed, before) = (figure.mapped(put), outlines.closed.len() + outlines.open.len());
        let corners = placed.corners();
        match placed {
            Figure::Open(points) => {
                outlines.open.extend(Some(points).filter(|points| points.iter().copied().all(is_sane)))
            }
            Figure::Closed(Shape::Polygon(corners)) if corners.iter().copied().all(is_sane) => {
                outlines.add(corners)
            }
            Figure::Closed(_) => {}
        }
        self.corners += corners * (outlines.closed.len() + outlines.open.len() - before);
    }
}

impl Outlines {
    fn add(&mut self, mut corners: Vec<Vec2>) {
        match winding(&corners) {
            0.0 => return,
            ..0.0 => corners.reverse(),
            _ => {}
        }
        // Joining a row of boxes here saves most of the work of merging.
        if let Some(last) = self.closed.last_mut()
            && let Some(([from, joint], [next, to])) = as_box(last).zip(as_box(&corners))
            && (joint.x, from.y, joint.y) == (next.x, next.y, to.y)
        {
            *last = vec![from, vec2(to.x, from.y), to, vec2(from.x, to.y)];
        } else {
            self.closed.push(corners);
        }
    }

    /// The outlines of the union of its closed shapes. Those of holes go the other way round.
    pub fn merged(&self) -> Vec<Vec<Vec2>> {
        let all: Vec<Vec<[f64; 2]>> =
            self.closed.iter().map(|it| it.iter().map(|point| point.as_dvec2().into()).collect()).collect();
        let merged = all.simplify_shape(FillRule::NonZero).into_iter().flatten();
        merged.map(|outline| outline.into_iter().map(|[x, y]| vec2(x as f32, y as f32)).collect()).collect()
    }
}

fn as_box(corners: &[Vec2]) -> Option<[Vec2; 2]> {
    let [a, b, c, d] = *corners else { return None };
    let is_upright =
        [(a, b), (b, c), (c, d), (d, a)].iter().all(|(from, to)| (from.x == to.x) != (from.y == to.y));
    is_upright.then(|| [a.min(c), a.max(c)])
}

/// The solid shapes of a tile or an object. `None` stands for all of its cell or figure.
type Solids<'a> = Vec<(Option<&'a Figure>, Material)>;

impl TileMap {
    fn solids(
        &self,
        layer: &Layer,
        tile: Option<usize>,
        class: &str,
        own: &Properties,
    ) -> Result<Solids<'_>> {
        let (parts, sources) =
            (tile.map_or(&[][..], |tile| &self.tiles.all[tile].parts), [&layer.properties, own]);
        let name =
            |names: [&str; 3]| names.into_iter().find(|name| !name.is_empty()).unwrap_or("ground").to_owned();
        match (parts, solidity(&sources)?) {
            (_, Some(false)) | ([], None) => Ok(Vec::new()),
            ([], Some(true)) => Ok(vec![(None, (name(["", class, &layer.name]), collider(&sources)?))]),
            _ => parts
                .iter()
                .map(|part| {
                    let collider = collider(&[&layer.properties, own, &part.properties])?;
                    Ok((Some(&part.figure), (name([&part.name, class, ""]), collider)))
                })
                .collect(),
        }
    }

    /// Those of each tile, in a layer of tiles, or of each object.
    pub(super) fn solids_of(&self, layer: &Layer) -> Result<Vec<Solids<'_>>> {
        match &layer.content {
            Content::Tiles(_) if layer.collides => (0..)
                .zip(&self.tiles.all)
                .map(|(index, it)| self.solids(layer, Some(index), it.class(), it.properties()))
                .collect(),
            Content::Objects(objects) if layer.collides => {
                objects.iter().map(|it| self.solids(layer, it.tile, &it.class, &it.properties)).collect()
            }
            _ => Ok(Vec::new()),
        }
    }

    /// The bytes that [`solids_of`](Self::solids_of) will go through.
    pub(super) fn size_of_solids(&self, layer: &Layer) -> usize {
        const SOLID: usize = 256;
        let size = |tile: Option<usize>, class: &str, own: &Properties| {
            let parts = tile.map_or(0, |tile| self.tiles.all[tile].parts.len());
            let each = SOLID + class.len() + own.len() + layer.properties.len();
            parts
                .saturating_mul(each)
                .saturating_add(size_of::<Solids<'_>>() + class.len() + layer.name.len())
        };
        match &layer.content {
            Content::Tiles(_) if layer.collides => {
                let tiles = self.tiles.all.iter().enumerate();
                tiles
                    .map(|(index, it)| size(Some(index), it.class(), it.properties()))
                    .fold(0, usize::saturating_add)
            }
            Content::Objects(objects) if layer.collides => objects
                .iter()
                .map(|it| size(it.tile, &it.class, &it.properties))
                .fold(0, usize::saturating_add),
            _ => 0,
        }
    }

    /// For [`ground_size`](Self::ground_size). Ground that is too large is refused here, so that a check finds it.
    pub(super) fn measure_ground(&self) -> Result<usize> {
        let (mut corners, mut cells_seen, of_cell) = (0_usize, 0, self.grid.outline().len());
        for layer in self.layers.iter().filter(|layer| layer.collides) {
            let solids = self.solids_of(layer)?;
            let count = |solids: &Solids<'_>, whole: usize| -> usize {
                solids.iter().map(|(figure, _)| figure.map_or(whole, Figure::corners)).sum()
            };
            corners = match &layer.content {
                Content::Tiles(cells) => {
                    cells_seen += cells.capacity();
                    let each = Vec::from_iter(solids.iter().map(|solids| count(solids, of_cell)));
                    cells.iter().map(|(_, cell)| each[cell.tile()]).fold(corners, usize::saturating_add)
                }
                Content::Objects(objects) => {
                    let each =
                        objects.iter().zip(&solids).map(|(it, solids)| count(solids, it.figure.corners()));
                    each.fold(corners, usize::saturating_add)
                }
                Content::Image { .. } => corners,
            };
        }
        if corners > MOST_CORNERS_OF_TILES {
            return Err(self.too_much_ground());
        } else if corners > MOST_CORNERS / 4 {
            corners = self.gather(&Map::default(), Vec2::ONE)?.corners;
        }
        // Empty cells have to be gone through too. They never keep a map that passed here out of an empty world.
        Ok((corners + cells_seen / 256).min(MOST_CORNERS))
    }

    fn too_much_ground(&self) -> Error {
        self.location.error(format!("a map's collision shapes have {MOST_CORNERS} corners at most"))
    }

    pub(crate) fn outlines(&self, map: &Map, scale: Vec2) -> Result<Vec<Outlines>> {
        self.gather(map, scale).map(|gathered| gathered.all)
    }

    fn gather(&self, map: &Map, scale: Vec2) -> Result<Gathered> {
        let (mut gathered, cell) = (
            Gathered { all: Vec::new(), scale, corners: 0 },
            Figure::Closed(Shape::Polygon(self.grid.outline())),
        );
        let stays = |class: &str| !map.spawned.iter().any(|spawned| spawned == class);
        for layer in self.layers.iter().filter(|layer| layer.collides) {
            let (shift, solids) = (Transform::at(layer.look.offset), self.solids_of(layer)?);
            let mut add = |index: usize, place: Transform, whole: (&Figure, Transform)| {
                for (figure, material) in &solids[index] {
                    let (figure, place) = figure.map_or(whole, |figure| (figure, place));
                    gathered.add(figure, material, &shift.then(&place));
                }
                if gathered.corners > MOST_CORNERS { Err(self.too_much_ground()) } else { Ok(()) }
            };
            match &layer.content {
                Content::Tiles(cells) => {
                    for (at, it) in cells.iter().filter(|(_, it)| stays(self.tiles.all[it.tile()].class())) {
                        let place = self.tiles.place(it.tile(), it, at, &self.grid);
                        add(it.tile(), place, (&cell, Transform::at(self.grid.center(at))))?;
                    }
                }
                Content::Objects(objects) => {
                    for (index, object) in objects.iter().enumerate().filter(|(_, it)| stays(&it.class)) {
                        add(index, object.transform, (&object.figure, object.transform))?;
                    }
                }
                Content::Image { .. } => {}
            }
        }
        Ok(gathered)
    }
}
