//! Making and ending entities, and reaching their components by type.

use std::any::TypeId;

use hecs::{DynamicBundle, Entity, EntityBuilder, Query, QueryBorrow, QueryMut, Ref};

use super::tick::Trail;
use super::{Meta, World};
use crate::{Error, Result, Transform};

impl World {
    /// Makes an entity from a tuple of components of any type. It gets a [`Transform`] if it has none.
    ///
    /// Its body is there at once. Its behaviours and its script start at the next [`settle`](Self::settle).
    pub fn spawn(&mut self, components: impl DynamicBundle) -> Entity {
        self.spawned += 1;
        let mut builder = EntityBuilder::new();
        builder
            .add(Transform::IDENTITY)
            .add_bundle(components)
            .add(Meta::new(self.spawned))
            .add(Trail::default());
        let entity = self.ecs.spawn(builder.build());
        self.changed(entity);
        entity
    }

    /// Adds a component, or replaces the one of its type. A behaviour that is replaced is detached.
    pub fn insert<T: hecs::Component>(&mut self, entity: Entity, component: T) -> Result<()> {
        self.calling(|world| world.detach_behaviours(entity, Some(TypeId::of::<T>())));
        self.ecs.insert_one(entity, component).map_err(|_| gone(entity))?;
        self.changed(entity);
        self.reap();
        Ok(())
    }

    /// Takes a component away, and says whether it was there. A [`Transform`] and a [`Meta`] stay.
    pub fn remove<T: hecs::Component>(&mut self, entity: Entity) -> bool {
        self.remove_with(entity, TypeId::of::<T>(), |ecs, entity| ecs.remove_one::<T>(entity).is_ok())
    }

    pub(crate) fn remove_with(
        &mut self,
        entity: Entity,
        id: TypeId,
        remove: fn(&mut hecs::World, Entity) -> bool,
    ) -> bool {
        if id == TypeId::of::<Transform>() || id == TypeId::of::<Meta>() {
            return false;
        }
        let was_there = self.calling(|world| {
            world.detach_behaviours(entity, Some(id));
            remove(&mut world.ecs, entity)
        });
        self.changed(entity);
        self.reap();
        was_there
    }

    /// Tells the parts of the kit that keep something for an entity to look at it again.
    pub(crate) fn changed(&mut self, entity: Entity) {
        self.sync_body(entity);
        self.sync_ground(entity);
        self.animate_sprite(entity, 0.0);
        self.touch_script(entity);
    }

    /// Ends an entity and all that is under it, and says whether it was there.
    ///
    /// Inside a callback, it is no longer [contained](Self::contains) or called, and its components last until the
    /// next [`settle`](Self::settle).
    pub fn despawn(&mut self, entity: Entity) -> bool {
        if !self.contains(entity) {
            return false;
        }
        for member in self.family(entity) {
            if let Some(meta) = self.meta_mut(member).filter(|meta| !meta.is_doomed) {
                meta.is_doomed = true;
                self.doomed.push(member);
                self.drop_body(member);
                self.sync_ground(member);
            }
        }
        self.reap();
        true
    }

    /// Frees the doomed, unless a callback may still be using them.
    pub(super) fn reap(&mut self) {
        while self.depth == 0 && !self.doomed.is_empty() {
            let doomed = std::mem::take(&mut self.doomed);
            self.calling(|world| {
                for &entity in &doomed {
                    world.detach_behaviours(entity, None);
                    world.end_script(entity);
                }
            });
            for entity in doomed.into_iter().rev() {
                self.unlist(entity);
                self.release_scope(entity);
                self.ecs.despawn(entity).ok();
            }
        }
    }

    /// Runs code of the game's.
    pub(crate) fn calling<T>(&mut self, call: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let outcome = call(self);
        self.depth -= 1;
        outcome
    }

    /// Whether the entity has not been despawned.
    pub fn contains(&self, entity: Entity) -> bool {
        self.get::<Meta>(entity).is_some_and(|meta| !meta.is_doomed)
    }

    /// How many entities there are.
    pub fn len(&self) -> usize {
        self.ecs.len() as usize - self.doomed.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All entities, oldest first.
    pub fn entities(&self) -> Vec<Entity> {
        self.oldest_first::<()>(|meta| !meta.is_doomed)
    }

    /// An order that no change of components, and no save, can alter.
    pub(crate) fn oldest_first<Q: Query>(&self, wanted: impl Fn(&Meta) -> bool) -> Vec<Entity> {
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
