//! Callbacks that wait while the game is saved, against the same game with no save.

use patchlight_world::*;

use super::{said, scripted};
use crate::rig::*;

const NOTE: &str = "function note(...) say(math.floor(time() * 60 + 0.5), ...) end\n";

/// What a script says in 40 ticks, which must be the same if it is restored in a new world before every one of them.
#[track_caller]
fn resumes(script: &str) -> String {
    let script = format!("{NOTE}{script}");
    let (mut unsaved, mut world) = (scripted(&script).0, scripted(&script).0);
    run(&mut unsaved, 40);
    for _ in 0..40 {
        let (text, mut next) = (world.to_toml().expect("it can be saved"), scripted(&script).0);
        next.restore_toml(&text).expect("it can be restored");
        assert_eq!(next.to_toml().expect("it can be saved"), text);
        assert_eq!([world.take_warnings(), next.take_warnings()], [[], []], "{text}");
        world = next;
        run(&mut world, 1);
    }
    let wanted = said(&mut unsaved);
    assert_eq!(said(&mut world), wanted);
    wanted
}

#[test]
fn each_wait_of_each_callback_goes_on_where_it_was() {
    let story = resumes(
        "function init(self) local hp = 10 wait(0.05) self.hp = hp wait() note('init', hp) end
        function run(self)
            note('run', wait_until(function() return time() > 0.11 and 'late' end)) self:send('a', 5)
            note('heard', wait_event('b').data)
        end
        function tick(self, delta) if not self.done then self.done = true wait(0.2) note('tick', delta < 1 and 1) end end
        function on_event(self, event) if event.name == 'a' then wait(0.1) emit('b', event.data + 1) wait(0.1) self:despawn() end end
        function on_exit() note('exit') end",
    );
    assert_eq!(story, "4 init 10; 7 run late; 13 tick 1; 13 heard 6; 19 exit; ");
}

#[test]
fn loops_of_every_kind_go_on() {
    let story = resumes(
        "function run(self)
            for i = 3, 1, -2 do for x = 0.5, 1, 0.5 do wait() say(i, x) end end
            for i, v in ipairs({ 'a', 'b' }) do wait() say(i, v) end
            local all = { z = 1, y = 2, x = 3, 4 }
            for k, v in pairs(all) do wait() all.y = nil say(k, v) end
            for _, v in pairs({ 7, 8 }) do wait() say(v) end
            for _, code in utf8.codes('hé') do wait() say(code) end
            local n = 0 repeat local m = n wait() n = m + 1 until m == 1
            ::again:: wait() n = n + 1 if n < 4 then goto again end
            note(n)
        end",
    );
    assert_eq!(story, "3 0.5; 3 1.0; 1 0.5; 1 1.0; 1 a; 2 b; 1 4; x 3; z 1; 7; 8; 104; 233; 17 4; ");
}

#[test]
fn calls_go_on_with_their_arguments_their_results_and_their_pcalls() {
    let story = resumes(
        "local function slow(...) wait() return ... end
        local function tail(a, ...) wait() return slow(select('#', ...), a, ...) end
        local function fib(n) if n < 2 then return slow(n) end return fib(n - 1) + fib(n - 2) end
        local Door = {} Door.__index = Door function Door:open(by) wait() self.by = by return self end
        function run(self)
            say('a' .. slow('b') .. 'c', 1 + slow(2) * slow(3), tail(4, 5, 6))
            say(fib(4), setmetatable({}, Door):open('key').by, ({ x = slow(1), y = slow(2) }).y)
            say(select(2, pcall(function(x) wait() error('no ' .. x, 0) end, 1)), select(2, pcall(pcall, slow, 9)) and 'ok')
            say(select(2, xpcall(function() slow() error('x', 0) end, function(why) return why .. '!' end)))
            return wait(0.05)
        end",
    );
    assert_eq!(story, "abc 7 2 4 5 6; 3 key 2; no 1 ok; x!; ");
}

#[test]
fn a_local_stays_one_with_the_functions_and_tasks_that_use_it() {
    let story = resumes(
        "function run(self, unused)
            local count, each = 0, {}
            local function bump() count = count + 1 return bump end
            start(function() for _ = 1, 9 do wait() bump()() end end)
            self:call_every(0.1, function() count = count + 100 end)
            for i = 1, 3 do
                local own = i
                do local inner = 5 self.sum = function() return inner + own + count end end
                each[i] = function() own = own * 2 return own end
                wait() each[i]() wait() own, count = own + 1, count + 10 wait()
                say(own, count, self.sum())
            end
            wait() say(each[1](), each[2](), each[3]())
        end",
    );
    assert!(story.ends_with("7 148 160; 6 10 14; "), "{story}");
}

#[test]
fn a_wait_that_cannot_be_resumed_is_reported_and_its_init_begins_again_with_its_timers_once() -> Result<()> {
    for (wait, cause) in [
        ("local _ = { wait(0.5), 1 }", "the braces"),
        ("for _ in next, { 1 } do wait(0.5) end", "a function that holds `next`"),
        ("for _ in ('a'):gmatch('.') do wait(0.5) end", "a function that holds `next`"),
        ("for _ in function() wait(0.5) end do end", "a metamethod or an iterator"),
        ("local _ = setmetatable({}, { __index = function() wait(0.5) end }).x", "a metamethod"),
        ("wait_until(function() wait(0.5) return true end)", "a function that a built-in one"),
        ("local function down(n) if n == 0 then wait(0.5) else down(n - 1) end end down(300)", "200 calls"),
    ] {
        let script = format!(
            "function init(self) self:call_after(1, function() say('ring') end)\n{wait} say('done') end"
        );
        let (mut world, mut loaded) = (scripted(&script).0, scripted(&script).0);
        run(&mut world, 5);
        loaded.restore_toml(&world.to_toml()?)?;
        for world in [&mut world, &mut loaded] {
            let warnings = world.take_warnings();
            assert_eq!(warnings.len(), 1, "{wait}: {warnings:?}");
            starts(&warnings[0], &format!("foes/a.lua:3:1: a save cuts this wait, which is inside {cause}"));
            run(world, 90);
            assert_eq!(said(world), "done; ring; ", "{wait}");
        }
    }
    Ok(())
}

#[test]
fn after_an_update_a_wait_goes_on_unless_its_own_code_has_changed() -> Result<()> {
    let before = "function word() return 'old' end function init() start(function() wait(0.2) say('aside', word()) end) end
        function run(self) self:call_after(0.3, function() say('ring') end)\nwait(0.1) say('first') end";
    let after = before.replace("'old'", "'new'").replace("'first'", "'second'");
    let (mut world, mut loaded) = (scripted(before).0, scripted(&after).0);
    run(&mut world, 2);
    loaded.restore_toml(&world.to_toml()?)?;
    run(&mut loaded, 40);
    assert_eq!(said(&mut loaded), "second; aside new; ring; ");
    let warnings = loaded.take_warnings();
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    starts(&warnings[0], "foes/a.lua:4:1: its code has changed since the save");
    Ok(())
}

#[test]
fn a_save_cannot_resume_a_function_with_registers_that_would_break_lua() -> Result<()> {
    let script = "function run(self)
        for i = 1001, 1002 do local _ = { type(i), function() return self end } self.f = function() return i end wait() end end";
    let mut world = scripted(script).0;
    world.settle();
    let text = world.to_toml()?;
    let call =
        text.split(", [\"@0\", 1001, 1, 1, 1001").next().and_then(|start| start.rsplit(' ').next()).unwrap();
    let mut damaged = Vec::from(
        ["\"@0\", 1, 1", "1001, \"@0\", 1", "1001, 1, 1.0"]
            .map(|it| text.replace("1001, 1, 1,", &format!("{it},"))),
    );
    // As the counter of the loop, and at each other instruction.
    damaged.push(text.replace("[4, [2]]", "[2, [2]]"));
    let others = (0..40).map(|other| other.to_string()).filter(|other| other != call);
    damaged.extend(
        others.map(|other| text.replace(&format!(" {call}, [\"@0\""), &format!(" {other}, [\"@0\""))),
    );
    for damaged in damaged {
        assert_ne!(damaged, text);
        world.restore_toml(&damaged)?;
        assert_eq!(world.take_warnings().len(), 1, "{damaged}");
        run(&mut world, 3);
    }
    Ok(())
}

#[test]
fn a_wait_in_the_handler_of_xpcall_goes_on() {
    let script = "function run() note(select(2, xpcall(error, function(why) wait(0.1) return why .. '!' end, 'x', 0))) end";
    assert_eq!(resumes(script), "6 x!; ");
}

#[test]
fn a_restore_calls_no_built_in_function_that_a_save_gives_as_a_frame() -> Result<()> {
    let script = "local function f(...) wait(5) end function run(self) self.set = rawset f(game, 'said', 'called') end";
    let mut world = scripted(script).0;
    run(&mut world, 1);
    // With no frame of `run`, and `rawset` in the place of `f`.
    let text = world.to_toml()?;
    let (start, rest) = text.split_once(", 2, [[").unwrap();
    let inner = rest.split_once("], [\"").unwrap().1;
    let (hash, inner) = inner.split_once(", [[").unwrap();
    let set = text.split_once("[\"set\", [[").unwrap().1.split_once(']').unwrap().0;
    world.restore_toml(&format!("{start}, 2, [[\"{hash}, [[{set}]{}", inner.split_once(']').unwrap().1))?;
    assert_eq!((said(&mut world), world.take_warnings().len()), (String::new(), 1));
    Ok(())
}
