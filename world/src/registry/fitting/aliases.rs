//! Finding out which field an old name stands for.
//!
//! Serde does not list a field's aliases. But given a field under two names, it refuses with the field's own name.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::Value;
use crate::registry::Registered;
use crate::value::{Cause, Decoding, Form, Kind};

enum Key {
    AliasOf(&'static str),
    /// Its table takes any key, as a map does.
    Entry,
    Unknown,
}

impl Registered {
    /// What a key is that the table at `outer` does not have.
    fn identify(&self, base: &Value, outer: &[impl AsRef<str>], key: &str) -> Key {
        /// Only a struct has aliases, and none has more fields than this.
        const MOST_FIELDS: usize = 256;
        let siblings = base.at(outer).and_then(Value::entries).into_iter().flatten();
        for (_, sibling) in siblings.filter(|(_, it)| it.kind != Kind::Absent).take(MOST_FIELDS) {
            let (mut trial, decoding) = (base.clone(), Decoding { unknown: Some(RefCell::default()) });
            let value = Value::from(sibling.kind.clone());
            trial.at_mut(outer).and_then(Value::entries_mut).map(|table| table.insert(key.into(), value));
            match (self.convert)(&decoding, &trial, Form::Own) {
                Ok(whole) if whole.at(outer).is_some_and(|table| table.at(&[key]).is_some()) => {
                    return Key::Entry;
                }
                Ok(_) => return Key::Unknown,
                Err(mistake) => {
                    if let Cause::DuplicateField(name) = mistake.cause() {
                        return Key::AliasOf(name);
                    }
                }
            }
        }
        Key::Unknown
    }

    pub(super) fn is_alias(&self, base: &Value, outer: &[String], key: &str) -> bool {
        matches!(self.identify(base, outer, key), Key::AliasOf(_))
    }

    /// A path within the component, with the fields' own names.
    pub fn unaliased(&self, base: &Value, path: &str) -> String {
        let mut path = path.to_owned();
        self.unalias_all(base, [&mut path].into_iter());
        path
    }

    pub(super) fn unalias_all<'a>(&self, base: &Value, paths: impl Iterator<Item = &'a mut String>) {
        // By a table's path and a key. A map is asked once, for all its keys.
        let mut known = HashMap::<(String, Option<String>), Option<&str>>::default();
        for path in paths {
            let (mut keys, mut table) = (Vec::from_iter(path.split('.')), Some(base));
            for depth in 0..keys.len() {
                let Some(entries) = table.and_then(Value::entries) else { break };
                let (outer, key) = (keys[..depth].join("."), keys[depth]);
                if !entries.contains_key(key) && !known.contains_key(&(outer.clone(), None)) {
                    let asked = (outer.clone(), Some(key.to_owned()));
                    if !known.contains_key(&asked) {
                        match self.identify(base, &keys[..depth], key) {
                            Key::AliasOf(name) => known.insert(asked.clone(), Some(name)),
                            Key::Entry => known.insert((outer, None), None),
                            Key::Unknown => known.insert(asked.clone(), None),
                        };
                    }
                    keys[depth] = known.get(&asked).copied().flatten().unwrap_or(key);
                }
                table = entries.get(keys[depth]);
            }
            *path = keys.join(".");
        }
    }

    /// Gives the fields in `over`, which stands at `outer`, their own names. It says whether it renamed any.
    pub(super) fn rename_aliases(&self, base: &Value, outer: &mut Vec<String>, over: &mut Value) -> bool {
        let Some((own, fields)) = over.entries_mut().zip(base.at(outer).and_then(Value::entries)) else {
            return false;
        };
        let mut has_renamed = false;
        for key in Vec::from_iter(own.keys().filter(|key| !fields.contains_key(*key)).cloned()) {
            match self.identify(base, outer, &key) {
                Key::AliasOf(name) if !own.contains_key(name) => {
                    own.remove(&key).map(|value| own.insert(name.into(), value));
                    has_renamed = true;
                }
                _ => break,
            }
        }
        for (key, part) in own {
            outer.push(key.clone());
            has_renamed |= self.rename_aliases(base, outer, part);
            outer.pop();
        }
        has_renamed
    }
}
