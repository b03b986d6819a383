//! Random graphs and edits, held to a slow and obvious model. A failure prints its seed.

mod editing;
mod interpreter;
mod model;
mod planning;
mod running;

use fastrand::Rng;

/// Runs a check once for each seed. `GRAPH_SEEDS` sets how many there are.
fn for_each_seed(mut check: impl FnMut(&mut Rng)) {
    struct Blame(u64);
    impl Drop for Blame {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("the seed was {}", self.0);
            }
        }
    }
    for seed in 0..std::env::var("GRAPH_SEEDS").map_or(400, |count| count.parse().unwrap()) {
        let _blame = Blame(seed);
        check(&mut Rng::with_seed(seed));
    }
}
