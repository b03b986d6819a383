//! Counts the steps that Lua's own libraries take in C, where no hook runs. `library.lua` wraps their functions.

use std::sync::Arc;

use mlua::{Lua, Table, Value as LuaValue};

use super::limits::steps;
use super::meter::Meter;
use super::pattern::{Halt, Search};
use super::vm::run_own;

pub(super) fn install(lua: &Lua, meter: &Arc<Meter>) -> mlua::Result<()> {
    let host = lua.create_table()?;
    let own = Arc::clone(meter);
    host.set("charge", lua.create_function(move |lua, steps: f64| own.charge(lua, 0, steps as u64))?)?;
    let own = Arc::clone(meter);
    host.set("pay_for_sort", lua.create_function(move |lua, call| pay_for_sort(lua, &own, call))?)?;
    searches(lua, meter, &host)?;
    run_own(lua, include_str!("library.lua"), &host)
}

/// Says whether Lua can be left to sort the list. If not, each comparison has to pass through a Lua function to be counted.
fn pay_for_sort(lua: &Lua, meter: &Meter, (list, order): (LuaValue, LuaValue)) -> mlua::Result<bool> {
    const SHORT: usize = 256;
    let list = match (list, order) {
        (_, LuaValue::Function(order)) => return Ok(order.info().what != "C"),
        (LuaValue::Table(list), LuaValue::Nil) => list,
        // Lua refuses these.
        _ => return Ok(true),
    };
    let is_quick = |item: &mlua::Result<LuaValue>| match item {
        Ok(LuaValue::String(text)) => text.as_bytes().len() <= SHORT,
        other => matches!(other, Ok(LuaValue::Integer(_) | LuaValue::Number(_))),
    };
    let count = list.sequence_values().take_while(is_quick).count() as u64;
    meter.charge(lua, 0, 4 * count * u64::from(count.max(1).ilog2() + 4))?;
    Ok(list.metatable().is_none() && count == list.raw_len() as u64)
}

fn searches(lua: &Lua, meter: &Arc<Meter>, host: &Table) -> mlua::Result<()> {
    let own = Arc::clone(meter);
    let find = lua.create_function(move |lua, (text, pattern, init, is_plain): (_, _, _, bool)| {
        rehearse(lua, &own, [text, pattern], init, |search, length, init| {
            search.find(start(init, length), is_plain).map(drop)
        })
    })?;
    host.set("find", find)?;

    let own = Arc::clone(meter);
    let first = lua.create_function(move |lua, (text, pattern, init)| {
        rehearse(lua, &own, [text, pattern], init, |search, length, init| {
            search.first(start(init, length)).map(drop)
        })
    })?;
    host.set("match", first)?;

    let own = Arc::clone(meter);
    let next =
        lua.create_function(move |lua, (text, pattern, init, last_end): (_, _, _, Option<usize>)| {
            let mut end = last_end;
            rehearse(lua, &own, [text, pattern], init, |search, length, init| {
                let found = search.next(last_end.unwrap_or(start(init, length)), last_end)?;
                end = found.map(|found| found.end).or(end);
                Ok(())
            })?;
            Ok(end)
        })?;
    host.set("gmatch", next)?;

    let own = Arc::clone(meter);
    let count = lua.create_function(move |lua, (text, pattern, most)| {
        let mut count = 0;
        rehearse(lua, &own, [text, pattern], most, |search, _, most| {
            let most = most.and_then(|most| usize::try_from(most.max(0)).ok());
            search.count(most.unwrap_or(usize::MAX), &mut count)
        })?;
        Ok(count)
    })?;
    host.set("gsub", count)
}

/// Where a search begins, from 0, for Lua's `init`, which counts from 1, or from the end if it is negative.
fn start(init: Option<i64>, length: usize) -> usize {
    let distance = |init: i64| usize::try_from(init.unsigned_abs()).unwrap_or(usize::MAX);
    match init.unwrap_or(1) {
        init @ ..0 => length.saturating_sub(distance(init)),
        init => distance(init).saturating_sub(1),
    }
}

/// Pays for a search, which is given the text's length and the number. Arguments that Lua will refuse cost nothing.
fn rehearse(
    lua: &Lua,
    meter: &Meter,
    [text, pattern]: [LuaValue; 2],
    number: LuaValue,
    walk: impl FnOnce(&mut Search<'_>, usize, Option<i64>) -> Result<(), Halt>,
) -> mlua::Result<()> {
    /// What the two calls take, before any matching.
    const CALL: u64 = 50;
    let Some((text, pattern)) = lua.coerce_string(text)?.zip(lua.coerce_string(pattern)?) else {
        return Ok(());
    };
    let is_given = !number.is_nil();
    let number = if is_given { lua.coerce_integer(number)? } else { None };
    if is_given && number.is_none() {
        return Ok(());
    }
    let (text, pattern, mut outcome) = (text.as_bytes(), pattern.as_bytes(), Ok(()));
    let mut pay = |count: usize| {
        outcome = meter.charge(lua, 0, CALL + steps::PATTERN * count as u64);
        outcome.is_ok()
    };
    let mut search = Search::new(&text, &pattern, &mut pay);
    if walk(&mut search, text.len(), number) != Err(Halt::Unpaid) {
        search.finish();
    }
    outcome
}
