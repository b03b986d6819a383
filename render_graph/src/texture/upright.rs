//! Turns a photograph as its camera says.

use glam::{BVec2, UVec2, Vec2Swizzles};
use image::metadata::Orientation;

/// The way from an upright pixel to the stored one: whether x and y trade places, and then which run backwards.
fn way_back(orientation: Orientation) -> (bool, BVec2) {
    let (is_on_side, x, y) = match orientation {
        Orientation::NoTransforms => (false, false, false),
        Orientation::FlipHorizontal => (false, true, false),
        Orientation::FlipVertical => (false, false, true),
        Orientation::Rotate180 => (false, true, true),
        Orientation::Rotate90FlipH => (true, false, false),
        Orientation::Rotate270 => (true, true, false),
        Orientation::Rotate90 => (true, false, true),
        Orientation::Rotate270FlipH => (true, true, true),
    };
    (is_on_side, BVec2::new(x, y))
}

pub(super) fn upright_size(stored: UVec2, orientation: Orientation) -> UVec2 {
    if way_back(orientation).0 { stored.yx() } else { stored }
}

pub(super) fn upright(rgba: Vec<u8>, stored: UVec2, orientation: Orientation) -> Vec<u8> {
    if orientation == Orientation::NoTransforms {
        return rgba;
    }
    let ((is_on_side, backwards), size) = (way_back(orientation), upright_size(stored, orientation));
    let (pixels, mut turned) = (rgba.as_chunks::<4>().0, Vec::with_capacity(rgba.len() / 4));
    for y in 0..size.y {
        turned.extend((0..size.x).map(|x| {
            let at = if is_on_side { UVec2::new(y, x) } else { UVec2::new(x, y) };
            let at = UVec2::select(backwards, stored - 1 - at, at);
            pixels[(at.y * stored.x + at.x) as usize]
        }));
    }
    turned.into_flattened()
}

#[cfg(test)]
mod tests {
    use image::{DynamicImage, RgbaImage};

    use super::*;

    #[test]
    fn every_orientation_turns_as_in_the_image_crate() {
        let (stored, size) =
            (RgbaImage::from_fn(3, 2, |x, y| [x as u8, y as u8, 0, 9].into()), UVec2::new(3, 2));
        for orientation in (1..=8).filter_map(Orientation::from_exif) {
            let mut want = DynamicImage::from(stored.clone());
            want.apply_orientation(orientation);
            assert_eq!(upright_size(size, orientation), UVec2::new(want.width(), want.height()));
            assert_eq!(upright(stored.to_vec(), size, orientation), want.as_bytes(), "{orientation:?}");
        }
    }
}
