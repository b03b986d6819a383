//! Reading, writing and replaying traces.

use std::time::Duration;

use fastrand::Rng;
use patchlight_files::Files;
use patchlight_input::{Button, Event, PadAxis, PadId, Result, TouchPhase, Trace, Vec2};

use crate::bindings::bindings;
use crate::script::ms;

fn trace(text: &'static str) -> Result<Trace> {
    Trace::load(&Files::embedded([("run.txt", text)]), "run.txt")
}

fn replay(actions: &str, text: &'static str) -> Result<Vec<String>> {
    Ok(trace(text)?.replay(&bindings(actions)?).collect())
}

#[test]
fn every_kind_of_event_has_its_line() {
    let (time, pad, place) = (ms(5), PadId(3), Vec2::new(1.5, -2.0));
    let cases = [
        (Event::down(time, Button::CTRL), "down LeftCtrl"),
        (Event::down(time, Button::W).labeled('#'), r##"down W "#""##),
        (Event::down(time, Button::ENTER).labeled('\r'), "down Enter"),
        (Event::up(time, Button::PAD_SOUTH), "up PadSouth"),
        (Event::repeat(time, Button::A), "repeat A"),
        (
            Event::layout(time, [(Button::Q, 'a'), (Button::SPACE, ' '), (Button::DIGIT_3, '"')]),
            r#"layout Q "a" 3 "\"""#,
        ),
        (Event::pad_down(time, pad, Button::PAD_UP), "down PadUp 3"),
        (Event::pad_axis(time, pad, PadAxis::RightY, -0.1), "axis RightY -0.1 3"),
        (Event::pad_connected(time, pad, "Pad #1"), r#"plug 3 "Pad #1""#),
        (Event::pad_disconnected(time, pad), "unplug 3"),
        (Event::pointer(time, place), "pointer 1.5 -2"),
        (Event::pointer_left(time), "leave"),
        (Event::motion(time, place), "motion 1.5 -2"),
        (Event::wheel(time, place), "wheel 1.5 -2"),
        (Event::touch(time, u64::MAX, TouchPhase::Move, place), "touch 18446744073709551615 move 1.5 -2"),
        (Event::text(time, "é\r\n\\\0"), r#"text "é\r\n\\\u{0}""#),
        (Event::compose(time, "日本", 4..99), r#"compose "日本" 3 6"#),
        (Event::blur(time), "blur"),
        (Event::mark(time, " size 1 2"), r#"mark " size 1 2""#),
    ];
    for (event, line) in cases {
        assert_eq!(event.to_string(), format!("5 {line}"));
        assert_eq!(event.to_string().parse(), Ok(event));
    }
}

#[test]
fn any_times_floats_buttons_and_text_read_back_exactly_from_a_saved_file() {
    let mut rng = Rng::with_seed(1);
    let mut trace = Trace::new();
    for _ in 0..2000 {
        let time =
            trace.events().last().map_or(ms(0), Event::time) + Duration::from_nanos(rng.u64(..1 << 40));
        let [x, y] = [(); 2].map(|()| f32::from_bits(rng.u32(..)));
        let text: String =
            (0..4).map(|_| if rng.bool() { rng.char(..'\u{a1}') } else { rng.char(..) }).collect();
        trace.push(Event::motion(time, Vec2::new(x, y)));
        trace.push(Event::pad_axis(time, PadId(rng.u32(..)), PadAxis::LeftX, x));
        trace.push(Event::compose(time, &text, rng.usize(..9)..rng.usize(..9)));
        trace.push(Event::down(time, Button::W).labeled(rng.char(..'\u{250}')));
    }
    Button::all()
        .chain(['#', '+', ' ', '"'].map(Button::labeled))
        .for_each(|b| trace.push(Event::down(ms(0), b)));
    trace.push(Event::blur(Duration::MAX));
    let folder = tempfile::tempdir().unwrap();
    trace.save(folder.path().join("run.txt")).unwrap();
    let reread = Trace::load(&Files::folder(folder.path()), "run.txt").unwrap();
    assert!(reread == trace && reread.to_string() == trace.to_string());
}

#[test]
fn a_replay_names_players_and_puts_releases_before_presses() {
    let actions = "left = 'DirLeft'\nnext = { chord = 'D', repeat_ms = 4 }\n[players.2.actions]\nstop = 'D'";
    assert_eq!(
        replay(actions, "1 down D\n2 down A\n6 up D").unwrap(),
        [
            "1 next pressed",
            "1 2.stop pressed",
            "5 next repeated",
            "6 next released",
            "6 2.stop released",
            "6 left pressed"
        ]
    );
}

#[test]
fn a_replay_keeps_to_the_time_limit_of_the_file() {
    let dash = "dash = [{ chord = 'D D', within_ms = 200 }]";
    let lines = replay(dash, "0 down D\n1 up D\n201 down D\n202 up D\n401 down D\n402 up D").unwrap();
    assert_eq!(lines, ["401 dash pressed", "402 dash released"]);
}

#[test]
fn decimal_times_are_exact() {
    let go = "go = { chord = 'A B', within_ms = 0.3 }";
    let lines = replay(go, "0.1 down A\n0.40 down B\n16.000001999 blur").unwrap();
    assert_eq!(lines, ["0.4 go pressed", "16.000001 go released"]);
}

#[test]
fn a_trace_may_be_untidy() {
    let untidy = trace("\u{feff}# café\r\n\r\n  10\tDOWN  space # why\r\n10 Blur#\r\n");
    assert_eq!(untidy, trace("10 down Space\n10 blur"));
    assert_eq!(trace("").unwrap().events(), []);
}

#[test]
fn a_mistake_in_a_trace_is_reported_at_its_place() {
    let cases = [
        ("# é\n10 down  Spcae", "run.txt:2:10: unknown button `Spcae`; did you mean `Space`?"),
        ("10 dwon A", "run.txt:1:4: unknown event `dwon`; did you mean `down`?"),
        ("10", "run.txt:1:3: expected `down BUTTON`"),
        ("10 up", "run.txt:1:6: expected the name of a button"),
        ("10 down Ctrl+S", "run.txt:1:9: `Ctrl+S` is not one button"),
        ("10 blur A", "run.txt:1:9: unexpected `A`"),
        ("20 blur\n 10 blur", "run.txt:2:2: time 10 comes after time 20"),
        ("1 down W Z", "run.txt:1:10: unexpected `Z`"),
        ("1 down Space \"x\"", "run.txt:1:14: a label is one visible character"),
        ("1 up A 2", "run.txt:1:8: unexpected `2`"),
        ("1 axis LeftZ 1", "run.txt:1:8: unknown axis `LeftZ`; did you mean"),
        ("1 axis LeftX 32767", "run.txt:1:14: this axis goes from -1 to 1"),
        ("1 pointer 1,5 2", "run.txt:1:11: expected a number, such as 12 or -0.5, found `1,5`"),
        ("1 wheel 0 NaN", "run.txt:1:11: a number must be finite"),
        ("1 unplug 99999999999", "run.txt:1:10: expected the number of a pad"),
        ("1 text hello", "run.txt:1:8: expected text between straight double quotes"),
        ("1 text \"hello", "run.txt:1:8: the text has no closing"),
        ("1 text \"\\u{d800}\"", "run.txt:1:8: after a `\\` in text"),
        ("1 compose \"é\" 0 1", "run.txt:1:17: the bytes from 0 to 1 are not whole characters"),
        ("-5 blur", "run.txt:1:1: expected a time"),
        ("1.5e3 blur", "run.txt:1:1: expected a time"),
        ("99999999999999999999999 blur", "run.txt:1:1: expected a time"),
    ];
    for (text, wanted) in cases {
        let message = trace(text).unwrap_err().to_string();
        assert!(message.starts_with(wanted), "{message}");
    }
}
