//! The renderer's CPU time and memory. Words after the name pick the figures whose names contain them.
//!
//! Pictures are compared on a real device. Times are taken on wgpu's `noop` backend, which validates and draws nothing.

mod device;
mod memory;
mod passes;
mod peer;
mod pictures;
mod sheets;
mod sprites;
mod text;

// The sample that `memory` includes knows the renderer by this path.
extern crate self as patchlight;
use patchlight_render as render;

use patchlight_benchmarks::{chosen, report};
use patchlight_render::Result;

type Measure = fn() -> Result<f64>;

/// The peer is last, since a program can open its window only once.
const FIGURES: &[(&str, Measure)] = &[
    ("sprites_over_floor", sprites::over_floor),
    ("sheets_over_one", sheets::over_one),
    ("set_pixels_over_floor", pictures::set_pixels_over_floor),
    ("png_over_decode", pictures::png_over_decode),
    ("zooming_over_changing", text::zooming_over_changing),
    ("passes_over_floor", passes::over_floor),
    ("still_share", passes::still_share),
    ("rewire_over_steady", passes::rewire_over_steady),
    ("target_memory_over_floor", memory::over_floor),
    ("sprites_vs_macroquad", peer::run),
];

fn main() -> Result<()> {
    for (figure, measure) in chosen(FIGURES) {
        report(figure, measure()?);
    }
    Ok(())
}
