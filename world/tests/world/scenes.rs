//! Changes of scene and saves, as callbacks meet them.

use std::collections::BTreeMap;

use patchlight_world::*;
use serde::{Deserialize, Serialize};

use crate::rig::*;

const FOE: &str = "function on_exit(self, reason) spawn('coin.toml') scene.foes = 'spoilt' game.reason = reason emit('died') end
    function leave() load_scene('two.toml') end";

#[test]
fn nothing_of_an_ending_scene_reaches_the_next_but_what_is_kept() -> Result<()> {
    let one = "kind = 'scene'\ntransform.position = [5, 0]\nentities.foe.script.path = 'foe.lua'\nentities.hero.entities.hat = {}";
    let mut world = world(&[
        ("foe.lua", FOE),
        ("coin.toml", "kind = 'prefab'"),
        ("one.toml", one),
        ("two.toml", "kind = 'scene'"),
    ]);
    world.load_scene("one.toml")?;
    world.set_kept(world.find("hero").unwrap(), true)?;
    world.set_singleton_kept("health", true)?;
    (world.singleton_mut::<Health>().now, world.singleton_mut::<Physics>().unit) = (3, 1.0);
    run(&mut world, 1);
    let saved = world.to_toml()?;
    world.set_singleton_kept("health", false)?;
    let mut other = crate::rig::world_in(world.files());
    other.restore_toml(&saved.replace("kept_singletons = [\"health\"]", "kept_singletons = [\"helth\"]"))?;
    assert!(other.take_warnings().iter().any(|it| it.message().ends_with("did you mean `health`?")));
    world.restore_toml(&saved)?;
    assert_eq!(world.to_toml()?, saved);

    world.call::<()>(world.find("foe").unwrap(), "leave", ())?;
    run(&mut world, 1);
    assert_eq!(Vec::from_iter(world.entities().into_iter().map(|it| world.name(it))), ["hero", "hat", "two"]);
    assert_eq!(
        (position(&world, world.find("hat").unwrap()).x, world.components(Singletons)),
        (5.0, vec!["health"])
    );
    assert_eq!((world.variable(Scope::Scene, "foes")?, world.events()), (None::<String>, &[][..]));
    assert_eq!(world.variable::<String>(Scope::Game, "reason")?, "cleared");
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Purse {
    gold: u32,
    charm: Option<u8>,
    potions: BTreeMap<u8, u8>,
}

impl Default for Purse {
    fn default() -> Self {
        Self { gold: 0, charm: Some(20), potions: [(1, 3)].into() }
    }
}

impl Behavior for Purse {
    fn event(&mut self, world: &mut World, me: Entity, _: &Event) -> Result<()> {
        assert!(world.to_toml().is_err() && world.field::<u32>(me, "purse.gold").is_err());
        self.gold = 500;
        world.defer(|world| world.to_toml().map(|saved| *world.singleton_mut() = saved));
        Ok(())
    }
}

#[test]
fn a_behaviour_saves_by_deferring_and_an_old_save_gains_fields_but_no_entries() -> Result<()> {
    let script = "function swap(self) self:set('purse.potions', { 7, self:get('purse.potions')[1] }) end";
    let mut world = world(&[("a.lua", script)]);
    world.register_behavior::<Purse>("purse")?;
    let hero = world.spawn((Purse::default(), Script::new("a.lua")));
    world.call::<()>(hero, "swap", ())?;
    world.emit("save", ())?;
    run(&mut world, 1);
    assert!(
        world
            .singleton_mut::<String>()
            .contains(r#"purse = { charm = 20, gold = 500, potions = { "@pairs" = [[1, 7], [2, 3]] } }"#)
    );
    world.restore_toml("kind = 'save'\n[[entities]]\npurse.potions = {}")?;
    assert_eq!(
        world.field::<Value>(world.entities()[0], "purse")?.to_string(),
        "{ charm = 20, gold = 0, potions = {} }"
    );
    Ok(())
}

#[test]
fn dead_entities_entity_keys_and_emptied_exports_come_back_from_a_save_as_they_were() -> Result<()> {
    let script = "export { loot = 'key' }
        function init(self)
            self.list, self.loot = { spawn('e.toml'), spawn('e.toml') }, nil
            self.hit = { [self.list[2]] = 4 }
            self.list[1]:despawn()
        end
        function probe(self) return { #self.list, self.list[1]:exists(), self.hit[self.list[2]], self.loot == nil } end";
    let mut world = world(&[("a.lua", script), ("e.toml", "kind = 'prefab'")]);
    world.spawn((Script::new("a.lua"),));
    run(&mut world, 1);
    world.restore_toml(&world.to_toml()?)?;
    assert_eq!(world.call::<(u8, bool, u8, bool)>(world.entities()[0], "probe", ())?, (2, false, 4, true));
    Ok(())
}

#[test]
fn scripts_call_what_they_spawn_and_go_on_when_its_mistake_is_mended() -> Result<()> {
    let gun = "function init(self) wait(0) self.power = 2 end
        function run(self)
            start(function() while true do wait(0.1) beats = beats + 1 end end)
            spawn('foe.toml'):hurt(self.power)
        end";
    let foe = "function hurt(self, by) self:start(function() wait(0.1) game.hurt = by * FACTOR end) return FACTOR + 1 end";
    let folder = Folder::new(&[
        ("gun.lua", gun),
        ("foe.lua", foe),
        ("foe.toml", "kind = 'prefab'\nscript.path = 'foe.lua'"),
    ]);
    let mut world = world_in(&folder.files());
    world.set_variable(Scope::Game, "beats", 0)?;
    world.spawn((Script::new("gun.lua"),));
    world.tick(TICK);
    starts(only_fault(&mut world), "foe.lua:1:1: attempt to perform arithmetic");
    world.despawn(world.find("foe").unwrap());
    folder.write("foe.lua", format!("FACTOR = 10\n{foe}"));
    world.reload().unwrap();
    folder.write("gun.lua", gun);
    world.reload().unwrap();
    run(&mut world, 60);
    assert_eq!(["hurt", "beats"].map(|name| world.variable::<u8>(Scope::Game, name).unwrap()), [20, 10]);
    Ok(())
}

#[test]
fn a_check_finds_what_only_the_whole_entity_shows() {
    for (text, message) in [
        (
            "tracks.t = { field = 'transform.positon.x' }",
            "the track `t`: there is no `positon` in a table; did you mean `position`?",
        ),
        ("animation.clips.run.frames = [0]\nmachine.states.a.clip = 'rnu'", "no clip is named `rnu`"),
        (
            "animation.clips.run = { frames = [0], events.step = [1] }",
            "the event `step` lies beyond the 1 frames of `run`",
        ),
        ("prefab = 'base.toml'\nscript.path = 'b.lua'", "the script exports no `speed`"),
        ("script.path = 'b.lua'", "`on_contcat` is not a callback; did you mean `on_contact`?"),
    ] {
        let base = "kind = 'prefab'\nscript = { path = 'a.lua', fields.speed = 2 }";
        let own = format!("kind = 'prefab'\n{text}");
        let mut world = world(&[
            ("p.toml", &own),
            ("base.toml", base),
            ("a.lua", "export { speed = 1 }"),
            ("b.lua", "function on_contcat() end"),
        ]);
        starts(
            world.check("p.toml").map_or_else(|error| error, |mut warnings| warnings.remove(0)).message(),
            message,
        );
    }
}
