//! Work that Lua's count of instructions does not see, and the steps that a script's entities share.

use std::time::Duration;

use patchlight_world::*;

use super::fault_of;
use crate::rig::*;

const OUT_OF_STEPS: &str = "the script has used up its 20000000 steps for this tick";

/// With no clock, so that only counting can stop a script.
fn counted(files: &[(&str, &str)], instructions: u64, steps: u64) -> World {
    let (mut world, mut limits) = (world(files), ScriptLimits::default());
    (limits.instructions, limits.steps, limits.time) = (instructions, steps, Duration::MAX);
    world.set_script_limits(limits);
    world
}

fn crowd(world: &mut World, path: &str, count: usize) -> Vec<Entity> {
    (0..count).map(|_| world.spawn((Script::new(path),))).collect()
}

fn ticks_of(world: &World, entities: &[Entity]) -> Vec<u32> {
    let ticks =
        entities.iter().map(|&it| world.variable::<Option<u32>>(it, "ticks").expect("it is a number"));
    ticks.map(Option::unwrap_or_default).collect()
}

#[test]
fn one_call_of_a_library_cannot_outlast_the_limits() {
    // A table whose keys are the powers of two can have a length of 2^61 with no metatable.
    let sparse = String::from_iter((0..62).rev().map(|power| format!("[{}] = 1, ", 1_u64 << power)));
    for line in [
        "string.find(('a'):rep(99), ('a-'):rep(30) .. 'b')",
        "string.match(('a'):rep(99), ('.*'):rep(30) .. 'b')",
        "for _ in ('a'):rep(99):gmatch(('a?'):rep(90) .. ('a'):rep(99) .. 'b') do end",
        "pcall(string.gsub, ('a'):rep(99), ('a*'):rep(30) .. 'b', '')",
        "string.find(('('):rep(1e6), '%b()')",
        "string.find(('a'):rep(1e6), ('a'):rep(5e5) .. 'b', 1, true)",
        "string.find(('a'):rep(1e6), '[' .. ('b'):rep(1e6) .. ']')",
        "string.gsub(('a'):rep(1e5), 'x*', ('%0'):rep(1e5))",
        "table.move({}, 1, 1 << 60, 2)",
        &format!("table.insert({{ {sparse} }}, 1, 0)"),
        &format!("table.remove({{ {sparse} }}, 1)"),
        "local all, a, b = {}, ('a'):rep(1e6), ('a'):rep(1e6) for i = 1, 9999 do all[i] = i % 2 == 0 and a or b end table.sort(all)",
    ] {
        starts(fault_of(line), &format!("bad.lua:2:5: {OUT_OF_STEPS}"));
    }
    const LIAR: &str = "local calls = 0 local list = setmetatable({}, { __len = function() calls = calls + 1 return (1 << 30) + calls end, __index = rawlen, __newindex = rawequal, __metatable = false })";
    for line in [
        "table.concat(setmetatable({}, { __index = table.concat }), '', 1, math.maxinteger)",
        "table.concat(setmetatable({}, { __index = type }), '', 1, math.maxinteger)",
        &format!("{LIAR} table.insert(list, 1, 0)"),
        &format!("{LIAR} table.remove(list, 1)"),
        &format!("{LIAR} table.sort(list)"),
        &format!("{LIAR} table.sort(list, math.ult)"),
        &format!("{LIAR} table.move(list, 1, 4e6, 2)"),
        &format!("{LIAR} for _ = 1, 999 do table.unpack(list, 1, 1e4) end"),
    ] {
        let fault = fault_of(line);
        assert!(fault.starts_with("bad.lua:2:5: ") && fault.contains(" used up "), "{line}: {fault}");
    }
}

#[test]
fn a_loop_of_slow_calls_is_stopped_by_their_size_long_before_its_instructions_run_out() {
    const DATA: &str = "text, list = ('x'):rep(1e5), {} for i = 1, 1e4 do list[i] = i end
        function tick(self) self.rounds = 0 ";
    for work in [
        "local _ = text .. self.rounds",
        "text:sub(2)",
        "text:upper()",
        "text:byte(1, -1)",
        "text:find('y')",
        "('x'):rep(1e5)",
        "('%q'):format(text)",
        "string.pack('c100000', '')",
        "string.packsize(text)",
        "utf8.len(text)",
        "utf8.codepoint(text, 1, -1)",
        "utf8.offset(text, 1e6)",
        "tonumber(text)",
        "table.concat(list)",
        "table.unpack(list)",
        "table.sort(list)",
        "pairs(list)",
        "table.insert(list, 1, table.remove(list, 1))",
        "pcall(find, list)",
        "self:set('text.text', text) self:get('text.size')",
        "rows('rows.toml')",
        "find('many/none')",
        "find('top'):set_state(self.rounds % 2 == 0 and 'active' or 'paused')",
        "overlapping({ circle = 9 }, vec())",
    ] {
        let rows = String::from_iter((0..500).map(|row| format!("rows.r{row}.price = 1\n")));
        let script = format!("{DATA}while true do self.rounds = self.rounds + 1; {work} end end");
        let files = [("a.lua", &*script), ("rows.toml", &format!("kind = 'table'\n{rows}"))];
        let mut world = counted(&files, 200_000, 1_000_000);
        let top = world.spawn(());
        world.set_name(top, "top").unwrap();
        for _ in 0..300 {
            let child = block(&mut world, [0.0, 0.0], [1.0, 1.0]);
            world.set_name(child, "many").and_then(|()| world.set_parent(child, top)).unwrap();
        }
        let entity = world.spawn((Script::new("a.lua"),));
        let error = world.call::<()>(entity, "tick", ()).unwrap_err();
        assert!(
            error.to_string().starts_with("a.lua:2:9: the script has used up its 1000000 steps"),
            "{work}: {error}"
        );
        assert!(world.variable::<u32>(entity, "rounds").unwrap() < 1000, "{work}");
    }
}

#[test]
fn a_thousand_endless_loops_share_one_budget_and_all_others_go_on() {
    let mixed = "export { loops = false }\nfunction tick(self)
        while self.loops do game.rounds = game.rounds + 1 end
        self.ticks = (self.ticks or 0) + 1 end";
    let heavy = "function tick(self) for _ = 1, 50000 do end self.ticks = (self.ticks or 0) + 1 end";
    let rounds = || {
        let mut world = counted(&[("mixed.lua", mixed), ("heavy.lua", heavy)], 100_000, 2_000_000);
        world.set_variable(Scope::Game, "rounds", 0).unwrap();
        for _ in 0..1000 {
            world.spawn((Script::new("mixed.lua").with("loops", true).unwrap(),));
        }
        let others = [crowd(&mut world, "mixed.lua", 100), crowd(&mut world, "heavy.lua", 10)].concat();
        world.tick(TICK);
        let faults = world.take_faults();
        assert!(
            !faults.is_empty() && faults.iter().all(|it| it.to_string().starts_with("mixed.lua:3:9: ")),
            "{faults:?}"
        );
        run(&mut world, 2);
        assert_eq!(ticks_of(&world, &others), [3; 110]);
        world.variable::<u32>(Scope::Game, "rounds").unwrap()
    };
    // A round takes at least 5 instructions, and a script has twice its steps at most.
    let first = rounds();
    assert!(first < 2 * 2_000_000 / 5, "{first}");
    assert_eq!(rounds(), first);
}

#[test]
fn entities_that_each_stay_under_the_limit_cannot_stall_every_tick_together() {
    let script = "function tick(self) for _ = 1, 90000 do end game.done = game.done + 1 end";
    let mut world = counted(&[("a.lua", script)], 100_000, 2_000_000);
    world.set_variable(Scope::Game, "done", 0).unwrap();
    crowd(&mut world, "a.lua", 5000);
    world.tick(TICK);
    starts(only_fault(&mut world), "a.lua:1:1: the script has used up its 2000000 steps");
    run(&mut world, 1);
    // The 23rd is the one that begins just under 2,000,000 instructions.
    assert_eq!(world.variable(Scope::Game, "done"), Ok(2 * 23));
}

#[test]
fn what_a_callback_does_beyond_its_allowance_is_counted_too() {
    let script = "local text = ('x'):rep(1e6)
        function tick() while true do local _ = text .. 'x' game.copies = game.copies + 1 end end";
    let mut world = counted(&[("a.lua", script)], 100_000, 4_000_000);
    world.set_variable(Scope::Game, "copies", 0).unwrap();
    crowd(&mut world, "a.lua", 1000);
    world.tick(TICK);
    starts(&world.take_faults()[0], "a.lua:2:9: the script has used up its 4000000 steps");
    // A step is 16 bytes, so the steps are enough for 64 copies, and a callback that begins in time may use them all.
    assert!(world.variable::<u32>(Scope::Game, "copies").unwrap() <= 3 * 64);
}

#[test]
fn timers_that_call_nothing_use_up_steps_too() {
    let script = "function init(self) for _ = 1, 500 do self:start_sequence { 0, loop = true } end end";
    let mut world = counted(&[("a.lua", script)], 400_000, 1_000_000);
    for _ in 0..30 {
        crowd(&mut world, "a.lua", 1);
        world.settle();
    }
    assert_eq!(world.take_faults(), []);
    world.tick(TICK);
    starts(only_fault(&mut world), "a.lua: the script has used up its 1000000 steps");
}

#[test]
fn thousands_of_busy_scripts_fit_the_defaults() {
    let script = "function tick(self)
        local sum = 0
        for i = 1, 500 do sum = sum + i end
        self:set('transform.position', self:position() + vec(1, 0))
        self.label = ('%d apples'):format(sum):gsub('%a+', string.upper)
        self:send('poke', { sum = sum })
        self.ticks = (self.ticks or 0) + 1
    end
    function on_event(self, event) self.heard = event.data.sum end";
    let mut world = world(&[("a.lua", script)]);
    let all = crowd(&mut world, "a.lua", 5000);
    run(&mut world, 2);
    assert_eq!(ticks_of(&world, &all), [2; 5000]);
    assert_eq!(world.variable(all[4999], "label"), Ok("125250 APPLES".to_owned()));
}

#[test]
fn a_flood_of_events_stops_its_sender_and_reaches_no_listener() {
    let ear = "function on_event(self) self.heard = true end function tick(self) self:send('own') end";
    for (listeners, why) in
        [(0, "a script sends 50000 events in a tick at most"), (500, "the script has used up")]
    {
        let mut world =
            world(&[("flood.lua", "function tick()\nwhile true do emit('a') end end"), ("ear.lua", ear)]);
        crowd(&mut world, "flood.lua", 3);
        crowd(&mut world, "ear.lua", listeners);
        world.tick(TICK);
        let faults = world.take_faults();
        starts(&faults[0], &format!("flood.lua:2:1: {why}"));
        assert!(faults.iter().all(|fault| fault.to_string().starts_with("flood.lua")), "{faults:?}");
        assert_eq!(Vec::from_iter(world.events().iter().map(|it| &it.name)), vec!["own"; listeners]);
    }
}

#[test]
fn the_script_that_runs_out_inside_another_is_the_only_one_to_stop() {
    let bad = "function tick(self)\nwhile true do find('good'):start(function() for _ = 1, 9999 do end end) end end";
    let good = "for _ = 1, 90000 do end function tick(self) self.ticks = (self.ticks or 0) + 1 end";
    // The top level of `good.lua` runs inside a callback that has used most of its instructions.
    let parent = "function init(self) for _ = 1, 90000 do end spawn('good.toml') end";
    let prefab = "kind = 'prefab'\nscript.path = 'good.lua'";
    let files = [("bad.lua", bad), ("good.lua", good), ("parent.lua", parent), ("good.toml", prefab)];
    let mut world = counted(&files, 100_000, 2_000_000);
    crowd(&mut world, "parent.lua", 1);
    crowd(&mut world, "bad.lua", 1);
    (0..3).for_each(|_| world.tick(TICK));
    starts(only_fault(&mut world), "bad.lua:2:1: the script ran 100000 instructions");
    assert_eq!(ticks_of(&world, &[world.find("good").unwrap()]), [3]);
}

#[test]
fn of_the_scenes_that_scripts_ask_for_in_a_tick_only_the_last_is_loaded() {
    let script = "function tick() for _ = 1, 9999 do load_scene('a.toml') end load_scene('b.toml') end";
    let a = "kind = 'scene'\nsingletons.health.now = 1";
    let mut world = world(&[("s.lua", script), ("a.toml", a), ("b.toml", "kind = 'scene'")]);
    world.set_singleton_kept("health", true).unwrap();
    crowd(&mut world, "s.lua", 1);
    run(&mut world, 1);
    assert!(world.find("b").is_some() && world.singleton::<Health>().is_none());
}

#[test]
fn a_script_cannot_nest_entities_without_end() {
    let line =
        "local top = self for _ = 1, 1001 do local new = spawn('e.toml') new:set_parent(top) top = new end";
    let mut world =
        world(&[("a.lua", &format!("function init(self) {line} end")), ("e.toml", "kind = 'prefab'")]);
    crowd(&mut world, "a.lua", 1);
    world.settle();
    starts(only_fault(&mut world), "a.lua:1:1: `set_parent`: a script nests entities 1000 deep at most");
}

#[test]
fn what_counting_the_library_takes_is_no_part_of_a_scripts_instructions() {
    let script = "function init(self)
        local list = {} for i = 1, 400000 do table.insert(list, i) end
        for i = 1, 100000 do local _ = ('%d,%d'):format(i, i) end
        self.count = #list
        self.why = select(2, pcall(function() local _ = ('x'):rep() end)) end";
    let mut world = world(&[("a.lua", script)]);
    let entity = crowd(&mut world, "a.lua", 1)[0];
    run(&mut world, 1);
    assert_eq!(world.variable(entity, "count"), Ok(400_000));
    starts(world.variable::<String>(entity, "why").unwrap(), "a.lua:5: bad argument");
}

#[test]
fn endless_loops_in_many_files_do_not_each_get_a_whole_budget() {
    let names = Vec::from_iter((0..10).map(|number| format!("{number}.lua")));
    let script = "function tick() while true do game.rounds = game.rounds + 1 end end";
    let mut world = counted(&Vec::from_iter(names.iter().map(|name| (&**name, script))), 100_000, 2_000_000);
    world.set_variable(Scope::Game, "rounds", 0).unwrap();
    for name in &names {
        crowd(&mut world, name, 30);
    }
    world.tick(TICK);
    // A round takes at least 5 instructions. Three loops of each file have 100,000, and the others about 1,000.
    assert!(world.variable::<u32>(Scope::Game, "rounds").unwrap() < 10 * 350_000 / 5);
}
