//! Rust functions as Lua sees them. The built-in ones and the game's own take the same way.

use std::sync::Arc;

use mlua::{Lua, MultiValue, Table};
use patchlight_files::resolve;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::convert::Purpose;
use super::vm::{Vm, caller, raise};
use crate::value::{Kind, Origin};
use crate::{Error, FilePath, Result, Value, World};

/// The script that made a call.
#[derive(Clone, Copy)]
pub(super) struct Caller<'a>(pub &'a Lua);

impl Caller<'_> {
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
        self.add_pure((table, name), move |world, caller, arguments| match world.scripts.loading {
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
        /// What a call, and each entity that it makes, counts for.
        const CALL: u64 = 50;
        const ENTITY: u64 = 200;
        let (kit, own_name, is_method) = (Arc::clone(&self.kit), name.to_owned(), *table == self.kit.methods);
        let wrapper = self.lua.create_function(move |lua, arguments: MultiValue| {
            let refuse = |why: &str| raise(lua, format!("`{own_name}`: {why}"));
            let arguments = arguments
                .iter()
                .map(|argument| kit.value(argument))
                .collect::<Result<Vec<_>, _>>()
                .map_err(|why| refuse(&why))?;
            if is_method && !arguments.first().is_some_and(|first| matches!(first.kind, Kind::Link(_))) {
                return Err(refuse(&format!("call it with a colon, as `self:{own_name}(..)`")));
            }
            let arguments = Value { kind: Kind::List(arguments), origin: Origin::Script };
            let arguments = arguments
                .decode()
                .map_err(|mistake| refuse(&mistake.of_argument(usize::from(!is_method))))?;
            kit.with_world(|world| {
                let before = world.ecs.len();
                let outcome = function(world, Caller(lua), arguments).and_then(Value::new);
                kit.charge(lua, CALL + ENTITY * u64::from(world.ecs.len().saturating_sub(before)))?;
                kit.to_lua(
                    lua,
                    world,
                    &outcome.map_err(|error| refuse(&error.to_string()))?,
                    Purpose::Passing,
                )
            })?
        })?;
        table.raw_set(name, wrapper)
    }
}
