//! Which element of the last frame a declaration is, and what becomes of those that are not declared.

use std::rc::Rc;

use patchlight_input::{Button, Event};
use patchlight_ui::{Role, Ui};

use crate::rig::{Rig, named, still};

#[test]
fn the_state_of_a_widget_that_is_gone_is_dropped() {
    let mut rig = Rig::new((true, Rc::new(()), false), |ui, (is_shown, token, had_memory)| {
        if *is_shown {
            ui.column().show(|ui| {
                *had_memory = named(ui, "keeper").memory::<Option<Rc<()>>>().replace(token.clone()).is_some();
            });
        }
    });
    assert!(rig.frame().state.2 && Rc::strong_count(&rig.state.1) == 2);
    rig.state.0 = false;
    assert_eq!(Rc::strong_count(&rig.frame().state.1), 1);
    assert_eq!(format!("{:?}", rig.ui), "Ui { elements: 0, .. }");
    rig.state.0 = true;
    assert!(!rig.frame().state.2);
}

#[test]
fn two_widgets_with_one_id_are_reported_and_each_works() {
    let mut rig = Rig::new([0, 0], |ui, clicks| {
        named(ui, "Shop").show(|ui| clicks.iter_mut().for_each(|count| *count += ui.button("Buy").clicks()));
    });
    let warning = "two widgets in `Shop` have the same label, at `Buy`; tell them apart with `ui.key(..)`";
    assert_eq!(rig.ui.warnings(), [warning]);
    assert_eq!(rig.keys("Tab Enter Tab Enter Enter").state, [1, 2]);

    let keyed = still(|ui, _| (0..2).for_each(|key| _ = ui.key(key).button("Buy")));
    assert!(keyed.ui.warnings().is_empty());
    assert_eq!(
        still(|ui, _| ["A", "B"].iter().for_each(|own| _ = ui.key(1).button(own))).ui.warnings().len(),
        1
    );
}

#[test]
fn a_keyed_row_takes_its_focus_along_when_it_moves() {
    let mut rig = Rig::new((vec![1, 2, 3], 0), |ui, (items, dropped)| {
        for &item in &*items {
            ui.key(item).row().show(|ui| *dropped += item * ui.button("Drop").clicks());
        }
    });
    rig.keys("Tab").state.0.reverse();
    assert_eq!(rig.frame().keys("Enter").state.1, 1);
}

#[test]
fn a_button_whose_label_changes_keeps_the_focus_a_press_and_a_click() {
    let mut rig =
        Rig::new((9, 0), |ui, (left, clicks)| *clicks += ui.button(format!("Accept ({left})")).clicks());
    rig.keys("Tab").state.0 -= 1;
    assert_eq!(rig.keys("Enter").state.1, 1, "it changed in the frame of the click");
    rig.point([9.0, 9.0]).down(Button::MOUSE_LEFT).frame().state.0 -= 1;
    assert_eq!(rig.frame().up(Button::MOUSE_LEFT).frames(3).state.1, 2, "it changed while it was held");
}

#[test]
fn a_widget_outside_a_frame_is_named_and_a_search_lists_what_there_is() {
    let mut rig = still(|ui, _| _ = ui.button("Play"));
    let missing = rig.ui.find(Role::Button, "Quit").expect_err("there is none");
    assert_eq!(missing.to_string(), r#"there is no Button `Quit`, only ["Play"]"#);
    let other = rig.ui.find(Role::Checkbox, "Play").unwrap_err();
    assert_eq!(other.to_string(), "there is no Checkbox `Play`, but there is a Button of that name");

    assert!(!rig.ui.button("Stray").clicked());
    Ui::begin(&mut rig.ui, [640.0, 480.0], 1.0, 0.02);
    let error = rig.ui.finish().expect_err("it was a mistake").to_string();
    assert!(error.starts_with("the Button `Stray` was declared outside a frame"), "{error}");
}

#[test]
fn a_press_does_not_pass_to_another_button_that_takes_its_place() {
    for offers in [[("Buy potion", None), ("Sell sword", None)], [("Buy 1", Some(1)), ("Buy 9", Some(9))]] {
        let mut rig = Rig::new((offers[0], 0), |ui, ((label, key), clicks)| {
            key.iter().for_each(|key| _ = ui.key(key));
            *clicks += ui.button(label).clicks();
        });
        rig.point([9.0, 9.0]).down(Button::MOUSE_LEFT).frame().state.0 = offers[1];
        assert_eq!(rig.frame().up(Button::MOUSE_LEFT).frames(2).state.1, 0);
    }
}

#[test]
fn a_box_that_comes_before_a_field_takes_neither_its_focus_nor_its_typing() {
    let mut rig = Rig::new((false, String::new()), |ui, (has_toast, text)| {
        if *has_toast {
            ui.panel().show(|ui| _ = ui.label("Saved"));
        }
        ui.panel().show(|ui| _ = ui.text_field("Say", text).autofocus());
    });
    rig.send(|now| Event::text(now, "hel")).frame().state.0 = true;
    assert_eq!(rig.frame().send(|now| Event::text(now, "lo")).frame().state.1, "hello");
}
