//! Ends in the way that a key says.

use patchlight::prelude::*;

pub fn update(cx: &mut Context) -> Result<()> {
    assert!(!cx.input.went_down(Button::P), "the <b>bridge</b> is out");
    if cx.input.went_down(Button::E) {
        return Err(Error::game("the dragon has won"));
    }
    if cx.input.went_down(Button::S) {
        let wgsl = "@fragment\nfn main(pixel: Pixel) -> @location(0) vec4f { return nowhere; }";
        cx.frame.add(Shader::from_source("tint", wgsl));
        cx.frame.output("tint");
    }
    if cx.input.went_down(Button::Q) {
        cx.scenes.quit();
    }
    Ok(())
}
