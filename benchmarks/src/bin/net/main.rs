//! The server, on loopback. Words after the name pick the figures whose names contain them.

mod bot;
mod echo;
mod game;
mod host;
mod idle;
mod logins;
mod tick;

use patchlight_benchmarks::{chosen, report};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Measure = fn() -> Result<f64>;

const FIGURES: &[(&str, Measure)] = &[
    ("login_timing_gap", logins::timing_gap),
    ("echo_over_floor", echo::over_floor),
    ("idle_kib_per_connection", idle::kib_per_connection),
    ("tick_p99_share", tick::p99_share),
];

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    host::allow_many_files()?;
    if words.first().is_some_and(|word| word == host::SERVE) {
        return host::serve(&words[1]);
    }
    for (figure, measure) in chosen(FIGURES) {
        // Each has a thread of its own to pin to a core.
        let measured = std::thread::spawn(|| measure().map_err(|error| error.to_string())).join();
        report(figure, measured.map_err(|_| "a check has failed")??);
    }
    Ok(())
}
