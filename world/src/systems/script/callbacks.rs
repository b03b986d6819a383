//! Ticks and events, on their way to the scripts.

use hecs::Entity;
use mlua::{RegistryKey, Value as LuaValue};

use super::coroutine::{Argument, Slot};
use super::errors::plain;
use super::lifetime::Running;
use super::meter::AccountId;
use super::module::Module;
use super::tasks::{self, Call, Owner, Role};
use super::vm::Vm;
use super::{Scripts, lifetime};
use crate::{Event, Result, World};

/// One of a script's callbacks, ready to be called for an entity.
#[derive(Clone, Copy)]
pub(super) struct Callback {
    owner: Owner,
    function: Slot,
    scope: Slot,
}

impl Callback {
    /// It is nothing if the script has stopped, or has no such callback.
    #[inline]
    pub fn find(
        world: &World,
        entity: Entity,
        role: Role,
        pick: impl FnOnce(&Module) -> &Option<RegistryKey>,
    ) -> Option<Self> {
        Self::of(Scripts::of(world).running.get(&entity)?, entity, role, pick)
    }

    pub fn of(
        running: &Running,
        entity: Entity,
        role: Role,
        pick: impl FnOnce(&Module) -> &Option<RegistryKey>,
    ) -> Option<Self> {
        let module = running.module.as_ref()?;
        let owner = Owner { entity, account: module.account, role };
        Some(Self { owner, function: pick(module).as_ref()?.into(), scope: running.slot()? })
    }

    pub fn call(&self, world: &mut World, vm: &Vm, rest: &[LuaValue]) {
        tasks::begin(
            world,
            vm,
            self.owner,
            &Call::new(&[self.function, self.scope].map(Argument::Slot), rest),
        );
    }

    /// Calls it through a function of the prelude's, with these numbers and then with what `rest` makes.
    pub fn relay<const N: usize>(
        &self,
        world: &mut World,
        vm: &Vm,
        (relay, numbers): (&RegistryKey, &[f32]),
        rest: impl FnOnce(&World) -> mlua::Result<[LuaValue; N]>,
    ) {
        let mut head = smallvec::SmallVec::<[_; 7]>::new();
        head.extend([relay.into(), self.function, self.scope].map(Argument::Slot));
        head.extend(numbers.iter().map(|&number| Argument::Number(number.into())));
        match vm.kit.meter.on_behalf_of(self.owner.account, || rest(world)) {
            Ok(rest) => {
                let call = Call { head: &head, rest: &rest, called: Some(Argument::Slot(self.function)) };
                tasks::begin(world, vm, self.owner, &call);
            }
            Err(error) => lifetime::stop(world, self.owner.entity, plain(error)),
        }
    }
}

pub(super) fn tick(world: &mut World, delta: f32) {
    let Some(vm) = Scripts::of(world).vm.clone() else { return };
    vm.kit.meter.batch(&vm.lua, || {
        // Ticks that add up to a wait may fall short of it by a rounding error.
        let now = world.time() + 1e-3 * f64::from(delta);
        for wait in Scripts::of_mut(world).take_due(now) {
            tasks::wake(world, &vm, wait, |_, _| Ok(Vec::new()));
        }
        Scripts::of_mut(world).tidy_tickers();
        // Those that are added meanwhile have not started yet.
        for place in 0..Scripts::of(world).tickers.list.len() {
            if let Some(Callback { owner, function, scope }) = Scripts::of(world).tickers.list[place].callback
            {
                let head = [Argument::Slot(function), Argument::Slot(scope), Argument::Number(delta.into())];
                tasks::begin(world, &vm, owner, &Call::new(&head, &[]));
            }
        }
    });
}

pub(super) fn hear_event(world: &mut World, event: &Event) {
    let scripts = Scripts::of(world);
    let waits = scripts.waits.events.get(&event.name);
    if waits.is_none() && scripts.listening.is_empty() {
        return;
    }
    let Some(vm) = scripts.vm.clone() else { return };
    let (waits, listeners) = match event.target {
        Some(target) => {
            let own = scripts.running.get(&target).into_iter().flat_map(|running| &running.tasks);
            let own = own.filter(|task| waits.is_some_and(|waits| waits.contains_key(&task.number)));
            let mut own = Vec::from_iter(own.map(|task| (task.number, target)));
            own.sort_unstable();
            (own, Vec::new())
        }
        None => (
            Vec::from_iter(waits.into_iter().flatten().map(|(&number, &entity)| (number, entity))),
            Vec::from_iter(scripts.listening.values().copied()),
        ),
    };
    let (lua, kit) = (&vm.lua, &vm.kit);
    // Each gets its own copy of the data.
    let parts = |world: &World| {
        Ok([
            LuaValue::String(lua.create_string(&event.name)?),
            kit.to_lua(lua, world, &event.data)?,
            kit.link(lua, world, event.source)?,
            kit.link(lua, world, event.other)?,
        ])
    };
    let for_a_wait = |world: &World, account: AccountId| -> Result<_> {
        kit.meter.on_behalf_of(account, || parts(world)).map(Vec::from).map_err(plain)
    };
    kit.meter.batch(lua, || {
        for wait in waits {
            tasks::wake(world, &vm, wait, for_a_wait);
        }
        for entity in event.target.into_iter().chain(listeners) {
            if world.is_active(entity)
                && let Some(callback) = Callback::find(world, entity, Role::Other, |module| &module.on_event)
            {
                callback.relay(world, &vm, (&kit.hear_event, &[]), parts);
            }
        }
    });
}
