//! Writes glTF files for the tests, and damages them.

use base64::Engine;
use bytemuck::Pod;
use patchlight_files::Files;

use super::*;
use crate::scene::assert_says;

pub const SQUARE: [[f32; 3]; 4] = [[-1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0]];
pub const ONE_NODE: &str = r#""scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]"#;

/// One buffer, with a view for each piece of data. Both views and accessors count from 0.
#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    views: Vec<String>,
    pub accessors: Vec<String>,
}

impl Writer {
    /// Accessor 0 has the square's corners, and accessor 1 its indices.
    pub fn square() -> Self {
        Self::default().accessor(&SQUARE, 5126, "VEC3").accessor(&[0_u16, 1, 2, 0, 2, 3], 5123, "SCALAR")
    }

    pub fn view(mut self, bytes: &[u8], more: &str) -> Self {
        let (start, length) = (self.bytes.len(), bytes.len());
        self.views.push(format!(r#"{{"buffer": 0, "byteOffset": {start}, "byteLength": {length}{more}}}"#));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self
    }

    pub fn accessor<T: Pod>(mut self, elements: &[T], component: u32, shape: &str) -> Self {
        let (view, count, normalized) =
            (self.views.len(), elements.len(), component != 5126 && shape != "SCALAR");
        self.accessors.push(format!(
            r#"{{"bufferView": {view}, "count": {count}, "componentType": {component}, "type": "{shape}", "normalized": {normalized}}}"#
        ));
        self.view(bytemuck::cast_slice(elements), "")
    }

    pub fn json(&self, uri: Option<&str>, primitive: &str, rest: &str) -> String {
        let (length, views, accessors) =
            (self.bytes.len(), self.views.join(",\n"), self.accessors.join(",\n"));
        let uri = uri.map(|uri| format!(r#", "uri": "{uri}""#)).unwrap_or_default();
        format!(
            r#"{{"asset": {{"version": "2.0"}},
            "buffers": [{{"byteLength": {length}{uri}}}],
            "bufferViews": [{views}], "accessors": [{accessors}],
            "meshes": [{{"primitives": [{{{primitive}}}]}}], {rest}}}"#
        )
    }

    pub fn glb(&self, primitive: &str, rest: &str) -> Vec<u8> {
        let mut text = self.json(None, primitive, rest).into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes().to_vec();
        let header = [b"glTF".into(), word(2), word(28 + text.len() + self.bytes.len())].concat();
        [
            header,
            word(text.len()),
            b"JSON".into(),
            text,
            word(self.bytes.len()),
            b"BIN\0".into(),
            self.bytes.clone(),
        ]
        .concat()
    }
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

pub fn load(bytes: impl Into<Vec<u8>>) -> Result<Model> {
    Model::load(&Files::embedded([("model", bytes.into())]), "model")
}

pub fn encoded(width: u32, rgb: &[u8], format: image::ImageFormat) -> Vec<u8> {
    let picture = image::RgbImage::from_raw(width, rgb.len() as u32 / 3 / width, rgb.into())
        .expect("the pixels make whole rows");
    let mut file = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut file, format).expect("memory is writable");
    file.into_inner()
}

const PRIMITIVE: &str = r#""attributes": {"POSITION": 0, "TEXCOORD_0": 2}, "indices": 1, "material": 0"#;
const REST: &str = r#""scenes": [{"nodes": [0]}], "nodes": [{"children": [1]}, {"mesh": 0}],
    "materials": [{"normalTexture": {"index": 0}}], "textures": [{"source": 0}], "images": [{"bufferView": 3}]"#;

fn textured() -> Writer {
    Writer::square()
        .accessor(&[[0_u8; 2]; 4], 5121, "VEC2")
        .view(&encoded(1, &[0; 3], image::ImageFormat::Png), "")
}

#[test]
fn each_kind_of_damage_is_named() {
    let writer = textured();
    let good = writer.json(Some(&data_uri(&writer.bytes)), PRIMITIVE, REST);
    assert!(load(good.clone()).is_ok());
    let three_sets = r#""emissiveTexture": {"index": 0, "texCoord": 1},
        "occlusionTexture": {"index": 0, "texCoord": 2}, "normalTexture""#;
    let draco = r#""extensionsRequired": ["KHR_draco_mesh_compression"], "scenes""#;
    for (from, to, words) in [
        ("2.0", "1.0", "glTF 1.0"),
        (r#""scenes""#, draco, "KHR_draco_mesh_compression"),
        (r#""buffers": ["#, r#""buffers": [,"#, "model:2:"),
        (r#"{"mesh": 0}"#, r#"{"mesh": 0, "children": [0]}"#, "node 0 is its own ancestor"),
        (r#""children": [1]"#, r#""children": [7]"#, "no node 7"),
        (r#""children": [1]"#, r#""children": []"#, "no triangles"),
        (r#"{"mesh": 0}"#, r#"{"mesh": 0, "scale": [1e39, 1, 1]}"#, "node 1 is not finite"),
        (r#""POSITION": 0"#, r#""POSITION": 9"#, "mesh 0, primitive 0: there is no accessor 9"),
        (r#""POSITION": 0"#, r#""POSITION": 2"#, "2 numbers in an element, and needs 3"),
        (r#""POSITION": 0,"#, "", "no POSITION"),
        (r#""count": 4"#, r#""count": 3"#, "index 5 is 3, and there are 3 vertices"),
        (r#""count": 4"#, r#""count": 5"#, "accessor 0 takes 60 bytes"),
        (r#""bufferView": 0, "count": 4"#, r#""count": 18446744073709551615"#, "over the limit"),
        (r#""bufferView": 2, "count": 4"#, r#""count": 99999999999"#, "TEXCOORD_0 has 99999999999 elements"),
        (r#""count": 6"#, r#""count": 5"#, "whole triangles"),
        ("5123", "5122", "unsigned"),
        ("5126", "1", "componentType"),
        (r#""byteOffset": 0"#, r#""byteOffset": 18446744073709551615"#, "buffer view 0 takes"),
        (r#""byteOffset": 0"#, r#""byteStride": 4"#, "stride of 4"),
        ("base64,", "base64,!", "base64"),
        (r#""uri": ""#, r#""uri": "gone.bin", "name": ""#, "gone.bin: no such file"),
        (r#""uri": ""#, r#""uri": "C:/art/a.bin", "name": ""#, "relative"),
        (r#""normalTexture""#, three_sets, "material 0: its maps differ"),
        (r#""count": 6"#, r#""count": "6""#, "model:7:"),
        (r#""material": 0"#, r#""material": 1"#, "no material 1"),
        (
            r#"{"index": 0}"#,
            r#"{"index": 0, "extensions": {"KHR_texture_transform": {"scale": 2}}}"#,
            "`scale`",
        ),
        (r#"{"bufferView": 3}"#, r#"{"bufferView": 0}"#, "image 0: this is not a PNG or JPEG"),
    ] {
        assert!(good.contains(from), "{from}");
        assert_says(load(good.replace(from, to)), &["model", words]);
    }
}

#[test]
fn no_cut_or_changed_byte_causes_a_panic() {
    let (good, mut random) = (textured().glb(PRIMITIVE, REST), fastrand::Rng::with_seed(1));
    (4..good.len()).for_each(|length| assert_says(load(&good[..length]), &["cut short"]));
    let mut accepted = 0;
    for place in (0..good.len()).cycle().take(12 * good.len()) {
        let mut bytes = good.clone();
        bytes[place] = if bytes[place].is_ascii_digit() { random.u8(b'0'..=b'9') } else { random.u8(..) };
        accepted += usize::from(load(bytes).is_ok());
    }
    assert!(accepted > good.len(), "only {accepted} got past the parser");
}

#[test]
fn a_very_deep_hierarchy_does_not_overflow_the_stack() {
    let chain: String =
        (1..50_000).map(|child| format!(r#"{{"children": [{child}], "translation": [1, 0, 0]}},"#)).collect();
    let nodes = format!(r#""nodes": [{chain} {{"mesh": 0}}]"#);
    let model = load(Writer::square().glb(r#""attributes": {"POSITION": 0}, "indices": 1"#, &nodes)).unwrap();
    assert_eq!(model.bounds().center(), 49_999.0 * Vec3::X);
}
