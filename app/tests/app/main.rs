//! Games run headless, on the loop that a window runs too. A missing GPU fails them.

mod assets;
mod bindings;
mod config;
mod controls;
mod diary;
mod events;
mod inspector;
mod layers;
mod logs;
mod pausing;
mod replay;
mod scenes;
mod secrets;
mod show;
mod sound;
mod tasks;
mod ticks;
mod ui;
mod window;
