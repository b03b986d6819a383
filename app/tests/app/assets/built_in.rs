use patchlight::assets::{Placeholder, mipmapped, pixelated};
use patchlight::input::Bindings;
use patchlight::prelude::*;
use patchlight::render::{CanvasMaterial, Font, Model, Picture, Renderer};
use patchlight::{Asset, Assets, Tasks};

use super::{Disk, embedded};
use crate::tasks::held_pool;

const MAGENTA: [u8; 4] = [255, 0, 255, 255];

fn draw(assets: &Assets, paint: impl FnOnce(&mut Canvas)) -> Picture {
    let mut frame = Frame::new();
    let canvas = frame.add(Canvas::with_fonts("canvas", assets.fonts()));
    frame.output("canvas");
    paint(&mut frame[canvas]);
    let mut renderer = Renderer::headless(64, 64).unwrap();
    renderer.draw(&mut frame, 0.0).unwrap();
    renderer.screenshot().unwrap()
}

#[test]
fn a_texture_shows_nothing_while_it_loads_and_a_checker_when_it_is_missing() {
    let (tasks, _release) = held_pool();
    let assets = Assets::new(Files::embedded([("ship.png", "not a picture")]), &tasks);
    let loading = draw(&assets, |canvas| {
        canvas.sprite(&assets.load("ship.png").get(), [32.0, 32.0]).size([64.0, 64.0]);
    });
    assert!(loading.rgba().iter().all(|&byte| byte == 0));

    for path in ["ship.png", "gone.png"] {
        let failed = draw(&assets, |canvas| {
            canvas.sprite(&assets.get(path), [32.0, 32.0]);
        });
        let squares = [(4, 4), (12, 4), (12, 12)].map(|(x, y)| failed.pixel(x, y).unwrap());
        assert_eq!(squares, [MAGENTA, [0, 0, 0, 255], MAGENTA]);
    }
}

#[test]
fn a_texture_loads_smooth_pixelated_or_mipmapped() {
    let disk = Disk::new(&Tasks::inline(), &[]);
    let stripes = |x: u32, _| image::Luma([if x.is_multiple_of(4) { 255u8 } else { 0 }]);
    image::GrayImage::from_fn(16, 16, stripes).save(disk.path("stripes.png")).unwrap();
    let red = |texture: Asset<Texture>, side: f32| {
        let picture = draw(&disk.assets, |canvas| {
            canvas.sprite(&texture.get(), [side / 2.0; 2]).size([side; 2]);
        });
        picture.pixel(3, 1).unwrap()[0]
    };
    assert!((1..255).contains(&red(disk.assets.load("stripes.png"), 64.0)));
    assert_eq!(red(disk.assets.load_with("stripes.png", pixelated), 64.0), 255);
    // A quarter of the light is 137 in sRGB.
    assert!(red(disk.assets.load_with("stripes.png", mipmapped), 4.0).abs_diff(137) <= 3);
}

#[test]
fn a_webp_loads_as_colour_or_as_data() {
    let disk = Disk::new(&Tasks::inline(), &[]);
    image::GrayImage::from_pixel(16, 16, [64].into()).save(disk.path("grey.webp")).unwrap();
    let red = |texture: Asset<Texture>| {
        draw(&disk.assets, |canvas| _ = canvas.sprite(&texture.get(), [0.0; 2])).pixel(3, 1).unwrap()[0]
    };
    assert_eq!(red(disk.assets.load("grey.webp")), 64);
    // A quarter of the light is 137 in sRGB.
    assert_eq!(red(disk.assets.load_with("grey.webp", patchlight::assets::as_data)), 137);
}

#[test]
fn a_broken_material_fails_at_its_line_and_paints_magenta() {
    let green = "fn shade(mark: Mark) -> vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }";
    let assets =
        embedded(&[("green.wgsl", green), ("bad.wgsl", "\nfn shade(mark: Mark) -> vec4f { return glow; }")]);
    let picture = draw(&assets, |canvas| {
        let materials = [assets.get("green.wgsl"), assets.get("bad.wgsl"), CanvasMaterial::loading().into()];
        for (x, material) in [0.0, 20.0, 40.0].into_iter().zip(materials) {
            canvas.rect([x, 0.0], [20.0, 20.0], Color::WHITE).material(&material);
        }
    });
    assert_eq!([10, 30, 50].map(|x| picture.pixel(x, 10).unwrap()), [[0, 255, 0, 255], MAGENTA, [0; 4]]);
    assert!(
        assets.load::<CanvasMaterial>("bad.wgsl").error().unwrap().to_string().starts_with("bad.wgsl:2:")
    );
}

#[test]
fn a_model_loads_with_its_buffer_and_a_missing_one_is_a_box() {
    let gltf = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0, "name": "sail"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "sail.bin", "byteLength": 36}]}"#;
    let disk = Disk::new(&Tasks::new(), &[("boat/boat.gltf", gltf)]);
    let boat: Asset<Model> = disk.assets.load("boat/boat.gltf");
    assert!(boat.get().objects().is_empty());
    assert!(boat.wait().unwrap_err().to_string().contains("sail.bin"));
    assert_eq!(boat.get().objects()[0].mesh.triangles().len(), 12);

    let corners = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    disk.write("boat/sail.bin", corners.map(f32::to_le_bytes).as_flattened());
    disk.until(|| boat.get().named("sail").count() == 1);
}

#[test]
fn a_font_joins_the_shared_fonts_and_a_broken_one_is_the_built_in() {
    let font: &[u8] = include_bytes!("../../../../render_graph/fonts/NotoSans-Subset.ttf");
    let assets = Assets::new(Files::embedded([("good.ttf", font), ("bad.ttf", b"no")]), &Tasks::inline());
    assert_ne!(*assets.load::<Font>("good.ttf").wait().unwrap(), Font::default());
    assert!(assets.load::<Font>("bad.ttf").error().unwrap().to_string().starts_with("bad.ttf: this is not"));
    let width = |style: TextStyle| assets.fonts().measure("Score", style).x;
    assert_eq!(width(TextStyle::from(20.0).font(*assets.get("bad.ttf"))), width(20.0.into()));
}

#[test]
fn bindings_load_and_a_mistake_in_them_has_its_line() {
    let assets = embedded(&[
        ("a", "kind = 'input'\nactions.jump = 'Space'"),
        ("b", "kind = 'input'\nactions.jump = 'Spade'"),
    ]);
    assert_eq!(assets.load::<Bindings>("a").state(), patchlight::assets::AssetState::Ready);
    assert_eq!(assets.load::<Bindings>("b").error().unwrap().location().unwrap().line(), 2);
}

#[test]
fn sound_files_and_patch_files_are_sounds_and_a_missing_one_is_silent() {
    let patch = "kind = 'audio'\noutput = 'click'\nnodes.click.type = 'impulse'";
    let disk = Disk::new(
        &Tasks::inline(),
        &[("click.toml", patch), ("bad.toml", &patch.replace("impulse", "impluse"))],
    );
    patchlight::audio::save_wav(disk.path("tick.wav"), &[0.5, -0.25], 1, 48_000).unwrap();
    let samples = |sound: &Sound| sound.samples_at(48_000).unwrap();
    assert_eq!(samples(&disk.assets.get("tick.wav")), [[0.5, -0.25]]);
    assert_eq!(
        samples(&disk.assets.load_with("tick.wav", patchlight::assets::streamed).get()),
        [[0.5, -0.25]]
    );
    assert_eq!(samples(&disk.assets.get("gone.wav")), [[0.0]]);
    assert_eq!(disk.assets.load::<Sound>("click.toml").wait().unwrap().duration(), None);
    assert_eq!(disk.assets.load::<Sound>("bad.toml").error().unwrap().location().unwrap().line(), 3);
}
