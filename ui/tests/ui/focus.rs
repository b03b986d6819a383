use std::time::Duration;

use patchlight_input::{Button, Event, PadAxis, PadId};
use patchlight_ui::{Role, Size, Ui};

use crate::rig::{Rig, still};

/// Three by three, with `5` disabled.
fn keypad(ui: &mut Ui, _: &mut ()) {
    ui.grid(&[Size::Fixed(60.0); 3])
        .show(|ui| (1..=9).for_each(|own| _ = ui.button(own.to_string()).enabled(own != 5)));
}

#[test]
fn tab_goes_round_in_the_order_of_declaration_and_passes_what_is_disabled() {
    let mut rig = still(keypad);
    assert_eq!(rig.tour("Tab Tab Tab Tab Tab Shift+Tab"), "1 2 3 4 6 4");
    assert_eq!(still(keypad).tour("PadLeftShoulder PadRightShoulder PadLeftShoulder"), "9 1 9");
}

#[test]
fn directions_go_to_the_neighbour_and_stop_at_the_edge() {
    assert_eq!(still(keypad).tour("Down Down Right Right Down Left Left Up Up Up"), "1 4 6 6 9 8 7 4 1 1");
    assert_eq!(still(keypad).tour("PadDown PadRight PadRight PadDown PadLeft"), "1 2 3 6 4");
}

#[test]
fn a_held_stick_moves_the_focus_once_and_then_repeats() {
    let mut rig = still(|ui, _| (1..=9).for_each(|own| _ = ui.button(own.to_string())));
    rig.keys("Tab").send(|now| Event::pad_axis(now, PadId(0), PadAxis::LeftY, 1.0));
    assert_eq!(rig.wait(Duration::from_millis(390)).focused(), "2");
    assert_eq!(rig.wait(Duration::from_millis(20)).focused(), "3");
    assert_eq!(rig.wait(Duration::from_millis(70)).focused(), "4");
}

#[test]
fn the_focus_goes_to_a_neighbour_when_its_widget_is_gone() {
    let mut rig = Rig::new(vec!["a", "b", "c"], |ui, names| names.retain(|name| !ui.button(name).clicked()));
    assert_eq!(rig.tour("Down Down Enter Enter Enter"), "a b c a ");
}

#[derive(Default)]
struct Question {
    is_open: bool,
    clicks_behind: usize,
}

fn question(ui: &mut Ui, state: &mut Question) {
    state.clicks_behind += ui.button("Behind").clicks();
    state.is_open |= ui.button("Ask").clicked();
    if state.is_open {
        let modal = ui.modal("Sure?", |ui| {
            ui.button("Yes");
            state.is_open = !ui.button("No").clicked();
        });
        state.is_open &= !modal.dismissed();
    }
}

#[test]
fn a_modal_traps_the_focus_and_gives_it_back() {
    for (chords, tour) in [
        ("Tab Tab Enter Tab Tab Up Left Shift+Tab Escape", "Behind Ask Yes No Yes Yes Yes No Ask"),
        ("PadDown PadDown PadSouth PadUp PadDown PadDown PadSouth", "Behind Ask Yes Yes No No Ask"),
        ("PadUp PadDown PadSouth PadEast", "Behind Ask Yes Ask"),
    ] {
        let mut rig = Rig::new(Question::default(), question);
        assert_eq!(rig.tour(chords), tour);
        assert!(!rig.state.is_open);
    }
}

#[test]
fn no_click_reaches_what_is_under_a_modal_even_one_that_began_before_it() {
    let mut rig = Rig::new(Question::default(), question);
    rig.point([5.0, 5.0]).down(Button::MOUSE_LEFT).state.is_open = true;
    rig.frame().up(Button::MOUSE_LEFT).keys("MouseLeft");
    assert!(rig.state.is_open && rig.state.clicks_behind == 0);
    let refusal = rig.ui.locate(Role::Button, "Behind").expect_err("it is covered");
    assert_eq!(refusal.to_string(), "the Button `Behind` is covered, or off the screen");
    assert_eq!(
        rig.click(Role::Button, "No").keys("Escape").click(Role::Button, "Behind").state.clicks_behind,
        1
    );
}

#[test]
fn a_page_that_replaces_another_starts_at_its_first_widget_and_a_toggled_label_keeps_its_place() {
    let mut rig = Rig::new(["Play", "Mute", "Options"], |ui, page| {
        match page.map(|label| ui.button(label).clicked()) {
            [_, true, _] => page[1] = "Unmute",
            [_, _, true] => *page = ["Sound", "Video", "Erase"],
            _ => {}
        }
    });
    assert_eq!(rig.tour("Down Down Enter Down Enter"), "Play Mute Unmute Options Sound");
}

#[test]
fn tabs_are_entered_at_the_chosen_one_and_autofocus_passes_what_is_disabled() {
    let mut rig = still(|ui, _| {
        ui.tabs(&mut 2, &["a", "b", "c"]);
        ui.button("Continue").enabled(false).autofocus();
        ui.button("New");
    });
    assert_eq!((rig.focused().to_owned(), rig.tour("Up Left")), ("New".into(), "c b".into()));
}

#[test]
fn where_the_keys_are_the_games_the_focus_does_not_stray_from_a_field_to_a_button() {
    let mut rig = still(|ui, _| {
        ui.set_takes_keys(false);
        ui.button("Map");
        ui.text_field("Say", &mut String::new()).autofocus();
    });
    assert_eq!(rig.tour("Up Tab"), "Say ");
}

#[test]
fn where_the_keys_are_the_games_a_modal_that_closes_leaves_the_focus_to_no_field() {
    let mut rig = Rig::new(true, |ui, is_open| {
        ui.set_takes_keys(false);
        ui.text_field("Say", &mut String::new());
        if *is_open {
            ui.modal("Ready?", |ui| *is_open = !["No", "Yes"].map(|label| ui.button(label).clicked())[1]);
        }
    });
    assert_eq!(rig.tour("Tab Enter"), "Yes ");
}
