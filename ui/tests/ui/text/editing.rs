use super::*;

#[test]
fn typing_changes_the_text_and_only_enter_submits_it() {
    let mut form = Form::line("Ada");
    form.write(" L").keys("Left Home Shift+End Ctrl+C Right");
    assert_eq!((&*form.text, form.changes, form.submissions), ("Ada L", 2, 0));
    assert_eq!(form.keys("Enter").ui.find(Role::TextField, "Name").unwrap().value(), "Ada L");
    assert_eq!((form.changes, form.submissions), (2, 1));

    let mut form = Form::area("a");
    form.keys("Enter").write("b").keys("Ctrl+Enter");
    assert_eq!((&*form.text, form.submissions), ("a\nb", 1));
}

#[test]
fn a_grapheme_is_passed_and_deleted_whole() {
    let mut form = Form::line("a👩‍🚀e\u{301}🇯🇵🇫🇷");
    assert_eq!(form.keys("Backspace Left Shift+Left").selected(), "e\u{301}");
    assert_eq!(form.keys("Home Right Delete").text, "ae\u{301}🇯🇵");
}

#[test]
fn words_are_passed_and_deleted_with_ctrl_or_alt_and_lines_with_command() {
    let mut form = Form::line("it's 3.14,  really");
    assert_eq!(form.keys("Ctrl+Backspace").text, "it's 3.14,  ");
    assert_eq!(form.keys("Super+Left Alt+Shift+Right").selected(), "it's");
    assert_eq!(form.keys("Right Ctrl+Delete").text, "it's,  ");
    assert_eq!(form.keys("Super+Backspace").text, ",  ");
}

#[test]
fn the_arrows_go_the_way_that_they_point_in_right_to_left_text() {
    let mut form = Form::line("אב גד");
    assert_eq!(form.keys("Home Shift+Left").selected(), "א");
    assert_eq!(form.keys("Right Ctrl+Shift+Left").selected(), "אב");
    assert_eq!(form.keys("Home").caret().min.x, 200.0 - ORIGIN.x);
}

#[test]
fn up_and_down_keep_the_column_through_a_short_line() {
    let mut form = Form::area("HHHH\nH\n\nHHHHHH");
    assert_eq!(form.keys("Ctrl+Home End Left Down Down Down").write("!").text, "HHHH\nH\n\nHHH!HHH");
    assert_eq!(form.keys("Shift+Down").selected(), "HHH");
    assert_eq!(form.keys("Left Backspace PageUp Shift+Up").selected(), "HHH");
}

#[test]
fn home_and_end_keep_to_a_line_as_it_wraps() {
    // Fourteen fit in a line.
    let mut form = Form::area("HHHHHH HHHHHH HHHH");
    assert_eq!(form.keys("Shift+Home").selected(), "HHHH");
    assert_eq!(form.keys("Ctrl+Home Shift+End").selected(), "HHHHHH HHHHHH");
}

#[test]
fn up_down_and_tab_leave_a_line_and_only_tab_leaves_an_area() {
    let focused = |mut form: Form, keys| form.keys(keys).ui.focused().map(|widget| widget.role());
    assert_eq!(focused(Form::line("a"), "Down"), Some(Role::Button));
    assert_eq!(focused(Form::area("a"), "Down Down Right"), Some(Role::TextField));
    assert_eq!(focused(Form::area("a"), "Tab"), Some(Role::Button));
    assert_eq!(focused(Form::line("a"), "Escape"), None);
}

#[test]
fn undo_takes_back_a_word_or_a_run_of_deletions_and_redo_restores_it() {
    let mut form = Form::line("");
    form.write("one two three").keys("Backspace Backspace");
    let undone = [(); 5].map(|()| form.keys("Ctrl+Z").text.clone());
    assert_eq!(undone, ["one two three", "one two ", "one ", "", ""]);
    assert_eq!(form.keys("Ctrl+Y Super+Shift+Z").text, "one two ");
    assert_eq!(form.keys("Ctrl+A").write("x").keys("Ctrl+Y Ctrl+Z").selected(), "one two ");
}

#[test]
fn undo_reaches_back_256_steps_or_a_megabyte() {
    let mut form = Form::line("");
    (0..300).for_each(|_| _ = form.paste("a"));
    (0..300).for_each(|_| _ = form.strike("Ctrl+Z"));
    assert_eq!(form.frame().text.len(), 300 - 256);

    let mut form = Form::line("first");
    form.ui.clipboard_mut().set_text(&"a".repeat(300_000));
    "Ctrl+A Ctrl+V ".repeat(3).split_whitespace().for_each(|chord| _ = form.strike(chord));
    form.strike("Ctrl+A").strike("Delete");
    (0..9).for_each(|_| _ = form.strike("Ctrl+Z"));
    assert_eq!(form.frame().text.len(), 300_000);
}

#[test]
fn shortcuts_follow_the_letters_on_the_keys() {
    let mut form = Form::line("");
    form.send(|now| Event::layout(now, [(Button::W, 'z'), (Button::Z, 'w')])).write("a");
    assert_eq!(form.keys("Ctrl+Z").text, "a");
    assert_eq!(form.keys("Ctrl+W").text, "");
}

#[test]
fn pasted_breaks_and_controls_are_cleaned_for_the_field() {
    let pasted = "a\r\nb\u{2028}c\t\0\u{1b}d\n";
    assert_eq!(Form::line("").paste(pasted).text, "a b c d");
    assert_eq!(Form::area("").paste(pasted).text, "a\nb\nc\td\n");
}

#[test]
fn a_limit_cuts_between_graphemes_and_leaves_a_longer_text_to_be_shortened() {
    let limited: Options = |field| field.max_chars(5);
    assert_eq!(Form::new("ab", limited).paste("é👩‍🚀").write("xyz").text, "abéxy");
    assert_eq!(Form::new("abcde", limited).keys("Shift+Left").write("12").text, "abcd1");
    assert_eq!(Form::new("abcdefg", limited).write("x").keys("Backspace").text, "abcdef");
}

#[test]
fn a_composition_shows_in_place_of_the_selection_and_changes_nothing_until_it_is_committed() {
    let mut form = Form::line("HxH");
    form.keys("Left Shift+Left").send(|now| Event::compose(now, "HHH", 2..2)).keys("Backspace Enter");
    assert_eq!((form.shown().0, &*form.text, form.submissions), ("HHHHH", "HxH", 0));
    assert!((form.caret().min.x - (ORIGIN.x + 3.0 * H)).abs() <= 0.5);
    assert_eq!(form.send(|now| Event::compose(now, "", 0..0)).frame().shown().0, "HxH");
    form.send(|now| Event::compose(now, "にほん", 9..9)).send(|now| Event::text(now, "日本")).frame();
    assert_eq!((form.shown().0, &*form.text), ("H日本H", "H日本H"));
}

#[test]
fn a_composition_is_dropped_with_the_focus() {
    let mut form = Form::line("a");
    form.send(|now| Event::compose(now, "に", 3..3)).frame().ui.click(Role::Button, "Next").unwrap();
    assert_eq!(form.frame().shown().0, "a");
}

#[test]
fn a_password_is_shown_as_dots_and_leaves_the_field_in_no_way() {
    let mut form = Form::new("se👩‍🚀 cret", |field| field.password());
    assert_eq!(form.keys("Ctrl+A").selected(), "");
    form.keys("Ctrl+X Shift+Delete Ctrl+Insert Home Right Right Right").write("!").keys("Ctrl+Z");
    assert_eq!((form.ui.clipboard_mut().text(), &*form.text), ("".into(), "se👩‍🚀! cret"));
    assert_eq!([form.shown().0, form.ui.find(Role::TextField, "Name").unwrap().value()], ["•••••••••"; 2]);
    assert!(form.ui.widgets().all(|widget| !widget.label().contains("cret")));
    assert!(!format!("{:?}", TextField::new("", &mut form.text)).contains("cret"));
    assert_eq!(form.keys("End Ctrl+Backspace").text, "", "nor does it give its spaces away");
}

#[test]
fn the_game_may_change_the_text_at_any_time() {
    let mut form = Form::line("abc");
    form.keys("Left").write("x").text = "ABXC".into();
    assert_eq!(form.write("y").text, "ABXyC");
    form.text = "> ABXyC".into();
    assert_eq!(form.write("z").text, "> ABXyzC");
    form.keys("Ctrl+A").text = "é".into();
    assert_eq!(form.keys("Ctrl+Z").text, "é", "what the game did is not undone");
    form.text = "two\r\nlines".into();
    assert_eq!(form.keys("Home Right Right Right Shift+Right").selected(), "\r\n");
    assert_eq!((form.shown().0, form.changes), ("two  lines", 3));
}

#[test]
fn a_placeholder_shows_only_while_there_is_no_text() {
    let mut form = Form::new("", |field| field.placeholder("Your name"));
    assert_eq!((form.shown().0, form.ui.find(Role::TextField, "Name").unwrap().value()), ("Your name", ""));
    assert_eq!(form.write("A").shown().0, "A");
}

#[test]
fn the_caret_stays_in_view_and_a_line_that_is_left_shows_its_start() {
    let inside =
        |form: &Form| form.ui.find(Role::TextField, "Name").unwrap().rect().contains(form.caret().max);
    let mut form = Form::line("");
    assert!(inside(form.write(&"H".repeat(40))) && form.shown().1.x < -20.0 * H);
    assert_eq!(form.keys("Tab").shown().1, ORIGIN);

    let mut form = Form::area(&"H\n".repeat(30));
    assert!(inside(form.write("H")) && form.shown().1.y == ORIGIN.y - 28.0 * LINE);
    assert_eq!(form.keys("Ctrl+Home").shown().1, ORIGIN);
}
