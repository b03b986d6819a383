//! What runs on the terminal. It knows nothing of the tube or the scene.

use patchlight::prelude::*;
use patchlight::ui::widgets::Plot;

use crate::reactor::{FUELS, Reactor};

pub const PHOSPHOR: u32 = 0xffa63d;

/// One colour, at several strengths.
pub fn theme() -> Theme {
    let (mut theme, glow) = (Theme::dark(), |level| Color::hex(PHOSPHOR).brightness(level));
    (theme.sunken, theme.surface, theme.raised, theme.hovered) =
        (glow(0.008), glow(0.02), glow(0.05), glow(0.12));
    (theme.border, theme.muted, theme.accent, theme.text) = (glow(0.2), glow(0.5), glow(0.8), glow(1.0));
    (theme.on_accent, theme.focus) = (Color::BLACK, Color::WHITE);
    (theme.radius, theme.label_width, theme.control_height, theme.gap) = (3.0, 60.0, 32.0, 8.0);
    theme
}

pub fn show(ui: &mut Ui, reactor: &mut Reactor) {
    let surface = ui.theme().surface;
    ui.column().grow().padding([24.0, 18.0]).fill(surface).show(|ui| {
        ui.row().show(|ui| {
            ui.heading("REACTOR 4");
            ui.spacer();
            ui.label(format!("{:.0} MW", 1200.0 * reactor.output));
        });
        ui.add(Plot::new("Flux", &reactor.flux).range(0.0..=1.3)).height(Size::GROW);
        ui.row().show(|ui| {
            for (index, (name, _)) in FUELS.into_iter().enumerate() {
                if ui
                    .button(name)
                    .bold()
                    .width(Size::GROW)
                    .when(index == reactor.fuel, Element::primary)
                    .clicked()
                {
                    reactor.fuel = index;
                }
            }
        });
        ui.slider("Power", &mut reactor.power, 0.0..=1.0);
        ui.row().gap(18.0).show(|ui| {
            ui.checkbox("Rings", &mut reactor.rings_turn);
            ui.checkbox("Lamps", &mut reactor.lamps_shine);
            ui.spacer();
            ui.note("Esc: menu");
        });
    });
}
