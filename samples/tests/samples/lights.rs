use std::process::Command;

use crate::screenshot::Screenshot;

#[test]
fn the_floor_behind_a_pillar_is_darker_than_as_far_from_the_lamp_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lights.png");
    let output = Command::new(env!("CARGO_BIN_EXE_lights"))
        .args(["--headless", "--frames", "1", "--screenshot"])
        .arg(&path)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");

    let picture = Screenshot::from_png(&path);
    let (behind, beside) = (picture.brightness(610..630, 280..300), picture.brightness(630..650, 350..370));
    assert!(behind + 60 < beside, "the shadow is at {behind}, and the floor beside it at {beside}");
}
