//! The game kit against its floors. Words after the name pick the figures whose names contain them.

mod maps;
mod physics;
mod scripts;

use patchlight_benchmarks::{chosen, report};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Measure = fn() -> Result<f64>;

const TICK: f32 = 1.0 / 60.0;

const FIGURES: &[(&str, Measure)] = &[
    ("physics_over_floor", physics::crowded),
    ("physics_apart_over_floor", physics::apart),
    ("map_growth_100x", maps::growth),
    ("waiting_scripts_growth_10x", scripts::growth),
];

fn main() -> Result<()> {
    for (figure, measure) in chosen(FIGURES) {
        report(figure, measure()?);
    }
    Ok(())
}
