//! From a value to what a save holds. A save is a user's input, so all that is read here is checked.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hecs::Entity;

use super::super::super::tasks::Role;
use super::super::model::{
    Bytes, Change, Closure, Contents, CutWait, Datum, Despawned, Done, Entries, Finding, Frame, Name, Object,
    Record, Route, Saved, SavedTask, SavedWork, ScriptFile, ScriptFrame, Stack, Step, TableChange,
};
use super::{FINDINGS, ROLES, SORTS};
use crate::value::Kind;
use crate::{Result, Value};

/// A part of a save, or nothing if it is left out.
#[derive(Clone, Copy)]
struct Part<'a> {
    value: Option<&'a Value>,
    /// What it is a part of, for the place of an error.
    whole: &'a Value,
}

impl<'a> Part<'a> {
    fn kind(self) -> &'a Kind {
        self.value.map_or(&Kind::Nothing, |value| &value.kind)
    }

    fn expected<T>(self, what: &str) -> Result<T> {
        Err(self
            .value
            .unwrap_or(self.whole)
            .error(format!("the scripts' part of the save is damaged: expected {what}")))
    }

    fn part(self, value: Option<&'a Value>) -> Self {
        Self { value, whole: self.value.unwrap_or(self.whole) }
    }

    fn key(self, key: &str) -> Result<Self> {
        match self.kind() {
            Kind::Table(entries) => Ok(self.part(entries.get(key))),
            Kind::Nothing => Ok(self),
            _ => self.expected("a table"),
        }
    }

    fn items(self) -> Result<&'a [Value]> {
        match self.kind() {
            Kind::List(items) => Ok(items),
            Kind::Nothing => Ok(&[]),
            _ => self.expected("a list"),
        }
    }

    fn item(self, index: usize) -> Result<Self> {
        Ok(self.part(self.items()?.get(index)))
    }

    fn each<T, All: FromIterator<T>>(self, mut read: impl FnMut(Self) -> Result<T>) -> Result<All> {
        self.items()?.iter().map(|item| read(self.part(Some(item)))).collect()
    }

    fn text(self) -> Result<&'a str> {
        if let Kind::Text(text) = self.kind() { Ok(text) } else { self.expected("text") }
    }

    fn flag(self) -> Result<bool> {
        match self.kind() {
            Kind::Flag(flag) => Ok(*flag),
            Kind::Nothing => Ok(false),
            _ => self.expected("true or false"),
        }
    }

    fn below(self, end: usize) -> Result<usize> {
        let whole = if let Kind::Whole(whole) = self.kind() { usize::try_from(*whole).ok() } else { None };
        whole
            .filter(|&whole| whole < end)
            .map_or_else(|| self.expected(&format!("a whole number below {end}")), Ok)
    }

    fn count(self) -> Result<usize> {
        self.below(i32::MAX as usize)
    }

    fn hash(self) -> Result<u64> {
        u64::from_str_radix(self.text()?, 16).or_else(|_| self.expected("a hash"))
    }

    fn time(self) -> Result<f64> {
        match self.kind() {
            Kind::Number(time) if time.is_sign_positive() && !time.is_nan() => Ok(*time),
            _ => self.expected("a time"),
        }
    }

    fn entity(self) -> Result<Entity> {
        if let Kind::Link(entity) = self.kind() { Ok(*entity) } else { self.expected("an entity") }
    }
}

struct Reading {
    texts: Vec<Bytes>,
    names: usize,
    /// For each object, whether it is a local. Those are no values, and only they are a function's locals.
    is_local: Vec<bool>,
}

impl Reading {
    fn reference(&self, part: Part<'_>, is_local: bool) -> Result<Datum> {
        let first = part.item(0)?;
        if let Kind::List(_) = first.kind() {
            return first.item(0)?.below(self.names).map(Datum::Name);
        }
        match first.below(self.is_local.len())? {
            place if self.is_local[place] == is_local => Ok(Datum::Object(place)),
            _ => part.expected(if is_local { "a local" } else { "a table or a function" }),
        }
    }

    fn datum(&self, part: Part<'_>) -> Result<Datum> {
        Ok(match part.kind() {
            Kind::Nothing => Datum::Nil,
            Kind::Flag(flag) => Datum::Flag(*flag),
            Kind::Whole(whole) => Datum::Whole(*whole),
            Kind::Number(number) => Datum::Number(number.to_bits()),
            Kind::Text(text) => Datum::text(text),
            Kind::Link(entity) => Datum::Entity(0, *entity),
            Kind::List(_) => self.reference(part, false)?,
            _ => Datum::Text(Arc::clone(&self.texts[part.key("text")?.below(self.texts.len())?])),
        })
    }

    fn pairs(&self, part: Part<'_>) -> Result<Entries> {
        let (pairs, []) = part.items()?.as_chunks() else { return part.expected("keys and values in turn") };
        let pair = |[key, value]: &[Value; 2]| match self.datum(part.part(Some(key)))? {
            Datum::Nil => part.expected("a key"),
            Datum::Number(bits) if f64::from_bits(bits).is_nan() => part.expected("a key"),
            key => Ok((key, self.datum(part.part(Some(value)))?)),
        };
        pairs.iter().map(pair).collect()
    }

    /// Its parts start at `first`.
    fn contents(&self, part: Part<'_>, first: usize) -> Result<Contents> {
        let items: Vec<_> = part.item(first)?.each(|item| self.datum(item))?;
        let mut entries = Vec::from_iter((1..).map(Datum::Whole).zip(items));
        entries.append(&mut self.pairs(part.item(first + 1)?)?);
        Ok(Contents { entries, metatable: self.datum(part.item(first + 2)?)? })
    }

    fn object(&self, part: Part<'_>) -> Result<Object> {
        let tag = part.item(0)?.text()?;
        Ok(match SORTS.iter().find(|(other, _)| *other == tag) {
            Some((_, sort)) => Object::Table(*sort, self.contents(part, 1)?),
            None if tag == "local" => Object::Local(self.datum(part.item(1)?)?),
            None if tag == "function" => Object::Function(Closure {
                file: part.item(1)?.text()?.into(),
                line: part.item(2)?.count()?,
                code: part.item(3)?.hash()?,
                locals: part.item(4)?.each(|local| self.reference(local, true))?,
            }),
            None => return part.expected("a table, a function or a local"),
        })
    }

    fn name(&self, part: Part<'_>, place: usize) -> Result<Name> {
        let step = match part.item(0)?.text()? {
            "built-in" => return Ok((None, Step::BuiltIn)),
            "script" => return Ok((None, Step::Script(part.item(1)?.text()?.into()))),
            "key" => Step::Key(self.datum(part.item(2)?)?),
            "metatable" => Step::Metatable,
            "local" => Step::Local(part.item(2)?.text()?.into(), part.item(3)?.text()?.into()),
            "upvalue" => Step::Upvalue(part.item(2)?.text()?.into()),
            "value" => Step::Value,
            _ => return part.expected("a name"),
        };
        Ok((Some(part.item(1)?.below(place)?), step))
    }

    fn key(&self, part: Part<'_>) -> Result<Datum> {
        match self.datum(part)? {
            Datum::Number(bits) if f64::from_bits(bits).is_nan() => part.expected("a key"),
            key if key.is_literal() => Ok(key),
            _ => part.expected("a key"),
        }
    }

    fn route(&self, part: Part<'_>) -> Result<Route> {
        part.each(|key| self.key(key))
    }

    fn file(&self, part: Part<'_>) -> Result<ScriptFile> {
        let finding = |part: Part<'_>| {
            let (route, kind) = (self.route(part.item(0)?)?, part.item(1)?.text()?);
            let finding =
                match (FINDINGS.iter().find(|(other, _)| *other == kind), self.datum(part.item(2)?)?) {
                    (Some((_, finding)), _) => finding.clone(),
                    (None, literal) if literal.is_literal() => Finding::Literal(literal),
                    _ => return part.expected("a number, a text or a flag"),
                };
            Ok((route, finding))
        };
        let run = part.key("run")?;
        Ok(ScriptFile {
            path: part.key("path")?.text()?.into(),
            game_keys: part.key("game")?.each(|key| self.key(key))?,
            findings: part.key("found")?.each(finding)?,
            code: part.key("code")?.each(|route| self.route(route))?,
            run: run.value.map(|_| run.hash()).transpose()?,
        })
    }

    fn change(&self, part: Part<'_>) -> Result<(usize, Change)> {
        let given = |key| part.key(key)?.each(|item| self.datum(item)).map(|mut all: Vec<_>| all.pop());
        let change = match given("value")? {
            Some(value) => Change::Local(value),
            None => Change::Table(TableChange {
                changed: self.pairs(part.key("changed")?)?,
                added: self.pairs(part.key("added")?)?,
                has_list: part.key("list")?.flag()?,
                metatable: given("metatable")?,
            }),
        };
        Ok((part.key("of")?.below(self.names)?, change))
    }

    fn record(&self, part: Part<'_>) -> Result<Record> {
        let done: Vec<_> = part.key("done")?.each(Part::text)?;
        let given = |key| part.key(key).map(|part| part.value.map(|_| part));
        let script = given("script")?.map(Part::text).transpose()?;
        let [start, init, run] =
            ["start", "init", "run"].map(|stage| script.is_some() && done.contains(&stage));
        Ok(Record {
            entity: part.key("entity")?.entity()?,
            variables: self.contents(part.key("variables")?, 0)?,
            script: script.map(String::from),
            done: Done { start, init, run },
            paused_at: given("paused_at")?.map(Part::time).transpose()?,
        })
    }

    fn frame(&self, part: Part<'_>) -> Result<Frame> {
        let shared = |pair: Part<'_>| Ok((pair.item(0)?.count()?, self.reference(pair.item(1)?, true)?));
        Ok(match part.item(0)?.text()? {
            "handler" => Frame::Handling,
            "pcall" => Frame::Protected(None),
            "xpcall" => Frame::Protected(Some(self.datum(part.item(1)?)?)),
            _ => Frame::Script(ScriptFrame {
                code: part.item(0)?.hash()?,
                function: self.datum(part.item(1)?)?,
                call: part.item(2)?.count()?,
                registers: part.item(3)?.each(|register| self.datum(register))?,
                varargs: part.item(4)?.each(|vararg| self.datum(vararg))?,
                shared: part.item(5)?.each(shared)?,
                level: 0,
            }),
        })
    }

    fn task(&self, part: Part<'_>) -> Result<SavedTask> {
        let wait = match self.datum(part.key("wait")?)? {
            event @ Datum::Text(_) => event,
            _ => Datum::Number(part.key("wait")?.time()?.to_bits()),
        };
        let (timer, callback, role) =
            (part.key("timer")?, part.key("callback")?, part.key("role")?.text().ok());
        let work = match timer.value {
            Some(_) => SavedWork::Timer {
                steps: self.reference(timer.item(0)?, false)?,
                next: timer.item(1)?.count()?,
            },
            None => SavedWork::Callback(Stack {
                place: (callback.item(0)?.text()?.into(), callback.item(1)?.count()?),
                frames: callback.item(2)?.each(|frame| self.frame(frame))?,
                waiter: callback.item(3)?.text()?.into(),
                argument: self.datum(callback.item(4)?)?,
            }),
        };
        let role = ROLES.iter().find(|(name, _)| Some(*name) == role).map_or(Role::Other, |(_, role)| *role);
        Ok(SavedTask { entity: part.key("entity")?.entity()?, role, wait, work })
    }
}

pub(in super::super) fn read(saved: &Value) -> Result<Saved> {
    let all = Part { value: Some(saved), whole: saved };
    let bytes = |part: Part<'_>| match part.kind() {
        Kind::Text(text) => Ok(text.as_bytes().into()),
        _ => {
            STANDARD.decode(part.key("base64")?.text()?).map(Bytes::from).or_else(|_| part.expected("base64"))
        }
    };
    let reading = Reading {
        texts: all.key("texts")?.each(bytes)?,
        names: all.key("names")?.items()?.len(),
        is_local: all.key("objects")?.each(|object| Ok(object.item(0)?.text()? == "local"))?,
    };
    let marks: Vec<_> = all.key("names")?.each(|name| {
        let part = name.item(3)?;
        if part.value.is_none() || name.item(0)?.text()? != "key" {
            return Ok(None);
        }
        match STANDARD.decode(part.text()?).unwrap_or_default().as_chunks() {
            (&[one, two, three], []) => Ok(Some([one, two, three].map(u64::from_le_bytes))),
            _ => part.expected("the marks of an item"),
        }
    })?;
    let cut = |part: Part<'_>| {
        let place = (part.item(0)?.text()?.into(), part.item(1)?.count()?);
        Ok(CutWait { place, cause: part.item(2)?.text().unwrap_or("what a save cannot hold").into() })
    };
    let despawned = |part: Part<'_>| {
        let place = part.item(0)?.below(reading.is_local.len())?;
        Ok(Despawned { place, entity: part.item(1)?.entity()?, older: part.item(2)?.count()? })
    };
    let mut places = 0..;
    Ok(Saved {
        files: Some(all.key("files")?.each(|file| reading.file(file))?),
        names: all.key("names")?.each(|name| reading.name(name, places.next().unwrap_or(0)))?,
        objects: all.key("objects")?.each(|object| reading.object(object))?,
        marks: marks.into_iter().enumerate().filter_map(|(place, marks)| Some((place, marks?))).collect(),
        lengths: all
            .key("lengths")?
            .each(|it| Ok((reading.datum(it.item(0)?)?, it.item(1)?.below(usize::MAX)?)))?,
        changes: all.key("changes")?.each(|change| reading.change(change))?,
        game: reading.contents(all.key("game")?, 0)?,
        scene: reading.contents(all.key("scene")?, 0)?,
        entities: all.key("entities")?.each(|record| reading.record(record))?,
        tasks: all.key("tasks")?.each(|task| reading.task(task))?,
        despawned: all.key("despawned")?.each(despawned)?,
        cut_waits: all.key("cut_waits")?.each(cut)?,
    })
}
