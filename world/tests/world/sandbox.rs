mod memory;
mod patterns;
mod printing;
mod steps;
mod weak;

use std::time::Duration;

use patchlight_world::*;

use crate::rig::*;

/// Runs one line beside a script that is sound, and gives the fault.
#[track_caller]
fn fault_of(line: &str) -> String {
    let bad = format!("function tick(self)\n    {line}\nend");
    let good = "function tick(self) self.ticks = (self.ticks or 0) + 1 self.junk = { ('x'):rep(999) } end";
    let mut world =
        world(&[("bad.lua", &bad), ("good.lua", good), ("secret.txt", "key"), ("e.toml", "kind = 'prefab'")]);
    let mut limits = ScriptLimits::default();
    (limits.instructions, limits.steps, limits.memory) = (300_000, 20_000_000, 4 << 20);
    world.set_script_limits(limits);
    let [_, good] = ["bad.lua", "good.lua"].map(|path| world.spawn((Script::new(path),)));
    (0..40).for_each(|_| world.tick(TICK));
    let fault = only_fault(&mut world);
    assert_eq!(world.variable(good, "ticks"), Ok(40), "{line}");
    run(&mut world, 2);
    fault
}

#[test]
fn an_error_stops_its_script_with_file_and_line_and_the_game_goes_on() {
    for (line, message) in [
        ("self.missing.field = 1", "attempt to index a nil value (field 'missing')"),
        ("error({})", "table"),
        (
            "self:set('transform.rotation', 'left')",
            "`set`: `transform.rotation`: expected a number, found text",
        ),
        ("self.position()", "`position`: call it with a colon"),
        ("wait('long')", "`wait` takes a number of seconds"),
        ("local _ = vec(1, 2) + nil", "attempt to index a nil value"),
        ("local function down() return 1 + down() end down()", ""),
        (
            "local function again() start(again) end again()",
            "callbacks run inside each other 24 deep at most",
        ),
    ] {
        starts(fault_of(line), &format!("bad.lua:2:5: {message}"));
    }
}

#[test]
fn no_endless_loop_outlasts_the_limit() {
    for line in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "while true do start(function() while true do end end) end",
        "local m = {} local o = setmetatable({}, m) m.__close = function() while true do end end local _ <close> = o while true do end",
        "table.sort({ 3, 2, 1 }, function() while true do end end)",
        "while true do spawn('e.toml') end",
        "while true do local _ = (''):rep(1 << 60) end",
    ] {
        starts(fault_of(line), "bad.lua:2:5: the script ran 300000 instructions without waiting");
    }
    for uses in [0, 200] {
        let line = format!(
            "local m = {{}} for _ = 1, {uses} do setmetatable({{}}, m) end m.__gc = error setmetatable({{}}, m)"
        );
        starts(fault_of(&line), "bad.lua:2:5: a script cannot use `__gc`");
    }
}

#[test]
fn no_finaliser_or_message_runs_where_it_cannot_be_stopped() {
    const SLIP: &str =
        "local m = {} local o = setmetatable({}, m) m.__close = function() while true do end end";
    for line in [
        format!("{SLIP} local a <close> = o local b <close> = o local c <close> = o while true do end"),
        format!("{SLIP} local a <close> = o local b <close> = o return nil + 1"),
        format!("{SLIP} for _ in next, {{ 1 }}, nil, o do local _ = nil + 1 end"),
        format!("{SLIP} local a <close> = o local text = 'x' while true do text = text .. text end"),
        "error(setmetatable({}, { __tostring = function() while true do end end }))".into(),
        "getmetatable(vec()).__gc = function() while true do end end while true do vec() end".into(),
        "vec().__index.__gc = function() while true do end end while true do vec() end".into(),
    ] {
        starts(fault_of(&line), "bad.lua:");
    }
}

#[test]
fn an_error_is_short_text_however_much_a_script_puts_into_it() {
    for line in
        ["error(('x'):rep(1e6))", "self:get(('x'):rep(1e6))", "error(select(2, pcall(find, {})) .. '!', 0)"]
    {
        let fault = fault_of(line);
        assert!(fault.starts_with("bad.lua:2:5: ") && fault.len() < 2100, "{line}: {}", fault.len());
    }
}

#[test]
fn a_loop_of_slow_instructions_ends_by_the_clock_and_so_does_one_at_the_top_level() {
    let mut world = world(&[("slow.lua", "\nwhile true do local _ = ('x'):rep(1e5) end")]);
    let mut limits = ScriptLimits::default();
    (limits.instructions, limits.time) = (u64::MAX, Duration::from_millis(20));
    world.set_script_limits(limits);
    starts(world.check("slow.lua").unwrap_err(), "slow.lua:2:1: the script ran for 20ms without waiting");
}

#[test]
fn the_script_that_takes_the_memory_is_the_one_that_is_stopped() {
    for line in [
        "local all = {} while true do all[#all + 1] = ('x'):rep(999) .. #all end",
        "local text = 'x' while true do text = text .. text end",
        "self[#self + 1] = ('x'):rep(3e5)",
        "game[#game + 1] = ('x'):rep(3e5)",
    ] {
        let fault = fault_of(line);
        assert!(
            fault.starts_with("bad.lua:")
                && fault.ends_with("the scripts have used up their 4096 KiB of memory"),
            "{fault}"
        );
    }
}

#[test]
fn scripts_reach_no_files_no_system_and_no_bytecode() {
    for name in [
        "io.open",
        "os.exit",
        "package.loadlib",
        "debug.sethook",
        "coroutine.wrap",
        "require",
        "dofile",
        "loadfile",
        "load",
        "string.dump",
        "collectgarbage",
        "_G.load",
    ] {
        let fault = fault_of(&format!("{name}('secret.txt')"));
        assert!(fault.starts_with("bad.lua:2:5: attempt to") && fault.contains("a nil value"), "{fault}");
    }
    for line in [
        "spawn('../e.toml')",
        "play('/srv/a.wav')",
        "self:set('script.path', '../a.lua')",
        "self:set('sprite.image', '/srv/a.png')",
    ] {
        assert!(fault_of(line).ends_with("which is outside the game's files"), "{line}");
    }
    let mut world = world(&[
        ("a.lua", "include 'secret.txt'"),
        ("b.lua", "\x1bLuaT"),
        ("c.lua", "include 'c.lua'"),
        ("d.lua", "find('x')"),
    ]);
    starts(world.check("a.lua").unwrap_err(), "a.lua:1:1: a script's name ends in .lua");
    starts(world.check("b.lua").unwrap_err(), "b.lua: attempt to load a binary chunk");
    starts(world.check("c.lua").unwrap_err(), "c.lua:1:1: `c.lua` includes itself");
    starts(world.check("d.lua").unwrap_err(), "d.lua:1:1: `find`: it works only inside a callback");
}

#[test]
fn code_that_nests_too_deeply_is_told_the_limit() {
    let fault = fault_of(&format!("local _ = {}1{}", "(".repeat(10_000), ")".repeat(10_000)));
    assert!(fault.starts_with("bad.lua") && fault.contains("nest 200 deep at most"), "{fault}");
}
