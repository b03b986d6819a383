//! A modular synth whose patches read like formulas and whose voices run in SIMD lanes.
