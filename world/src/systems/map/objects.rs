//! The objects of a map.

use glam::{Vec2, vec2};
use patchlight_files::Location;
use tiled::{DrawOrder, ObjectAlignment, ObjectData, ObjectLayer, ObjectShape};

use super::survey::Survey;
use super::tiles::signs;
use super::{Properties, TileMap, properties};
use crate::{FilePath, Result, Shape, Transform, Value};

pub(crate) struct Object {
    pub id: u32,
    pub name: String,
    pub class: String,
    /// A tile's is the one that draws it.
    pub transform: Transform,
    pub figure: Figure,
    pub tile: Option<usize>,
    pub is_visible: bool,
    pub opacity: f32,
    /// Its own, over those of its tile.
    pub properties: Properties,
    pub location: Location,
}

pub(crate) enum Figure {
    Closed(Shape),
    Open(Vec<Vec2>),
}

impl Figure {
    /// With the way from the object's position to its origin.
    pub(super) fn of(object: &ObjectData) -> (Self, Vec2) {
        let points = |points: &[(f32, f32)]| Vec::from_iter(points.iter().map(|&point| Vec2::from(point)));
        let sized = |width: f32, height: f32, make: fn(Vec2) -> Shape| match vec2(width, height) {
            size if size.min_element() > 0.0 => (Self::Closed(make(size)), size / 2.0),
            _ => (Self::Closed(Shape::Point), Vec2::ZERO),
        };
        match &object.shape {
            ObjectShape::Rect { width, height } | ObjectShape::Text { width, height, .. } => {
                sized(*width, *height, Shape::Box)
            }
            ObjectShape::Capsule { width, height } => sized(*width, *height, Shape::Capsule),
            ObjectShape::Ellipse { width, height } if width == height => {
                sized(*width, *height, |size| Shape::Circle(size.x / 2.0))
            }
            ObjectShape::Ellipse { width, height } => {
                sized(*width, *height, |size| Shape::Polygon(Shape::ellipse(size)))
            }
            ObjectShape::Polygon { points: corners } => {
                (Self::Closed(Shape::Polygon(points(corners))), Vec2::ZERO)
            }
            ObjectShape::Polyline { points: line } => (Self::Open(points(line)), Vec2::ZERO),
            ObjectShape::Point(..) => (Self::Closed(Shape::Point), Vec2::ZERO),
        }
    }

    pub(super) fn mapped(&self, map: impl Fn(Vec2) -> Vec2) -> Self {
        match self {
            Self::Closed(Shape::Point) => Self::Closed(Shape::Point),
            Self::Closed(shape) => {
                Self::Closed(Shape::Polygon(shape.outline().into_iter().map(map).collect()))
            }
            Self::Open(points) => Self::Open(points.iter().copied().map(map).collect()),
        }
    }
}

impl TileMap {
    pub(super) fn read_objects(
        &mut self,
        layer: ObjectLayer<'_>,
        survey: &Survey<'_>,
        path: &FilePath,
    ) -> Result<Vec<Object>> {
        let mut sorted = Vec::from_iter(layer.objects());
        if layer.draw_order == DrawOrder::TopDown {
            sorted.sort_by(|a, b| a.y.total_cmp(&b.y));
        }
        sorted
            .iter()
            .map(|object| self.read_object(object, survey, survey.place_of(path, "object", object.id())?))
            .collect()
    }

    fn read_object(
        &mut self,
        source: &tiled::Object<'_>,
        survey: &Survey<'_>,
        location: Location,
    ) -> Result<Object> {
        let (grid, (figure, middle)) = (self.grid, Figure::of(source));
        let anchor =
            Transform::at(grid.project(vec2(source.x, source.y))).rotated(source.rotation.to_radians());
        let lean = |point: Vec2| grid.project(point) - grid.project(Vec2::ZERO);
        let mut object = Object {
            id: source.id(),
            name: source.name.clone(),
            class: source.user_type.clone(),
            transform: anchor.then(&Transform::at(lean(middle))),
            figure: if grid.is_isometric() { figure.mapped(lean) } else { figure },
            tile: None,
            is_visible: source.visible,
            opacity: source.opacity,
            properties: properties::read(&source.properties, &location, true),
            location,
        };
        let Some(shown) = source.get_tile() else { return Ok(object) };
        object.tile = self.tiles.find(shown.get_tileset(), shown.id(), &grid, survey)?;
        let Some(tile) = object.tile.map(|tile| &self.tiles.all[tile]) else {
            self.warnings.push(object.location.error("this object's tile is in no tileset"));
            return Ok(object);
        };
        let size = if middle == Vec2::ZERO { tile.size } else { 2.0 * middle };
        let origin = match shown.get_tileset().object_alignment {
            ObjectAlignment::Unspecified if grid.is_isometric() => vec2(0.5, 1.0),
            ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft => vec2(0.0, 1.0),
            ObjectAlignment::TopLeft => vec2(0.0, 0.0),
            ObjectAlignment::Top => vec2(0.5, 0.0),
            ObjectAlignment::TopRight => vec2(1.0, 0.0),
            ObjectAlignment::Left => vec2(0.0, 0.5),
            ObjectAlignment::Center => vec2(0.5, 0.5),
            ObjectAlignment::Right => vec2(1.0, 0.5),
            ObjectAlignment::Bottom => vec2(0.5, 1.0),
            ObjectAlignment::BottomRight => vec2(1.0, 1.0),
        };
        let stretch = size / tile.size;
        let own = Transform::at((0.5 - origin) * size + tile.offset * stretch)
            .scaled(stretch * signs([shown.flip_h, shown.flip_v]));
        (object.transform, object.figure) = (anchor.then(&own), Figure::Closed(Shape::Box(tile.size)));
        let inherited = tile.class().len() + Value::size_of_entries(tile.properties());
        survey.budget.spend(1, inherited).map_err(|why| object.location.error(why))?;
        if object.class.is_empty() {
            object.class = tile.class().into();
        }
        object.properties = tile.properties().clone().into_iter().chain(object.properties).collect();
        Ok(object)
    }
}
