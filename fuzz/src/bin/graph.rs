//! A graph file, which can include itself or another, is read, planned and exported.
#![no_main]

use patchlight_audio::NodeTypes;
use patchlight_files::Files;

thread_local!(static TYPES: NodeTypes = NodeTypes::new());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let voice = include_bytes!("../../../samples/patches/arpeggio-voice.toml");
    let files = Files::embedded([("a.toml", bytes.to_vec()), ("arpeggio-voice.toml", voice.to_vec())]);
    match TYPES.with(|types| types.plan(&files, "a.toml")) {
        Ok(plan) => drop(plan.drawing([0.0; 2])),
        Err(error) => drop(error.to_string()),
    }
});
