//! What a save holds of scripts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hecs::Entity;
use mlua::{Lua, Value as LuaValue};

use super::super::tasks::Role;

pub(super) type Bytes = Arc<[u8]>;

/// A Lua value. In this order, keys that are not objects come first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Datum {
    #[default]
    Nil,
    Flag(bool),
    Whole(i64),
    /// Its bits.
    Number(u64),
    Text(Bytes),
    /// One that lives, after its age, which only a save that is being written knows.
    Entity(u64, Entity),
    /// What a top level has made, or Lua's library has, by its place among the names.
    Name(usize),
    /// What the game has made, by its place among the objects.
    Object(usize),
}

impl Datum {
    pub fn text(text: &str) -> Self {
        Self::Text(text.as_bytes().into())
    }

    /// It is nil for what is not a literal.
    pub fn to_lua(&self, lua: &Lua) -> mlua::Result<LuaValue> {
        Ok(match self {
            Self::Flag(flag) => LuaValue::Boolean(*flag),
            Self::Whole(whole) => LuaValue::Integer(*whole),
            Self::Number(bits) => LuaValue::Number(f64::from_bits(*bits)),
            Self::Text(text) => LuaValue::String(lua.create_string(text)?),
            _ => LuaValue::Nil,
        })
    }

    pub fn is_reference(&self) -> bool {
        matches!(self, Self::Name(_) | Self::Object(_))
    }

    /// Whether it is the same in every run of a script.
    pub fn is_literal(&self) -> bool {
        matches!(self, Self::Flag(_) | Self::Whole(_) | Self::Number(_) | Self::Text(_))
    }
}

pub(super) type Entries = Vec<(Datum, Datum)>;

/// Whether the whole-numbered keys count from 1, in entries that are in the order of their keys.
pub(super) fn is_list(entries: &Entries) -> bool {
    let indices = entries.iter().filter(|(key, _)| matches!(key, Datum::Whole(_)));
    indices.zip(1..).all(|((key, _), index)| *key == Datum::Whole(index))
}

#[derive(Clone, Default)]
pub(super) struct Contents {
    pub entries: Entries,
    /// Nil for one of ours, too.
    pub metatable: Datum,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Sort {
    Plain,
    Vector,
    Timer,
    /// The table of an entity that has been despawned.
    Despawned,
    /// What `pairs` gives: the list of the keys that are left, with its table in the place of a metatable.
    Iterator,
}

#[derive(Clone)]
pub(super) enum Object {
    Table(Sort, Contents),
    Function(Closure),
    /// A local that functions share: in Lua's words, an upvalue.
    Local(Datum),
    /// A function that no script has written and that has no name, such as what `gmatch` gives.
    Unsaved,
}

#[derive(Clone)]
pub(super) struct Closure {
    pub file: String,
    pub line: usize,
    /// The hash of its code.
    pub code: u64,
    pub locals: Vec<Datum>,
}

/// A name is the way to an object, as a step from the name before it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Step {
    /// What every script has. It follows nothing.
    BuiltIn,
    /// The globals of the script at this path. It follows nothing.
    Script(Arc<str>),
    Key(Datum),
    Metatable,
    /// From a script, the top-level local of a file and a name.
    Local(Arc<str>, Arc<str>),
    /// From a function, any other local that it uses.
    Upvalue(Arc<str>),
    /// From a local, what it holds.
    Value,
}

pub(super) type Name = (Option<usize>, Step);

/// Hashes that know an item of a list, from the surest: of all that it holds, of its `id` or `name`, and of its place among
/// the others.
pub(super) type Marks = [u64; 3];

/// `game` or `scene`, and then the keys that lead on from there.
pub(super) type Route = Vec<Datum>;

/// With 0 for each index, as those depend on what else is in a list.
pub(super) fn without_indices(route: &Route) -> Route {
    route
        .iter()
        .map(|key| if let Datum::Whole(_) | Datum::Nil = key { Datum::Whole(0) } else { key.clone() })
        .collect()
}

/// What a top level found at the end of a route.
#[derive(Clone, PartialEq)]
pub(super) enum Finding {
    Literal(Datum),
    Function,
    Table,
    /// One whose entries are not all noted.
    PartOfTable,
}

pub(super) type Findings = BTreeMap<Route, Finding>;

/// How an object with a name differs from what the top level made.
pub(super) enum Change {
    Local(Datum),
    Table(TableChange),
}

#[derive(Default)]
pub(super) struct TableChange {
    /// Under keys that the top level had set, which an update may have lost.
    pub changed: Entries,
    pub added: Entries,
    /// Whether `added` has all of its whole-numbered keys, as a list that has changed is saved whole.
    pub has_list: bool,
    pub metatable: Option<Datum>,
}

/// A script whose top level has run.
#[derive(Default)]
pub(super) struct ScriptFile {
    pub path: String,
    /// The keys that this has added to `game`.
    pub game_keys: BTreeSet<Datum>,
    pub findings: Findings,
    /// Where it has put functions and classes, without indices.
    pub code: Vec<Route>,
    /// The hash of the code of `run`.
    pub run: Option<u64>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CutWait {
    /// Its file and line.
    pub(super) place: (String, usize),
    /// What it is inside.
    pub(super) cause: String,
}

/// How far an entity's script has come.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Done {
    pub start: bool,
    pub init: bool,
    pub run: bool,
}

pub(super) struct Record {
    pub entity: Entity,
    /// With nil for an exported field that has been set to nil.
    pub variables: Contents,
    /// The path of the script that `done` is about. Format 1 does not say.
    pub script: Option<String>,
    pub done: Done,
    /// When its tasks were paused.
    pub paused_at: Option<f64>,
}

pub(super) struct SavedTask {
    pub entity: Entity,
    pub role: Role,
    /// A time, or the name of an event.
    pub wait: Datum,
    pub work: SavedWork,
}

pub(super) enum SavedWork {
    Timer { steps: Datum, next: usize },
    Callback(Stack),
}

/// A callback that waits.
pub(super) struct Stack {
    /// The file and line of the wait.
    pub place: (String, usize),
    /// From the outermost.
    pub frames: Vec<Frame>,
    /// The name of the function that it waits in, and its condition or event.
    pub waiter: String,
    pub argument: Datum,
}

pub(super) enum Frame {
    Script(ScriptFrame),
    /// `pcall`, or `xpcall` with its handler.
    Protected(Option<Datum>),
    /// `xpcall`, once it has called its handler.
    Handling,
}

pub(super) struct ScriptFrame {
    pub function: Datum,
    /// The hash of its code, and the instruction that has called the next frame.
    pub code: u64,
    pub call: usize,
    pub registers: Vec<Datum>,
    pub varargs: Vec<Datum>,
    /// The registers that functions use, each with the local that it is to them.
    pub shared: Vec<(usize, Datum)>,
    /// While it is being saved, its place in the coroutine.
    pub level: usize,
}

impl SavedWork {
    pub fn visit(&mut self, mut visit: impl FnMut(&mut Datum)) {
        let stack = match self {
            Self::Timer { steps, .. } => return visit(steps),
            Self::Callback(stack) => stack,
        };
        for frame in &mut stack.frames {
            match frame {
                Frame::Handling => {}
                Frame::Protected(handler) => handler.iter_mut().for_each(&mut visit),
                Frame::Script(ScriptFrame { function, registers, varargs, shared, .. }) => {
                    let locals = shared.iter_mut().map(|(_, local)| local);
                    [function].into_iter().chain(registers).chain(varargs).chain(locals).for_each(&mut visit);
                }
            }
        }
        visit(&mut stack.argument);
    }
}

/// An entity whose table a script still holds.
pub(super) struct Despawned {
    /// That of the table among the objects.
    pub place: usize,
    pub entity: Entity,
    /// How many living entities are older.
    pub older: usize,
}

#[derive(Default)]
pub(super) struct Saved {
    /// In the order in which they ran. Format 1 does not say.
    pub files: Option<Vec<ScriptFile>>,
    pub names: Vec<Name>,
    /// By the places of the names that are items of lists.
    pub marks: BTreeMap<usize, Marks>,
    pub objects: Vec<Object>,
    /// What `#` gives for each table with holes.
    pub lengths: Vec<(Datum, usize)>,
    /// Each with the place of its name.
    pub changes: Vec<(usize, Change)>,
    pub game: Contents,
    pub scene: Contents,
    pub entities: Vec<Record>,
    /// In the order in which they began to wait.
    pub tasks: Vec<SavedTask>,
    /// From the oldest.
    pub despawned: Vec<Despawned>,
    pub cut_waits: BTreeSet<CutWait>,
}

/// A name as its script would write it, or the end of a long one, and that script's path.
pub(super) fn describe(names: &[Name], place: usize) -> (Option<&str>, String) {
    const LONGEST: usize = 8;
    let (mut parts, mut file, mut next) = (Vec::new(), None, Some(place));
    while let Some((parent, step)) = next.map(|place| &names[place]).filter(|_| parts.len() < LONGEST) {
        next = *parent;
        match step {
            Step::Script(path) => file = Some(&**path),
            Step::Local(path, name) => {
                file = Some(&**path);
                parts.push(name.to_string());
                break;
            }
            Step::Key(Datum::Nil) => {}
            Step::Key(key) => parts.push(describe_key(key)),
            Step::Upvalue(name) => parts.push(name.to_string()),
            Step::Metatable => parts.push("(metatable)".into()),
            Step::BuiltIn | Step::Value => parts.push(String::new()),
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.reverse();
    (file, parts.join("."))
}

pub(super) fn describe_key(key: &Datum) -> String {
    match key {
        Datum::Text(text) => String::from_utf8_lossy(&text[..text.len().min(60)]).into(),
        Datum::Whole(whole) => whole.to_string(),
        Datum::Number(bits) => f64::from_bits(*bits).to_string(),
        Datum::Flag(flag) => flag.to_string(),
        _ => "?".into(),
    }
}
