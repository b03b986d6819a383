//! The node view: cards to pick, and cables to drag from an output to an input.

use super::change::Change;
use super::readings::{Reading, Readings, THUMBNAIL};
use crate::graph::{Card, Drawing};
use crate::render::glam::{Vec2, vec2};
use crate::render::{Color, TextStyle};
use crate::ui::{Anchor, Painter, Rect, Role, Size, Ui};

/// The heights of a scope, and of the line of text over it or over a thumbnail.
pub(super) const SCOPE: f32 = 36.0;
pub(super) const NOTE: f32 = 22.0;
const MARGIN: f32 = 36.0;
const GRIP: f32 = 18.0;
const SAMPLES: usize = 512;
const CABLE: u32 = 0x6cc5ff;
const LOOP: u32 = 0xf0a35e;
const DIM: u32 = 0x8790a8;

/// A card, and one of its sockets.
type Port = (usize, usize);

pub(super) fn show(
    ui: &mut Ui,
    drawing: &Drawing,
    readings: &Readings,
    selected: &mut Option<String>,
) -> Option<Change> {
    let (mut held, mut dropped, mut under, pointer) = (None, None, None, ui.pointer());
    let view =
        ui.element(Role::Group, "Nodes").size(Size::GROW, Size::GROW).min_width(0.0).scrolls(true, true);
    view.fill(Color::hex(0x14161f)).rounded(6.0).show(|ui| {
        let size = Vec2::from(drawing.size) + 2.0 * MARGIN;
        let sheet = ui.group().size(size.x, size.y).min_width(size.x).min_height(size.y);
        sheet.paint(drawing.clone(), cables).show(|ui| {
            for (index, card) in drawing.cards.iter().enumerate() {
                let corner = Vec2::from(card.corner) + MARGIN;
                if face(ui, card, readings.cards.get(&card.title), selected.as_ref() == Some(&card.title)) {
                    *selected = Some(card.title.clone());
                }
                for (role, sockets, x) in
                    [("input", &card.inputs, 0.0), ("output", &card.outputs, card.size[0])]
                {
                    for (row, socket) in sockets.iter().enumerate().filter(|_| card.is_named) {
                        let grip = ui.element(Role::Custom(role), &format!("{}.{}", card.title, socket.name));
                        let grip = grip
                            .anchor(Anchor::TOP_LEFT)
                            .offset(corner + vec2(x, socket.y) - GRIP / 2.0)
                            .size(GRIP, GRIP)
                            .draggable();
                        let is_under = pointer.is_some_and(|pointer| grip.rect().contains(pointer));
                        match role {
                            "input" if is_under => under = Some((index, row)),
                            "output" if grip.released() => dropped = Some((index, row)),
                            "output" if grip.is_pressed() => held = Some(grip.rect().center()),
                            _ => {}
                        }
                        grip.paint(is_under, |&is_under, painter| {
                            painter.circle(
                                painter.bounds().center(),
                                if is_under { 7.0 } else { 4.0 },
                                Color::hex(CABLE),
                            );
                        });
                    }
                }
            }
            if let Some(ends) = held.zip(pointer) {
                ui.group().anchor(Anchor::TOP_LEFT).size(size.x, size.y).passive().paint(
                    ends,
                    |&(from, to), painter| {
                        painter.line([from, to], 2.0, Color::WHITE);
                    },
                );
            }
        });
    });
    dropped.zip(under).map(|(from, to)| connect(drawing, from, to))
}

fn connect(drawing: &Drawing, from: Port, to: Port) -> Change {
    let source = |(card, output): Port| match (&drawing.cards[card], output) {
        (card, 0) => card.title.clone(),
        (card, _) => format!("{}.{}", card.title, card.outputs[output].name),
    };
    let (card, old) = (&drawing.cards[to.0], drawing.cables.iter().rfind(|cable| cable.to == to));
    Change::Connect {
        from: source(from),
        node: card.title.clone(),
        input: card.inputs[to.1].name.clone(),
        old: old.map(|cable| source(cable.from)),
    }
}

fn cables(drawing: &Drawing, painter: &mut Painter<'_>) {
    const STEPS: u8 = 12;
    let origin = painter.bounds().min + MARGIN;
    for cable in &drawing.cables {
        let curves = cable.curves.iter().flat_map(|curve| {
            let [a, b, c, d] = curve.map(Vec2::from);
            (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS)).map(move |t| {
                let middle = b.lerp(c, t);
                a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
            })
        });
        let mut points = Vec::from_iter(
            [drawing.start_of(cable).into()].into_iter().chain(curves).map(|point: Vec2| origin + point),
        );
        points.dedup();
        let color = Color::hex(if cable.is_delayed { LOOP } else { CABLE });
        painter.line(points, 1.5, color.opacity(if drawing.cards[cable.to.0].is_culled { 0.3 } else { 1.0 }));
    }
}

/// Says whether it was clicked.
fn face(ui: &mut Ui, card: &Card, reading: Option<&Reading>, is_selected: bool) -> bool {
    let rim = if is_selected {
        0xffffff
    } else if card.is_in_loop {
        LOOP
    } else {
        0x444d68
    };
    let face = ui
        .element(Role::Custom("node"), &card.title)
        .anchor(Anchor::TOP_LEFT)
        .offset(Vec2::from(card.corner) + MARGIN);
    let face = face
        .size(card.size[0], card.size[1])
        .fill(Color::hex(0x232838))
        .border(1.0, Color::hex(rim))
        .rounded(6.0);
    let note = reading.map(|reading| reading.note.clone()).unwrap_or_default();
    let face = face
        .opacity(if card.is_culled { 0.5 } else { 1.0 })
        .interactive()
        .value(&note)
        .paint((card.clone(), note), words);
    let face = face.show(|ui| {
        let Some(reading) = reading else { return };
        let foot = ui.group().anchor(Anchor::BOTTOM_LEFT).offset([10.0, -8.0]).passive();
        if let Some(picture) = &reading.picture {
            foot.size(THUMBNAIL[0] as f32, THUMBNAIL[1] as f32).image(picture);
        } else if let Some(tap) = &reading.tap {
            foot.size(card.size[0] - 20.0, SCOPE)
                .fill(Color::hex(0x14161f))
                .paint(tap.scope(SAMPLES), |samples, painter| wave(samples, painter));
        }
    });
    face.clicked()
}

fn words((card, note): &(Card, String), painter: &mut Painter<'_>) {
    let (Rect { min, max }, style) = (painter.bounds(), || TextStyle::new(12.0));
    let left = |y: f32| min + vec2(10.0, y);
    painter.text(&card.title, left(14.0), Anchor::LEFT, style().bold(), Color::WHITE);
    painter.text(&card.subtitle, left(29.0), Anchor::LEFT, style(), Color::hex(DIM));
    for input in &card.inputs {
        painter.text(&input.text, left(input.y), Anchor::LEFT, style(), Color::hex(0xc4cad9));
    }
    for output in card.outputs.iter().filter(|_| card.outputs.len() > 1) {
        painter.text(
            &output.text,
            vec2(max.x - 10.0, min.y + output.y),
            Anchor::RIGHT,
            style(),
            Color::hex(DIM),
        );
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
