use patchlight::prelude::*;
use patchlight::ui::{Fill, Painter};

use crate::card;

const WAVES: &str = "@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
    let at = pixel.uv * vec2f(7.0, 4.0);
    let wave = sin(at.x + frame.time + 1.5 * sin(at.y - 0.7 * frame.time)) + sin(1.3 * at.y + frame.time);
    return vec4f(pow(0.45 + 0.35 * cos(wave + vec3f(3.6, 4.4, 5.6)), vec3f(2.2)), 1.0);
}";

pub struct Art {
    ship: Texture,
    frame: Texture,
}

impl Art {
    pub fn new(frame: &mut Frame) -> Result<Self> {
        frame.add(Shader::from_source("waves", WAVES).size(256, 144));
        let ship =
            Texture::load(&Files::embedded([("ship.png", include_bytes!("../hello/ship.png"))]), "ship.png")?;
        // A gilded frame of 24 by 24 pixels, with a stud in each corner.
        let pixel = |index: usize| {
            let [x, y] = [index % 24, index / 24].map(|along| along.min(23 - along));
            match (x.min(y), x.max(y)) {
                (1..7, ..7) => [255, 214, 120, 255],
                (0, _) | (5, _) => [92, 58, 20, 255],
                (1..5, _) => [176, 124, 52, 255],
                _ => [44, 30, 18, 255],
            }
        };
        Ok(Self {
            ship,
            frame: Texture::from_pixels(24, 24, &Vec::from_iter((0..24 * 24).flat_map(pixel)))?.pixelated(),
        })
    }

    pub fn show(&self, ui: &mut Ui) {
        let (theme, pink, gold) = (*ui.theme(), Color::hex(0xf0569c), Color::hex(0xffc45e));
        card(ui, "Boxes", |ui| {
            ui.grid(&[Size::GROW; 3]).gap(20.0).show(|ui| {
                swatch(ui, "Rounded", |own| own.fill(theme.accent).rounded(18.0));
                swatch(ui, "Corners", |own| own.fill(pink).corners([30.0, 4.0, 30.0, 4.0]));
                swatch(ui, "Border", |own| own.border(2.0, gold));
                swatch(ui, "Linear", |own| own.fill(Fill::linear(theme.accent, pink, Vec2::X)));
                swatch(ui, "Radial", |own| own.fill(Fill::radial(gold, pink)));
                swatch(ui, "Shadow", |own| {
                    own.fill(theme.raised).shadow([0.0, 4.0], 16.0, theme.accent.opacity(0.6))
                });
            });
        });
        card(ui, "Pictures", |ui| {
            ui.grid(&[Size::GROW; 2]).gap(20.0).show(|ui| {
                swatch(ui, "Image", |own| own.center().show(|ui| _ = ui.image(&self.ship).height(64.0)));
                swatch(ui, "Nine-slice", |own| own.rounded(0.0).nine_slice(&self.frame, [8.0; 4]));
                swatch(ui, "A named target", |own| own.target("waves"));
                swatch(ui, "Custom drawing", |own| own.paint([gold, theme.border], stars));
            });
        });
    }
}

fn swatch(ui: &mut Ui, caption: &str, style: impl FnOnce(Element<'_>) -> Element<'_>) {
    ui.column().gap(6.0).show(|ui| {
        style(ui.group().height(72.0).rounded(10.0));
        ui.note(caption).text_align(Align::Center);
    });
}

fn stars(&[lit, dark]: &[Color; 2], painter: &mut Painter<'_>) {
    for star in 0..5 {
        let center = painter.bounds().center() + vec2(42.0 * (star - 2) as f32, 0.0);
        let corner = |index: i32| {
            let angle = std::f32::consts::PI * (index as f32 / 5.0 - 0.5);
            center + Vec2::from_angle(angle) * if index % 2 == 0 { 20.0 } else { 9.0 }
        };
        painter.polygon((0..10).map(corner), if star < 4 { lit } else { dark });
    }
}
