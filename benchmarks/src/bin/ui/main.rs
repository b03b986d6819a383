//! The UI's CPU time, from declaration to vertices. Words after the name pick the figures whose names contain them.
//!
//! Our side ends with the renderer's submit on wgpu's `noop` backend, and egui's with its tessellation.

mod buttons;
mod list;
mod peer;
mod stage;

use patchlight_benchmarks::{chosen, report};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Measure = fn() -> Result<f64>;

const SCREEN: [f32; 2] = [2560.0, 1440.0];

const FIGURES: &[(&str, Measure)] = &[
    ("unchanged_vs_egui", buttons::unchanged),
    ("one_change_vs_egui", buttons::one_change),
    ("first_frame_vs_egui", buttons::first_frame),
    ("list_growth_100x", list::growth),
];

fn main() -> Result<()> {
    for (figure, measure) in chosen(FIGURES) {
        report(figure, measure()?);
    }
    Ok(())
}
