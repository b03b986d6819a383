//! Random play through a random, changing stack of contexts.

mod frame_rate;
mod switching;
mod world;
