//! Each widget by the mouse, by the keys and by a pad.

use patchlight_input::{Button, Event, Input};
use patchlight_render::glam::vec2;
use patchlight_ui::widgets::{Knob, Slider};
use patchlight_ui::{Role, Ui};

use crate::rig::{Rig, still};

/// The same way through a UI on the keys and on a pad.
fn on_both(keys: &str) -> [String; 2] {
    let on_pad = keys.split(' ').map(|key| match key {
        "Tab" => "PadRightShoulder".into(),
        "Enter" => "PadSouth".into(),
        "Escape" => "PadEast".into(),
        direction => format!("Pad{direction}"),
    });
    [keys.into(), Vec::from_iter(on_pad).join(" ")]
}

#[test]
fn a_button_is_clicked_once_by_each_hand_and_not_by_a_press_that_leaves_it() {
    let mut rig = Rig::new(0, |ui, clicks| *clicks += ui.button("Play").clicks());
    assert_eq!(rig.click(Role::Button, "Play").state, 1);
    assert_eq!(rig.keys("Enter Space PadSouth").state, 4);
    assert_eq!(rig.drag([5.0, 5.0], [300.0, 5.0]).drag([300.0, 5.0], [5.0, 5.0]).keys("MouseRight").state, 4);
}

#[test]
fn nothing_in_a_disabled_box_answers() {
    let mut rig = Rig::new((true, false), |ui, (is_enabled, is_on)| {
        ui.column().enabled(*is_enabled).show(|ui| _ = ui.checkbox("Hints", is_on));
    });
    rig.keys("Tab").down(Button::ENTER).state.0 = false;
    assert!(!rig.frame().up(Button::ENTER).keys("Tab Enter").point([5.0, 5.0]).keys("MouseLeft").state.1);
    assert!(!rig.find(Role::Checkbox, "Hints").is_enabled() && rig.ui.focused().is_none());
}

#[test]
fn checkboxes_radios_and_tabs_set_their_values_and_say_when() {
    let declare = |ui: &mut Ui, (is_on, size, page, changes): &mut (bool, u8, usize, u8)| {
        *changes += u8::from(ui.checkbox("Hints", is_on).changed());
        *changes +=
            u8::from(ui.radio("Small", size, 0).changed()) + u8::from(ui.radio("Large", size, 1).changed());
        *changes += u8::from(ui.tabs(page, &["Sound", "Video"]).changed());
    };
    for keys in on_both("Down Enter Down Enter Down Enter Down Right Enter Enter") {
        assert_eq!(Rig::new((false, 0, 0, 0), declare).keys(&keys).state, (true, 1, 1, 3), "{keys}");
    }
    let mut rig = Rig::new((false, 0, 0, 0), declare);
    for (role, label) in [(Role::Checkbox, "Hints"), (Role::Radio, "Large"), (Role::Tab, "Video")] {
        assert!(!rig.find(role, label).is_checked() && rig.click(role, label).find(role, label).is_checked());
    }
    assert_eq!(rig.state, (true, 1, 1, 3));
}

#[test]
fn a_slider_follows_the_pointer_and_steps_within_its_range() {
    let declare =
        |ui: &mut Ui, view: &mut u32| _ = ui.add(Slider::new("View", view, 60..=120).step(5)).width(500.0);
    for keys in on_both("Tab Right Right Right Left") {
        assert_eq!(Rig::new(110, declare).keys(&keys).state, 115, "{keys}");
    }
    let mut rig = Rig::new(110, declare);
    let track = rig.find(Role::Slider, "View").rect();
    assert_eq!(rig.click(Role::Slider, "View").find(Role::Slider, "View").value(), "90");
    assert_eq!(rig.drag(track.center(), track.grown(-9.0).at([0.25, 9.0])).state, 75);
    assert_eq!(rig.drag(track.center(), [0.0, 0.0]).state, 60);
}

#[test]
fn a_knob_turns_by_a_drag_or_while_it_is_held() {
    let declare = |ui: &mut Ui, hertz: &mut f32| {
        ui.add(Knob::new("Cutoff", hertz, 10.0..=100_000.0).logarithmic());
        ui.button("Next");
    };
    // Five twentieths of four decades, and a quarter of the 200 pixels that cross them, are one decade.
    for keys in on_both("Tab Enter Up Right Up Up Up Up Down Escape Down") {
        let mut rig = Rig::new(100.0, declare);
        assert!((rig.keys(&keys).state - 1000.0).abs() < 0.1, "{keys}: {}", rig.state);
        assert_eq!(rig.focused(), "Next");
    }
    assert!((Rig::new(100.0, declare).drag([20.0, 20.0], [70.0, 20.0]).state - 1000.0).abs() < 0.1);
}

#[test]
fn a_dropdown_opens_on_its_choice_and_closes_with_or_without_a_new_one() {
    let declare = |ui: &mut Ui, chosen: &mut usize| {
        ui.dropdown("Level", chosen, &Vec::from_iter((0..30).map(|level| level.to_string())));
    };
    for keys in on_both("Tab Enter Down Escape Enter Up Up Enter") {
        assert_eq!(Rig::new(20, declare).tour(&keys), "Level 20 21 Level 20 19 18 Level", "{keys}");
        assert_eq!(Rig::new(20, declare).keys(&keys).state, 18);
    }
    let mut rig = Rig::new(20, declare);
    assert_eq!(
        rig.click(Role::Dropdown, "Level").click(Role::Option, "3").find(Role::Dropdown, "Level").value(),
        "3"
    );
    assert!(rig.click(Role::Dropdown, "Level").has(Role::Option, "3"));
    assert!(!rig.point([600.0, 400.0]).keys("MouseLeft").has(Role::Option, "3") && rig.state == 3);
}

#[test]
fn a_tooltip_shows_after_half_a_second_under_the_pointer_or_the_focus() {
    let declare = |ui: &mut Ui, _: &mut ()| _ = ui.button("Buy").tooltip("Costs 3");
    let mut rig = still(declare);
    assert!(!rig.point([5.0, 5.0]).frames(23).has(Role::Tooltip, "Costs 3"));
    assert!(rig.frames(3).has(Role::Tooltip, "Costs 3"));
    assert!(!rig.point([300.0, 300.0]).frame().has(Role::Tooltip, "Costs 3"));
    on_both("Tab")
        .iter()
        .for_each(|keys| assert!(still(declare).keys(keys).frames(26).has(Role::Tooltip, "Costs 3")));
}

#[test]
fn a_plot_reads_out_the_value_at_the_pointer_or_the_cursor() {
    let declare = |ui: &mut Ui, _: &mut ()| {
        ui.plot("Load", &[1.0, 4.0, 9.0, 16.0, 25.0]);
        ui.progress("Download", 0.256);
    };
    for keys in on_both("Tab Left Left Left Right") {
        assert_eq!(still(declare).keys(&keys).find(Role::Plot, "Load").value(), "9.00");
    }
    let mut rig = still(declare);
    assert_eq!(rig.find(Role::Plot, "Load").value(), "25.00");
    assert_eq!(rig.point(vec2(2.0, 50.0)).frame().find(Role::Plot, "Load").value(), "1.00");
    assert_eq!(rig.find(Role::ProgressBar, "Download").value(), "26%");
}

fn bindings() -> Rig<Input> {
    let mut input = Input::new();
    for (action, chord) in [("jump", "J"), ("jump", "PadNorth"), ("dash", "K")] {
        input.bind(action, chord).expect("it is a chord");
    }
    Rig::new(input, |ui, input| {
        ui.rebind("Key", input, "jump", 0);
        ui.rebind("Pad", input, "jump", 1);
    })
}

fn chords(rig: &Rig<Input>) -> String {
    Vec::from_iter(rig.state.chords("jump").iter().map(ToString::to_string)).join(" ")
}

#[test]
fn a_binding_takes_the_next_press_on_its_kind_of_device_even_one_that_works_the_ui() {
    let mut rig = bindings();
    assert_eq!(rig.click(Role::Binding, "Key").find(Role::Binding, "Key").value(), "Press a key (5)");
    assert_eq!(chords(rig.keys("PadWest Down")), "Down PadNorth");
    assert_eq!(chords(rig.keys("Enter Enter PadDown PadSouth Q PadSouth")), "Enter PadSouth");
    assert_eq!(rig.find(Role::Binding, "Key").value(), "Enter");
}

#[test]
fn a_wait_for_a_key_ends_by_escape_by_the_pad_or_by_itself_and_a_conflict_is_shown() {
    let mut rig = bindings();
    rig.keys("Tab Enter Escape Q PadSouth PadEast Q Enter").frames(250).keys("Q");
    assert_eq!(chords(&rig), "J PadNorth");
    assert!(rig.keys("Enter K").frames(30).has(Role::Tooltip, "Another action is on this too."));
}

#[test]
fn only_the_hand_that_was_used_last_shows_its_tooltip() {
    let mut rig = still(|ui, _| ["a", "b"].iter().for_each(|own| _ = ui.button(own).tooltip(own)));
    rig.point([5.0, 5.0]).frames(30).keys("Tab Tab").frames(30);
    assert_eq!(["a", "b"].map(|own| rig.has(Role::Tooltip, own)), [false, true]);
}

#[test]
fn a_sliders_row_tells_its_press_and_release_and_a_drag_or_a_right_click_is_no_click() {
    let mut rig = Rig::new([0; 4], |ui, counts| {
        let item = ui.button("Item").draggable();
        let [clicks, others] = [item.clicked(), item.secondary_clicked()];
        let row = ui.slider("Volume", &mut 0.5, 0.0..=1.0);
        let seen = [clicks, others, row.is_held(), row.released()];
        counts.iter_mut().zip(seen).for_each(|(count, is_so)| *count += u8::from(is_so));
    });
    let track = rig.find(Role::Slider, "Volume").rect().center();
    assert_eq!(
        rig.drag([5.0, 5.0], [25.0, 5.0]).keys("MouseRight").drag(track, track + 1.0).state,
        [0, 1, 2, 1]
    );
}

#[test]
fn what_is_typed_after_enter_in_the_same_frame_is_the_next_message() {
    let mut rig = Rig::new((String::new(), Vec::new()), |ui, (draft, sent)| {
        if ui.text_field("Say", draft).autofocus().submitted() {
            sent.push(std::mem::take(draft));
        }
    });
    rig.send(|now| Event::text(now, "one"))
        .down(Button::ENTER)
        .up(Button::ENTER)
        .send(|now| Event::text(now, "two"));
    assert_eq!(rig.frames(2).state, ("two".into(), vec!["one".into()]));
}

#[test]
fn a_failure_among_children_comes_out_and_leaves_the_tree_whole() {
    let mut rig = Rig::new(None, |ui, error| {
        *error = ui
            .panel()
            .try_show(|ui| if ui.button("Save").clicked() { Err("full") } else { Ok(()) })
            .err()
            .or(*error);
        ui.button("After");
    });
    assert_eq!(rig.frame().state, None);
    assert_eq!(rig.click(Role::Button, "Save").state, Some("full"));
    assert!(rig.has(Role::Button, "After"));
}
