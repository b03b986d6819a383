//! The tables of a bindings file.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use patchlight_files::{self as files, Table, suggestion};

use super::lists::{read_axis, read_chord};
use super::{Bindings, Entry, List};
use crate::{Player, Result};

const NEWEST_FORMAT: u32 = 1;

impl Bindings {
    /// Reads a bindings file that is already parsed as TOML.
    pub fn from_table(document: &Table) -> Result<Self> {
        document.expect_kind("input", NEWEST_FORMAT)?;
        document.allow_only(&[
            "kind",
            "format",
            "actions",
            "axes",
            "directions",
            "replaced",
            "types",
            "players",
        ])?;
        let mut tables = vec![(None, 0, document)];
        for group in document.section("players")? {
            let (players, table) = (read_players(group)?, group.value.table()?);
            table.allow_only(&["actions", "axes", "directions", "replaced", "types"])?;
            tables.extend(players.iter().map(|&player| (Some(player), players.len(), table)));
        }

        // What is said of fewer players takes the place of what is said of more.
        tables.sort_by_key(|&(player, width, _)| (player, Reverse(width)));
        let mut bindings = Self::default();
        for &(player, _, table) in &tables {
            let mut entries = read_entries(player, table)?;
            read_replaced(&mut entries, player, table)?;
            entries.extend(read_typed(player, table)?);
            let named: HashSet<_> = entries.iter().map(Entry::identity).collect();
            bindings.entries.retain(|old| !named.contains(&old.identity()));
            bindings.entries.extend(entries.iter().cloned());
        }
        for &(player, _, table) in &tables {
            bindings.read_directions(player, table)?;
        }
        Ok(bindings)
    }

    fn read_directions(&mut self, player: Option<Player>, table: &Table) -> Result<()> {
        let Some(value) = table.get("directions") else { return Ok(()) };
        let name = value.text()?;
        let own =
            self.entries.iter().filter(|entry| entry.player == player && entry.list.section() == "axes");
        let axes: Vec<&str> = own.map(|entry| &*entry.name).collect();
        if !axes.contains(&name) {
            return Err(
                value.error(format!("`{name}` is not among the `axes` beside it{}", suggestion(name, axes)))
            );
        }
        self.directions.retain(|old| old.0 != player);
        self.directions.push((player, name.into()));
        Ok(())
    }
}

impl Entry {
    pub(crate) fn identity(&self) -> (Option<Player>, Option<&str>, &'static str, &str) {
        (
            self.player,
            self.type_name.as_deref().filter(|_| self.is_under_type),
            self.list.section(),
            &self.name,
        )
    }
}

/// `2`, or `1-4`.
fn read_players(group: &files::Entry) -> Result<Vec<Player>> {
    let (first, last) = group.key.split_once('-').unwrap_or((&group.key, &group.key));
    // Each player has one spelling, so that saving knows which table has the last word.
    let player = |text| Player::first(Player::LIMIT).find(|player| player.number().to_string() == text);
    match (player(first), player(last)) {
        (Some(first), Some(last)) if first < last || !group.key.contains('-') => {
            Ok(Player::first(last.number()).skip(first.index()).collect())
        }
        _ => Err(group.location.error(format!(
            "expected a player from 1 to {}, or a range such as `1-4`, found `{}`",
            Player::LIMIT,
            group.key
        ))),
    }
}

/// The table `types`, whose entries are each for the action of one type alone.
fn read_typed(player: Option<Player>, table: &Table) -> Result<Vec<Entry>> {
    let mut all = Vec::new();
    for group in table.section("types")? {
        let table = group.value.table()?;
        table.allow_only(&["actions", "axes", "replaced"])?;
        let mut entries = read_entries(player, table)?;
        read_replaced(&mut entries, player, table)?;
        let typed = |entry| Entry { type_name: Some(group.key.clone().into()), is_under_type: true, ..entry };
        all.extend(entries.into_iter().map(typed));
    }
    Ok(all)
}

/// The table `replaced`. A line for an action that has no entry is left over from an edit by hand, and means nothing.
fn read_replaced(entries: &mut [Entry], player: Option<Player>, table: &Table) -> Result<()> {
    let Some(table) = table.get("replaced").map(files::Value::table).transpose()? else { return Ok(()) };
    table.allow_only(&["actions", "axes"])?;
    let replaced = read_entries(player, table)?;
    let lists: HashMap<_, _> = replaced.iter().map(|entry| (entry.identity(), &entry.list)).collect();
    for entry in entries {
        entry.replaced = lists.get(&entry.identity()).map(|&list| list.clone());
    }
    Ok(())
}

fn read_entries(player: Option<Player>, table: &Table) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for section in ["actions", "axes"] {
        for files::Entry { key, location, value, .. } in table.section(section)? {
            if key.trim().is_empty() || key.contains(char::is_control) {
                return Err(location.error("an action's name must be one line of visible text"));
            }
            let items = value.items().iter();
            let list = match section {
                "actions" => List::Chords(items.map(read_chord).collect::<Result<_>>()?),
                _ => List::Axes(items.map(read_axis).collect::<Result<_>>()?),
            };
            entries.push(Entry {
                player,
                name: key.clone(),
                type_name: None,
                is_under_type: false,
                location: Some(location.clone()),
                list,
                replaced: None,
            });
        }
    }
    Ok(entries)
}
