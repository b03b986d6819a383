//! A quick way for the functions that scripts call most, through Lua's C API.
//!
//! It takes only arguments of the usual types, and only calls that succeed. Any other goes on to the function of the same
//! name that [`Vm::add`] has made, so each error is worded in one place.
#![expect(unsafe_code, reason = "mlua's functions cost ten times what reading a field does")]

use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use hecs::Entity;
use mlua::{Function, Table, ffi};

use super::costs;
use super::limits::steps;
use super::vm::{Kit, Vm};
use crate::registry::Field;
use crate::value::{Kind, Origin, Vector};
use crate::world::Work;
use crate::{Value, World};

/// The upvalues of such a function. The slow one holds the kit, and so keeps the pointer to it good.
const SLOW: c_int = ffi::lua_upvalueindex(1);
const IDS: c_int = ffi::lua_upvalueindex(2);
const SCOPES: c_int = ffi::lua_upvalueindex(3);
const VECTOR: c_int = ffi::lua_upvalueindex(4);
const X_AND_Y: [c_int; 2] = [ffi::lua_upvalueindex(5), ffi::lua_upvalueindex(6)];
const PANIC: c_int = ffi::lua_upvalueindex(7);
const KIT: c_int = ffi::lua_upvalueindex(8);
const WAY: c_int = ffi::lua_upvalueindex(9);

/// If it gives nothing, it has changed nothing.
pub(super) type Way = fn(&mut World, &Given<'_>) -> Option<Reply>;

/// It needs no drop, as Lua leaves a function by a jump when its memory runs out.
#[derive(Clone, Copy)]
pub(super) enum Reply {
    Nil,
    Flag(bool),
    Whole(i64),
    Number(f64),
    Vector([f64; 2]),
    /// Only from a call that changes nothing, since one with no table yet takes the slow way after all.
    Entity(Entity),
}

impl Reply {
    #[inline]
    pub fn of(value: &Value) -> Option<Self> {
        Some(match value.kind {
            Kind::Nothing => Self::Nil,
            Kind::Flag(flag) => Self::Flag(flag),
            Kind::Whole(whole) => Self::Whole(whole),
            Kind::Single(number) => Self::Number(number.into()),
            Kind::Number(number) => Self::Number(number),
            Kind::Vector(Vector::Two(pair)) => Self::Vector(pair),
            Kind::Link(entity) => Self::Entity(entity),
            _ => return None,
        })
    }
}

impl From<glam::Vec2> for Reply {
    fn from(vector: glam::Vec2) -> Self {
        Self::Vector(vector.to_array().map(f64::from))
    }
}

/// The fields that were last asked for, by the address of a path. Lua has one copy of each short string.
pub(super) struct RecentFields([Option<Arc<Field>>; 127]);

impl Default for RecentFields {
    fn default() -> Self {
        Self([const { None }; _])
    }
}

/// The arguments of a call, from 1. Nothing here allocates in Lua or raises an error, and a C function has room for the
/// few values that are pushed for a moment.
pub(super) struct Given<'a> {
    state: *mut ffi::lua_State,
    kit: &'a Kit,
    pub count: c_int,
}

impl Given<'_> {
    #[inline]
    fn type_at(&self, index: c_int) -> c_int {
        if !(1..=self.count).contains(&index) {
            return ffi::LUA_TNIL;
        }
        // SAFETY: The argument is there.
        unsafe { ffi::lua_type(self.state, index) }
    }

    #[inline]
    pub fn entity(&self, index: c_int) -> Option<Entity> {
        if self.type_at(index) != ffi::LUA_TTABLE {
            return None;
        }
        // SAFETY: See the type. Anything but an integer reads as 0, which is no entity.
        let bits = unsafe {
            ffi::lua_pushvalue(self.state, index);
            ffi::lua_rawget(self.state, IDS);
            let bits = ffi::lua_tointegerx(self.state, -1, std::ptr::null_mut());
            ffi::lua_pop(self.state, 1);
            bits
        };
        Entity::from_bits(bits as u64)
    }

    #[inline]
    pub fn short_bytes(&self, index: c_int) -> Option<&[u8]> {
        const SHORT: usize = 128;
        let mut length = 0;
        // SAFETY: It is a string, so it is not converted, and it stays on the stack until the call is over.
        let bytes = (self.type_at(index) == ffi::LUA_TSTRING).then(|| unsafe {
            let start = ffi::lua_tolstring(self.state, index, &mut length);
            std::slice::from_raw_parts(start.cast(), length)
        });
        bytes.filter(|bytes| bytes.len() <= SHORT)
    }

    pub fn text(&self, index: c_int) -> Option<&str> {
        str::from_utf8(self.short_bytes(index)?).ok()
    }

    /// A flag, a number or a vector.
    #[inline]
    pub fn plain(&self, index: c_int) -> Option<Value> {
        let state = self.state;
        // SAFETY: See the type. Each value is read as what it is.
        let kind = unsafe {
            match self.type_at(index) {
                ffi::LUA_TBOOLEAN => Kind::Flag(ffi::lua_toboolean(state, index) != 0),
                ffi::LUA_TNUMBER if ffi::lua_isinteger(state, index) != 0 => {
                    Kind::Whole(ffi::lua_tointeger(state, index))
                }
                ffi::LUA_TNUMBER => Kind::Number(ffi::lua_tonumber(state, index)),
                ffi::LUA_TTABLE if ffi::lua_getmetatable(state, index) != 0 => {
                    let is_vector = ffi::lua_rawequal(state, -1, VECTOR) != 0;
                    let [x, y] = X_AND_Y.map(|key| {
                        ffi::lua_pushvalue(state, key);
                        (ffi::lua_rawget(state, index) == ffi::LUA_TNUMBER)
                            .then(|| ffi::lua_tonumber(state, -1))
                    });
                    ffi::lua_pop(state, 3);
                    is_vector.then_some(Kind::Vector(Vector::Two([x?, y?])))?
                }
                _ => return None,
            }
        };
        Some(Value { kind, origin: Origin::Guest })
    }

    /// Does `work` with the field whose path this is.
    #[inline]
    pub fn with_field<T>(
        &self,
        world: &mut World,
        index: c_int,
        work: impl FnOnce(&mut World, &Field) -> Option<T>,
    ) -> Option<T> {
        let path = self.short_bytes(index)?;
        let place = path.as_ptr().addr() % 127;
        // It is taken out, as `work` may lead to another script.
        let recent = self.kit.fields.borrow().0[place].take();
        let field = match recent.filter(|field| field.path.as_bytes() == path) {
            Some(field) => field,
            None => world.registry.field(str::from_utf8(path).ok()?).ok()?,
        };
        let outcome = work(world, &field);
        self.kit.fields.borrow().0[place] = Some(field);
        outcome
    }
}

impl Vm {
    /// Puts a quick way before a function that holds the kit.
    pub fn add_quick(&self, (table, name): (&Table, &str), way: Way) -> mlua::Result<()> {
        let (kit, slow) = (&self.kit, table.raw_get::<Function>(name)?);
        let own = Arc::clone(kit);
        let panic = self.lua.create_function(move |_, ()| {
            let panic = own.panic.borrow().take();
            panic.map_or(Ok(()), |panic| resume_unwind(panic))
        })?;
        let upvalues = (slow, &kit.ids, &kit.scopes, &kit.vector, "x", "y", panic);
        // SAFETY: mlua protects this call. These are the upvalues that `call` expects.
        let quick: Function = unsafe {
            self.lua.exec_raw(upvalues, |state| {
                ffi::lua_pushlightuserdata(state, Arc::as_ptr(kit).cast_mut().cast());
                ffi::lua_pushlightuserdata(state, way as *mut c_void);
                ffi::lua_pushcclosure(state, call, 9);
            })
        }?;
        table.raw_set(name, quick)
    }
}

#[inline]
fn try_way(way: Way, given: &Given<'_>) -> Option<Reply> {
    let meter = &given.kit.meter;
    given.kit.world.with(|world| {
        if *given.kit.is_loading.borrow() || !meter.try_charge(steps::CALL_INSTRUCTIONS, steps::QUICK_CALL) {
            return None;
        }
        let outer = world.work.replace(Work::default());
        let reply = way(world, given);
        meter.add_steps(std::mem::replace(&mut world.work, outer).as_ref().map_or(0, costs::steps_of));
        reply
    })?
}

unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: `add_quick` has given it these upvalues, which no script can reach. When Lua may raise an error, nothing in
    // this frame needs a drop.
    unsafe {
        let kit = &*ffi::lua_touserdata(state, KIT).cast::<Kit>();
        let way = std::mem::transmute::<*mut c_void, Way>(ffi::lua_touserdata(state, WAY));
        let given = Given { state, kit, count: ffi::lua_gettop(state) };
        let outcome = catch_unwind(AssertUnwindSafe(|| try_way(way, &given)));
        let Ok(reply) = outcome.map_err(|panic| *kit.panic.borrow() = Some(panic)) else {
            // It goes on in a function of mlua's, which carries it through Lua.
            ffi::lua_pushvalue(state, PANIC);
            ffi::lua_call(state, 0, 0);
            return 0;
        };
        match reply {
            Some(Reply::Nil) => ffi::lua_pushnil(state),
            Some(Reply::Flag(flag)) => ffi::lua_pushboolean(state, flag.into()),
            Some(Reply::Whole(whole)) => ffi::lua_pushinteger(state, whole),
            Some(Reply::Number(number)) => ffi::lua_pushnumber(state, number),
            Some(Reply::Vector(pair)) => {
                ffi::lua_createtable(state, 0, 2);
                for index in 0..2 {
                    ffi::lua_pushvalue(state, X_AND_Y[index]);
                    ffi::lua_pushnumber(state, pair[index]);
                    ffi::lua_rawset(state, -3);
                }
                ffi::lua_pushvalue(state, VECTOR);
                ffi::lua_setmetatable(state, -2);
            }
            Some(Reply::Entity(entity))
                if ffi::lua_rawgeti(state, SCOPES, entity.to_bits().get() as i64) == ffi::LUA_TTABLE => {}
            _ => {
                ffi::lua_settop(state, given.count);
                ffi::lua_pushvalue(state, SLOW);
                ffi::lua_insert(state, 1);
                ffi::lua_call(state, given.count, 1);
            }
        }
        1
    }
}
