//! Typed calls between the game and its scripts.

use hecs::Entity;
use mlua::{Function, Value as LuaValue};
use patchlight_files::suggestion;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::coroutine::Argument;
use super::errors::plain;
use super::tasks::{self, Call, Owner, Role};
use super::vm::Vm;
use super::{ScriptLimits, Scripts, lifetime, save};
use crate::value::Kind;
use crate::{Error, Result, Value, World};

/// The arguments of a call, as a tuple: `()`, `(amount,)`, `(target, amount)` and so on. An entity is a [`Link`](crate::Link).
pub trait Arguments: sealed::Tuple {}

mod sealed {
    pub trait Tuple {}
}

macro_rules! tuples {
    ($($first:ident $($rest:ident)*)?) => {
        impl<$($first, $($rest),*)?> sealed::Tuple for ($($first, $($rest),*)?) {}
        impl<$($first, $($rest),*)?> Arguments for ($($first, $($rest),*)?) {}
        $(tuples!($($rest)*);)?
    };
}

tuples!(A B C D E F G H);

impl World {
    /// Changes what scripts may use.
    pub fn set_script_limits(&mut self, limits: ScriptLimits) {
        let scripts = Scripts::of_mut(self);
        scripts.limits = limits;
        if let Some(vm) = &scripts.vm {
            vm.kit.meter.set_limits(limits);
        }
    }

    /// Gives every script a function. A wrong argument or an `Err` is an error at the script's line.
    ///
    /// ```
    /// # use patchlight_world::*;
    /// let script = "function twice(self, number) return add(number, number) end";
    /// let mut world = World::new(&Files::embedded([("sums.lua", script)]));
    /// world.expose("add", |_world, (one, other): (i32, i32)| Ok(one + other))?;
    ///
    /// let abacus = world.spawn((Script::new("sums.lua"),));
    /// assert_eq!(world.call::<i32>(abacus, "twice", (21,))?, 42);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn expose<A: Arguments + DeserializeOwned, R: Serialize>(
        &mut self,
        name: &str,
        function: impl Fn(&mut World, A) -> Result<R> + Send + 'static,
    ) -> Result<()> {
        let vm = Vm::of(self)?;
        vm.add((&vm.kit.globals, name), move |world, _, arguments| {
            // How much the game's own function does is the game's affair.
            world.work = None;
            function(world, arguments)
        })
        .and_then(|()| save::name_exposed(&vm, name))
        .map_err(plain)
    }

    /// Calls a function of an entity's script, with `self` before the arguments, and reads what it returns.
    ///
    /// If it waits, it goes on later and returns nothing. An error comes back here, and does not stop the script.
    pub fn call<R: DeserializeOwned>(
        &mut self,
        entity: Entity,
        name: &str,
        arguments: impl Arguments + Serialize,
    ) -> Result<R> {
        self.settle();
        lifetime::prepare(self, entity, true);
        let module = Scripts::of(self).running.get(&entity).and_then(|running| running.module.clone());
        let module =
            module.ok_or_else(|| Error::new(format!("{} has no script that runs", self.describe(entity))))?;
        let function = module.globals.raw_get::<Function>(name).map_err(|_| {
            let known = module.globals.pairs::<String, Function>().flatten().map(|(name, _)| name);
            Error::new(format!(
                "the script of {} has no function `{name}`{}",
                self.describe(entity),
                suggestion(name, known)
            ))
        })?;
        let (vm, mut all) = (Vm::of(self)?, vec![Kind::Link(entity).into()]);
        if let Kind::List(arguments) = Value::new(arguments)?.kind {
            all.extend(arguments);
        }
        let convert = || all.iter().map(|value| vm.kit.to_lua(&vm.lua, self, value)).collect();
        let all: mlua::Result<Vec<_>> = vm.kit.meter.on_behalf_of(module.account, convert);
        let (owner, function) =
            (Owner { entity, account: module.account, role: Role::Other }, LuaValue::Function(function));
        let returned = tasks::try_begin(
            self,
            &vm,
            owner,
            &Call::new(&[Argument::Value(&function)], &all.map_err(plain)?),
        );
        let returned = returned
            .map_err(|error| *error)
            .and_then(|returned| vm.kit.value(&returned.flatten().unwrap_or_default()).map_err(Error::new));
        self.settle();
        returned?.to().map_err(|error| Error::new(format!("what `{name}` returns: {error}")))
    }
}
