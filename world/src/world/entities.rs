//! Making and ending entities, and reaching their components by type.

use std::any::TypeId;

use hecs::{DynamicBundle, Entity, EntityBuilder, Query, QueryBorrow, QueryMut, Ref};

use super::names::Names;
use super::{Meta, World};
use crate::{Error, Result};

type AddDefault = fn(&mut EntityBuilder);

#[derive(Default)]
pub(crate) struct Entities {
    /// Gathers the components of the next entity. It is kept for its memory.
    pub builder: EntityBuilder,
    /// The components that every entity has, each with a function that adds its default unless it is there.
    pub universal: Vec<(TypeId, AddDefault)>,
    /// Called for a kept entity whose parent ends with the scene, so that it can stay where it is.
    pub before_orphaned: Vec<fn(&mut World, Entity)>,
    pub(super) names: Names,
    spawned: u64,
    doomed: Vec<Entity>,
    /// How many callbacks are running inside each other. While any is, entities are only doomed.
    pub depth: u32,
    /// The components that are out of the world, while a callback has them as `self`.
    pub lent: Vec<(Entity, TypeId)>,
    pub(super) is_clearing: bool,
    /// Whether the file of the next scene is being read, which comes before the old one ends.
    pub is_reading_scene: bool,
}

impl World {
    /// Makes an entity from a tuple of components of any type. It gets a transform if it has none.
    ///
    /// Its body is there at once. Its behaviours and its script start at the next [`settle`](Self::settle).
    pub fn spawn(&mut self, components: impl DynamicBundle) -> Entity {
        let types = self.entities.builder.add_bundle(components).component_types();
        let systems = types.fold(0, |systems, id| systems | self.systems.interest(id).owners);
        let entity = self.spawn_built(Meta { systems, ..Meta::default() });
        self.tell_changed(entity, systems);
        entity
    }

    /// Makes an entity of what the builder has. The caller says when it has [changed](Self::changed).
    pub(crate) fn spawn_built(&mut self, mut meta: Meta) -> Entity {
        let Entities { builder, universal, names, spawned, .. } = &mut self.entities;
        for (_, add) in universal {
            add(builder);
        }
        *spawned += 1;
        meta.serial = *spawned;
        meta.state = meta.own_state;
        let (parent, place) = (meta.parent.take(), names.place_for(&meta.name));
        let entity = self.ecs.spawn(builder.add(meta).build());
        if let Some(bearers) = place {
            bearers.add(*spawned, entity);
        }
        if parent.is_some() {
            self.move_under(entity, parent);
            self.inherit_state(entity);
        }
        entity
    }

    /// Gives every entity from now on this component, which cannot be removed.
    pub(crate) fn give_to_all<T: hecs::Component + Default>(&mut self) {
        self.entities.universal.push((TypeId::of::<T>(), |builder| {
            if !builder.has::<T>() {
                builder.add(T::default());
            }
        }));
    }

    pub(crate) fn is_universal(&self, component: TypeId) -> bool {
        component == TypeId::of::<Meta>() || self.entities.universal.iter().any(|(id, _)| *id == component)
    }

    /// Adds a component, or replaces the one of its type. A behaviour that is replaced is detached.
    pub fn insert<T: hecs::Component>(&mut self, entity: Entity, component: T) -> Result<()> {
        self.announce_removal(entity, TypeId::of::<T>());
        self.ecs.insert_one(entity, component).map_err(|_| gone(entity))?;
        let systems = self.enrol(entity, TypeId::of::<T>());
        self.tell_changed(entity, systems);
        self.reap();
        Ok(())
    }

    /// Takes a component away, and says whether it was there. A transform and a [`Meta`] stay.
    pub fn remove<T: hecs::Component>(&mut self, entity: Entity) -> bool {
        self.remove_with(entity, TypeId::of::<T>(), |ecs, entity| ecs.remove_one::<T>(entity).is_ok())
    }

    pub(crate) fn remove_with(
        &mut self,
        entity: Entity,
        id: TypeId,
        remove: fn(&mut hecs::World, Entity) -> bool,
    ) -> bool {
        if self.is_universal(id) {
            return false;
        }
        self.announce_removal(entity, id);
        let was_there = remove(&mut self.ecs, entity);
        let systems = self.systems_of(entity) & self.systems.interest(id).observers;
        self.tell_changed(entity, systems);
        self.reap();
        was_there
    }

    fn announce_removal(&mut self, entity: Entity, id: TypeId) {
        let systems = self.systems_of(entity) & self.systems.interest(id).observers;
        self.calling(|world| {
            world.each_of(systems, |world, index| (world.systems.hooks[index].removing)(world, entity, id));
        });
    }

    /// Ends an entity and all that is under it, and says whether it was there.
    ///
    /// Inside a callback, it is no longer [contained](Self::contains) or called, and its components last until the
    /// next [`settle`](Self::settle).
    pub fn despawn(&mut self, entity: Entity) -> bool {
        if self.meta_mut(entity).is_none_or(|meta| meta.is_doomed) {
            return false;
        }
        for member in self.family(entity) {
            if let Some(meta) = self.meta_mut(member).filter(|meta| !meta.is_doomed) {
                meta.is_doomed = true;
                let systems = meta.systems;
                self.entities.doomed.push(member);
                self.tell_changed(member, systems);
            }
        }
        self.reap();
        true
    }

    /// Frees the doomed, unless a callback may still be using them.
    pub(crate) fn reap(&mut self) {
        while self.entities.depth == 0 && !self.entities.doomed.is_empty() {
            // Those that the hooks doom in turn wait for the next round.
            let count = self.entities.doomed.len();
            self.entities.depth += 1;
            for index in 0..count {
                let entity = self.entities.doomed[index];
                let systems = self.systems_of(entity);
                self.each_of(systems, |world, index| (world.systems.hooks[index].ending)(world, entity));
            }
            for index in (0..count).rev() {
                self.free(self.entities.doomed[index]);
            }
            self.entities.depth -= 1;
            self.entities.doomed.drain(..count);
        }
    }

    fn free(&mut self, entity: Entity) {
        for index in 0..self.systems.hooks.len() {
            (self.systems.hooks[index].freed)(self, entity);
        }
        let Ok(meta) = self.ecs.query_one_mut::<&Meta>(entity) else { return };
        self.entities.names.remove(meta.name(), meta.serial);
        if let Some(membership) = meta.membership {
            self.instances.leave(membership);
        }
        if let (Some(parent), slot) = (meta.parent, meta.slot) {
            self.take_child(parent, slot);
        }
        self.ecs.despawn(entity).ok();
    }

    /// Runs code of the game's.
    #[inline]
    pub(crate) fn calling<T>(&mut self, call: impl FnOnce(&mut Self) -> T) -> T {
        self.entities.depth += 1;
        let outcome = call(self);
        self.entities.depth -= 1;
        outcome
    }

    /// Whether the entity has not been despawned.
    pub fn contains(&self, entity: Entity) -> bool {
        self.get::<Meta>(entity).is_some_and(|meta| !meta.is_doomed)
    }

    /// How many entities there are.
    pub fn len(&self) -> usize {
        self.ecs.len() as usize - self.entities.doomed.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All entities, oldest first.
    pub fn entities(&self) -> Vec<Entity> {
        self.oldest_first::<()>(|meta| !meta.is_doomed)
    }

    /// Those that match a query and a test, such as [`Meta::is_active`], oldest first.
    ///
    /// No change of components and no save can alter this order, as they do that of a query.
    pub fn oldest_first<Q: Query>(&self, wanted: impl Fn(&Meta) -> bool) -> Vec<Entity> {
        let mut query = self.ecs.query::<(Entity, &Meta)>().with::<Q>();
        let mut found = Vec::from_iter(
            query.iter().filter(|(_, meta)| wanted(meta)).map(|(entity, meta)| (meta.serial, entity)),
        );
        found.sort_unstable_by_key(|found| found.0);
        found.into_iter().map(|found| found.1).collect()
    }

    /// An entity's component.
    pub fn get<T: hecs::Component>(&self, entity: Entity) -> Option<Ref<'_, T>> {
        self.ecs.get::<&T>(entity).ok()
    }

    /// An entity's component, to change. Physics sees such a change in the next tick.
    #[inline]
    pub fn get_mut<T: hecs::Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.ecs.query_one_mut::<&mut T>(entity).ok()
    }

    /// A hecs query. Ask for [`Entity`] to know whose components they are, and for [`Meta`] to skip the paused.
    ///
    /// # Panics
    ///
    /// As in hecs, borrows are checked as it runs. While it changes a component, any other use of that component panics:
    /// by [`get`](Self::get), or for a transform by [`global`](Self::global). [`query_mut`](Self::query_mut) rules that out.
    pub fn query<Q: Query>(&self) -> QueryBorrow<'_, Q> {
        self.ecs.query()
    }

    /// A hecs query that can be iterated as it is, and needs no checks at run time.
    pub fn query_mut<Q: Query>(&mut self) -> QueryMut<'_, Q> {
        self.ecs.query_mut()
    }

    /// The one value of a type that belongs to no entity.
    pub fn singleton<T: hecs::Component>(&self) -> Option<Ref<'_, T>> {
        self.singletons.0.get::<&T>(self.singletons.1).ok()
    }

    /// The singleton, to change. It starts as its default.
    pub fn singleton_mut<T: hecs::Component + Default>(&mut self) -> &mut T {
        let (ecs, holder) = &mut self.singletons;
        if !ecs.satisfies::<&T>(*holder) {
            ecs.insert_one(*holder, T::default()).ok();
        }
        ecs.query_one_mut::<&mut T>(*holder).expect("the holder lives, and has just been given one")
    }
}

pub(crate) fn gone(entity: Entity) -> Error {
    Error::new(format!("entity {entity:?} has been despawned"))
}
