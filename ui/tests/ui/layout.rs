//! Boxes of a first frame, against sums done by hand. The screen is 640 by 480.

mod model;

use patchlight_ui::{Along, Anchor, Place, Role, Side, Size, Ui};

use crate::rig::{BOX, Rig, named, still};

#[test]
fn a_row_shares_what_fixed_and_percent_sizes_leave_by_weight() {
    let rig = still(|ui, _| {
        named(ui, "row").horizontal().size(520.0, 60.0).padding(10.0).gap(5.0).show(|ui| {
            named(ui, "fixed").size(60.0, 20.0);
            named(ui, "percent").size(Size::Percent(25.0), Size::Percent(100.0));
            named(ui, "one").size(Size::GROW, 10.0);
            named(ui, "two").size(Size::Grow(2.0), Size::GROW);
        });
    });
    // Inside are 500 by 40. Three gaps, 60 and 125 leave 300.
    assert_eq!(rig.place("fixed"), [10.0, 20.0, 60.0, 20.0]);
    assert_eq!(rig.place("percent"), [75.0, 10.0, 125.0, 40.0]);
    assert_eq!(rig.place("one"), [205.0, 25.0, 100.0, 10.0]);
    assert_eq!(rig.place("two"), [310.0, 10.0, 200.0, 40.0]);
}

#[test]
fn a_column_fits_its_children_and_stretches_those_with_no_width() {
    let rig = still(|ui, _| {
        named(ui, "column").padding([1.0, 2.0, 3.0, 4.0]).gap(6.0).show(|ui| {
            named(ui, "wide").size(100.0, 10.0).margin([7.0, 0.0]);
            named(ui, "stretched").height(20.0);
            named(ui, "fit").width(Size::Fit).show(|ui| _ = ui.group().size(30.0, 5.0));
        });
    });
    assert_eq!(rig.place("column"), [0.0, 0.0, 118.0, 53.0]);
    assert_eq!(rig.place("wide"), [8.0, 2.0, 100.0, 10.0]);
    assert_eq!(rig.place("stretched"), [1.0, 18.0, 114.0, 20.0]);
    assert_eq!(rig.place("fit"), [1.0, 44.0, 30.0, 5.0]);
}

#[test]
fn limits_and_aspect_ratios_hold() {
    let rig = still(|ui, _| {
        ui.group().horizontal().align(Place::Start).width(Size::GROW).show(|ui| {
            named(ui, "capped").size(Size::GROW, 10.0).max_width(40.0);
            named(ui, "film").height(90.0).aspect(16.0 / 9.0);
            named(ui, "least").min_width(25.0).min_height(15.0);
            named(ui, "rest").size(Size::GROW, 10.0);
        });
    });
    assert_eq!(rig.place("capped"), [0.0, 0.0, 40.0, 10.0]);
    assert_eq!(rig.place("film"), [40.0, 0.0, 160.0, 90.0]);
    assert_eq!(rig.place("least"), [200.0, 0.0, 25.0, 15.0]);
    assert_eq!(rig.place("rest"), [225.0, 0.0, 415.0, 10.0]);
}

#[test]
fn children_are_justified_and_wrap() {
    for (place, lefts) in [
        (Place::Start, [0.0, 40.0]),
        (Place::Center, [60.0, 100.0]),
        (Place::End, [120.0, 160.0]),
        (Place::Spread, [0.0, 160.0]),
    ] {
        let rig = Rig::new(place, |ui, place| {
            let row = ui.group().horizontal().width(200.0).justify(*place);
            row.show(|ui| ["a", "b"].iter().for_each(|name| _ = named(ui, name).size(40.0, 10.0)));
        });
        assert_eq!([rig.place("a")[0], rig.place("b")[0]], lefts, "{place:?}");
    }
    let rig = still(|ui, _| {
        let row = named(ui, "row").horizontal().wrap().width(100.0).gaps(10.0, 4.0);
        row.show(|ui| ["a", "b", "c"].iter().for_each(|name| _ = named(ui, name).size(40.0, 10.0)));
    });
    assert_eq!([rig.place("b"), rig.place("c")], [[50.0, 0.0, 40.0, 10.0], [0.0, 14.0, 40.0, 10.0]]);
    assert_eq!(rig.place("row")[3], 24.0);
}

#[test]
fn a_grid_fills_its_cells_around_those_that_span() {
    let rig = still(|ui, _| {
        ui.grid(&[Size::Fixed(100.0), Size::GROW, Size::Grow(3.0)]).width(520.0).gap(10.0).show(|ui| {
            named(ui, "tall").span(1, 2);
            named(ui, "wide").span(2, 1).height(20.0);
            named(ui, "small").height(30.0);
            named(ui, "large");
        });
    });
    assert_eq!(rig.place("tall"), [0.0, 0.0, 100.0, 60.0]);
    assert_eq!(rig.place("wide"), [110.0, 0.0, 410.0, 20.0]);
    assert_eq!(rig.place("small"), [110.0, 30.0, 100.0, 30.0]);
    assert_eq!(rig.place("large"), [220.0, 30.0, 300.0, 30.0]);
}

#[test]
fn anchored_and_floating_elements_take_no_room_and_stay_on_the_screen() {
    let rig = still(|ui, _| {
        named(ui, "parent").size(200.0, 100.0).padding(10.0).clip().show(|ui| {
            named(ui, "corner").anchor(Anchor::BOTTOM_RIGHT).size(30.0, 20.0).offset([-1.0, -2.0]);
            named(ui, "above").float(Side::Above).size(50.0, 40.0);
            named(ui, "middle").float_at(Anchor::CENTER).size(40.0, 80.0);
            named(ui, "first").height(5.0);
        });
        let edge = ui.group().anchor(Anchor::BOTTOM_RIGHT).size(20.0, 20.0);
        edge.show(|ui| _ = named(ui, "below").float(Side::Below).size(50.0, 40.0));
    });
    assert_eq!(rig.place("corner"), [159.0, 68.0, 30.0, 20.0]);
    assert_eq!(rig.place("first"), [10.0, 10.0, 180.0, 5.0]);
    assert_eq!(rig.place("middle"), [300.0, 200.0, 40.0, 80.0]);
    // Neither has room on the side that it asks for. They keep 6 from their parents.
    assert_eq!(rig.place("above"), [0.0, 106.0, 50.0, 40.0]);
    assert_eq!(rig.place("below"), [590.0, 414.0, 50.0, 40.0]);
    assert_eq!(rig.find(BOX, "above").visible(), rig.find(BOX, "above").rect());
}

#[test]
fn text_wraps_in_the_first_frame_and_pushes_what_follows() {
    // Four Hs are 47.4 wide, a space is 4.2, and a line is 20 high.
    for (width, lines) in [(155.0, 1.0), (105.0, 2.0), (95.0, 3.0)] {
        let rig = Rig::new(width, |ui, width| {
            ui.group().width(*width).show(|ui| {
                ui.label("HHHH HHHH HHHH");
                ui.label("HHHH HHHH HHHH").max_lines(1);
                named(ui, "after");
            });
        });
        assert_eq!(rig.place("after")[1], 20.0 * lines + 20.0, "at {width}");
    }
}

#[test]
fn numbers_that_make_no_sense_give_boxes_that_do() {
    for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0, 0.0] {
        let mut rig = Rig::new(number, |ui, &mut number| {
            let outer = ui.grid(&[Size::Fixed(number), Size::Grow(number)]).padding(number).gap(number);
            outer.scrolls(Along::Both).scroll_to([f64::from(number); 2]).show(|ui| {
                ui.button("A")
                    .size(Size::Percent(number), number)
                    .aspect(number)
                    .text_size(number)
                    .offset([number; 2]);
                ui.slider("B", &mut { number }, number..=1.0).margin(number).anchor([number; 2]);
                ui.list("C", usize::MAX, number, |ui, _| _ = ui.label("row")).height(number);
                ui.plot("D", &[number, 1.0]);
                ui.progress("E", number);
            });
        });
        (rig.size, rig.scale) = ([number; 2], number);
        rig.frame().keys("Tab Down Tab Right");
        assert!(
            rig.ui.widgets().all(|own| own.rect().min.is_finite() && own.rect().max.is_finite()),
            "{number}"
        );
    }
}

fn nest(ui: &mut Ui, levels: usize) {
    let element = named(ui, "level").horizontal().padding(1.0);
    if levels > 1 {
        element.show(|ui| nest(ui, levels - 1));
    }
}

#[test]
fn nesting_past_the_limit_is_refused_and_the_next_frame_is_whole() {
    let mut ui = Ui::new();
    for (levels, is_refused) in [(Ui::DEPTH_LIMIT + 1, true), (usize::MAX, true), (Ui::DEPTH_LIMIT, false)] {
        ui.begin([640.0, 480.0], 1.0, 0.02);
        nest(&mut ui, levels);
        ui.button("After");
        let refusal = ui.finish().err().map(|error| error.to_string());
        assert_eq!(refusal.is_some_and(|text| text.contains("more than 64 deep, in `level` > ")), is_refused);
        assert_eq!(ui.find(Role::Button, "After").map(|button| button.rect().min.y), Ok(128.0));
    }
}

#[test]
fn a_floating_box_is_as_high_as_its_text_is_at_its_greatest_width() {
    for most in [Size::Fixed(96.0), Size::Percent(15.0)] {
        let rig = Rig::new(most, |ui, most| {
            named(ui, "tip")
                .float_at(Anchor::TOP_LEFT)
                .max_width(*most)
                .show(|ui| _ = ui.label("HHHH HHHH HHHH"));
        });
        assert_eq!(rig.place("tip")[2..], [96.0, 60.0], "{most:?}");
    }
}

#[test]
fn labelled_controls_keep_within_a_narrow_parent_and_are_roomy_in_one_that_fits_them() {
    for (width, track) in [(Size::Fixed(260.0), 260.0 - 104.0 - 56.0 - 20.0), (Size::Fit, 108.0)] {
        let rig = Rig::new(width, |ui, width| {
            named(ui, "parent").width(*width).show(|ui| {
                ui.slider("Volume", &mut 0.5, 0.0..=1.0);
                ui.progress("Health", 0.5);
                ui.text_field("Name", &mut "long ".repeat(50));
            });
        });
        assert!(rig.ui.widgets().all(|own| own.visible().max.x <= rig.place("parent")[2]), "{width:?}");
        let found = rig.find(Role::Slider, "Volume").rect().size().x;
        assert!((track..1.2 * track).contains(&found), "{found} at {width:?}");
    }
}
