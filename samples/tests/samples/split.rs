use std::process::Command;

/// Each player's coat, as `split` colours it.
const COATS: [[u8; 3]; 2] = [[0xff, 0x6b, 0x57], [0x5c, 0xc8, 0xff]];

#[test]
fn each_half_follows_its_player_and_the_map_shows_both() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("split.png");
    assert!(
        Command::new(env!("CARGO_BIN_EXE_split"))
            .args(["--headless", "--frames", "8", "--screenshot"])
            .arg(&path)
            .status()
            .unwrap()
            .success()
    );
    let picture = image::open(path).unwrap().into_rgb8();
    let count = |coat: [u8; 3], (x, y): (u32, u32), reach: u32| {
        let around = (x - reach..x + reach).flat_map(|x| (y - reach..y + reach).map(move |y| (x, y)));
        around.filter(|&(x, y)| (0..3).all(|part| picture[(x, y)][part].abs_diff(coat[part]) < 3)).count()
    };
    for (side, middle) in [(320, 340), (960, 340)].into_iter().enumerate() {
        assert!(count(COATS[side], middle, 60) > 300, "player {side} is in the middle of its half");
        assert_eq!(count(COATS[1 - side], middle, 60), 0);
        assert!(count(COATS[side], (640, 596), 100) > 40, "player {side} is on the map");
    }
}
