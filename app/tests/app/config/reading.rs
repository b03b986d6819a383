use std::fs;
use std::time::Duration;

use patchlight::Config;
use patchlight::logs::LogLevel;

use super::Home;
use crate::logs::capture;

pub const EVERY_KEY: &str = r#"kind = "config"
format = 1

[audio]
callback_frames = 128
device = "Headphones"
rate = 44100
volume = 0.1

[log]
file = "logs/orbit.log"
filter = "wgpu=debug"
level = "trace"

[loop]
catch_up_ms = 100
tick_rate = 120

[window]
frame_cap = 144
fullscreen = true
high_dpi = false
resizable = false
size = [800, 600]
vsync = false
"#;

pub fn set_every_key(Config { window, timing, audio, log, .. }: &mut Config) {
    (audio.callback_frames, audio.rate, audio.volume) = (128, Some(44_100), 0.1);
    audio.device = Some("Headphones".into());
    (log.file, log.filter, log.level) = (Some("logs/orbit.log".into()), "wgpu=debug".into(), LogLevel::Trace);
    (timing.catch_up, timing.tick_rate) = (Duration::from_millis(100), 120);
    (window.frame_cap, window.size) = (Some(144), [800, 600]);
    (window.fullscreen, window.high_dpi, window.resizable, window.vsync) = (true, false, false, false);
}

#[test]
fn every_key_is_read() {
    let (read, mut set) = (Home::with(EVERY_KEY).load(), Config::new());
    set_every_key(&mut set);
    assert_eq!((read.problem(), read.warnings()), (None, &[][..]));
    assert_eq!(
        (read.window, read.timing, read.audio, read.log),
        (set.window, set.timing, set.audio, set.log)
    );
}

#[test]
fn the_file_overrides_the_games_defaults_key_by_key() {
    let config =
        Home::with("kind = 'Config'\nwindow.vsync = false\nlog.level = 'DEBUG'\nloop.tick_rate = 30.0")
            .load();
    assert_eq!((config.window.vsync, config.window.size), (false, [640, 360]));
    assert_eq!((config.log.level, config.timing.tick_rate), (LogLevel::Debug, 30));
}

#[test]
fn a_missing_or_empty_file_is_no_problem_and_loading_writes_nothing() {
    for home in [Home::new(), Home::with(""), Home::with("# later")] {
        let (existed, config) = (home.path().exists(), home.load());
        assert_eq!((config.problem(), config.window.size), (None, [640, 360]));
        assert_eq!(home.path().parent().unwrap().exists(), existed);
    }
}

#[test]
fn a_broken_file_is_reported_at_its_place_gives_the_defaults_and_is_not_overwritten() {
    let cases = [
        ("[audio", "3:7: "),
        ("audio.volume = 'loud'", "3:16: expected a number, found text"),
        ("audio.volume = 80", "3:16: expected a number from 0 to 1, found 80"),
        ("audio.rate = 48", "3:14: expected a whole number from 4000 to 768000, found 48"),
        ("loop.tick_rate = 0", "3:18: expected a whole number from 1 to 10000, found 0"),
        ("window.size = '800x600'", "3:15: expected a width and a height"),
        ("window.size = [800, -1]", "3:21: expected a whole number from 1 to 16384"),
        ("log.level = 'warning'", "3:13: unknown option `warning`; did you mean `warn`?"),
        ("log.filter = 'wgpu=loud'", "3:14: `wgpu=loud` is not a log filter"),
        ("format = 2", "3:10: this file has format 2"),
        ("game = 3", "3:8: expected a table"),
    ];
    for (line, expected) in cases {
        let text = format!("kind = 'config'\nwindow.vsync = false\n{line}\n");
        let home = Home::with(&text);
        let mut config = home.load();
        assert!(home.problem(&config).starts_with(expected), "{line}: {}", home.problem(&config));
        assert_eq!((config.window.vsync, config.window.size), (true, [640, 360]), "{line}");
        assert!(capture(|| config.log_problems()).contains(expected), "{line}");

        config.window.fullscreen = true;
        let refusal = config.save().unwrap_err().to_string();
        assert!(refusal.contains("not saved") && refusal.contains(expected), "{refusal}");
        assert_eq!(home.text(), text);
    }
}

#[test]
fn a_file_that_is_no_config_or_cannot_be_read_is_a_problem_too() {
    let folder = Home::new();
    fs::create_dir_all(folder.path()).unwrap();
    let homes = [
        (Home::with("kind = 'input'"), "kind = \"config\""),
        (Home::with(b"# caf\xe9"), "UTF-8"),
        (folder, "folder"),
    ];
    for (home, expected) in homes {
        let mut config = home.load();
        assert!(home.problem(&config).contains(expected), "{expected}");
        assert!(config.save().is_err());
    }
}

#[test]
fn an_unknown_key_is_a_warning_that_says_what_was_meant() {
    let config =
        Home::with("kind = 'config'\nvolume = 0.5\n[window]\nfulscreen = true\nvsync = false\n[Audio]")
            .load();
    let warnings: Vec<_> =
        config.warnings().iter().map(|it| (it.location().unwrap().line(), it.message())).collect();
    let expected = [
        (2, "unknown key `volume` is ignored; it belongs under `[audio]`"),
        (4, "unknown key `fulscreen` is ignored; did you mean `fullscreen`?"),
        (6, "unknown key `Audio` is ignored; did you mean `audio`?"),
    ];
    assert_eq!(warnings, expected);
    assert_eq!((config.problem(), config.window.vsync), (None, false));
}

#[test]
fn a_games_name_never_leads_out_of_the_platforms_folder() {
    let [plain, odd] = ["Orbit", "../Orbit: II"].map(|name| Config::folder_for(name).unwrap());
    assert!(plain.ends_with("Orbit"));
    assert_eq!(odd, plain.with_file_name("_Orbit_ II"));
    assert!(Config::new().load_for("..").save().unwrap_err().to_string().contains("give the game a name"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_named_game_saves_in_the_platforms_folder() {
    let child = crate::logs::in_child(&[("XDG_CONFIG_HOME", "{folder}/settings")], |_| {
        Config::new().load_for("Orbit").save().unwrap();
    });
    assert!(child.folder.path().join("settings/Orbit/config.toml").is_file());
}
