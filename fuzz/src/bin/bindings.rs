//! Bindings are read, and then played.
#![no_main]

use patchlight_files::Files;
use patchlight_input::{Bindings, Trace};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let recording = include_bytes!("../../../samples/tests/stored/1/recording.txt");
    let files = Files::embedded([("keys.toml", bytes.to_vec()), ("run.txt", recording.to_vec())]);
    match Bindings::load(&files, "keys.toml") {
        Ok(bindings) => {
            Trace::load(&files, "run.txt").expect("it is a trace").replay(&bindings).for_each(drop)
        }
        Err(error) => drop(error.to_string()),
    }
});
