use std::sync::Barrier;

use patchlight::assets::{AssetFile, AssetState, Load};
use patchlight::files::Files;
use patchlight::{Asset, Assets, Error, Result, Tasks};
use serde::Deserialize;

use super::embedded;
use crate::tasks::eventually;

/// A text in which a line `+PATH` stands for another page.
#[derive(Debug)]
pub struct Page(pub String);

impl Load for Page {
    fn load(file: &AssetFile) -> Result<Self> {
        let expand = |line: &str| match line.strip_prefix('+') {
            Some(path) => Ok(file.require(&file.load::<Page>(path))?.0.clone()),
            None => Ok(line.to_owned()),
        };
        Ok(Self(file.text()?.as_str().lines().map(expand).collect::<Result<_>>()?))
    }
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Enemy {
    pub speed: f32,
}

#[test]
fn a_loader_builds_on_other_assets_at_paths_relative_to_its_file() {
    let assets =
        embedded(&[("book/one", "a\n+parts/two\nd"), ("book/parts/two", "b\n+..\\end"), ("book/end", "c")]);
    assert_eq!(assets.load::<Page>("book/one").wait().unwrap().0, "abcd");
}

#[test]
fn an_asset_fails_with_the_error_of_one_that_it_requires() {
    let assets = embedded(&[("one", "+two")]);
    assert_eq!(assets.load::<Page>("one").wait().unwrap_err().to_string(), "two: no such file");
}

#[test]
fn assets_that_require_each_other_fail_by_name() {
    let assets = embedded(&[("one", "+two"), ("two", "+one"), ("own", "+own")]);
    for path in ["one", "own"] {
        let error = assets.load::<Page>(path).wait().unwrap_err().to_string();
        assert!(error.starts_with(&format!("{path}: this asset needs itself")), "{error}");
    }
}

#[test]
fn two_threads_whose_loads_require_each_other_do_not_deadlock() {
    let assets = Assets::new(Files::embedded([("one", "+two"), ("two", "+one")]), &Tasks::with_threads(2));
    let both_running = Barrier::new(2);
    assets.set_loader(move |file| {
        both_running.wait();
        Page::load(file)
    });
    let pages = ["one", "two"].map(|path| assets.load::<Page>(path));
    eventually(|| {
        assets.poll();
        assets.progress().is_done()
    });
    assert!(pages.iter().all(|page| page.error().unwrap().message().contains("needs itself")));
}

#[test]
fn assets_may_hold_handles_to_each_other() {
    struct Room(Asset<Room>);
    impl Load for Room {
        fn load(file: &AssetFile) -> Result<Self> {
            Ok(Self(file.load(file.text()?.as_str())))
        }
    }
    for tasks in [Tasks::inline(), Tasks::with_threads(2)] {
        let assets = Assets::new(Files::embedded([("hall", "cellar"), ("cellar", "hall")]), &tasks);
        let hall = assets.load::<Room>("hall");
        assert_eq!(hall.wait().unwrap().0.wait().unwrap().0, hall);
    }
}

#[test]
fn a_loaders_own_error_or_panic_names_the_file_and_fails_only_that_asset() {
    let assets = embedded(&[("n.txt", "seven")]);
    let number = assets.load_with("n.txt", |file| file.text()?.as_str().parse::<u8>().map_err(Error::game));
    assert_eq!(number.error().unwrap().to_string(), "n.txt: invalid digit found in string");
    let wild = assets.load_with("n.txt", |_| -> Result<u8> { panic!("oh no") });
    assert_eq!(wild.error().unwrap().to_string(), "n.txt: its loader panicked: oh no");
    assert_eq!(assets.load::<String>("n.txt").state(), AssetState::Ready);
}

#[test]
fn each_loader_of_a_path_has_its_own_asset() {
    let assets = embedded(&[("a.txt", "Quiet")]);
    let loud = || assets.load_with("a.txt", |file| Ok(file.text()?.as_str().to_uppercase()));
    assert_eq!(loud(), loud());
    assert_eq!([loud().get().as_str(), assets.get::<String>("a.txt").as_str()], ["QUIET", "Quiet"]);
}

#[test]
fn toml_becomes_a_serde_type_or_an_error_at_its_line() {
    let files = [("bat", "\u{feff}speed = 3\r\n"), ("rat", "# slow\nspeed = 'low'"), ("cat", "speed = “3”")];
    let assets = embedded(&files);
    let load =
        |path| assets.load_with(path, AssetFile::toml::<Enemy>).wait().map_err(|error| error.to_string());
    assert_eq!(*load("bat").unwrap(), Enemy { speed: 3.0 });
    assert!(load("rat").unwrap_err().starts_with("rat:2:9: invalid type"));
    assert!(load("cat").unwrap_err().contains("curly quote"));
}
