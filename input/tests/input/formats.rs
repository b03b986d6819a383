//! Bindings files and traces.

use patchlight_files::Files;
use patchlight_input::{Bindings, Input, Result, Trace};

use crate::script::{chord, ms};

fn bindings(actions: &str) -> Result<Bindings> {
    let text = format!("kind = 'input'\n[actions]\n{actions}");
    Bindings::load(&Files::embedded([("keys.toml", text)]), "keys.toml")
}

fn trace(text: &'static str) -> Result<Trace> {
    Trace::load(&Files::embedded([("run.txt", text)]), "run.txt")
}

fn replay(actions: &str, text: &'static str) -> Result<Vec<String>> {
    Ok(trace(text)?.replay(&bindings(actions)?).collect())
}

#[test]
fn a_file_lists_its_bindings_in_order() {
    let file = bindings("z = ['S', 'down']\na = 'Ctrl+S'\nnone = []\nd = { chord = 'D D', within_ms = 200 }");
    let mut input = Input::new();
    input.bind_all(&file.unwrap());
    assert_eq!(input.actions().collect::<Vec<_>>(), ["z", "a", "none", "d"]);
    assert_eq!(input.chords("z"), [chord("S"), chord("Down")]);
    assert_eq!(input.chords("d"), [chord("D D").within(ms(200))]);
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
fn a_mistake_in_bindings_is_reported_at_its_place() {
    let cases = [
        ("save = ['S', 'Crtl+S']", "keys.toml:3:14: unknown button `Crtl`; did you mean `Ctrl`?"),
        ("one = [1]", "keys.toml:3:8: expected a chord in quotes"),
        (
            "a = { chord = 'A', within = 5 }",
            "keys.toml:3:20: unknown key `within`; did you mean `within_ms`?",
        ),
        ("a = { chord = 'A', within_ms = -5 }", "keys.toml:3:32: `within_ms` cannot be negative"),
        ("a = { within_ms = 5 }", "keys.toml:3:5: `chord` is missing"),
        ("'' = 'A'", "keys.toml:3:1: an action's name"),
        ("[action]", "keys.toml:3:2: unknown key `action`; did you mean `actions`?"),
    ];
    for (actions, wanted) in cases {
        let message = bindings(actions).unwrap_err().to_string();
        assert!(message.starts_with(wanted), "{message}");
    }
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
        ("-5 blur", "run.txt:1:1: expected a time"),
        ("1.5e3 blur", "run.txt:1:1: expected a time"),
        ("99999999999999999999999 blur", "run.txt:1:1: expected a time"),
    ];
    for (text, wanted) in cases {
        let message = trace(text).unwrap_err().to_string();
        assert!(message.starts_with(wanted), "{message}");
    }
}
