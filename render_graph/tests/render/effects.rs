//! The effects that ship.
