//! Dropping from a save what a component's type has lost.

use crate::registry::Registered;
use crate::value::{Kind, Rare};
use crate::{Error, Value};

pub(super) fn lost(value: &Value, what: &str) -> Error {
    value.error(format!("the game has no `{what}` any more, so it is dropped"))
}

pub(super) fn lost_field(value: &Value, component: &str, key: &str) -> Error {
    value.error(format!("`{component}` has no field `{key}` any more, so it is dropped"))
}

impl Registered {
    /// Takes out as little as it can around an option that an enum no longer has: the item of the innermost list or map, or
    /// else the field, which goes back to what `base` has. It says whether it did.
    pub(super) fn drop_variant(
        &self,
        whole: &mut Value,
        base: &Value,
        keys: &[&str],
        name: &str,
        losses: &mut Vec<Error>,
    ) -> bool {
        let mut found = None;
        let outcome = prune(whole, Some(base), keys, name, &mut found);
        if outcome == Pruned::Holds {
            *whole = base.clone();
        }
        let message = format!("`{}` has no option `{name}` any more, so what holds it is dropped", self.name);
        losses.extend(found.map(|variant: Value| variant.error(message)));
        outcome != Pruned::Clean
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Pruned {
    Clean,
    Mended,
    /// It has the option, and has to go as a whole.
    Holds,
}

/// Any item of a list stands for the one that `keys` name, so that one pass mends them all.
fn prune(
    value: &mut Value,
    base: Option<&Value>,
    keys: &[&str],
    name: &str,
    found: &mut Option<Value>,
) -> Pruned {
    let Some((&key, rest)) = keys.split_first() else {
        let is_it = value.as_text() == Some(name)
            || value.entries().is_some_and(|it| it.len() == 1 && it.contains_key(name));
        if is_it {
            found.get_or_insert_with(|| value.clone());
        }
        return if is_it { Pruned::Holds } else { Pruned::Clean };
    };
    let mut outcome = Pruned::Clean;
    let mut stays = |item: &mut Value| {
        let own = prune(item, None, rest, name, found);
        outcome = outcome.max(own.min(Pruned::Mended));
        own != Pruned::Holds
    };
    match &mut value.kind {
        Kind::List(items) => items.retain_mut(stays),
        Kind::Rare(rare) => match &mut **rare {
            Rare::Pairs(pairs) => pairs.retain_mut(|pair| pair.iter_mut().all(&mut stays)),
            Rare::Some(inner) => return prune(inner, None, keys, name, found),
            Rare::Wide(_) | Rare::Bytes(_) => {}
        },
        Kind::Table(entries) | Kind::Choice(entries) => {
            let (fields, Some(part)) = (base.and_then(Value::entries), entries.get_mut(key)) else {
                return outcome;
            };
            let original = fields.and_then(|fields| fields.get(key));
            outcome = match rest.is_empty() && key == name {
                true => {
                    found.get_or_insert_with(|| part.clone());
                    entries.remove(key);
                    return Pruned::Mended;
                }
                false => prune(part, original, rest, name, found),
            };
            match original {
                _ if outcome != Pruned::Holds || fields.is_none() => return outcome,
                Some(original) => *part = original.clone(),
                None => _ = entries.remove(key),
            }
            outcome = Pruned::Mended;
        }
        _ => {}
    }
    outcome
}
