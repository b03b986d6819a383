//! Small models that ask for gigabytes.

use patchlight_files::Files;

use super::model_files::{ONE_NODE, Writer, load};
use super::*;
use crate::pictures::claiming;
use crate::scene::assert_says;

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

/// For [`Writer::glb`], which puts braces around all of them.
fn primitives(count: usize, keys: impl Fn(usize) -> String) -> String {
    (0..count).map(keys).collect::<Vec<_>>().join("}, {")
}

const INDEXED: &str = r#""attributes": {"POSITION": 0}, "indices": 1"#;

#[test]
fn an_accessor_of_millions_of_zeros_is_refused() {
    let sparse = r#", "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5123},
        "values": {"bufferView": 0}}"#;
    for (shape, component, more, primitive) in [
        ("VEC3", 5126, "", r#""attributes": {"POSITION": 2}"#),
        ("VEC3", 5126, sparse, r#""attributes": {"POSITION": 2}"#),
        ("SCALAR", 5125, "", r#""attributes": {"POSITION": 0}, "indices": 2"#),
    ] {
        let mut writer = Writer::square();
        writer
            .accessors
            .push(format!(r#"{{"componentType": {component}, "type": "{shape}", "count": 16777215{more}}}"#));
        assert_says(
            load(writer.glb(primitive, ONE_NODE)),
            &["model: mesh 0, primitive 0", "1.2 GiB of memory"],
        );
    }
}

#[test]
fn data_counts_at_every_use() {
    let writer = Writer::default().accessor(&[[0.0_f32; 3]; 3000], 5126, "VEC3");
    let uses =
        |count| load(writer.glb(&primitives(count, |_| r#""attributes": {"POSITION": 0}"#.into()), ONE_NODE));
    assert_eq!(uses(10).unwrap().objects().len(), 10);
    assert_says(uses(5000), &["mesh 0, primitive", "meshes would take"]);
}

#[test]
fn a_mesh_counts_its_objects_at_every_node_and_its_vertices_once() {
    let nodes = format!(r#""nodes": [{}]"#, list(2000, |_| r#"{"mesh": 0}"#.into()));
    let many_parts = Writer::square().glb(&primitives(2000, |_| INDEXED.into()), &nodes);
    assert_says(load(many_parts), &["mesh 0, primitive", "meshes would take"]);
    let forest = Writer::default().accessor(&[[0.0_f32; 3]; 30_000], 5126, "VEC3");
    assert_eq!(load(forest.glb(r#""attributes": {"POSITION": 0}"#, &nodes)).unwrap().objects().len(), 2000);
}

#[test]
fn one_picture_used_as_many_images_is_refused_before_any_is_decoded() {
    let writer = Writer::square().view(&claiming(8192), "");
    for image in [r#"{"bufferView": 2}"#, r#"{"uri": "a.jpg"}"#] {
        let rest = format!(
            r#"{ONE_NODE}, "materials": [{}], "textures": [{}], "images": [{}]"#,
            list(500, |n| format!(r#"{{"emissiveTexture": {{"index": {n}}}}}"#)),
            list(500, |n| format!(r#"{{"source": {n}}}"#)),
            list(500, |_| image.into()),
        );
        let model = writer.glb(&primitives(500, |n| format!(r#"{INDEXED}, "material": {n}"#)), &rest);
        let files = Files::embedded([("model", model), ("a.jpg", claiming(8192))]);
        assert_says(Model::load(&files, "model"), &["model: image 8", "at least 2.3 GiB"]);
    }
}

#[test]
fn json_that_would_take_gigabytes_once_parsed_is_refused() {
    let text = format!(r#"{{"extras": [{}0]}}"#, r#"{"":0},"#.repeat(4_000_000));
    assert_says(load(text), &["model: ", "JSON would take"]);
}

#[test]
fn a_model_in_another_format_is_told_what_to_export() {
    for other in [&b"Kaydara FBX Binary  \0\x1a\0\xff"[..], b"# a cube\nv 0 0 0\n", b"<?xml version", b""] {
        assert_says(load(other), &["model: ", "export it as .glb or .gltf"]);
    }
}
