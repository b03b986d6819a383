//! The tabs of the game as a whole, and of its log.

use super::sight::Sight;
use crate::input::Input;
use crate::logs;
use crate::render::Color;
use crate::render::glam::Vec2;
use crate::ui::widgets::Plot;
use crate::ui::{Anchor, Rect, Size, Ui};

pub(super) fn game(ui: &mut Ui, sight: &Sight<'_>, frame_times: &[f32], shows_boxes: &mut bool) {
    let longest = frame_times.iter().copied().fold(0.0, f32::max);
    let mean = frame_times.iter().sum::<f32>() / frame_times.len() as f32;
    ui.scroll().grow().show(|ui| {
        ui.key("times").label(format!("A frame takes {mean:.1} ms, and at most {longest:.1} ms"));
        ui.add(Plot::new("Frame time", frame_times).range(0.0..=(1.2 * longest).max(20.0)));
        ui.checkbox("Outline the widgets", shows_boxes);
        ui.grid(&[Size::Fit, Size::Fit, Size::Fit, Size::GROW]).gaps(32.0, 4.0).show(|ui| {
            ["Layer", "State", "Speed", "Held actions"].into_iter().for_each(|title| _ = ui.note(title));
            for layer in sight.layers.iter().rev() {
                let held =
                    Vec::from_iter(layer.input.actions().filter(|action| is_in_use(layer.input, action)));
                let state = format!("{:?}", layer.settings.state()).to_lowercase();
                let state = if layer.settings.is_paused() && state == "active" { "held" } else { &state };
                let cells = [layer.label, state, &layer.settings.time_scale().to_string(), &held.join(", ")];
                cells
                    .iter()
                    .enumerate()
                    .for_each(|(column, text)| _ = ui.key((layer.label, column)).label(text));
            }
        });
    });
}

/// To ask an axis whether it is held, or a button for its axis, would count as a mistake of the game's.
fn is_in_use(input: &Input, action: &str) -> bool {
    !input.chords(action).is_empty() && input.held(action)
        || !input.axes(action).is_empty() && input.vector(action) != Vec2::ZERO
}

pub(super) fn log(ui: &mut Ui) {
    ui.scroll().grow().gap(2.0).stick_to_end().show(|ui| {
        for (number, line) in logs::recent() {
            let (is_trouble, warning) = (line.contains("ERROR") || line.contains("WARN"), ui.theme().warning);
            ui.key(number).note(line).when(is_trouble, |line| line.color(warning));
        }
    });
}

/// Outlines the widgets of every layer.
pub(super) fn boxes(ui: &mut Ui, sight: &Sight<'_>) {
    let size = ui.size();
    let all = sight
        .layers
        .iter()
        .flat_map(|layer| layer.ui.widgets().map(|widget| (widget.visible(), size / layer.ui.size())));
    let all = Vec::from_iter(all.map(|(rect, scale)| Rect::new(rect.min * scale, rect.size() * scale)));
    ui.group().anchor(Anchor::TOP_LEFT).size(size.x, size.y).passive().paint(all, |all, painter| {
        all.iter().for_each(|&rect| painter.border(rect, 0.0, 1.0, Color::hex(0xff4dd2)));
    });
}
