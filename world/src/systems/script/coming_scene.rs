//! A scene's file is read, which runs its scripts' top levels, before the old scene ends. They get the new one's `scene`.

use mlua::{Table, Value as LuaValue};

use super::Scripts;
use super::errors::plain;
use super::vm::Vm;
use crate::{Result, World};

/// While a scene is being read, swaps what is in `scene` with what is in the coming one. It comes before and after a top level.
pub(super) fn swap(world: &mut World, vm: &Vm) -> Result<()> {
    if !world.entities.is_reading_scene {
        return Ok(());
    }
    let scripts = Scripts::of_mut(world);
    let swap = || {
        let aside = vm.lua.create_table()?;
        move_all(&vm.kit.scene, &aside)?;
        scripts.coming_scene.replace(aside).map_or(Ok(()), |other| move_all(&other, &vm.kit.scene))
    };
    vm.kit.meter.unlimited(swap).map_err(plain)
}

/// Empties `scene`, but for what the new one's top levels have put there.
pub(super) fn begin(world: &mut World) -> mlua::Result<()> {
    let scripts = Scripts::of_mut(world);
    let (Some(vm), coming) = (&scripts.vm, scripts.coming_scene.take()) else { return Ok(()) };
    vm.kit.scene.clear()?;
    coming.map_or(Ok(()), |coming| vm.kit.meter.unlimited(|| move_all(&coming, &vm.kit.scene)))
}

fn move_all(from: &Table, to: &Table) -> mlua::Result<()> {
    from.for_each(|key: LuaValue, value: LuaValue| to.raw_set(key, value))?;
    from.clear()
}
