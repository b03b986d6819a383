//! Components that act.

use std::any::TypeId;
use std::marker::PhantomData;

use hecs::Entity;

use crate::{Component, Contact, Event, Meta, Result, World};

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
///         world.get_mut::<Transform>(me).into_iter().for_each(|at| at.rotation += self.speed * delta);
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
    fn contact(&mut self, world: &mut World, me: Entity, contact: &Contact) -> Result<()> {
        Ok(())
    }

    /// Called for each event that is for all, or for this entity.
    fn event(&mut self, world: &mut World, me: Entity, event: &Event) -> Result<()> {
        if !world.behaviours.deaf.contains(&TypeId::of::<Self>()) {
            world.behaviours.deaf.push(TypeId::of::<Self>());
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
    /// Those that are out of the world now.
    pub running: Vec<(Entity, TypeId)>,
    /// The types that have been seen to leave `event` as it is, and are spared the rest.
    deaf: Vec<TypeId>,
    /// Those whose state has changed.
    pub shifted: Vec<Entity>,
}

#[derive(Clone, Copy)]
pub(crate) enum Call<'a> {
    Tick(f32),
    Contact(&'a Contact),
    Event(&'a Event),
}

#[derive(Clone, Copy)]
struct Hooks {
    type_id: TypeId,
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
        let type_id = TypeId::of::<T>();
        if self.behaviours.types.iter().all(|hooks| hooks.type_id != type_id) {
            let (attach_new, follow_state) = (attach_new::<T>, follow_state::<T>);
            self.behaviours.types.push(Hooks {
                type_id,
                is_on: |world, entity| world.ecs.satisfies::<&T>(entity),
                count: |world| world.ecs.query::<&Attached<T>>().iter().len(),
                attach_new,
                follow_state,
                call: call::<T>,
                detach: detach::<T>,
            });
        }
        Ok(())
    }

    fn each_type(&mut self, mut act: impl FnMut(&mut Self, Hooks)) {
        (0..self.behaviours.types.len()).for_each(|index| act(self, self.behaviours.types[index]));
    }

    pub(crate) fn has_behaviours(&self) -> bool {
        !self.behaviours.types.is_empty()
    }

    pub(crate) fn has_behaviour(&self, entity: Entity) -> bool {
        self.behaviours.types.iter().any(|hooks| (hooks.is_on)(self, entity))
    }

    /// How many hear an event that is for all.
    #[cfg(feature = "lua")]
    pub(crate) fn listening_behaviours(&self) -> usize {
        let listening = self.behaviours.types.iter().filter(|it| !self.behaviours.deaf.contains(&it.type_id));
        listening.map(|hooks| (hooks.count)(self)).sum()
    }

    /// Says whether there was anything to do.
    pub(crate) fn settle_behaviours(&mut self) -> bool {
        let shifted = std::mem::take(&mut self.behaviours.shifted);
        let mut was_busy = !shifted.is_empty();
        self.each_type(|world, hooks| {
            shifted.iter().for_each(|&entity| (hooks.follow_state)(world, entity));
            was_busy |= (hooks.attach_new)(world);
        });
        was_busy
    }

    pub(crate) fn tick_behaviours(&mut self, delta: f32) {
        self.call_behaviours(None, Call::Tick(delta));
    }

    /// Those of one entity, or of all.
    pub(crate) fn call_behaviours(&mut self, only: Option<Entity>, call: Call<'_>) {
        self.each_type(|world, hooks| (hooks.call)(world, only, call));
    }

    /// That of one type, or all.
    pub(crate) fn detach_behaviours(&mut self, entity: Entity, only: Option<TypeId>) {
        self.each_type(|world, hooks| {
            if only.is_none_or(|only| only == hooks.type_id) {
                (hooks.detach)(world, entity);
            }
        });
    }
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
    if matches!(call, Call::Event(_)) && world.behaviours.deaf.contains(&TypeId::of::<T>()) {
        return;
    }
    let all = only.is_none().then(|| world.oldest_first::<&Attached<T>>(Meta::is_active));
    for entity in all.into_iter().flatten().chain(only) {
        if world.get::<Attached<T>>(entity).is_some_and(|it| it.is_enabled) && world.is_active(entity) {
            run(world, entity, |it: &mut T, world, me| match call {
                Call::Tick(delta) => it.tick(world, me, delta),
                Call::Contact(contact) => it.contact(world, me, contact),
                Call::Event(event) => it.event(world, me, event),
            });
        }
    }
}

fn detach<T: Behavior>(world: &mut World, entity: Entity) {
    let Ok(attached) = world.ecs.remove_one::<Attached<T>>(entity) else { return };
    // One that removes itself is ended by `run`, which has it.
    if !world.behaviours.running.contains(&(entity, TypeId::of::<T>()))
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
    world.behaviours.running.push((entity, TypeId::of::<T>()));
    let outcome = hook(&mut behaviour, world, entity);
    world.behaviours.running.pop();
    world.fault_of(entity, outcome);
    match world.ecs.query_one_mut::<(&mut T, &Attached<T>)>(entity) {
        Ok((place, _)) => *place = behaviour,
        Err(_) => end(&mut behaviour, world, entity, is_enabled),
    }
}
