use std::process::Command;

const GAMES: [&str; 13] = [
    env!("CARGO_BIN_EXE_comets"),
    env!("CARGO_BIN_EXE_synth"),
    env!("CARGO_BIN_EXE_gallery"),
    env!("CARGO_BIN_EXE_hello"),
    env!("CARGO_BIN_EXE_lights"),
    env!("CARGO_BIN_EXE_lit"),
    env!("CARGO_BIN_EXE_online"),
    env!("CARGO_BIN_EXE_particles"),
    env!("CARGO_BIN_EXE_pieces"),
    env!("CARGO_BIN_EXE_platformer"),
    env!("CARGO_BIN_EXE_pong"),
    env!("CARGO_BIN_EXE_split"),
    env!("CARGO_BIN_EXE_terminal"),
];

#[test]
fn every_game_replays_records_and_saves_its_picture_and_sound_with_no_devices() {
    for game in GAMES {
        let folder = tempfile::tempdir().unwrap();
        let file = |name| folder.path().join(name);
        std::fs::write(file("in.txt"), "0 mark \"window 64 36\"\n20 down Right\n").unwrap();
        let flags =
            "--headless --frames 3 --screenshot a.png --record-audio a.wav --replay in.txt --record out.txt";
        let mut command = Command::new(game);
        command.args(flags.split(' ')).current_dir(folder.path()).env("SDL_VIDEO_DRIVER", "dummy");
        let output = command.output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{game}: {output:?}");

        assert_eq!(image::image_dimensions(file("a.png")).unwrap(), (64, 36), "{game}");
        assert_eq!(hound::WavReader::open(file("a.wav")).unwrap().duration(), 2400, "{game}");
        assert!(std::fs::read_to_string(file("out.txt")).unwrap().contains("\n20 down Right\n"), "{game}");
    }
}

#[test]
fn hello_takes_at_most_fifteen_lines() {
    assert!(include_str!("../../src/bin/hello/main.rs").lines().count() <= 15);
}
