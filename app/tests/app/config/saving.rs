use std::fs;

use patchlight::Config;

use super::Home;
use super::reading::{EVERY_KEY, set_every_key};

#[test]
fn every_key_is_written() {
    let home = Home::new();
    let mut config = home.load();
    set_every_key(&mut config);
    config.save().unwrap();
    assert_eq!(home.text(), EVERY_KEY);
}

#[test]
fn only_what_differs_from_the_defaults_is_written() {
    let home = Home::new();
    let mut config = home.load();
    (config.window.fullscreen, config.window.vsync) = (true, false);
    config.save().unwrap();
    config.window.vsync = true;
    config.save().unwrap();
    assert_eq!(home.text(), "kind = \"config\"\nformat = 1\n\n[window]\nfullscreen = true\n");
    assert_eq!(Config::new().load(home.path()).window.size, [1280, 720]);
}

#[test]
fn saving_keeps_comments_order_spelling_and_unknown_keys() {
    let before = "\u{feff}# Mine!\nkind = 'config'\naudio = { volume = 0.50, rate = 44_100 }\n\n[mods]\nhats = 3\n\n\
        [window] # the screen\n# tearing\nvsync   =   false # for now\nsize = [ 800, 600 ]\ncolour = 'red'\n\n# The end\n";
    for line_end in ["\n", "\r\n"] {
        let home = Home::with(before.replace('\n', line_end));
        let mut config = home.load();
        (config.window.vsync, config.window.frame_cap, config.audio.volume) = (true, Some(30), 0.25);
        config.save().unwrap();
        let after =
            before.replace("false", "true").replace("0.50", "0.25").replace("'red'", "'red'\nframe_cap = 30");
        assert_eq!(home.text(), after.replace('\n', line_end));
    }
}

#[test]
fn a_file_of_comments_keeps_them_on_top() {
    let home = Home::with("# Mine!");
    home.load().save().unwrap();
    assert_eq!(home.text(), "# Mine!\nkind = \"config\"\nformat = 1\n");
}

#[test]
fn none_can_override_a_default_of_some() {
    let (home, mut defaults) = (Home::new(), Config::new());
    set_every_key(&mut defaults);
    let mut config = defaults.clone().load(home.path());
    (config.window.frame_cap, config.audio.rate, config.audio.device, config.log.file) = Default::default();
    config.save().unwrap();
    let Config { window, audio, log, .. } = defaults.load(home.path());
    assert_eq!((window.frame_cap, audio.rate, audio.device, log.file), (None, None, None, None));
}

#[test]
fn a_file_that_was_edited_after_loading_is_not_overwritten_until_it_is_reloaded() {
    for home in [Home::with("kind = 'config'"), Home::new()] {
        let mut config = home.load();
        fs::create_dir_all(config.folder().unwrap()).unwrap();
        for edit in ["kind = 'conf", "kind = 'config'\naudio.volume = 0.5\n"] {
            fs::write(home.path(), edit).unwrap();
            config.window.fullscreen = true;
            assert!(config.save().unwrap_err().to_string().contains("edited after it was read"));
            assert_eq!(home.text(), edit);
        }
        config.reload();
        assert_eq!((config.audio.volume, config.window.fullscreen), (0.5, false));
        config.window.fullscreen = true;
        config.save().unwrap();
        assert_eq!((home.load().audio.volume, home.load().window.fullscreen), (0.5, true));
    }
}

#[test]
fn a_setting_that_could_not_be_read_back_is_not_saved() {
    let home = Home::new();
    for (volume, expected) in [(2.0, "`volume = 2.0`: expected a number from 0 to 1"), (f32::NAN, "finite")] {
        let mut config = home.load();
        config.audio.volume = volume;
        let refusal = config.save().unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
    assert!(!home.path().exists());
}

#[test]
fn a_read_only_file_is_left_alone() {
    let home = Home::with("kind = 'config'\n");
    let mut permissions = home.path().metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(home.path(), permissions).unwrap();
    let mut config = home.load();
    config.window.fullscreen = true;
    assert!(config.save().unwrap_err().to_string().contains("read-only"));
    assert_eq!(home.text(), "kind = 'config'\n");
}

#[cfg(unix)]
#[test]
fn a_reader_of_the_old_file_sees_all_of_it_through_a_save() {
    let home = Home::with(EVERY_KEY);
    let (mut config, old) = (home.load(), fs::File::open(home.path()).unwrap());
    config.reset();
    config.save().unwrap();
    assert_eq!(std::io::read_to_string(old).unwrap(), EVERY_KEY);
    assert_eq!((home.load().window.size, home.text().matches('=').count()), ([640, 360], 2));
    assert_eq!(fs::read_dir(config.folder().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_config_in_memory_saves_nowhere_and_resets_to_the_games_defaults() {
    let mut config = Config::new();
    config.timing.tick_rate = 30;
    let mut config = config.in_memory();
    config.timing.tick_rate = 90;
    config.save().unwrap();
    assert_eq!((config.path(), config.timing.tick_rate), (None, 90));
    config.reset();
    assert_eq!(config.timing.tick_rate, 30);
}
