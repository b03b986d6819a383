//! Generated messages, against flatc and against buffers that are made to hurt.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use flatbuffers::{FlatBufferBuilder, WIPOffset};
use patchlight_net::Message;

use crate::game::*;

const JSON: &str = r#"{"type":7,"big":5,"ratio":-1.5,"maybe":0,"suit":"Clubs","padded":[{"flag":true,"wide":2.5,"suit":"Spades","inner":{"x":1.0,"y":2.0}}],"words":["één",""],"flags":[true,false],"tree":{"children":[{}],"left":{}},"branch_type":"Say","branch":{"text":"hi"}}"#;

pub fn everything() -> Everything {
    Everything {
        type_: 7,
        big: 5,
        ratio: -1.5,
        maybe: Some(0),
        suit: Suit::Clubs,
        padded: vec![Padded { flag: true, wide: 2.5, suit: Suit::Spades, inner: Point { x: 1.0, y: 2.0 } }],
        words: vec!["één".into(), String::new()],
        flags: vec![true, false],
        tree: Some(Tree { children: vec![Tree::default()], left: Some(Box::default()), other: None }),
        branch: Some(Say { text: "hi".into() }.into()),
    }
}

#[test]
fn the_committed_code_is_what_the_schemas_give() {
    for (schema, code) in
        [("wire.fbs", "src/wire/generated.rs"), ("tests/net/game.fbs", "tests/net/game/generated.rs")]
    {
        let [schema, code] = [schema, code].map(|path| Path::new(env!("CARGO_MANIFEST_DIR")).join(path));
        let rust = patchlight_schema::translate(schema).unwrap();
        // These two are public, and will grow.
        let rust = ["Reason", "Refusal"].iter().fold(rust, |rust, own| {
            rust.replace(&format!("pub enum {own} "), &format!("#[non_exhaustive]\npub enum {own} "))
                .replace(&format!("enumeration!({own},"), &format!("enumeration!({own} else Other,"))
        });
        if env::var_os("PATCHLIGHT_UPDATE").is_some() {
            fs::write(&code, &rust).unwrap();
        }
        assert!(
            fs::read_to_string(&code).unwrap() == rust,
            "{code:?} is stale; run this with PATCHLIGHT_UPDATE=1"
        );
    }
}

#[test]
fn flatc_reads_what_we_write_and_we_read_what_it_writes() {
    let folder = tempfile::tempdir().unwrap();
    let flatc = |flags: &str, file: &str, content: &[u8]| {
        fs::write(folder.path().join(file), content).unwrap();
        let mut command = Command::new("flatc");
        command.args(["--root-type", "meadow.Everything", "--strict-json", "--natural-utf8"]);
        command
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/net/game.fbs"))
            .args(flags.split(' '))
            .arg(file);
        let output = command.current_dir(&folder).output().expect("flatc is installed");
        assert!(output.status.success(), "{output:?}");
    };
    flatc("--json --raw-binary --", "ours.bin", &everything().encode());
    assert_eq!(
        String::from_iter(fs::read_to_string(folder.path().join("ours.json")).unwrap().split_whitespace()),
        JSON
    );

    let defaults = Everything {
        type_: -5,
        big: u64::MAX,
        ratio: 0.25,
        maybe: None,
        suit: Suit::Spades,
        ..Everything::default()
    };
    assert_eq!(Everything::default(), defaults);
    for (json, value) in [(JSON, everything()), ("{}", defaults)] {
        flatc("--binary", "theirs.json", json.as_bytes());
        assert_eq!(Everything::decode(&fs::read(folder.path().join("theirs.bin")).unwrap()), Ok(value));
    }
}

/// Each level has so many children, which are all the one below.
fn tree(levels: usize, children: usize) -> Vec<u8> {
    let mut builder = FlatBufferBuilder::new();
    let mut below: Vec<WIPOffset<_>> = Vec::new();
    for _ in 0..levels {
        let (vector, start) = (builder.create_vector(&below), builder.start_table());
        builder.push_slot_always(4, vector);
        below = vec![builder.end_table(start); children];
    }
    builder.finish_minimal(below[0]);
    builder.finished_data().to_vec()
}

#[test]
fn a_buffer_that_is_too_deep_or_unfolds_hugely_or_lacks_a_field_is_refused() {
    let problem = |bytes: &[u8]| Tree::decode(bytes).err().map(|problem| problem.to_string());
    assert_eq!(problem(&tree(64, 1)), None);
    assert_eq!(problem(&tree(100_000, 1)).unwrap(), "tables are nested more than 64 deep");
    assert_eq!(problem(&tree(60, 2)).unwrap(), "it stands for more than 8 times its size");
    assert_eq!(Walk::decode(&Say::default().encode()).unwrap_err().to_string(), "`Walk.step` is missing");
    assert_eq!(ToServer::decode(&Say::default().encode()).unwrap_err().to_string(), "a `ToServer` is empty");
}

#[test]
fn a_reason_from_a_later_server_is_taken_as_another() {
    use crate::raw::{Close, Reason};
    let [mut one, other] =
        [Reason::Kicked, Reason::Full].map(|reason| Close { reason, detail: "banned".into() }.encode());
    let place = one.iter().zip(other).position(|(&one, other)| one != other).unwrap();
    one[place] = 200;
    assert_eq!(Close::decode(&one), Ok(Close { reason: Reason::Other, detail: "banned".into() }));
}
