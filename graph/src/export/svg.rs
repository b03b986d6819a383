use std::fmt::{Result, Write};

use super::diagram::{Card, Diagram, Source, place_name};
use super::layout::{Curve, Link, arrange};

const MARGIN: f32 = 36.0;
const PADDING: f32 = 10.0;
const HEADER: f32 = 40.0;
const ROW: f32 = 18.0;
/// The advance of a monospaced character at the font size below, rounded up.
const CHARACTER: f32 = 7.3;

const STYLE: &str = "text{font:12px 'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#c4cad9}\
.title{font-weight:bold;fill:#fff}.note{fill:#8790a8}.card rect{fill:#232838;stroke:#444d68}\
.loop rect{stroke:#f0a35e}.root rect{fill:#27405e}.culled{opacity:.45}circle{fill:#6cc5ff}\
path{fill:none;stroke:#6cc5ff;stroke-width:1.5}.back,.delayed{stroke:#f0a35e}.delayed{stroke-dasharray:5 4}";

/// The text on a card, and which row each connected input has.
struct Face {
    inputs: Vec<(usize, String)>,
    outputs: Vec<String>,
    size: [f32; 2],
}

pub(super) fn write(out: &mut String, diagram: &Diagram<'_>) -> Result {
    let faces: Vec<Face> = diagram.cards.iter().map(|card| Face::new(diagram, card)).collect();
    let (mut links, mut classes) = (Vec::new(), Vec::new());
    for (index, (card, face)) in diagram.cards.iter().zip(&faces).enumerate() {
        for feed in &card.feeds {
            let Source::Card { card: source, output } = feed.source else { continue };
            let row = face.inputs.partition_point(|row| row.0 < feed.input);
            links.push(Link { from: (source, row_middle(output)), to: (index, row_middle(row)) });
            classes.push([
                ("delayed ", feed.delayed),
                ("back ", source >= index),
                ("culled", card.step.is_none()),
            ]);
        }
    }
    let layout = arrange(&faces.iter().map(|face| face.size).collect::<Vec<_>>(), &links);

    let [width, height] = layout.size.map(|side| side + 2.0 * MARGIN);
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
    writeln!(out, r#"viewBox="-{MARGIN} -{MARGIN} {width} {height}"><style>{STYLE}</style>"#)?;
    writeln!(out, r##"<rect x="-{MARGIN}" y="-{MARGIN}" width="100%" height="100%" fill="#14161f"/>"##)?;
    for (index, link) in links.iter().enumerate() {
        write!(out, r#"<path class="{}" d=""#, class_list(&classes[index]))?;
        let ([x, y], width) = (layout.corners[link.from.0], faces[link.from.0].size[0]);
        write_route(out, [x + width, y + link.from.1], &layout.routes[index])?;
        writeln!(out, r#""/>"#)?;
    }
    for ((card, face), corner) in diagram.cards.iter().zip(&faces).zip(&layout.corners) {
        write_card(out, card, face, *corner)?;
    }
    writeln!(out, "</svg>")
}

impl Face {
    fn new(diagram: &Diagram<'_>, card: &Card<'_>) -> Self {
        let inputs = card.feeds.chunk_by(|a, b| a.input == b.input).map(|feeds| {
            let inline = feeds.iter().filter(|feed| matches!(feed.source, Source::Inline(_)));
            let words = [card.input_name(feeds[0].input).to_owned()].into_iter();
            (
                feeds[0].input,
                words.chain(inline.map(|feed| diagram.describe(feed))).collect::<Vec<_>>().join(" "),
            )
        });
        let inputs: Vec<(usize, String)> = inputs.collect();
        let ports = card.node.node_type().outputs();
        let outputs = ports.iter().enumerate().map(|(index, port)| match card.step {
            Some(step) if ports.len() == 1 => place_name(step.output(index).place()),
            _ => port.name().to_owned(),
        });
        let outputs: Vec<String> = outputs.collect();

        let length = |text: Option<&String>| text.map_or(0, |text| text.chars().count());
        let rows = inputs.len().max(outputs.len());
        let widths =
            (0..rows).map(|row| length(inputs.get(row).map(|row| &row.1)) + 2 + length(outputs.get(row)));
        let width =
            widths.chain([length(Some(&card.title)), length(Some(&card.subtitle()))]).max().unwrap_or(0);
        let size = [(width as f32 * CHARACTER + 2.0 * PADDING).ceil(), HEADER + rows as f32 * ROW + 6.0];
        Self { inputs, outputs, size }
    }
}

fn row_middle(row: usize) -> f32 {
    HEADER + (row as f32 + 0.5) * ROW
}

fn write_route(out: &mut String, [x, y]: [f32; 2], route: &[Curve]) -> Result {
    write!(out, "M{x} {y}")?;
    route.iter().try_for_each(|[[x0, y0], [x1, y1], [x2, y2], [x3, y3]]| {
        write!(out, "L{x0} {y0}C{x1} {y1} {x2} {y2} {x3} {y3}")
    })
}

fn write_card(out: &mut String, card: &Card<'_>, face: &Face, [x, y]: [f32; 2]) -> Result {
    let [width, height] = face.size;
    let class = class_list(&[
        ("card ", true),
        ("loop ", card.stride.is_some()),
        ("root ", card.is_root),
        ("culled", card.step.is_none()),
    ]);
    write!(
        out,
        r#"<g class="{class}" transform="translate({x} {y})"><rect width="{width}" height="{height}" rx="6"/>"#
    )?;
    write!(out, r#"<text class="title" x="{PADDING}" y="18">{}</text>"#, escape(&card.title))?;
    write!(out, r#"<text class="note" x="{PADDING}" y="33">{}</text>"#, escape(&card.subtitle()))?;
    for (row, (input, text)) in face.inputs.iter().enumerate() {
        let y = row_middle(row);
        write!(out, r#"<text x="{PADDING}" y="{}">{}</text>"#, y + 4.0, escape(text))?;
        if card.feeds.iter().any(|feed| feed.input == *input && matches!(feed.source, Source::Card { .. })) {
            write!(out, r#"<circle cy="{y}" r="3"/>"#)?;
        }
    }
    for (row, text) in face.outputs.iter().enumerate() {
        let (x, y) = (width - PADDING, row_middle(row));
        write!(
            out,
            r#"<text class="note" text-anchor="end" x="{x}" y="{}">{}</text>"#,
            y + 4.0,
            escape(text)
        )?;
        write!(out, r#"<circle cx="{width}" cy="{y}" r="3"/>"#)?;
    }
    writeln!(out, "</g>")
}

fn class_list(classes: &[(&str, bool)]) -> String {
    classes.iter().filter(|class| class.1).map(|class| class.0).collect::<String>().trim_end().into()
}

fn escape(text: &str) -> String {
    let not_xml = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(not_xml, " ")
}
