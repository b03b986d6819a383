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
