//! Buttons to actions: chords and timed sequences, with no window library.
