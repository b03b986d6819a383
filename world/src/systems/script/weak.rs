//! Takes weak tables away from Lua's collector, and gives them to one of our own: `weak.lua`.
//!
//! Lua's collector takes quadratic time over a chain of entries in a table with weak keys, and cannot be interrupted. No
//! check of a metatable can rule that out, as `__mode` can be set at any time and any allocation can start a collection.

use std::hash::{BuildHasher, RandomState};

use mlua::{Lua, LuaString, RegistryKey, Table, ffi};

use super::coroutine::{Argument, Coroutine, Progress};
use super::vm::run_own;

/// Gives the key under which Lua looks for a table's mode. From now on, the text `__mode` is another key.
///
/// Lua keeps one copy of each short string, and compares keys by their address. It makes this one as it starts, and
/// finds it again for a script's text only by comparing bytes. So once its bytes are random, nobody can name it.
#[expect(unsafe_code, reason = "Lua has no option to turn weak tables off")]
pub(super) fn hide_mode_key(lua: &Lua) -> mlua::Result<LuaString> {
    const NAME: &str = "__mode";
    let random = RandomState::new().hash_one(NAME).to_le_bytes().map(|byte| byte | 0x80);
    // SAFETY: The bytes are on the heap, and nothing else refers to them now. In Lua 5.4 a string keeps the hash that it
    // was made with, which is all that resizing the table of strings uses, and this string is never collected.
    unsafe {
        lua.exec_raw(NAME, |state| {
            let bytes = ffi::lua_tolstring(state, -1, std::ptr::null_mut()).cast_mut();
            bytes.cast::<u8>().copy_from_nonoverlapping(random.as_ptr(), NAME.len());
        })
    }
}

pub(super) struct Collector(RegistryKey);

impl Collector {
    pub fn new(lua: &Lua, host: &Table) -> mlua::Result<Self> {
        let collect: mlua::Function = run_own(lua, include_str!("weak.lua"), host)?;
        lua.create_registry_value(collect).map(Self)
    }

    /// Collects all garbage, with what only weak tables hold. Unless it `insists`, it does so only if there are any.
    pub fn collect(&self, lua: &Lua, insists: bool) {
        lua.expire_registry_values();
        let function = [Argument::Slot((&self.0).into())];
        let outcome =
            Coroutine::new(lua).map(|coroutine| coroutine.without_limits().resume(lua, &function, &[]));
        if insists && !matches!(outcome, Ok(Ok(Progress::Returned(Some(_))))) {
            lua.gc_collect().ok();
        }
    }
}
