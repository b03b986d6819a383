//! Keeps what `#` gives for a list with holes, which depends on how Lua has laid the table out.
#![expect(unsafe_code, reason = "Lua has no interface that lays a table out anew")]

use std::ffi::{c_uint, c_void};

use mlua::{Lua, Table, Value as LuaValue, ffi};

use super::model::{Datum, Entries};

unsafe extern "C-unwind" {
    /// From `ltable.h` of the Lua 5.4 that mlua builds into the game.
    fn luaH_resize(state: *mut ffi::lua_State, table: *const c_void, items: c_uint, others: c_uint);
}

/// The entries are in the order of their keys.
pub(super) fn has_holes(entries: &Entries) -> bool {
    let indices = entries.iter().filter(|(key, _)| matches!(key, Datum::Whole(1..)));
    indices.zip(1..).any(|((key, _), index)| *key != Datum::Whole(index))
}

/// With an array of just that length, `#` gives it, unless an update has taken the last item or added one after it.
pub(super) fn set(lua: &Lua, table: &Table, length: usize) -> mlua::Result<()> {
    let mut others = 0;
    table.for_each(|key: LuaValue, _: LuaValue| {
        others += c_uint::from(!key.as_usize().is_some_and(|index| (1..=length).contains(&index)));
        Ok(())
    })?;
    let Ok(items) = c_uint::try_from(length) else { return Ok(()) };
    // SAFETY: mlua protects this call, and a table's pointer is its struct. There is room for all of its entries.
    unsafe { lua.exec_raw(table, |state| luaH_resize(state, ffi::lua_topointer(state, -1), items, others)) }
}
