//! How the benchmarks take times and report figures.

pub mod works;

use std::time::Instant;

/// Times the contestants in turns, so that a change in the machine's speed hits all of them alike.
///
/// Returns the median time of each, in seconds. One round before the timed ones warms the caches.
pub fn race<const N: usize>(rounds: usize, contestants: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut contestants = contestants.map(|contestant| move |(): &mut ()| contestant());
    race_fresh(rounds, || (), contestants.each_mut().map(|it| it as &mut dyn FnMut(&mut ())))
}

/// As [`race`], where each round works on something new. Making and dropping that is not timed.
pub fn race_fresh<T, const N: usize>(
    rounds: usize,
    mut fresh: impl FnMut() -> T,
    mut contestants: [&mut dyn FnMut(&mut T); N],
) -> [f64; N] {
    let mut times = [const { Vec::new() }; N];
    for round in 0..=rounds {
        let mut subject = fresh();
        for (contestant, times) in contestants.iter_mut().zip(&mut times) {
            let start = Instant::now();
            contestant(&mut subject);
            if round > 0 {
                times.push(start.elapsed().as_secs_f64());
            }
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}

/// Prints one `figure value` line. All else that a benchmark says goes to standard error.
pub fn report(figure: &str, value: f64) {
    println!("{figure} {value:.3}");
}

/// Those figures whose names contain a word of the command line, or with no words all.
pub fn chosen<'a, T>(figures: &'a [(&'static str, T)]) -> impl Iterator<Item = &'a (&'static str, T)> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    figures
        .iter()
        .filter(move |figure| words.is_empty() || words.iter().any(|word| figure.0.contains(word.as_str())))
}
