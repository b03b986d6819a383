use patchlight_world::*;

use super::{said, scripted};
use crate::rig::*;

const NOTE: &str = "function note(self, ...) say(math.floor(time() * 60 + 0.5), ...) end\n";

#[test]
fn timers_and_sequences_take_their_steps_in_their_ticks_whenever_the_game_is_saved() -> Result<()> {
    let script = format!(
        "{NOTE} function init(self)
            self:call_after(0.1, 'note', 'once', 2)
            self.beat = self:call_every(0.125, note, 'beat')
            self:start_sequence {{
                {{ 'note', 'first' }}, 0.2, {{ 'send', 'bell' }}, {{ wait_event = 'bell' }}, 'note',
                {{ wait_until = function() return time() > 0.51 end }}, function() say(tostring(self.beat:cancel())) end,
                0.1, function() self:note(tostring(self.beat:cancel())) end, 'despawn',
            }}
        end"
    );
    for saved_in in 0..40 {
        let (mut world, mut loaded) = (scripted(&script).0, scripted(&script).0);
        run(&mut world, saved_in);
        loaded.restore_toml(&world.to_toml()?)?;
        run(&mut loaded, 60);
        let wanted = "0 first; 6 once 2; 8 beat; 12; 15 beat; 23 beat; 30 beat; true; 37 false; ";
        assert_eq!(said(&mut loaded), wanted, "saved in tick {saved_in}");
        assert!(loaded.is_empty() && world.take_warnings().is_empty() && loaded.take_warnings().is_empty());
    }
    Ok(())
}

#[test]
fn a_repeating_timer_does_not_drift_and_comes_once_in_a_tick_at_most() {
    let (mut world, entity) = scripted(
        "function count(self, name) self[name] = (self[name] or 0) + 1 end
        function init(self)
            self:call_every(0.04, 'count', 'slow') self:call_every(0, 'count', 'quick')
            self:start_sequence { { wait_until = 'exists' }, { 'count', 'round' }, loop = true }
        end",
    );
    run(&mut world, 600);
    assert_eq!(
        ["slow", "quick", "round"].map(|name| world.variable(entity, name)),
        [Ok(250), Ok(600), Ok(601)]
    );
}

#[test]
fn a_timer_pauses_with_its_entity_also_across_a_save() -> Result<()> {
    let (mut world, entity) =
        scripted(&format!("{NOTE} function init(self) self:call_after(0.5, 'note') end"));
    run(&mut world, 10);
    world.set_state(entity, EntityState::Paused)?;
    run(&mut world, 50);
    world.restore_toml(&world.to_toml()?)?;
    run(&mut world, 50);
    world.set_state(world.entities()[0], EntityState::Active)?;
    run(&mut world, 50);
    assert_eq!(said(&mut world), "130; ");
    Ok(())
}

#[test]
fn a_reload_ends_the_timers_of_run_and_the_others_call_the_new_code() -> Result<()> {
    let script = "function add(self, name) self[name] = (self[name] or 0) + 1 end
        function init(self) self:call_every(0, 'add', 'a') end function run(self) self:call_every(0, 'add', 'b') end";
    let folder = Folder::new(&[("a.lua", script)]);
    let mut world = world_in(&folder.files());
    let entity = world.spawn((Script::new("a.lua"),));
    run(&mut world, 3);
    folder.edit("a.lua", "+ 1", "+ 10");
    world.reload()?;
    run(&mut world, 2);
    assert_eq!(["a", "b"].map(|name| world.variable(entity, name)), [Ok(23), Ok(23)]);
    Ok(())
}

#[test]
fn a_wrong_timer_is_an_error_at_its_line() {
    for (line, message) in [
        ("self:call_after('soon', 'despawn')", "a timer takes a number of seconds"),
        ("self:call_every(1, 'despwan')", "the entity has no function `despwan`"),
        ("self:start_sequence { 1, true }", "an action is a function or the name of one, and not boolean"),
        ("self:start_sequence { 1, typo, 1 }", "step 2 is nil"),
        ("self:start_sequence { 1, { wait_untill = 'exists' } }", "step 2 has the key `wait_untill`"),
        ("self:start_sequence { 1, lop = true }", "a sequence has the key `lop`"),
        ("self:call_after(0, 'set', 'sprit.x', 1)", "`set`: "),
        ("self.call_after(1, 'despawn')", "`call_after`: call it with a colon"),
        ("self:call_after(1, 'despawn').cancel()", "call it with a colon, as `timer:cancel()`"),
        (
            "self:start_sequence { { wait_until = function() wait() end } }",
            "the condition of a sequence cannot wait",
        ),
        (
            "while true do self:call_after(1, 'despawn') end",
            "an entity has 1000 waiting callbacks and timers at most",
        ),
        ("self:call_after(0, function() while true do end end)", "the script ran 5000000 instructions"),
        (
            "local function again() self:start_sequence { again } end again()",
            "callbacks run inside each other",
        ),
    ] {
        let (mut world, _) = scripted(&format!("function init(self)\n{line} end"));
        world.tick(TICK);
        starts(only_fault(&mut world), &format!("foes/a.lua:3:1: {message}"));
    }
}

#[test]
fn run_begins_again_if_an_update_has_changed_it_or_lost_an_action_of_its_timers() -> Result<()> {
    let before = "local function walk() say('walk') end local function go(self) self:start_sequence { 0.5, walk, loop = true } end
        function run(self) say('run') go(self) end";
    for after in [
        before.replace("walk(", "stroll(").replace("walk,", "stroll,"),
        before.replace("go(self) end", "go(self, 1) end"),
    ] {
        let (mut world, mut loaded) = (scripted(before).0, scripted(&after).0);
        run(&mut world, 20);
        loaded.restore_toml(&world.to_toml()?)?;
        run(&mut loaded, 45);
        assert_eq!(said(&mut loaded), "run; run; walk; ");
    }
    Ok(())
}

#[test]
fn another_repeating_timer_ends_when_its_action_is_lost() -> Result<()> {
    let before = "function init(self) self.timer = self:call_every(0.1, 'beat') end function beat() end
        function is_running(self) return self.timer:cancel() end";
    let (mut world, mut loaded) = (scripted(before).0, scripted(&before.replace("beat()", "other()")).0);
    run(&mut world, 1);
    loaded.restore_toml(&world.to_toml()?)?;
    run(&mut loaded, 30);
    assert_eq!(loaded.call(loaded.entities()[0], "is_running", ()), Ok(false));
    starts(&loaded.take_warnings()[0], "foes/a.lua: a timer ends, as the script no longer has `beat`");
    Ok(())
}

#[test]
fn an_entity_with_no_script_can_have_a_timer_which_outlasts_its_maker_and_a_save() -> Result<()> {
    let script = "function init(self) spawn('spark.toml'):call_after(0.1, 'despawn') self:despawn() end";
    let files = [("a.lua", script), ("spark.toml", "kind = 'prefab'")];
    let (mut first, mut loaded) = (world(&files), world(&files));
    first.spawn((Script::new("a.lua"),));
    run(&mut first, 2);
    loaded.restore_toml(&first.to_toml()?)?;
    for mut world in [first, loaded] {
        run(&mut world, 3);
        assert_eq!(world.entities().len(), 1);
        run(&mut world, 1);
        assert!(world.is_empty() && world.take_warnings().is_empty());
    }
    Ok(())
}

#[test]
fn a_script_that_an_error_has_stopped_gets_the_timers_of_its_init_back_with_a_restore() -> Result<()> {
    let (mut world, _) = scripted(
        "function init(self) self:call_after(0.1, function() say('ring') end) end
        function tick(self) if not self.has_failed then self.has_failed = true error('once') end end",
    );
    world.tick(TICK);
    only_fault(&mut world);
    world.restore_toml(&world.to_toml()?)?;
    run(&mut world, 10);
    assert_eq!(said(&mut world), "ring; ");
    Ok(())
}
