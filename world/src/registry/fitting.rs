//! Making a whole component of what a file, a script or an older version of the game has written.

mod aliases;
mod losses;

use std::cell::RefCell;

use super::{Field, Registered};
use crate::value::{Cause, Decoding, Form, Kind, Mistake};
use crate::{Error, Result, Value};

impl Registered {
    /// The value as the type itself would write it.
    pub fn normal(&self, value: &Value) -> Result<Value> {
        self.placed(self.try_normal(value))
    }

    fn try_normal(&self, value: &Value) -> Result<Value, Mistake> {
        (self.convert)(&Decoding::default(), value, Form::Own)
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
    pub fn restored(&self, value: Value, losses: &mut Vec<Error>) -> Result<Value> {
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
        for (path, value) in changes {
            let is_told = || losses[known..].iter().any(|loss| loss.location() == value.location());
            if value.kind != Kind::Absent
                && (!has_table(&path) || fitted.at(&keys(&path)).is_none())
                && !is_told()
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
        let form = if is_saved { Form::Exact } else { Form::Own };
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
                    self.drop_variant(&mut whole, base, &keys, name, losses)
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
        if let Some((losses, unknown)) = losses.zip(decoding.unknown.as_ref()) {
            losses
                .extend(unknown.take().iter().map(|(key, value)| losses::lost_field(value, &self.name, key)));
        }
        let mut gaps = Vec::new();
        find_gaps(&whole, &fitted, Some(base), &mut Vec::new(), &mut gaps);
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
        Ok(fitted)
    }
}

fn keys(path: &str) -> Vec<&str> {
    path.split('.').filter(|key| !key.is_empty()).collect()
}

/// Gives a table, or the first under it that lacks one, the field that `base` has there. With no name, it gives all of them.
fn fill(whole: Option<&mut Value>, base: Option<&Value>, name: Option<&str>) -> bool {
    let Some((own, fields)) = whole.and_then(Value::entries_mut).zip(base.and_then(Value::entries)) else {
        return false;
    };
    let mut has_filled = false;
    for (key, field) in fields.iter().filter(|(key, _)| name.is_none_or(|name| name == *key)) {
        if field.kind != Kind::Absent && own.get(key).is_none_or(|present| present.kind == Kind::Absent) {
            own.insert(key.clone(), field.clone());
            has_filled = true;
        }
    }
    has_filled || own.iter_mut().any(|(key, part)| fill(Some(part), fields.get(key), name))
}

/// What serde's `skip_serializing_if` usually looks for, and what `Default` usually gives.
fn blanks() -> [Value; 5] {
    [Kind::Nothing, Kind::Table([].into()), Kind::Text(String::new()), Kind::Whole(0), Kind::Flag(false)]
        .map(Value::from)
}

fn is_blank(value: &Value) -> bool {
    blanks().contains(value) || matches!(&value.kind, Kind::List(items) if items.is_empty())
}

/// Finds the fields that `given` has left out and that serde has filled in wrongly, each with the values to try instead.
///
/// One that was skipped when it was saved has to be so again, though its struct's default may have something there.
/// One that the type has gained takes the component's default, and not that of its own type.
fn find_gaps(
    given: &Value,
    fitted: &Value,
    base: Option<&Value>,
    keys: &mut Vec<String>,
    gaps: &mut Vec<(Vec<String>, Vec<Value>)>,
) {
    let Some((given, fitted)) = given.entries().zip(fitted.entries()) else { return };
    // Otherwise it has been converted from another form, and what it has not given may have come of that.
    let has_same_form = given.keys().all(|key| fitted.contains_key(key));
    for (key, field) in fitted.iter().filter(|(_, field)| field.kind != Kind::Absent) {
        keys.push(key.clone());
        match (given.get(key), base.and_then(|base| base.at(&[key]))) {
            (Some(given), _) if given.kind == Kind::Absent => gaps.push((keys.clone(), blanks().into())),
            (Some(given), base) => find_gaps(given, field, base, keys, gaps),
            (None, Some(base)) if has_same_form && is_blank(field) && base != field => {
                gaps.push((keys.clone(), vec![base.clone()]));
            }
            (None, _) => {}
        }
        keys.pop();
    }
}
