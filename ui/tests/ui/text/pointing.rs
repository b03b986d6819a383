use super::*;

impl Form {
    /// Goes so many H's along a line of the text.
    fn point(&mut self, along: f32, line: f32) -> &mut Self {
        self.send(|now| Event::pointer(now, ORIGIN + vec2(along * H, (line + 0.5) * LINE)))
    }

    fn hold(&mut self) -> &mut Self {
        self.send(|now| Event::down(now, Button::MOUSE_LEFT)).frame()
    }
}

#[test]
fn a_click_puts_the_caret_at_the_nearer_side_of_a_letter() {
    assert_eq!(Form::line("HHHH").point(1.4, 0.0).keys("MouseLeft").write("!").text, "H!HHH");
    assert_eq!(Form::line("HHHH").point(1.6, 0.0).keys("MouseLeft").write("!").text, "HH!HH");
    assert_eq!(Form::area("HH\nH\nHH").point(9.0, 1.0).keys("MouseLeft").write("!").text, "HH\nH!\nHH");
}

#[test]
fn a_click_and_the_typing_around_it_keep_their_order_within_a_frame() {
    let mut form = Form::line("");
    form.send(|now| Event::text(now, "HH")).point(1.0, 0.0).strike("MouseLeft").write("!");
    assert_eq!(form.text, "H!H");
}

#[test]
fn a_drag_or_a_click_with_shift_selects() {
    assert_eq!(Form::area("HHH\nHHH").point(1.0, 1.0).hold().point(1.0, 0.0).frame().selected(), "HH\nH");
    assert_eq!(Form::line("HHHH").point(1.0, 0.0).keys("Shift+MouseLeft").selected(), "HHH");
}

#[test]
fn a_double_click_selects_a_word_and_a_triple_one_its_paragraph() {
    let mut form = Form::area("H HaH HbH, H\nH");
    assert_eq!(form.point(2.0, 0.0).keys("MouseLeft MouseLeft").selected(), "HaH");
    assert_eq!(form.keys("MouseLeft").selected(), "H HaH HbH, H");

    let mut form = Form::line("H HaH HbH, H");
    assert_eq!(form.point(5.0, 0.0).keys("MouseLeft").hold().point(3.0, 0.0).frame().selected(), "HaH HbH");
}

#[test]
fn a_drag_that_rests_beyond_the_field_scrolls_on_to_the_end() {
    let mut form = Form::line(&"H".repeat(60));
    form.keys("Home").point(0.0, 0.0).hold().point(18.0, 0.0).frame();
    assert_eq!(form.selected().len(), 18);
    (0..100).for_each(|_| _ = form.frame());
    assert_eq!(form.selected().len(), 60);
}
