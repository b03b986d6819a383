//! A Tiled map as a prefab: its objects, and its tiles that have a class, are its children.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use patchlight_files::{resolve, suggestion};

use super::{Content, Figure, Look, Object, Properties};
use crate::prefab::Template;
use crate::value::{Kind, Origin};
use crate::{EntityState, FilePath, Map, MapObject, Result, Shape, Sprite, TileMap, Transform, Value, World};

/// The prefab of each class, by its name without case, spaces and dashes.
struct Classes(BTreeMap<String, FilePath>);

fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Classes {
    fn prefab(&self, class: &str) -> Option<&FilePath> {
        self.0.get(&plain(class)).filter(|_| !class.is_empty())
    }
}

/// An object goes by its name if no other has that, and otherwise by its id too.
fn keys<'a>(objects: impl Iterator<Item = &'a Object>) -> HashMap<u32, String> {
    let named = Vec::from_iter(objects.map(|object| (object.id, object.name.replace(['/', '.'], "_"))));
    let mut counts = HashMap::<&str, usize>::new();
    named.iter().for_each(|(_, name)| *counts.entry(name).or_default() += 1);
    let key = |id: u32, name: &str| {
        if counts[name] == 1 && !name.is_empty() { name.into() } else { format!("{name}#{id}") }
    };
    named.iter().map(|(id, name)| (*id, key(*id, name))).collect()
}

/// The ids of the objects that others refer to.
fn linked<'a>(objects: impl Iterator<Item = &'a Object>) -> std::collections::HashSet<u32> {
    let mut ids = std::collections::HashSet::new();
    for mut value in objects.flat_map(|object| object.properties.values().cloned()) {
        value.walk(&mut |kind| {
            if let Kind::Link(link) = kind {
                ids.insert(link.id());
            }
        });
    }
    ids
}

pub(super) fn map_template(world: &mut World, path: &FilePath, name: &str) -> Result<Template> {
    let map = world.tile_map(path)?;
    map.warnings().iter().for_each(|warning| world.warn(warning.clone()));
    let (classes, mut template, mut root) =
        (classes(world, &map, path)?, Template::named(name), Map::new(path.as_str()));
    let objects = || {
        map.layers.iter().flat_map(|layer| match &layer.content {
            Content::Objects(objects) => Vec::from_iter(objects.iter().map(|object| (object, &layer.look))),
            _ => Vec::new(),
        })
    };
    let keys = keys(objects().map(|(object, _)| object));
    let is_linked = linked(objects().map(|(object, _)| object));
    let spawns = Vec::from_iter(map.tiles.all.iter().map(|tile| classes.prefab(tile.class()).is_some()));
    refuse_too_many_tiles(world, &map, &classes, &spawns, &template)
        .map_err(|error| error.or_at(&map.location))?;
    let mut add = |world: &mut World, key: &str, object: &Object, look: &Look| {
        let prefab = classes.prefab(&object.class);
        if prefab.is_some() && !root.spawned.contains(&object.class) {
            root.spawned.push(object.class.clone());
        }
        let name = if object.name.is_empty() { &object.class } else { &object.name };
        template.add(key, &name.replace('/', "_"))?;
        template.parts[key].id = (object.id > 0).then(|| format!("#{}", object.id).into());
        if let Some(prefab) = prefab {
            let copied = template.include(key, &world.template(prefab)?.template)?;
            world.count_made(copied)?;
        }
        describe_object(world, &mut template, key, (&map, object, look), prefab.is_some())?;
        override_by(world, &mut template, key, object, &keys)?;
        world.count_made(template.weigh(key)?)
    };
    for (object, look) in objects() {
        if !object.class.is_empty() && classes.prefab(&object.class).is_none() && object.tile.is_none() {
            let hint = suggestion(&plain(&object.class), classes.0.keys());
            world.warn(object.location.error(format!("the class `{}` has no prefab{hint}", object.class)));
        }
        let is_wanted =
            !(object.name.is_empty() && object.class.is_empty()) || is_linked.contains(&object.id);
        if is_wanted {
            add(world, &keys[&object.id], object, look).map_err(|error| error.or_at(&object.location))?;
        }
    }
    for layer in &map.layers {
        let Content::Tiles(cells) = &layer.content else { continue };
        for (at, cell) in cells.iter().filter(|(_, cell)| spawns[cell.tile()]) {
            let (tile, key) = (
                &map.tiles.all[cell.tile()],
                format!("{}:{},{}", layer.name.replace(['/', '.'], "_"), at.x, at.y),
            );
            let object = Object {
                id: 0,
                name: String::new(),
                class: tile.class().into(),
                transform: map.tiles.place(cell.tile(), cell, at, &map.grid),
                figure: Figure::Closed(Shape::Box(tile.size)),
                tile: Some(cell.tile()),
                is_visible: true,
                opacity: 1.0,
                properties: tile.properties().clone(),
                location: map.location.clone(),
            };
            add(world, &key, &object, &layer.look).map_err(|error| error.or_at(&map.location))?;
        }
    }
    if world.templates.checking.is_some() {
        world.check_path(TypeId::of::<Map>(), path)?;
    }
    template.parts[""].components.insert(world.registry.require("map")?, Value::new(root)?);
    Ok(template)
}

/// A compressed layer of a few bytes can ask for millions of entities, so they are counted before any is made.
fn refuse_too_many_tiles(
    world: &mut World,
    map: &TileMap,
    classes: &Classes,
    spawns: &[bool],
    template: &Template,
) -> Result<()> {
    if !spawns.contains(&true) {
        return Ok(());
    }
    let mut counts = vec![0_usize; spawns.len()];
    for layer in &map.layers {
        let Content::Tiles(cells) = &layer.content else { continue };
        for (_, cell) in cells.iter() {
            counts[cell.tile()] += 1;
        }
    }
    let (mut parts, mut bytes) = (0_usize, 0_usize);
    for (tile, count) in map.tiles.all.iter().zip(counts).filter(|(_, count)| *count > 0) {
        let Some(prefab) = classes.prefab(tile.class()) else { continue };
        let nested = &world.template(prefab)?.template;
        let each = nested.size + Value::size_of_entries(tile.properties());
        parts = parts.saturating_add(count.saturating_mul(nested.parts.len()));
        bytes = bytes.saturating_add(count.saturating_mul(each));
    }
    template.make_room(parts, 0, bytes)
}

/// From the folder in the map's property `prefabs`, or else from `prefabs` beside the map or beside its folder.
fn classes(world: &World, map: &TileMap, path: &FilePath) -> Result<Classes> {
    let list = |folder: &Path| world.files.under(folder);
    let found: Vec<PathBuf> = match map.properties().get("prefabs") {
        Some(folder) => {
            list(folder.to::<FilePath>()?.as_ref()).map_err(|error| error.or_at(&map.location))?
        }
        None => ["prefabs", "../prefabs"]
            .iter()
            .find_map(|folder| list(&resolve(path, folder)).ok())
            .unwrap_or_default(),
    };
    let prefabs = found.into_iter().rev().map(FilePath::of).filter(|file| file.has_extension("toml"));
    Ok(Classes(
        prefabs
            .map(|file| {
                (plain(&Path::new(file.as_str()).file_stem().unwrap_or_default().to_string_lossy()), file)
            })
            .collect(),
    ))
}

/// Gives it its place and its shape, and if its prefab has no sprite, its tile.
fn describe_object(
    world: &mut World,
    template: &mut Template,
    key: &str,
    (map, object, look): (&TileMap, &Object, &Look),
    has_prefab: bool,
) -> Result<()> {
    let part = &mut template.parts[key];
    let own: Transform = part.components.get("transform").map(Value::to).transpose()?.unwrap_or_default();
    part.components.insert(
        world.registry.require("transform")?,
        Value::new(Transform::at(look.offset).then(&object.transform).then(&own))?,
    );
    if !object.is_visible {
        part.state = EntityState::Hidden;
    }
    let (shape, points) = match &object.figure {
        Figure::Closed(shape @ Shape::Polygon(corners)) if shape.check().is_err() => (None, corners.clone()),
        Figure::Closed(shape) => (Some(shape.clone()), Vec::new()),
        Figure::Open(points) => (None, points.clone()),
    };
    if let Some(body) = part.components.get("body").filter(|body| body.at(&["colliders", "area"]).is_some()) {
        match &shape {
                Some(Shape::Point) => {}
                Some(shape) => {
 let mut body = body.clone();
 body.set("colliders.area.shape", Value::new(shape)?)?;
 part.components.insert(world.registry.require("body")?, body);
}
                None => return Err(object.location.error(
                    "the collider `area` cannot take the shape of a polyline, or of a polygon that is flat or crosses itself",
                )),
            }
    }
    if let Some(tile) = object.tile.filter(|_| has_prefab && part.components.get("sprite").is_none()) {
        let (tile, mut sprite) = (&map.tiles.all[tile], Sprite::default());
        sprite.image = map.tiles.pictures[tile.picture].path.clone();
        (sprite.region, sprite.opacity) =
            (Some([tile.corner.x, tile.corner.y, tile.size.x, tile.size.y]), object.opacity);
        (sprite.tint, sprite.visible) = (look.tint, look.is_visible);
        (sprite.depth, sprite.sort_by_y) = (look.depth.unwrap_or(0.0), look.sorts_by_y);
        part.components.insert(world.registry.require("sprite")?, Value::new(sprite)?);
    }
    let described = MapObject { class: object.class.clone(), shape, points, properties: Properties::new() };
    world.overlay(&mut part.components, "object", &Value::new(described)?)
}

/// A property names a field, a component, or a field that the script exports. Any other is kept as it is.
fn override_by(
    world: &mut World,
    template: &mut Template,
    key: &str,
    object: &Object,
    keys: &HashMap<u32, String>,
) -> Result<()> {
    for (name, value) in &object.properties {
        // Each one has a component made anew, with all that those before it have added.
        world.count_made(template.parts[key].components.size().saturating_sub(Template::PART_SIZE))?;
        let mut value = value.clone();
        value.walk(&mut |kind| {
            if let Kind::Link(link) = kind {
                *kind = keys.get(&link.id()).map_or(Kind::Nothing, |key| Kind::Link(template.link(key)));
            }
        });
        let components = &mut template.parts[key].components;
        if let Some((first, _)) = name.split_once('.')
            && let Err(error) = world.registry.require(first)
        {
            world.warn(
                object.location.error(format!("the property `{name}` sets no field: {}", error.message())),
            );
            let kept = Value::from(Kind::Table([(name.clone(), value)].into_iter().collect()));
            let over = Value::from(Kind::Table([("properties".into(), kept)].into_iter().collect()));
            world.overlay(components, "object", &over)?;
            continue;
        }
        let is_component =
            matches!(value.kind, Kind::Table(_) | Kind::Flag(_)) && world.registry.find(name).is_some();
        let path = match components.get("script") {
            _ if name.contains('.') || is_component => name.clone(),
            Some(script) if exports(world, script, name) => format!("script.fields.{name}"),
            _ => format!("object.properties.{name}"),
        };
        let (component, rest) = path.split_once('.').unwrap_or((&path, ""));
        let mut over = Value { kind: Kind::Nothing, origin: Origin::Code };
        over.set(rest, value)?;
        world.overlay(components, component, &over)?;
    }
    Ok(())
}

#[cfg(feature = "lua")]
use crate::systems::script::exports;

#[cfg(not(feature = "lua"))]
fn exports(_: &mut World, _: &Value, _: &str) -> bool {
    false
}
