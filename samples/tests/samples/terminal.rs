use std::process::Command;

use image::RgbImage;

/// Places in a window of 640 by 360, read off a screenshot.
const NEON: [u32; 2] = [198, 184];
const XENON_EDGE: [u32; 2] = [298, 180];
/// On flat glass, the button would reach this far.
const BESIDE_XENON: [u32; 2] = [303, 180];
const WALL: [u32; 2] = [410, 150];

/// The picture after 1.25 seconds.
fn play(events: &str) -> RgbImage {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let trace = format!("0 mark \"window 640 360\"\n{events}");
    std::fs::write(folder.path().join("run.txt"), trace).expect("it can be written");
    let flags = "--headless --replay run.txt --screenshot a.png --frame-rate 4 --frames 5".split(' ');
    let output = Command::new(env!("CARGO_BIN_EXE_terminal")).args(flags).current_dir(&folder).output();
    assert!(
        output.as_ref().is_ok_and(|output| output.status.success() && output.stderr.is_empty()),
        "{output:?}"
    );
    image::open(folder.path().join("a.png")).expect("it was written").into_rgb8()
}

fn click(time: u32, [x, y]: [u32; 2]) -> String {
    format!("{time} pointer {x} {y}\n{time} down MouseLeft\n{time} up MouseLeft\n")
}

/// Which fuel's light falls on the wall: argon's is blue, neon's red and xenon's violet.
fn fuel(picture: &RgbImage) -> &'static str {
    match picture.get_pixel(WALL[0], WALL[1]).0 {
        [red, green, blue] if blue > green && green > red => "argon",
        [red, green, blue] if red > blue && red > green => "neon",
        [red, green, blue] if blue > red && red > green => "xenon",
        _ => "none",
    }
}

/// The greatest step between neighbours, along the terminal's heading up to where the menu starts.
fn sharpness(picture: &RgbImage) -> u8 {
    let level = |x| picture.get_pixel(x, 82)[0];
    (84..158).map(|x| level(x).abs_diff(level(x + 1))).max().unwrap_or(0)
}

#[test]
fn a_click_on_the_curved_screen_changes_the_light_in_the_scene() {
    for (place, want) in [(NEON, "neon"), (XENON_EDGE, "xenon"), (BESIDE_XENON, "argon")] {
        assert_eq!(fuel(&play(&click(300, place))), want, "at {place:?}");
    }
}

#[test]
fn escape_blurs_the_game_until_the_menu_is_closed() {
    let open = "100 down Escape\n110 up Escape\n";
    let paused = play(open);
    let resumed = play(&format!("{open}400 down Enter\n410 up Enter\n"));
    assert!(
        sharpness(&paused) < 20 && sharpness(&resumed) > 80,
        "{}, {}",
        sharpness(&paused),
        sharpness(&resumed)
    );
    let [red, _, blue] = paused.get_pixel(200, 171).0;
    assert!(blue > 200 && red < 120, "the menu's first button is there");
}
