//! One card of the node view.

use super::readings::Reading;
use crate::graph::Card;
use crate::render::glam::{Vec2, vec2};
use crate::render::{Color, TextStyle};
use crate::ui::{Anchor, Element, Painter, Rect, Role, Ui};

/// The heights of a scope, and of the line of text over it or over a thumbnail.
pub(super) const SCOPE: f32 = 36.0;
pub(super) const NOTE: f32 = 22.0;
pub(super) const LOOP: u32 = 0xf0a35e;
pub(super) const GROUND: u32 = 0x14161f;
const DIM: u32 = 0x8790a8;
const SAMPLES: usize = 512;

/// Says whether it was clicked.
pub(super) fn show(
    ui: &mut Ui,
    card: &Card,
    corner: Vec2,
    zoom: f32,
    reading: Option<&Reading>,
    is_picked: bool,
) -> bool {
    let rim = match (is_picked, card.is_in_loop) {
        (true, _) => 0xffffff,
        (_, true) => LOOP,
        _ => 0x444d68,
    };
    let note = reading.map(|reading| reading.note.clone()).unwrap_or_default();
    let face = ui.element(Role::Custom("node"), &card.title).interactive().value(&note);
    let face = face.anchor(Anchor::TOP_LEFT).offset(corner).size(zoom * card.size[0], zoom * card.size[1]);
    let face = face.fill(Color::hex(0x232838)).border(1.0, Color::hex(rim)).rounded(6.0 * zoom);
    let face = face.opacity(if card.is_culled { 0.5 } else { 1.0 }).paint((card.clone(), note, zoom), words);
    let face = face.show(|ui| {
        let Some(reading) = reading else { return };
        let foot = ui.group().anchor(Anchor::BOTTOM_LEFT).offset(zoom * vec2(10.0, -8.0)).passive();
        view(foot, reading, vec2(card.size[0] - 20.0, SCOPE), zoom);
    });
    face.clicked()
}

/// Makes an element show a thumbnail at its own size, or a scope at this one.
pub(super) fn view(element: Element<'_>, reading: &Reading, size: Vec2, zoom: f32) {
    let size = zoom * reading.picture.as_ref().map_or(size, |picture| picture.size());
    if let Some(picture) = &reading.picture {
        element.size(size.x, size.y).image(picture);
    } else if let Some(tap) = &reading.tap {
        let element = element.size(size.x, size.y).fill(Color::hex(GROUND));
        element.paint(tap.scope(SAMPLES), |samples, painter| wave(samples, painter));
    }
}

fn words(&(ref card, ref note, zoom): &(Card, String, f32), painter: &mut Painter<'_>) {
    let (Rect { min, .. }, style) = (painter.bounds(), || TextStyle::new(12.0 * zoom));
    let left = |y: f32| min + zoom * vec2(10.0, y);
    painter.text(&card.title, left(14.0), Anchor::LEFT, style().bold(), Color::WHITE);
    painter.text(&card.subtitle, left(29.0), Anchor::LEFT, style(), Color::hex(DIM));
    for input in &card.inputs {
        painter.text(&input.text, left(input.y), Anchor::LEFT, style(), Color::hex(0xc4cad9));
    }
    for output in card.outputs.iter().filter(|_| card.outputs.len() > 1) {
        let right = min + zoom * vec2(card.size[0] - 10.0, output.y);
        painter.text(&output.text, right, Anchor::RIGHT, style(), Color::hex(DIM));
    }
    let last = card.inputs.iter().chain(&card.outputs).map(|socket| socket.y).fold(29.0, f32::max);
    painter.text(note, left(last + 18.0), Anchor::LEFT, style(), Color::hex(LOOP));
}

/// At the scale of its own peak.
fn wave(samples: &[f32], painter: &mut Painter<'_>) {
    let (bounds, peak) = (painter.bounds(), samples.iter().fold(1e-3, |peak, it| it.abs().max(peak)));
    let points = samples.iter().enumerate().step_by(4);
    let points =
        points.map(|(index, sample)| bounds.at([index as f32 / SAMPLES as f32, 0.5 - 0.45 * sample / peak]));
    painter.line(points, 1.0, Color::hex(0x7dffb0));
}
