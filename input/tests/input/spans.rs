//! Ticks and frames.

use patchlight_input::{Button, Input, Notice, PadId, Span, TextEvent};

use crate::script::{bound, edges, feed, ms};

#[test]
fn a_press_shows_in_one_tick_and_in_one_frame() {
    let mut input = bound(&[("jump", "Space")]);
    let seen = |input: &mut Input, span| {
        input.show(span);
        let seen = (input.pressed("jump"), edges(input));
        input.clear(span);
        seen
    };
    feed(&mut input, "1 down Space");
    assert_eq!(seen(&mut input, Span::Frame), (true, "1 jump pressed".into()));
    feed(&mut input, "2 up Space");
    assert_eq!(seen(&mut input, Span::Frame), (false, "2 jump released".into()));
    assert_eq!(seen(&mut input, Span::Tick), (true, "1 jump pressed, 2 jump released".into()));
    assert_eq!(seen(&mut input, Span::Tick), (false, String::new()));
}

#[test]
fn motion_text_notices_and_the_buffer_are_kept_apart_too() {
    let mut input = bound(&[("send", "F1")]);
    input.listen(None);
    feed(&mut input, "1 motion 3 0, 1 wheel 0 1, 1 text \"a\", 1 plug 4, 1 down F1");
    assert!(input.take_press("send", ms(9)));
    input.clear(Span::Frame);
    feed(&mut input, "2 motion 4 0");
    assert_eq!(
        (input.motion().x, input.wheel().y, input.text(), input.notices()),
        (4.0, 0.0, &[][..], &[][..])
    );
    input.show(Span::Tick);
    assert_eq!((input.motion().x, input.wheel().y), (7.0, 1.0));
    assert_eq!(
        (input.text(), input.notices()[0]),
        (&[TextEvent::Insert("a".into())][..], Notice::PadConnected(PadId(4)))
    );
    assert!(input.take_press("send", ms(9)));
}

#[test]
fn clearing_presses_leaves_the_notices_and_the_releases_of_what_was_seen() {
    let mut input = bound(&[("old", "F1"), ("tap", "F2"), ("new", "F3")]);
    input.listen(None);
    feed(&mut input, "1 down F1");
    input.clear_all();
    feed(&mut input, "2 up F1, 3 down F2, 4 up F2, 5 down F3, 6 motion 1 1, 7 text \"a\", 8 plug 4");
    input.clear_unread(Span::Frame);
    input.clear_unread(Span::Frame);
    feed(&mut input, "9 up F3");
    assert_eq!(edges(&input), "2 old released");
    assert_eq!(["old", "tap", "new"].map(|action| input.released(action)), [true, false, false]);
    assert_eq!([Button::F1, Button::F2, Button::F3].map(|key| input.went_up(key)), [true, false, false]);
    assert!(!input.pressed("new") && !input.take_press("new", ms(99)) && !input.went_down(Button::F3));
    assert_eq!((input.motion().x, input.text().len()), (0.0, 0));
    assert_eq!(input.notices()[0], Notice::PadConnected(PadId(4)));

    feed(&mut input, "10 down F3, 11 up F3");
    assert_eq!(edges(&input), "2 old released, 10 new pressed, 11 new released");
    input.show(Span::Tick);
    assert_eq!((input.edges().len(), input.motion().x), (7, 1.0));
}
