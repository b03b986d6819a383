//! From a world to a save's text.

use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashMap;
use hecs::Entity;

use super::{FORMAT, Head, MEBIBYTES, START, Waiting};
use crate::prefab::{Components, Instance, Prefab};
use crate::value::{Entries, Form, Kind, Writing};
use crate::{Error, Holder, Link, Meta, Result, Singletons, Value, World};

/// One `[[entities]]`: an entity by itself, or a whole instance.
#[derive(Clone, Copy)]
enum Record<'a> {
    Entity(Entity),
    Instance(&'a Instance),
}

/// The keys of one entity, in their order.
type Keys = Vec<(&'static str, Value)>;

struct Writer<'a> {
    world: &'a World,
    text: String,
    ids: HashMap<Entity, usize>,
    /// Those that are linked to and gone, numbered as they come up.
    gone: HashMap<Entity, usize>,
}

pub(super) fn write(world: &World) -> Result<String> {
    let mut writer = Writer {
        world,
        text: format!("{START}format = {FORMAT}\n"),
        ids: HashMap::default(),
        gone: HashMap::default(),
    };
    let records = writer.number_entities();
    let instances = || {
        records
            .iter()
            .filter_map(|it| if let Record::Instance(instance) = it { Some(*instance) } else { None })
    };
    writer.head()?;
    let prefabs = BTreeMap::from_iter(
        instances().filter(|it| it.prefab.len() > 1).map(|it| (&it.prefab.path, &*it.prefab)),
    );
    writer.parts_of(prefabs.into_values())?;

    let scene = instances().find(|it| it.is_scene && it.member(0).is_some_and(|root| world.contains(root)));
    let mut keys = Keys::new();
    writer.components(Singletons.into(), scene.map(|it| (it, None)), &mut keys)?;
    writer.section("\n[singletons]\n", &keys)?;

    let systems = world.systems.hooks.iter().map(|hooks| Ok((hooks.name, (hooks.save)(world)?)));
    let mut systems = systems.collect::<Result<Keys>>()?;
    systems.retain(|(_, saved)| !saved.is_nothing());
    systems.sort_by_key(|&(name, _)| name);
    writer.section("\n[systems]\n", &systems)?;
    records.iter().try_for_each(|&record| writer.record(record))?;
    Ok(writer.text + "\n[end]\n")
}

fn text(text: &str) -> Value {
    Kind::Text(text.into()).into()
}

fn list(items: Vec<Value>) -> Option<Value> {
    (!items.is_empty()).then(|| Kind::List(items).into())
}

impl<'a> Writer<'a> {
    /// An instance has a number for each part, so that its entities need not be listed.
    fn number_entities(&mut self) -> Vec<Record<'a>> {
        let (mut records, mut is_listed, mut next) =
            (Vec::new(), vec![false; self.world.instances.bound()], 0);
        for entity in self.world.entities() {
            match self.world.get::<Meta>(entity).and_then(|meta| meta.membership) {
                Some(membership) if std::mem::replace(&mut is_listed[membership.instance as usize], true) => {
                }
                Some(membership) => {
                    let instance = &self.world.instances[membership];
                    self.ids.extend(
                        instance.members.iter().zip(next..).filter_map(|(it, id)| Some(((*it)?, id))),
                    );
                    next += instance.members.len();
                    records.push(Record::Instance(instance));
                }
                None => {
                    self.ids.insert(entity, next);
                    next += 1;
                    records.push(Record::Entity(entity));
                }
            }
        }
        records
    }

    fn write(&mut self, write: impl FnOnce(&mut Writing<'_>) -> fmt::Result) -> Result<()> {
        /// TOML is read 80 deep.
        const BRACKETS: usize = 80;
        let link = &mut |entity, out: &mut dyn fmt::Write| match (self.ids.get(&entity), self.gone.len()) {
            (Some(id), _) => write!(out, "{id}"),
            (None, next) => write!(out, "gone{}", self.gone.entry(entity).or_insert(next)),
        };
        write(&mut Writing {
            out: &mut self.text,
            link,
            is_exact: true,
            precision: None,
            brackets: BRACKETS,
        })
        .map_err(|_| Error::new(format!("in a save, lists and tables nest {BRACKETS} deep at most")))?;
        match self.text.len() > MEBIBYTES << 20 {
            true => Err(Error::new(format!("the world takes more than {MEBIBYTES} MiB as text"))),
            false => Ok(()),
        }
    }

    fn section(&mut self, title: &str, keys: &[(&str, Value)]) -> Result<()> {
        self.text.push_str(if keys.is_empty() { "" } else { title });
        self.keys("", keys)
    }

    fn keys(&mut self, prefix: &str, keys: &[(&str, Value)]) -> Result<()> {
        self.write(|writing| {
            for (key, value) in keys {
                writing.out.write_str(prefix)?;
                writing.key(key)?;
                writing.out.write_str(" = ")?;
                writing.value(value)?;
                writing.out.write_str("\n")?;
            }
            Ok(())
        })
    }

    /// Paths and ids, in which an `@` means nothing.
    fn names<'n>(&mut self, key: &str, names: impl IntoIterator<Item = &'n str>) -> Result<()> {
        self.write(|writing| {
            writing.key(key)?;
            writing.out.write_str(" = ")?;
            writing.list(names, Writing::text)?;
            writing.out.write_str("\n")
        })
    }

    fn head(&mut self) -> Result<()> {
        let world = self.world;
        let for_the_living =
            world.events.waiting.iter().filter(|event| event.target.is_none_or(|it| world.contains(it)));
        let events = for_the_living.map(|event| Waiting {
            name: event.name.clone(),
            data: event.data.clone(),
            source: event.source.into(),
            other: event.other.into(),
            target: event.target.into(),
        });
        let kept =
            world.registry.iter().filter(|registered| world.kept_singletons.contains(&registered.type_id));
        let head = Head {
            time: world.clock.time,
            ticks: world.clock.ticks,
            random: world.clock.random.get_seed(),
            events: events.collect(),
            kept_singletons: kept.map(|registered| registered.name.clone()).collect(),
        };
        let head = Value::encode(&head, Form::Exact)?;
        self.keys(
            "",
            &Vec::from_iter(head.entries().into_iter().flatten().map(|(key, it)| (key.as_str(), it.clone()))),
        )
    }

    fn parts_of(&mut self, prefabs: impl ExactSizeIterator<Item = &'a Prefab>) -> Result<()> {
        self.text.push_str(if prefabs.len() > 0 { "\n[prefabs]\n" } else { "" });
        prefabs
            .into_iter()
            .try_for_each(|prefab| self.names(prefab.path.as_str(), prefab.ids.iter().map(String::as_str)))
    }

    fn record(&mut self, record: Record<'a>) -> Result<()> {
        self.text.push_str("\n[[entities]]\n");
        let instance = match record {
            Record::Entity(entity) => return self.entity(entity, None, String::new),
            Record::Instance(instance) => instance,
        };
        let (world, prefab) = (self.world, &*instance.prefab);
        self.text.push_str("prefab = ");
        self.write(|writing| writing.text(prefab.path.as_str()))?;
        self.text.push_str(if instance.is_scene { "\nscene = true\n" } else { "\n" });
        if !instance.pinned.is_empty() {
            let pins = Vec::from_iter(instance.pinned.iter().map(|(part, field)| match part {
                0 => field.path.to_string(),
                _ => format!("{}/{}", prefab.ids[*part as usize], field.path),
            }));
            self.names("pinned", pins.iter().map(String::as_str))?;
        }
        // What lay under one that is gone went with it, unless it is written below.
        let living = |part: usize| instance.member(part).filter(|&entity| world.contains(entity));
        let is_gone = |&part: &usize| {
            living(part).is_none() && prefab.parents[part].is_none_or(|it| living(it as usize).is_some())
        };
        let mut gone = (0..prefab.len()).filter(is_gone).map(|part| prefab.ids[part].as_str()).peekable();
        if gone.peek().is_some() {
            self.names("gone", gone)?;
        }
        for (part, entity) in (0..prefab.len()).filter_map(|part| Some((part, living(part)?))) {
            let prefix =
                || format!("parts.{}.", toml_writer::ToTomlKey::to_toml_key(prefab.ids[part].as_str()));
            self.entity(entity, Some((instance, part)), || if part > 0 { prefix() } else { String::new() })?;
            // A hero has to outlast an update that deletes the level in which it began.
            if instance.is_scene && living(0).is_none() {
                self.entity(entity, None, || prefix() + "alone.")?;
            }
        }
        Ok(())
    }

    fn entity(
        &mut self,
        entity: Entity,
        origin: Option<(&'a Instance, usize)>,
        prefix: impl FnOnce() -> String,
    ) -> Result<()> {
        let world = self.world;
        let mut keys = own_keys(world, entity, origin)?;
        let blame = |error: Error| Error::new(format!("{} cannot be saved: {error}", world.describe(entity)));
        self.components(entity.into(), origin.map(|(instance, part)| (instance, Some(part))), &mut keys)
            .map_err(blame)?;
        if keys.is_empty() { Ok(()) } else { self.keys(&prefix(), &keys).map_err(blame) }
    }

    /// How its components differ from those of a part, or from a scene's singletons.
    fn components(
        &self,
        holder: Holder,
        origin: Option<(&'a Instance, Option<usize>)>,
        keys: &mut Keys,
    ) -> Result<()> {
        let (world, none) = (self.world, Components::default());
        let given = origin.map_or(&none, |(instance, part)| {
            part.map_or(&instance.prefab.template.singletons, |part| {
                &instance.prefab.template.parts[part].components
            })
        });
        let ((ecs, entity), mut changed, mut added) = (world.store(holder), Vec::new(), Entries::new());
        for component in world.registered_on(holder) {
            let name = &component.name;
            let stored = given.stored(name);
            let has_pin = |(instance, part): (&Instance, Option<usize>)| {
                part.is_some_and(|part| instance.is_pinned(part, name, true))
            };
            if stored.is_some_and(|stored| stored.is_untouched(ecs, entity)) && !origin.is_some_and(has_pin) {
                continue;
            }
            let Some(live) = (component.read_exact)(ecs, entity) else { continue };
            let mut live = live.map_err(|mistake| mistake.within(name))?;
            let is_wanted = |path: &str| {
                component.unsteady.iter().any(|unsteady| unsteady == path)
                    || origin.is_some_and(|(instance, part)| {
                        part.is_some_and(|part| instance.is_pinned(part, path, true))
                    })
            };
            if let Some(((instance, _), stored)) = origin.zip(stored) {
                let linked =
                    stored.has_links.then(|| component.exact(&instance.own(&stored.value))).transpose()?;
                live.differences(
                    linked.as_ref().map_or_else(|| stored.exact(), Ok)?,
                    &mut name.clone(),
                    &is_wanted,
                    &mut changed,
                );
            } else if holder.0.is_some() && world.is_universal(component.type_id) {
                live.differences(&component.exact_default, &mut name.clone(), &is_wanted, &mut changed);
            } else {
                // The game's own defaults may change with an update, and this did not come from them.
                if let Some(fields) = live.entries_mut().filter(|_| component.is_built_in()) {
                    fields.retain(|key, field| {
                        component.exact_default.at(&[key]).is_none_or(|it| !it.is_same(field))
                    });
                }
                added.insert(name.clone(), live);
            }
        }
        let tables = [("changed", Entries::from_iter(changed)), ("added", added)].into_iter();
        keys.extend(tables.filter(|(_, it)| !it.is_empty()).map(|(key, it)| (key, Kind::Table(it).into())));
        keys.extend(
            list(
                given
                    .iter()
                    .filter(|it| !(it.component.has)(ecs, entity))
                    .map(|it| text(&it.component.name))
                    .collect(),
            )
            .map(|it| ("removed", it)),
        );
        Ok(())
    }
}

/// How its name, state, parent and children differ from what it would otherwise get.
fn own_keys(world: &World, entity: Entity, origin: Option<(&Instance, usize)>) -> Result<Keys> {
    let (mut keys, Some(meta)) = (Keys::new(), world.get::<Meta>(entity)) else { return Ok(Keys::new()) };
    let part = origin.map(|(instance, part)| &instance.prefab.template.parts[part]);
    if meta.name() != part.map_or("", |part| part.name.as_str()) {
        keys.push(("name", text(meta.name())));
    }
    if meta.own_state() != part.map(|part| part.state).unwrap_or_default() {
        keys.push(("state", Value::new(meta.own_state())?));
    }
    if meta.is_kept {
        keys.push(("kept", Kind::Flag(true).into()));
    }
    let above =
        origin.and_then(|(instance, part)| Some(instance.member(instance.prefab.parents[part]? as usize)));
    if above.map_or(meta.parent.is_some(), |above| meta.parent != above || above.is_none()) {
        keys.push(("parent", Value::new(Link::from(meta.parent))?));
    }
    if !meta.children().iter().map(|&child| world.get::<Meta>(child).map(|it| it.serial)).is_sorted() {
        keys.extend(
            list(meta.children().iter().map(|&child| Kind::Link(child).into()).collect())
                .map(|it| ("children", it)),
        );
    }
    Ok(keys)
}
