use std::process::Command;

use crate::screenshot::Screenshot;

#[test]
fn the_shrine_has_a_glowing_heart_and_casts_shadows_under_a_night_sky() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lit.png");
    let output = Command::new(env!("CARGO_BIN_EXE_lit"))
        .args(["--headless", "--frames", "1", "--screenshot"])
        .arg(&path)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");

    let picture = Screenshot::from_png(&path);
    let (heart, sky) = (picture.brightness(630..650, 230..250), picture.brightness(1100..1280, 0..40));
    assert!(heart > 200 && sky < 70, "the heart is at {heart} and the sky at {sky}");
    let (shadow, floor) = (picture.brightness(745..775, 496..506), picture.brightness(715..745, 520..530));
    assert!(shadow + 25 < floor, "the red ball's shadow is at {shadow}, and the floor beside it at {floor}");
}
