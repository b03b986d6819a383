//! Games run headless, on the loop that a window runs too. A missing GPU fails them.

mod assets;
mod config;
mod controls;
mod diary;
mod layers;
mod logs;
mod output;
mod tasks;
mod ticks;
