//! Memory that scripts take outside Lua, and who is blamed when it runs out.

use patchlight_world::*;

use super::fault_of;
use crate::rig::*;

const USED_UP: &str = "the scripts have used up their 4096 KiB of memory";
/// It needs a little of each kind of memory in each tick.
const GOOD: &str = "function tick(self)
    self.ticks, self.junk = (self.ticks or 0) + 1, ('x'):rep(2e5)
    spawn('e.toml'):despawn() emit('fine', { 1 }) play('a.wav')
end";

fn small_world(files: &[(&str, &str)]) -> (World, Entity) {
    let mut world = world(&[files, &[("good.lua", GOOD), ("e.toml", "kind = 'prefab'")]].concat());
    let mut limits = ScriptLimits::default();
    limits.memory = 4 << 20;
    world.set_script_limits(limits);
    let good = world.spawn((Script::new("good.lua"),));
    (world, good)
}

#[test]
fn what_a_script_leaves_outside_lua_counts_as_its_memory() {
    for work in [
        "emit('a', text)",
        "emit(text)",
        "self:send('a', { [text] = 1 })",
        "play('a.wav', { params = { [text] = 1 } })",
        "play(text .. i)",
        "pcall(rows, text .. i)",
        "pcall(spawn, 'e.toml', nil, { ['text.text'] = text })",
        "spawn('e.toml'):set('text.text', text)",
        "self:set('object.properties.k' .. i, text)",
        "set_singleton('object.properties.k' .. i, text)",
        "self:set('sprite.image', text .. i)",
        "self:set('text', true) local e = spawn('e.toml') e:set('text', true) e:animate('text.text', text, 9)",
    ] {
        // Each would keep 5 MB or more.
        let line = format!("local text = ('x'):rep(2e5) for i = 1, 25 do {work} end");
        let fault = fault_of(&line);
        assert_eq!(
            fault,
            format!("bad.lua:2:5: {USED_UP} for entities, fields, events and sounds"),
            "{work}"
        );
    }
    starts(
        fault_of("wait_event(('x'):rep(1e6))"),
        "bad.lua:2:5: `wait_event` takes a name of 1024 bytes at most",
    );
}

#[test]
fn a_table_that_is_shared_cannot_leave_lua_as_any_amount_of_data() {
    for line in [
        "local t = { ('x'):rep(1e6) } for _ = 1, 20 do t = { t, t } end emit('a', t)",
        "local t = { [('x'):rep(1e6)] = 1 } for _ = 1, 20 do t = { t, t } end emit('a', t)",
        "local all = { ('x'):rep(1e6) } for i = 2, 9999 do all[i] = all[1] end emit(table.unpack(all))",
    ] {
        let mut world = world(&[("a.lua", &format!("function init()\n{line} end"))]);
        world.spawn((Script::new("a.lua"),));
        world.settle();
        let fault = only_fault(&mut world);
        assert!(
            fault.starts_with("a.lua:2:1: `emit`: ") && fault.ends_with("too much data to leave Lua"),
            "{fault}"
        );
    }
}

#[test]
fn scripts_that_spawn_scripts_stop_at_the_limit_and_the_others_go_on() {
    let script = "function init()\nspawn('two.toml') spawn('two.toml') end";
    let (mut world, good) =
        small_world(&[("two.lua", script), ("two.toml", "kind = 'prefab'\nscript.path = 'two.lua'")]);
    world.prefab("two.toml").spawn().unwrap();
    (0..3).for_each(|_| world.tick(TICK));
    starts(only_fault(&mut world), &format!("two.lua:2:1: {USED_UP}"));
    let count = world.len();
    run(&mut world, 3);
    assert!(world.len() == count && count < 4096, "{count}");
    assert_eq!(world.variable(good, "ticks"), Ok(6));
}

#[test]
fn what_is_despawned_replaced_or_delivered_is_given_back() {
    let script = "local text = ('x'):rep(1e6)
        function tick(self)
            spawn('e.toml', nil, { ['text.text'] = text }):despawn()
            self:set('text.text', self:has('text') and #self:get('text.text') > 0 and '' or text)
            emit('a', text)
        end";
    let (mut world, _) = small_world(&[("a.lua", script)]);
    world.spawn((Script::new("a.lua"),));
    run(&mut world, 20);
}

#[test]
fn each_entitys_copy_of_the_exports_counts() {
    let (mut world, _) = small_world(&[("a.lua", "export { notes = ('x'):rep(1e5) }")]);
    let all = Vec::from_iter((0..1000).map(|_| world.spawn((Script::new("a.lua"),))));
    world.tick(TICK);
    starts(only_fault(&mut world), &format!("a.lua: {USED_UP}"));
    let equipped = all.iter().filter(|&&it| world.variable::<String>(it, "notes").is_ok()).count();
    assert_eq!(equipped, (4 << 20) / 101_000);
}

#[test]
fn a_slow_leak_is_blamed_on_its_script_and_not_on_the_one_that_happens_to_run() {
    for (leak, count) in [
        ("game[#game + 1] = ('x'):rep(5e4)", 1),
        ("for _ = 1, 500 do game.list = { game.list } end", 1),
        ("self[#self + 1] = ('x'):rep(200)", 200),
    ] {
        let (mut world, good) = small_world(&[("leak.lua", &format!("function tick(self) {leak} end"))]);
        for _ in 0..count {
            world.spawn((Script::new("leak.lua"),));
        }
        (0..150).for_each(|_| world.tick(TICK));
        starts(only_fault(&mut world), &format!("leak.lua:1:1: {USED_UP}"));
        assert_eq!(world.variable(good, "ticks"), Ok(150), "{leak}");
    }
}

#[test]
fn running_out_of_memory_cannot_be_caught() {
    let fault = fault_of("while true do pcall(string.rep, 'x', 1e9) end");
    assert_eq!(fault, format!("bad.lua:2:5: {USED_UP}"));
}
