//! The UI, driven as a player would.

mod text;
