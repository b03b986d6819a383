use patchlight::prelude::*;

use crate::card;

fn tile<'ui>(ui: &'ui mut Ui, text: &str) -> Element<'ui> {
    let theme = *ui.theme();
    let tile = ui
        .note(text)
        .color(theme.text)
        .max_lines(1)
        .text_align(Align::Center)
        .min_height(32.0)
        .padding([10.0, 0.0]);
    tile.rounded(6.0).fill(theme.surface.mix(theme.accent, 0.15))
}

pub fn show(ui: &mut Ui) {
    let sunken = ui.theme().sunken;
    card(ui, "Sizes", |ui| {
        ui.row().show(|ui| {
            tile(ui, "Fit");
            tile(ui, "Fixed 120").width(120.0);
            tile(ui, "Grow").width(Size::GROW);
        });
        ui.row().show(|ui| {
            tile(ui, "25%").width(Size::Percent(25.0));
            tile(ui, "Grow 1").width(Size::GROW);
            tile(ui, "Grow 2").width(Size::Grow(2.0));
        });
        ui.row().show(|ui| {
            for (text, ratio) in [("1:1", 1.0), ("4:3", 4.0 / 3.0), ("16:9", 16.0 / 9.0)] {
                tile(ui, text).height(76.0).aspect(ratio);
            }
        });
    });
    card(ui, "Grid", |ui| {
        ui.grid(&[Size::Fixed(100.0), Size::GROW, Size::GROW]).show(|ui| {
            tile(ui, "Two rows").span(1, 2);
            tile(ui, "Two columns").span(2, 1);
            tile(ui, "Cell").height(76.0);
            tile(ui, "Cell");
            tile(ui, "Three columns").span(3, 1);
        });
    });
    card(ui, "Anchored and floating", |ui| {
        ui.group().height(220.0).padding(10.0).rounded(8.0).fill(sunken).show(|ui| {
            tile(ui, "Top left").anchor(Anchor::TOP_LEFT);
            tile(ui, "Top right").anchor(Anchor::TOP_RIGHT);
            tile(ui, "Bottom").anchor(Anchor::BOTTOM);
            tile(ui, "Centre")
                .anchor(Anchor::CENTER)
                .show(|ui| _ = ui.note("floats beside it").float(Side::Right).offset([0.0, 7.0]));
        });
    });
    card(ui, "Nested scrolling", |ui| {
        ui.scroll().height(220.0).rounded(8.0).fill(sunken).padding([10.0, 10.0, 16.0, 10.0]).show(|ui| {
            for shelf in ["Swords", "Shields", "Potions", "Maps"] {
                ui.note(shelf);
                ui.row().scrolls(Along::X).padding([4.0, 4.0, 4.0, 14.0]).show(|ui| {
                    (1..=8).for_each(|number| _ = ui.button(format!("{shelf} {number}")));
                });
            }
        });
    });
}
