//! The scripts' part of a save: what the game has made or changed since their top levels ran.
//!
//! A top level makes the same tables and functions each time, or their successors after an update. So each of those gets a
//! name, such as "the key `count` of the local `Bag`", and a save holds only the name and what has changed there. All else
//! that a variable leads to is the game's, and is saved whole. A restore runs the top levels again, and then looks the
//! names up.
//!
//! | file | job |
//! | --- | --- |
//! | `model` | what a save holds |
//! | `reader` | reads Lua's objects into that form |
//! | `names`, `snapshot` | name what a top level has made, and remember how it was |
//! | `findings` | what a top level found in `game` and `scene` |
//! | `rows` | knows an item of a top-level list by what it holds |
//! | `code` | knows a function by its code, and makes another like it |
//! | `tasks`, `stack`, `layout` | timers, and callbacks that wait |
//! | `writer`, `walk`, `order`, `difference` | find what to save, in an order that equal worlds share |
//! | `notation`, `format1` | between the model and a [`Value`] |
//! | `restore`, `stages`, `builder`, `merge`, `length` | bring it all back |

mod builder;
mod code;
mod difference;
mod findings;
mod format1;
mod layout;
mod length;
mod merge;
mod model;
mod names;
mod notation;
mod order;
mod reader;
mod restore;
mod rows;
mod snapshot;
mod stack;
mod stages;
mod tasks;
mod walk;
mod writer;

pub(super) use self::model::CutWait;
use self::model::Saved;
pub(super) use self::names::Names;
pub(super) use self::snapshot::{Before, Snapshot, name_built_ins, name_exposed};
use super::Scripts;
use super::errors::plain;
use crate::{Error, Result, Value, World};

pub(super) fn save(world: &World) -> Result<Value> {
    let Some(vm) = &Scripts::of(world).vm else { return Ok(Value::default()) };
    let saved = vm.kit.meter.unlimited(|| writer::write(world, vm)).map_err(plain)?;
    report_cut_waits(world, &saved);
    Ok(notation::write(&saved))
}

pub(super) fn check(world: &mut World, saved: &Value) -> Result<()> {
    restore::check(world, &mut read(saved)?)
}

pub(super) fn restore(world: &mut World, saved: &Value) -> Result<()> {
    if saved.is_nothing() && Scripts::of(world).vm.is_none() {
        return Ok(());
    }
    let mut saved = read(saved)?;
    restore::restore(world, &mut saved)?;
    report_cut_waits(world, &saved);
    Scripts::of_mut(world).cut_waits = saved.cut_waits;
    Ok(())
}

fn read(saved: &Value) -> Result<Saved> {
    match saved.entries().is_some_and(|entries| entries.contains_key("format")) {
        true => format1::read(saved),
        false => notation::read(saved),
    }
}

fn report_cut_waits(world: &World, saved: &Saved) {
    for CutWait { place, cause } in &saved.cut_waits {
        report_cut(world, place, &format!("a save cuts this wait, which is inside {cause}"));
    }
}

fn report_cut(world: &World, (file, line): &(String, usize), why: &str) {
    warn_at(
        world,
        file,
        *line,
        format!("{why}; `init` or `run` begins again, and any other callback ends here"),
    );
}

fn warn_at(world: &World, file: &str, line: usize, message: String) {
    world.warn(match super::errors::line_of(&Scripts::of(world).sources, file, line) {
        Some(location) => location.error(message),
        None => Error::new(format!("{file}:{line}: {message}")),
    });
}
