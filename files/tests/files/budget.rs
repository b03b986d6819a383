//! What a TOML text may expand to.

use patchlight_files::{Draft, Result, Table, Text};

const MIB: u64 = 1 << 20;

/// Texts of about this size, each dense in one kind of thing.
fn dense(size: usize) -> Vec<String> {
    let list = |item: &str| format!("a = [{}]", item.repeat(size / item.len()));
    let lines = |line: fn(usize) -> String| (0..size / line(99_999).len()).map(line).collect();
    vec![
        list("1,"),
        list("'',"),
        list("[],"),
        list("[1],"),
        list("{a=1},"),
        list("{a.a.a.a.a.a=1},"),
        lines(|number| format!("k{number}=1\n")),
        lines(|number| format!("[k{number}.a.a.a]\n")),
        lines(|_| "[[a]]\nb=1\n".into()),
    ]
}

fn peak(read: impl FnOnce() -> Result<()>) -> (u64, Result<()>) {
    let mut outcome = Ok(());
    (allocation_counter::measure(|| outcome = read()).bytes_max, outcome)
}

#[test]
fn a_dense_file_of_six_mebibytes_stays_in_its_budget_or_is_refused_before_anything_is_allocated() {
    let mut refusals = 0;
    for text in dense(6 << 20).iter().map(|text| Text::new("dense.toml", text)) {
        let (bytes, outcome) = peak(|| Table::parse(&text).map(drop));
        match outcome {
            Ok(()) => assert!(bytes < 256 * MIB, "{bytes} for {}", &text.as_str()[..20]),
            Err(error) => {
                assert!(bytes < MIB && error.location().is_some(), "{bytes}");
                assert!(error.message().contains("over 256 MiB of memory"), "{error}");
                refusals += 1;
            }
        }
    }
    assert!((1..9).contains(&refusals), "{refusals}");
}

#[test]
fn reading_into_a_type_and_editing_have_the_budget_too() {
    let text = Text::new("dense.toml", &dense(6 << 20)[4]);
    for (bytes, outcome) in [peak(|| text.deserialize::<()>()), peak(|| Draft::new(&text).map(drop))] {
        assert!(bytes < MIB && outcome.unwrap_err().message().contains("MiB of memory"));
    }
}

#[test]
fn a_large_file_as_a_program_writes_it_is_read_in_a_small_multiple_of_its_size() -> Result<()> {
    let entity = "[[entities]]\nname = \"coin\"\n\
        transform = { position = [120.5, 48.25], rotation = 0.0, scale = [1.0, 1.0] }\n\
        sprite = { image = \"art/coin.png\", opacity = 1.0, flip_x = false, visible = true }\n";
    let text = Text::new("save.toml", &entity.repeat(100_000));
    let (bytes, outcome) = peak(|| Table::parse(&text).map(drop));
    assert!(bytes < 20 * text.as_str().len() as u64, "{bytes}");
    outcome
}

#[test]
fn ways_of_nesting_that_are_each_within_their_limit_are_limited_together() {
    let key = "a.".repeat(40) + "a";
    let nested = |count: usize| {
        format!("[{key}]\n{}1{}", format!("{key} = [{{ ").repeat(count) + "a = ", " }]".repeat(count))
    };
    assert!(
        Table::parse(&Text::new("a", &format!("{}\n{}", nested(2), nested(2).replace('a', "b")))).is_ok()
    );
    for count in [3, 39] {
        assert!(
            Table::parse(&Text::new("a", &nested(count))).unwrap_err().message().contains("128 deep in all")
        );
    }
}
