//! Reading bindings files.

use patchlight_files::Files;
use patchlight_input::{Axis, Bindings, Input, Player, Result};

use crate::script::{chord, ms, play};

pub fn bindings(actions: &str) -> Result<Bindings> {
    let text = format!("kind = 'input'\n[actions]\n{actions}");
    Bindings::load(&Files::embedded([("keys.toml", text)]), "keys.toml")
}

#[test]
fn a_file_lists_its_bindings_in_order() {
    let file = bindings("z = ['S', 'down']\na = 'Ctrl+S'\nnone = []\nd = { chord = 'D D', within_ms = 200 }");
    let mut input = Input::new();
    input.bind_all(&file.unwrap());
    assert_eq!(input.actions().collect::<Vec<_>>(), ["z", "a", "none", "d"]);
    assert_eq!(input.chords("z"), [chord("S"), chord("Down")]);
    assert_eq!(input.chords("d"), [chord("D D").within(ms(200))]);
}

#[test]
fn a_file_has_timed_chords_axes_and_directions() {
    let file = bindings(
        "next = { chord = 'N', hold_ms = 5, repeat_ms = 50, repeat_after_ms = 300 }
        [players.1]
        directions = 'walk'
        actions.up = 'DirUp'
        axes.walk = ['I J K L', { axis = 'rightstick', dead_zone = 0.3, scale = [2, -2] }]",
    );
    let mut input = Input::new();
    input.bind_all(&file.unwrap());
    assert_eq!(input.chords("next"), [chord("N").hold(ms(5)).repeat(ms(300), ms(50))]);
    play(&mut input, "I");
    let player = input.player(Player::ONE);
    assert_eq!(player.axes("walk")[1], Axis::RIGHT_STICK.dead_zone(0.3).scale(2.0).invert_y());
    assert!(player.pressed("up"));
}

#[test]
fn what_is_said_of_one_player_takes_the_place_of_what_is_said_of_a_range() {
    let mut input = Input::new();
    input.bind_all(&bindings("[players.2.actions]\ngo = 'B'\n[players.1-3.actions]\ngo = 'A'").unwrap());
    let labels: Vec<_> = Player::first(4).map(|player| input.player(player).label("go")).collect();
    assert_eq!(labels, ["A", "B", "A", ""]);
}

#[test]
fn a_mistake_in_bindings_is_reported_at_its_place() {
    let cases = [
        ("save = ['S', 'Crtl+S']", "keys.toml:3:14: unknown button `Crtl`; did you mean `Ctrl`?"),
        ("one = [1]", "keys.toml:3:8: expected a chord in quotes"),
        (
            "a = { chord = 'A', within = 5 }",
            "keys.toml:3:20: unknown key `within`; did you mean `within_ms`?",
        ),
        ("a = { chord = 'A', within_ms = -5 }", "keys.toml:3:32: `within_ms` cannot be negative"),
        ("a = { within_ms = 5 }", "keys.toml:3:5: `chord` is missing"),
        ("a = { chord = 'A', tap_ms = 5, hold_ms = 9 }", "keys.toml:3:29: a tap cannot have `hold_ms` too"),
        ("a = { chord = 'A', repeat_ms = 0 }", "keys.toml:3:32: `repeat_ms` must be at least 1"),
        ("a = { chord = 'A', repeat_after_ms = 9 }", "keys.toml:3:5: `repeat_after_ms` needs `repeat_ms`"),
        ("a = 'WASD'", "keys.toml:3:5: `WASD` is an axis; put it under `[axes]`"),
        ("a = 'É'", "keys.toml:3:5: unknown button `É`; for the key with that label, write `Key:é`"),
        ("[axes]\na = { axis = 'Mouse', dead_zone = 20 }", "keys.toml:4:35: `dead_zone` is a share"),
        ("[axes]\na = { axis = 'Mouse', scale = [] }", "keys.toml:4:31: `scale` is one number, or two"),
        ("[players.0]", "keys.toml:3:10: expected a player from 1 to 16"),
        ("[players.1]\njump = 'A'", "keys.toml:4:1: unknown key `jump`"),
        ("[players.1]\ndirections = 'wakl'\naxes.walk = 'WASD'", "keys.toml:4:14: `wakl` is not among"),
        ("'' = 'A'", "keys.toml:3:1: an action's name"),
        ("[action]", "keys.toml:3:2: unknown key `action`; did you mean `actions`?"),
    ];
    for (actions, wanted) in cases {
        let message = bindings(actions).unwrap_err().to_string();
        assert!(message.starts_with(wanted), "{message}");
    }
}
