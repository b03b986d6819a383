//! A window with a sprite that the arrow keys move.
use patchlight::prelude::*;

fn main() -> Result<()> {
    let ship = Texture::load(&Files::embedded([("ship.png", include_bytes!("ship.png"))]), "ship.png")?;
    let mut at = vec2(640.0, 360.0);
    patchlight::run("Hello", move |cx| {
        at += 400.0 * cx.time.delta() * cx.input.movement();
        cx.canvas.sprite(&ship, at);
        Ok(())
    })
}
