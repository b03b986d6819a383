//! What is read from sound glTF files.

use image::ImageFormat;
use patchlight_files::Files;
use patchlight_render::glam::{Mat4, vec3};

use super::model_files::{ONE_NODE, SQUARE, Writer, data_uri, encoded, load};
use super::*;
use crate::scene::light;

const INDEXED: &str = r#""attributes": {"POSITION": 0}, "indices": 1"#;
const UVS: [[u16; 2]; 4] = [[0, 0], [0, u16::MAX], [u16::MAX; 2], [u16::MAX, 0]];

fn triangles(writer: &Writer, primitive: &str) -> Vec<[Vec3; 3]> {
    load(writer.glb(primitive, ONE_NODE)).expect("the file is sound").objects()[0].mesh.triangles().collect()
}

fn corners<const N: usize>(indices: [[usize; 3]; N]) -> [[Vec3; 3]; N] {
    indices.map(|triangle| triangle.map(|index| SQUARE[index].into()))
}

fn seen(model: &Model) -> Pixels {
    let mut studio = Studio::flat();
    studio.scene().add_light(Light::directional([-1.0, -0.5, -1.0], Color::WHITE));
    studio.scene().set_ambient(Color::WHITE, Color::BLACK);
    studio.scene().add_model(model, Mat4::IDENTITY);
    studio.shoot("view")
}

#[test]
fn every_form_of_indices_gives_its_triangles() {
    let points = || Writer::default().accessor(&SQUARE, 5126, "VEC3");
    let bytes = points().accessor(&[0_u8, 1, 2, 0, 2, 3], 5121, "SCALAR");
    for writer in [bytes, Writer::square(), points().accessor(&[0_u32, 1, 2, 0, 2, 3], 5125, "SCALAR")] {
        assert_eq!(triangles(&writer, INDEXED), corners([[0, 1, 2], [0, 2, 3]]));
    }
    assert_eq!(
        triangles(&points(), r#""attributes": {"POSITION": 0}, "mode": 6"#),
        corners([[1, 2, 0], [2, 3, 0]])
    );
    let strip = points().accessor(&[0_u8, 1, 3, 2], 5121, "SCALAR");
    assert_eq!(triangles(&strip, &format!(r#"{INDEXED}, "mode": 5"#)), corners([[0, 1, 3], [1, 2, 3]]));
}

#[test]
fn positions_may_be_interleaved_quantised_or_sparse() {
    let want = corners([[0, 1, 2], [0, 2, 3]]);
    let small = SQUARE.map(|corner| corner.map(|part| (128.0 * part) as i8));
    let wide = SQUARE.map(|[x, y, z]| [9.0, x, y, z, 9.0]);
    let mut writer = Writer::square()
        .accessor(&small, 5120, "VEC3")
        .view(bytemuck::cast_slice(&wide), r#", "byteStride": 20"#)
        .view(&[3, 2, 1, 0], "");
    writer.accessors.extend([
        r#"{"bufferView": 3, "byteOffset": 4, "count": 4, "componentType": 5126, "type": "VEC3"}"#.into(),
        r#"{"count": 4, "componentType": 5126, "type": "VEC3", "sparse": {"count": 3,
            "indices": {"bufferView": 4, "componentType": 5121}, "values": {"bufferView": 0}}}"#
            .into(),
    ]);
    let at = |accessor: &str| triangles(&writer, &INDEXED.replace('0', accessor));
    assert_eq!([at("2"), at("3")], [want; 2]);
    assert_eq!(at("4")[1], [Vec3::ZERO, SQUARE[1].into(), SQUARE[0].into()]);
}

#[test]
fn nodes_inherit_transforms_and_share_their_mesh() {
    let nodes = r#""scene": 1.0, "scenes": [{"name": "empty"}, {"nodes": [0]}], "nodes": [
        {"children": [1, 2], "translation": [10, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678], "scale": [2, 3, 1]},
        {"mesh": 0, "name": "wing", "translation": [1, 0, 0]},
        {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,1,-1,1]},
        {"mesh": 0, "name": "in no scene"}]"#;
    let model = load(Writer::square().glb(INDEXED, nodes)).unwrap();
    let [wing, other] = model.objects() else { panic!("{model:?}") };
    assert!(wing.position().abs_diff_eq(vec3(10.0, 2.0, 0.0), 1e-5));
    assert!(wing.bounds().size().abs_diff_eq(vec3(6.0, 4.0, 0.0), 1e-5));
    assert!(other.position().abs_diff_eq(vec3(7.0, 0.0, -1.0), 1e-5));
    assert_eq!(Vec::from_iter(model.named("wing").map(Object::position)), [wing.position()]);

    let mut studio = Studio::new(Camera3d::orthographic(40.0));
    studio.scene().draw_model(&model, Mat4::IDENTITY);
    assert_eq!(studio.cost(), (1, 1));
}

#[test]
fn buffers_and_pictures_come_from_chunks_data_uris_and_files() {
    let png = encoded(2, &[255, 0, 0, 0, 128, 0, 0, 0, 255, 255, 255, 255], ImageFormat::Png);
    let jpeg = encoded(8, &[[0, 128, 0]; 64].concat(), ImageFormat::Jpeg);
    let writer = Writer::square().accessor(&UVS, 5123, "VEC2").view(&png, "");
    let primitive = r#""attributes": {"POSITION": 0, "TEXCOORD_0": 2}, "indices": 1, "material": 0"#;
    let rest = |image: &str| {
        format!(
            r#"{ONE_NODE}, "images": [{{{image}}}], "textures": [{{"source": 0, "sampler": 0}}],
            "samplers": [{{"magFilter": 9728}}], "extensionsRequired": ["KHR_materials_unlit"],
            "materials": [{{"extensions": {{"KHR_materials_unlit": {{}}}},
                "pbrMetallicRoughness": {{"baseColorTexture": {{"index": 0}}}}}}]"#
        )
    };
    let text = |buffer: &str, image: &str| {
        writer.json(Some(buffer), primitive, &rest(&format!(r#""uri": "{image}""#)))
    };
    let files = Files::embedded([
        ("art/a.glb", writer.glb(primitive, &rest(r#""bufferView": 3"#))),
        ("art/b.gltf", text(&data_uri(&writer.bytes), &data_uri(&png)).into()),
        ("art/c.gltf", format!("\u{feff}{}", text("100% d%C3%A9j%C3%A0.bin", "../my%20maps/a.png")).into()),
        ("art/d.gltf", text("100%25 déjà.bin", r"maps\\a.jpg").into()),
        ("art/100% déjà.bin", writer.bytes.clone()),
        ("my maps/a.png", png.clone()),
        ("art/maps/a.jpg", jpeg),
    ]);
    for path in ["art/a.glb", "art/b.gltf", "art/c.gltf", "art/d.gltf"] {
        let pixels = seen(&Model::load(&files, path).unwrap());
        assert_color(&pixels, 33, 30, [0.0, light(128), 0.0, 1.0]);
        if path != "art/d.gltf" {
            assert_color(&pixels, 30, 33, [0.0, 0.0, 1.0, 1.0]);
        }
    }
}

#[test]
fn a_material_and_vertex_colours_look_like_the_same_made_in_code() {
    let rgb = [200, 150, 240, 90, 200, 220];
    let map = MaterialMap::from_pixels(2, 1, &[200, 150, 240, 255, 90, 200, 220, 255]).unwrap();
    let map = map.wrap(Wrap::Clamp, Wrap::Mirror);
    let writer = Writer::square()
        .accessor(&UVS, 5123, "VEC2")
        .accessor(&[[255_u8, 51, 255]; 4], 5121, "VEC3")
        .accessor(&[[0_u8; 2]; 4], 5121, "VEC2")
        .view(&encoded(2, &rgb, ImageFormat::Png), "");
    let primitive = r#""attributes": {"POSITION": 0, "TEXCOORD_0": 4, "TEXCOORD_1": 2, "COLOR_0": 3}, "indices": 1, "material": 0"#;
    let rest = r#""nodes": [{"mesh": 0, "scale": [1, 1, -1]}], "images": [{"bufferView": 5}],
        "textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071, "wrapT": 33648}],
        "materials": [{"alphaMode": "MODE", "alphaCutoff": 0.7, "doubleSided": true, "emissiveFactor": [0.1, 0, 0],
            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 3}},
            "normalTexture": {MAP, "scale": 0.7}, "occlusionTexture": {MAP, "strength": 0.8}, "emissiveTexture": {MAP},
            "pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 1, 0.6], "metallicFactor": 0.3,
                "roughnessFactor": 0.9, "baseColorTexture": {MAP}, "metallicRoughnessTexture": {MAP}}}]"#
        .replace("MAP", r#""index": 0, "texCoord": 1"#);
    let paint = Color::linear(0.5, 0.2, 1.0);
    let numbers = Material::new(paint).metallic(0.3).roughness(0.9).emissive(Color::linear(0.3, 0.0, 0.0));
    let maps = numbers.color_map(&map).normal_map(&map, 0.7).occlusion_map(&map, 0.8).emissive_map(&map);
    let material = maps.metallic_roughness_map(&map).double_sided();
    for (mode, opacity) in [("OPAQUE", 1.0), ("BLEND", 0.6), ("MASK", 0.0)] {
        let mut studio = Studio::flat();
        studio.scene().add_light(Light::directional([-1.0, -0.5, -1.0], Color::WHITE));
        studio.scene().set_ambient(Color::WHITE, Color::BLACK);
        studio.scene().add(Object::new(&card(), &material).scaled([1.0, 1.0, -1.0]));
        let got = seen(&load(writer.glb(primitive, &rest.replace("MODE", mode))).unwrap());
        for (pixel, want) in each(&studio.shoot("view")) {
            assert_color(&got, pixel.x as u32, pixel.y as u32, (opacity * want).into());
        }
    }
}

#[test]
fn each_map_has_its_own_set_and_transform() {
    let png = encoded(2, &[255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255], ImageFormat::Png);
    let writer =
        Writer::square().accessor(&UVS, 5123, "VEC2").accessor(&[[0_u8; 2]; 4], 5121, "VEC2").view(&png, "");
    let primitive =
        r#""attributes": {"POSITION": 0, "TEXCOORD_0": 3, "TEXCOORD_1": 2}, "indices": 1, "material": 0"#;
    // A quarter turn takes (u, v) to (v, -u).
    let rest = r#""nodes": [{"mesh": 0}], "images": [{"bufferView": 4}], "samplers": [{"magFilter": 9728}],
        "textures": [{"source": 0, "sampler": 0}], "extensionsRequired": ["KHR_texture_transform"],
        "materials": [{"emissiveFactor": [1, 1, 1], "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
            "emissiveTexture": {"index": 0, "extensions": {"KHR_texture_transform":
                {"texCoord": 1, "scale": [0.5, 1], "rotation": 1.5707963, "offset": [0, 0.75]}}}}]"#;
    let mut studio = Studio::flat();
    studio.scene().add_model(&load(writer.glb(primitive, rest)).unwrap(), Mat4::IDENTITY);
    let pixels = studio.shoot("view");
    assert_color(&pixels, 28, 16, [0.0, 0.0, 1.0, 1.0]);
    assert_color(&pixels, 36, 16, [1.0, 0.0, 0.0, 1.0]);
    assert_color(&pixels, 36, 48, [0.0, 1.0, 0.0, 1.0]);
}
