//! Runs Lua where it leaves C by a long jump, and opens a save that a desktop has made.

use std::collections::BTreeMap;

use patchlight::prelude::*;
use patchlight_world::{Link, ScriptLimits, World};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Health {
    now: u32,
    most: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Hoard {
    seed: u64,
    cells: BTreeMap<(i8, i8), Option<Option<u8>>>,
    owner: Link,
}

macro_rules! stored {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../samples/tests/stored/2/", $name)))),*]
    };
}

/// The body of each script's `run`.
const SCRIPTS: [(&str, &str); 7] = [
    ("waits", "wait(0.1) error(('waited %.2f'):format(2 ^ 0.5))"),
    ("catches", "local _, why = pcall(error, 'thrown') error('caught ' .. why)"),
    ("asks", "self:get('nothing.here')"),
    ("loops", "while true do end"),
    ("hoards", "local all = {} for i = 1, 1e9 do all[i] = ('x'):rep(100000) .. i end"),
    ("recurses", "local function deeper() return 1 + deeper() end deeper()"),
    ("nests", "local function deeper() return (('x'):gsub('x', deeper)) end deeper()"),
];

pub struct Kit;

impl Layer for Kit {
    fn enter(&mut self, _: &mut Context) -> Result<()> {
        SCRIPTS.into_iter().try_for_each(run)?;
        restore()
    }
}

fn run((name, body): (&str, &str)) -> Result<()> {
    let prefab = "kind = 'prefab'\nscript.path = 'it.lua'".to_string();
    let files = Files::embedded([("it.toml", prefab), ("it.lua", format!("function run(self) {body} end"))]);
    let (mut world, mut limits) = (World::new(&files), ScriptLimits::default());
    limits.memory = 16 << 20;
    world.set_script_limits(limits);
    world.prefab("it.toml").spawn()?;
    (0..3).for_each(|_| world.tick(0.1));
    world.take_faults().iter().for_each(|fault| info!("{name}: {fault}"));
    Ok(())
}

fn restore() -> Result<()> {
    let files = Files::embedded(stored!("bat.lua", "bat.toml", "save.toml", "scene.toml"));
    let mut world = World::new(&files);
    world.register::<Health>("health")?;
    world.register::<Hoard>("hoard")?;
    world.restore_toml(files.read_text("save.toml")?.as_str())?;
    // And once more, from a save of this platform's own.
    let slots = patchlight::files::SaveSlots::in_memory();
    world.save_slot(&slots, "again")?;
    world.restore_slot(&slots, "again")?;

    let queen = world.find("queen").ok_or_else(|| Error::game("the queen is missing"))?;
    world.tick(0.25);
    let report: (u8, bool, u8, u8, u8) = world.call(queen, "report", ())?;
    world.tick(0.25);
    let (seed, troubles) =
        (world.singleton_mut::<Hoard>().seed, [world.take_warnings(), world.take_faults()]);
    info!("restored {report:?} {seed} {} {troubles:?}", world.contains(queen));
    Ok(())
}
