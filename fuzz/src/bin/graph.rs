//! A graph file, which can include itself or another, is read, planned and exported.
#![no_main]

use patchlight_audio::Library;
use patchlight_files::Files;

thread_local!(static LIBRARY: Library = Library::new());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let voice = include_bytes!("../../../samples/patches/arpeggio-voice.toml");
    let files = Files::embedded([("a.toml", bytes.to_vec()), ("arpeggio-voice.toml", voice.to_vec())]);
    match LIBRARY.with(|library| library.plan(&files, "a.toml")) {
        Ok(plan) => drop(plan.drawing([0.0; 2])),
        Err(error) => drop(error.to_string()),
    }
});
