//! Components that act.

use std::any::TypeId;
use std::marker::PhantomData;

use hecs::Entity;

#[cfg(feature = "physics")]
use crate::Contact;
use crate::{Component, Event, Meta, Phase, Result, System, World};

/// A component with callbacks, once it is [registered](World::register_behavior).
///
/// While one runs, the behaviour is out of the world: a query finds its default, and its fields are refused. To save,
/// load or change the scene, use [`World::defer`]. An error is a [fault](World::take_faults), and the game goes on.
///
/// ```
/// # use patchlight_world::*;
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Spin { speed: f32 }
///
/// impl Behavior for Spin {
///     fn tick(&mut self, world: &mut World, me: Entity, delta: f32) -> Result<()> {
///         if let Some(at) = world.get_mut::<Transform>(me) {
///             at.rotation += self.speed * delta;
///         }
///         Ok(())
///     }
/// }
///
/// let mut world = World::new(&Files::new());
/// world.register_behavior::<Spin>("spin")?;
/// let wheel = world.spawn((Spin { speed: 2.0 },));
/// world.tick(0.25);
/// assert_eq!(world.field::<f32>(wheel, "transform.rotation")?, 0.5);
/// # Ok::<(), Error>(())
/// ```
#[allow(unused_variables)]
pub trait Behavior: Component {
    /// Called first, also for an entity that [comes from a save](crate::Meta::is_from_save).
    fn attach(&mut self, world: &mut World, me: Entity) -> Result<()> {
        Ok(())
    }

    /// Called after `attach` if the entity is active, and whenever it becomes so.
    fn enable(&mut self, world: &mut World, me: Entity) -> Result<()> {
        Ok(())
    }

    /// Called in each tick while the entity is active, for the oldest entity first.
    fn tick(&mut self, world: &mut World, me: Entity, delta: f32) -> Result<()> {
        Ok(())
    }

    /// Called for each contact of the entity's body, which is [`Contact::entity`].
    #[cfg(feature = "physics")]
    fn contact(&mut self, world: &mut World, me: Entity, contact: &Contact) -> Result<()> {
        Ok(())
    }

    /// Called for each event that is for all, or for this entity.
    fn event(&mut self, world: &mut World, me: Entity, event: &Event) -> Result<()> {
        let deaf = &mut world.systems.get_mut::<Behaviours>().deaf;
        if !deaf.contains(&TypeId::of::<Self>()) {
            deaf.push(TypeId::of::<Self>());
        }
        Ok(())
    }

    /// Called when the entity stops being active, and before `detach` if it still is.
    fn disable(&mut self, world: &mut World, me: Entity) -> Result<()> {
        Ok(())
    }

    /// Called last, when the behaviour is removed or the entity is despawned. Its other components are still there.
    ///
    /// [`World::is_clearing`] tells a death from the end of a scene.
    fn detach(&mut self, world: &mut World, me: Entity) -> Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Behaviours {
    types: Vec<Hooks>,
    /// The types that have been seen to leave `event` as it is, and are spared the rest.
    deaf: Vec<TypeId>,
    /// Those whose state may have changed.
    shifted: Vec<Entity>,
}

#[derive(Clone, Copy)]
enum Call<'a> {
    Tick(f32),
    #[cfg(feature = "physics")]
    Contact(&'a Contact),
    Event(&'a Event),
}

#[derive(Clone, Copy)]
struct Hooks {
    type_id: TypeId,
    #[cfg_attr(not(feature = "physics"), expect(dead_code))]
    is_on: fn(&World, Entity) -> bool,
    #[cfg_attr(not(feature = "lua"), expect(dead_code))]
    count: fn(&World) -> usize,
    attach_new: fn(&mut World) -> bool,
    follow_state: fn(&mut World, Entity),
    call: fn(&mut World, Option<Entity>, Call<'_>),
    detach: fn(&mut World, Entity),
}

struct Attached<T> {
    is_enabled: bool,
    of: PhantomData<fn() -> T>,
}

impl World {
    /// [Registers](Self::register) a component, and has its callbacks called.
    pub fn register_behavior<T: Behavior>(&mut self, name: &str) -> Result<()> {
        self.register::<T>(name)?;
        let (type_id, types) = (TypeId::of::<T>(), &mut self.systems.get_mut::<Behaviours>().types);
        if types.iter().all(|hooks| hooks.type_id != type_id) {
            types.push(Hooks {
                type_id,
                is_on: |world, entity| world.ecs.satisfies::<&T>(entity),
                count: |world| world.ecs.query::<&Attached<T>>().iter().len(),
                attach_new: attach_new::<T>,
                follow_state: follow_state::<T>,
                call: call::<T>,
                detach: detach::<T>,
            });
        }
        self.own::<Behaviours, T>()
    }
}

impl System for Behaviours {
    const NAME: &str = "behaviours";

    #[cfg(feature = "physics")]
    fn install(world: &mut World) -> Result<()> {
        super::physics::listen(
            world,
            super::physics::Listener {
                is_there: |world| !world.systems.get::<Self>().types.is_empty(),
                wants: |world, entity| {
                    world.systems.get::<Self>().types.iter().any(|hooks| (hooks.is_on)(world, entity))
                },
                hear: |world, contact| call_all(world, Some(contact.entity), Call::Contact(contact)),
            },
        );
        Ok(())
    }

    fn tick(world: &mut World, _: Phase, delta: f32) -> Result<()> {
        call_all(world, None, Call::Tick(delta));
        Ok(())
    }

    fn settle(world: &mut World) -> bool {
        let shifted = std::mem::take(&mut world.systems.get_mut::<Self>().shifted);
        let mut was_busy = !shifted.is_empty();
        each_type(world, |world, hooks| {
            shifted.iter().for_each(|&entity| (hooks.follow_state)(world, entity));
            was_busy |= (hooks.attach_new)(world);
        });
        was_busy
    }

    fn changed(world: &mut World, entity: Entity) -> Result<()> {
        let shifted = &mut world.systems.get_mut::<Self>().shifted;
        if shifted.last() != Some(&entity) {
            shifted.push(entity);
        }
        Ok(())
    }

    fn removing(world: &mut World, entity: Entity, component: TypeId) {
        each_type(world, |world, hooks| {
            if hooks.type_id == component {
                (hooks.detach)(world, entity);
            }
        });
    }

    fn ending(world: &mut World, entity: Entity) {
        each_type(world, |world, hooks| (hooks.detach)(world, entity));
    }

    fn event(world: &mut World, event: &Event) -> Result<()> {
        call_all(world, event.target, Call::Event(event));
        Ok(())
    }
}

fn each_type(world: &mut World, mut act: impl FnMut(&mut World, Hooks)) {
    for index in 0..world.systems.get::<Behaviours>().types.len() {
        act(world, world.systems.get::<Behaviours>().types[index]);
    }
}

/// Those of one entity, or of all.
fn call_all(world: &mut World, only: Option<Entity>, call: Call<'_>) {
    each_type(world, |world, hooks| (hooks.call)(world, only, call));
}

/// How many hear an event that is for all.
#[cfg(feature = "lua")]
pub(super) fn listening(world: &World) -> usize {
    let Behaviours { types, deaf, .. } = world.systems.get();
    types.iter().filter(|it| !deaf.contains(&it.type_id)).map(|hooks| (hooks.count)(world)).sum()
}

fn attach_new<T: Behavior>(world: &mut World) -> bool {
    let new = world.oldest_first::<hecs::Without<&T, &Attached<T>>>(|meta| !meta.is_doomed);
    for &entity in &new {
        if world.contains(entity) && world.ecs.satisfies::<&T>(entity) {
            world.ecs.insert_one(entity, Attached::<T> { is_enabled: false, of: PhantomData }).ok();
            run(world, entity, T::attach);
            follow_state::<T>(world, entity);
        }
    }
    !new.is_empty()
}

fn follow_state<T: Behavior>(world: &mut World, entity: Entity) {
    let is_active = world.is_active(entity);
    if let Some(attached) = world.get_mut::<Attached<T>>(entity).filter(|it| it.is_enabled != is_active) {
        attached.is_enabled = is_active;
        run(world, entity, if is_active { T::enable } else { T::disable });
    }
}

fn call<T: Behavior>(world: &mut World, only: Option<Entity>, call: Call<'_>) {
    if matches!(call, Call::Event(_)) && world.systems.get::<Behaviours>().deaf.contains(&TypeId::of::<T>()) {
        return;
    }
    let all = only.is_none().then(|| world.oldest_first::<&Attached<T>>(Meta::is_active));
    for entity in all.into_iter().flatten().chain(only) {
        let own = world.ecs.query_one_mut::<(&Attached<T>, &Meta)>(entity);
        if own.is_ok_and(|(attached, meta)| attached.is_enabled && meta.is_active()) {
            run(world, entity, |it: &mut T, world, me| match call {
                Call::Tick(delta) => it.tick(world, me, delta),
                #[cfg(feature = "physics")]
                Call::Contact(contact) => it.contact(world, me, contact),
                Call::Event(event) => it.event(world, me, event),
            });
        }
    }
}

fn detach<T: Behavior>(world: &mut World, entity: Entity) {
    let Ok(attached) = world.ecs.remove_one::<Attached<T>>(entity) else { return };
    // One that removes itself is ended by `run`, which has it.
    if !world.entities.lent.contains(&(entity, TypeId::of::<T>()))
        && let Some(mut behaviour) = world.get_mut::<T>(entity).map(std::mem::take)
    {
        end(&mut behaviour, world, entity, attached.is_enabled);
    }
}

fn end<T: Behavior>(behaviour: &mut T, world: &mut World, entity: Entity, is_enabled: bool) {
    let disabled = if is_enabled { behaviour.disable(world, entity) } else { Ok(()) };
    let detached = behaviour.detach(world, entity);
    world.fault_of(entity, disabled.and(detached));
}

fn run<T: Behavior>(
    world: &mut World,
    entity: Entity,
    hook: impl FnOnce(&mut T, &mut World, Entity) -> Result<()>,
) {
    let Ok((place, attached)) = world.ecs.query_one_mut::<(&mut T, &Attached<T>)>(entity) else { return };
    let (mut behaviour, is_enabled) = (std::mem::take(place), attached.is_enabled);
    world.entities.lent.push((entity, TypeId::of::<T>()));
    let outcome = hook(&mut behaviour, world, entity);
    world.entities.lent.pop();
    world.fault_of(entity, outcome);
    match world.ecs.query_one_mut::<(&mut T, &Attached<T>)>(entity) {
        Ok((place, _)) => *place = behaviour,
        Err(_) => end(&mut behaviour, world, entity, is_enabled),
    }
}
