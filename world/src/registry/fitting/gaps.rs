//! The fields that a value leaves out, because its type has gained them or because serde has skipped them.

use crate::Value;
use crate::value::Kind;

/// Gives a table, or the first under it that lacks one, the field that `base` has there. With no name, it gives all of them.
pub(super) fn fill(whole: Option<&mut Value>, base: Option<&Value>, name: Option<&str>) -> bool {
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
pub(super) fn find_gaps(
    [given, fitted]: [&Value; 2],
    base: Option<&Value>,
    is_lost_or_alias: &impl Fn(&[String], &str) -> bool,
    keys: &mut Vec<String>,
    gaps: &mut Vec<(Vec<String>, Vec<Value>)>,
) {
    let Some((given, fitted)) = given.entries().zip(fitted.entries()) else { return };
    // Otherwise it has been converted from another form, and what it has not given may have come of that.
    let outer = keys.clone();
    let has_same_form = || given.keys().all(|key| fitted.contains_key(key) || is_lost_or_alias(&outer, key));
    for (key, field) in fitted.iter().filter(|(_, field)| field.kind != Kind::Absent) {
        keys.push(key.clone());
        match (given.get(key), base.and_then(|base| base.at(&[key]))) {
            (Some(given), _) if given.kind == Kind::Absent => gaps.push((keys.clone(), blanks().into())),
            (Some(given), base) => find_gaps([given, field], base, is_lost_or_alias, keys, gaps),
            (None, Some(base)) if is_blank(field) && base != field && has_same_form() => {
                gaps.push((keys.clone(), vec![base.clone()]));
            }
            (None, _) => {}
        }
        keys.pop();
    }
}

/// Puts what was given in place of each field that serde has skipped. Left out, it might be read as something else.
pub(super) fn keep_skipped(fitted: &mut Value, given: Option<&Value>) {
    match (fitted.entries_mut(), given) {
        (Some(fields), _) => fields.retain(|key, field| {
            let given = given.and_then(|given| given.at(&[key]));
            match given.filter(|_| field.kind == Kind::Absent) {
                Some(given) => *field = given.clone(),
                None => keep_skipped(field, given),
            }
            field.kind != Kind::Absent
        }),
        (None, Some(given)) => {
            let mut parts = given.parts();
            fitted.parts_mut().for_each(|part| keep_skipped(part, parts.next()));
        }
        (None, None) => fitted.parts_mut().for_each(|part| keep_skipped(part, None)),
    }
}

/// Whether the type still writes a field of `given` that it does not read.
pub(super) fn is_only_written([given, fitted]: [&Value; 2], key: &str, field: &Value) -> bool {
    match given.entries().zip(fitted.entries()) {
        Some((given, fitted)) => given.iter().any(|(name, part)| {
            fitted.get(name).is_some_and(|own| {
                name == key && part.location() == field.location() || is_only_written([part, own], key, field)
            })
        }),
        None => given
            .parts()
            .zip(fitted.parts())
            .any(|(given, fitted)| is_only_written([given, fitted], key, field)),
    }
}
