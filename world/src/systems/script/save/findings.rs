//! What a top level found in `game` and `scene`, so that a restore can let it find that again.
//!
//! Lua cannot tell which keys were read. So this notes those that the script's code names, and some more beside them.

use std::collections::{BTreeSet, VecDeque};

use foldhash::{HashMap, HashSet};
use mlua::{Function, Lua, Table, Value as LuaValue};

use super::super::errors::raise;
use super::super::vm::Kit;
use super::code::Prototype;
use super::model::{Datum, Finding, Findings};
use super::reader::Reader;

const MOST_FINDINGS: usize = 256;
/// Of one table, beside those that the code names.
const MOST_OTHER_KEYS: usize = 64;
const LONGEST_ROUTE: usize = 8;

/// The texts in these files' code.
fn named_keys(chunks: &[Function]) -> mlua::Result<BTreeSet<Datum>> {
    let mut keys = BTreeSet::new();
    for dump in chunks.iter().map(|chunk| chunk.dump(false)) {
        let mut unread = vec![Prototype::of_dump(&dump)?];
        while let Some(prototype) = unread.pop() {
            keys.extend(prototype.texts.iter().map(|&text| Datum::Text(text.into())));
            unread.extend(prototype.inner);
        }
    }
    Ok(keys)
}

pub(super) fn scopes(kit: &Kit) -> [(Datum, &Table); 2] {
    [(Datum::text("game"), &kit.game), (Datum::text("scene"), &kit.scene)]
}

pub(super) fn survey(kit: &Kit, reader: &mut Reader, chunks: &[Function]) -> mlua::Result<Findings> {
    let named = named_keys(chunks)?;
    let (mut findings, mut seen) = (Findings::new(), HashSet::default());
    let mut unread = VecDeque::from(scopes(kit).map(|(key, scope)| (vec![key], scope.clone())));
    while let Some((route, table)) = unread.pop_front() {
        if !seen.insert(table.to_pointer()) || route.len() == LONGEST_ROUTE {
            findings.insert(route, Finding::PartOfTable);
            continue;
        }
        let is_named = route.len() == 1 || route.last().is_some_and(|key| named.contains(key));
        let entries = reader.contents(kit, &table)?.1.entries.into_iter().filter(|(key, _)| key.is_literal());
        let (mut entries, others): (Vec<_>, Vec<_>) = entries.partition(|(key, _)| named.contains(key));
        let count = entries.len() + others.len();
        entries.extend(others.into_iter().take(if is_named { MOST_OTHER_KEYS } else { 0 }));
        entries.truncate(MOST_FINDINGS.saturating_sub(findings.len()));
        if entries.len() < count && route.len() > 1 {
            findings.insert(route.clone(), Finding::PartOfTable);
        }
        let name: Option<usize> = kit.names.of_objects.raw_get(&table)?;
        for entry in entries {
            let route = [&route[..], std::slice::from_ref(&entry.0)].concat();
            let finding = match reader.value(kit, &entry.1)? {
                LuaValue::Table(inner) => {
                    unread.push_back((route.clone(), inner));
                    Finding::Table
                }
                LuaValue::Function(_) => Finding::Function,
                // What another top level has made, and the game has not changed, follows an update.
                _ if name.is_some_and(|name| is_original(kit, name, &entry)) => continue,
                _ => Finding::Literal(entry.1),
            };
            findings.insert(route, finding);
        }
    }
    Ok(findings)
}

fn is_original(kit: &Kit, name: usize, entry: &(Datum, Datum)) -> bool {
    kit.names.list().original_table(name).is_some_and(|it| it.entries.binary_search(entry).is_ok())
}

/// The entries that hold a finding for now: each table and key, with what was there and what is there.
pub(super) struct Overlay(Vec<(Table, LuaValue, LuaValue, LuaValue)>);

impl Overlay {
    /// A table that is missing is taken from the `saved` scopes, if they are given and have it, or else is made.
    pub fn new(lua: &Lua, kit: &Kit, findings: &Findings, saved: Option<&[Table; 2]>) -> mlua::Result<Self> {
        let (roots, mut tables, mut replaced) = (scopes(kit), HashMap::default(), Vec::new());
        let mut reader = Reader::new(lua, kit)?;
        for (place, (key, scope)) in roots.iter().enumerate() {
            tables
                .insert(std::slice::from_ref(key), (Table::clone(scope), saved.map(|it| it[place].clone())));
        }
        for (route, finding) in findings {
            let Some((key, parent)) = route.split_last() else { continue };
            let Some((table, saved)) = tables.get(parent).cloned() else { continue };
            let key = key.to_lua(lua)?;
            let present: LuaValue = table.raw_get(&key)?;
            let saved = saved.map_or(Ok(LuaValue::Nil), |saved| saved.raw_get(&key))?;
            let wanted = match finding {
                Finding::Literal(literal) => literal.to_lua(lua)?,
                Finding::Function if !present.is_nil() => continue,
                Finding::Function if saved.is_function() => saved.clone(),
                // One that a callback has made comes later. This keeps its place in a list.
                Finding::Function => LuaValue::Function(lua.create_function(|lua, ()| {
                    Err::<(), _>(raise(lua, "it calls a function that the save has lost"))
                })?),
                Finding::PartOfTable if saved.is_table() => saved.clone(),
                _ if present.is_table() => present.clone(),
                _ if saved.is_table() => saved.clone(),
                _ => LuaValue::Table(lua.create_table()?),
            };
            if let LuaValue::Table(inner) = &wanted {
                if *finding == Finding::Table
                    && wanted != present
                    && !kit.names.of_objects.contains_key(inner)?
                {
                    // What the game has added since is hidden.
                    reader.forget_texts();
                    for (key, _) in
                        reader.contents(kit, inner)?.1.entries.into_iter().filter(|it| it.0.is_literal())
                    {
                        let own_key = key.to_lua(lua)?;
                        if !findings.contains_key(&[&route[..], &[key]].concat()) {
                            replaced.push((
                                inner.clone(),
                                own_key.clone(),
                                inner.raw_get(&own_key)?,
                                LuaValue::Nil,
                            ));
                            inner.raw_set(own_key, LuaValue::Nil)?;
                        }
                    }
                }
                tables.insert(route, (inner.clone(), saved.as_table().cloned()));
            }
            if wanted != present {
                table.raw_set(&key, &wanted)?;
                replaced.push((table, key, present, wanted));
            }
        }
        Ok(Self(replaced))
    }

    /// What the top level has written stays.
    pub fn remove(self) -> mlua::Result<()> {
        for (table, key, earlier, put) in self.0.into_iter().rev() {
            if table.raw_get::<LuaValue>(&key)? == put {
                table.raw_set(key, earlier)?;
            }
        }
        Ok(())
    }
}
