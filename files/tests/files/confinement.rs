//! Files that are rooted at a folder stay inside it.

use std::{fs, io};

use patchlight_files::Files;
use tempfile::TempDir;

/// A game's folder `assets`, with a secret beside it and in a folder whose name starts the same.
fn game() -> io::Result<(TempDir, Files)> {
    let home = tempfile::tempdir()?;
    for folder in ["assets/art", "assets2"] {
        fs::create_dir_all(home.path().join(folder))?;
    }
    for file in ["assets/art/bat.txt", "assets2/secret.txt", "secret.txt"] {
        fs::write(home.path().join(file), file)?;
    }
    let files = Files::folder(home.path().join("assets"));
    Ok((home, files))
}

#[test]
fn a_path_out_of_the_folder_is_refused_alike_whether_or_not_the_file_is_there() -> io::Result<()> {
    let (home, files) = game()?;
    let absolute = home.path().join("secret.txt").display().to_string();
    for path in
        ["../secret.txt", "../secrets.txt", "art/../../secret.txt", "../assets2/secret.txt", &absolute]
    {
        let errors = [files.read(path).err(), files.open(path).err(), files.on_disk(path).err()];
        for error in errors.map(|error| error.expect(path).to_string()) {
            assert!(error.starts_with(&format!("{path}: this path leads out of the folder")), "{error}");
        }
    }
    assert!(files.under("..").is_err());
    assert_eq!(files.list(), [""; 0].map(std::path::PathBuf::from));
    assert_eq!(&*Files::new().read(home.path().join("assets/../secret.txt")).unwrap(), b"secret.txt");
    Ok(())
}

#[test]
fn any_spelling_of_a_path_inside_the_folder_is_read() -> io::Result<()> {
    let (_home, files) = game()?;
    let identity = files.identify("art/bat.txt").display().to_string();
    for path in ["art/bat.txt", "./art/../art/bat.txt", "../assets/art/bat.txt", &identity] {
        assert_eq!(&*files.read(path).unwrap(), b"assets/art/bat.txt");
    }
    assert!(files.read("art/new/none.txt").unwrap_err().message().starts_with("no such file"));
    assert!(Files::folder("").read("Cargo.toml").is_ok() && Files::folder("").read("../Cargo.toml").is_err());
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_inside_the_folder_which_may_itself_be_one() -> io::Result<()> {
    use std::os::unix::fs::symlink;
    let (home, _) = game()?;
    for (link, target) in
        [("game", "assets"), ("assets/in", "art"), ("assets/out", ".."), ("assets/key", "../secret.txt")]
    {
        symlink(target, home.path().join(link))?;
    }
    let files = Files::folder(home.path().join("game"));
    assert_eq!(&*files.read("in/bat.txt").unwrap(), b"assets/art/bat.txt");
    assert!(files.read(files.identify("in/bat.txt")).is_ok());
    for path in ["key", "out/secret.txt", "out/none.txt", "out/assets2/../secret.txt"] {
        assert!(
            files.read(path).unwrap_err().message().starts_with("a link on this path leads out"),
            "{path}"
        );
    }
    assert!(files.under("").unwrap_err().to_string().starts_with("out: a link"));
    Ok(())
}
