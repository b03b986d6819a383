//! The audio engine against its peers. Words after the name pick the figures whose names contain them.

mod chain;
mod compare;
mod samples;
mod voices;

use patchlight_audio::Result;
use patchlight_benchmarks::works::{CALLBACK, RATE};
use patchlight_benchmarks::{chosen, report};

type Measure = fn() -> Result<f64>;

const FIGURES: &[(&str, Measure)] = &[
    ("voices_vs_fundsp", || voices::subtractive(256)),
    ("voices_lfo_vs_fundsp", voices::with_lfo),
    ("feedback_vs_fundsp", voices::feedback),
    ("one_voice_vs_fundsp", || voices::subtractive(1)),
    ("chain_vs_firewheel", || chain::run(chain::Gains::BuiltIn)),
    ("custom_chain_vs_firewheel", || chain::run(chain::Gains::Custom)),
    ("edit_vs_fundsp", chain::edit),
    ("samples_vs_kira", samples::run),
    ("idle_share", voices::idle_share),
];

fn main() -> Result<()> {
    compare::assert_saw_is_clean()?;
    for (figure, measure) in chosen(FIGURES) {
        report(figure, measure()?);
    }
    Ok(())
}
