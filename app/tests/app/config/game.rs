use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Home;
use crate::logs::capture;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Options {
    lives: u8,
    name: Option<String>,
    server: Option<String>,
    mouse: Mouse,
    rules: Rules,
    scores: BTreeMap<String, Vec<u32>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Mouse {
    speed: f32,
    inverted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Rules {
    Calm,
    Timed { seconds: u32 },
    Survival { waves: u32 },
}

impl Default for Options {
    fn default() -> Self {
        let (mouse, rules) = (Mouse { speed: 1.5, inverted: false }, Rules::Timed { seconds: 90 });
        Self { lives: 3, name: None, server: Some("home".into()), mouse, rules, scores: BTreeMap::new() }
    }
}

#[test]
fn keys_that_the_table_lacks_have_the_games_defaults_at_any_depth() {
    let options: Options = Home::with("kind = 'config'\n[game]\nname = 'Ada'\nmouse.speed = 2").load().game();
    let mouse = Mouse { speed: 2.0, inverted: false };
    assert_eq!(options, Options { name: Some("Ada".into()), mouse, ..Options::default() });
}

#[test]
fn only_changes_are_written_and_comments_and_unknown_keys_stay() {
    let before = "kind = 'config'\n\n[game]\nlives = 5 # cheating\nretired = true\n";
    let home = Home::with(before);
    let mut config = home.load();
    let mut options: Options = config.game();
    (options.lives, options.mouse.speed) = (9, 0.1);
    config.set_game(&options).unwrap();
    assert_eq!((config.game::<Options>(), home.text().as_str()), (options, before));
    config.save().unwrap();
    assert_eq!(home.text(), before.replace('5', "9") + "mouse.speed = 0.1\n");
}

#[test]
fn each_value_comes_back_after_any_other_was_saved() {
    let scores = BTreeMap::from([("level 1.5".into(), vec![3, 1])]);
    let values = [
        Options::default(),
        Options { name: Some("\"Ada\"\n".into()), scores, ..Options::default() },
        Options { rules: Rules::Calm, ..Options::default() },
        Options { rules: Rules::Timed { seconds: 5 }, ..Options::default() },
        Options { rules: Rules::Survival { waves: 2 }, lives: 1, ..Options::default() },
    ];
    for (first, second) in values.iter().flat_map(|first| values.iter().map(move |second| (first, second))) {
        let home = Home::new();
        for options in [first, second] {
            let mut config = home.load();
            config.set_game(options).unwrap();
            config.save().unwrap();
            assert_eq!(&home.load().game::<Options>(), options, "{}", home.text());
        }
    }
}

#[test]
fn a_broken_table_is_reported_once_at_its_place_and_is_not_overwritten() {
    let cases = [
        ("lives = 300", "4:9: "),
        ("mouse.speed = 'fast'", "4:15: "),
        ("rules.Survival.waves = -1", "4:24: "),
    ];
    for (line, place) in cases {
        let text = format!("kind = 'config'\nwindow.vsync = false\n[game]\n{line}\n");
        let home = Home::with(&text);
        let mut config = home.load();
        let log = capture(|| (0..2).for_each(|_| assert_eq!(config.game::<Options>(), Options::default())));
        assert!(home.problem(&config).starts_with(place), "{}", home.problem(&config));
        assert_eq!((log.matches(place).count(), config.window.vsync), (1, false));

        // Also for a game that sets its table without reading it.
        for mut config in [config, home.load()] {
            config.set_game(&Options { lives: 1, ..Options::default() }).unwrap();
            assert_eq!(config.game::<Options>().lives, 1);
            assert!(config.save().unwrap_err().to_string().contains(place));
        }
        assert_eq!(home.text(), text);
    }
}

#[test]
fn what_toml_cannot_hold_is_refused() {
    let mut config = Home::new().load();
    let refusal = config.set_game(&Options { server: None, ..Options::default() }).unwrap_err();
    assert_eq!(refusal.to_string(), "`game.server` cannot be saved as absent, since it has a default");
    assert!(config.set_game(&7u8).unwrap_err().to_string().contains("do not fit a TOML table"));
}
