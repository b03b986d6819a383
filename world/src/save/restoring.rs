//! From a plan to a world.

use std::sync::Arc;

use hecs::Entity;

use super::plan::{Id, NewEntity, Plan, Step, Steps};
use super::{Head, Waiting};
use crate::prefab::Membership;
use crate::{Event, Holder, Meta, Result, Singletons, Value, World};

/// The entity for each of a plan's ids.
struct Entities(Vec<Option<Entity>>);

impl Entities {
    /// One that was gone at the save, or that the game has lost, is made and despawned, so that it differs from all others.
    fn get(&mut self, world: &mut World, id: Id) -> Entity {
        let Some(slot) = self.0.get_mut(id as usize) else { return Entity::DANGLING };
        *slot.get_or_insert_with(|| {
            let entity = world.ecs.spawn(());
            world.ecs.despawn(entity).ok();
            entity
        })
    }

    fn relink(&mut self, world: &mut World, mut value: Value) -> Value {
        value.relink(|link| Some(self.get(world, link.id())));
        value
    }
}

pub(super) fn restore(world: &mut World, mut plan: Plan) -> Result<()> {
    world.without_deferring(|world| world.end_scene(false));
    let mut entities = Entities(vec![None; plan.ids.count]);
    let instances =
        Vec::from_iter(plan.instances.iter().map(|it| world.instances.add(Arc::clone(&it.prefab))));
    let spawned = plan.entities.iter().map(|new| {
        let entity = spawn(world, &plan, &instances, new)?;
        entities.0[new.id as usize] = Some(entity);
        Ok(entity)
    });
    let spawned = spawned.collect::<Result<Vec<_>>>()?;
    for (new, &instance) in plan.instances.iter_mut().zip(&instances) {
        let members = new.members.iter().map(|&id| Some(entities.get(world, id))).collect();
        let own = &mut world.instances[instance];
        own.members = members;
        own.pinned = std::mem::take(&mut new.pinned);
        own.pinned.sort_by_key(|pin| pin.0);
        own.is_scene = new.is_scene;
    }
    arrange(world, &plan, &spawned, &mut entities);
    for (new, &entity) in plan.entities.iter_mut().zip(&spawned) {
        if let Some((instance, part)) = new.member.filter(|_| !new.is_whole)
            && !plan.instances[instance].prefab.targets.is_empty()
        {
            world
                .link_member(Membership { part, ..instances[instance] }, &plan.instances[instance].prefab)?;
        }
        apply(world, entity.into(), std::mem::take(&mut new.steps), &mut entities)?;
    }
    instances.into_iter().for_each(|instance| world.instances.leave(instance));
    apply(world, Singletons.into(), plan.singletons, &mut entities)?;
    let head = entities.relink(world, plan.head).to()?;
    restore_head(world, head)?;
    world.each_system(|world, hooks| {
        let saved = entities.relink(world, plan.systems.remove(hooks.name).unwrap_or_default());
        world.calling(|world| (hooks.restore)(world, &saved))
    });
    spawned.into_iter().for_each(|entity| world.changed(entity));
    plan.losses.into_iter().for_each(|loss| world.warn(loss));
    Ok(())
}

fn spawn(world: &mut World, plan: &Plan, instances: &[Membership], new: &NewEntity) -> Result<Entity> {
    let membership = new.member.map(|(instance, part)| Membership { part, ..instances[instance] });
    let entity = match new.member.zip(membership).filter(|_| !new.is_whole) {
        Some(((instance, _), membership)) => {
            world.spawn_member(membership, &plan.instances[instance].prefab, None)?.0
        }
        None => {
            let entity = world.spawn_built(Meta::default());
            if let Some(membership) = membership {
                world.instances.join(membership, entity);
            }
            entity
        }
    };
    if let Some(meta) = world.meta_mut(entity) {
        meta.is_from_save = !new.is_new;
        meta.membership = membership;
    }
    if let Some(own) = &new.own {
        own.name.as_ref().map_or(Ok(()), |name| world.set_name(entity, name))?;
        world.set_kept(entity, own.is_kept)?;
        if let Some((state, meta)) = own.state.zip(world.meta_mut(entity)) {
            meta.own_state = state;
        }
        world.inherit_state(entity);
    }
    Ok(entity)
}

/// Puts each under its parent.
fn arrange(world: &mut World, plan: &Plan, spawned: &[Entity], entities: &mut Entities) {
    for &index in &plan.parents_first {
        let parent = plan.entities[index].parent.map(|parent| entities.get(world, parent));
        world.move_under(spawned[index], parent);
        world.inherit_state(spawned[index]);
    }
    for (new, &parent) in plan.entities.iter().zip(spawned) {
        for &child in new.own.iter().flat_map(|own| &own.children) {
            let child = entities.get(world, child);
            if world.parent(child) == Some(parent) {
                world.move_under(child, Some(parent));
            }
        }
    }
}

fn apply(world: &mut World, holder: Holder, steps: Steps, entities: &mut Entities) -> Result<()> {
    for step in steps {
        match step {
            Step::Set(field, value) => {
                let value = entities.relink(world, value);
                world.write_field_quietly(holder, &field, &value)?;
            }
            Step::Put(component, value) => {
                let value = entities.relink(world, value);
                world.write(holder, &component, &value)?;
            }
            Step::Remove(component) => {
                let (ecs, entity) = world.store_mut(holder);
                (component.remove)(ecs, entity);
            }
        }
    }
    Ok(())
}

fn restore_head(world: &mut World, head: Head) -> Result<()> {
    world.clock.time = head.time;
    world.clock.ticks = head.ticks;
    world.set_seed(head.random);
    let kept = head.kept_singletons.iter().filter_map(|name| world.registry.find(name));
    world.kept_singletons = kept.map(|registered| registered.type_id).collect();
    for Waiting { name, data, source, other, target } in head.events {
        let posted =
            world.post(Event { name, data, source: source.get(), other: other.get(), target: target.get() });
        posted.unwrap_or_else(|error| world.fault(error));
    }
    Ok(())
}
