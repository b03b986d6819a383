//! The player's own file of bindings.

use std::fs;
use std::path::PathBuf;

use patchlight_files::Files;
use patchlight_input::{Axis, Bindings, Input, Player};
use tempfile::TempDir;

use crate::script::{bound, chord, edges, feed, ms};

fn game() -> Input {
    bound(&[("jump", "Space"), ("move_left", "A")])
}

fn file(text: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let path = folder.path().join("keys.toml");
    fs::write(&path, text).expect("a scratch file");
    (folder, path)
}

#[test]
fn only_what_differs_from_the_defaults_is_saved_in_a_new_folder() {
    let (folder, _) = file("");
    let path = folder.path().join("game/keys.toml");
    let mut input = game();
    input.load_overrides(&path).unwrap();
    input.set_chord("jump", 1, "PadSouth").unwrap();
    input.player_mut(Player::TWO).set_axes("walk", [Axis::LEFT_STICK.dead_zone(0.2).invert_y()]).unwrap();
    input.save_overrides(&path).unwrap();
    assert_eq!(
        fs::read_to_string(path).unwrap(),
        "kind = \"input\"\n\n[actions]\njump = [\"Space\", \"PadSouth\"]\n\n\
         [replaced.actions]\njump = [\"Space\"]\n\n\
         [players.2.axes]\nwalk = [{ axis = \"LeftStick\", dead_zone = 0.2, scale = [1, -1] }]\n\n\
         [players.2.replaced.axes]\nwalk = []\n"
    );
}

#[test]
fn saving_keeps_comments_and_the_actions_of_other_layers() {
    let (_folder, path) =
        file("# mine\nkind = 'input'\n[actions]\n# high\njump = 'J' # hop\nmenu = 'M'\nmove_left = 'H'\n");
    let mut input = game();
    input.load_overrides(&path).unwrap();
    input.set_chord("jump", 0, "K").unwrap();
    input.reset("move_left");
    input.save_overrides(&path).unwrap();
    let wanted = "# mine\nkind = 'input'\n[actions]\n# high\njump = [\"K\"] # hop\nmenu = 'M'\n\n\
        [replaced.actions]\njump = [\"Space\"]\n";
    assert_eq!(fs::read_to_string(path).unwrap(), wanted);
}

#[test]
fn overrides_can_be_loaded_before_the_defaults_are_bound() {
    let (_folder, path) = file("kind = 'input'\nactions = { jump = 'J', menu = 'M' }");
    let mut input = Input::new();
    input.load_overrides(&path).unwrap();
    input.bind("jump", "Space").unwrap();
    assert_eq!((input.chords("jump"), input.knows("menu")), (&[chord("J")][..], false));
    input.reset_all();
    assert_eq!(input.chords("jump"), [chord("Space")]);
}

#[test]
fn loading_again_leaves_held_actions_alone_and_follows_the_file() {
    let (_folder, path) = file("kind = 'input'\nactions = { jump = 'J', move_left = [] }");
    let mut input = game();
    input.load_overrides(&path).unwrap();
    feed(&mut input, "1 down J, 2 down A, 3 up A");
    fs::write(&path, "kind = 'input'\nactions.jump = 'J'").unwrap();
    input.load_overrides(&path).unwrap();
    feed(&mut input, "4 down A");
    assert_eq!(edges(&input), "1 jump pressed, 4 move_left pressed");
}

#[test]
fn a_wrong_file_changes_nothing_and_is_not_overwritten() {
    let cases = [
        ("jump = 'J'\nmove_left = 'Nope'", "keys.toml:4:13: unknown button", true),
        (
            "jump = 'J'\nMoveLeft = 'H'",
            "keys.toml:4:1: unknown action `MoveLeft`; did you mean `move_left`?",
            false,
        ),
    ];
    for (actions, wanted, unreadable) in cases {
        let text = format!("kind = 'input'\n[actions]\n{actions}\n");
        let (_folder, path) = file(&text);
        let mut input = game();
        let message = input.load_overrides(&path).unwrap_err().to_string();
        assert!(message.contains(wanted), "{message}");
        assert_eq!(input.chords("jump"), [chord("Space")]);
        assert_eq!(input.save_overrides(&path).is_err(), unreadable);
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}

#[test]
fn a_choice_survives_whichever_way_the_file_writes_its_tables() {
    let forms = [
        "players = { 1-2 = { actions = { jump = 'J' } } }",
        "players.1-2.actions.jump = 'J'",
        "[players.1-2.actions.jump]\nchord = 'J'",
        "[players.1.actions.jump]\nchord = 'J'\n[[players.2.actions.jump]]\nchord = 'J'",
    ];
    for form in forms {
        let (_folder, path) = file(&format!("kind = 'input'\n{form}"));
        let load = || {
            let mut input = Input::new();
            Player::first(2).for_each(|player| input.player_mut(player).bind("jump", "Space").unwrap());
            input.load_overrides(&path).unwrap();
            input
        };
        let mut input = load();
        input.player_mut(Player::ONE).set_chord("jump", 0, "K").unwrap();
        input.player_mut(Player::TWO).reset("jump");
        input.save_overrides(&path).unwrap();
        let input = load();
        let got = [Player::ONE, Player::TWO].map(|player| input.player(player).label("jump"));
        assert_eq!(got, ["K", "Space"], "{form}");
    }
}

#[test]
fn every_kind_of_binding_reads_back_as_it_was_saved() {
    let chords = [
        chord("Ctrl+Key:Plus A").within(ms(250)),
        chord("Key:\" DirUp").hold(ms(1) / 3).repeat(ms(300), ms(40)),
        chord("Backslash").tap(ms(150)),
    ];
    let axes = [Axis::WASD, Axis::MOUSE.scale(0.002), "Q E".parse().unwrap(), "RightStickY".parse().unwrap()];
    let mut input = Input::new();
    let controls = input.player_mut(Player::THREE);
    chords.iter().for_each(|chord| controls.bind("a \"b\".c", chord).unwrap());
    axes.iter().for_each(|axis| controls.bind_axis("walk", axis).unwrap());
    controls.directions_from("walk");

    let (_folder, path) = file("kind = 'input'");
    input.bindings().save(&path).unwrap();
    let mut input = Input::new();
    input.bind_all(&Bindings::load(&Files::new(), &path).unwrap());
    let controls = input.player(Player::THREE);
    assert_eq!((controls.chords("a \"b\".c"), controls.axes("walk")), (&chords[..], &axes[..]));
    assert!(fs::read_to_string(path).unwrap().contains("[players.3]\ndirections = \"walk\""));
}

#[test]
fn stored_changes_reach_another_context_and_leave_its_own_choices_alone() {
    let (mut stored, mut menu, mut level, mut unbound) = (Bindings::default(), game(), game(), Input::new());
    menu.set_chord("move_left", 0, "H").unwrap();
    stored.store_overrides(&menu).apply_to(&mut level);
    level.set_chord("move_left", 0, "Q").unwrap();
    menu.set_chord("jump", 0, "J").unwrap();
    for wanted in ["J", "Space"] {
        let changes = stored.store_overrides(&menu);
        changes.apply_to(&mut level);
        changes.apply_to(&mut unbound);
        assert_eq!([level.label("jump"), level.label("move_left")], [wanted, "Q"]);
        let mut late = unbound.clone();
        late.bind("jump", "Space").unwrap();
        assert_eq!(late.label("jump"), wanted);
        menu.reset("jump");
    }
}

#[test]
fn a_menu_for_the_keys_and_one_for_the_pad_each_keep_their_slots_in_either_order() {
    for menus in [[("Space", "J"), ("PadWest", "PadNorth")], [("PadWest", "PadNorth"), ("Space", "J")]] {
        let (_folder, path) = file("kind = 'input'");
        let context = |defaults: &[&str]| {
            let mut input = Input::new();
            input.load_overrides(&path).unwrap();
            defaults.iter().for_each(|&chord| input.bind("attack", chord).unwrap());
            input
        };
        let chords = |input: &Input| Vec::from_iter(input.chords("attack").iter().map(ToString::to_string));
        for (default, choice) in menus {
            let mut menu = context(&[default]);
            assert_eq!(chords(&menu)[0], default);
            menu.set_chord("attack", 0, choice).unwrap();
            menu.save_overrides(&path).unwrap();
        }
        assert_eq!(chords(&context(&["Space", "PadWest"])), ["J", "PadNorth"]);
        assert_eq!(chords(&context(&["PadWest", "Space"])), ["PadNorth", "J"]);
    }
}
