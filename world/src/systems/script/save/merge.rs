//! Joins what today's top levels have put into `game` and `scene` with what the save has there.
//!
//! The data is the save's. The keys of `game` and the functions that the old top levels did not make are added to it.

use foldhash::{HashMap, HashSet};
use mlua::{Table, Value as LuaValue};

use super::super::Scripts;
use super::super::vm::Vm;
use super::builder::Builder;
use super::findings::scopes;
use super::model::{Datum, Object, Route, Saved, ScriptFile, Sort, without_indices};
use super::snapshot::Snapshot;
use crate::World;

/// What has to be put back once the tables hold the save's contents.
#[derive(Default)]
pub(super) struct Additions {
    entries: Vec<(Table, LuaValue, LuaValue)>,
    metatables: Vec<(Table, Table)>,
    /// Each with its name.
    code: Vec<(Route, usize)>,
    /// The names of all that today's top levels have put into each list, of which any may be the new one.
    items: HashMap<Route, Vec<usize>>,
}

fn snapshots(world: &World) -> impl Iterator<Item = &Snapshot> {
    Scripts::of(world).modules.values().filter_map(|(_, module)| Some(&module.as_ref().ok()?.snapshot))
}

impl Additions {
    /// While the scopes are as the top levels have left them.
    pub fn gather(
        &mut self,
        world: &World,
        vm: &Vm,
        builder: &Builder<'_>,
        (saved, files): (&Saved, &[ScriptFile]),
    ) -> mlua::Result<()> {
        let old_keys = HashSet::from_iter(files.iter().flat_map(|file| &file.game_keys));
        for key in snapshots(world).flat_map(|it| &it.game_keys).filter(|key| !old_keys.contains(key)) {
            let key = key.to_lua(&vm.lua)?;
            self.entries.push((vm.kit.game.clone(), key.clone(), vm.kit.game.raw_get(key)?));
        }
        let mut old_code = HashMap::<_, isize>::default();
        for route in files.iter().flat_map(|file| &file.code) {
            *old_code.entry(route.clone()).or_default() += 1;
        }
        self.code.clear();
        self.items.clear();
        for (route, name) in snapshots(world).flat_map(|it| &it.code) {
            if route.last() == Some(&Datum::Nil) {
                self.items.entry(route.clone()).or_default().push(*name);
            }
            let left = old_code.entry(without_indices(route)).or_default();
            *left -= 1;
            if *left < 0 {
                self.code.push((route.clone(), *name));
            }
        }
        self.adopt(vm, builder, saved)
    }

    /// A table that a top level has made becomes the saved one at its place, so whatever holds it sees the save's data.
    fn adopt(&mut self, vm: &Vm, builder: &Builder<'_>, saved: &Saved) -> mlua::Result<()> {
        let (kit, new_code) = (&vm.kit, HashSet::from_iter(self.code.iter().map(|(_, name)| *name)));
        let (mut taken, mut adopted) = (builder.addresses()?, HashSet::default());
        let mut unread =
            vec![(kit.game.clone(), &saved.game, false), (kit.scene.clone(), &saved.scene, false)];
        while let Some((table, contents, is_in_new_code)) = unread.pop() {
            for (key, value) in contents.entries.iter().filter(|(key, _)| key.is_literal()) {
                let &Datum::Object(place) = value else { continue };
                let Object::Table(Sort::Plain, inner) = &saved.objects[place] else { continue };
                let LuaValue::Table(own) = table.raw_get(key.to_lua(&vm.lua)?)? else { continue };
                let name: Option<usize> = kit.names.of_objects.raw_get(&own)?;
                let is_new_code = name.is_some_and(|name| is_in_new_code || new_code.contains(&name));
                let is_ours = own.metatable().map_or(Ok(false), |it| kit.private.contains_key(it))?;
                if is_ours
                    || name.is_some() && !is_new_code
                    || adopted.contains(&place)
                    || !taken.insert(own.to_pointer().addr())
                {
                    continue;
                }
                adopted.insert(place);
                builder.replace(place, &own)?;
                if is_new_code {
                    self.keep_code_of(&own)?;
                }
                unread.push((own, inner, is_new_code));
            }
        }
        Ok(())
    }

    fn keep_code_of(&mut self, table: &Table) -> mlua::Result<()> {
        self.metatables.extend(table.metatable().map(|metatable| (table.clone(), metatable)));
        table.for_each(|key: LuaValue, value: LuaValue| {
            if value.is_function() || key.as_string().is_some_and(|key| key.as_bytes().starts_with(b"__")) {
                self.entries.push((table.clone(), key, value));
            }
            Ok(())
        })
    }

    /// Nothing that the save has is replaced.
    pub fn put_back(&self, vm: &Vm, builder: &Builder<'_>) -> mlua::Result<()> {
        for (table, key, value) in &self.entries {
            if table.raw_get::<LuaValue>(key)?.is_nil() {
                table.raw_set(key, value)?;
            }
        }
        for (table, metatable) in self.metatables.iter().filter(|(table, _)| table.metatable().is_none()) {
            builder.give_metatable(table, metatable.clone())?;
        }
        let mut lists = HashMap::default();
        for (route, name) in &self.code {
            let [scope, way @ .., key] = &route[..] else { continue };
            let mut table = scopes(&vm.kit).into_iter().find(|it| it.0 == *scope).map(|it| it.1.clone());
            for key in way {
                let inner = table.map_or(Ok(LuaValue::Nil), |table| table.raw_get(key.to_lua(&vm.lua)?))?;
                table = inner.as_table().cloned();
            }
            let Some(table) = table else { continue };
            let Some(items) = self.items.get(route) else {
                let key = key.to_lua(&vm.lua)?;
                if table.raw_get::<LuaValue>(&key)?.is_nil() {
                    table.raw_set(key, vm.kit.names.object(*name)?)?;
                }
                continue;
            };
            let missing = lists.entry(route).or_insert_with(|| {
                let there = HashSet::from_iter(
                    table.sequence_values::<LuaValue>().flatten().map(|it| it.to_pointer()),
                );
                let items = items.iter().flat_map(|&name| vm.kit.names.object(name));
                let missing = Vec::from_iter(items.filter(|item| !there.contains(&item.to_pointer())));
                let new = self.code.iter().filter(|(other, _)| other == route).count();
                let removed = missing.len().saturating_sub(new);
                missing.into_iter().skip(removed)
            });
            missing.try_for_each(|item| table.raw_seti(table.raw_len().saturating_add(1), item))?;
        }
        Ok(())
    }
}
