//! Ticks and frames.

use patchlight_input::{Input, Notice, PadId, Span, TextEvent};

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
