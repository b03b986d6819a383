//! Small files that ask for gigabytes are refused with no GPU, and large honest ones are not.

mod fonts;
mod frames;
mod wgsl;

use patchlight_render::*;

use crate::scene::*;

/// One line for each of `1..=count`.
fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|index| line(index) + "\n").collect()
}
