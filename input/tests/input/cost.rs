//! What an event costs.

use patchlight_input::{Button, Devices, Input, Player, Span};

use crate::script::{bound, chord, lines, ms};

#[derive(Debug)]
enum Action {
    Walk,
}

const PLAY: &[&str] = &[
    r#"0 down LeftCtrl, 1 down S "s", 2 down K, 3 down C, 4 repeat C"#,
    "5 blur, 6 down Down, 7 down Right, 8 up Down, 9 down J",
    "30 up J, 31 down T, 32 up T, 33 axis LeftX 1 1, 34 axis RightTrigger 1 1",
    r#"35 down PadSouth 1, 36 unplug 1, 37 plug 1 "Pad", 38 pointer 1 2, 39 motion 3 4"#,
    r#"40 wheel 0 2, 41 touch 1 start 0 0, 42 touch 1 end 0 0, 43 compose "a", 44 text "é""#,
    r#"45 down Backspace, 46 layout W "z", 47 mark "x", 48 leave, 49 blur"#,
];

#[test]
fn events_polls_and_clearing_allocate_nothing_from_the_first_on() {
    let mut game =
        bound(&[("save", "Ctrl+Key:s"), ("back", "S"), ("note", "Ctrl+K Ctrl+C"), ("zoom", "WheelDown")]);
    game.bind("fire", chord("DirDown DirDownRight DirRight J").hold(ms(2)).repeat(ms(5), ms(5))).unwrap();
    game.bind("tap", chord("T").tap(ms(5))).unwrap();
    for axis in ["WASD", "RightStick", "Mouse"] {
        game.bind_axis(Action::Walk, axis).unwrap();
    }
    game.player_mut(Player::ONE).bind("shoot", "PadRightTrigger").unwrap();
    let (mut devices, mut chat) = (Devices::new(), Input::new());
    chat.listen(None);
    chat.bind("peek", "Ctrl").unwrap();
    let events: Vec<_> = PLAY.iter().flat_map(|text| lines(text)).collect();

    let allocations = allocation_counter::measure(|| {
        for round in 0..100 {
            for (index, event) in events.iter().enumerate() {
                // It comes back with Ctrl down, and resumes that.
                chat.set_enabled(index != 2);
                devices.route(&event.clone().at(event.time() + ms(50 * round)), [&mut game, &mut chat]);
            }
            devices.advance(ms(50 * round + 50), [&mut game, &mut chat]);
            assert!(["save", "note", "fire", "tap", "zoom"].iter().all(|action| game.released(action)));
            assert!(game.player(Player::ONE).pressed("shoot") && game.went_down(Button::MOUSE_LEFT));
            assert!(
                game.axis(Action::Walk) == 3.0 && chat.text().len() >= 3 && game.take_unknown().is_none()
            );
            for input in [&mut game, &mut chat] {
                input.clear_unread(Span::Frame);
                [Span::Tick, Span::Frame].into_iter().for_each(|span| input.clear(span));
            }
        }
    });
    assert_eq!(allocations.count_total, 0);
}
