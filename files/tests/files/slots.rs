use std::collections::BTreeSet;
use std::fs;

use patchlight_files::{Result, SaveSlots};

fn names(slots: &SaveSlots) -> Result<BTreeSet<String>> {
    Ok(slots.list()?.into_iter().map(|slot| slot.name).collect())
}

#[test]
fn any_name_is_a_slot_of_its_own_inside_the_folder() -> Result<()> {
    let root = tempfile::tempdir().unwrap();
    let (folder, longest) = (root.path().join("game/saves"), "é".repeat(40));
    let all = ["a", "A", "+A", "%41", "../a", "/", "con", "a.", " ", "é", "e\u{301}", "龍\n", &longest];
    let slots = SaveSlots::in_folder(&folder);
    assert_eq!(slots.list()?, []);
    all.iter().try_for_each(|name| slots.write(name, name))?;
    fs::write(folder.join("notes.txt"), "").unwrap();

    let slots = SaveSlots::in_folder(&folder);
    assert_eq!(names(&slots)?, all.map(String::from).into());
    assert!(all.iter().all(|name| slots.read(name).unwrap().as_str() == *name));
    let files = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name().to_ascii_lowercase());
    assert_eq!(BTreeSet::from_iter(files).len(), all.len() + 1, "they differ where case does not count");
    for name in ["", &"a".repeat(81)] {
        assert!(slots.write(name, "").unwrap_err().message().contains("80 bytes at most"));
    }
    Ok(())
}

#[test]
fn the_newest_slot_is_listed_first_and_a_missing_one_suggests_its_neighbour() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let slots = SaveSlots::in_folder(folder.path());
    slots.write("autumn", "")?;
    let old = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    fs::File::options().write(true).open(old).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    slots.write("winter", "")?;
    assert_eq!(Vec::from_iter(slots.list()?.into_iter().map(|slot| slot.name)), ["winter", "autumn"]);
    assert_eq!(
        slots.read("autum").unwrap_err().message(),
        "there is no save named `autum`; did you mean `autumn`?"
    );
    assert_eq!(
        [slots.remove("autumn")?, slots.remove("autumn")?, slots.contains("autumn")],
        [true, false, false]
    );
    Ok(())
}

#[test]
fn slots_that_are_read_only_change_only_in_memory() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let real = SaveSlots::in_folder(folder.path());
    ["a", "b"].iter().try_for_each(|name| real.write(name, "real"))?;
    let replay = real.clone().read_only();
    assert_eq!(replay.read("a")?.as_str(), "real");
    ["a", "c"].iter().try_for_each(|name| replay.write(name, "replayed"))?;
    assert!(replay.remove("b")?);
    assert_eq!(
        [names(&replay)?, names(&real)?],
        [["a", "c"], ["a", "b"]].map(|it| it.map(String::from).into())
    );
    assert_eq!([replay.read("a")?.as_str(), real.read("a")?.as_str()], ["replayed", "real"]);
    Ok(())
}
