//! Whole worlds as TOML.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;

use foldhash::HashMap;
use hecs::Entity;
use patchlight_files::{self as files, Files, Location};
use serde::{Deserialize, Serialize};

use crate::physics::Simulation;
use crate::prefab::Instance;
use crate::value::{Entries, Kind, Origin, Reading, size_of_entries, write_key};
use crate::{EntityState, Error, Event, Link, Meta, Result, Scope, Singletons, Value, World};

const FORMAT: u32 = 1;
/// For the text of a world, which a table that many entities share can make far larger than the world itself, and for
/// the defaults of the fields that a save leaves out.
const MEBIBYTES: usize = 256;

/// What a save has beside its singletons and entities.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Head {
    time: f64,
    ticks: u64,
    random: u64,
    events: Vec<Waiting>,
    kept_singletons: Vec<String>,
    game: Value,
    scene: Value,
}

#[derive(Serialize, Deserialize)]
struct Waiting {
    name: String,
    data: Value,
    source: Link,
    other: Link,
    target: Link,
}

/// What an entity has beside its components.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Own {
    name: String,
    parent: Link,
    state: EntityState,
    kept: Option<bool>,
    instance: Option<Instance>,
    variables: Value,
}

/// A component may be a long list of tiny lists, and a player cannot split a save. This ratio admits all that is written.
fn parse(text: &files::Text) -> Result<files::Table> {
    files::Table::parse_with(text, 96)
}

impl World {
    /// Writes the world to a file, whole or not at all.
    ///
    /// It holds every entity with its registered components, the singletons, the scripts' variables, the time and the
    /// random series. It does not hold contacts, or what scripts are waiting for.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, text) = (path.as_ref(), self.to_toml()?);
        if text.len() as u64 > Files::TEXT_SIZE_LIMIT {
            return Err(Error::in_file(
                path,
                format!("a save has {} MiB at most", Files::TEXT_SIZE_LIMIT >> 20),
            ));
        }
        // A component may nest deeper than TOML is read.
        parse(&files::Text::new(path, &text))?;
        files::save(path, |file| file.write_all(text.as_bytes()))
    }

    /// What [`save`](Self::save) would write. Two worlds are equal if these are.
    pub fn to_toml(&self) -> Result<String> {
        self.refuse_in_callback("save the world")?;
        let entities = self.entities();
        let places: HashMap<Entity, usize> = entities.iter().copied().zip(0..).collect();
        let mut text = format!("kind = \"save\"\nformat = {FORMAT}\n");
        let mut section = |title: &str, own: Value, components: Vec<(&str, Value)>| {
            text.push_str(title);
            let own = own.entries().into_iter().flatten().filter(|(_, value)| !value.is_nothing());
            for (key, value) in own
                .map(|(key, value)| (key.as_str(), value))
                .chain(components.iter().map(|(key, value)| (*key, value)))
            {
                let value = value.relinked(|entity| {
                    Some(places.get(&entity).map_or(Entity::DANGLING, |&place| Link::stand_in(place)))
                });
                write_key(&mut text, key).and_then(|()| writeln!(text, " = {value}")).ok();
            }
            match text.len() > MEBIBYTES << 20 {
                true => Err(Error::new(format!("the world takes more than {MEBIBYTES} MiB as text"))),
                false => Ok(()),
            }
        };
        let for_the_living =
            self.events.waiting.iter().filter(|event| event.target.is_none_or(|it| self.contains(it)));
        let events = for_the_living.cloned().map(|Event { name, data, source, other, target }| Waiting {
            name,
            data,
            source: source.into(),
            other: other.into(),
            target: target.into(),
        });
        let (game, scene) = (self.saved_scope(Scope::Game)?, self.saved_scope(Scope::Scene)?);
        let kept =
            self.registry.iter().filter(|(_, registered)| self.kept_singletons.contains(&registered.type_id));
        let head = Head {
            time: self.time,
            ticks: self.ticks,
            random: self.random.get_seed(),
            events: events.collect(),
            kept_singletons: kept.map(|(name, _)| name.to_string()).collect(),
            game,
            scene,
        };
        section("", Value::new(head)?, Vec::new())?;
        section(
            "\n[singletons]\n",
            Value::default(),
            self.registry.read_all(&self.singletons.0, self.singletons.1)?,
        )?;
        for entity in entities {
            let blame =
                |error: Error| Error::new(format!("{} cannot be saved: {error}", self.describe(entity)));
            let own = Own {
                name: self.name(entity),
                parent: self.parent(entity).into(),
                state: self.get::<Meta>(entity).map(|meta| meta.own_state()).unwrap_or_default(),
                kept: self.get::<Meta>(entity).map(|meta| meta.is_kept).filter(|&is_kept| is_kept),
                instance: self.get::<Instance>(entity).map(|instance| Instance::clone(&instance)),
                variables: self.saved_scope(entity.into()).map_err(blame)?,
            };
            section(
                "\n[[entities]]\n",
                Value::new(own)?,
                self.registry.read_all(&self.ecs, entity).map_err(blame)?,
            )?;
        }
        Ok(text)
    }

    /// Replaces the world by a save. If that is wrong, nothing changes. All entities are new ones.
    ///
    /// A field that a component has gained since takes its default.
    pub fn restore(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.restore_from(&parse(&Files::new().read_text(path)?)?)
    }

    /// The same, from what [`to_toml`](Self::to_toml) gave.
    pub fn restore_toml(&mut self, text: &str) -> Result<()> {
        self.restore_from(&parse(&files::Text::new("save", text))?)
    }

    fn restore_from(&mut self, document: &files::Table) -> Result<()> {
        self.refuse_in_callback("restore a save")?;
        let saved = self.read_save(document)?;
        self.empty(false);
        self.simulation = Simulation::default();
        let entities = Vec::from_iter(saved.entities.iter().map(|_| self.spawn(())));
        let own = |value: &Value| {
            value.relinked(|link| Some(*entities.get(link.id() as usize).unwrap_or(&Entity::DANGLING)))
        };
        let head: Head = own(&saved.head).to()?;
        (self.time, self.ticks, self.random) = (head.time, head.ticks, fastrand::Rng::with_seed(head.random));
        saved
            .singletons
            .iter()
            .try_for_each(|(name, value)| self.write(Singletons.into(), name, &own(value)))?;
        self.kept_singletons.clear();
        head.kept_singletons.iter().try_for_each(|name| self.set_singleton_kept(name, true))?;
        self.restore_scope(Scope::Game, &head.game)?;
        self.restore_scope(Scope::Scene, &head.scene)?;
        let mut prefabs = std::collections::BTreeSet::new();
        for &index in &saved.parents_first {
            let (entity, record) = (entities[index], &saved.entities[index].0);
            let Own { name, parent, state, kept, instance, variables } = own(record).to()?;
            self.set_name(entity, &name)?;
            self.set_parent(entity, parent.get().filter(|&parent| self.contains(parent)))?;
            self.set_state(entity, state)?;
            self.set_kept(entity, kept == Some(true))?;
            self.meta_mut(entity).into_iter().for_each(|meta| meta.is_from_save = true);
            self.restore_scope(entity.into(), &variables)?;
            if let Some(instance) = instance {
                // It is read to be compared with its next version. One that is gone takes nothing from the save.
                if prefabs.insert(instance.path.clone()) {
                    self.template(&instance.path).ok();
                }
                self.ecs.insert_one(entity, instance).ok();
            }
        }
        for (&entity, (_, components)) in entities.iter().zip(&saved.entities) {
            components.iter().try_for_each(|(name, value)| self.write(entity.into(), name, &own(value)))?;
        }
        for Waiting { name, data, source, other, target } in head.events {
            self.events.post(Event {
                name,
                data,
                source: source.get(),
                other: other.get(),
                target: target.get(),
            })?;
        }
        entities.into_iter().for_each(|entity| self.changed(entity));
        Ok(())
    }

    /// Checks all of a save.
    pub(crate) fn read_save(&self, document: &files::Table) -> Result<Saved> {
        document.expect_kind("save", FORMAT)?;
        let count = document.get("entities").map_or(0, |entities| entities.items().len());
        if count > Self::MOST_ENTITIES {
            let message = format!("a world has {} entities at most", Self::MOST_ENTITIES);
            return Err(document.require("entities")?.error(message));
        }
        let link =
            &mut |text: &str, location: &Location| match text.parse::<usize>() {
                _ if text == "gone" => Ok(Entity::DANGLING),
                Ok(index) if index < count => Ok(Link::stand_in(index)),
                _ => Err(location
                    .error(format!("there is no entity {text}: the save has {count}, counted from 0"))),
            };
        let mut head = Reading { origin: Origin::Save, link }.table(document)?;
        let [_, _, singletons, entities] =
            ["kind", "format", "singletons", "entities"].map(|key| take(&mut head, key));
        for name in head.to::<Head>()?.kept_singletons {
            let place = document.require("kept_singletons")?;
            self.registry.require(&name).map_err(|error| place.error(error.message()))?;
        }
        ["game", "scene"]
            .iter()
            .filter_map(|key| head.get(key))
            .try_for_each(|scope| self.check_scope(&scope))?;
        let mut saved =
            Saved { head, singletons: Entries::new(), entities: Vec::new(), parents_first: Vec::new() };
        saved.singletons =
            singletons.map_or(Ok(Entries::new()), |singletons| self.read_components(&singletons))?;
        let (mut parents, mut filled_in) = (Vec::new(), 0);
        for mut entity in entities.map_or(Ok(Vec::new()), items)? {
            let keys = ["name", "parent", "state", "kept", "instance", "variables"];
            let own = Value::from(Kind::Table(
                keys.iter().filter_map(|&key| Some((key.into(), take(&mut entity, key)?))).collect(),
            ));
            own.get("variables").map_or(Ok(()), |scope| self.check_scope(&scope))?;
            parents.push(
                own.to::<Own>()?
                    .parent
                    .get()
                    .map(|parent| parent.id() as usize)
                    .filter(|&parent| parent < count),
            );
            let components = self.read_components(&entity)?;
            filled_in += size_of_entries(&components).saturating_sub(entity.size());
            if filled_in > MEBIBYTES << 20 {
                let message =
                    format!("the fields that a save leaves out take {MEBIBYTES} MiB of memory at most");
                return Err(entity.error(message));
            }
            saved.entities.push((own, components));
        }
        match first_in_a_ring(&parents) {
            Some(index) => {
                Err(saved.entities[index].0.require("parent")?.error("this entity is under itself"))
            }
            None => Ok(Saved { parents_first: parents_first(&parents), ..saved }),
        }
    }

    fn read_components(&self, table: &Value) -> Result<Entries> {
        let is_lenient = self.templates.checking.as_ref().is_some_and(|checking| checking.is_lenient);
        let read = |(name, value): (&String, &Value)| {
            let (name, registered) = self.registry.require(name).map_err(|error| value.blame(error))?;
            Ok((name.into(), registered.completed(name, value)?))
        };
        table
            .table()?
            .iter()
            .filter(|(name, _)| !is_lenient || self.registry.find(name).is_some())
            .map(read)
            .collect()
    }
}

pub(crate) struct Saved {
    head: Value,
    singletons: Entries,
    entities: Vec<(Value, Entries)>,
    parents_first: Vec<usize>,
}

fn take(table: &mut Value, key: &str) -> Option<Value> {
    if let Kind::Table(entries) = &mut table.kind { entries.remove(key) } else { None }
}

fn items(list: Value) -> Result<Vec<Value>> {
    if let Kind::List(items) = list.kind { Ok(items) } else { Err(list.error("expected `[[entities]]`")) }
}

/// Giving an entity a parent visits all that is under it already, which in this order is nothing.
fn parents_first(parents: &[Option<usize>]) -> Vec<usize> {
    let (mut order, mut children) = (Vec::new(), vec![Vec::new(); parents.len()]);
    for (index, parent) in parents.iter().enumerate() {
        parent.map_or(&mut order, |parent| &mut children[parent]).push(index);
    }
    let mut next = 0;
    while let Some(&parent) = order.get(next) {
        order.append(&mut children[parent]);
        next += 1;
    }
    order
}

fn first_in_a_ring(parents: &[Option<usize>]) -> Option<usize> {
    let mut reached_from = vec![None; parents.len()];
    (0..parents.len()).find_map(|start| {
        let line = std::iter::successors(Some(start), |&index| parents[index]);
        let known = line
            .into_iter()
            .find(|&index| reached_from[index].is_some() || reached_from[index].replace(start).is_some());
        known.filter(|&index| reached_from[index] == Some(start))
    })
}
