//! Where the functions of a coroutine have got to, and the means to put them there again.
//!
//! Lua's debug interface gives a frame's function and registers, but not its instruction. That is read and set here through
//! the first fields of four of Lua's own structs, which are the same in every release of 5.4. mlua builds that Lua into the game.

use std::ffi::{c_int, c_void};

use mlua::{Lua, Value as LuaValue, ffi};

use super::{Argument, Coroutine, make_room};

/// From `lstate.h`.
#[repr(C)]
struct CallInfo {
    function: *const StackValue,
    _top_previous_next: [*const c_void; 3],
    saved_instruction: *const u32,
}

/// These are from `lobject.h`.
#[repr(C)]
struct StackValue {
    _value: i64,
    _tag: u8,
}

#[repr(C)]
struct Closure {
    _next: *const c_void,
    _bytes: [u8; 3],
    _gray: *const c_void,
    prototype: *const Prototype,
}

#[repr(C)]
struct Prototype {
    _next: *const c_void,
    _bytes: [u8; 5],
    /// The third is that of its instructions.
    counts: [c_int; 9],
    _constants: *const c_void,
    instructions: *const u32,
}

#[repr(C)]
struct Upvalue {
    _next: *const c_void,
    _bytes: [u8; 2],
    value: *const StackValue,
}

/// Of a Lua function in a coroutine that does not run.
pub(in super::super) struct Position {
    /// The address of the function.
    pub function: usize,
    /// In a function that has called another, this is the instruction after the call.
    pub saved: usize,
    pub instructions: usize,
    first_register: usize,
}

impl Position {
    /// The address of a register, until Lua next runs or allocates.
    pub fn register(&self, number: usize) -> usize {
        self.first_register + number * size_of::<StackValue>()
    }
}

/// The address of an upvalue's value, which is a register for as long as the function that declared it runs.
///
/// # Safety
///
/// `id` is from `lua_upvalueid` for a Lua function that is still alive.
pub(in super::super) unsafe fn value_of_upvalue(id: usize) -> usize {
    // SAFETY: Such an id is the address of the upvalue.
    unsafe { (*std::ptr::with_exposed_provenance::<Upvalue>(id)).value.addr() }
}

#[derive(PartialEq)]
pub(in super::super) enum Stop {
    BeforeInstruction,
    InWait,
    Ended,
}

/// A hook that stops before each instruction of a script.
unsafe extern "C-unwind" fn pause(state: *mut ffi::lua_State, frame: *mut ffi::lua_Debug) {
    // SAFETY: Lua passes the frame that runs, and a count hook may yield.
    unsafe {
        ffi::lua_getinfo(state, c"S".as_ptr(), frame);
        if *(*frame).source as u8 == b'@' {
            ffi::lua_yield(state, 0);
        }
    }
}

impl Coroutine {
    /// For Lua's debug library.
    pub fn thread(&self, lua: &Lua) -> mlua::Result<LuaValue> {
        lua.registry_value(&self.0.key)
    }

    /// That of a Lua function. The innermost is at level 0.
    fn frame(&self, lua: &Lua, level: usize) -> Option<*mut CallInfo> {
        let state = self.0.state.as_ptr();
        // SAFETY: As in `place`. The last field of the record, which mlua keeps private, is the frame.
        lua.exec_raw_lua(|_| unsafe {
            let mut record = std::mem::zeroed::<ffi::lua_Debug>();
            let is_lua = ffi::lua_getstack(state, level.try_into().ok()?, &mut record) != 0
                && ffi::lua_getinfo(state, c"S".as_ptr(), &mut record) != 0
                && *record.what as u8 != b'C';
            is_lua.then(|| (&raw const record).add(1).cast::<*mut CallInfo>().sub(1).read())
        })
    }

    pub fn position(&self, lua: &Lua, level: usize) -> Option<Position> {
        let frame = self.frame(lua, level)?;
        // SAFETY: The frame of a Lua function starts with a slot that holds its closure, and has an instruction.
        unsafe {
            let closure = (*frame).function.cast::<*const Closure>().read();
            let prototype = (*closure).prototype;
            Some(Position {
                function: closure.addr(),
                saved: (*frame).saved_instruction.addr().checked_sub((*prototype).instructions.addr())?
                    / size_of::<u32>(),
                instructions: (*prototype).counts[2].try_into().ok()?,
                first_register: (*frame).function.add(1).addr(),
            })
        }
    }

    /// Starts a new one with a function, or lets it go on, up to the next instruction of a script. It takes the one that it has
    /// stopped before.
    pub fn step(&mut self, lua: &Lua, start: Option<&LuaValue>) -> mlua::Result<Stop> {
        let state = self.0.state.as_ptr();
        // SAFETY: As in `resume`, which sets its own hook again.
        lua.exec_raw_lua(|raw| unsafe {
            if let Some(function) = start {
                make_room(state, 1)?;
                Argument::Value(function).push(raw, state)?;
            }
            ffi::lua_sethook(state, Some(pause), ffi::LUA_MASKCOUNT, 1);
            let mut results = 0;
            Ok(match (ffi::lua_resume(state, raw.state(), 0, &mut results), results) {
                (ffi::LUA_YIELD, 0) => Stop::BeforeInstruction,
                (ffi::LUA_YIELD, _) => {
                    ffi::lua_pop(state, results);
                    Stop::InWait
                }
                _ => Stop::Ended,
            })
        })
    }

    /// Moves the innermost function by so many instructions.
    ///
    /// # Safety
    ///
    /// It has stopped before an instruction, and is moved to another of the same function. Before it takes that one, its
    /// registers must be as Lua's compiler could have left them there.
    pub unsafe fn jump(&mut self, lua: &Lua, by: isize) {
        if let Some(frame) = self.frame(lua, 0) {
            // SAFETY: Lua reads this when it resumes a coroutine that a hook has stopped.
            unsafe { (*frame).saved_instruction = (*frame).saved_instruction.offset(by) };
        }
    }
}
