//! What an event costs.

use patchlight_input::Input;

use crate::script::events;

#[test]
fn handling_events_and_polling_allocate_nothing_once_warm() {
    let mut input: Input = Input::new();
    for chord in ["S", "Ctrl+S", "Ctrl+Shift+S", "Ctrl+K Ctrl+C", "Up Up Down"] {
        input.bind(chord, chord).unwrap();
    }
    let events = events("S +LeftCtrl S +RightShift S K +C blur Up Up Up Down X");
    let mut frame = || {
        events.iter().for_each(|event| input.handle(event));
        assert!(input.pressed("Up Up Down") && input.released("Ctrl+K Ctrl+C") && !input.held("S"));
        assert_eq!(input.edges().count(), 10);
        input.clear_edges();
    };
    frame();
    assert_eq!(allocation_counter::measure(|| (0..100).for_each(|_| frame())).count_total, 0);
}
