//! A quick way for `setmetatable`, which a script with classes calls for each object.
#![expect(unsafe_code, reason = "the checks cost ten times as much in Lua")]

use std::ffi::c_int;

use mlua::{Function, Table, ffi};

use super::vm::Vm;

/// Its upvalues: the prelude's function, the metatables that need no more notes, and the keys that only that function takes.
const SLOW: c_int = ffi::lua_upvalueindex(1);
const FAMILIAR: c_int = ffi::lua_upvalueindex(2);
const KEYS: [c_int; 3] = [ffi::lua_upvalueindex(3), ffi::lua_upvalueindex(4), ffi::lua_upvalueindex(5)];

pub(super) fn install(vm: &Vm, familiar: &Table) -> mlua::Result<()> {
    let upvalues =
        (vm.kit.globals.raw_get::<Function>("setmetatable")?, familiar, "__gc", "__close", "__mode");
    // SAFETY: mlua protects this call. These are the upvalues that the function expects.
    let function: Function =
        unsafe { vm.lua.exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, set_metatable, 5)) }?;
    vm.kit.globals.raw_set("setmetatable", function)
}

unsafe extern "C-unwind" fn set_metatable(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: `install` has given it these upvalues. A C function has room for what is pushed, and nothing here needs a
    // drop. Only a table is familiar.
    unsafe {
        ffi::lua_settop(state, 2);
        let has = |table, key| {
            ffi::lua_pushvalue(state, key);
            ffi::lua_rawget(state, table) != ffi::LUA_TNIL
        };
        let is_usual = ffi::lua_type(state, 1) == ffi::LUA_TTABLE
            && ffi::lua_getmetatable(state, 1) == 0
            && has(FAMILIAR, 2)
            && !KEYS.into_iter().any(|key| has(2, key));
        ffi::lua_settop(state, 2);
        if is_usual {
            ffi::lua_setmetatable(state, 1);
        } else {
            ffi::lua_pushvalue(state, SLOW);
            ffi::lua_insert(state, 1);
            ffi::lua_call(state, 2, 1);
        }
        1
    }
}
