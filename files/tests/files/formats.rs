//! A file in another format is refused by that format's name.

use patchlight_files::{Files, Medium};

const ASEPRITE: &[u8] = b"\x90\x01\0\0\xe0\xa5\x01\0";
const GLB: &[u8] = b"glTF\x02\0\0\0";
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

#[test]
fn a_file_that_is_not_toml_is_named_with_what_to_do_and_is_not_told_to_be_utf8() {
    for (name, bytes, words) in [
        ("hero.aseprite", ASEPRITE, "Aseprite, which Patchlight does not read; export it as a PNG"),
        ("ship.glb", GLB, "(GLB), so it is a model, where text is wanted"),
        (
            "art.psd",
            b"8BPS\0\x01",
            "Photoshop Document (PSD), which Patchlight does not read; export it as PNG",
        ),
        ("game.zip", b"PK\x03\x04\0\0", "ZIP, which is not text"),
        (
            "ship.OBJ",
            b"v 0 0 1\n",
            "Wavefront OBJ, which Patchlight does not read; export it as .glb or .gltf",
        ),
        ("patch.json", b"{\"kind\": 1}", "JSON, and Patchlight's own files are TOML"),
        ("sky.spv", b"\x03\x02\x23\x07\0\0", "SPIR-V, which Patchlight does not read; export it as WGSL"),
        ("cave.ldtk", b"{", "LDtk, which Patchlight does not read; export it as a Tiled map"),
    ] {
        let error = Files::embedded([(name, bytes)]).read_toml(name).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{name}: its format is ")) && error.contains(words), "{error}");
    }
}

#[test]
fn a_reader_keeps_its_own_error_for_its_own_formats_and_for_unknown_ones() {
    assert_eq!(Medium::Picture.refusal("a.svg", PNG), None);
    assert_eq!(Medium::Model.refusal("a.glb", GLB), None);
    assert_eq!(Medium::Model.refusal("a.gltf", b"{"), None);
    assert_eq!(Medium::Sound.refusal("a.wav", b""), None);
    assert_eq!(Medium::Sound.refusal("a.wav", b"nothing known"), None);
    assert!(
        Medium::Sound
            .refusal("a.wav", PNG)
            .unwrap()
            .message()
            .ends_with("a picture, where a sound is wanted")
    );
}

#[test]
fn utf16_with_no_byte_order_mark_is_refused_and_not_misread() {
    let error = Files::embedded([("a.lua", b"x\0=\x001\0")]).read_text("a.lua").unwrap_err().to_string();
    assert!(error.starts_with("a.lua:1:2: ") && error.ends_with("save it as UTF-8"), "{error}");
}
