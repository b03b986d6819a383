mod calls;
#[cfg(feature = "maps")]
mod platformer;
mod saves;
mod timers;
mod top_levels;
mod waits;

use patchlight_world::glam::{Vec2, vec2};
use patchlight_world::*;

use crate::rig::*;

const SAY: &str =
    "function say(...) game.said = (game.said or '') .. table.concat({ ... }, ' ') .. '; ' end\n";

fn said(world: &mut World) -> String {
    let said: Option<String> = world.variable(Scope::Game, "said").expect("it is text");
    world.set_variable(Scope::Game, "said", "").expect("it can be set");
    said.unwrap_or_default()
}

fn scripted(script: &str) -> (World, Entity) {
    let mut world =
        world(&[("lib/say.lua", SAY), ("foes/a.lua", &format!("include '../lib/say.lua'\n{script}"))]);
    let entity = world.spawn((Script::new("foes/a.lua"),));
    (world, entity)
}

#[test]
fn the_three_waits_end_in_their_ticks_and_a_pause_does_not_count() -> Result<()> {
    let (mut world, entity) = scripted(
        "local function tick() return math.floor(time() * 60 + 0.5) end
        function init(self) say('init') start(function() wait(0.1) say('aside', tick()) end) end
        function run(self)
            wait(0.5) say('waited', tick())
            say('got', wait_until(function() return scene.key end), tick())
            say('heard', wait_event('bell').data.times, tick())
            wait(1) say('late', tick())
        end
        function on_exit(self) say('exit', self:get('transform.scale.x')) end",
    );
    run(&mut world, 40);
    world.set_variable(Scope::Scene, "key", "brass")?;
    run(&mut world, 10);
    world.emit("bell", std::collections::BTreeMap::from([("times", 3)]))?;
    run(&mut world, 10);
    world.set_state(entity, EntityState::Paused)?;
    run(&mut world, 100);
    world.set_state(entity, EntityState::Active)?;
    run(&mut world, 100);
    world.despawn(entity);
    assert_eq!(said(&mut world), "init; aside 6; waited 30; got brass 41; heard 3 51; late 211; exit 1.0; ");
    Ok(())
}

#[test]
fn a_script_hears_ticks_contacts_and_events_and_reaches_components_input_and_sound() -> Result<()> {
    let (mut world, ball) = scripted(
        "function tick(self, delta)
            if pressed('kick') then self:set_velocity(direction('aim') * 100) play('thud.wav', { gain = 0.5 }) end
            self:set('health.now', self:get('health.now') + 1)
        end
        function on_contact(self, contact)
            if contact.phase ~= 'continue' then say(contact.phase, contact.other:name(), contact.normal.y, tostring(contact.other:exists())) end
        end
        function on_event(self, event) say(event.name, ray(self:position(), vec(0, 99), { except = self }).point.y) end",
    );
    world.insert(ball, Body::default().with("main", Shape::Circle(5.0)))?;
    world.insert(ball, Health::default())?;
    let floor = block(&mut world, [0.0, 20.0], [99.0, 10.0]);
    world.set_name(floor, "floor")?;
    run(&mut world, 30);
    world.send(ball, "look", ())?;
    run(&mut world, 1);
    world.despawn(floor);
    world.action_mut("aim", None).vector = Vec2::X;
    world.action_mut("kick", None).set_held(true);
    run(&mut world, 1);
    assert_eq!(said(&mut world), "start floor -1.0 true; look 15.0; end  0.0 false; ");
    assert_eq!((world.field(ball, "health.now")?, world.field(ball, "body.velocity.x")?), (32, 100.0));
    assert_eq!(
        Vec::from_iter(world.take_cues().iter().map(|cue| (cue.path.to_string(), cue.gain))),
        [("foes/thud.wav".into(), 0.5)]
    );
    Ok(())
}

#[test]
fn scopes_inherit_and_prefabs_set_what_a_script_exports() -> Result<()> {
    let script = "export { speed = 1, home = vec(0, 0), friend = false }
        function describe(self) return { self.speed, self.home.x + (self.home * 2).y, self.lives, lives, self.friend and self.friend.speed or 0 } end
        function breed(self) return spawn('bat.toml', vec(7, 8), { ['script.fields.speed'] = self.speed + 1 }) end";
    let bat = "kind = 'prefab'\nscript.path = 'bat.lua'";
    let pair = "kind = 'scene'\nentities.a = { prefab = 'bat.toml', script.fields = { speed = 5, home = [1, 2], friend = '@b' } }\nentities.b.prefab = 'bat.toml'";
    let wrong = ["sped = 2", "speed = 'fast'"].map(|field| format!("{bat}\nscript.fields.{field}"));
    let mut world = world(&[
        ("bat.lua", script),
        ("bat.toml", bat),
        ("pair.toml", pair),
        ("x.toml", &wrong[0]),
        ("y.toml", &wrong[1]),
    ]);
    world.set_variable(Scope::Game, "lives", 3)?;
    world.load_scene("pair.toml")?;
    let a = world.find("a").unwrap();
    assert_eq!(world.call::<[f32; 5]>(a, "describe", ())?, [5.0, 5.0, 3.0, 3.0, 1.0]);
    world.set_variable(Scope::Scene, "lives", 2)?;
    world.set_variable(a, "lives", 1)?;
    assert_eq!(world.call::<[f32; 5]>(a, "describe", ())?[2..4], [1.0, 2.0]);
    let young = world.call::<Link>(a, "breed", ())?.get().unwrap();
    assert_eq!((world.variable(young, "speed")?, position(&world, young)), (6, vec2(7.0, 8.0)));
    world.clear();
    assert_eq!(world.variable::<u8>(Scope::Scene, "lives")?, 3);
    starts(
        world.load_scene("x.toml").unwrap_err(),
        "x.toml:3:22: the script exports no `sped`; did you mean `speed`?",
    );
    starts(world.load_scene("y.toml").unwrap_err(), "y.toml:3:23: `speed`: expected a number, found text");
    Ok(())
}

#[test]
fn calls_are_typed_both_ways_and_a_wrong_one_names_its_line() -> Result<()> {
    let (mut world, nurse) =
        scripted("function visit(self, patient, amount)\n  return heal(patient, amount)\nend");
    world.expose("heal", |world, (patient, amount): (Link, u32)| {
        let health = patient
            .get()
            .and_then(|patient| world.get_mut::<Health>(patient))
            .ok_or_else(|| Error::new("it has no health"))?;
        health.now += amount;
        Ok(health.clone())
    })?;
    let patient = Link::from(world.spawn((Health { healer: nurse.into(), ..Health::default() },)));
    assert_eq!(
        world.call::<Health>(nurse, "visit", (patient, 4))?,
        Health { now: 4, most: 0, healer: nurse.into() }
    );
    starts(
        world.call::<()>(nurse, "visit", (patient, "much")).unwrap_err(),
        "foes/a.lua:3:3: `heal`: argument 2: expected a whole number, found text",
    );
    starts(
        world.call::<()>(nurse, "visit", (Link::NONE, 1)).unwrap_err(),
        "foes/a.lua:3:3: `heal`: it has no health",
    );
    starts(
        world.call::<u8>(nurse, "visit", (patient, 1)).unwrap_err(),
        "what `visit` returns: expected a whole number, found a table",
    );
    assert!(world.call::<()>(nurse, "vist", ()).unwrap_err().message().ends_with("did you mean `visit`?"));
    Ok(())
}

#[test]
fn a_saved_script_takes_over_with_its_entitys_state_and_a_broken_one_changes_nothing() -> Result<()> {
    let script = "include 'step.lua'\nexport { size = 1, mood = 1 }\nfunction init(self) self.count = 0 self.mood = 7 end
        function tick(self) self.count = self.count + STEP end\nfunction run(self) self.runs = (self.runs or 0) + 1 wait(9) end";
    let folder = Folder::new(&[("a.lua", script), ("step.lua", "STEP = 1")]);
    let mut world = world_in(&folder.files());
    let entity = world.spawn((Script::new("a.lua"),));
    let state = |world: &World| {
        ["count", "runs", "size", "mood"].map(|name| world.variable::<i32>(entity, name).unwrap())
    };
    run(&mut world, 3);
    folder.write("step.lua", "STEP = 100");
    folder.edit("a.lua", "size = 1, mood = 1", "size = 2, mood = 2");
    world.reload().unwrap();
    run(&mut world, 1);
    assert_eq!(state(&world), [103, 2, 2, 7]);

    folder.write("step.lua", "\nSTEP = = 1");
    world.reload().unwrap();
    starts(only_fault(&mut world), "step.lua:2:1: unexpected symbol");
    run(&mut world, 1);
    folder.write("step.lua", "STEP = nil");
    world.reload().unwrap();
    (0..2).for_each(|_| world.tick(TICK));
    starts(only_fault(&mut world), "a.lua:4:9: attempt to perform arithmetic on a nil value");
    folder.write("step.lua", "STEP = 1000");
    world.reload().unwrap();
    run(&mut world, 1);
    assert_eq!(state(&world), [1203, 4, 2, 7]);
    Ok(())
}

#[test]
fn variables_come_back_from_a_save_and_init_does_not_run_again() -> Result<()> {
    let script = "function init(self)
            game.inits = (game.inits or 0) + 1
            self.bag = { 1, 2.0, { [5] = vec(0.1, math.huge), me = self, name = '@x' } }
            self.helper = function() end
        end
        function run(self) while true do self.roll = math.random(1000) wait(0) end end
        function probe(self) return { math.type(self.bag[2]), tostring(self.bag[3][5] * 2), tostring(self.bag[3].me == self), self.bag[3].name } end";
    let (mut world, _) = scripted(script);
    run(&mut world, 5);
    let (text, (mut loaded, _)) = (world.to_toml()?, scripted(script));
    loaded.restore_toml(&text)?;
    assert_eq!(loaded.to_toml()?, text);
    assert_eq!(
        loaded.call::<Vec<String>>(loaded.entities()[0], "probe", ())?,
        ["float", "(0.2, inf)", "true", "@x"]
    );
    assert_eq!(loaded.variable::<u8>(Scope::Game, "inits")?, 1);
    Ok(())
}

#[test]
fn pairs_has_one_order_and_random_numbers_follow_the_seed() {
    let story = || {
        let (mut world, _) = scripted(
            "function init() for key in pairs({ pear = 1, fig = 1, 7, apple = 1 }) do say(key, math.random(100)) end end",
        );
        run(&mut world, 1);
        said(&mut world)
    };
    assert_eq!(story(), story());
    assert_eq!(Vec::from_iter(story().split(' ').step_by(2)), ["1", "apple", "fig", "pear", ""]);
}
