//! A scene or a save is loaded and ticked, and the world's save is loaded again.
#![no_main]

use patchlight_world::{Files, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bat =
        b"kind = 'prefab'\nbody.colliders.main.shape.circle = 6\nentities.wing.transform.position = [4, 0]";
    let mut world = World::new(&Files::embedded([("a.toml", bytes.to_vec()), ("bat.toml", bat.to_vec())]));
    match world.load_scene("a.toml").map(drop).or_else(|_| world.restore("a.toml")) {
        Ok(()) => {
            (0..2).for_each(|_| world.tick(1.0 / 60.0));
            if let Ok(save) = world.to_toml() {
                world.restore_toml(&save).expect("what it saves can be loaded");
            }
        }
        Err(error) => drop(error.to_string()),
    }
});
