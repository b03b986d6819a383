//! Fills a save's tables bit by bit, as the top levels make what they hold.

use foldhash::HashMap;
use mlua::Table;

use super::super::vm::Vm;
use super::builder::Builder;
use super::model::{Contents, Datum, Object, Saved, ScriptFile, Sort, Step};
use crate::World;

/// The tables that a save holds whole, each with what is in it. `game` and `scene` are the first two.
pub(super) struct Tables<'a> {
    all: Vec<(Datum, &'a Contents)>,
    /// These stand for those two while the top levels run.
    pub scopes: [Table; 2],
}

impl<'a> Tables<'a> {
    pub fn new(world: &World, vm: &Vm, saved: &'a Saved) -> mlua::Result<Self> {
        let mut all = vec![(Datum::Nil, &saved.game), (Datum::Nil, &saved.scene)];
        let entities = saved.entities.iter().filter(|record| world.contains(record.entity));
        all.extend(entities.map(|record| (Datum::Entity(0, record.entity), &record.variables)));
        all.extend(saved.objects.iter().enumerate().filter_map(|(place, object)| match object {
            Object::Table(sort, contents) if *sort != Sort::Iterator => {
                Some((Datum::Object(place), contents))
            }
            _ => None,
        }));
        Ok(Self { all, scopes: [vm.lua.create_table()?, vm.lua.create_table()?] })
    }

    /// Gives `game` and `scene` what the save has, and nothing else. With `is_for_all`, the other tables too.
    pub fn fill(&self, world: &World, vm: &Vm, builder: &Builder<'_>, is_for_all: bool) -> mlua::Result<()> {
        let tables = self.all.iter().enumerate().take(if is_for_all { usize::MAX } else { 2 });
        let table = |place: usize| match [&vm.kit.game, &vm.kit.scene].get(place) {
            Some(&scope) => Ok(scope.clone()),
            None => self.get(world, vm, builder, place),
        };
        for (place, (_, contents)) in tables.clone() {
            let table = table(place)?;
            table.clear()?;
            builder.fill(world, &table, contents)?;
        }
        // Whether a table is weak depends on what its metatable holds.
        for (place, (_, contents)) in tables {
            builder.set_metatable(world, &table(place)?, &contents.metatable)?;
        }
        Ok(())
    }

    fn get(&self, world: &World, vm: &Vm, builder: &Builder<'_>, place: usize) -> mlua::Result<Table> {
        match self.scopes.get(place) {
            Some(scope) => Ok(scope.clone()),
            None => vm.lua.unpack(builder.value(world, &self.all[place].0)?),
        }
    }
}

/// What can be put in place before the first top level, after each, and once the functions are made.
pub(super) struct Stages {
    names: Vec<Vec<usize>>,
    /// The place of a table, and that of an entry of it, or none for its metatable.
    entries: Vec<Vec<(usize, Option<usize>)>>,
}

impl Stages {
    pub fn new(saved: &Saved, files: &[ScriptFile], tables: &Tables<'_>) -> Self {
        let last = files.len() + 1;
        let mut stages = Self { names: vec![Vec::new(); last + 1], entries: vec![Vec::new(); last + 1] };
        let of_files = HashMap::from_iter(files.iter().zip(1..).map(|(file, stage)| (&*file.path, stage)));
        let mut of_names = Vec::new();
        for (place, name) in saved.names.iter().enumerate() {
            of_names.push(match name {
                (Some(parent), _) => of_names[*parent],
                (None, Step::Script(path)) => of_files.get(&**path).copied().unwrap_or(last),
                (None, _) => 0,
            });
            stages.names[of_names[place]].push(place);
        }
        let stage = |datum: &Datum| match *datum {
            Datum::Name(place) => of_names[place],
            Datum::Object(place) if matches!(saved.objects[place], Object::Function(_)) => last,
            _ => 0,
        };
        for (table, (_, contents)) in tables.all.iter().enumerate() {
            for (entry, (key, value)) in contents.entries.iter().enumerate() {
                stages.entries[stage(key).max(stage(value))].push((table, Some(entry)));
            }
            if contents.metatable != Datum::Nil {
                // Whether a table is weak depends on what its metatable holds, so it is set again at the end.
                stages.entries[stage(&contents.metatable)].push((table, None));
                stages.entries[last].push((table, None));
            }
        }
        stages
    }

    pub fn take(
        &self,
        world: &World,
        vm: &Vm,
        builder: &mut Builder<'_>,
        tables: &Tables<'_>,
        stage: usize,
    ) -> mlua::Result<()> {
        for &name in &self.names[stage] {
            builder.look_up(name)?;
        }
        for of_one in self.entries[stage].chunk_by(|one, other| one.0 == other.0) {
            let (table, contents) = (tables.get(world, vm, builder, of_one[0].0)?, tables.all[of_one[0].0].1);
            for (_, entry) in of_one {
                match entry {
                    Some(entry) => builder.set(world, &table, &contents.entries[*entry])?,
                    None => builder.set_metatable(world, &table, &contents.metatable)?,
                }
            }
        }
        Ok(())
    }
}
