//! The node view: cards to pick, and cables to drag from an output to an input.

use super::face::{self, GROUND, LOOP};
use super::readings::Readings;
use crate::graph::editor::{Address, Change};
use crate::graph::{Cable, Card, Drawing};
use crate::render::Color;
use crate::render::glam::{Vec2, vec2};
use crate::ui::{Along, Anchor, Painter, Role, Size, Ui};

const MARGIN: f32 = 24.0;
const GRIP: f32 = 18.0;
const CABLE: u32 = 0x6cc5ff;

/// A card, and one of its sockets.
type Port = (usize, usize);

/// What was clicked last.
#[derive(Clone, Default, PartialEq)]
pub(super) enum Pick {
    #[default]
    Nothing,
    Node(Address),
    /// An output, with its title.
    Edge(Address, String),
}

pub(super) struct View {
    pub zoom: f32,
    /// The pointer while it drags the sheet along, and how far it has gone.
    drag: (Option<Vec2>, f32),
    /// A point of the drawing to scroll to.
    goal: Option<Vec2>,
}

impl View {
    pub fn new() -> Self {
        Self { zoom: 1.0, drag: (None, 0.0), goal: None }
    }

    pub fn reveal(&mut self, card: &Card) {
        self.goal = Some(card.corner.into());
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        drawing: &Drawing,
        readings: &Readings,
        pick: &mut Pick,
    ) -> Option<Change> {
        let (mut change, pointer, zoom) = (None, ui.pointer(), self.zoom);
        let pan = self.drag.0.zip(pointer).map_or(Vec2::ZERO, |(last, now)| last - now);
        let view =
            ui.element(Role::Group, "Nodes").size(Size::GROW, Size::GROW).min_width(0.0).scrolls(Along::Both);
        let view = view.fill(Color::hex(GROUND)).rounded(6.0).show(|ui| {
            let size = zoom * Vec2::from(drawing.size) + 2.0 * MARGIN;
            let sheet = ui.group().size(Size::GROW, Size::GROW).min_width(size.x).min_height(size.y);
            let sheet = sheet.draggable().hide_ring();
            self.drag = (pointer.filter(|_| sheet.is_held()), self.drag.1 + pan.length());
            let is_clicked = sheet.released() && std::mem::take(&mut self.drag.1) < GRIP / 2.0;
            if let Some(point) = pointer.filter(|_| is_clicked) {
                let cable = cable_at(drawing, (point - sheet.rect().min - MARGIN) / zoom);
                *pick = cable.map_or(Pick::Nothing, |cable| edge(drawing, cable.from));
            }
            let lit =
                drawing.cables.iter().map(|cable| cable.from).find(|&from| edge(drawing, from) == *pick);
            sheet.paint((drawing.clone(), lit, zoom), cables).show(|ui| {
                for card in &drawing.cards {
                    let (own, corner) =
                        (Pick::Node(address(card, 0)), zoom * Vec2::from(card.corner) + MARGIN);
                    if face::show(ui, card, corner, zoom, readings.cards.get(&card.title), *pick == own) {
                        *pick = own;
                    }
                }
                change = sockets(ui, drawing, zoom, pick);
            });
        });
        let panned = (pan != Vec2::ZERO).then(|| view.scroll_offset() + pan.as_dvec2());
        if let Some(offset) = self.goal.take().map(|goal| (zoom * goal).as_dvec2()).or(panned) {
            view.scroll_to(offset);
        }
        change
    }
}

fn sockets(ui: &mut Ui, drawing: &Drawing, zoom: f32, pick: &mut Pick) -> Option<Change> {
    let (mut held, mut dropped, mut under, pointer) = (None, None, None, ui.pointer());
    for (index, card) in drawing.cards.iter().enumerate() {
        for (role, sockets, x) in [("input", &card.inputs, 0.0), ("output", &card.outputs, card.size[0])] {
            for (row, socket) in sockets.iter().enumerate() {
                let corner = zoom * (Vec2::from(card.corner) + vec2(x, socket.y) - GRIP / 2.0) + MARGIN;
                let grip = ui.element(Role::Custom(role), &format!("{}.{}", card.title, socket.name));
                let grip =
                    grip.anchor(Anchor::TOP_LEFT).offset(corner).size(zoom * GRIP, zoom * GRIP).draggable();
                let is_under = pointer.is_some_and(|pointer| grip.rect().contains(pointer));
                match role {
                    "input" if is_under => under = Some((index, row)),
                    "output" if grip.released() && is_under => *pick = edge(drawing, (index, row)),
                    "output" if grip.released() => dropped = Some((index, row)),
                    "output" if grip.is_held() => held = Some(grip.rect().center()),
                    _ => {}
                }
                grip.paint(zoom * if is_under { 7.0 } else { 4.0 }, |&radius, painter| {
                    painter.circle(painter.bounds().center(), radius, Color::hex(CABLE));
                });
            }
        }
    }
    if let Some(ends) = held.zip(pointer) {
        let size = zoom * Vec2::from(drawing.size) + 2.0 * MARGIN;
        let over = ui.group().anchor(Anchor::TOP_LEFT).size(size.x, size.y).passive();
        over.paint(ends, |&(from, to), painter| painter.line([from, to], 2.0, Color::WHITE));
    }
    dropped.zip(under).map(|(from, to)| connect(drawing, from, to))
}

fn edge(drawing: &Drawing, (card, output): Port) -> Pick {
    let card = &drawing.cards[card];
    Pick::Edge(address(card, output), title(card, output))
}

fn title(card: &Card, output: usize) -> String {
    match output {
        0 => card.title.clone(),
        _ => format!("{}.{}", card.title, card.outputs[output].name),
    }
}

pub(super) fn address(card: &Card, output: usize) -> Address {
    if card.is_named { title(card, output).as_str().into() } else { (card.node, output).into() }
}

/// As its readers know an output. Those of a shared target name the start of its chain.
fn source_address(drawing: &Drawing, (card, output): Port) -> Address {
    let start = if output == 0 { drawing.chain_start(card) } else { (card, output) };
    let reference = |(card, output): Port| drawing.cards[card].outputs.get(output)?.reference.as_deref();
    let nameless = (drawing.cards[card].node, output).into();
    let name = reference(start).or(reference((card, output))).map_or(nameless, Address::from);
    address(&drawing.cards[card], output).known_as(name)
}

fn connect(drawing: &Drawing, from: Port, to: Port) -> Change {
    let (card, from) = (&drawing.cards[to.0], source_address(drawing, from));
    if is_output(drawing, to.0) {
        return Change::Output(from);
    }
    let old = drawing.cables.iter().rfind(|cable| cable.to == to);
    Change::Connect {
        from,
        node: address(card, 0),
        input: card.inputs[to.1].name.clone(),
        old: old.map(|cable| source_address(drawing, cable.from)),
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

fn cables((drawing, lit, zoom): &(Drawing, Option<Port>, f32), painter: &mut Painter<'_>) {
    let origin = painter.bounds().min + MARGIN;
    for cable in &drawing.cables {
        let color = Color::hex(if cable.is_delayed { LOOP } else { CABLE });
        let (width, color) = match Some(cable.from) == *lit {
            true => (3.0, Color::WHITE),
            false => (1.5, color.opacity(if drawing.cards[cable.to.0].is_culled { 0.3 } else { 1.0 })),
        };
        painter.line(points(drawing, cable).into_iter().map(|point| origin + *zoom * point), width, color);
    }
}
