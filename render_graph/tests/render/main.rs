//! Frames drawn on a real GPU, and held to formulas and CPU models. A missing GPU fails them.

mod bad_days;
mod blended_loops;
mod canvas;
mod changes;
mod custom;
mod edits;
mod effects;
mod files;
mod includes;
mod layers;
mod limits;
mod live;
mod manual;
mod meshes;
mod mips;
mod mistakes;
mod not_finite;
mod optimising;
mod passes;
mod pictures;
mod precision;
mod reading;
mod repeats;
mod scene;
mod snapshot;
mod switches;
