//! Holds a picture to one that has been looked at. `PATCHLIGHT_UPDATE=1` takes the new one as right.

use std::path::Path;

use image::{Rgba, RgbaImage};
use patchlight_render::Picture;

/// Drivers round differently, and some cover other pixels along an edge.
const CLOSE: u8 = 4;
const STRAYS_IN_1000: usize = 4;

#[track_caller]
pub fn assert_snapshot(name: &str, picture: &Picture) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/render/snapshots/{name}.png"));
    if std::env::var_os("PATCHLIGHT_UPDATE").is_some() {
        std::fs::create_dir_all(path.with_file_name("")).expect("the folder is writable");
        picture.save_png(&path).expect("the folder is writable");
    }
    let wanted = image::open(&path).expect("the snapshot exists").into_rgba8();
    assert_eq!(wanted.dimensions(), (picture.width(), picture.height()), "the size of `{name}`");
    let differences = RgbaImage::from_fn(wanted.width(), wanted.height(), |x, y| {
        let (got, wanted) = (picture.pixel(x, y).unwrap_or_default(), wanted.get_pixel(x, y).0);
        let seen = |pixel: [u8; 4], part: usize| {
            if part == 3 { pixel[3] } else { (u16::from(pixel[part]) * u16::from(pixel[3]) / 255) as u8 }
        };
        Rgba([
            255 * u8::from((0..4).any(|part| seen(got, part).abs_diff(seen(wanted, part)) > CLOSE)),
            0,
            0,
            255,
        ])
    });
    let strays = differences.pixels().filter(|pixel| pixel[0] > 0).count();
    if 1000 * strays > STRAYS_IN_1000 * differences.pixels().len() {
        let beside =
            |suffix: &str| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.{suffix}.png"));
        picture.save_png(beside("new")).expect("the folder is writable");
        differences.save(beside("diff")).expect("the folder is writable");
        panic!("{strays} pixels of `{name}` differ: see {} and its diff", beside("new").display());
    }
}
