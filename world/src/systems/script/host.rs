//! Rust functions as Lua sees them. The built-in ones and the game's own take the same way.

use std::sync::Arc;

use mlua::{Lua, MultiValue, Table};
use patchlight_files::resolve;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Scripts;
use super::convert::Taking;
use super::costs::{self, Posted};
use super::errors::{caller, raise};
use super::limits::{Limit, steps};
use super::meter::AccountId;
use super::vm::{Kit, Vm};
use crate::value::{Kind, Origin};
use crate::world::Work;
use crate::{Error, FilePath, Result, Value, World};

/// The script that made a call.
#[derive(Clone, Copy)]
pub(super) struct Caller<'a>(pub &'a Lua, pub &'a Kit);

impl Caller<'_> {
    pub fn account(self) -> AccountId {
        self.1.meter.account().unwrap_or_default()
    }

    pub fn entity(self) -> Option<hecs::Entity> {
        self.1.caller().map(|(entity, _)| entity)
    }

    /// Stops the script, whatever becomes of the error.
    pub fn exceed(self, limit: Limit) -> Error {
        Error::new(self.1.meter.exceed(self.0, limit).to_string())
    }

    pub fn file(self) -> String {
        caller(self.0).unwrap_or_default().0
    }

    /// A path that is written in the script, which counts from it, and may not leave the game's files.
    pub fn path(self, written: &str) -> Result<FilePath> {
        let own = self.file();
        let path = FilePath::of(resolve(&own, written));
        let escapes = |path: &str| path.split('/').take_while(|part| *part == "..").count();
        if written.starts_with(['/', '\\']) || written.contains(':') || escapes(path.as_str()) > escapes(&own)
        {
            return Err(Error::new(format!(
                "a script may not name `{written}`, which is outside the game's files"
            )));
        }
        Ok(path)
    }
}

impl Vm {
    /// Adds a function that only callbacks can use.
    pub fn add<A: DeserializeOwned, R: Serialize>(
        &self,
        (table, name): (&Table, &str),
        function: impl Fn(&mut World, Caller<'_>, A) -> Result<R> + Send + 'static,
    ) -> mlua::Result<()> {
        self.add_pure((table, name), move |world, caller, arguments| match Scripts::of(world).loading {
            Some(_) => Err(Error::new("it works only inside a callback, such as `init`")),
            None => function(world, caller, arguments),
        })
    }

    /// Adds one that changes nothing in the world, and so can run at a script's top level too.
    pub fn add_pure<A: DeserializeOwned, R: Serialize>(
        &self,
        (table, name): (&Table, &str),
        function: impl Fn(&mut World, Caller<'_>, A) -> Result<R> + Send + 'static,
    ) -> mlua::Result<()> {
        /// The instructions that each entity that it makes counts for.
        const ENTITY: u64 = 200;
        let (kit, own_name, is_method) = (Arc::clone(&self.kit), name.to_owned(), *table == self.kit.methods);
        let wrapper = self.lua.create_function(move |lua, arguments: MultiValue| {
            let refuse = |why: &str| raise(lua, format!("`{own_name}`: {why}"));
            let mut taking = Taking::during_call(&kit, lua);
            let arguments: Result<Vec<_>, _> = arguments.iter().map(|it| taking.value(it)).collect();
            let taken = taking.steps();
            let arguments = arguments
                .map_err(|why| kit.meter.charge(lua, 0, taken).err().unwrap_or_else(|| refuse(&why)))?;
            if is_method && !arguments.first().is_some_and(|first| matches!(first.kind, Kind::Link(_))) {
                return Err(refuse(&format!("call it with a colon, as `self:{own_name}(..)`")));
            }
            let arguments = Value { kind: Kind::List(arguments), origin: Origin::Guest };
            let arguments = arguments.decode().map_err(|mistake| {
                let why = match mistake.in_item() {
                    (Some(index), mistake) => {
                        format!("argument {}: {mistake}", index + usize::from(!is_method))
                    }
                    (None, mistake) => format!("wrong arguments: {mistake}"),
                };
                kit.meter.charge(lua, 0, taken).err().unwrap_or_else(|| refuse(&why))
            })?;
            kit.with_world(|world| {
                let (caller, before, posted) = (Caller(lua, &kit), world.ecs.len(), Posted::now(world));
                kit.meter.note_posted(posted);
                let outer = world.work.replace(Work::default());
                let outcome = function(world, caller, arguments).and_then(Value::new);
                let tally = std::mem::replace(&mut world.work, outer).unwrap_or_default();
                // If this fails, the meter has the verdict.
                let delivery = costs::pay_for_posts(world, caller, posted).unwrap_or(0);
                let entities = u64::from(world.ecs.len().saturating_sub(before));
                // One call that is large by nature, such as spawning a big map, must not use up all of the steps.
                let work = (costs::steps_of(&tally) + steps::ENTITY * entities)
                    .min(Scripts::of(world).limits.most_steps() / 8);
                let given = steps::of_data(outcome.as_ref().map_or(0, Value::size));
                let all = (steps::HOST_CALL + taken + work + given).saturating_add(delivery);
                kit.meter.charge(lua, steps::CALL_INSTRUCTIONS + ENTITY * entities, all)?;
                kit.to_lua(lua, world, &outcome.map_err(|error| refuse(&error.to_string()))?)
            })?
        })?;
        table.raw_set(name, wrapper)
    }
}
