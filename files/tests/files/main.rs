//! Reading, locating and saving.

use std::fs;
use std::path::Path;

use patchlight_files::{Files, Result, Table, nearest};

mod budget;
mod confinement;
mod drafts;
mod formats;
mod saving;
mod slots;

fn parse(content: impl Into<Vec<u8>>) -> Result<Table> {
    Files::embedded([("dir/a.toml", content.into())]).read_toml("dir/a.toml")
}

#[test]
fn every_common_encoding_reads_the_same() {
    let text = "kind = 'audio'\r\nname = 'café 🎹'\r\n";
    let marked = format!("\u{feff}{text}");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let forms = [
        text.into(),
        text.replace("\r\n", "\r").into(),
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ];
    for form in forms {
        let table = parse(form).unwrap();
        let name = table.require("name").unwrap();
        assert_eq!(name.text().unwrap(), "café 🎹");
        assert_eq!(name.location().to_string(), "dir/a.toml:2:8");
    }
}

#[test]
fn a_legacy_encoding_is_named_at_its_first_bad_byte() {
    let error = parse(b"a = 1\nb = 'caf\xe9'".to_vec()).unwrap_err().to_string();
    assert!(error.starts_with("dir/a.toml:2:9: the bytes here are not UTF-8"), "{error}");
}

#[test]
fn columns_count_characters() {
    let error = parse("a = 1\n'é' = ?").unwrap_err();
    let location = error.location().unwrap();
    assert_eq!((location.line(), location.column()), (2, 7));
}

#[test]
fn deep_nesting_is_refused_without_overflowing_the_stack() {
    assert!(parse(format!("a = {}", "[".repeat(100_000))).is_err());
    assert!(parse(format!("{}a = 1", "a.".repeat(100_000))).is_err());
}

#[test]
fn numbers_are_finite_and_whole_ones_are_in_range() {
    let table = parse("a = 8.0\nb = 8.5\nc = nan\nd = 1e99\ne = 0x10").unwrap();
    let whole = |key| table.require(key).unwrap().whole(1..=10).ok();
    assert_eq!(["a", "b", "c", "d", "e"].map(whole), [Some(8), None, None, None, None]);
    assert_eq!(table.require("e").unwrap().number(), Ok(16.0));
}

#[test]
fn a_newer_format_is_refused_by_its_number() {
    assert_eq!(parse("kind = 'Audio'").unwrap().expect_kind("audio", 1), Ok(1));
    let error = parse("kind = 'audio'\nformat = 7").unwrap().expect_kind("audio", 1).unwrap_err();
    assert!(error.to_string().starts_with("dir/a.toml:2:10: this file has format 7"), "{error}");
}

#[test]
fn paths_start_at_the_file_that_holds_them() {
    let table = parse(r"path = 'sounds\hit.wav'").unwrap();
    assert_eq!(table.require("path").unwrap().path().unwrap(), Path::new("dir/sounds/hit.wav"));
}

#[test]
fn only_a_close_name_is_suggested() {
    assert_eq!(nearest("Crtl", ["Alt", "Ctrl"]), Some("Ctrl"));
    assert_eq!(nearest("frequency", ["phase", "freq"]), Some("freq"));
    assert_eq!(nearest("zebra", ["Alt", "Ctrl"]), None);
}

#[test]
fn a_missing_file_suggests_its_neighbour_and_is_still_listed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Hero.png"), "x").unwrap();
    let files = Files::folder(folder.path());
    let error = files.read("heros.png").unwrap_err();
    assert_eq!(error.to_string(), "heros.png: no such file; did you mean `Hero.png`?");
    assert_eq!(files.list(), [files.identify("heros.png")]);
}

#[test]
fn an_oversized_file_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    fs::File::create(folder.path().join("big")).unwrap().set_len(Files::TEXT_SIZE_LIMIT + 1).unwrap();
    assert!(Files::folder(folder.path()).read_text("big").unwrap_err().message().contains("64 MiB"));
}

#[test]
fn a_lookalike_character_that_breaks_the_syntax_is_named_at_its_place() {
    for (text, place, name) in [
        ("a =\u{a0}1", "1:4", "no-break space (U+00A0)"),
        ("a\u{a0}= 1", "1:2", "no-break space"),
        ("b = 1\n\u{a0}\u{a0}a = 1", "2:1", "no-break space"),
        ("a = “two words”", "1:5", "curly quote (U+201C)"),
        ("a = 'saw’\n", "1:9", "curly quote (U+2019)"),
    ] {
        let error = parse(text).unwrap_err().to_string();
        assert!(error.contains(&format!("a.toml:{place}: ")) && error.contains(name), "{text}: {error}");
    }
    assert!(parse("a = '“\u{a0}”' # it’s fine").is_ok());
    assert!(!parse("a = ['it’s', oops]").unwrap_err().message().contains("curly"));
}

#[test]
fn a_missing_kind_says_what_to_write() -> Result<()> {
    let error = parse("a = 1")?.expect_kind("input", 1).unwrap_err();
    assert!(error.message().ends_with("start the file with `kind = \"input\"`"), "{error}");
    Ok(())
}

#[test]
fn a_fork_has_its_own_list_and_knows_which_of_it_has_changed_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    ["same", "grows", "goes"].into_iter().for_each(|name| write(name, "text"));
    let files = Files::folder(folder.path());
    let fork = files.fork();
    ["same", "grows", "goes", "comes", "never"].into_iter().for_each(|name| drop(fork.read(name)));
    assert_eq!((files.list().len(), fork.list().len(), fork.stale().len()), (0, 5, 0));

    write("grows", "more text");
    write("comes", "text");
    fs::remove_file(folder.path().join("goes")).unwrap();
    let mut stale: Vec<_> = fork.stale().iter().map(|path| path.file_name().unwrap().to_owned()).collect();
    stale.sort();
    assert_eq!(stale, ["comes", "goes", "grows"]);
}

#[test]
fn nesting_past_the_limit_is_refused_where_it_goes_past() {
    let lists = |depth| parse(format!("a = {}{}", "[".repeat(depth), "]".repeat(depth)));
    assert!(lists(80).is_ok());
    for deep in [lists(81), lists(100_000), parse("a.".repeat(100_000) + "a = 1")] {
        let error = deep.unwrap_err().to_string();
        assert!(error.starts_with("dir/a.toml:1:") && error.ends_with("nest 80 deep at most"), "{error}");
    }
}
