//! Dropping from a save what a component's type has lost.

use crate::registry::Registered;
use crate::value::{Kind, Rare, Role};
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
        way: &[(&str, Role)],
        name: &str,
        losses: &mut Vec<Error>,
    ) -> bool {
        let mut lost = LostVariant { name, found: None };
        let outcome = lost.prune(whole, Some(base), way);
        if outcome == Pruned::Holds {
            *whole = base.clone();
        }
        let message = format!("`{}` has no option `{name}` any more, so what holds it is dropped", self.name);
        losses.extend(lost.found.map(|variant| variant.error(message)));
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

struct LostVariant<'a> {
    name: &'a str,
    /// Its first use, for the report's place.
    found: Option<Value>,
}

impl LostVariant<'_> {
    /// Each item of a list or a map stands for the one that `way` names, so that one pass mends them all.
    fn prune(&mut self, value: &mut Value, base: Option<&Value>, way: &[(&str, Role)]) -> Pruned {
        let Some((&(key, role), rest)) = way.split_first() else {
            let is_it = value.as_text() == Some(self.name)
                || value.entries().is_some_and(|it| it.len() == 1 && it.contains_key(self.name));
            return if is_it { self.note(value) } else { Pruned::Clean };
        };
        let mut outcome = Pruned::Clean;
        let mut stays = |own: Pruned| {
            outcome = outcome.max(own.min(Pruned::Mended));
            own != Pruned::Holds
        };
        match (&mut value.kind, role) {
            (Kind::Rare(rare), _) => match &mut **rare {
                Rare::Pairs(pairs) => {
                    let side = usize::from(role == Role::MapValue);
                    pairs.retain_mut(|pair| stays(self.prune(&mut pair[side], None, rest)));
                }
                Rare::Some(inner) => return self.prune(inner, None, way),
                Rare::Wide(_) | Rare::Bytes(_) => {}
            },
            (Kind::List(items), Role::Item) => items.retain_mut(|item| stays(self.prune(item, None, rest))),
            (Kind::Table(entries), Role::MapKey) => {
                stays(entries.remove(self.name).map_or(Pruned::Clean, |it| self.note(&it)));
            }
            (Kind::Table(entries), Role::MapValue) => entries.retain(|key, part| {
                stays(self.prune_field(part, base.and_then(|base| base.at(&[key])), rest))
            }),
            (Kind::List(items), _) => {
                let Some(index) = key.parse().ok().filter(|&index| index < items.len()) else {
                    return outcome;
                };
                let original =
                    base.filter(|it| matches!(it.kind, Kind::List(_))).and_then(|it| it.parts().nth(index));
                return self.prune_field(&mut items[index], original, rest);
            }
            (Kind::Table(entries) | Kind::Choice(entries), _) => {
                let Some(part) = entries.get_mut(key) else { return outcome };
                let fields = base.and_then(Value::entries);
                let original = fields.and_then(|fields| fields.get(key));
                outcome = self.prune_field(part, original, rest);
                // The base has skipped this field, so the type does without it.
                if outcome == Pruned::Holds && original.is_some_and(|it| it.kind == Kind::Absent) {
                    entries.remove(key);
                    outcome = Pruned::Mended;
                }
            }
            _ => {}
        }
        outcome
    }

    /// What has to go is replaced by the original, unless that is a tag, which only fits its own variant's fields.
    fn prune_field(&mut self, part: &mut Value, original: Option<&Value>, way: &[(&str, Role)]) -> Pruned {
        match (self.prune(part, original, way), original.filter(|it| !it.is_tag() && it.kind != Kind::Absent))
        {
            (Pruned::Holds, Some(original)) => {
                *part = original.clone();
                Pruned::Mended
            }
            (outcome, _) => outcome,
        }
    }

    fn note(&mut self, place: &Value) -> Pruned {
        self.found.get_or_insert_with(|| place.clone());
        Pruned::Holds
    }
}
