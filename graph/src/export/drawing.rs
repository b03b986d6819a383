//! A plan as boxes and cables, for the SVG export and the inspector.

use super::diagram::{self, Diagram, Source, place_name};
use super::layout::{Link, arrange};
use crate::{NodeId, Plan};

const HEADER: f32 = 40.0;
const ROW: f32 = 18.0;
/// The advance of a monospaced character of 12 pixels, rounded up.
const CHARACTER: f32 = 7.3;
pub(super) const PADDING: f32 = 10.0;
/// The most inputs that a card shows though nothing feeds them.
const MOST_OPEN: usize = 8;

/// A plan laid out from left to right, in pixels, with room for text of 12 pixels.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// The steps in order, and then the named nodes that were culled.
    pub cards: Vec<Card>,
    /// The edges between them.
    pub cables: Vec<Cable>,
    /// Its width and height.
    pub size: [f32; 2],
}

/// A node in a [`Drawing`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Card {
    /// The node.
    pub node: NodeId,
    /// The node's name, or its type and a number, such as `gain.3`.
    pub title: String,
    /// Whether the title is its name.
    pub is_named: bool,
    /// Its type and its detail.
    pub subtitle: String,
    /// Along its left side.
    pub inputs: Vec<Socket>,
    /// Along its right side.
    pub outputs: Vec<Socket>,
    /// Its top left corner.
    pub corner: [f32; 2],
    /// Its width and height.
    pub size: [f32; 2],
    /// Whether it does not run.
    pub is_culled: bool,
    /// Whether the plan was asked for it.
    pub is_root: bool,
    /// Whether it is part of a loop.
    pub is_in_loop: bool,
    /// Which of its inputs brings the value that it goes onto.
    onto: Option<usize>,
}

/// A port of a [`Card`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Socket {
    /// The port's name.
    pub name: String,
    /// What to write beside it. For an input, that includes the constants that feed it.
    pub text: String,
    /// For an output, how a reader outside all subgraphs names it, if one can: `"osc"`, `"key.gate"` or `"echo.quiet"`.
    pub reference: Option<String>,
    /// How far it is below the card's top.
    pub y: f32,
}

/// An edge in a [`Drawing`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cable {
    /// The index of a card, and of one of its outputs.
    pub from: (usize, usize),
    /// The index of a card, and of one of its inputs.
    pub to: (usize, usize),
    /// Whether it carries the value of one tick ago.
    pub is_delayed: bool,
    /// Cubic Bézier curves. It runs straight from its output to the first, and from each to the next.
    pub curves: Vec<[[f32; 2]; 4]>,
}

impl Plan {
    /// Lays it out for an editor: as in the SVG export, with open inputs too, and with free `room` at the foot of each
    /// named card.
    #[doc(hidden)]
    pub fn drawing(&self, room: [f32; 2]) -> Drawing {
        Drawing::new(&Diagram::new(self), Some(room))
    }
}

impl Drawing {
    pub(super) fn new(diagram: &Diagram<'_>, room: Option<[f32; 2]>) -> Self {
        let (mut cards, mut cables) = (Vec::new(), Vec::new());
        for (index, card) in diagram.cards.iter().enumerate() {
            let count = card.node.node_type().inputs().len();
            let mut rows = Vec::from_iter(card.feeds.iter().map(|feed| feed.input));
            rows.dedup();
            if room.is_some() && count <= MOST_OPEN {
                rows = (0..count).collect();
            }
            for feed in &card.feeds {
                let Source::Card { card, output } = feed.source else { continue };
                let to = (index, rows.partition_point(|&row| row < feed.input));
                cables.push(Cable { from: (card, output), to, is_delayed: feed.delayed, curves: Vec::new() });
            }
            cards.push(Card::new(diagram, card, &rows, room));
        }
        let link = |Cable { from, to, .. }: &Cable| Link {
            from: (from.0, middle(from.1)),
            to: (to.0, middle(to.1)),
        };
        let sizes = Vec::from_iter(cards.iter().map(|card| card.size));
        let layout = arrange(&sizes, &Vec::from_iter(cables.iter().map(link)));
        cards.iter_mut().zip(layout.corners).for_each(|(card, corner)| card.corner = corner);
        cables.iter_mut().zip(layout.routes).for_each(|(cable, curves)| cable.curves = curves);
        Self { cards, cables, size: layout.size }
    }

    /// The card and the output at which the [chain](crate::Chains) of a card's first output starts.
    pub fn chain_start(&self, card: usize) -> (usize, usize) {
        let under = |&(card, _): &(usize, usize)| {
            let input = self.cards.get(card)?.onto?;
            self.cables.iter().find(|cable| cable.to == (card, input)).map(|cable| cable.from)
        };
        std::iter::successors(Some((card, 0)), under).take(self.cards.len()).last().unwrap_or((card, 0))
    }

    /// The point at which one of its cables leaves its output.
    pub fn start_of(&self, cable: &Cable) -> [f32; 2] {
        let card = self.cards.get(cable.from.0);
        card.map_or([0.0; 2], |card| [card.corner[0] + card.size[0], card.corner[1] + middle(cable.from.1)])
    }
}

impl Card {
    fn new(diagram: &Diagram<'_>, card: &diagram::Card<'_>, rows: &[usize], room: Option<[f32; 2]>) -> Self {
        let inputs = Vec::from_iter(rows.iter().enumerate().map(|(row, &input)| {
            let inline =
                card.feeds.iter().filter(|it| it.input == input && matches!(it.source, Source::Inline(_)));
            let name = card.input_name(input).to_owned();
            let words = inline.map(|feed| diagram.describe(feed)).filter(|word| *word != name);
            let text = words.fold(name.clone(), |text, word| text + " " + &word);
            Socket { name, text, reference: None, y: middle(row) }
        }));
        let ports = card.node.node_type().outputs();
        let outputs = Vec::from_iter(ports.iter().enumerate().map(|(row, port)| {
            let text = match card.step {
                Some(step) if ports.len() == 1 => place_name(step.output(row).place()),
                _ => port.name().to_owned(),
            };
            Socket {
                name: port.name().to_owned(),
                text,
                reference: diagram.reference(card.node, row),
                y: middle(row),
            }
        }));
        let (title, subtitle, is_named) = (card.title.clone(), card.subtitle(), card.node.name().is_some());
        let length = |socket: Option<&Socket>| socket.map_or(0, |socket| socket.text.chars().count());
        let row_count = inputs.len().max(outputs.len());
        let widths = (0..row_count).map(|row| length(inputs.get(row)) + 2 + length(outputs.get(row)));
        let width = widths.chain([&title, &subtitle].map(|text| text.chars().count())).max().unwrap_or(0);
        let room = room.filter(|_| is_named).unwrap_or_default();
        Self {
            node: card.node.id(),
            title,
            is_named,
            subtitle,
            inputs,
            outputs,
            corner: [0.0; 2],
            size: [
                ((width as f32 * CHARACTER).max(room[0]) + 2.0 * PADDING).ceil(),
                HEADER + row_count as f32 * ROW + 6.0 + room[1],
            ],
            is_culled: card.step.is_none(),
            is_root: card.is_root,
            is_in_loop: card.stride.is_some(),
            onto: rows.iter().position(|&input| Some(input) == card.node.node_type().onto_input(0)),
        }
    }
}

fn middle(row: usize) -> f32 {
    HEADER + (row as f32 + 0.5) * ROW
}
