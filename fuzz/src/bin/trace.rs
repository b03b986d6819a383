//! A trace is read and played, and what it writes is read again.
#![no_main]

use patchlight_files::{Files, Text};
use patchlight_input::{Bindings, Trace};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let keys = include_bytes!("../../../samples/tests/stored/1/keys.toml");
    let files = Files::embedded([("keys.toml", keys.to_vec()), ("run.txt", bytes.to_vec())]);
    match Trace::load(&files, "run.txt") {
        Ok(trace) => {
            trace.replay(&Bindings::load(&files, "keys.toml").expect("they are bindings")).for_each(drop);
            let written = String::from_iter(trace.events().iter().map(|event| format!("{event}\n")));
            let again = Trace::parse(&Text::new("again.txt", &written)).expect("what it writes can be read");
            assert_eq!(again.events().len(), trace.events().len());
        }
        Err(error) => drop(error.to_string()),
    }
});
