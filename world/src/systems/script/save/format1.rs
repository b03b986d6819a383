//! Reads the variables of a save of format 1, which were trees of plain data.

use super::super::convert::whole_key;
use super::model::{Contents, Datum, Done, Entries, Object, Record, Saved, Sort};
use crate::value::Kind;
use crate::{Result, Value};

/// Among an entity's variables, it says that `init` has run, and lists what the script exported.
const BEGUN: &str = "@begun";
/// The only key of a vector.
const VECTOR: &str = "@vec";
/// Under this key are the entries whose keys are entities, as pairs.
const BY_ENTITY: &str = "@by_entity";

pub(super) fn read(all: &Value) -> Result<Saved> {
    let mut saved = Saved::default();
    saved.game.entries = entries(&mut saved.objects, part(all, "game"))?;
    saved.scene.entries = entries(&mut saved.objects, part(all, "scene"))?;
    for record in items(part(all, "entities")) {
        let Some(&Kind::Link(entity)) = part(record, "entity").map(|link| &link.kind) else {
            return Err(record.error("expected an entity"));
        };
        let own = part(record, "variables");
        let (mut variables, exported) =
            (entries(&mut saved.objects, own)?, own.and_then(|own| part(own, BEGUN)));
        variables.retain(|(key, _)| *key != Datum::text(BEGUN));
        let unset = items(exported).iter().filter_map(Value::as_text);
        let unset = unset.filter(|name| own.and_then(|own| part(own, name)).is_none());
        variables.extend(unset.map(|name| (Datum::text(name), Datum::Nil)));
        let done = Done { start: exported.is_some(), init: exported.is_some(), run: false };
        let variables = Contents { entries: variables, metatable: Datum::Nil };
        saved.entities.push(Record { entity, variables, script: None, done, paused_at: None });
    }
    Ok(saved)
}

fn part<'a>(table: &'a Value, key: &str) -> Option<&'a Value> {
    table.entries()?.get(key).filter(|value| !value.is_nothing())
}

fn items(list: Option<&Value>) -> &[Value] {
    if let Some(Kind::List(items)) = list.map(|list| &list.kind) { items } else { &[] }
}

fn entries(objects: &mut Vec<Object>, table: Option<&Value>) -> Result<Entries> {
    let mut entries = Vec::new();
    for (key, value) in table.map(Value::table).transpose()?.into_iter().flatten() {
        if key == BY_ENTITY {
            for pair in items(Some(value)) {
                let [Value { kind: Kind::Link(entity), .. }, value] = items(Some(pair)) else {
                    return Err(pair.error("expected an entity and its value"));
                };
                entries.push((Datum::Entity(0, *entity), datum(objects, value)?));
            }
        } else {
            let whole = key.strip_prefix('[').and_then(|key| whole_key(key.strip_suffix(']')?));
            entries.push((whole.map_or_else(|| Datum::text(key), Datum::Whole), datum(objects, value)?));
        }
    }
    Ok(entries)
}

fn datum(objects: &mut Vec<Object>, value: &Value) -> Result<Datum> {
    let number = |number: f64| Datum::Number(number.to_bits());
    let (sort, entries) = match (&value.kind, part(value, VECTOR).and_then(|pair| pair.to().ok())) {
        (_, Some((x, y))) => {
            (Sort::Vector, vec![(Datum::text("x"), number(x)), (Datum::text("y"), number(y))])
        }
        (Kind::Table(_), _) => (Sort::Plain, entries(objects, Some(value))?),
        (Kind::List(items), _) => {
            let items = items.iter().zip(1..).map(|(item, at)| Ok((Datum::Whole(at), datum(objects, item)?)));
            (Sort::Plain, items.collect::<Result<_>>()?)
        }
        (Kind::Flag(flag), _) => return Ok(Datum::Flag(*flag)),
        (Kind::Whole(whole), _) => return Ok(Datum::Whole(*whole)),
        (Kind::Link(entity), _) => return Ok(Datum::Entity(0, *entity)),
        _ => {
            return Ok(value
                .as_number()
                .map(number)
                .or(value.as_text().map(Datum::text))
                .unwrap_or_default());
        }
    };
    objects.push(Object::Table(sort, Contents { entries, metatable: Datum::Nil }));
    Ok(Datum::Object(objects.len() - 1))
}
