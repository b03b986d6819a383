use std::fs;

use patchlight::assets::{AssetFile, AssetState, Folder, Progress};
use patchlight::files::Table;
use patchlight::{Asset, Tasks};

use super::loaders::Enemy;
use super::{Disk, embedded};

fn texts(folder: &Asset<Folder<String>>) -> String {
    folder.get().iter().map(|text| text.get().to_string()).collect()
}

#[test]
fn a_folder_is_sorted_as_people_count_on_disk_and_in_memory() {
    let files = [
        ("run/Step10.txt", "c"),
        ("run/step2.txt", "b"),
        ("run/step02/deep.txt", "a"),
        ("run/z.txt", "d"),
        ("run/.z.txt.swp", "hidden"),
        ("run/z.txt~", "backup"),
        ("runner/other.txt", "beside"),
    ];
    let disk = Disk::new(&Tasks::inline(), &files);
    for assets in [&disk.assets, &embedded(&files)] {
        assert_eq!(texts(&assets.load("run/")), "abcd");
        let error = assets.load::<Folder<String>>("rum").error().unwrap();
        assert_eq!(error.to_string(), "rum: no such folder; did you mean `run`?");
    }
}

#[test]
fn a_folder_takes_its_types_extensions_and_shares_its_members() {
    let assets = embedded(&[("e/bat.TOML", "speed = 2"), ("e/notes.txt", "no"), ("e/rat.toml", "speed = ")]);
    let tables = assets.get::<Folder<Table>>("e");
    assert_eq!(
        tables.iter().map(|it| it.state()).collect::<Vec<_>>(),
        [AssetState::Ready, AssetState::Failed]
    );
    assert_eq!(tables.named("rat"), Some(&assets.load("e/rat.toml")));

    let enemies =
        assets.load_with("e", |folder| Folder::load_with(folder, &["toml"], AssetFile::toml::<Enemy>));
    assert_eq!(enemies.get().named("bat.TOML").unwrap().try_get().unwrap().speed, 2.0);
    let progress = Progress::of([enemies]);
    assert_eq!((progress.ready, progress.failed), (2, 1));
}

#[test]
fn a_folder_is_ready_only_with_all_its_members_and_is_unloaded_with_them() {
    let disk = Disk::new(&Tasks::with_threads(3), &[]);
    (0..100).for_each(|index| disk.write(&format!("many/{index}.txt"), "x"));
    let folder = disk.assets.load("many");
    disk.until(|| folder.state() == AssetState::Ready);
    assert_eq!(texts(&folder), "x".repeat(100));

    drop(folder);
    let mut freed = 0;
    disk.until(|| {
        freed += disk.assets.unload_unused();
        freed == 101
    });
}

#[test]
fn a_folder_notices_files_and_folders_that_come_and_go() {
    let disk = Disk::new(&Tasks::new(), &[]);
    let folder = disk.assets.load("tips");
    disk.until(|| folder.state() == AssetState::Failed);
    for (path, text, all) in [
        ("tips/2", "b", "b"),
        ("tips/1", "a", "ab"),
        ("tips/more/3", "c", "abc"),
        ("tips/more/4", "d", "abcd"),
    ] {
        disk.write(path, text);
        disk.until(|| texts(&folder) == all);
    }
    fs::remove_file(disk.path("tips/2")).unwrap();
    disk.until(|| texts(&folder) == "acd");
    fs::remove_dir_all(disk.path("tips/more")).unwrap();
    disk.until(|| texts(&folder) == "a");
}

#[cfg(unix)]
#[test]
fn a_link_back_to_a_folder_is_not_followed_round() {
    let disk = Disk::new(&Tasks::inline(), &[("tips/inner/1", "a")]);
    std::os::unix::fs::symlink(disk.path("tips"), disk.path("tips/inner/up")).unwrap();
    assert_eq!(texts(&disk.assets.load("tips")), "a");
}
