use std::process::Command;

use crate::screenshot::Screenshot;

#[test]
fn the_lamps_light_the_courtyard_unevenly_and_move() {
    let folder = tempfile::tempdir().unwrap();
    let [first, later] = ["1", "12"].map(|frames| {
        let path = folder.path().join("lights.png");
        let output = Command::new(env!("CARGO_BIN_EXE_lights"))
            .arg("--picture")
            .arg(&path)
            .arg(frames)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        let picture = Screenshot::from_png(&path);
        let patch = |index: usize| {
            picture.brightness(index % 80 * 16..index % 80 * 16 + 16, index / 80 * 16..index / 80 * 16 + 16)
        };
        (0..80 * 45).map(patch).collect::<Vec<_>>()
    });
    assert!(first.iter().min() < Some(&30) && first.iter().max() > Some(&200));
    assert!(first.iter().zip(&later).filter(|(first, later)| first.abs_diff(**later) > 10).count() > 100);
}
