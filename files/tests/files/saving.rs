//! Saves that are whole or not at all.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use patchlight_files::save;

fn names(folder: &Path) -> io::Result<Vec<String>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

#[test]
fn a_failed_save_leaves_the_old_file_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("song.wav");
    save(&path, |out| out.write_all(b"old")).unwrap();
    let failed = save(&path, |out| out.write_all(b"new").and(Err(io::Error::other("disk full"))));
    assert!(failed.unwrap_err().message().contains("disk full"));
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(names(folder.path()).unwrap(), ["song.wav"]);
}

#[test]
fn what_a_killed_save_left_is_deleted_by_the_next() {
    const FOLDER: &str = "PATCHLIGHT_TEST_KILLED_SAVE";
    if let Some(folder) = env::var_os(FOLDER) {
        // Like a kill, this runs no destructor.
        save(Path::new(&folder).join("slot1"), |_| std::process::exit(9)).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(".saving-notes.txt"), "the user's").unwrap();
    let mut child = Command::new(env::current_exe().unwrap());
    child.args([thread::current().name().unwrap(), "--exact"]).env(FOLDER, folder.path());
    assert_eq!(child.output().unwrap().status.code(), Some(9));
    assert_eq!(names(folder.path()).unwrap().len(), 2);

    save(folder.path().join("slot2"), |out| out.write_all(b"new")).unwrap();
    assert_eq!(names(folder.path()).unwrap(), [".saving-notes.txt", "slot2"]);
}

#[test]
fn saves_in_one_folder_at_once_leave_each_other_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    save(path("outer"), |out| {
        save(path("inner"), |out| out.write_all(b"inner")).unwrap();
        out.write_all(b"outer")
    })
    .unwrap();
    assert_eq!(fs::read(path("outer")).unwrap(), b"outer");
    thread::scope(|scope| {
        for name in ["a", "b", "c"] {
            scope.spawn(move || (0..30).for_each(|_| save(path(name), |out| out.write_all(b"x")).unwrap()));
        }
    });
    assert_eq!(names(folder.path()).unwrap(), ["a", "b", "c", "inner", "outer"]);
}

#[cfg(unix)]
#[test]
fn a_private_file_is_private_while_it_is_saved_too() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("login");
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    let mut modes = Vec::new();
    save(&path, |_| {
        for entry in fs::read_dir(folder.path())? {
            modes.push(entry?.metadata()?.permissions().mode() & 0o777);
        }
        Ok(())
    })
    .unwrap();
    assert_eq!(modes, [0o600, 0o600]);
}

#[cfg(windows)]
#[test]
fn a_save_waits_for_a_scanner_that_holds_the_file_but_not_for_ever() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_ONLY_READING: u32 = 1;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot1");
    fs::write(&path, "old").unwrap();
    let scanner = fs::File::options().read(true).share_mode(SHARE_ONLY_READING).open(&path).unwrap();
    assert!(save(&path, |out| out.write_all(b"new")).is_err());
    assert_eq!(names(folder.path()).unwrap(), ["slot1"]);

    let saved = save(&path, |out| {
        thread::spawn(move || {
            thread::sleep(std::time::Duration::from_millis(200));
            drop(scanner);
        });
        out.write_all(b"new")
    });
    saved.unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
}
