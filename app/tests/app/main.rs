//! Games run headless, on the loop that a window runs too. A missing GPU fails them.

mod controls;
mod diary;
mod layers;
mod output;
mod ticks;
