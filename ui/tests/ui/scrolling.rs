use patchlight_input::{Event, PadAxis, PadId, TouchPhase};
use patchlight_render::glam::vec2;
use patchlight_ui::{Along, Rect, Role, Ui};

use crate::rig::{BOX, Rig, named, still};

/// A view 200 high on 500: an inner one 100 high on 300, and then 400 more.
fn nested(ui: &mut Ui, _: &mut ()) {
    ui.group().size(200.0, 200.0).scrolls(Along::Y).show(|ui| {
        let inner = named(ui, "inner").size(150.0, 100.0).scrolls(Along::Y);
        inner.show(|ui| _ = named(ui, "content").height(300.0));
        named(ui, "rest").height(400.0);
    });
}

#[test]
fn the_wheel_scrolls_the_inner_view_to_its_end_and_then_the_outer() {
    let mut rig = still(nested);
    rig.point([50.0, 10.0]);
    // A notch is 56.
    for (notches, inner, content) in [(1.0, 0.0, -56.0), (9.0, 0.0, -200.0), (1.0, -56.0, -256.0)] {
        rig.send(|now| Event::wheel(now, vec2(0.0, notches))).frame();
        assert_eq!([rig.place("inner")[1], rig.place("content")[1]], [inner, content]);
    }
    assert_eq!(rig.find(BOX, "content").visible(), Rect::new([0.0, 0.0], [150.0, 44.0]));
}

#[test]
fn the_bar_and_a_finger_drag_the_content() {
    // The track is 194 long, and the thumb two fifths of that. Half its way is 58.2.
    let mut rig = still(nested);
    assert_eq!(rig.drag([194.0, 10.0], [194.0, 68.2]).place("rest")[1], 100.0 - 150.0);

    let mut rig = Rig::new(0, |ui, clicks| {
        let view = ui.group().size(200.0, 200.0).scrolls(Along::Y);
        view.show(|ui| *clicks += named(ui, "tall").height(500.0).interactive().clicks());
    });
    for (phase, y) in [
        (TouchPhase::Start, 150.0),
        (TouchPhase::Move, 120.0),
        (TouchPhase::Move, 70.0),
        (TouchPhase::End, 70.0),
    ] {
        rig.send(|now| Event::touch(now, 1, phase, vec2(50.0, y))).frame();
    }
    assert_eq!((rig.place("tall")[1], rig.state), (-80.0, 0));
}

#[test]
fn text_with_no_widget_in_it_is_scrolled_by_keys_and_by_the_stick() {
    let mut rig = still(|ui, _| {
        ui.group().size(200.0, 100.0).scrolls(Along::Y).show(|ui| _ = named(ui, "text").height(900.0));
    });
    assert_eq!(rig.keys("Tab Down").place("text")[1], -48.0);
    assert_eq!(rig.keys("PageDown").place("text")[1], -138.0);
    rig.send(|now| Event::pad_axis(now, PadId(0), PadAxis::RightY, 1.0)).frames(5);
    assert_eq!(rig.place("text")[1], -138.0 - 90.0);
}

#[test]
fn the_focus_is_kept_in_view_through_nested_views() {
    let mut rig = still(|ui, _| {
        ui.scroll().size(200.0, 120.0).show(|ui| {
            for row in 0..6 {
                let shelf = ui.row().scrolls(Along::X);
                shelf.show(|ui| {
                    (0..6).for_each(|column| _ = ui.button(format!("{row}.{column}")).width(90.0))
                });
            }
        });
    });
    for step in 0..36 {
        let focused = rig.keys("Tab").ui.focused().expect("there are buttons");
        assert_eq!(
            (focused.label(), focused.visible()),
            (&*format!("{}.{}", step / 6, step % 6), focused.rect())
        );
    }
}

#[derive(Default)]
struct Rows {
    count: usize,
    top: Option<usize>,
    declared: usize,
    chosen: usize,
}

fn rows(ui: &mut Ui, state: &mut Rows) {
    state.declared = 0;
    let list = ui.list_at("Rows", state.count, 32.0, state.top.take(), |ui, index| {
        state.declared += 1;
        if ui.option(index.to_string(), false).clicked() {
            state.chosen = index;
        }
    });
    list.size(200.0, 168.0);
    ui.button("After");
}

#[test]
fn a_list_of_a_hundred_million_rows_declares_a_screenful_and_is_exact_at_its_end() {
    let mut rig = Rig::new(Rows { count: 100_000_000, top: Some(99_999_990), ..Rows::default() }, rows);
    let top = |rig: &Rig<Rows>, row| rig.find(Role::Option, row).parent().map(|own| own.rect().min.y);
    assert!(rig.state.declared <= 480 / 32 + 6);
    assert_eq!([top(&rig, "99999990"), top(&rig, "99999993")], [Some(4.0), Some(100.0)]);
    assert_eq!(rig.click(Role::Option, "99999993").state.chosen, 99_999_993);

    rig.state.count = 3;
    assert_eq!(top(rig.frame(), "0"), Some(4.0));
}

#[test]
fn a_pad_walks_a_list_past_what_was_declared_and_tab_passes_it_whole() {
    let mut rig = Rig::new(Rows { count: 1000, ..Rows::default() }, rows);
    for row in 0..60 {
        let focused = rig.keys("PadDown").ui.focused().expect("there are rows");
        assert_eq!((focused.label(), focused.visible()), (&*row.to_string(), focused.rect()));
    }
    assert_eq!(rig.keys("PadSouth").state.chosen, 59);
    assert_eq!(rig.tour("Tab"), "After");
}

fn buttons(ui: &mut Ui) {
    (0..60).for_each(|number| _ = ui.button(number.to_string()));
}

#[test]
fn a_growing_view_in_a_growing_column_scrolls_and_so_does_a_panel_that_is_too_high() {
    let in_a_column = |ui: &mut Ui, _: &mut ()| {
        ui.column().grow().show(|ui| {
            ui.scroll().grow().show(buttons);
            named(ui, "foot").height(30.0);
        });
    };
    assert_eq!(still(in_a_column).place("foot")[1], 450.0);
    for declare in [in_a_column, |ui: &mut Ui, _: &mut ()| _ = ui.panel().anchor([0.5, 0.5]).show(buttons)] {
        let mut rig = still(declare);
        let last = rig.keys("Shift+Tab").ui.focused().expect("there are buttons");
        assert_eq!((last.label(), last.visible()), ("59", last.rect()));
    }
}

#[test]
fn paging_takes_the_focus_along_and_nothing_is_confirmed_unseen() {
    // A page is nine tenths of 460, which is nine buttons.
    let mut rig = still(|ui, _| _ = ui.scroll().height(460.0).show(buttons));
    assert_eq!(rig.tour("Tab PageDown PageDown PageUp"), "0 9 18 18");

    let mut rig = Rig::new(0, |ui, clicks| {
        ui.modal("Terms", |ui| {
            ui.label("Words ".repeat(500));
            *clicks += ui.button("Accept").clicks();
        });
    });
    assert_eq!([rig.keys("PadSouth").state, rig.keys("PadSouth").state], [0, 1]);
}

#[test]
fn a_log_sticks_to_its_end_until_the_player_scrolls_away() {
    let mut rig = Rig::new(300.0, |ui, height| {
        let log = ui.group().size(200.0, 100.0).scrolls(Along::Y).stick_to_end();
        log.show(|ui| _ = named(ui, "lines").height(*height));
    });
    rig.state = 400.0;
    assert_eq!(rig.frame().place("lines")[1], -300.0);
    rig.point([9.0, 9.0]).send(|now| Event::wheel(now, vec2(0.0, -1.0))).state = 500.0;
    assert_eq!(rig.frame().place("lines")[1], -244.0);
}
