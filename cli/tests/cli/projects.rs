use std::fs;
use std::process::Command;

use crate::folder::Folder;

#[test]
fn a_new_project_names_the_library_and_never_overwrites() {
    let folder = Folder::with(&[]);
    for (template, file) in
        [("game", "assets/waves.wgsl"), ("synth", "assets/voice.toml"), ("online", "build.rs")]
    {
        folder.run(&format!("new my-{template} --template {template}"), 0);
        let project = folder.path(&format!("my-{template}"));
        let read = Command::new(env!("CARGO"))
            .args(["metadata", "--no-deps", "--format-version=1"])
            .current_dir(&project)
            .output()
            .unwrap();
        let read: serde_json::Value = serde_json::from_slice(&read.stdout).unwrap();
        let library = read["packages"][0]["dependencies"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == "patchlight");
        assert!(
            std::path::Path::new(library.unwrap()["path"].as_str().unwrap()).join("src/lib.rs").is_file()
        );
        assert!(project.join(file).is_file() && project.join("src/main.rs").is_file());
    }
    assert!(folder.run("new my-game", 1).errors.contains("is there already"));
    assert!(folder.run("new 3d", 2).errors.contains("start with a letter"));
    assert!(
        folder.run("new other --path nowhere", 1).errors.contains("no checkout")
            && !folder.path("other").exists()
    );
    folder.run("new other --git https://example.com/patchlight", 0);
    assert!(
        fs::read_to_string(folder.path("other/Cargo.toml"))
            .unwrap()
            .contains(r#"{ git = "https://example.com/patchlight" }"#)
    );
}

#[test]
fn a_new_project_names_the_checkout_by_a_path_that_every_tool_can_read() {
    let folder = Folder::with(&[]);
    folder.run("new game", 0);
    let manifest = fs::read_to_string(folder.path("game/Cargo.toml")).unwrap();
    // Windows spells a resolved path as `\\?\C:\`.
    assert!(manifest.contains("path = ") && !manifest.contains('?'), "{manifest}");
}

#[cfg(not(target_os = "macos"))]
#[test]
fn a_pack_holds_the_program_without_the_inspector_and_the_assets_and_notices() {
    let manifest = "[package]\nname = 'tiny'\nversion = '1.2.3'\nedition = '2024'\nlicense = 'MIT'\n\
        [features]\ndefault = ['inspector', 'music']\ninspector = []\nmusic = []\n[[bin]]\nname = 'tiny'\npath = 'main.rs'\n[workspace]";
    let main = r#"fn main() { print!("{} {}", cfg!(feature = "inspector"), cfg!(feature = "music")); }"#;
    let folder = Folder::with(&[("Cargo.toml", manifest), ("main.rs", main), ("LICENSE", "Be kind.")]);
    fs::create_dir_all(folder.path("assets/deep")).unwrap();
    folder.write("assets/deep/old.txt", "");
    folder.run("pack assets/deep", 0);
    fs::rename(folder.path("assets/deep/old.txt"), folder.path("assets/deep/new.txt")).unwrap();
    let archive = folder.run("pack", 0).out.lines().last().unwrap().to_owned();

    let archive = fs::File::open(archive).unwrap();
    if cfg!(windows) {
        zip::ZipArchive::new(archive).unwrap().extract(folder.path("far")).unwrap();
    } else {
        tar::Archive::new(flate2::read::GzDecoder::new(archive)).unpack(folder.path("far")).unwrap();
    }
    let game = fs::read_dir(folder.path("far")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(
        Command::new(game.join("tiny").with_extension(std::env::consts::EXE_EXTENSION))
            .output()
            .unwrap()
            .stdout,
        b"false true"
    );
    assert_eq!(
        ["old", "new"].map(|name| game.join(format!("assets/deep/{name}.txt")).exists()),
        [false, true]
    );
    let notices = fs::read_to_string(game.join("LICENSES.txt")).unwrap();
    assert!(notices.contains("tiny 1.2.3: MIT") && notices.contains("Be kind."), "{notices}");

    let packed = folder.run("pack", 0).out.lines().next().unwrap().to_owned();
    for own in ["my save", "assets/my level", "assets/deep/new.txt"] {
        let path = format!("{packed}/{own}");
        fs::write(&path, "mine").unwrap();
        assert!(
            folder.run("pack", 1).errors.replace('\\', "/").contains(&format!("{own} is no part of a pack"))
        );
        assert_eq!(fs::read(&path).unwrap(), b"mine");
        fs::remove_file(path).unwrap();
    }

    #[cfg(unix)]
    {
        let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
        link("deep", "assets/alias");
        link("assets", "door");
        assert!(folder.run("pack -o door/out", 2).errors.contains("among the assets"));
        folder.run("pack", 0);
        assert!(fs::exists(format!("{packed}/assets/alias/new.txt")).unwrap());
        for (target, refusal) in
            [("../LICENSE", "leads out of the folder"), ("..", "leads out"), (".", "that it is in")]
        {
            link(target, "assets/stray");
            assert!(folder.run("pack", 1).errors.contains(refusal), "{target}");
            assert!(fs::exists(format!("{packed}/tiny")).unwrap(), "the last pack stays");
            fs::remove_file(folder.path("assets/stray")).unwrap();
        }
    }

    folder.write("main.rs", "broken");
    assert!(folder.run("pack", 1).errors.contains("`cargo rustc` failed"));
}
