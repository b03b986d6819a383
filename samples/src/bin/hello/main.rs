//! A window with a sprite that the arrow keys move.
use patchlight::prelude::*;

fn main() -> Result<()> {
    let ship = Texture::load(&Files::embedded([("ship.png", include_bytes!("ship.png"))]), "ship.png")?;
    let mut at = vec2(640.0, 360.0);
    patchlight::run("Hello", move |cx| {
        let axis = |less, more| f32::from(cx.input.is_down(more)) - f32::from(cx.input.is_down(less));
        let way = vec2(axis(Button::LEFT, Button::RIGHT), axis(Button::UP, Button::DOWN));
        at += 400.0 * cx.time.delta() * way;
        cx.canvas().sprite(&ship, at);
        Ok(())
    })
}
