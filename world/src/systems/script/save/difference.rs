//! What the game has changed in an object that a top level made.

use super::model::{Change, Datum, Entries, Object, TableChange, is_list};
use super::names::{Original, UNNAMED};

/// It is nothing if the object is as its top level left it.
pub(super) fn difference(original: &Original, now: Object) -> Option<Change> {
    let (was, now) = match (original, now) {
        (Original::Local { value, .. }, Object::Local(now)) => {
            return (*value != now).then_some(Change::Local(now));
        }
        (Original::Table(was), Object::Table(_, now)) => (was, now),
        _ => return None,
    };
    let wholes = |entries: &Entries| {
        Vec::from_iter(entries.iter().filter_map(|(key, _)| match key {
            Datum::Whole(whole) => Some(*whole),
            _ => None,
        }))
    };
    // An update may move a list's items, and so a change must not go by an index.
    let has_other_item = now
        .entries
        .iter()
        .any(|it| matches!(it.0, Datum::Whole(_)) && was.entries.binary_search(it).is_err());
    let mut change = TableChange {
        has_list: wholes(&was.entries) != wholes(&now.entries) || has_other_item && is_list(&was.entries),
        metatable: (was.metatable != now.metatable).then_some(now.metatable),
        ..TableChange::default()
    };
    let is_in_list = |key: &Datum| change.has_list && matches!(key, Datum::Whole(_));
    let mut is_there = vec![false; was.entries.len()];
    for (key, value) in now.entries {
        let index = was.entries.binary_search_by(|entry| entry.0.cmp(&key)).ok();
        index.into_iter().for_each(|index| is_there[index] = true);
        match index.map(|index| &was.entries[index].1).filter(|_| !is_in_list(&key)) {
            Some(old) if *old == value => {}
            Some(old) if *old != UNNAMED => change.changed.push((key, value)),
            _ => change.added.push((key, value)),
        }
    }
    let gone = was.entries.iter().zip(is_there).filter(|&((key, _), is_there)| !is_there && !is_in_list(key));
    change
        .changed
        .extend(gone.filter(|((key, _), _)| *key != UNNAMED).map(|((key, _), _)| (key.clone(), Datum::Nil)));
    // The entries under keys with no name are all replaced, also by none.
    let has_unnamed_keys = was.entries.last().is_some_and(|(key, _)| *key == UNNAMED);
    let is_same = change.changed.is_empty() && change.added.is_empty() && change.metatable.is_none();
    (!is_same || change.has_list || has_unnamed_keys).then_some(Change::Table(change))
}
