//! The coroutines that callbacks run in, through Lua's C API.
//!
//! mlua's own cost several times what an empty callback does, and it clears the stack of one that has failed. That would
//! run the `__close` of its variables where no error can be caught. Here a failed one is left to the collector.
#![expect(unsafe_code, reason = "Lua's C API")]

mod frames;

use std::ffi::{CStr, c_int};
use std::ptr::NonNull;

use mlua::state::RawLua;
use mlua::{Function, Lua, RegistryKey, Value as LuaValue, ffi};

pub(super) use self::frames::{Stop, value_of_upvalue};
use super::errors::NO_MEMORY;

/// How often the limits are looked at, in instructions. It is prime, so that it falls in step with few loops.
pub(super) const STRIDE: u32 = 251;

/// The place of a value in Lua's registry. Unlike mlua's handles, there can be any number of them.
#[derive(Clone, Copy)]
pub(super) struct Slot(c_int);

impl From<&RegistryKey> for Slot {
    fn from(key: &RegistryKey) -> Self {
        Self(key.id())
    }
}

#[derive(Clone, Copy)]
pub(super) enum Argument<'a> {
    Slot(Slot),
    Number(f64),
    Value(&'a LuaValue),
}

impl Argument<'_> {
    pub fn function(self, lua: &Lua) -> Option<Function> {
        // SAFETY: One value is pushed, for which mlua leaves room, and it is popped again.
        lua.exec_raw_lua(|raw| unsafe { self.push(raw, raw.state()).and_then(|()| raw.pop()).ok() })
    }

    /// # Safety
    ///
    /// `state` is a thread of `raw`, with room for one more value.
    #[inline]
    unsafe fn push(self, raw: &RawLua, state: *mut ffi::lua_State) -> mlua::Result<()> {
        // SAFETY: The caller has made room. None of these allocates but mlua's, which is protected.
        unsafe {
            match self {
                Self::Slot(Slot(slot)) => _ = ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, slot.into()),
                Self::Number(number) => ffi::lua_pushnumber(state, number),
                Self::Value(value) => {
                    make_room(raw.state(), 4)?;
                    raw.push_value(value)?;
                    ffi::lua_xmove(raw.state(), state, 1);
                }
            }
        }
        Ok(())
    }
}

/// What a function has returned first, unless that is nil. All that a callback passes back is kept this small, since
/// moving it would otherwise take longer than an empty callback does.
pub(super) type Returned = Option<Box<LuaValue>>;

pub(super) enum Progress {
    Returned(Returned),
    WaitsForSeconds(f64),
    /// With its name.
    WaitsForEvent(Returned),
}

/// Its methods take the Lua that it was made in, which shows that this is still alive.
pub(super) struct Coroutine(Box<Thread>);

struct Thread {
    key: RegistryKey,
    state: NonNull<ffi::lua_State>,
    /// What counts its instructions.
    hook: Option<ffi::lua_Hook>,
}

// SAFETY: The pointer is used only under mlua's lock, and a Lua state may move between threads.
unsafe impl Send for Coroutine {}

impl Coroutine {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let (mut state, mut hook) = (None, None);
        // SAFETY: mlua protects this call. A new thread has the hook of the one that makes it.
        let thread: LuaValue = unsafe {
            lua.exec_raw((), |outer| {
                hook = ffi::lua_gethook(outer);
                state = NonNull::new(ffi::lua_newthread(outer));
            })
        }?;
        let state = state.ok_or_else(|| mlua::Error::MemoryError(NO_MEMORY.into()))?;
        Ok(Self(Box::new(Thread { key: lua.create_registry_value(thread)?, state, hook })))
    }

    /// For our own Lua code, which no limit may interrupt.
    pub fn without_limits(mut self) -> Self {
        self.0.hook = None;
        self
    }

    /// Runs it until it waits or ends. One that is new or has returned takes a function, and then its arguments.
    #[inline]
    pub fn resume<'a>(
        &mut self,
        lua: &Lua,
        arguments: &[Argument<'a>],
        more: &'a [LuaValue],
    ) -> Result<Progress, Box<mlua::Error>> {
        let state = self.0.state.as_ptr();
        // SAFETY: The key keeps the thread alive, and it is not running, as it is borrowed. There is room for what is
        // pushed, and `lua_resume` catches every error. Its stack is left empty but after an error, when it is dead.
        lua.exec_raw_lua(|raw| unsafe {
            let count = c_int::try_from(arguments.len() + more.len()).map_err(|_| mlua::Error::StackError)?;
            let passed = count - c_int::from(ffi::lua_status(state) != ffi::LUA_YIELD);
            assert!(passed >= 0, "a coroutine starts with a function");
            make_room(state, count)?;
            for argument in arguments {
                argument.push(raw, state)?;
            }
            for value in more {
                Argument::Value(value).push(raw, state)?;
            }
            // This starts the count anew, so that what a callback is charged does not depend on those before it.
            ffi::lua_sethook(state, self.0.hook, ffi::LUA_MASKCOUNT, STRIDE as c_int);
            let mut results = 0;
            let status = ffi::lua_resume(state, raw.state(), passed, &mut results);
            if status != ffi::LUA_OK && status != ffi::LUA_YIELD {
                return Err(self.error(lua, *pop(raw, state)?).into());
            }
            if results == 0 && status == ffi::LUA_OK {
                return Ok(Progress::Returned(None));
            }
            // Only our own functions yield, and always one value.
            ffi::lua_pop(state, results - 1);
            let progress = match (status, ffi::lua_type(state, -1)) {
                (ffi::LUA_OK, ffi::LUA_TNIL) => Progress::Returned(None),
                (ffi::LUA_OK, _) => return Ok(Progress::Returned(Some(pop(raw, state)?))),
                (_, ffi::LUA_TNUMBER) => Progress::WaitsForSeconds(ffi::lua_tonumber(state, -1)),
                _ => return Ok(Progress::WaitsForEvent(Some(pop(raw, state)?))),
            };
            ffi::lua_pop(state, 1);
            Ok(progress)
        })
    }

    #[cold]
    fn error(&self, lua: &Lua, error: LuaValue) -> mlua::Error {
        let message = match error {
            LuaValue::Error(error) => return *error,
            LuaValue::String(text) if text == NO_MEMORY => return mlua::Error::MemoryError(NO_MEMORY.into()),
            LuaValue::String(text) => text.to_string_lossy(),
            other => match other.to_string() {
                Ok(text) => text,
                Err(error) => return error,
            },
        };
        let place = self.place(lua).map(|(file, line)| format!("{file}:{line}:")).unwrap_or_default();
        mlua::Error::runtime(format!("{message}\nstack traceback:\n{place}"))
    }

    /// The file and line of a script at which it waits or has failed.
    pub fn place(&self, lua: &Lua) -> Option<(String, usize)> {
        let state = self.0.state.as_ptr();
        // SAFETY: A record of zeros is valid, and "Sl" fills it without allocating. Its text lives as long as the frame.
        lua.exec_raw_lua(|_| unsafe {
            let (mut frame, mut level) = (std::mem::zeroed::<ffi::lua_Debug>(), 0);
            while ffi::lua_getstack(state, level, &mut frame) != 0 {
                ffi::lua_getinfo(state, c"Sl".as_ptr(), &mut frame);
                if let Some(file) = CStr::from_ptr(frame.source).to_string_lossy().strip_prefix('@') {
                    return Some((file.into(), frame.currentline.try_into().ok()?));
                }
                level += 1;
            }
            None
        })
    }
}

/// # Safety
///
/// `state` is a live thread.
#[inline]
unsafe fn make_room(state: *mut ffi::lua_State, count: c_int) -> mlua::Result<()> {
    // SAFETY: It raises no error.
    match unsafe { ffi::lua_checkstack(state, count) } {
        0 => Err(mlua::Error::StackError),
        _ => Ok(()),
    }
}

/// # Safety
///
/// `state` is a thread of `raw`, with a value on its stack.
unsafe fn pop(raw: &RawLua, state: *mut ffi::lua_State) -> mlua::Result<Box<LuaValue>> {
    // SAFETY: There is room where the value goes.
    unsafe {
        make_room(raw.state(), 4)?;
        ffi::lua_xmove(state, raw.state(), 1);
        Ok(Box::new(raw.pop_value()))
    }
}
