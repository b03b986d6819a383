//! The engine and its nodes, held to formulas and to slow, obvious models.

mod closures;
mod commands;
mod control;
mod devices;
mod edits;
mod effects;
mod faults;
mod files;
mod filters;
mod gains;
mod lanes;
mod listen;
mod memory;
mod midi;
mod mixing;
mod patches;
mod playing;
mod real_time;
mod sleep;
mod sounds;
mod sources;
mod voices;
