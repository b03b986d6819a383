use std::fs;

use patchlight::assets::{AssetFile, AssetState};
use patchlight::{Asset, Tasks};

use super::Disk;
use super::loaders::{Enemy, Page};

/// A text that is loaded, and watched.
fn watched(disk: &Disk, path: &str) -> Asset<String> {
    let text = disk.assets.load(path);
    disk.until(|| text.changed());
    text
}

#[test]
fn every_way_of_saving_reloads_that_asset_and_no_other() {
    let disk = Disk::new(&Tasks::new(), &[("a.txt", "first"), ("b.txt", "other")]);
    let (text, other) = (watched(&disk, "a.txt"), watched(&disk, "b.txt"));
    disk.write("a.txt", "place");
    disk.until(|| *text.get() == "place");
    assert!(text.changed());

    for round in ["again", "twice"] {
        disk.write("a.txt.new", round);
        fs::rename(disk.path("a.txt.new"), disk.path("a.txt")).unwrap();
        disk.until(|| *text.get() == round);
    }

    fs::rename(disk.path("a.txt"), disk.path("a.txt~")).unwrap();
    disk.write("a.txt", "aside");
    disk.until(|| *text.get() == "aside");
    assert_eq!(other.version(), 1);
}

#[test]
fn a_broken_or_deleted_file_keeps_the_last_good_value_until_it_is_mended() {
    let disk = Disk::new(&Tasks::new(), &[("bat.toml", "speed = 1")]);
    let bat = disk.assets.load_with("bat.toml", AssetFile::toml::<Enemy>);
    disk.until(|| bat.changed());
    let says = |words: &str| bat.error().is_some_and(|error| error.to_string().starts_with(words));

    disk.write("bat.toml", "speed = fast");
    disk.until(|| says("bat.toml:1:9"));
    fs::remove_file(disk.path("bat.toml")).unwrap();
    disk.until(|| says("bat.toml: no such file"));
    assert_eq!((bat.state(), bat.try_get().unwrap().speed, bat.version()), (AssetState::Failed, 1.0, 1));

    disk.write("bat.toml", "speed = 2");
    disk.until(|| bat.state() == AssetState::Ready);
    assert_eq!((bat.error(), bat.try_get().unwrap().speed), (None, 2.0));
}

#[test]
fn a_missing_asset_recovers_when_its_file_appears_even_in_new_folders() {
    let disk = Disk::new(&Tasks::new(), &[]);
    let text: Asset<String> = disk.assets.load("new/newer/a.txt");
    disk.until(|| *text.get() == "(missing)");
    disk.write("new/newer/a.txt", "here");
    disk.until(|| *text.get() == "here");
    disk.write("new/newer/a.txt", "again");
    disk.until(|| *text.get() == "again");
}

#[test]
fn a_save_between_the_read_and_the_first_poll_is_not_lost() {
    let disk = Disk::new(&Tasks::new(), &[("a.txt", "first")]);
    let text: Asset<String> = disk.assets.load("a.txt");
    text.wait().unwrap();
    disk.write("a.txt", "second");
    disk.until(|| *text.get() == "second");
}

#[test]
fn saving_any_file_that_a_loader_read_or_required_reloads_its_asset() {
    let disk =
        Disk::new(&Tasks::new(), &[("one", "a\n+two"), ("two", "b\n+three"), ("three", "c"), ("key", "k")]);
    let page = disk.assets.load::<Page>("one");
    let keyed = disk.assets.load_with("one", |file| Ok(file.files().read("key")?.into_owned()));
    let reads = |text: &str| page.try_get().is_some_and(|page| page.0 == text);
    disk.until(|| reads("abc") && *keyed.get() == b"k");
    // The pages that were required have no handle.
    let mut freed = 0;
    disk.until(|| {
        freed += disk.assets.unload_unused();
        freed == 2
    });

    disk.write("three", "C");
    disk.write("key", "K");
    disk.until(|| reads("abC") && *keyed.get() == b"K");
}

#[test]
fn breaking_a_cycle_in_either_file_mends_both_assets() {
    for (mended, expected) in [("one", ["end", "bend"]), ("two", ["aend", "end"])] {
        let disk = Disk::new(&Tasks::inline(), &[("one", "a\n+two"), ("two", "b\n+one")]);
        disk.assets.set_watching(true);
        let pages = ["one", "two"].map(|path| disk.assets.load::<Page>(path));
        assert!(pages.iter().all(|page| page.state() == AssetState::Failed));
        disk.write(mended, "end");
        disk.until(|| pages.iter().all(|page| page.state() == AssetState::Ready));
        assert_eq!(pages.map(|page| page.try_get().unwrap().0.clone()), expected);
    }
}

#[test]
fn a_reload_that_has_ended_shows_only_at_the_next_poll() {
    let disk = Disk::new(&Tasks::inline(), &[("a.txt", "first")]);
    let text = watched(&disk, "a.txt");
    disk.write("a.txt", "second");
    text.reload();
    assert_eq!([text.wait().unwrap().as_str(), disk.assets.get::<String>("a.txt").as_str()], ["first"; 2]);
    disk.assets.poll();
    assert_eq!((text.get().as_str(), text.version(), text.changed()), ("second", 2, true));
}

#[test]
fn with_an_inline_pool_nothing_is_watched_until_that_is_asked_for() {
    let disk = Disk::new(&Tasks::inline(), &[("a.txt", "first")]);
    let witness = patchlight::Assets::new(disk.assets.files(), &Tasks::new());
    let (text, seen) = (watched(&disk, "a.txt"), witness.load::<String>("a.txt"));
    for save in ["second", "third!"] {
        disk.write("a.txt", save);
        disk.until(|| {
            witness.poll();
            *seen.get() == save
        });
    }
    assert_eq!(*text.get(), "first");
    disk.assets.set_watching(true);
    disk.until(|| *text.get() == "third!");
}

#[test]
fn the_store_loads_and_watches_other_files_apart_from_its_own() {
    let (own, other) = (["own", "other"].map(|text| Disk::new(&Tasks::inline(), &[("a.txt", text)]))).into();
    own.assets.set_watching(true);
    let files = patchlight::files::Files::folder(other.folder.path());
    let [mine, theirs] = [&own.assets, &own.assets.reading(&files)].map(|it| it.load::<String>("a.txt"));
    assert_eq!([mine.get().as_str(), theirs.get().as_str()], ["own", "other"]);
    other.write("a.txt", "saved again");
    own.until(|| *theirs.get() == "saved again");
    assert_eq!(*mine.get(), "own");

    let watch = own.assets.watch(&files);
    assert!(files.read("later.txt").is_err());
    own.assets.poll();
    assert!(!watch.changed());
    other.write("later.txt", "here");
    own.until(|| watch.changed());
    assert!(!watch.changed());
}
