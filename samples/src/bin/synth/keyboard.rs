//! The middle layer: it plays the synth, and draws the keys.

use patchlight::prelude::*;

use crate::keys::{self, Key};
use crate::show::{Show, VIEW};
use crate::{lettering, synth};

const WHITE_SIZE: Vec2 = vec2(keys::WHITE_WIDTH - 5.0, 122.0);
const BLACK_SIZE: Vec2 = vec2(52.0, 72.0);

pub struct Keyboard;

impl Layer<Show> for Keyboard {
    fn enter(&mut self, cx: &mut Context<Show>) -> Result<()> {
        cx.canvas.set_view(VIEW);
        for key in Key::all() {
            cx.input.bind(key, key.button())?;
        }
        Ok(cx.input.bind("quit", "Ctrl+Q")?)
    }

    fn update(&mut self, cx: &mut Context<Show>) -> Result<()> {
        // Edges, because the order of a press and a release inside one frame matters.
        for edge in cx.input.edges() {
            let Some(&key) = edge.action::<Key>() else { continue };
            if edge.kind() == EdgeKind::Pressed {
                cx.mixer.note_on(synth::LEAD, key.note(), 1.0)?;
                cx.game.press(key);
            } else {
                cx.mixer.note_off(synth::LEAD, key.note())?;
                cx.game.release(key, cx.time.seconds());
            }
        }
        if cx.input.pressed("quit") {
            cx.scenes.quit();
        }
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Show>) -> Result<()> {
        let (white, black) =
            (Key::all().filter(|key| !key.is_black()), Key::all().filter(|key| key.is_black()));
        for key in white.chain(black) {
            let light = cx.game.light(key, cx.time.seconds());
            draw_key(cx.canvas, key, light);
        }
        Ok(())
    }
}

/// Dark glass, lit from its top edge.
fn draw_key(canvas: &mut Canvas, key: Key, light: f32) {
    let (size, glass) = if key.is_black() { (BLACK_SIZE, 0x07060f) } else { (WHITE_SIZE, 0x131226) };
    let (corner, color) = (key.mouth() - vec2(size.x / 2.0, 0.0), key.color());
    if key.is_black() {
        canvas.rect(corner - vec2(4.0, 1.0), size + vec2(8.0, 5.0), Color::hex(0x05040c)).rounded(10.0);
    }
    canvas.rect(corner, size, Color::hex(glass).mix(color, 0.04 * light)).rounded(7.0);

    let sheen = if key.is_black() { 0.01 } else { 0.035 } + 1.3 * light;
    for row in (2..size.y as u32 - 4).step_by(2) {
        let fall = (1.0 - row as f32 / size.y).powi(3);
        let band = color.brightness(sheen * fall);
        canvas.rect(corner + vec2(1.0, row as f32), [size.x - 2.0, 2.0], band).blend(Blend::Add);
    }
    let rim = Color::hex(0x2c2a4e).mix(color, 0.04 + 0.9 * light);
    canvas.rect(corner, size, rim).rounded(7.0).outline(1.2);
    let lip = color.brightness(0.35).mix(color.mix(Color::WHITE, 0.25).brightness(7.0), light);
    canvas.line(corner + vec2(6.0, 1.0), corner + vec2(size.x - 6.0, 1.0), 2.0 + 1.5 * light, lip);

    let ink = Color::hex(0x8d8ab8).mix(Color::WHITE.brightness(1.6), light);
    lettering::write(canvas, key.button(), key.mouth() + vec2(0.0, size.y - 21.0), 13.0, ink);
}
