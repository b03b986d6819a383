//! `pairs` in a fixed order. Lua's own differs from run to run, and so would a replay.
#![expect(unsafe_code, reason = "in Lua, or through mlua, it costs twenty times what Lua's own does")]

use std::ffi::c_int;
use std::sync::Arc;

use mlua::{Function, Lua, ffi};

use super::limits::steps;
use super::vm::{Kit, Vm};

/// The upvalues of `pairs`: the function for all but a plain table, one that looks at the limits and holds the kit, the
/// ages of entities, and the kit.
const OTHERWISE: c_int = ffi::lua_upvalueindex(1);
const CHECK: c_int = ffi::lua_upvalueindex(2);
const AGES: c_int = ffi::lua_upvalueindex(3);
const KIT: c_int = ffi::lua_upvalueindex(4);

/// Those of what it gives: the table, its keys unless they count from 1, how many there are, and how many are done.
const TABLE: c_int = ffi::lua_upvalueindex(1);
const KEYS: c_int = ffi::lua_upvalueindex(2);
const COUNT: c_int = ffi::lua_upvalueindex(3);
const DONE: c_int = ffi::lua_upvalueindex(4);

#[derive(PartialEq, PartialOrd)]
enum Key<'a> {
    /// With the whole number, as two large ones can be the same decimal.
    Number(f64, i64),
    Text(&'a [u8]),
    /// By its age.
    Entity(f64),
    Flag(bool),
    Other,
}

pub(super) fn install(vm: &Vm) -> mlua::Result<()> {
    let (kit, otherwise) = (Arc::clone(&vm.kit), vm.kit.globals.raw_get::<Function>("pairs")?);
    let check = vm.lua.create_function(move |lua, ()| kit.meter.charge(lua, 0, 0))?;
    // SAFETY: mlua protects this call. These are the upvalues that `pairs` expects.
    let function: Function = unsafe {
        vm.lua.exec_raw((otherwise, check, &vm.kit.ages), |state| {
            ffi::lua_pushlightuserdata(state, Arc::as_ptr(&vm.kit).cast_mut().cast());
            ffi::lua_pushcclosure(state, pairs, 4);
        })
    }?;
    vm.kit.globals.raw_set("pairs", function)
}

/// Whether `pairs` has given it.
pub(super) fn is_iterator(kit: &Kit, function: &Function) -> bool {
    let Some(lua) = kit.globals.weak_lua().try_upgrade() else { return false };
    let mut own = None;
    // SAFETY: mlua protects this call, which only reads.
    unsafe { lua.exec_raw::<()>(function, |state| own = ffi::lua_tocfunction(state, -1)) }.ok();
    own.is_some_and(|own| std::ptr::fn_addr_eq(own, FOLLOWING))
}

/// One for `count` keys, whose first two upvalues are empty tables until they are replaced by others.
pub(super) fn new_iterator(lua: &Lua, count: usize) -> mlua::Result<Function> {
    let upvalues = (lua.create_table()?, lua.create_table()?, count, 0);
    // SAFETY: mlua protects this call. These are the upvalues that `following` expects.
    unsafe { lua.exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, FOLLOWING, 4)) }
}

/// A function can have several addresses, and a static has one value.
static FOLLOWING: ffi::lua_CFunction = following;

/// Puts the place of each key in the order into the kit's `ranks`, as `next` meets them. It gives how many there are, and
/// whether they are the numbers from 1.
///
/// # Safety
///
/// It is called by `pairs`, with only a table on the stack.
unsafe fn rank_keys(state: *mut ffi::lua_State, kit: &Kit) -> (c_int, bool) {
    let (mut keys, mut is_list, mut size) = (smallvec::SmallVec::<[_; 16]>::new(), true, 0);
    // SAFETY: None of these raises an error or allocates. The table holds its keys, and so their bytes.
    unsafe {
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, 1) != 0 {
            let key = match ffi::lua_type(state, 2) {
                ffi::LUA_TNUMBER => Key::Number(ffi::lua_tonumber(state, 2), ffi::lua_tointeger(state, 2)),
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let start = ffi::lua_tolstring(state, 2, &mut length);
                    size += steps::of_text(length);
                    Key::Text(std::slice::from_raw_parts(start.cast(), length))
                }
                ffi::LUA_TBOOLEAN => Key::Flag(ffi::lua_toboolean(state, 2) != 0),
                _ => {
                    ffi::lua_pushvalue(state, 2);
                    match ffi::lua_rawget(state, AGES) {
                        ffi::LUA_TNUMBER => Key::Entity(ffi::lua_tonumber(state, -1)),
                        _ => Key::Other,
                    }
                }
            };
            is_list &= matches!(key, Key::Number(_, whole) if whole == keys.len() as i64 + 1);
            keys.push((key, keys.len()));
            ffi::lua_settop(state, 2);
        }
    }
    let count = keys.len() as u64;
    kit.meter.add_steps(4 * count + if is_list { 0 } else { (count + size) * u64::from(count.ilog2() + 4) });
    if !is_list {
        // No key is NaN, so any two compare.
        keys.sort_unstable_by(|one, other| one.partial_cmp(other).unwrap_or(std::cmp::Ordering::Equal));
        let mut ranks = kit.ranks.borrow();
        ranks.resize(keys.len(), 0);
        for ((_, place), rank) in keys.iter().zip(1..) {
            ranks[*place] = rank;
        }
    }
    (count.try_into().unwrap_or(c_int::MAX), is_list)
}

unsafe extern "C-unwind" fn pairs(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: `install` has given it these upvalues, which no script can reach. When Lua may raise an error, nothing in
    // this frame needs a drop. No script runs between the two walks through the table, so they meet the same keys.
    unsafe {
        ffi::lua_settop(state, 1);
        if ffi::lua_type(state, 1) != ffi::LUA_TTABLE
            || ffi::luaL_getmetafield(state, 1, c"__pairs".as_ptr()) != ffi::LUA_TNIL
        {
            ffi::lua_pushvalue(state, OTHERWISE);
            ffi::lua_pushvalue(state, 1);
            ffi::lua_call(state, 1, 3);
            return 3;
        }
        let kit = &*ffi::lua_touserdata(state, KIT).cast::<Kit>();
        if !kit.meter.try_charge(0, steps::QUICK_CALL) {
            ffi::lua_pushvalue(state, CHECK);
            ffi::lua_call(state, 0, 0);
        }
        let (count, is_list) = rank_keys(state, kit);
        if is_list {
            ffi::lua_pushnil(state);
        } else {
            ffi::lua_createtable(state, count, 0);
            ffi::lua_pushnil(state);
            let mut place = 0;
            while ffi::lua_next(state, 1) != 0 {
                let rank = kit.ranks.borrow().get(place).copied().unwrap_or(0);
                ffi::lua_copy(state, 3, 4);
                ffi::lua_rawseti(state, 2, rank.into());
                place += 1;
            }
        }
        ffi::lua_pushinteger(state, count.into());
        ffi::lua_pushinteger(state, 0);
        ffi::lua_pushcclosure(state, FOLLOWING, 4);
        1
    }
}

/// It skips the keys that have been set to nil since.
unsafe extern "C-unwind" fn following(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: `pairs` has given it these upvalues. A C function has room for the three values.
    unsafe {
        let (mut done, count) = (ffi::lua_tointeger(state, DONE), ffi::lua_tointeger(state, COUNT));
        let (is_list, mut results) = (ffi::lua_type(state, KEYS) == ffi::LUA_TNIL, 0);
        while results == 0 && done < count {
            done += 1;
            if is_list {
                ffi::lua_pushinteger(state, done);
            } else {
                ffi::lua_rawgeti(state, KEYS, done);
            }
            ffi::lua_pushvalue(state, -1);
            match ffi::lua_rawget(state, TABLE) {
                ffi::LUA_TNIL => ffi::lua_pop(state, 2),
                _ => results = 2,
            }
        }
        ffi::lua_pushinteger(state, done);
        ffi::lua_replace(state, DONE);
        results
    }
}
