//! The names of what top levels have made, and of Lua's library.

use std::cell::RefMut;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use indexmap::IndexMap;
use mlua::{Table, Value as LuaValue};

use super::super::local::Local;
use super::model::{Contents, Datum, Marks, Name, Step};

pub(crate) struct Names {
    /// From a table or a function to the number of its name. One from before a reload keeps it.
    pub(super) of_objects: Table,
    /// From a name's number to what has it now, or for a local to a function that uses it. Both tables are weak.
    pub(super) objects: Table,
    list: Local<List>,
}

#[derive(Default)]
pub(super) struct List {
    /// Each with a hash of its whole way, which unlike its number is the same in every process.
    pub all: IndexMap<Name, u64, foldhash::fast::RandomState>,
    /// An object has the first name that is found for it, and an update may find another first. So all lead to it.
    pub aliases: HashMap<usize, usize>,
    /// By the address of a local.
    pub of_locals: HashMap<usize, usize>,
    pub originals: HashMap<usize, Original>,
    /// Those of each name that is an item of a list, and that name by the list's and one of its marks.
    pub marks: HashMap<usize, Marks>,
    pub rows: HashMap<(usize, u64), usize>,
    /// By the name of a script's globals, its file and those that it includes.
    pub files: HashMap<usize, Vec<Arc<str>>>,
    /// The tables of Lua's library.
    pub libraries: Vec<usize>,
    /// Those of `game` and `scene`.
    pub scopes: Vec<usize>,
}

/// An object as its top level left it. Whatever it held that has no name is [`UNNAMED`].
pub(super) enum Original {
    Table(Contents),
    /// With its number among the upvalues of the function that [`Names::objects`] has for it.
    Local {
        address: usize,
        index: usize,
        value: Datum,
    },
}

pub(super) const UNNAMED: Datum = Datum::Object(usize::MAX);

impl Names {
    pub fn new(of_objects: Table, objects: Table) -> Self {
        Self { of_objects, objects, list: Local::default() }
    }

    pub(super) fn list(&self) -> RefMut<'_, List> {
        self.list.borrow()
    }

    /// It is nil if nothing has the name now.
    pub(super) fn object(&self, name: usize) -> mlua::Result<LuaValue> {
        self.objects.raw_get(name)
    }

    pub(super) fn give(&self, name: usize, object: &LuaValue) -> mlua::Result<()> {
        self.list().aliases.remove(&name);
        self.of_objects.raw_set(object, name)?;
        self.objects.raw_set(name, object)
    }

    /// Frees a name for the next version of its script. An old function or class still goes by it, and so is restored as
    /// the new one. Old data becomes the game's.
    pub(super) fn retire(&self, name: usize) -> mlua::Result<()> {
        let mut list = self.list();
        match (list.originals.remove(&name), self.object(name)?) {
            (Some(Original::Local { address, .. }), _) => _ = list.of_locals.remove(&address),
            (Some(Original::Table(contents)), LuaValue::Table(table)) => {
                let is_globals = list.all.get_index(name).is_some_and(|((parent, _), _)| parent.is_none());
                if !is_globals && !contents.entries.iter().any(|(key, _)| is_metamethod(key)) {
                    self.of_objects.raw_set(table, LuaValue::Nil)?;
                }
            }
            _ => {}
        }
        self.objects.raw_set(name, LuaValue::Nil)
    }
}

pub(super) fn is_metamethod(key: &Datum) -> bool {
    matches!(key, Datum::Text(text) if text.starts_with(b"__"))
}

impl List {
    pub fn number(&mut self, parent: Option<usize>, step: Step) -> usize {
        let hash = FixedState::default().hash_one((parent.map(|parent| self.all[parent]), &step));
        self.all.insert_full((parent, step), hash).0
    }

    /// The name of what is a step from another.
    pub fn follow(&self, parent: Option<usize>, step: Step) -> Option<usize> {
        let name = self.all.get_index_of(&(parent, step))?;
        Some(self.aliases.get(&name).copied().unwrap_or(name))
    }

    /// The name of the item of a list that has one of these marks.
    pub fn row(&self, list: usize, marks: &Marks) -> Option<usize> {
        let name = *marks.iter().find_map(|&mark| self.rows.get(&(list, mark)))?;
        Some(self.aliases.get(&name).copied().unwrap_or(name))
    }

    /// The names that what a variable of a script holds can have: as a global, and as a top-level local of each file.
    pub fn held_by(&self, script: usize, variable: &str) -> Vec<usize> {
        let of_local = |file: &Arc<str>| {
            let local = self.follow(Some(script), Step::Local(Arc::clone(file), variable.into()))?;
            self.follow(Some(local), Step::Value)
        };
        let of_locals = self.files.get(&script).into_iter().flatten().filter_map(of_local);
        self.follow(Some(script), Step::Key(Datum::text(variable))).into_iter().chain(of_locals).collect()
    }

    pub fn original_table(&self, name: usize) -> Option<&Contents> {
        match self.originals.get(&name)? {
            Original::Table(contents) => Some(contents),
            Original::Local { .. } => None,
        }
    }
}

impl Original {
    /// That of a local.
    pub fn index(&self) -> Option<usize> {
        if let Self::Local { index, .. } = self { Some(*index) } else { None }
    }
}
