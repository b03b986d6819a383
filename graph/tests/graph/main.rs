//! The graph, through its public API.

// The functions that tests share may panic as freely as the tests do.
#![allow(clippy::unwrap_used)]

mod chains;
mod diffs;
mod edits;
mod exports;
#[cfg(feature = "editor")]
mod file_edits;
mod file_errors;
mod file_form;
mod file_keys;
mod latency;
mod loops;
mod order;
mod properties;
mod scale;
mod sketch;
mod slots;
mod subgraphs;
mod sweeps;
mod transitions;
