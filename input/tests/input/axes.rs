//! Axes, and sticks as buttons.

use patchlight_input::{Input, Vec2};

use crate::script::feed;

#[test]
fn opposite_keys_cancel() {
    let mut input = Input::new();
    feed(&mut input, "1 down A, 2 down D, 3 down Up");
    assert_eq!(input.movement(), Vec2::NEG_Y);
}
