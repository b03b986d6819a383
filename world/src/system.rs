//! The hooks by which physics, scripts and a game's own systems plug into a world.

use std::any::{Any, TypeId, type_name};

use foldhash::HashMap;
use hecs::Entity;

use crate::{Error, Event, Meta, Result, Value, World};

/// The parts of a tick, in their order. Within one, systems run in the order in which they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Before the world's time moves on, and before what was spawned since the last tick starts.
    Start,
    /// Behaviours, and then scripts.
    Logic,
    /// State machines, tracks and clips.
    Animation,
    /// Bodies, and then characters.
    Physics,
    /// Contacts are delivered. Events follow when this is over.
    Contacts,
    /// Cameras follow.
    Late,
    /// Nothing moves any more, and places are noted for drawing between two ticks.
    End,
}

/// State that belongs to a whole world, with hooks that the world calls. All that the kit does beyond entities, prefabs
/// and saves is done by systems, and a game can [add](World::add_system) its own.
///
/// A hook gets the world and not `self`, since one hook may lead to another: [`World::system_mut`] gives the state.
/// An error from a hook is a [fault](World::take_faults), and the game goes on.
///
/// ```
/// # use patchlight_world::*;
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Weather { rain: f32 }
///
/// impl System for Weather {
///     const NAME: &str = "weather";
///
///     fn tick(world: &mut World, _: Phase, delta: f32) -> Result<()> {
///         world.system_mut::<Self>()?.rain += delta;
///         Ok(())
///     }
/// }
///
/// let mut world = World::new(&Files::new());
/// world.add_saved_system::<Weather>()?;
/// world.tick(0.5);
/// let save = world.to_toml()?;
/// world.tick(0.5);
/// world.restore_toml(&save)?;
/// assert_eq!(world.system::<Weather>()?.rain, 0.5);
/// # Ok::<(), Error>(())
/// ```
#[allow(unused_variables)]
pub trait System: Default + Send + 'static {
    /// What saves and errors call it.
    const NAME: &'static str;
    /// Those in which [`tick`](Self::tick) is called.
    const PHASES: &'static [Phase] = &[Phase::Logic];

    /// Called once, when it is added: the place to register components, and to [own](World::own) them.
    fn install(world: &mut World) -> Result<()> {
        Ok(())
    }

    /// Called in each tick, once for each of its phases.
    fn tick(world: &mut World, phase: Phase, delta: f32) -> Result<()> {
        Ok(())
    }

    /// Called between the rounds of a tick, to start what is new. If it says that it did anything, another call follows.
    fn settle(world: &mut World) -> bool {
        false
    }

    /// One of its entities is new, has another state, or has been despawned; or a component that the system owns or
    /// [observes](World::observe) was added, removed, or set by name. A change through a query or `get_mut` is not told.
    fn changed(world: &mut World, entity: Entity) -> Result<()> {
        Ok(())
    }

    /// One of its entities is about to lose the component of this type, or to have it replaced.
    fn removing(world: &mut World, entity: Entity, component: TypeId) {}

    /// Any entity has got another parent.
    fn reparented(world: &mut World, entity: Entity) {}

    /// One of its entities has been despawned, and still has its components.
    fn ending(world: &mut World, entity: Entity) {}

    /// Any entity is about to be freed, after every system's `ending`.
    fn freed(world: &mut World, entity: Entity) {}

    /// Called for each event, near the end of a tick.
    fn event(world: &mut World, event: &Event) -> Result<()> {
        Ok(())
    }

    /// The scene has ended, or a save is about to take its place.
    fn clear(world: &mut World) {}

    /// Some of the world's files have changed. Prefabs are read again after this.
    fn reload(world: &mut World) -> Result<()> {
        Ok(())
    }

    /// The instances have followed their prefabs.
    fn reloaded(world: &mut World) {}

    /// What a save keeps for it. An entity in there is a [`Link`](crate::Link).
    ///
    /// To keep all of its state, use [`World::add_saved_system`] in place of this hook and the next two.
    fn save(world: &World) -> Result<Value> {
        Ok(Value::default())
    }

    /// Refuses a save that `restore` would fail on, before anything has changed. The links in `saved` lead nowhere yet.
    fn check_save(world: &mut World, saved: &Value) -> Result<()> {
        Ok(())
    }

    /// Called once a save's entities are there, and before they are [`changed`](Self::changed). `saved` is nothing if the save has no
    /// part for this system.
    fn restore(world: &mut World, saved: &Value) -> Result<()> {
        Ok(())
    }
}

macro_rules! hooks {
    ($($hook:ident: $type:ty,)*) => {
        /// One system's hooks, without its type.
        #[derive(Clone, Copy)]
        pub(crate) struct Hooks {
            pub name: &'static str,
            pub phases: &'static [Phase],
            $(pub $hook: $type,)*
        }

        impl Hooks {
            fn of<S: System>() -> Self {
                Self { name: S::NAME, phases: S::PHASES, $($hook: S::$hook,)* }
            }
        }
    };
}

hooks! {
    tick: fn(&mut World, Phase, f32) -> Result<()>,
    settle: fn(&mut World) -> bool,
    changed: fn(&mut World, Entity) -> Result<()>,
    removing: fn(&mut World, Entity, TypeId),
    reparented: fn(&mut World, Entity),
    ending: fn(&mut World, Entity),
    freed: fn(&mut World, Entity),
    event: fn(&mut World, &Event) -> Result<()>,
    clear: fn(&mut World),
    reload: fn(&mut World) -> Result<()>,
    reloaded: fn(&mut World),
    save: fn(&World) -> Result<Value>,
    check_save: fn(&mut World, &Value) -> Result<()>,
    restore: fn(&mut World, &Value) -> Result<()>,
}

/// A bit for each system, by its place in the order.
pub(crate) type SystemSet = u32;

/// The systems that care about one type of component.
#[derive(Clone, Copy, Default)]
pub(crate) struct Interest {
    pub owners: SystemSet,
    /// With the owners.
    pub observers: SystemSet,
}

#[derive(Default)]
pub(crate) struct Systems {
    types: Vec<TypeId>,
    states: Vec<Box<dyn Any + Send>>,
    pub hooks: Vec<Hooks>,
    interests: HashMap<TypeId, Interest>,
}

impl Systems {
    #[inline]
    fn index<S: System>(&self) -> Option<usize> {
        self.types.iter().position(|&id| id == TypeId::of::<S>())
    }

    /// The state of a built-in system, which every world has.
    #[inline]
    pub fn get<S: System>(&self) -> &S {
        self.index::<S>().and_then(|index| self.states[index].downcast_ref()).expect("it is built in")
    }

    #[inline]
    pub fn get_mut<S: System>(&mut self) -> &mut S {
        self.index::<S>().and_then(|index| self.states[index].downcast_mut()).expect("it is built in")
    }

    #[inline]
    pub fn interest(&self, component: TypeId) -> Interest {
        self.interests.get(&component).copied().unwrap_or_default()
    }

    fn bit<S: System>(&self) -> Result<SystemSet> {
        let missing =
            || Error::new(format!("there is no system `{}`; add it with `add_system`", type_name::<S>()));
        self.index::<S>().map(|index| 1 << index).ok_or_else(missing)
    }
}

impl World {
    /// Adds a system with its default state, after all that are there. Adding one twice does nothing.
    pub fn add_system<S: System>(&mut self) -> Result<()> {
        let systems = &mut self.systems;
        if systems.index::<S>().is_some() {
            return Ok(());
        } else if systems.hooks.iter().any(|other| other.name == S::NAME) {
            return Err(Error::new(format!("there is a system named `{}` already", S::NAME)));
        } else if systems.hooks.len() == SystemSet::BITS as usize {
            return Err(Error::new(format!("a world has {} systems at most", SystemSet::BITS)));
        }
        systems.types.push(TypeId::of::<S>());
        systems.states.push(Box::new(S::default()));
        systems.hooks.push(Hooks::of::<S>());
        S::install(self)
    }

    /// A system's state.
    pub fn system<S: System>(&self) -> Result<&S> {
        self.systems.bit::<S>().map(|_| self.systems.get())
    }

    /// A system's state, to change.
    pub fn system_mut<S: System>(&mut self) -> Result<&mut S> {
        self.systems.bit::<S>().map(|_| self.systems.get_mut())
    }

    /// Makes each entity that has or gets a `T` one of a system's entities, for the rest of its life.
    pub fn own<S: System, T: hecs::Component>(&mut self) -> Result<()> {
        let bit = self.systems.bit::<S>()?;
        self.systems.interests.entry(TypeId::of::<T>()).or_default().owners |= bit;
        for meta in self.ecs.query_mut::<&mut Meta>().with::<&T>() {
            meta.systems |= bit;
        }
        self.observe::<S, T>()
    }

    /// Tells a system when the `T` of one of its own entities is [changed](System::changed).
    pub fn observe<S: System, T: hecs::Component>(&mut self) -> Result<()> {
        self.systems.interests.entry(TypeId::of::<T>()).or_default().observers |= self.systems.bit::<S>()?;
        Ok(())
    }

    /// Calls a hook of each of these systems.
    #[inline]
    pub(crate) fn each_of(&mut self, mut systems: SystemSet, mut call: impl FnMut(&mut Self, usize)) {
        while systems != 0 {
            call(self, systems.trailing_zeros() as usize);
            systems &= systems - 1;
        }
    }

    /// Calls a hook of every system.
    #[inline]
    pub(crate) fn each_system(&mut self, mut call: impl FnMut(&mut Self, Hooks) -> Result<()>) {
        for index in 0..self.systems.hooks.len() {
            if let Err(error) = call(self, self.systems.hooks[index]) {
                self.fault(error);
            }
        }
    }

    pub(crate) fn systems_of(&mut self, entity: Entity) -> SystemSet {
        self.meta_mut(entity).map_or(0, |meta| meta.systems)
    }

    /// Tells all the systems that keep something for an entity to look at it again.
    pub(crate) fn changed(&mut self, entity: Entity) {
        let systems = self.systems_of(entity);
        self.tell_changed(entity, systems);
    }

    #[inline]
    pub(crate) fn tell_changed(&mut self, entity: Entity, systems: SystemSet) {
        self.each_of(systems, |world, index| {
            let outcome = world.calling(|world| (world.systems.hooks[index].changed)(world, entity));
            world.fault_of(entity, outcome);
        });
    }

    /// Puts an entity among those of a component's owners, and gives the systems to tell.
    #[inline]
    pub(crate) fn enrol(&mut self, entity: Entity, component: TypeId) -> SystemSet {
        let Interest { owners, observers } = self.systems.interest(component);
        let meta = if observers == 0 { None } else { self.meta_mut(entity) };
        meta.map_or(0, |meta| {
            meta.systems |= owners;
            meta.systems & observers
        })
    }
}
