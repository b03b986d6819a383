use std::process::Command;

use crate::screenshot::Screenshot;

fn picture_after(frames: &str) -> Screenshot {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join("particles.png");
    let output = Command::new(env!("CARGO_BIN_EXE_particles"))
        .args(["--headless", "--frames", frames, "--screenshot"])
        .arg(&path)
        .output()
        .expect("the sample starts");
    assert!(output.status.success(), "{output:?}");
    Screenshot::from_png(&path)
}

#[test]
fn sparks_glow_in_the_dark_from_the_first_frame_and_move() {
    let tiles = |picture: Screenshot| -> Vec<usize> {
        let corners =
            (0..picture.height / 40).flat_map(|y| (0..picture.width / 40).map(move |x| (40 * x, 40 * y)));
        corners.map(|(x, y)| picture.brightness(x..x + 40, y..y + 40)).collect()
    };
    let (first, later) = (tiles(picture_after("1")), tiles(picture_after("12")));
    for tiles in [&first, &later] {
        let bright = tiles.iter().filter(|&&level| level > 100).count();
        assert!(tiles[0] < 40 && (20..tiles.len() / 2).contains(&bright), "{bright} tiles are bright");
    }
    let changed = first.iter().zip(&later).filter(|(first, later)| first.abs_diff(**later) > 15).count();
    assert!(changed > 10, "{changed} tiles have changed");
}
