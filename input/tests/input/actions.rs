//! What names an action, and what happens to a name that nothing bound.

use patchlight_input::{Input, Player};

use crate::bindings::bindings;
use crate::script::{bound, play};

#[derive(Clone, Debug, PartialEq)]
enum Action {
    MoveLeft,
    Slot(i8, u8),
    OpenHUD,
}

fn complaint(input: &mut Input) -> String {
    input.take_unknown().map(|error| error.to_string()).unwrap_or_default()
}

#[test]
fn an_enum_is_named_in_snake_case_and_a_string_as_it_is() {
    let mut input = Input::new();
    input.declare([
        Action::MoveLeft,
        Action::Slot(1, 11),
        Action::Slot(11, 1),
        Action::Slot(-1, 11),
        Action::OpenHUD,
    ]);
    input.declare(["move_left", "MoveLeft", "say \"é\""]);
    input.declare([7]);
    let names: Vec<_> = input.actions().collect();
    assert_eq!(
        names,
        ["move_left", "slot_1_11", "slot_11_1", "slot_-1_11", "open_hud", "MoveLeft", "say \"é\"", "7"]
    );
    let borrowed = String::from("say \"é\"");
    assert!(input.knows(&borrowed[..]) && input.knows(&borrowed) && !input.knows("say é"));
}

#[test]
fn actions_that_a_file_binds_can_be_polled_and_matched_as_an_enum() {
    let mut input = Input::new();
    input.bind_all(&bindings("move_left = 'A'\nslot_1_2 = 'B'\nother = 'C'").unwrap());
    play(&mut input, "B C A");
    assert!(input.pressed(Action::MoveLeft) && input.take_unknown().is_none());
    assert_eq!(input.presses::<Action>().count(), 0);
    assert!(complaint(&mut input).contains("`declare`"));
    input.declare([Action::MoveLeft, Action::Slot(1, 2)]);
    assert_eq!(input.presses::<Action>().collect::<Vec<_>>(), [Action::Slot(1, 2), Action::MoveLeft]);
}

#[test]
fn a_poll_that_makes_no_sense_is_reported_once_with_its_fix() {
    type Poll = fn(&Input) -> bool;
    let cases: [(Poll, &str); 7] = [
        (
            |input| input.pressed("jmup") | input.held("other"),
            "no action `jmup` is bound; did you mean `jump`?",
        ),
        (
            |input| input.held("PageUp"),
            "no action `PageUp` is bound; for the button, use `is_down` or `went_down`",
        ),
        (|input| input.held("walk"), "the action `walk` is an axis; read it with `axis` or `vector`"),
        (
            |input| input.axis("jump") > 0.0,
            "the action `jump` has no axis; read it with `held`, or bind it with `bind_axis`",
        ),
        (|input| input.held("kick"), "no action `kick` is bound; player 2 has it, so ask through `player`"),
        (|input| input.player(Player::ONE).held("kick"), ""),
        (
            |input| input.player(Player::TWO).held("kcik"),
            "no action `kcik` is bound for player 2; did you mean `kick`?",
        ),
    ];
    let mut input = bound(&[("jump", "Space")]);
    input.bind_axis("walk", "WASD").unwrap();
    input.player_mut(Player::TWO).bind("kick", "K").unwrap();
    for (poll, wanted) in cases {
        assert!(!poll(&input));
        assert_eq!([complaint(&mut input), complaint(&mut input)], [wanted, ""]);
    }
}

#[derive(Debug)]
enum Menu {
    MoveLeft,
}

#[test]
fn two_types_cannot_share_a_name_but_a_string_stands_for_either() {
    let mut input = bound(&[("move_left", "Q")]);
    input.bind(Action::MoveLeft, "A").unwrap();
    input.bind(String::from("move_left"), "H").unwrap();
    let wanted = "`MoveLeft` of `input::actions::Menu` is the action `move_left`, which \
                  `input::actions::Action` already has; rename one of the two, or use one type for both";
    assert_eq!(input.bind(Menu::MoveLeft, "Left").unwrap_err().to_string(), wanted);
    assert!(input.set_chord(Menu::MoveLeft, 0, "Left").is_err());
    input.rebind(Menu::MoveLeft, 0);
    assert_eq!((&*complaint(&mut input), input.is_capturing()), (wanted, false));
    input.declare([Menu::MoveLeft]);
    assert_eq!((&*complaint(&mut input), input.chords("move_left").len()), (wanted, 3));
}
