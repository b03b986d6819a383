//! From what a save holds to a value.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use foldhash::HashMap;
use indexmap::IndexSet;

use super::super::model::{
    Bytes, Change, Closure, CutWait, Datum, Despawned, Done, Entries, Finding, Frame, Marks, Name, Object,
    Record, Saved, SavedTask, SavedWork, ScriptFile, Stack, Step,
};
use super::super::reader::SHORT_TEXT;
use super::{FINDINGS, ROLES, SORTS};
use crate::Value;
use crate::value::Kind;

fn text(text: &str) -> Value {
    Kind::Text(text.into()).into()
}

fn whole(number: usize) -> Value {
    Kind::Whole(number as i64).into()
}

fn hash(code: u64) -> Value {
    text(&format!("{code:016x}"))
}

fn list(items: impl IntoIterator<Item = Value>) -> Value {
    Kind::List(items.into_iter().collect()).into()
}

fn is_empty(value: &Value) -> bool {
    matches!(&value.kind, Kind::Nothing | Kind::Flag(false))
        || matches!(&value.kind, Kind::List(it) if it.is_empty())
}

/// Without what is empty. With nothing left, it is nothing.
fn table<const N: usize>(entries: [(&str, Value); N]) -> Value {
    let entries = entries.into_iter().filter(|(_, value)| !is_empty(value));
    let entries = crate::value::Entries::from_iter(entries.map(|(key, value)| (key.into(), value)));
    if entries.is_empty() { Value::default() } else { Kind::Table(entries).into() }
}

#[derive(Default)]
struct Writing {
    texts: IndexSet<Bytes>,
    /// By its address, so that long text is hashed once.
    places: HashMap<usize, usize>,
}

impl Writing {
    fn datum(&mut self, datum: &Datum) -> Value {
        Value::from(match datum {
            Datum::Nil => Kind::Nothing,
            Datum::Flag(flag) => Kind::Flag(*flag),
            Datum::Whole(whole) => Kind::Whole(*whole),
            Datum::Number(bits) => Kind::Number(f64::from_bits(*bits)),
            Datum::Entity(_, entity) => Kind::Link(*entity),
            Datum::Object(place) => Kind::List(vec![whole(*place)]),
            Datum::Name(place) => Kind::List(vec![list([whole(*place)])]),
            Datum::Text(bytes) => {
                if let Some(Ok(short)) = (bytes.len() <= SHORT_TEXT).then(|| str::from_utf8(bytes)) {
                    return text(short);
                }
                let place = self.places.entry(bytes.as_ptr().addr());
                let place = *place.or_insert_with(|| self.texts.insert_full(Arc::clone(bytes)).0);
                return table([("text", whole(place))]);
            }
        })
    }

    fn pairs(&mut self, entries: &[(Datum, Datum)]) -> Value {
        list(entries.iter().flat_map(|(key, value)| [key, value]).map(|datum| self.datum(datum)))
    }

    fn contents(&mut self, tag: Option<&str>, entries: &Entries, metatable: &Datum) -> Value {
        let start = entries.iter().position(|(key, _)| *key == Datum::Whole(1)).unwrap_or(0);
        let length =
            entries[start..].iter().zip(1..).take_while(|((key, _), at)| *key == Datum::Whole(*at)).count();
        let items = list(entries[start..start + length].iter().map(|(_, item)| self.datum(item)));
        let others = entries[..start].iter().chain(&entries[start + length..]);
        let others = list(others.flat_map(|(key, value)| [key, value]).map(|datum| self.datum(datum)));
        let mut parts =
            Vec::from_iter(tag.map(text).into_iter().chain([items, others, self.datum(metatable)]));
        while parts.pop_if(|part| is_empty(part)).is_some() {}
        list(parts)
    }

    fn object(&mut self, object: &Object) -> Value {
        match object {
            Object::Table(sort, contents) => {
                let tag = SORTS.iter().find(|(_, other)| other == sort).map(|(tag, _)| *tag);
                self.contents(tag, &contents.entries, &contents.metatable)
            }
            Object::Function(Closure { file, line, code, locals }) => {
                list([text("function"), text(file), whole(*line), hash(*code), self.data(locals)])
            }
            Object::Local(value) => list([text("local"), self.datum(value)]),
            Object::Unsaved => list([text("table")]),
        }
    }

    fn name(&mut self, (parent, step): &Name, marks: Option<&Marks>) -> Value {
        let (tag, rest) = match step {
            Step::BuiltIn => ("built-in", vec![]),
            Step::Script(path) => ("script", vec![text(path)]),
            Step::Key(key) => ("key", vec![self.datum(key)]),
            Step::Metatable => ("metatable", vec![]),
            Step::Local(file, name) => ("local", vec![text(file), text(name)]),
            Step::Upvalue(name) => ("upvalue", vec![text(name)]),
            Step::Value => ("value", vec![]),
        };
        list(
            [text(tag)]
                .into_iter()
                .chain(parent.map(whole))
                .chain(rest)
                .chain(marks.map(|marks| text(&STANDARD.encode(marks.map(u64::to_le_bytes).as_flattened())))),
        )
    }

    fn change(&mut self, (name, change): &(usize, Change)) -> Value {
        match change {
            // In a list, nil and false are not left out.
            Change::Local(value) => table([("of", whole(*name)), ("value", list([self.datum(value)]))]),
            Change::Table(change) => table([
                ("of", whole(*name)),
                ("changed", self.pairs(&change.changed)),
                ("added", self.pairs(&change.added)),
                ("list", Kind::Flag(change.has_list).into()),
                ("metatable", list(change.metatable.iter().map(|metatable| self.datum(metatable)))),
            ]),
        }
    }

    fn record(&mut self, record: &Record) -> Value {
        let Done { start, init, run } = record.done;
        let done = [("start", start), ("init", init), ("run", run)].into_iter().filter(|stage| stage.1);
        table([
            ("entity", Kind::Link(record.entity).into()),
            ("script", record.script.as_deref().map(text).unwrap_or_default()),
            ("done", list(done.map(|(stage, _)| text(stage)))),
            ("paused_at", record.paused_at.map(|time| Kind::Number(time).into()).unwrap_or_default()),
            ("variables", self.contents(None, &record.variables.entries, &Datum::Nil)),
        ])
    }

    fn file(&mut self, file: &ScriptFile) -> Value {
        let findings = list(file.findings.iter().map(|(route, finding)| {
            let kind =
                FINDINGS.iter().find(|(_, other)| other == finding).map_or("literal", |(kind, _)| kind);
            let literal =
                if let Finding::Literal(literal) = finding { Some(self.datum(literal)) } else { None };
            list([self.data(route), text(kind)].into_iter().chain(literal))
        }));
        table([
            ("path", text(&file.path)),
            ("game", list(file.game_keys.iter().map(|key| self.datum(key)))),
            ("found", findings),
            ("code", list(file.code.iter().map(|route| self.data(route)))),
            ("run", file.run.map(hash).unwrap_or_default()),
        ])
    }

    fn data(&mut self, data: &[Datum]) -> Value {
        list(data.iter().map(|datum| self.datum(datum)))
    }

    fn frame(&mut self, frame: &Frame) -> Value {
        match frame {
            Frame::Handling => list([text("handler")]),
            Frame::Protected(None) => list([text("pcall")]),
            Frame::Protected(Some(handler)) => list([text("xpcall"), self.datum(handler)]),
            Frame::Script(frame) => list([
                hash(frame.code),
                self.datum(&frame.function),
                whole(frame.call),
                self.data(&frame.registers),
                self.data(&frame.varargs),
                list(
                    frame.shared.iter().map(|(register, local)| list([whole(*register), self.datum(local)])),
                ),
            ]),
        }
    }

    fn task(&mut self, task: &SavedTask) -> Value {
        let (timer, callback) = match &task.work {
            SavedWork::Timer { steps, next } => (list([self.datum(steps), whole(*next)]), Value::default()),
            SavedWork::Callback(Stack { place: (file, line), frames, waiter, argument }) => {
                let frames = list(frames.iter().map(|frame| self.frame(frame)));
                (
                    Value::default(),
                    list([text(file), whole(*line), frames, text(waiter), self.datum(argument)]),
                )
            }
        };
        let role = ROLES.iter().find(|(_, role)| *role == task.role);
        table([
            ("entity", Kind::Link(task.entity).into()),
            ("role", role.map(|(name, _)| text(name)).unwrap_or_default()),
            ("wait", self.datum(&task.wait)),
            ("timer", timer),
            ("callback", callback),
        ])
    }
}

pub(in super::super) fn write(saved: &Saved) -> Value {
    let mut writing = Writing::default();
    let cut =
        |CutWait { place: (file, line), cause }: &CutWait| list([text(file), whole(*line), text(cause)]);
    let bytes = |bytes: &Bytes| match str::from_utf8(bytes) {
        Ok(valid) => text(valid),
        Err(_) => table([("base64", text(&STANDARD.encode(bytes)))]),
    };
    let despawned = |it: &Despawned| list([whole(it.place), Kind::Link(it.entity).into(), whole(it.older)]);
    table([
        ("files", list(saved.files.iter().flatten().map(|it| writing.file(it)))),
        ("game", writing.contents(None, &saved.game.entries, &saved.game.metatable)),
        ("scene", writing.contents(None, &saved.scene.entries, &saved.scene.metatable)),
        ("entities", list(saved.entities.iter().map(|record| writing.record(record)))),
        ("tasks", list(saved.tasks.iter().map(|task| writing.task(task)))),
        ("changes", list(saved.changes.iter().map(|change| writing.change(change)))),
        (
            "names",
            list(
                saved
                    .names
                    .iter()
                    .enumerate()
                    .map(|(place, name)| writing.name(name, saved.marks.get(&place))),
            ),
        ),
        ("objects", list(saved.objects.iter().map(|object| writing.object(object)))),
        (
            "lengths",
            list(saved.lengths.iter().map(|(table, length)| list([writing.datum(table), whole(*length)]))),
        ),
        ("despawned", list(saved.despawned.iter().map(despawned))),
        ("cut_waits", list(saved.cut_waits.iter().map(cut))),
        ("texts", list(writing.texts.iter().map(bytes))),
    ])
}
