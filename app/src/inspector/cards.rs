//! The node view: cards to pick, and cables to drag from an output to an input.

use super::change::{Address, Change, Port};
use super::readings::{Reading, Readings};
use crate::graph::{Cable, Card, Drawing};
use crate::render::glam::{Vec2, vec2};
use crate::render::{Color, TextStyle};
use crate::ui::{Anchor, Element, Painter, Rect, Role, Size, Ui};

/// The heights of a scope, and of the line of text over it or over a thumbnail.
pub(super) const SCOPE: f32 = 36.0;
pub(super) const NOTE: f32 = 22.0;
const MARGIN: f32 = 36.0;
const GRIP: f32 = 18.0;
const SAMPLES: usize = 512;
const CABLE: u32 = 0x6cc5ff;
const LOOP: u32 = 0xf0a35e;
const DIM: u32 = 0x8790a8;

/// What was clicked last.
#[derive(Clone, Default, PartialEq)]
pub(super) enum Pick {
    #[default]
    Nothing,
    Node(Address),
    /// An output, with its title.
    Edge(Address, String),
}

/// The pointer while it drags the sheet along, and how far it has gone.
#[derive(Default)]
struct Drag {
    last: Option<Vec2>,
    length: f32,
}

pub(super) fn show(ui: &mut Ui, drawing: &Drawing, readings: &Readings, pick: &mut Pick) -> Option<Change> {
    let (mut held, mut dropped, mut under, pointer) = (None, None, None, ui.pointer());
    let view =
        ui.element(Role::Group, "Nodes").size(Size::GROW, Size::GROW).min_width(0.0).scrolls(true, true);
    let mut pan = Vec2::ZERO;
    let view = view.fill(Color::hex(0x14161f)).rounded(6.0).show(|ui| {
        let size = Vec2::from(drawing.size) + 2.0 * MARGIN;
        let sheet = ui.group().size(size.x, size.y).min_width(size.x).min_height(size.y);
        let mut sheet = sheet.draggable().hide_ring();
        let (is_pressed, is_released, origin) =
            (sheet.is_pressed(), sheet.released(), sheet.rect().min + MARGIN);
        let drag = sheet.memory::<Drag>();
        pan = drag.last.zip(pointer).map_or(Vec2::ZERO, |(last, now)| last - now);
        (drag.last, drag.length) = (pointer.filter(|_| is_pressed), drag.length + pan.length());
        if let Some(point) = pointer.filter(|_| is_released && std::mem::take(&mut drag.length) < GRIP / 2.0)
        {
            *pick =
                cable_at(drawing, point - origin).map_or(Pick::Nothing, |cable| edge(drawing, cable.from));
        }
        let lit = drawing.cables.iter().map(|cable| cable.from).find(|&from| edge(drawing, from) == *pick);
        sheet.paint((drawing.clone(), lit), cables).show(|ui| {
            for (index, card) in drawing.cards.iter().enumerate() {
                let corner = Vec2::from(card.corner) + MARGIN;
                let own = Pick::Node(Address::of(card));
                if face(ui, card, readings.cards.get(&card.title), *pick == own) {
                    *pick = own;
                }
                for (role, sockets, x) in
                    [("input", &card.inputs, 0.0), ("output", &card.outputs, card.size[0])]
                {
                    for (row, socket) in sockets.iter().enumerate() {
                        let grip = ui.element(Role::Custom(role), &format!("{}.{}", card.title, socket.name));
                        let grip = grip
                            .anchor(Anchor::TOP_LEFT)
                            .offset(corner + vec2(x, socket.y) - GRIP / 2.0)
                            .size(GRIP, GRIP)
                            .draggable();
                        let is_under = pointer.is_some_and(|pointer| grip.rect().contains(pointer));
                        match role {
                            "input" if is_under => under = Some((index, row)),
                            "output" if grip.released() && is_under => *pick = edge(drawing, (index, row)),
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
    let goal = view.scroll_offset() + pan.as_dvec2();
    view.when(pan != Vec2::ZERO, |view| view.scroll_to(goal));
    dropped.zip(under).map(|(from, to)| connect(drawing, from, to))
}

fn edge(drawing: &Drawing, (card, output): Port) -> Pick {
    let card = &drawing.cards[card];
    let title = match output {
        0 => card.title.clone(),
        _ => format!("{}.{}", card.title, card.outputs[output].name),
    };
    Pick::Edge(Address::of_output(card, output), title)
}

fn connect(drawing: &Drawing, from: Port, to: Port) -> Change {
    let (card, from) = (&drawing.cards[to.0], Address::of_source(drawing, from));
    if is_output(drawing, to.0) {
        return Change::Output(from);
    }
    let old = drawing.cables.iter().rfind(|cable| cable.to == to);
    Change::Connect {
        from,
        node: Address::of(card),
        input: card.inputs[to.1].name.clone(),
        old: old.map(|cable| Address::of_source(drawing, cable.from)),
        is_delayed: old.is_some_and(|cable| cable.is_delayed),
    }
}

/// Whether a card is the one with no name at which a patch ends, or a frame's overlays are stacked.
pub(super) fn is_output(drawing: &Drawing, card: usize) -> bool {
    let is_read = drawing.cables.iter().any(|cable| cable.from.0 == card);
    drawing.cards[card].is_root && !drawing.cards[card].is_named && !is_read
}

fn points(drawing: &Drawing, cable: &Cable) -> Vec<Vec2> {
    const STEPS: u8 = 12;
    let curves = cable.curves.iter().flat_map(|curve| {
        let [a, b, c, d] = curve.map(Vec2::from);
        (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS)).map(move |t| {
            let middle = b.lerp(c, t);
            a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
        })
    });
    let mut points = Vec::from_iter([drawing.start_of(cable).into()].into_iter().chain(curves));
    points.dedup();
    points
}

fn cable_at(drawing: &Drawing, point: Vec2) -> Option<&Cable> {
    let to_line = |&[a, b]: &[Vec2; 2]| {
        point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
    };
    let distance = |cable| points(drawing, cable).array_windows().map(to_line).fold(f32::MAX, f32::min);
    let near = drawing.cables.iter().map(|cable| (distance(cable), cable)).filter(|it| it.0 < GRIP / 2.0);
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}

fn cables((drawing, lit): &(Drawing, Option<Port>), painter: &mut Painter<'_>) {
    let origin = painter.bounds().min + MARGIN;
    for cable in &drawing.cables {
        let color = Color::hex(if cable.is_delayed { LOOP } else { CABLE });
        let (width, color) = match Some(cable.from) == *lit {
            true => (3.0, Color::WHITE),
            false => (1.5, color.opacity(if drawing.cards[cable.to.0].is_culled { 0.3 } else { 1.0 })),
        };
        painter.line(points(drawing, cable).into_iter().map(|point| origin + point), width, color);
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
        view(foot, reading, [card.size[0] - 20.0, SCOPE]);
    });
    face.clicked()
}

/// Makes an element show a thumbnail at its own size, or a scope at this one.
pub(super) fn view(element: Element<'_>, reading: &Reading, [width, height]: [f32; 2]) {
    if let Some(picture) = &reading.picture {
        element.size(picture.size().x, picture.size().y).image(picture);
    } else if let Some(tap) = &reading.tap {
        let element = element.size(width, height).fill(Color::hex(0x14161f));
        element.paint(tap.scope(SAMPLES), |samples, painter| wave(samples, painter));
    }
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
