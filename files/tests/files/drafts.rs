//! Changing keys of a TOML text.

use patchlight_files::{Draft, Result, Text, Value};

fn set(text: &str, keys: &str, value: &str) -> Result<String> {
    let mut draft = Draft::new(&Text::decode("a.toml", text.as_bytes())?)?;
    draft.set(&Vec::from_iter(keys.split('.')), value)?;
    Ok(String::from_utf8_lossy(&draft.text().to_bytes()).into())
}

#[test]
fn a_changed_value_keeps_the_comments_the_line_ends_and_the_byte_order_mark() -> Result<()> {
    let text = "\u{feff}# Top.\r\n[a]\r\n  b  = [ 1, 2 ]  # two\r\n";
    assert_eq!(set(text, "a.b", "7")?, text.replace("[ 1, 2 ]", "7"));
    assert_eq!(set(text, "a.b.1", "7")?, text.replace("2 ]", "7 ]"));
    assert_eq!(set(text, "a.c", "7")?, format!("{text}c = 7\r\n"));
    assert_eq!(set("a = { x = 1 }\n", "a.y", "2")?, "a = { x = 1, y = 2 }\n");
    Ok(())
}

#[test]
fn a_new_table_is_written_like_those_beside_it() -> Result<()> {
    for (text, keys, value, added) in [
        ("kind = 'x'\n", "a.b.c", "1", "\n[a.b]\nc = 1\n"),
        ("a.x = 1\n", "b.c", "1", "b.c = 1\n"),
        ("[a]\nx = 1\n", "a.b.c", "1", "b.c = 1\n"),
        ("[a.x]\ny = 1\n", "a.b", "{ c = 1 }", "\n[a.b]\nc = 1\n"),
        ("[a]\nx = { y = 1 }\n", "a.b", "{ c = 1 }", "b = { c = 1 }\n"),
    ] {
        assert_eq!(set(text, keys, value)?, format!("{text}{added}"));
    }
    Ok(())
}

#[test]
fn what_is_not_one_value_or_has_no_place_is_refused() {
    assert!(set("a = 1", "a", "2\nb = 3").unwrap_err().message().contains("is no TOML value"));
    assert!(set("a = 1", "a.b", "2").unwrap_err().message().contains("is no table"));
    assert!(set("a = [1]", "a.3", "2").is_err());
}

#[test]
fn a_value_prints_as_toml_that_another_parser_reads_alike() -> Result<()> {
    for written in [
        r#"{ 'a b' = [1, -2.5, 1e300, 1e-9, true], "" = {}, c.d = 1979-05-27T07:32:00Z }"#,
        r#""quote \" slash \\ line \n delete \u007f é""#,
        "[[], [inf], 3.0]",
    ] {
        let read = |value: &str| format!("v = {value}").parse::<toml::Table>().unwrap();
        assert_eq!(read(&Value::parse(written)?.to_string()), read(written));
    }
    assert_eq!(Value::from([0.1_f32, 2.0]).to_string(), "[0.1, 2]");
    assert!(Value::parse("1\nb = 2").is_err() && Value::parse("two").is_err());
    Ok(())
}
