//! Saves a callback that waits, and resumes it.
//!
//! Each function on its stack is saved with the hash of its code, the call that it is in, and its registers. To resume it, each
//! is called again, stopped before its first instruction, given its registers and moved to that call, which then calls the next.
//! No script does anything meanwhile. Lua trusts what its compiler has put into a few registers, so [`Layout`] checks those.
#![expect(unsafe_code, reason = "Lua has no interface that resumes a function in its middle")]

use foldhash::HashMap;
use mlua::{Function, LuaString, MultiValue, Table, Value as LuaValue};

use super::super::coroutine::{Coroutine, Stop, value_of_upvalue};
use super::super::vm::Vm;
use super::builder::Builder;
use super::code::{self, Prototype, dump_of_script};
use super::layout::Layout;
use super::model::{Datum, Frame, Object, ScriptFrame, Stack};
use super::reader::Reader;
use crate::World;

const MOST_FRAMES: usize = 200;
const MOST_VARARGS: usize = 1000;

/// What a wait can be inside, so that it could not be resumed.
const IN_LIBRARY: &str = "a function that a built-in one has called, such as the condition of `wait_until`";
const IN_LOOP: &str = "a function that holds `next` or what `gmatch` gives, as a loop with those does";

/// For a wait that could not be resumed, it gives what that is inside.
pub(super) fn read(
    vm: &Vm,
    reader: &mut Reader,
    coroutine: &Coroutine,
) -> mlua::Result<Result<Stack, &'static str>> {
    let (kit, thread) = (&*vm.kit, coroutine.thread(&vm.lua)?);
    let (get_info, get_local): (Function, Function) =
        (kit.debug.raw_get("getinfo")?, kit.debug.raw_get("getlocal")?);
    let (mut frames, mut waiter) = (Vec::new(), None);
    // At level 0 is Lua's `yield`.
    for level in 1..MOST_FRAMES {
        let Some(info) = get_info.call::<Option<Table>>((&thread, level, "f"))? else {
            frames.reverse();
            let place = coroutine.place(&vm.lua).unwrap_or_default();
            return Ok(waiter
                .map(|(waiter, argument)| Stack { place, frames, waiter, argument })
                .ok_or(IN_LIBRARY));
        };
        let function: Function = info.raw_get("func")?;
        let mut local = |number: isize| -> mlua::Result<Local> {
            let (name, value) = get_local.call::<(Option<LuaString>, LuaValue)>((&thread, level, number))?;
            let datum = reader.datum(kit, &value)?;
            // The order of `next` would not be the same, and what `gmatch` gives cannot be saved.
            let is_lost = value.is_function()
                && (kit.resumable.raw_get::<LuaValue>("next")? == value
                    || matches!(datum, Datum::Object(_))
                        && matches!(reader.object(kit, &datum)?, Object::Unsaved));
            Ok(if name.is_none() {
                Local::Absent
            } else if is_lost {
                Local::Lost
            } else {
                Local::Is(datum)
            })
        };
        match (level, kit.resumable.raw_get::<Option<String>>(&function)?.as_deref()) {
            (1, Some("wait")) => waiter = Some(("wait".into(), Datum::Nil)),
            (1, Some(name @ ("wait_until" | "wait_event"))) => match local(1)? {
                Local::Is(argument) => waiter = Some((name.into(), argument)),
                _ => return Ok(Err(IN_LOOP)),
            },
            (_, Some("inside_pcall")) => {}
            (_, Some("handle")) => frames.push(Frame::Handling),
            (_, Some("pcall")) => frames.push(Frame::Protected(None)),
            (_, Some("xpcall")) => match local(2)? {
                Local::Is(handler) => frames.push(Frame::Protected(Some(handler))),
                _ => return Ok(Err(IN_LOOP)),
            },
            _ => {
                let Some(dump) = dump_of_script(&function) else { return Ok(Err(IN_LIBRARY)) };
                let (prototype, position) = (Prototype::of_dump(&dump)?, coroutine.position(&vm.lua, level));
                let layout = Layout::new(&prototype);
                let call = position
                    .filter(|it| it.instructions == layout.length())
                    .and_then(|it| it.saved.checked_sub(1));
                let Some(call) = call.filter(|&call| layout.is_call(call)) else {
                    return Ok(Err("a metamethod or an iterator function"));
                };
                let Some(count) = layout.registers_at(call) else { return Ok(Err("the braces of a list")) };
                let (mut registers, mut varargs) = (Vec::new(), Vec::new());
                for number in (1..=count as isize).chain((1..).map(|number| -number)) {
                    match local(number)? {
                        Local::Is(datum) if number > 0 => registers.push(datum),
                        Local::Is(datum) if varargs.len() < MOST_VARARGS => varargs.push(datum),
                        Local::Absent if number < 0 => break,
                        Local::Is(_) => return Ok(Err("a call with over 1000 arguments")),
                        _ => return Ok(Err(IN_LOOP)),
                    }
                }
                let (function, code) = (reader.datum(kit, &LuaValue::Function(function))?, prototype.hash);
                frames.push(Frame::Script(ScriptFrame {
                    function,
                    code,
                    call,
                    registers,
                    varargs,
                    shared: Vec::new(),
                    level,
                }));
            }
        }
    }
    Ok(Err("200 calls"))
}

enum Local {
    Absent,
    Lost,
    Is(Datum),
}

/// Notes which registers are the locals that functions use, of those that are `saved`.
pub(super) fn find_shared<'a>(
    vm: &Vm,
    reader: &Reader,
    saved: impl Fn(&Datum) -> bool,
    stacks: impl Iterator<Item = (&'a Coroutine, &'a mut Stack)>,
) {
    let locals = reader.locals.iter().map(|(&number, local)| (Datum::Object(number), local.address));
    // SAFETY: The reader holds a function for each of its locals.
    let by_value =
        locals.filter(|it| saved(&it.0)).map(|(local, id)| (unsafe { value_of_upvalue(id) }, local));
    let by_value = HashMap::from_iter(by_value);
    for (coroutine, stack) in stacks {
        for frame in &mut stack.frames {
            if let Frame::Script(frame) = frame
                && let Some(position) = coroutine.position(&vm.lua, frame.level)
            {
                let local = |register| Some((register, by_value.get(&position.register(register))?.clone()));
                frame.shared = (0..frame.registers.len()).filter_map(local).collect();
            }
        }
    }
}

/// It is nothing if an update has changed one of its functions, or lost something that it holds.
pub(super) fn resume(
    world: &World,
    vm: &Vm,
    builder: &mut Builder<'_>,
    stack: &Stack,
) -> mlua::Result<Option<Coroutine>> {
    let (lua, own) = (&vm.lua, |name: &str| vm.kit.resumable.raw_get::<Function>(name));
    let bind = own("bind")?;
    // All is checked before anything runs. A wrong argument would be an error, and that would call a handler.
    let is_waiter = match (&*stack.waiter, &stack.argument) {
        ("wait", Datum::Nil) | ("wait_until", _) => true,
        ("wait_event", Datum::Text(name)) => name.len() <= 1024,
        _ => false,
    };
    let mut is_whole = is_waiter && stack.frames.len() < MOST_FRAMES;
    let mut value = |datum: &Datum| {
        builder.value(world, datum).inspect(|value| is_whole &= !(value.is_nil() && datum.is_reference()))
    };
    // From the innermost out, each is wrapped in a function of no arguments, for the one outside it to call.
    let mut callee: LuaValue =
        bind.call((own(if is_waiter { &stack.waiter } else { "wait" })?, value(&stack.argument)?))?;
    let mut scripts = Vec::new();
    for frame in stack.frames.iter().rev().take(MOST_FRAMES) {
        callee = match frame {
            Frame::Handling => bind.call((own("handle")?, callee))?,
            Frame::Protected(None) => bind.call((own("pcall")?, callee))?,
            Frame::Protected(Some(handler)) => bind.call((own("xpcall")?, callee, value(handler)?))?,
            Frame::Script(frame) => {
                let LuaValue::Function(function) = value(&frame.function)? else { return Ok(None) };
                if code::hash_of(&function) != Some(frame.code)
                    || frame.registers.len() > usize::from(u8::MAX)
                    || frame.varargs.len() > MOST_VARARGS
                {
                    return Ok(None);
                }
                let mut arguments = vec![LuaValue::Function(function.clone())];
                arguments.resize(1 + usize::from(function.info().num_params), LuaValue::Nil);
                for vararg in &frame.varargs {
                    arguments.push(value(vararg)?);
                }
                let registers = frame.registers.iter().map(&mut value).collect::<mlua::Result<Vec<_>>>()?;
                scripts.push((frame, function, registers, callee));
                bind.call(MultiValue::from_vec(arguments))?
            }
        };
    }
    if !is_whole {
        return Ok(None);
    }
    let mut coroutine = Coroutine::new(lua)?;
    let mut stop = coroutine.step(lua, Some(&callee))?;
    for (frame, function, registers, callee) in scripts.into_iter().rev() {
        if stop != Stop::BeforeInstruction
            || !enter(vm, builder, &mut coroutine, (frame, &function), registers, callee)?
        {
            return Ok(None);
        }
        stop = coroutine.step(lua, None)?;
    }
    Ok((stop == Stop::InWait).then_some(coroutine))
}

/// Takes a function that has stopped before its first instruction to its call. If it says no, the coroutine must not run again.
fn enter(
    vm: &Vm,
    builder: &mut Builder<'_>,
    coroutine: &mut Coroutine,
    (frame, function): (&ScriptFrame, &Function),
    registers: Vec<LuaValue>,
    callee: LuaValue,
) -> mlua::Result<bool> {
    let (lua, debug, thread) = (&vm.lua, &vm.kit.debug, coroutine.thread(&vm.lua)?);
    let Some(dump) = dump_of_script(function) else { return Ok(false) };
    let prototype = Prototype::of_dump(&dump)?;
    let (layout, position) = (Layout::new(&prototype), coroutine.position(lua, 0));
    let is_there = position.is_some_and(|it| {
        // Whether this is past the instruction that a hook has stopped before depends on Lua's release.
        let is_at_start = it.saved.checked_sub(layout.first()).is_some_and(|past| past <= 1);
        is_at_start && it.function == function.to_pointer().addr() && it.instructions == layout.length()
    });
    if !(is_there && layout.admits(frame.call, &registers)) {
        return Ok(false);
    }
    let (get_local, set_local): (Function, Function) =
        (debug.raw_get("getlocal")?, debug.raw_get("setlocal")?);
    let mut next = layout.first();
    // Only an instruction that makes a closure can tie a local to its register.
    for (register, local) in &frame.shared {
        let Some(capture) = layout.capture(frame.call, *register) else { return Ok(false) };
        // SAFETY: That instruction reads no register, and the coroutine stops again after it.
        unsafe { coroutine.jump(lua, capture.instruction as isize - next as isize) };
        if coroutine.step(lua, None)? != Stop::BeforeInstruction {
            return Ok(false);
        }
        next = capture.instruction + 1;
        let (_, closure): (LuaValue, Function) = get_local.call((&thread, 0, capture.register + 1))?;
        builder.tie_local(local, &closure, capture.upvalue + 1)?;
    }
    let values = registers.into_iter().chain([callee]).chain(std::iter::repeat(LuaValue::Nil));
    for (number, value) in (1..=layout.most_registers()).zip(values) {
        set_local.call::<()>((&thread, 0, number, value))?;
    }
    // SAFETY: The layout has admitted these registers at this call, and only the locals that it has allowed are tied.
    unsafe { coroutine.jump(lua, frame.call as isize - next as isize) };
    Ok(true)
}
