//! Making a whole component of what a file, a script or an older version of the game has written.
//!
//! Serde tells nothing about a type but by reading and writing values of it. So each of these decodes what it has, mends what the
//! mistake names, and tries again.
//!
//! | given | use |
//! | --- | --- |
//! | a whole value that is known to fit | `normal`, or `exact` for a save |
//! | what a prefab writes over another | `overlaid` |
//! | one field from code or a script, or a whole component that may lack some | `with_field`, `completed` |
//! | from a save, a whole component, or its changed fields | `restored`, `patched` |

mod aliases;
mod gaps;
mod losses;

use std::cell::RefCell;

use self::gaps::{fill, find_gaps, is_only_written, keep_skipped};
use super::{Field, Registered};
use crate::value::{Cause, Decoding, Form, Kind, Mistake};
use crate::{Error, Result, Value};

/// No struct loses more fields at once, and a save may name any number.
const MOST_TRIALS: usize = 64;

impl Registered {
    /// The value as the type itself would write it.
    pub fn normal(&self, value: &Value) -> Result<Value> {
        self.placed(self.try_normal(value))
    }

    fn try_normal(&self, value: &Value) -> Result<Value, Mistake> {
        let mut normal = (self.convert)(&Decoding::default(), value, Form::Marked)?;
        keep_skipped(&mut normal, Some(value));
        Ok(normal)
    }

    /// The same for a save.
    pub fn exact(&self, value: &Value) -> Result<Value> {
        self.placed((self.convert)(&Decoding::default(), value, Form::Exact))
    }

    fn placed(&self, outcome: Result<Value, Mistake>) -> Result<Value> {
        Ok(outcome.map_err(|mistake| mistake.within(&self.name))?)
    }

    /// Lays `over` on `base`, or on the default, and checks the result. `true` stands for no change.
    pub fn overlaid(&self, base: Option<&Value>, over: &Value) -> Result<Value> {
        let base = base.unwrap_or(&self.default);
        if over.kind == Kind::Flag(true) && !self.is_flag() {
            return Ok(base.clone());
        }
        let lay = |over: &Value| {
            let mut value = base.clone();
            value.merge(over);
            self.try_normal(&value)
        };
        self.placed(lay(over).or_else(|mistake| {
            let mut renamed = over.clone();
            if self.rename_aliases(base, &mut Vec::new(), &mut renamed) {
                lay(&renamed)
            } else {
                Err(mistake)
            }
        }))
    }

    /// `base` with one field set, and checked.
    pub fn with_field(&self, base: &Value, field: &Field, value: &Value) -> Result<Value> {
        let set = |path: &str| {
            let mut whole = base.clone();
            whole.set(path, value.clone()).map_err(|error| field.blame(&error))?;
            self.normal(&whole)
        };
        set(field.rest()).or_else(|error| match self.unaliased(base, field.rest()) {
            path if path == field.rest() => Err(error),
            path => set(&path),
        })
    }

    /// A whole value, with the default's fields where it has none.
    pub fn completed(&self, value: &Value) -> Result<Value> {
        if value.kind == Kind::Flag(true) && !self.is_flag() {
            return Ok(self.default.clone());
        }
        self.placed(self.fit(value.clone(), &self.default, None))
    }

    /// The same for a value from a save. What the type has lost since is dropped, and goes into `losses`.
    pub fn restored(&self, mut value: Value, losses: &mut Vec<Error>) -> Result<Value> {
        // A marker that has gained fields.
        if value.is_nothing()
            && matches!(self.exact_default.kind, Kind::Table(_))
            && self.exact(&value).is_err()
        {
            value.kind = Kind::Table([].into());
        }
        self.placed(self.fit(value, &self.exact_default, Some(losses)))
    }

    /// The same for the fields in which a save differs from `base`, by their paths.
    pub fn patched(
        &self,
        base: &Value,
        changes: &[(&str, &Value)],
        losses: &mut Vec<Error>,
    ) -> Result<Value> {
        let base = self.exact(base)?;
        let lay = |changes: &[(String, &Value)]| {
            let mut whole = base.clone();
            for (path, value) in changes {
                if let Some((key, outer)) = keys(path).split_last() {
                    whole
                        .at_mut(outer)
                        .and_then(Value::entries_mut)
                        .map(|it| it.insert((*key).into(), (*value).clone()));
                } else {
                    whole = (*value).clone();
                }
            }
            whole
        };
        let mut changes = Vec::from_iter(changes.iter().map(|&(path, value)| (path.to_owned(), value)));
        let has_table = |path: &str| {
            keys(path)
                .split_last()
                .is_none_or(|(_, outer)| base.at(outer).is_some_and(|it| it.entries().is_some()))
        };
        let is_given_twice = || {
            let lenient = Decoding { unknown: Some(RefCell::default()) };
            (self.convert)(&lenient, &lay(&changes), Form::Own)
                .is_err_and(|it| matches!(it.cause(), Cause::DuplicateField(_)))
        };
        if changes.iter().any(|(path, _)| base.at(&keys(path)).is_none())
            && (!changes.iter().all(|(path, _)| has_table(path)) || is_given_twice())
        {
            self.unalias_all(&base, changes.iter_mut().map(|(path, _)| path));
        }
        let known = losses.len();
        let fitted = self.placed(self.fit(lay(&changes), &base, Some(losses)))?;
        // Serde passes over an unknown key without a word where a struct is flattened, or is inside some enums.
        let mut trials = 0..MOST_TRIALS;
        for (index, (path, value)) in changes.iter().enumerate() {
            let is_told =
                || losses[known..].iter().take(MOST_TRIALS).any(|loss| loss.location() == value.location());
            // A type that converts from an older form reads a field that it does not write.
            let mut is_read = || {
                trials.next().is_some() && {
                    let without = lay(&[&changes[..index], &changes[index + 1..]].concat());
                    self.fit(without, &base, Some(&mut Vec::new())).is_ok_and(|other| !other.is_same(&fitted))
                }
            };
            if value.kind != Kind::Absent
                && (!has_table(path) || fitted.at(&keys(path)).is_none() && !is_told() && !is_read())
            {
                losses.push(losses::lost(value, &format!("{}.{path}", self.name)));
            }
        }
        Ok(fitted)
    }

    /// Reads a value that may lack fields. With `losses`, it is from a save, and may also have too many.
    fn fit(
        &self,
        mut whole: Value,
        base: &Value,
        mut losses: Option<&mut Vec<Error>>,
    ) -> Result<Value, Mistake> {
        let is_saved = losses.is_some();
        let form = if is_saved { Form::Exact } else { Form::Marked };
        let decoding = Decoding { unknown: is_saved.then(RefCell::default) };
        let convert = |whole: &Value| {
            decoding.unknown.as_ref().map(RefCell::take);
            (self.convert)(&decoding, whole, form)
        };
        let mut fitted = loop {
            let mistake = match convert(&whole) {
                Ok(fitted) => break fitted,
                Err(mistake) => mistake,
            };
            let keys = mistake.keys();
            let is_mended = match (mistake.cause(), &mut losses) {
                (Cause::UnknownVariant(name), Some(losses)) => {
                    self.drop_variant(&mut whole, base, &mistake.way(), name, losses)
                }
                (Cause::MissingField(name), _) => fill(whole.at_mut(&keys), base.at(&keys), Some(name)),
                // An untagged enum does not say what it lacks.
                (Cause::Other, _) if mistake.to_string().contains("untagged") => {
                    fill(whole.at_mut(&keys), base.at(&keys), None)
                }
                _ => false,
            };
            if !is_mended {
                return Err(mistake);
            }
        };
        let mut unknown = decoding.unknown.as_ref().map(RefCell::take).unwrap_or_default();
        // Each item of a long list may have lost the same field.
        unknown.sort_by(|one, other| one.0.cmp(&other.0));
        unknown.dedup_by(|one, other| one.0 == other.0);
        if let Some(losses) = losses {
            losses.extend(
                unknown
                    .iter()
                    .filter(|(key, value)| !is_only_written([&whole, &fitted], key, value))
                    .map(|(key, value)| losses::lost_field(value, &self.name, key)),
            );
        }
        let is_lost_or_alias = |outer: &[String], key: &str| {
            unknown.iter().any(|it| it.0 == key) || self.is_alias(base, outer, key)
        };
        let mut gaps = Vec::new();
        find_gaps([&whole, &fitted], Some(base), &is_lost_or_alias, &mut Vec::new(), &mut gaps);
        for (keys, candidates) in gaps {
            let (Some((key, outer)), was_skipped) = (keys.split_last(), whole.at(&keys).is_some()) else {
                continue;
            };
            for candidate in candidates {
                let mut trial = whole.clone();
                trial.at_mut(outer).and_then(Value::entries_mut).map(|it| it.insert(key.clone(), candidate));
                let is_right =
                    |new: &Value| !was_skipped || new.at(&keys).is_some_and(|it| it.kind == Kind::Absent);
                if let Some(new) = convert(&trial).ok().filter(is_right) {
                    whole = trial;
                    fitted = new;
                    break;
                }
            }
        }
        keep_skipped(&mut fitted, Some(&whole));
        Ok(fitted)
    }

    /// The default as it has to be written, to be read as itself.
    pub(super) fn settled_default(&self) -> Result<Value> {
        self.placed(self.fit(self.default.clone(), &self.default, None))
    }
}

fn keys(path: &str) -> Vec<&str> {
    path.split('.').filter(|key| !key.is_empty()).collect()
}
