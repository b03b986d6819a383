//! The game kit against its floors. Words after the name pick the figures whose names contain them.

mod drawing;
mod entities;
mod maps;
mod physics;
mod scripts;
mod tracks;

use patchlight_benchmarks::{chosen, report};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Measure = fn() -> Result<f64>;

const TICK: f32 = 1.0 / 60.0;

const FIGURES: &[(&str, Measure)] = &[
    ("draw_over_floor", drawing::over_floor),
    ("chains_over_flat", drawing::chains),
    ("tracks_over_floor", tracks::over_floor),
    ("lua_tick_over_floor", scripts::tick),
    ("lua_field_over_floor", scripts::field),
    ("spawn_over_floor", entities::spawn),
    ("despawn_growth_10x", entities::despawn_growth),
    ("restore_over_floor", entities::restore),
    ("save_bytes", entities::save_bytes),
    ("restore_peak_megabytes", entities::restore_peak),
    ("physics_over_floor", physics::crowded),
    ("physics_apart_over_floor", physics::apart),
    ("map_growth_100x", maps::growth),
    ("waiting_scripts_growth_10x", scripts::growth),
];

/// The first of two times over the second, which are both for `count` things.
fn ratio([own, floor]: [f64; 2], count: usize) -> f64 {
    eprintln!("{:.1} ns each against {:.1}", 1e9 * own / count as f64, 1e9 * floor / count as f64);
    own / floor
}

fn main() -> Result<()> {
    for (figure, measure) in chosen(FIGURES) {
        report(figure, measure()?);
    }
    Ok(())
}
